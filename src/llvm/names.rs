//! Spells names as LLVM's printer does, so that none carries a control character.

use std::fmt::Write;

/// Writes a name after its sigil, in quotes where LLVM would use them: `%iv`, `%"a\0Ab"`.
pub fn write_name(sigil: char, name: &[u8], out: &mut String) {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-._".contains(byte);
    out.push(sigil);
    if name.iter().all(is_plain) && !name.first().is_some_and(u8::is_ascii_digit) {
        out.extend(name.iter().copied().map(char::from));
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
