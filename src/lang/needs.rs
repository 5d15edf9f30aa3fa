//! Which rules the wanted relations rest on.

use super::program::{Program, RelationId, Rule};

/// Whether the wanted relations need each of `rules`, which stand for the program's.
pub fn needed_rules(program: &Program, rules: &[Rule], wanted: &[RelationId]) -> Vec<bool> {
    let listed: Vec<_> = wanted.iter().filter_map(|&it| program.public_demand(it)).collect();
    let asker = |rule: &Rule| rule.asks_for.filter(|_| !listed.contains(&rule.head.relation));
    let mut awaiting = vec![Vec::new(); program.relations.len()];
    for (index, rule) in rules.iter().enumerate() {
        [rule.head.relation].into_iter().chain(asker(rule)).for_each(|it| awaiting[it].push(index));
    }
    let mut waits: Vec<_> = rules.iter().map(|rule| 1 + u8::from(asker(rule).is_some())).collect();
    let mut pending = wanted.to_vec();
    while let Some(relation) = pending.pop() {
        for index in std::mem::take(&mut awaiting[relation]) {
            waits[index] -= 1;
            if waits[index] == 0 {
                pending.extend(rules[index].relations_used());
            }
        }
    }
    waits.into_iter().map(|left| left == 0).collect()
}
