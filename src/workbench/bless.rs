//! Rewrites unmet expectations to say what the rules derive now.

use super::expectations::{Claim, Expectation, comment_start};
use super::pattern::Pattern;
use super::rows::SpelledRow;
use crate::lang::Program;

/// The file with those comments replaced and every other byte kept. `None` if its lines are
/// not plain bytes ended by line feeds.
pub fn bless(
    file: &[u8],
    unmet: &[(&Expectation, &[SpelledRow])],
    program: &Program,
) -> Option<Vec<u8>> {
    let mut lines: Vec<Vec<u8>> =
        file.split_inclusive(|&byte| byte == b'\n').map(Vec::from).collect();
    for &(expectation, rows) in unmet {
        let line = lines.get_mut(expectation.line - 1)?;
        let (start, end) = (comment_start(line)?, line.trim_ascii_end().len());
        if line[start..end].iter().any(|byte| matches!(byte, b'\0' | b'\r')) {
            return None;
        }
        let indent = String::from_utf8_lossy(&line[..line.len() - line.trim_ascii_start().len()]);
        let line_end = if line.ends_with(b"\r\n") { "\r\n" } else { "\n" };
        let comments = comments(expectation, rows, program).join(&format!("{line_end}{indent}"));
        line.splice(start..end, comments.into_bytes());
    }
    Some(lines.concat())
}

fn comments(expectation: &Expectation, rows: &[SpelledRow], program: &Program) -> Vec<String> {
    let Expectation { pattern, claim, .. } = expectation;
    let comment = |claim: Claim, pattern: &Pattern| {
        format!("; {}: {}", claim.keyword(), pattern.text(program))
    };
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
