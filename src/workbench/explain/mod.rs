//! Says why a row holds, or why none does.

mod absence;
mod brief;
mod causes;
mod full;
mod proof;
mod why_not;
mod wording;

use std::cell::RefCell;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::pattern::{Pattern, entities_spelled};
use super::rows::inside;
use crate::analysis::{Analyzer, Database, Settings};
use crate::batch::{Analysis, Job, Task};
use crate::dump;
use crate::error::{Error, Result};
use crate::facts::{Cell, Detail};
use crate::lang::{self, Condition, Kind, Literal, Program, RelationId, Role, Rule, Term, counted};
use crate::output::terminal::{BAD, GOOD, STRONG, paint};
use crate::report::source::SourceFiles;
use crate::report::{Results, ordered_rows};
use absence::{Goal, Wanted};
use causes::Causes;

/// How many rows, or functions without a row, are explained.
const MOST_EXPLAINED: usize = 3;
/// How many lines the explanation of one of those takes, unless more is asked for.
const MOST_LINES: usize = 25;
/// How many levels `--full` shows, unless `--depth` says.
const FULL_DEPTH: usize = 6;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Style {
    /// Whether to show the helper relations too.
    pub is_full: bool,
    /// How many levels to show before folding.
    pub depth: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct ExplainTask {
    /// It wants the pattern's relation, traced.
    pub analysis: Analysis,
    pub pattern: Pattern,
    pub style: Style,
}

impl Task for ExplainTask {
    const NAME: &str = "explain";
    const CAN_OMIT_FUNCTIONS: bool = false;
    type Output = String;

    fn start(self) -> Result<impl FnMut(&Job<'_>) -> Result<String>> {
        let (mut analyzer, program) = (self.analysis.start()?, self.analysis.program.clone());
        let wanted: Vec<_> =
            causes::RELATIONS.iter().filter_map(|it| program.library_relation(it)).collect();
        let settings = Settings { trace: false, detail: Detail::Rows, ..self.analysis.settings };
        let (mut blamer, rules) =
            (Analyzer::new(program.clone(), &wanted, settings)?, Rules::new(&program));
        Ok(move |job: &Job<'_>| {
            let needed = job.wanted_facts(&analyzer);
            // Causes only make the answer better, so a dump may lack their facts, and their rows may be too many.
            let offers = job.input.offers();
            let offered = blamer.needed_facts().iter().filter(|name| offers(name));
            let more: Vec<_> = offered.filter(|name| !needed.contains(name)).cloned().collect();
            let facts = job.facts(&program, &[needed, more].concat())?;
            let is_whole =
                blamer.needed_facts().iter().all(|it| offers(it) || dump::is_optional(it));
            let instructions = facts.rows("instruction").map(|[inst, _, _]| inst).collect();
            let mut explainer =
                Explainer::new(&program, &rules, analyzer.evaluate(facts.clone())?, self.style);
            explainer.instructions = instructions;
            let rows = explainer.rows_of(&self.pattern);
            if rows.is_empty()
                && is_whole
                && !self.style.is_full
                && let Ok(database) = blamer.evaluate(facts)
            {
                explainer.causes = Causes::read(Results { program: &program, database: &database });
            }
            explainer.explain(&self.pattern, &rows)
        })
    }
}

/// A program's rules, by their head's relation and as proofs read them.
pub struct Rules(Vec<Vec<Rule>>);

impl Rules {
    pub fn new(program: &Program) -> Self {
        let mut rules = vec![Vec::new(); program.relations.len()];
        for rule in &program.rules {
            let mut rule = with_wildcards_named(rule);
            // A row that was admitted stays so, though another subsumes it later.
            if program.relations[rule.head.relation].role == Role::Admitted {
                rule.body.truncate(1);
            }
            rules[rule.head.relation].push(rule);
        }
        Self(rules)
    }
}

/// The brief proof of each of some distinct rows of a traced evaluation, which is given back.
pub fn brief_proofs(
    program: &Program,
    database: Database,
    rows: &[Row],
) -> (Database, Vec<String>) {
    let rules = Rules::new(program);
    let mut explainer = Explainer::new(program, &rules, database, Style::default());
    explainer.instructions =
        explainer.results().unordered("instruction").map(|row| row[0]).collect();
    let proofs = explainer.prove(rows);
    let texts =
        (0..rows.len()).map(|goal| explainer.brief_proof(&proofs, goal, MOST_LINES - 2)).collect();
    (explainer.database, texts)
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
pub type Row = (RelationId, Vec<Cell>);

struct Explainer<'a> {
    program: &'a Program,
    /// By their head's relation.
    rules: &'a [Vec<Rule>],
    database: Database,
    style: Style,
    instructions: FxHashSet<Cell>,
    /// The relations that hold what others are asked for.
    demands: FxHashSet<RelationId>,
    causes: Causes,
    files: RefCell<SourceFiles>,
}

impl<'a> Explainer<'a> {
    fn new(program: &'a Program, rules: &'a Rules, database: Database, style: Style) -> Self {
        let demands =
            program.relations.iter().filter_map(|it| Some(it.demand.as_ref()?.relation)).collect();
        let (instructions, causes, files) = Default::default();
        Self { program, rules: &rules.0, database, style, instructions, demands, causes, files }
    }

    fn results(&self) -> Results<'_> {
        Results { program: self.program, database: &self.database }
    }

    fn depth(&self) -> usize {
        self.style.depth.unwrap_or(FULL_DEPTH)
    }

    fn why(&mut self, row: Row, room: usize) -> String {
        let proofs = self.prove(&[row]);
        if self.style.is_full {
            self.full_proof(&proofs, 0)
        } else {
            self.brief_proof(&proofs, 0, room)
        }
    }

    fn rows_of(&self, pattern: &Pattern) -> Vec<Vec<Cell>> {
        let rows = ordered_rows(&self.database, pattern.relation);
        rows.filter(|row| pattern.matches(self.results(), row)).map(Vec::from).collect()
    }

    fn explain(&mut self, pattern: &Pattern, rows: &[Vec<Cell>]) -> Result<String> {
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
                parts.push(format!("{verdict}\n\n{}", self.why(row, MOST_LINES - 2)));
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
