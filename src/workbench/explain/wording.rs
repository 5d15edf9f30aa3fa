//! Puts rows and premises into the words of the rule files and of the IR.

use super::{Bindings, Explainer, Row};
use crate::facts::Cell;
use crate::lang::{self, Builtin, Condition, Functor, Literal, Rule, Term};
use crate::output::terminal::printable;
use crate::workbench::pattern::entities_spelled;
use crate::workbench::rows::SpelledRow;

/// How many instructions are shown for one premise.
const MOST_INSTRUCTIONS: usize = 4;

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
        Some(self.results().spell(*self.instructions.get(&cell)?).trim().to_owned())
    }

    /// The instruction that a fact is about, or else just that it is a fact.
    pub(super) fn fact_note(&self, (_, cells): &Row) -> String {
        let subject = cells.iter().find_map(|&cell| self.instruction(cell));
        subject.map_or("fact".into(), |instruction| format!("fact: {instruction}"))
    }

    /// The instructions that some cells are, or as expressions mention.
    pub(super) fn instructions_in(&self, cells: &[Cell], function: Option<Cell>) -> Vec<String> {
        let mut texts: Vec<String> = Vec::new();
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
            for text in mentioned.chain([cell]).filter_map(|cell| self.instruction(cell)) {
                if !texts.contains(&text) && texts.len() < MOST_INSTRUCTIONS {
                    texts.push(text);
                }
            }
        }
        texts
    }
}
