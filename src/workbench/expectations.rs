//! Reads the `expect:` and `expect-not:` comments of a file.

use serde::{Deserialize, Serialize};

use super::comments::{Comment, Syntax};
use super::pattern::Pattern;
use crate::lang::{self, Program};

#[derive(Clone, Serialize, Deserialize)]
pub struct Expectation {
    /// Counted from 1.
    pub line: usize,
    /// Its place among the file's comments.
    pub comment: usize,
    pub scope: Scope,
    pub pattern: Pattern,
    pub claim: Claim,
}

/// What an expectation is about: the last function that is defined above it, or else all.
#[derive(Clone, Serialize, Deserialize)]
pub enum Scope {
    Module,
    /// Without its `@`.
    Function(String),
    /// In a source, only debug information can tell which that is.
    Line,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Claim {
    Holds,
    Absent,
    /// `; expect: addrec`, which fails until `--bless` fills in the rows.
    Blank,
}

impl Claim {
    pub fn keyword(self) -> &'static str {
        if self == Self::Absent { "expect-not" } else { "expect" }
    }
}

/// A file's expectations, and each faulty one's line and fault.
pub fn read(
    text: &str,
    syntax: Syntax,
    program: &Program,
) -> (Vec<Expectation>, Vec<(usize, String)>) {
    let (mut expectations, mut faults) = (Vec::new(), Vec::new());
    let definitions = (1..).zip(text.lines()).filter(|_| syntax == Syntax::Ir);
    let definitions: Vec<_> =
        definitions.filter_map(|(line, code)| Some((line, defined(code)?))).collect();
    for (comment, Comment { line, text: words, .. }) in
        syntax.comments(text.as_bytes()).into_iter().enumerate()
    {
        let above = definitions[..definitions.partition_point(|it| it.0 <= line)].last();
        let scope = match syntax {
            Syntax::Ir => above.map_or(Scope::Module, |(_, name)| Scope::Function((*name).into())),
            Syntax::C => Scope::Line,
        };
        match parse_comment(&text[words], program) {
            Ok(Some((claim, pattern))) => {
                expectations.push(Expectation { line, comment, scope, pattern, claim })
            }
            Ok(None) => {}
            Err(fault) => faults.push((line, fault)),
        }
    }
    (expectations, faults)
}

/// The function that a line of IR defines, without its `@`.
fn defined(line: &str) -> Option<&str> {
    let at = line.find('@').filter(|_| line.split_whitespace().next() == Some("define"))?;
    Some(&line[at + 1..at + lang::name_length(&line[at..])?])
}

fn parse_comment(comment: &str, program: &Program) -> Result<Option<(Claim, Pattern)>, String> {
    let (claim, atom) = match comment.split_once(':') {
        Some(("expect", atom)) if atom.contains('(') => (Claim::Holds, atom),
        Some(("expect", atom)) => (Claim::Blank, atom),
        Some(("expect-not", atom)) => (Claim::Absent, atom),
        _ if is_misspelled(comment, program) => {
            return Err("an expectation starts with `expect:` or `expect-not:`".into());
        }
        _ => return Ok(None),
    };
    Ok(Some((claim, Pattern::parse(atom, program)?)))
}

/// Whether a comment is meant as an expectation, and would otherwise pass unchecked: a word
/// like the keyword, and then an atom or a relation's name. Prose such as "expected: 3 trips" is not.
fn is_misspelled(comment: &str, program: &Program) -> bool {
    let (before, has_columns) = comment.split_once('(').map_or((comment, false), |it| (it.0, true));
    let words: Vec<&str> = before.split([' ', '\t', ':']).filter(|word| !word.is_empty()).collect();
    let (&[keyword, relation] | &[keyword, "not" | "no" | "-not", relation]) = &words[..] else {
        return false;
    };
    let keyword = keyword.to_lowercase();
    let is_near = keyword.starts_with("expect")
        || lang::closest(&keyword, ["expect", "expect-not"]).is_some();
    let names = || program.relations.iter().map(|it| it.name.as_str());
    let is_relation = program.relation(relation).is_some();
    let is_atom = has_columns
        && !before.ends_with(' ')
        && (is_relation || lang::closest(relation, names()).is_some());
    is_near && (is_atom || is_relation && before.contains(':'))
}
