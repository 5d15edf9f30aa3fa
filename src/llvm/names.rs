//! Spells bytes as LLVM's printer does, so that no name carries a control character.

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
            _ => write_escape(byte, out),
        }
    }
    out.push('"');
}

/// Free text, such as a file name, with `\XX` for control characters and stray bytes.
pub fn printable(bytes: &[u8]) -> String {
    let mut out = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            if character.is_control() {
                let mut buffer = [0; 4];
                character.encode_utf8(&mut buffer).bytes().for_each(|b| write_escape(b, &mut out));
            } else {
                out.push(character);
            }
        }
        chunk.invalid().iter().for_each(|&byte| write_escape(byte, &mut out));
    }
    out
}

fn write_escape(byte: u8, out: &mut String) {
    write!(out, "\\{byte:02X}").expect("a String takes any text");
}
