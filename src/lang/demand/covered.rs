//! The columns whose every value is asked for already, so that a use of one need not ask again.

use super::super::program::{Comparison, Condition, Literal, Program, RelationId, Term};
use super::graph::{Dependence, Graph};

/// A bit for each such column, by relation.
pub struct Covered(Vec<u32>);

impl Covered {
    /// For a demand of one column. It takes all to be covered, and strikes out what a rule refutes.
    pub fn by(demand: RelationId, program: &Program, graph: &Graph) -> Self {
        let dependents = graph.dependents(demand).into_iter().zip(&program.relations);
        let may_be =
            dependents.map(|(how, relation)| how != Dependence::None && !relation.is_input);
        let mut covered = Self(may_be.map(|may_be| if may_be { u32::MAX } else { 0 }).collect());
        // A definition answers for what is asked, and may answer for more.
        let mut certain = vec![0; program.relations.len()];
        certain[demand] = 1;
        for (id, relation) in program.relations.iter().enumerate() {
            if let Some(own) = relation.demand.as_ref().filter(|own| own.relation == demand) {
                certain[id] = 1 << own.key[0];
            }
        }
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for rule in &program.rules {
                let head = rule.head.relation;
                for (column, term) in rule.head.terms.iter().enumerate() {
                    if (covered.0[head] & !certain[head]) >> column & 1 == 1
                        && !covered.has(term, &rule.body)
                    {
                        covered.0[head] &= !(1 << column);
                        has_changed = true;
                    }
                }
            }
        }
        covered
    }

    pub fn has(&self, term: &Term, body: &[Literal]) -> bool {
        let is_column = |term: &Term| {
            body.iter().any(|literal| {
                let Condition::Holds(atom) = &literal.condition else { return false };
                let bits = self.0.get(atom.relation).unwrap_or(&0);
                atom.terms
                    .iter()
                    .enumerate()
                    .any(|(column, it)| it == term && bits >> column & 1 == 1)
            })
        };
        let is_equal_to_one = |literal: &Literal| match &literal.condition {
            Condition::Compare(left, Comparison::Equal, right) => {
                left == term && is_column(right) || right == term && is_column(left)
            }
            _ => false,
        };
        is_column(term) || body.iter().any(is_equal_to_one)
    }
}
