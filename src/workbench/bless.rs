//! Rewrites unmet expectations to say what the rules derive now.

use super::comments::{Comment, Syntax};
use super::expectations::{Claim, Expectation};
use super::pattern::Pattern;
use super::rows::SpelledRow;
use crate::lang::Program;

/// The file with those comments replaced and every other byte kept. `None` if its lines are
/// not plain bytes ended by line feeds.
pub fn bless(
    file: &[u8],
    syntax: Syntax,
    unmet: &[(&Expectation, &[SpelledRow])],
    program: &Program,
) -> Option<Vec<u8>> {
    let (all, mut blessed) = (syntax.comments(file), file.to_vec());
    for &(expectation, rows) in unmet.iter().rev() {
        let Comment { line_start, text, mark, .. } = all.get(expectation.comment)?;
        let (old, line) =
            (&file[text.clone()], file[*line_start..].split(|&byte| byte == b'\n').next()?);
        if !old.starts_with(b"expect") || old.iter().any(|byte| matches!(byte, b'\0' | b'\r')) {
            return None;
        }
        let indent = String::from_utf8_lossy(&line[..line.len() - line.trim_ascii_start().len()]);
        let line_end = if line.ends_with(b"\r") { "\r\n" } else { "\n" };
        let comments =
            comments(expectation, rows, program).join(&format!("{line_end}{indent}{mark}"));
        blessed.splice(text.clone(), comments.into_bytes());
    }
    Some(blessed)
}

fn comments(expectation: &Expectation, rows: &[SpelledRow], program: &Program) -> Vec<String> {
    let Expectation { pattern, claim, .. } = expectation;
    let comment =
        |claim: Claim, pattern: &Pattern| format!("{}: {}", claim.keyword(), pattern.text(program));
    if rows.is_empty() {
        return vec![comment(Claim::Absent, pattern)];
    }
    let mut comments = Vec::new();
    for row in rows {
        // What the author left open stays open.
        let columns = pattern.columns.iter().zip(&row.columns);
        let columns = columns
            .map(|(old, new)| (old.is_some() || *claim != Claim::Holds).then(|| new.clone()));
        let blessed = comment(Claim::Holds, &Pattern { columns: columns.collect(), ..*pattern });
        if !comments.contains(&blessed) {
            comments.push(blessed);
        }
    }
    comments
}
