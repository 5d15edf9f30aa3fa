//! Finds the comments of IR, and of C and C++.

use std::ops::Range;
use std::path::Path;

use crate::input::is_source;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Ir,
    C,
}

/// One line of a comment.
pub struct Comment {
    /// Counted from 1.
    pub line: usize,
    /// Where that line starts in the file.
    pub line_start: usize,
    /// Its words, without the marks around them.
    pub text: Range<usize>,
    /// What would start another line of it.
    pub mark: &'static str,
}

impl Syntax {
    pub fn of(path: &Path) -> Self {
        if is_source(path) { Self::C } else { Self::Ir }
    }

    pub fn comments(self, file: &[u8]) -> Vec<Comment> {
        let (mut comments, mut line_start, mut is_in_block) = (Vec::new(), 0, false);
        for (line, bytes) in (1..).zip(file.split_inclusive(|&byte| byte == b'\n')) {
            let mut at = 0;
            while at < bytes.len() {
                let opening = if is_in_block { Some((0, "")) } else { self.opening(&bytes[at..]) };
                let Some((skipped, mark)) = opening else { break };
                let (start, is_block) = (at + skipped, mark.is_empty());
                let close =
                    bytes[start..].windows(2).position(|pair| pair == b"*/").filter(|_| is_block);
                let end = close.map_or(bytes.len(), |close| start + close);
                let marks =
                    bytes[start..end].iter().take_while(|byte| b";/*! \t".contains(byte)).count();
                let length = bytes[start + marks..end].trim_ascii_end().len();
                let first = line_start + start + marks;
                comments.push(Comment { line, line_start, text: first..first + length, mark });
                (at, is_in_block) = (end + 2, is_block && close.is_none());
            }
            line_start += bytes.len();
        }
        comments
    }

    /// How far the text of the next comment lies into a line, and its mark. A block comment has none.
    fn opening(self, line: &[u8]) -> Option<(usize, &'static str)> {
        let (mut quote, mut at) = (None, 0);
        loop {
            match (self, quote, line.get(at..)?) {
                (_, _, []) => return None,
                (Self::Ir, None, [b';', ..]) => return Some((at + 1, "; ")),
                (Self::C, None, [b'/', b'/', ..]) => return Some((at + 2, "// ")),
                (Self::C, None, [b'/', b'*', ..]) => return Some((at + 2, "")),
                // Another apostrophe separates digits.
                (Self::C, None, [b'\'', b'\\', ..] | [b'\'', _, b'\'', ..])
                | (_, None, [b'"', ..]) => quote = Some(line[at]),
                (Self::C, Some(_), [b'\\', ..]) => at += 1,
                (_, Some(open), &[byte, ..]) if byte == open => quote = None,
                _ => {}
            }
            at += 1;
        }
    }
}
