//! What rules can call on while one module is evaluated: its symbols, the algebra and its paths.

use std::sync::Arc;

use super::answers::Answers;
use super::paths::{PathRelation, PathRelations};
use crate::algebra::{self, Algebra};
use crate::engine::Host;
use crate::error::{Error, Result};
use crate::facts::{Cell, Symbols};
use crate::lang::{Program, RelationId};

/// What stands behind a program's functors and computed relations.
pub struct Bindings {
    functors: Vec<&'static algebra::Functor>,
    pub paths: Vec<(RelationId, PathRelation)>,
}

impl Bindings {
    pub fn new(program: &Program) -> Result<Self> {
        let functor = |name: &String| {
            let known = algebra::FUNCTORS.iter().find(|functor| functor.name == name);
            known.ok_or_else(|| {
                Error::rules(format!("`.functor {name}`: loopdl has no such functor"))
            })
        };
        let relations = program.relations.iter().enumerate();
        Ok(Self {
            functors: program.functors.iter().map(functor).collect::<Result<_>>()?,
            paths: relations
                .filter_map(|(id, relation)| Some((id, PathRelation::of(relation)?)))
                .collect(),
        })
    }

    fn path_relation(&self, relation: RelationId) -> Option<PathRelation> {
        self.paths.iter().find(|(id, _)| *id == relation).map(|&(_, which)| which)
    }
}

pub struct Context {
    pub bindings: Arc<Bindings>,
    pub symbols: Symbols,
    pub algebra: Algebra,
    pub answers: Answers,
    pub paths: PathRelations,
}

impl Host for Context {
    fn symbols(&self) -> &Symbols {
        &self.symbols
    }

    fn symbols_mut(&mut self) -> &mut Symbols {
        &mut self.symbols
    }

    fn call(&mut self, functor: usize, arguments: &[Cell]) -> Option<Cell> {
        let &algebra::Functor { arity, call, .. } = self.bindings.functors[functor];
        if arity != arguments.len() {
            return None;
        }
        let call = || call(&mut self.algebra, &mut self.symbols, arguments);
        self.answers.get_or_call(functor, arguments, call)
    }

    fn write_spelling(&self, cell: Cell, out: &mut String) {
        self.algebra.spell(cell, &self.symbols, out, Symbols::write_spelling);
    }

    fn write_qualified(&self, cell: Cell, out: &mut String) {
        self.algebra.spell(cell, &self.symbols, out, Symbols::write_qualified);
    }

    fn holds(&self, relation: RelationId, pair: [Cell; 2]) -> bool {
        self.bindings.path_relation(relation).is_some_and(|which| self.paths.holds(which, pair))
    }

    fn pairs(
        &self,
        relation: RelationId,
        pattern: [Option<Cell>; 2],
        limit: usize,
    ) -> Option<Vec<[Cell; 2]>> {
        self.paths.pairs(self.bindings.path_relation(relation)?, pattern, limit)
    }
}
