//! Puts rows and premises into the words of the rule files and of the IR.

use std::cell::RefMut;
use std::slice::from_ref;

use rustc_hash::FxHashSet;

use super::{Bindings, Explainer, Row};
use crate::facts::Cell;
use crate::lang::{
    self, Builtin, Condition, Functor, Literal, Relation, RelationId, Role, Rule, Term,
};
use crate::output::terminal::{FAINT, paint, printable};
use crate::report::meanings;
use crate::report::source::{Location, SourceFiles, base_name};
use crate::text::clip;
use crate::workbench::pattern::entities_spelled;
use crate::workbench::rows::SpelledRow;

/// How many instructions are shown for one premise.
pub const MOST_INSTRUCTIONS: usize = 4;
const LONGEST_INSTRUCTION: usize = 160;

/// Whether a literal is a premise of its own, and not a part of another's text or the head's.
pub fn is_written(rule: &Rule, place: usize) -> bool {
    let literal = &rule.body[place];
    let is_made = |term: &Term| term.variable().is_some_and(|it| rule.variables[it].is_empty());
    match &literal.condition {
        Condition::Call { functor: Functor::Builtin(Builtin::SpelledAs), arguments, .. } => {
            !is_made(&arguments[0])
        }
        Condition::Call { functor: Functor::Builtin(Builtin::Field), .. } => false,
        Condition::Call { result, .. } => !is_made(result),
        Condition::Aggregate(aggregate) => !is_made(&aggregate.result),
        _ => true,
    }
}

impl Explainer<'_> {
    pub(super) fn atom(&self, (relation, cells): &Row) -> String {
        SpelledRow::new(self.results(), cells).atom(&self.program.relations[*relation].name)
    }

    /// A premise as it is written, with the values of its bound variables in their places.
    pub(super) fn premise(&self, rule: &Rule, literal: &Literal, bindings: &Bindings) -> String {
        let mut rest =
            &self.program.sources[literal.span.source].text[literal.span.start..literal.span.end];
        let mut text = String::new();
        let is_in_word =
            |character: char| character.is_ascii_alphanumeric() || "_?@".contains(character);
        while let Some(first) = rest.chars().next() {
            let length = match first {
                '"' => rest[1..].find('"').map_or(rest.len(), |end| end + 2),
                '/' if rest.starts_with("//") => {
                    rest = rest.split_once('\n').map_or("", |(_, after)| after);
                    continue;
                }
                _ if is_in_word(first) => rest.find(|it| !is_in_word(it)).unwrap_or(rest.len()),
                _ => first.len_utf8(),
            };
            let (piece, after) = rest.split_at(length);
            let variable = rule
                .variables
                .iter()
                .position(|name| name == piece && !after.starts_with(['(', ':']));
            match variable.and_then(|variable| bindings[variable]) {
                Some(cell) => text += &self.results().spell(cell),
                None if first.is_whitespace() => text += if text.ends_with(' ') { "" } else { " " },
                None => text += &printable(piece),
            }
            rest = after;
        }
        // The test for an `else` has the place of the condition that must fail.
        match text.strip_prefix("if ") {
            Some(condition) => format!("none {{ {condition} }}"),
            None => text,
        }
    }

    /// The match that makes a `none` or a `forall` fail, as the values of its own variables.
    pub(super) fn counterexample(
        &mut self,
        rule: &Rule,
        failed: &Literal,
        bindings: &Bindings,
    ) -> Option<String> {
        let Condition::Aggregate(aggregate) = &failed.condition else { return None };
        let found = self.database.solve(&aggregate.body, bindings, 1).pop()?;
        let own = rule.variables.iter().zip(found.iter().zip(bindings));
        let own = own.filter(|(name, (_, before))| !name.is_empty() && before.is_none());
        let values = own.filter_map(|(name, (cell, _))| {
            Some(format!("{name} = {}", self.results().spell((*cell)?)))
        });
        Some(values.collect::<Vec<_>>().join(", ")).filter(|values| !values.is_empty())
    }

    fn instruction(&self, cell: Cell) -> Option<String> {
        Some(self.results().spell(*self.database.places().texts().get(&cell)?).trim().to_owned())
    }

    /// The instruction that a fact is about, or else just that it is a fact.
    pub(super) fn fact_note(&self, (_, cells): &Row) -> String {
        let subject = cells.iter().find_map(|&cell| self.instruction(cell));
        subject.map_or("fact".into(), |instruction| format!("fact: {instruction}"))
    }

    /// The instructions that some cells are, or as expressions mention.
    pub(super) fn instructions_in(&self, cells: &[Cell], function: Option<Cell>) -> Vec<Cell> {
        let mut found = Vec::new();
        for &cell in cells {
            let spelling = self.results().spell(cell);
            let is_entity = self.database.symbols().function_of(cell).is_some();
            let names =
                spelling.match_indices('%').filter(|_| !is_entity).take(2 * MOST_INSTRUCTIONS);
            let mentioned = names.filter_map(|(at, _)| {
                let name = &spelling[at..at + lang::name_length(&spelling[at..])?];
                let is_near = |&entity: &Cell| {
                    function.is_none() || self.database.symbols().function_of(entity) == function
                };
                entities_spelled(self.results(), name).find(is_near)
            });
            for inst in mentioned.chain([cell]).filter(|&cell| self.is_instruction(cell)) {
                if !found.contains(&inst) && found.len() < MOST_INSTRUCTIONS {
                    found.push(inst);
                }
            }
        }
        found
    }

    pub(super) fn is_instruction(&self, cell: Cell) -> bool {
        self.instructions.contains(&cell)
    }

    /// A `br` with no condition, which explains nothing.
    pub(super) fn is_plain_jump(&self, inst: Cell) -> bool {
        self.instruction(inst).is_some_and(|text| text.starts_with("br label "))
    }

    /// Whether a relation is one that its reader can know: a documented one, or one of the user's own.
    pub(super) fn is_shown(&self, relation: RelationId) -> bool {
        let written = self.as_written(relation);
        !written.is_private && (!written.in_library || !written.doc.is_empty())
    }

    /// The compiler's copies and projections of a relation have its name and its place.
    fn as_written(&self, relation: RelationId) -> &Relation {
        let own = &self.program.relations[relation];
        let is_original =
            |it: &&Relation| it.role == Role::Written && it.span == own.span && it.name == own.name;
        if own.role == Role::Written {
            own
        } else {
            self.program.relations.iter().find(is_original).unwrap_or(own)
        }
    }

    /// Who asked for a row is no part of why it holds. The library's own requests are named `wanted_`.
    pub(super) fn is_demand(&self, relation: RelationId) -> bool {
        let own = &self.program.relations[relation];
        self.demands.contains(&relation) || own.in_library && own.name.starts_with("wanted_")
    }

    pub(super) fn is_library_rule(&self, rule: &Rule) -> bool {
        rule.span.source < self.program.first_user
    }

    /// Whether a premise can be shown as it is written, without naming a helper of the library.
    pub(super) fn names_no_helper(&self, rule: &Rule, literal: &Literal) -> bool {
        let is_within =
            |it: &&Literal| (literal.span.start..literal.span.end).contains(&it.span.start);
        let parts = lang::all_literals(&rule.body)
            .filter(is_within)
            .chain(lang::all_literals(from_ref(literal)));
        !self.is_library_rule(rule)
            || parts.filter_map(|it| it.condition.atom()).all(|it| self.is_shown(it.relation))
    }

    /// The first sentence of a relation's comment, with a row's values for the columns that it names.
    pub(super) fn wording(&self, (relation, cells): &Row) -> Option<String> {
        let values: Vec<_> = cells.iter().map(|&cell| Some(self.results().spell(cell))).collect();
        self.wording_with(*relation, &values)
    }

    pub(super) fn wording_with(
        &self,
        relation: RelationId,
        values: &[Option<String>],
    ) -> Option<String> {
        let relation =
            Some(self.as_written(relation)).filter(|it| !it.doc.is_empty() && !it.is_input)?;
        let comment = meanings::prose(&relation.doc);
        let sentence = comment.split_inclusive(". ").next()?.trim_end();
        let fill = |(place, piece): (usize, &str)| {
            let column = relation.columns.iter().position(|it| place % 2 == 1 && it.name == piece);
            column
                .and_then(|column| values.get(column)?.clone())
                .unwrap_or_else(|| printable(piece).into())
        };
        Some(sentence.split('`').enumerate().map(fill).collect())
    }

    pub(super) fn quoter(&self) -> Quoter<'_> {
        Quoter { explainer: self, files: self.files.borrow_mut(), quoted: FxHashSet::default() }
    }
}

/// Shows instructions with their places, and each source line once.
pub struct Quoter<'e> {
    explainer: &'e Explainer<'e>,
    files: RefMut<'e, SourceFiles>,
    quoted: FxHashSet<(Cell, usize)>,
}

impl Quoter<'_> {
    pub fn line(&mut self, entity: Cell) -> String {
        let (code, source) = self.parts(entity);
        if source.is_empty() { code } else { format!("{code}  {}", paint(FAINT, &source)) }
    }

    pub fn plain_line(&mut self, entity: Cell) -> String {
        let (code, source) = self.parts(entity);
        format!("{code}  {source}").trim_end().into()
    }

    fn parts(&mut self, entity: Cell) -> (String, String) {
        let (results, places) = (self.explainer.results(), self.explainer.database.places());
        let (name, text) = (results.spell(entity), self.explainer.instruction(entity));
        let code = match text.as_deref().map(|text| clip(text, LONGEST_INSTRUCTION)) {
            Some(text) if text.starts_with(&name) => text.into(),
            Some(text) => format!("{name}: {text}"),
            None => name,
        };
        let Some(place) = places.of(entity) else { return (code, String::new()) };
        let Location { file, line, text, .. } = self.files.locate(results, place);
        let text =
            text.filter(|_| self.quoted.insert((place.file, line))).map(|text| format!(": {text}"));
        (code, format!("{}:{line}{}", base_name(&file), text.unwrap_or_default()))
    }
}
