//! Finds a library's rewrites among its files, and cuts a program down to what its edits need.

use std::path::Path;

use super::needs::needed_rules;
use super::parser::includes;
use super::program::{
    Atom, Condition, Literal, Program, Relation, RelationId, Role, Rule, Source, Span, Term,
};
use super::strata::stratify;

/// The library's file that declares what a rewrite derives.
pub const VOCABULARY: &str = "edits/vocabulary.dl";
/// The library's folder of rewrites. Each file in it is a program over the rest.
pub const FOLDER: &str = "apply";
/// The one relation of the vocabulary whose rows come from the round before.
const REMEMBERED: &str = "remembered";

/// The relations of `screens.dl`, for the plugin's usual rewrites before inlining and after.
pub const SCREENS: [&str; 2] = ["has_quiet_nest", "has_quiet_fork"];

/// Starts the names of the relations by which the vocabulary's own rules derive some edits from others.
pub const LOWERED: &str = "lowered_";

/// Whether a library's relation of this name is one that the executor reads.
pub fn is_edit(relation: &Relation) -> bool {
    ["edit_", "rewrite_", LOWERED].iter().any(|prefix| relation.name.starts_with(prefix))
}

/// The relations that [`keep_edits`] made, one for each rule.
pub fn parts(program: &Program) -> Vec<RelationId> {
    (0..program.relations.len()).filter(|&id| program.relations[id].role == Role::OneRule).collect()
}

/// Whether a rewrite has a clause for a relation of the vocabulary.
pub fn derives(program: &Program, relation: &str) -> bool {
    program.relations.iter().any(|it| it.role == Role::OneRule && it.name == relation)
}

/// `remembered`, unless an edited library has changed its columns.
pub fn remembered(program: &Program) -> Option<RelationId> {
    program.library_relation(REMEMBERED).filter(|&id| program.relations[id].columns.len() == 2)
}

/// The rewrites that the facts of `rewrite_then` name.
pub fn followers(program: &Program) -> Result<Vec<String>, Span> {
    let is_follower = |rule: &&Rule| {
        let relation = &program.relations[rule.head.relation];
        relation.role == Role::OneRule && relation.name == "rewrite_then"
    };
    let name = |rule: &Rule| match (&rule.head.terms[..], &rule.body[..]) {
        ([Term::Text(name)], []) => Ok(name.clone()),
        _ => Err(rule.span),
    };
    let mut names =
        program.rules.iter().filter(is_follower).map(name).collect::<Result<Vec<_>, _>>()?;
    names.sort();
    Ok(names)
}

/// The file at `path`, and those of `files` that it includes, each once.
pub fn with_includes(path: &Path, files: &[Source]) -> Vec<Source> {
    let find = |path: &Path| files.iter().find(|file| Path::new(&file.path) == path).cloned();
    let (mut found, mut next) = (Vec::from_iter(find(path)), 0);
    while let Some(Source { path, text }) = found.get(next).cloned() {
        for (name, _) in includes(&text, 0) {
            let included = find(&Path::new(&path).with_file_name(name));
            found.extend(included.filter(|included| !found.contains(included)));
        }
        next += 1;
    }
    found
}

/// Keeps only the rules that can lead to a row of the vocabulary, and gives each
/// rule for the vocabulary a relation of its own, so that a row tells which rule derived it.
/// That relation has the vocabulary's name, the rule's place and [`Role::OneRule`].
pub fn keep_edits(program: &mut Program) {
    drop_barren_rules(program);
    let is_read = |&id: &RelationId| {
        let relation = &program.relations[id];
        is_edit(relation) && program.library_relation(&relation.name) == Some(id)
    };
    let edits: Vec<RelationId> = (0..program.relations.len()).filter(is_read).collect();
    let mut needed = Vec::new();
    let mut unions = Vec::new();
    for rule in program.rules.iter_mut().filter(|rule| edits.contains(&rule.head.relation)) {
        let (whole, part) = (rule.head.relation, program.relations.len());
        let like = program.relations[whole].made_like();
        program.relations.push(Relation { role: Role::OneRule, span: rule.span, ..like });
        rule.head.relation = part;
        unions.push(copying_rule(whole, part, rule.head.terms.len(), rule.span));
        needed.push(part);
    }
    program.rules.extend(unions);
    // An edit's own relation is no longer wanted, but what it asked for still is.
    for rule in &mut program.rules {
        rule.asks_for.take_if(|asker| edits.contains(asker));
    }
    drop_unneeded_rules(program, &needed);
    program.strata = stratify(program, &mut Vec::new());
}

fn copying_rule(to: RelationId, from: RelationId, arity: usize, span: Span) -> Rule {
    let atom = |relation| Atom { relation, terms: (0..arity).map(Term::Variable).collect() };
    let body = vec![Literal { condition: Condition::Holds(atom(from)), span }];
    Rule { head: atom(to), body, variables: vec![String::new(); arity], span, asks_for: None }
}

/// Drops the rules with a premise that nothing derives, so that their other premises cost nothing.
fn drop_barren_rules(program: &mut Program) {
    let is_given = |relation: &Relation| relation.is_input || relation.name == REMEMBERED;
    let mut has_rows: Vec<bool> = program.relations.iter().map(is_given).collect();
    let can_fire = |rule: &Rule, has_rows: &[bool]| {
        let is_barren = |it: &Literal| matches!(&it.condition, Condition::Holds(atom) if !has_rows[atom.relation]);
        !rule.body.iter().any(is_barren)
    };
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for rule in &program.rules {
            if !has_rows[rule.head.relation] && can_fire(rule, &has_rows) {
                (has_rows[rule.head.relation], has_grown) = (true, true);
            }
        }
    }
    program.rules.retain(|rule| can_fire(rule, &has_rows));
}

pub fn drop_unneeded_rules(program: &mut Program, wanted: &[RelationId]) {
    let mut is_needed = needed_rules(program, &program.rules, wanted).into_iter();
    program.rules.retain(|_| is_needed.next() == Some(true));
}
