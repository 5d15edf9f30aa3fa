//! Which rules derived no row.
//!
//! A rule here is a clause as it is written, or one head of a clause that has several. It is
//! covered once any of its alternatives derives a row. A fact is no rule.

use std::collections::BTreeMap;
use std::path::Path;

use crate::batch::Profile;
use crate::lang::rewrites::VOCABULARY;
use crate::lang::{Program, RelationId, Rule, Span};

pub struct Coverage<'p> {
    pub rules: usize,
    /// Each one's place and relation.
    pub barren: Vec<(Span, &'p str)>,
}

/// The relations to evaluate so that every rule that counts is run.
pub fn relations(program: &Program) -> impl Iterator<Item = RelationId> {
    program.rules.iter().filter(|rule| counts(program, rule)).map(|rule| rule.head.relation)
}

impl<'p> Coverage<'p> {
    pub fn of(program: &'p Program, profile: &Profile) -> Self {
        let mut clauses = BTreeMap::new();
        for (index, rule) in program.rules.iter().enumerate().filter(|it| counts(program, it.1)) {
            let key =
                (rule.span.source, rule.span.start, &*program.relations[rule.head.relation].name);
            clauses.entry(key).or_insert((rule.span, false)).1 |= profile.rows_of(index) > 0;
        }
        let barren = clauses.iter().filter(|(_, (_, has_rows))| !has_rows);
        Self {
            rules: clauses.len(),
            barren: barren.map(|(key, (span, _))| (*span, key.2)).collect(),
        }
    }
}

/// Only the topmost layer counts: the user's program, or else a rewrite, or else the library. The
/// library's invariants must derive nothing, and its rules for edits have nothing to go on without a rewrite.
fn counts(program: &Program, rule: &Rule) -> bool {
    let (source, relation) =
        (&program.sources[rule.span.source], &program.relations[rule.head.relation]);
    let top = [program.first_user, program.first_rewrite]
        .into_iter()
        .find(|&it| it < program.sources.len());
    let edits = Path::new(VOCABULARY).parent().unwrap_or(Path::new(""));
    let is_for_edits =
        Path::new(&source.path).parent().is_some_and(|folder| folder.ends_with(edits));
    // The rules that the compiler adds for a clause have its place, but not its head.
    let heads = source.text[rule.span.start..rule.span.end].split(":-").next().unwrap_or_default();
    let mut names = heads.split(|it: char| !it.is_alphanumeric() && !"_?".contains(it));
    let is_written = rule.span != relation.span
        && names.any(|name| relation.name.rsplit('.').next() == Some(name));
    is_written
        && !rule.body.is_empty()
        && !program.is_invariant(rule.head.relation)
        && top.map_or(!is_for_edits, |top| rule.span.source >= top)
}
