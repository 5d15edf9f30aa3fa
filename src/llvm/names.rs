//! Spells names as LLVM's printer does, so that none carries a control character.

use std::fmt::Write;

/// The bytes that a name may hold without quotes.
const IS_PLAIN: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_');
        byte += 1;
    }
    table
};

/// Writes a name after its sigil, in quotes where LLVM would use them: `%iv`, `%"a\0Ab"`.
pub fn write_name(sigil: char, name: &[u8], out: &mut String) {
    out.push(sigil);
    if name.iter().all(|&byte| IS_PLAIN[usize::from(byte)])
        && !name.first().is_some_and(u8::is_ascii_digit)
        && let Ok(name) = str::from_utf8(name)
    {
        out.push_str(name);
        return;
    }
    out.push('"');
    for &byte in name {
        match byte {
            b'\\' => out.push_str(r"\\"),
            b' '..=b'~' if byte != b'"' => out.push(byte.into()),
            _ => write!(out, "\\{byte:02X}").expect("a String takes any text"),
        }
    }
    out.push('"');
}
