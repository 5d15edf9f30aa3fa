//! Orders relations so that each is complete before it is negated or aggregated.

use std::collections::VecDeque;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::diagnostic::Diagnostic;
use super::program::{Condition, Literal, Program, RelationId, Role, Rule, Span};

/// A rule's use of a relation.
pub struct Use {
    pub relation: RelationId,
    span: Span,
    /// How it needs the whole relation, if it does.
    pub through: Option<&'static str>,
}

pub fn uses_in(body: &[Literal]) -> Vec<Use> {
    let mut uses = Vec::new();
    collect_uses(body, None, &mut uses);
    uses
}

pub fn uses_of(program: &Program, rule: &Rule) -> Vec<Use> {
    let mut uses = uses_in(&rule.body);
    if program.relations[rule.head.relation].role == Role::Admitted {
        uses.iter_mut().for_each(|it| it.through = None);
    }
    uses
}

fn collect_uses(body: &[Literal], within: Option<&'static str>, uses: &mut Vec<Use>) {
    for &Literal { ref condition, span } in body {
        match condition {
            Condition::Holds(atom) => {
                uses.push(Use { relation: atom.relation, span, through: within })
            }
            Condition::Absent(atom) => {
                uses.push(Use { relation: atom.relation, span, through: Some("a negation") });
            }
            Condition::Aggregate(aggregate) => {
                let through = if aggregate.is_negation() { "a negation" } else { "an aggregate" };
                collect_uses(&aggregate.body, Some(through), uses);
            }
            Condition::Compare(..) | Condition::Call { .. } => {}
        }
    }
}

pub fn stratify(program: &Program, errors: &mut Vec<Diagnostic>) -> Vec<Vec<RelationId>> {
    let mut uses: Vec<Vec<Use>> = program.relations.iter().map(|_| Vec::new()).collect();
    for rule in &program.rules {
        uses[rule.head.relation].extend(uses_of(program, rule));
    }
    let edges: Vec<Vec<RelationId>> =
        uses.iter().map(|uses| uses.iter().map(|it| it.relation).collect()).collect();
    let strata = components(&edges);
    for stratum in &strata {
        // One report for a stratum, preferably in the user's file: a single wrong premise
        // can close many cycles.
        let inner_uses =
            stratum.iter().flat_map(|&head| uses[head].iter().map(move |it| (head, it)));
        let faulty = inner_uses
            .filter(|(_, it)| it.through.is_some() && stratum.binary_search(&it.relation).is_ok())
            .max_by_key(|(_, it)| it.span.source);
        errors.extend(faulty.map(|(head, faulty)| describe_cycle(program, &uses, head, faulty)));
    }
    strata
}

/// Shows a shortest way from the relation that `head` needs whole back to `head`.
fn describe_cycle(
    program: &Program,
    uses: &[Vec<Use>],
    head: RelationId,
    faulty: &Use,
) -> Diagnostic {
    let name = |relation: RelationId| program.relations[relation].name.as_str();
    let mut reached_by: Vec<Option<(RelationId, Span)>> = vec![None; uses.len()];
    let mut queue = VecDeque::from([faulty.relation]);
    while let Some(user) = queue.pop_front().filter(|&user| user != head) {
        for used in &uses[user] {
            if used.relation != faulty.relation && reached_by[used.relation].is_none() {
                reached_by[used.relation] = Some((user, used.span));
                queue.push_back(used.relation);
            }
        }
    }
    let through = faulty.through.unwrap_or_default();
    let message = format!("`{}` depends on itself through {through}", name(head));
    let mut error = Diagnostic::new(faulty.span, message);
    let mut cycle = vec![name(head)];
    let mut used = head;
    while let Some((user, span)) = reached_by[used] {
        error = error.with_related(span, format!("`{}` depends on `{}`", name(user), name(used)));
        cycle.push(name(user));
        used = user;
    }
    cycle.push(name(head));
    cycle.reverse();
    error.with_help(format!(
        "the cycle is {}; `{}` must be complete before this premise can be decided",
        cycle.join(" -> "),
        name(faulty.relation)
    ))
}

/// A graph's strongly connected components, each sorted and after all that it points to.
pub fn components(edges: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<(), (), usize>::default();
    let nodes: Vec<_> = edges.iter().map(|_| graph.add_node(())).collect();
    for (&from, targets) in nodes.iter().zip(edges) {
        graph.extend_with_edges(targets.iter().map(|&to| (from, nodes[to])));
    }
    // petgraph's `tarjan_scc` recurses.
    let sorted = |mut component: Vec<NodeIndex<usize>>| {
        component.sort_unstable();
        component.into_iter().map(NodeIndex::index).collect()
    };
    kosaraju_scc(&graph).into_iter().map(sorted).collect()
}
