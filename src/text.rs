//! Text files as people and other systems save them, and text that is safe to show.

use std::borrow::Cow;
use std::fmt::Write;

use encoding_rs::{Encoding, UTF_8};

/// Undoes CRLF line ends, and the encoding that a byte-order mark names. All but UTF-16 passes
/// unchanged, since IR text need not be UTF-8.
pub fn normalize(bytes: &[u8]) -> Result<Cow<'_, [u8]>, String> {
    let decoded = match Encoding::for_bom(bytes) {
        None => Cow::Borrowed(bytes),
        Some((encoding, mark)) if encoding == UTF_8 => Cow::Borrowed(&bytes[mark..]),
        Some((encoding, mark)) => encoding
            .decode_without_bom_handling_and_without_replacement(&bytes[mark..])
            .map(|text| Cow::Owned(text.into_owned().into_bytes()))
            .ok_or_else(|| format!("the file is marked as {}, and is not", encoding.name()))?,
    };
    if !decoded.contains(&b'\r') {
        return Ok(decoded);
    }
    // Old Mac files end their lines with CR alone.
    let carriage_returns_end_lines = !decoded.contains(&b'\n');
    let mut lines = Vec::with_capacity(decoded.len());
    for (index, &byte) in decoded.iter().enumerate() {
        match byte {
            b'\r' if carriage_returns_end_lines => lines.push(b'\n'),
            b'\r' if matches!(decoded.get(index + 1), None | Some(b'\n' | b'\r')) => {}
            _ => lines.push(byte),
        }
    }
    Ok(lines.into())
}

/// What to tell of text that holds a NUL.
pub const UNMARKED: &str =
    "it holds NUL bytes, as UTF-16 without a byte-order mark does; save the file as UTF-8";

/// [`normalize`], for a file that must be Unicode.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    let bytes = normalize(bytes)?;
    if bytes.contains(&0) {
        return Err(UNMARKED.into());
    }
    String::from_utf8(bytes.into_owned()).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.iter().filter(|&&byte| byte == b'\n').count() + 1;
        format!("line {line} is not UTF-8; save the file as UTF-8")
    })
}

/// Whether a character could command a terminal, end a row or reorder the text around it.
fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Escapes control characters as LLVM does in a name: `\1B`.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_plain_ascii = text.bytes().fold(true, |all, byte| all & (b' '..=b'~').contains(&byte));
    if is_plain_ascii || !text.contains(is_unprintable) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unprintable(character) {
            escape_bytes(character.encode_utf8(&mut [0; 4]).as_bytes(), &mut escaped);
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

/// [`printable`], for a path or a name that need not be UTF-8.
pub fn printable_bytes(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(&printable(chunk.valid()));
        escape_bytes(chunk.invalid(), &mut text);
    }
    text
}

/// Text of at most `longest` characters, with an ellipsis where it was cut.
pub fn clip(text: &str, longest: usize) -> Cow<'_, str> {
    let mut starts = text.char_indices().skip(longest - 1);
    match (starts.next(), starts.next()) {
        (Some((end, _)), Some(_)) => format!("{}…", &text[..end]).into(),
        _ => text.into(),
    }
}

fn escape_bytes(bytes: &[u8], out: &mut String) {
    for byte in bytes {
        let _ = write!(out, "\\{byte:02X}");
    }
}
