//! Has each use of a relation on demand ask for the rows that it needs.
//!
//! A use gets a rule that adds its key to the demand, from the premises beside it. A premise
//! that would close a cycle through a negation is left out, which only asks for more. If that
//! leaves the key unbound, the use gets a copy of the definition, with a demand of its own. So
//! does a program's use of the library, since the library's results must not depend on who asks.
//!
//! Such a rule runs only if the relation that asks is needed. A public demand that a program or a
//! command names is the exception, since they may list all that the library asks of it.

mod covered;
mod graph;

use std::collections::{BTreeMap, HashMap};

use super::diagnostic::Diagnostic;
use super::program::{
    Atom, Builtin, Comparison, Condition, Demand, Functor, Kind, Literal, Program, Relation,
    RelationId, Role, Rule, Span, Term, all_literals, bound_by,
};
use super::strata::uses_in;
use covered::Covered;
use graph::{Dependence, Graph};

/// The most copies of definitions in a program. Only uses that depend on each other need several.
const MAX_COPIES: usize = 64;

/// The relations of a definition, each with what stands for it in one copy.
type Copy = HashMap<RelationId, RelationId>;

struct Feeder<'p> {
    program: &'p mut Program,
    faults: Vec<Diagnostic>,
    graph: Graph,
    /// By demand, as are the rest: the relations that it asks for.
    answers: BTreeMap<RelationId, Vec<RelationId>>,
    /// Whether each relation is part of the definition, as it is written.
    definitions: HashMap<RelationId, Vec<bool>>,
    /// Those of the library that the user's files have a clause for.
    fed_by_hand: Vec<RelationId>,
    /// The public ones that those files read, or whose answers they do.
    listed: Vec<RelationId>,
    covered: HashMap<RelationId, Covered>,
    /// The latest copy, and how many there are of all.
    copies: (HashMap<RelationId, Copy>, usize),
    first_feed: usize,
}

/// Gives the faults: those that are urgent are warnings, and the rest errors.
pub fn feed(program: &mut Program) -> Vec<Diagnostic> {
    let mut answers = BTreeMap::<_, Vec<_>>::new();
    for (id, relation) in program.relations.iter().enumerate() {
        relation
            .demand
            .iter()
            .for_each(|demand| answers.entry(demand.relation).or_default().push(id));
    }
    let graph = Graph::of(program);
    let definitions =
        answers.iter().map(|(&demand, answers)| (demand, graph.between(demand, answers))).collect();
    let users_heads = program
        .rules
        .iter()
        .filter(|it| it.span.source >= program.first_user)
        .map(|it| it.head.relation);
    let fed_by_hand = users_heads
        .filter(|id| answers.contains_key(id) && program.relations[*id].in_library)
        .collect();
    let users_rules = program.rules.iter().filter(|it| it.span.source >= program.first_user);
    let listed = users_rules
        .flat_map(Rule::relations_used)
        .filter_map(|it| program.public_demand(it))
        .collect();
    let mut stratum_of = vec![usize::MAX; program.relations.len()];
    for (stratum, relations) in program.strata.iter().enumerate() {
        relations.iter().for_each(|&relation| stratum_of[relation] = stratum);
    }
    // A copy takes the library's feeds along, so those come first.
    let mut order: Vec<usize> = (0..program.rules.len()).collect();
    order.sort_by_key(|&it| {
        (
            program.rules[it].span.source >= program.first_user,
            stratum_of[program.rules[it].head.relation],
        )
    });
    let (first_feed, covered, copies) = (program.rules.len(), HashMap::new(), Default::default());
    let mut feeder = Feeder {
        program,
        faults: Vec::new(),
        graph,
        answers,
        definitions,
        fed_by_hand,
        listed,
        covered,
        copies,
        first_feed,
    };
    for index in order {
        let rule = &feeder.program.rules[index];
        if rule.body.iter().any(|literal| feeder.asks(rule, literal)) {
            let (rule, mut body) = (rule.clone(), rule.body.clone());
            feeder.feed_body(&rule, Vec::new(), &mut body, false);
            feeder.program.rules[index].body = body;
        }
    }
    feeder.faults
}

impl Feeder<'_> {
    /// The demand that a rule's use of a relation must feed, if there is one.
    fn demand_of(&self, rule: &Rule, relation: RelationId) -> Option<&Demand> {
        let demand = self.program.relations[relation].demand.as_ref()?;
        let is_named = self.program.relations[demand.relation].role == Role::Written;
        // Whoever names a demand, in its definition or in a clause, says what it needs.
        let is_in_charge = is_named && self.definitions[&demand.relation][rule.head.relation]
            || rule.span.source >= self.program.first_user
                && self.fed_by_hand.contains(&demand.relation);
        (!is_in_charge).then_some(demand)
    }

    fn asks(&self, rule: &Rule, literal: &Literal) -> bool {
        let mut atoms =
            all_literals(std::slice::from_ref(literal)).filter_map(|it| it.condition.atom());
        atoms.any(|atom| self.demand_of(rule, atom.relation).is_some())
    }

    /// The terms that must have values before a literal can ask.
    fn inputs(&self, rule: &Rule, literal: &Literal) -> Vec<Term> {
        match &literal.condition {
            Condition::Aggregate(aggregate) => {
                aggregate.group.iter().copied().map(Term::Variable).collect()
            }
            condition => condition.atom().map_or(Vec::new(), |atom| {
                let key = self.demand_of(rule, atom.relation).into_iter().flat_map(|it| &it.key);
                key.map(|&column| atom.terms[column].clone()).collect()
            }),
        }
    }

    /// The part of a use's key that a name can stand for.
    fn entity_keys(&self, rule: &Rule, literal: &Literal) -> Vec<Term> {
        let Some(atom) = literal.condition.atom() else { return Vec::new() };
        let key = self.demand_of(rule, atom.relation).into_iter().flat_map(|demand| &demand.key);
        let columns = &self.program.relations[atom.relation].columns;
        key.filter(|&&it| columns[it].kind == Kind::Entity)
            .map(|&it| atom.terms[it].clone())
            .collect()
    }

    /// Feeds the uses in a body, in rounds: each round's may rely on the rows of those before.
    fn feed_body(
        &mut self,
        rule: &Rule,
        mut known: Vec<Literal>,
        body: &mut [Literal],
        is_inner: bool,
    ) {
        let (mut waiting, plain): (Vec<usize>, Vec<usize>) =
            (0..body.len()).partition(|&it| self.asks(rule, &body[it]));
        known.extend(plain.into_iter().map(|place| body[place].clone()));
        for key in waiting.iter().flat_map(|&place| self.entity_keys(rule, &body[place])) {
            if !binds(rule, &known, std::slice::from_ref(&key)) {
                known.extend(known.iter().find_map(|literal| named_by(literal, &key)));
            }
        }
        while !waiting.is_empty() {
            let is_ready = |&place: &usize| binds(rule, &known, &self.inputs(rule, &body[place]));
            let (mut ready, later): (Vec<usize>, Vec<usize>) =
                waiting.iter().partition(|it| is_ready(it));
            waiting = later;
            for &place in &ready {
                let Literal { condition, span } = &mut body[place];
                match condition {
                    Condition::Aggregate(aggregate) => {
                        self.feed_body(rule, known.clone(), &mut aggregate.body, true)
                    }
                    Condition::Holds(atom) => self.ask(rule, &known, atom, is_inner, *span),
                    Condition::Absent(atom) => self.ask(rule, &known, atom, true, *span),
                    _ => {}
                }
            }
            if ready.is_empty() {
                ready.push(waiting.remove(self.first_to_list(rule, &known, body, &waiting)));
                self.leave_unasked(&body[ready[0]]);
            }
            known.extend(ready.into_iter().map(|place| body[place].clone()));
        }
    }

    /// Where no key is bound, one use must list the rows that there are: one that binds another's
    /// key, so that as few as can be do so.
    fn first_to_list(
        &self,
        rule: &Rule,
        known: &[Literal],
        body: &[Literal],
        waiting: &[usize],
    ) -> usize {
        let frees = |&place: &usize| {
            let known = [known, &body[place..=place]].concat();
            let others = waiting.iter().filter(|&&other| other != place);
            let freed =
                others.filter(|&&other| binds(rule, &known, &self.inputs(rule, &body[other])));
            (matches!(body[place].condition, Condition::Holds(_)), freed.count())
        };
        (0..waiting.len()).rev().max_by_key(|&at| frees(&waiting[at])).unwrap_or(0)
    }

    fn leave_unasked(&mut self, literal: &Literal) {
        let Some(atom) = literal.condition.atom() else { return };
        let Relation { name, columns, demand: Some(demand), .. } =
            &self.program.relations[atom.relation]
        else {
            return;
        };
        if self.program.relations[demand.relation].role == Role::Made {
            let key: Vec<_> =
                demand.key.iter().map(|&it| format!("`{}`", columns[it].name)).collect();
            let message = format!(
                "`{name}` is computed on demand, so other premises must bind its {}",
                key.join(" and ")
            );
            self.faults.push(Diagnostic::new(literal.span, message));
        }
    }

    fn ask(
        &mut self,
        rule: &Rule,
        known: &[Literal],
        atom: &mut Atom,
        needs_whole: bool,
        span: Span,
    ) {
        let Some(Demand { relation: demand, key }) = self.demand_of(rule, atom.relation).cloned()
        else {
            return;
        };
        let key: Vec<Term> = key.iter().map(|&column| atom.terms[column].clone()).collect();
        let is_own = self.program.relations[demand].in_library
            == (rule.span.source < self.program.first_user);
        let asked = Condition::Holds(Atom { relation: demand, terms: key.clone() });
        if known.iter().any(|literal| literal.condition == asked)
            || is_own
                && (self.is_covered(demand, &key, known)
                    || self.add_feed(rule, known, demand, &key, span))
        {
            return;
        }
        let is_recursive = self.definitions[&demand][rule.head.relation];
        // The latest copy will do, unless it depends on this rule or cannot be fed from it.
        for is_fresh in [false, true].into_iter().filter(|_| !is_recursive) {
            if is_fresh && !self.copy(demand, span) {
                return;
            }
            let Some(copy) = self.copies.0.get(&demand) else { continue };
            let (answer, copied_demand) = (copy[&atom.relation], copy[&demand]);
            if !is_fresh && self.graph.dependents(rule.head.relation)[answer] != Dependence::None {
                continue;
            }
            self.graph.add(rule.head.relation, answer, needs_whole);
            if self.add_feed(rule, known, copied_demand, &key, span) {
                atom.relation = answer;
                self.covered.clear();
                return;
            }
        }
        let name = &self.program.relations[atom.relation].name;
        let message = format!(
            "what this asks of `{name}` depends on the answer, through a negation or an aggregate"
        );
        let (fault, demand) = (Diagnostic::new(span, message), &self.program.relations[demand]);
        // A named demand has rows of its own, and the use is left with those.
        self.faults.push(match demand.role {
            Role::Written => {
                let help = format!("it has only the rows that `{}` asks for", demand.name);
                Diagnostic { is_urgent: true, ..fault.with_help(help) }
            }
            _ => fault,
        });
    }

    fn is_covered(&mut self, demand: RelationId, key: &[Term], known: &[Literal]) -> bool {
        let [key] = key else { return false };
        let covered = self
            .covered
            .entry(demand)
            .or_insert_with(|| Covered::by(demand, self.program, &self.graph));
        covered.has(key, known)
    }

    /// Whether the premises that may feed the demand bind the key.
    fn add_feed(
        &mut self,
        rule: &Rule,
        known: &[Literal],
        demand: RelationId,
        key: &[Term],
        span: Span,
    ) -> bool {
        let dependents = self.graph.dependents(demand);
        let may_feed = |literal: &&Literal| {
            uses_in(std::slice::from_ref(literal)).iter().all(|used| {
                let most =
                    if used.through.is_some() { Dependence::None } else { Dependence::Positive };
                dependents[used.relation] <= most
            })
        };
        let mut body: Vec<Literal> = known.iter().filter(may_feed).cloned().collect();
        if !binds(rule, &body, key) {
            return false;
        }
        let bound = bound_by(&body, &[], rule.variables.len());
        body.retain(|literal| literal.condition.is_ready(|variable| bound[variable]));
        drop_unused(&mut body, key);
        let head = Atom { relation: demand, terms: key.into() };
        // An inline relation is never needed as itself.
        let asker = Some(rule.head.relation).filter(|&it| !self.program.relations[it].is_inline);
        let asks_for = asker.filter(|_| !self.listed.contains(&demand));
        let is_same = |it: &Rule| it.head == head && it.body == body && it.asks_for == asks_for;
        if !self.program.rules[self.first_feed..].iter().any(is_same) {
            let feed = Rule { head, body, variables: rule.variables.clone(), span, asks_for };
            self.graph.add_rule(self.program, &feed);
            self.program.rules.push(feed);
        }
        true
    }

    /// Whether a new copy could be made of all that lies between a demand and its answers.
    fn copy(&mut self, demand: RelationId, span: Span) -> bool {
        self.copies.1 += 1;
        if self.copies.1 > MAX_COPIES {
            let message = format!("more than {MAX_COPIES} uses on demand depend on each other");
            self.faults
                .extend((self.copies.1 == MAX_COPIES + 1).then(|| Diagnostic::new(span, message)));
            return false;
        }
        let (answers, program) = (&self.answers[&demand], &mut *self.program);
        let mut is_copied = self.graph.between(demand, answers);
        answers.iter().chain([&demand]).for_each(|&relation| is_copied[relation] = true);
        let originals = (0..is_copied.len()).filter(|&relation| is_copied[relation]);
        let copy: Copy = originals.clone().zip(program.relations.len()..).collect();
        for original in originals {
            let original = &program.relations[original];
            let role = if original.role == Role::Written { Role::Made } else { original.role };
            let (is_input, input_file) = (original.is_input, original.input_file.clone());
            program.relations.push(Relation { role, is_input, input_file, ..original.made_like() });
        }
        self.graph.fit(program);
        let mut rules: Vec<Rule> =
            program.rules.iter().filter(|it| is_copied[it.head.relation]).cloned().collect();
        for rule in &mut rules {
            rule.head.relation = copy[&rule.head.relation];
            rule.asks_for = rule.asks_for.map(|asker| *copy.get(&asker).unwrap_or(&asker));
            rule.redirect(|used| *copy.get(&used).unwrap_or(&used));
            self.graph.add_rule(program, rule);
        }
        program.rules.extend(rules);
        self.copies.0.insert(demand, copy);
        true
    }
}

/// If a literal tests the key's spelling, one that gives the key the entities spelled so.
fn named_by(literal: &Literal, key: &Term) -> Option<Literal> {
    let Condition::Call { functor: Functor::Builtin(Builtin::SpelledAs), arguments, result } =
        &literal.condition
    else {
        return None;
    };
    (arguments[0] == *key && *result == Term::Number(1))
        .then(|| named(arguments[1].clone(), key.clone(), literal.span))
}

fn named(name: Term, result: Term, span: Span) -> Literal {
    let functor = Functor::Builtin(Builtin::Named);
    Literal { condition: Condition::Call { functor, arguments: vec![name], result }, span }
}

/// Asks a relation on demand of one entity for the rows of those that `spellings` name, by column.
pub fn ask_by_name(program: &mut Program, relation: RelationId, spellings: &[Option<String>]) {
    let Relation { demand: Some(Demand { relation: demand, key }), columns, .. } =
        &program.relations[relation]
    else {
        return;
    };
    if let [column] = key[..]
        && let (Kind::Entity, Some(name)) = (columns[column].kind, &spellings[column])
    {
        let (head, span) = (
            Atom { relation: *demand, terms: vec![Term::Variable(0)] },
            program.relations[relation].span,
        );
        let body = vec![named(Term::Text(name.clone()), Term::Variable(0), span)];
        program.rules.push(Rule {
            head,
            body,
            variables: vec![String::new()],
            span,
            asks_for: None,
        });
    }
}

fn binds(rule: &Rule, body: &[Literal], terms: &[Term]) -> bool {
    let bound = bound_by(body, &[], rule.variables.len());
    terms.iter().all(|term| *term != Term::Wildcard && term.variable().is_none_or(|it| bound[it]))
}

/// Drops the computations whose results nothing reads.
fn drop_unused(body: &mut Vec<Literal>, key: &[Term]) {
    let is_unused = |body: &[Literal], term: &Term| {
        let mentions = body.iter().flat_map(|literal| literal.condition.variables());
        term.variable().is_some()
            && !key.contains(term)
            && mentions.filter(|&it| Some(it) == term.variable()).count() == 1
    };
    while let Some(place) = body.iter().position(|literal| match &literal.condition {
        Condition::Compare(left, Comparison::Equal, right) => {
            is_unused(body, left) || is_unused(body, right)
        }
        Condition::Call { result, .. } => is_unused(body, result),
        Condition::Aggregate(aggregate) => is_unused(body, &aggregate.result),
        _ => false,
    }) {
        body.remove(place);
    }
}
