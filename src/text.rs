//! Text files as people and other systems save them, and text that is safe to show.

use std::borrow::Cow;
use std::fmt::Write;

/// Undoes a byte-order mark, UTF-16 and CRLF line ends. Other bytes pass unchanged,
/// since IR text need not be UTF-8.
pub fn normalize(bytes: &[u8]) -> Result<Cow<'_, [u8]>, &'static str> {
    let decoded = match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => Cow::Borrowed(rest),
        [0xFF, 0xFE, rest @ ..] => from_utf16(rest, u16::from_le_bytes)?.into(),
        [0xFE, 0xFF, rest @ ..] => from_utf16(rest, u16::from_be_bytes)?.into(),
        [1..=0x7F, 0, 1..=0x7F, 0, ..] => from_utf16(bytes, u16::from_le_bytes)?.into(),
        [0, 1..=0x7F, 0, 1..=0x7F, ..] => from_utf16(bytes, u16::from_be_bytes)?.into(),
        _ => Cow::Borrowed(bytes),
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

/// [`normalize`], for a file that must be Unicode.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    String::from_utf8(normalize(bytes)?.into_owned()).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.iter().filter(|&&byte| byte == b'\n').count() + 1;
        format!("line {line} is not UTF-8; save the file as UTF-8")
    })
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Vec<u8>, &'static str> {
    const DAMAGED: &str = "the file starts as UTF-16 but is not valid UTF-16";
    let (pairs, []) = bytes.as_chunks::<2>() else { return Err(DAMAGED) };
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    text.map(String::into_bytes).map_err(|_| DAMAGED)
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
