//! Evaluates a program on one module's facts, with the algebra and the path relations at hand.

mod answers;
mod context;
#[cfg(feature = "crepe")]
mod crepe;
mod paths;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};

use self::context::{Bindings, Context};
use self::paths::PathRelations;
use crate::algebra::Algebra;
pub use crate::engine::RuleCost;
use crate::engine::{self, Evaluation, Host, Schedule};
use crate::error::{Error, Result};
use crate::facts::{Cell, Detail, Facts, Places, Symbols, Table};
use crate::lang::{Literal, Program, RelationId, Term, inlined_rules};
use crate::library;

/// Which evaluator runs the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum Engine {
    /// Plans and runs any rules at run time
    #[default]
    Datafrog,
    /// The built-in rules, compiled to Rust
    Crepe,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub engine: Engine,
    /// The most rows that one relation may hold in one module: `--max-rows`.
    pub max_rows: usize,
    /// Whether to time each rule.
    pub profile: bool,
    /// Whether to note the round in which each row is first derived, for proofs.
    pub trace: bool,
    /// What [`Database::places`] is to know.
    pub detail: Detail,
}

impl Default for Settings {
    fn default() -> Self {
        let (engine, detail) = Default::default();
        Self { engine, max_rows: 20_000_000, profile: false, trace: false, detail }
    }
}

/// A program pruned to the relations wanted. It keeps its join plans from module to module.
pub struct Analyzer {
    schedule: Schedule,
    bindings: Arc<Bindings>,
    settings: Settings,
    inputs: Vec<RelationId>,
    /// The path relations that need a table, because they are wanted or a rule extends them.
    stored_paths: Vec<RelationId>,
    needed_facts: Vec<String>,
    /// Those for [`Settings::detail`] that the library declares.
    detail_facts: Vec<&'static str>,
    costs: Vec<RuleCost>,
    /// Once this is set, an evaluation soon ends with an error.
    pub cancelled: Arc<AtomicBool>,
}

impl Analyzer {
    pub fn new(program: Arc<Program>, wanted: &[RelationId], settings: Settings) -> Result<Self> {
        if settings.engine == Engine::Crepe {
            check_crepe_can_run(&program, settings)?;
        }
        let bindings = Bindings::new(&program)?;
        let needs_table = |id: &RelationId| {
            wanted.contains(id) || program.rules.iter().any(|rule| rule.head.relation == *id)
        };
        let paths: Vec<RelationId> = bindings.paths.iter().map(|&(id, _)| id).collect();
        let (stored_paths, computed) = paths.iter().copied().partition(needs_table);
        // A proof shows the rules as they are written, and crepe is compiled from those.
        let inlined =
            (!settings.trace && settings.engine != Engine::Crepe).then(|| inlined_rules(&program));
        let rules = inlined.as_ref().unwrap_or(&program.rules);
        let schedule = Schedule::new(program.clone(), rules, wanted, computed);
        let inputs: Vec<RelationId> =
            schedule.relations().filter(|&id| program.relations[id].is_input).collect();
        let mut needed_facts = Vec::new();
        for input in &inputs {
            if paths.contains(input) {
                needed_facts.extend(paths::SOURCES.map(String::from));
            } else {
                needed_facts.push(program.relations[*input].name.clone());
            }
        }
        needed_facts.sort();
        needed_facts.dedup();
        let detail_facts =
            settings.detail.facts().filter(|it| program.library_relation(it).is_some()).collect();
        let costs = vec![RuleCost::default(); program.rules.len()];
        let (bindings, cancelled) = (Arc::new(bindings), Arc::default());
        Ok(Self {
            schedule,
            bindings,
            settings,
            inputs,
            stored_paths,
            needed_facts,
            detail_facts,
            costs,
            cancelled,
        })
    }

    pub fn program(&self) -> &Arc<Program> {
        self.schedule.program()
    }

    /// The input relations that the wanted ones depend on.
    pub fn inputs(&self) -> &[RelationId] {
        &self.inputs
    }

    /// The tables that those come from: their own, or for a path relation those of the graph.
    /// Facts that do hold a table for a path relation have it used instead.
    pub fn needed_facts(&self) -> &[String] {
        &self.needed_facts
    }

    /// Those, and the ones for [`Settings::detail`] that are on offer.
    pub fn wanted_facts(&self, is_offered: impl Fn(&str) -> bool) -> Vec<String> {
        let mut facts = self.needed_facts.clone();
        facts.extend(
            self.detail_facts.iter().copied().filter(|it| is_offered(it)).map(String::from),
        );
        facts.sort();
        facts.dedup();
        facts
    }

    pub fn evaluate(&mut self, facts: Facts) -> Result<Database> {
        self.evaluate_given(facts, None)
    }

    /// The same, with rows to start from for a relation that is no input.
    pub fn evaluate_given(
        &mut self,
        mut facts: Facts,
        given: Option<(RelationId, Table)>,
    ) -> Result<Database> {
        let uses_paths = self.bindings.paths.iter().any(|(id, _)| self.inputs.contains(id));
        let paths =
            if uses_paths { PathRelations::new(&mut facts) } else { PathRelations::default() };
        let places = Places::new(&facts, self.settings.detail);
        let Facts { symbols, tables, graph } = facts;
        drop(graph);
        let bindings = self.bindings.clone();
        let (algebra, answers) = Default::default();
        let context = Context { bindings, symbols, algebra, answers, paths };
        let mut tables = self.input_tables(tables, &context)?;
        given.into_iter().for_each(|(relation, rows)| tables[relation] = Some(rows));
        #[cfg(feature = "crepe")]
        if self.settings.engine == Engine::Crepe {
            let needed: Vec<RelationId> = self.schedule.relations().collect();
            let tables = tables.into_iter().zip(&self.program().relations);
            let tables = tables
                .map(|(table, relation)| table.unwrap_or(Table::new(relation.columns.len())))
                .collect();
            let (context, tables) = crepe::evaluate(context, tables, &needed);
            return Ok(Database { evaluation: Evaluation::of_tables(tables), context, places });
        }
        let Settings { max_rows, profile, trace, .. } = self.settings;
        let (costs, cancelled) = (profile.then_some(&mut self.costs[..]), &self.cancelled);
        let options = engine::Options { max_rows, costs, trace, cancelled };
        let (evaluation, context) = Evaluation::run(&self.schedule, tables, context, options)?;
        Ok(Database { evaluation, context, places })
    }

    /// Each relation's table, if it has one.
    fn input_tables(
        &self,
        mut by_name: rustc_hash::FxHashMap<String, Table>,
        context: &Context,
    ) -> Result<Vec<Option<Table>>> {
        let relations = &self.program().relations;
        let mut tables = vec![None; relations.len()];
        for (place, &id) in self.inputs.iter().enumerate() {
            let name = &relations[id].name;
            // A user's relation may share a table with the library's that it hides.
            let shared =
                self.inputs[place + 1..].iter().any(|&other| relations[other].name == *name);
            let table = if shared { by_name.get(name).cloned() } else { by_name.remove(name) };
            let arity = relations[id].columns.len();
            tables[id] = match table {
                Some(table) if table.arity() != arity => {
                    let place = self.program().place(relations[id].span);
                    return Err(Error::rules(format!(
                        "{place}: `{name}` is declared with {arity} columns, but its facts have {}",
                        table.arity()
                    )));
                }
                None if self.stored_paths.contains(&id) => Some(self.path_table(id, context)?),
                table => table,
            };
        }
        Ok(tables)
    }

    fn path_table(&self, relation: RelationId, context: &Context) -> Result<Table> {
        let limit = self.settings.max_rows;
        let Some(pairs) = context.pairs(relation, [None; 2], limit) else {
            let name = &self.program().relations[relation].name;
            return Err(Error::past_row_limit(
                limit,
                format!(
                    "`{name}` has more than {limit} rows; raise --max-rows, or dump facts with --skip reaches,dominates"
                ),
            ));
        };
        Ok(Table::from_rows(pairs))
    }

    /// The cost of each rule since the last call, indexed as the program's rules.
    pub fn take_costs(&mut self) -> Vec<RuleCost> {
        let fresh = vec![RuleCost::default(); self.costs.len()];
        std::mem::replace(&mut self.costs, fresh)
    }
}

fn check_crepe_can_run(program: &Program, settings: Settings) -> Result<()> {
    let texts = program.sources.iter().map(|source| source.text.as_str());
    let obstacle = if !texts.eq(library::built_in_texts()) {
        "runs the built-in rules only, since it is compiled from them; use --engine datafrog for others"
    } else if settings.profile || settings.trace {
        "cannot profile or explain; use --engine datafrog"
    } else if !cfg!(feature = "crepe") {
        "is not in this build; build loopdl with `--features crepe`"
    } else {
        return Ok(());
    };
    Err(Error::usage(format!("--engine crepe {obstacle}")))
}

/// The wanted relations of one module. With [`Settings::trace`], all that they depend on too.
pub struct Database {
    evaluation: Evaluation,
    context: Context,
    places: Places,
}

impl Database {
    pub fn places(&self) -> &Places {
        &self.places
    }

    /// A relation's distinct rows, sorted by cell, which puts entities in layout order.
    pub fn rows(&self, relation: RelationId) -> impl ExactSizeIterator<Item = &[Cell]> {
        self.evaluation.rows(relation)
    }

    pub fn symbols(&self) -> &Symbols {
        &self.context.symbols
    }

    pub fn algebra(&self) -> &Algebra {
        &self.context.algebra
    }

    /// Writes any cell as reports spell it.
    pub fn write_spelling(&self, cell: Cell, out: &mut String) {
        self.context.write_spelling(cell, out);
    }

    pub fn spelling(&self, cell: Cell) -> String {
        let mut text = String::new();
        self.write_spelling(cell, &mut text);
        text
    }

    /// Writes any cell as dumps spell it.
    pub fn write_qualified(&self, cell: Cell, out: &mut String) {
        self.context.write_qualified(cell, out);
    }

    /// That is also how a rule wrote a text such as `i1 true`, which then came to mean an entity.
    pub fn qualified(&self, cell: Cell) -> String {
        let mut text = String::new();
        self.write_qualified(cell, &mut text);
        text
    }

    /// When a row was first derived: 0 for a fact, and always later than the rows of some
    /// derivation of it. `None` if it does not hold. Needs [`Settings::trace`].
    pub fn round_of(&self, relation: RelationId, row: &[Cell]) -> Option<u32> {
        self.evaluation.round_of(relation, row, &self.context)
    }

    /// Up to `limit` ways to extend `bindings` (one slot per variable of the rule) so that
    /// `body` holds. Literals whose inputs nothing binds are left out. Needs [`Settings::trace`].
    pub fn solve(
        &mut self,
        body: &[Literal],
        bindings: &[Option<Cell>],
        limit: usize,
    ) -> Vec<Vec<Option<Cell>>> {
        self.evaluation.solve(body, bindings, limit, &mut self.context)
    }

    /// The cell of a rule's constant term.
    pub fn constant(&mut self, term: &Term) -> Option<Cell> {
        engine::constant(term, &mut self.context.symbols)
    }
}
