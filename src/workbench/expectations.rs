//! Reads the `; expect:` and `; expect-not:` comments of an IR file.

use serde::{Deserialize, Serialize};

use super::pattern::Pattern;
use crate::lang::{self, Program};

#[derive(Clone, Serialize, Deserialize)]
pub struct Expectation {
    /// Counted from 1.
    pub line: usize,
    /// The last function defined above the comment, without its `@`. Before any, it is about all.
    pub function: Option<String>,
    pub pattern: Pattern,
    pub claim: Claim,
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

/// Where a line's comment starts.
pub fn comment_start(line: &[u8]) -> Option<usize> {
    let mut in_quotes = false;
    line.iter().position(|&byte| {
        in_quotes ^= byte == b'"';
        byte == b';' && !in_quotes
    })
}

/// A file's expectations, and each faulty one's line and fault.
pub fn read(text: &str, program: &Program) -> (Vec<Expectation>, Vec<(usize, String)>) {
    let (mut expectations, mut faults) = (Vec::new(), Vec::new());
    let mut function = None;
    for (line, text) in (1..).zip(text.lines()) {
        let (code, comment) = text.split_at(comment_start(text.as_bytes()).unwrap_or(text.len()));
        if code.split_whitespace().next() == Some("define") {
            function = code
                .find('@')
                .and_then(|at| Some(code[at + 1..at + lang::name_length(&code[at..])?].to_owned()));
        }
        match parse_comment(comment.trim_start_matches(';').trim(), program) {
            Ok(Some((claim, pattern))) => {
                expectations.push(Expectation { line, function: function.clone(), pattern, claim });
            }
            Ok(None) => {}
            Err(fault) => faults.push((line, fault)),
        }
    }
    (expectations, faults)
}

fn parse_comment(comment: &str, program: &Program) -> Result<Option<(Claim, Pattern)>, String> {
    let (claim, atom) = match comment.split_once(':') {
        Some(("expect", atom)) if atom.contains('(') => (Claim::Holds, atom),
        Some(("expect", atom)) => (Claim::Blank, atom),
        Some(("expect-not", atom)) => (Claim::Absent, atom),
        _ if is_misspelled(comment, program) => {
            return Err("an expectation starts with `; expect:` or `; expect-not:`".into());
        }
        _ => return Ok(None),
    };
    Ok(Some((claim, Pattern::parse(atom, program)?)))
}

/// Whether a comment is meant as an expectation, and would otherwise pass unchecked.
fn is_misspelled(comment: &str, program: &Program) -> bool {
    let Some((before, _)) = comment.split_once('(') else { return false };
    let words: Vec<&str> = before.split([' ', ':']).filter(|word| !word.is_empty()).collect();
    let (&[keyword, relation] | &[keyword, _, relation]) = &words[..] else { return false };
    let is_near = keyword.to_lowercase().starts_with("expect")
        || lang::closest(keyword, ["expect", "expect-not"]).is_some();
    is_near && comment.ends_with(')') && program.relation(relation).is_some()
}
