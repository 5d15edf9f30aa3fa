//! Finds a shortest proof of a row, and prints it as a tree.
//!
//! The search gathers the ways to derive the row and, in turn, their premises. It then settles
//! rows in order of their proofs' sizes, as Dijkstra's algorithm settles nodes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::wording::is_written;
use super::{Bindings, Explainer, Row};
use crate::lang::{Condition, Role, Rule, counted};
use crate::output::terminal::{FAINT, paint};

/// How many matches of one rule are compared.
const MATCHES_COMPARED: usize = 64;
/// Past this many rows, each keeps only a derivation from earlier rows. The proof is then
/// still sound, but may not be the shortest.
const ROWS_COMPARED: usize = 50_000;
/// Deeper levels are numbered and not indented.
const DEEPEST_INDENT: usize = 40;

struct Derivation<'a> {
    /// An index into [`Search::rows`], as are the premises.
    conclusion: usize,
    rule: &'a Rule,
    bindings: Bindings,
    /// One for each positive atom, in written order.
    premises: Vec<usize>,
}

#[derive(Default)]
struct Search<'a> {
    rows: Vec<Row>,
    places: FxHashMap<Row, usize>,
    derivations: Vec<Derivation<'a>>,
    facts: Vec<usize>,
}

/// A row's shortest proof: its number of steps, and its last. A fact has none.
type Shortest = (u64, Option<usize>);

impl Search<'_> {
    fn place(&mut self, row: Row) -> usize {
        *self.places.entry(row).or_insert_with_key(|row| {
            self.rows.push(row.clone());
            self.rows.len() - 1
        })
    }

    fn settle(&self) -> Vec<Option<Shortest>> {
        let mut users = vec![Vec::new(); self.rows.len()];
        let mut queue: BinaryHeap<_> =
            self.facts.iter().map(|&fact| Reverse(((0, None), fact))).collect();
        // For each derivation: its unsettled premises, and the steps of the others and itself.
        let mut progress = Vec::new();
        for (index, derivation) in self.derivations.iter().enumerate() {
            derivation.premises.iter().for_each(|&premise| users[premise].push(index));
            progress.push((derivation.premises.len(), 1u64));
            if derivation.premises.is_empty() {
                queue.push(Reverse(((1, Some(index)), derivation.conclusion)));
            }
        }
        let mut settled = vec![None; self.rows.len()];
        while let Some(Reverse((shortest, row))) = queue.pop() {
            if settled[row].is_some() {
                continue;
            }
            settled[row] = Some(shortest);
            for &user in &users[row] {
                let (waiting, steps) = &mut progress[user];
                (*waiting, *steps) = (*waiting - 1, steps.saturating_add(shortest.0));
                if *waiting == 0 {
                    queue.push(Reverse(((*steps, Some(user)), self.derivations[user].conclusion)));
                }
            }
        }
        settled
    }
}

enum Line {
    Row(usize),
    /// A premise that is not a row: a negation, a comparison or a computation.
    Test(String),
}

impl<'a> Explainer<'a> {
    pub(super) fn why(&mut self, row: Row) -> String {
        let search = self.search(row);
        let settled = search.settle();
        let (mut text, mut shown, mut is_folded) = (String::new(), FxHashSet::default(), false);
        // For each level above the present line, whether more lines follow at it.
        let mut continues: Vec<bool> = Vec::new();
        let mut pending = vec![(Line::Row(0), 0, false)];
        while let Some((line, level, has_next)) = pending.pop() {
            continues.truncate(level);
            continues.push(has_next);
            text += &paint(FAINT, &branches(&continues)).to_string();
            let place = match line {
                Line::Row(place) => self.past_relays(place, &search, &settled),
                Line::Test(test) => {
                    text += &format!("{test}\n");
                    continue;
                }
            };
            let row = &search.rows[place];
            let note = match settled[place].and_then(|(_, last)| last) {
                None => self.fact_note(row),
                Some(last) => {
                    let derivation = &search.derivations[last];
                    let lines = self.premise_lines(derivation);
                    let source = self.program.place(derivation.rule.span);
                    if lines.is_empty() {
                        source
                    } else if shown.contains(&place) {
                        format!("{source}, as above")
                    } else if level >= self.depth {
                        is_folded = true;
                        format!("{source}, {} folded", counted(lines.len(), "premise"))
                    } else {
                        shown.insert(place);
                        let from_last = lines.into_iter().rev().enumerate();
                        pending.extend(from_last.map(|(later, line)| (line, level + 1, later > 0)));
                        source
                    }
                }
            };
            text += &format!("{}  {}\n", self.atom(row), paint(FAINT, &note));
        }
        if is_folded {
            text +=
                &format!("{}\n", paint(FAINT, &format!("(folded below --depth {})", self.depth)));
        }
        text
    }

    /// Subsumption hands a row through several relations of one name, which the author never wrote.
    fn past_relays(
        &self,
        mut place: usize,
        search: &Search,
        settled: &[Option<Shortest>],
    ) -> usize {
        while let Some((_, Some(last))) = settled[place]
            && let Derivation { rule, premises, .. } = &search.derivations[last]
            && let &[source] = &premises[..]
            && let [head, read] = [place, source].map(|row| search.rows[row].0)
            && head != read
            && [head, read].iter().all(|&id| self.program.relations[id].span == rule.span)
        {
            place = source;
        }
        place
    }

    fn search(&mut self, goal: Row) -> Search<'a> {
        let mut search = Search::default();
        search.place(goal);
        let mut conclusion = 0;
        while let Some(row) = search.rows.get(conclusion).cloned() {
            if self.round(&row) == 0 {
                search.facts.push(conclusion);
            } else {
                for (rule, bindings, premises) in
                    self.derivations(&row, search.rows.len() < ROWS_COMPARED)
                {
                    let premises =
                        premises.into_iter().map(|premise| search.place(premise)).collect();
                    search.derivations.push(Derivation { conclusion, rule, bindings, premises });
                }
            }
            conclusion += 1;
        }
        search
    }

    /// Ways to derive a row. One at least has only earlier rows, so that a proof exists.
    fn derivations(
        &mut self,
        row: &Row,
        wants_several: bool,
    ) -> Vec<(&'a Rule, Bindings, Vec<Row>)> {
        let round = self.round(row);
        let mut limit = MATCHES_COMPARED;
        loop {
            let (mut found, mut is_cut_short) = (Vec::new(), false);
            for rule in &self.rules[row.0] {
                let Some(start) = self.unify(rule, row.1.iter().copied().map(Some)) else {
                    continue;
                };
                let matches = self.database.solve(&rule.body, &start, limit);
                is_cut_short |= matches.len() == limit;
                for bindings in matches {
                    let premises: Vec<Row> =
                        rule.body.iter().filter_map(|it| self.matched(it, &bindings)).collect();
                    found.push((rule, bindings, premises));
                }
            }
            let earlier = found
                .iter()
                .position(|(.., premises)| premises.iter().all(|it| self.round(it) < round));
            match earlier {
                Some(_) if wants_several && limit == MATCHES_COMPARED => return found,
                Some(earlier) => return vec![found.swap_remove(earlier)],
                None if is_cut_short => limit *= 16,
                None => return found,
            }
        }
    }

    fn premise_lines(&self, derivation: &Derivation) -> Vec<Line> {
        let Derivation { rule, bindings, .. } = derivation;
        let mut rows = derivation.premises.iter();
        let demand =
            self.program.relations[rule.head.relation].demand.as_ref().map(|it| it.relation);
        let own_demand = demand.filter(|&id| self.program.relations[id].role == Role::Made);
        let line = |place: usize| match rule.body[place].condition {
            // Who asked for a row is no part of why it holds.
            Condition::Holds(ref atom) => {
                rows.next().filter(|_| Some(atom.relation) != own_demand).map(|&row| Line::Row(row))
            }
            _ => is_written(rule, place)
                .then(|| Line::Test(self.premise(rule, &rule.body[place], bindings))),
        };
        (0..rule.body.len()).filter_map(line).collect()
    }
}

/// The lines that lead from the root to a node.
fn branches(continues: &[bool]) -> String {
    let Some((has_next, [_root, above @ ..])) = continues.split_last() else {
        return String::new();
    };
    let mut drawn: String =
        above.iter().take(DEEPEST_INDENT).map(|&more| if more { "│  " } else { "   " }).collect();
    if above.len() > DEEPEST_INDENT {
        drawn += &format!("[{}] ", above.len() + 1);
    }
    drawn + if *has_next { "├─ " } else { "└─ " }
}
