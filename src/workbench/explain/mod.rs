//! Says why a row holds, or why none does.

mod absence;
mod proof;
mod wording;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::pattern::{Pattern, entities_spelled};
use super::rows::inside;
use crate::analysis::Database;
use crate::batch::{Analysis, Job, Task};
use crate::error::{Error, Result};
use crate::facts::Cell;
use crate::lang::{self, Condition, Kind, Literal, Program, RelationId, Role, Rule, Term, counted};
use crate::output::terminal::{BAD, GOOD, STRONG, paint};
use crate::report::{Results, ordered_rows};
use absence::{Goal, Wanted};

/// How many rows, or functions without a row, are explained.
const MOST_EXPLAINED: usize = 3;

#[derive(Serialize, Deserialize)]
pub struct ExplainTask {
    /// It wants the pattern's relation, traced.
    pub analysis: Analysis,
    pub pattern: Pattern,
    /// How many levels to show before folding.
    pub depth: usize,
}

impl Task for ExplainTask {
    const NAME: &str = "explain";
    const CAN_OMIT_FUNCTIONS: bool = false;
    type Output = String;

    fn start(self) -> Result<impl FnMut(&Job<'_>) -> Result<String>> {
        let mut analyzer = self.analysis.start()?;
        Ok(move |job: &Job<'_>| {
            let mut needed = job.wanted_facts(&analyzer);
            // Every value is then known by name, in a dump too.
            needed.extend(job.input.offers("argument").then(|| "argument".into()));
            let database = analyzer.evaluate(job.facts(analyzer.program(), &needed)?)?;
            let instructions = database.places().texts().clone();
            let program = analyzer.program();
            let mut rules = vec![Vec::new(); program.relations.len()];
            for rule in &program.rules {
                let mut rule = with_wildcards_named(rule);
                // A row that was admitted stays so, though another subsumes it later.
                if program.relations[rule.head.relation].role == Role::Admitted {
                    rule.body.truncate(1);
                }
                rules[rule.head.relation].push(rule);
            }
            let depth = self.depth;
            Explainer { program, rules: &rules, database, instructions, depth }
                .explain(&self.pattern)
        })
    }
}

/// The rule with a variable for each `_` of a positive atom, so that a match gives whole rows.
fn with_wildcards_named(rule: &Rule) -> Rule {
    let mut rule = rule.clone();
    for literal in &mut rule.body {
        if let Condition::Holds(atom) = &mut literal.condition {
            for term in atom.terms.iter_mut().filter(|term| **term == Term::Wildcard) {
                *term = Term::Variable(rule.variables.len());
                rule.variables.push(String::new());
            }
        }
    }
    rule
}

/// A value or none for each variable of a rule.
type Bindings = Vec<Option<Cell>>;
type Row = (RelationId, Vec<Cell>);

struct Explainer<'a> {
    program: &'a Program,
    /// By their head's relation.
    rules: &'a [Vec<Rule>],
    database: Database,
    /// Each instruction's text.
    instructions: FxHashMap<Cell, Cell>,
    depth: usize,
}

impl Explainer<'_> {
    fn results(&self) -> Results<'_> {
        Results { program: self.program, database: &self.database }
    }

    fn explain(&mut self, pattern: &Pattern) -> Result<String> {
        let rows = ordered_rows(&self.database, pattern.relation);
        let rows: Vec<Vec<Cell>> =
            rows.filter(|row| pattern.matches(self.results(), row)).map(Vec::from).collect();
        let mut parts = Vec::new();
        let rest = if rows.is_empty() {
            let goals = self.goals(pattern)?;
            for (function, goal) in goals.iter().take(MOST_EXPLAINED) {
                let place = inside(&self.results().function_name(*function));
                let verdict = format!(
                    "{} {}{place}",
                    paint(STRONG, &pattern.text(self.program)),
                    paint(BAD, "does not hold")
                );
                parts.push(format!("{verdict}\n\n{}", self.why_not(goal)));
            }
            goals
                .len()
                .checked_sub(MOST_EXPLAINED)
                .map(|more| (more, "more function", "choose one with --function"))
        } else {
            for row in rows.iter().take(MOST_EXPLAINED) {
                let place = inside(&self.results().function_name(self.results().function_of(row)));
                let row = (pattern.relation, row.clone());
                let verdict =
                    format!("{} {}{place}", paint(STRONG, &self.atom(&row)), paint(GOOD, "holds"));
                parts.push(format!("{verdict}\n\n{}", self.why(row)));
            }
            rows.len()
                .checked_sub(MOST_EXPLAINED)
                .map(|more| (more, "more row", "fill in a column, or use --function"))
        };
        let rest = rest.filter(|&(more, ..)| more > 0);
        parts.extend(
            rest.map(|(more, noun, advice)| format!("and {}; {advice}\n", counted(more, noun))),
        );
        Ok(parts.join("\n"))
    }

    /// What the pattern asks for in each function that has all its names.
    fn goals(&mut self, pattern: &Pattern) -> Result<Vec<(Option<Cell>, Goal)>> {
        let mut goals = vec![(None, Goal { relation: pattern.relation, columns: Vec::new() })];
        for (text, column) in
            pattern.columns.iter().zip(&self.program.relations[pattern.relation].columns)
        {
            let choices = self.meanings(text.as_deref(), column.kind);
            let extended = goals.iter().flat_map(|(function, goal)| {
                let fitting = choices
                    .iter()
                    .filter(move |(home, _)| home.zip(*function).is_none_or(|(a, b)| a == b));
                fitting.map(move |(home, wanted)| {
                    let columns = [&goal.columns[..], std::slice::from_ref(wanted)].concat();
                    (function.or(*home), Goal { columns, ..*goal })
                })
            });
            goals = extended.collect();
            if goals.is_empty() {
                let name = text.as_deref().unwrap_or_default();
                return Err(Error::usage(match column.kind {
                    Kind::Number => {
                        format!("`{name}` is not a number, as `{}` must be", column.name)
                    }
                    _ if choices.is_empty() => format!("nothing in the input is named {name}"),
                    _ => format!("no function has both {name} and the values before it"),
                }));
            }
        }
        Ok(goals)
    }

    /// What a column's text may stand for, each with its function.
    fn meanings(&mut self, text: Option<&str>, kind: Kind) -> Vec<(Option<Cell>, Wanted)> {
        let Some(text) = text else { return vec![(None, Wanted::Any)] };
        let is_local = text.starts_with('%') && lang::name_length(text) == Some(text.len())
            || text.contains(":%");
        let constant = match kind {
            Kind::Number => text.parse().ok().map(Term::Number),
            Kind::Entity | Kind::Symbol if is_local => {
                let home = |cell| (self.database.symbols().function_of(cell), Wanted::Cell(cell));
                return entities_spelled(self.results(), text).map(home).collect();
            }
            Kind::Symbol if entities_spelled(self.results(), text).next().is_none() => {
                Some(Term::Text(text.into()))
            }
            _ => return vec![(None, Wanted::Spelled(text.into()))],
        };
        let cell = constant.and_then(|term| self.database.constant(&term));
        cell.map(|cell| (None, Wanted::Cell(cell))).into_iter().collect()
    }

    fn value(&mut self, term: &Term, bindings: &Bindings) -> Option<Cell> {
        match term {
            Term::Variable(variable) => bindings[*variable],
            constant => self.database.constant(constant),
        }
    }

    /// The row that a positive atom matched.
    fn matched(&mut self, literal: &Literal, bindings: &Bindings) -> Option<Row> {
        let Condition::Holds(atom) = &literal.condition else { return None };
        let cells = atom.terms.iter().map(|term| self.value(term, bindings));
        Some((atom.relation, cells.collect::<Option<_>>()?))
    }

    /// The bindings that make a rule's head these cells, if any do.
    fn unify(
        &mut self,
        rule: &Rule,
        cells: impl IntoIterator<Item = Option<Cell>>,
    ) -> Option<Bindings> {
        let mut bindings = vec![None; rule.variables.len()];
        for (term, cell) in rule.head.terms.iter().zip(cells).filter(|(_, cell)| cell.is_some()) {
            match (self.value(term, &bindings), term.variable()) {
                (None, Some(variable)) => bindings[variable] = cell,
                (value, _) if value == cell => {}
                _ => return None,
            }
        }
        Some(bindings)
    }

    fn round(&self, (relation, cells): &Row) -> u32 {
        self.database.round_of(*relation, cells).unwrap_or(u32::MAX)
    }
}
