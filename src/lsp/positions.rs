//! The protocol's names for files and places: URIs, and lines and columns of UTF-16.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use crate::lang::Span;

/// A buffer that has no file yet has its URI for a name.
pub fn path_of(uri: &str) -> PathBuf {
    let path = uri.strip_prefix("file://").map_or(uri, |path| path.trim_start_matches("localhost"));
    OsString::from_vec(percent_decode_str(path).collect()).into()
}

pub fn range(text: &str, Span { start, end, .. }: Span) -> Value {
    let position = |offset: usize| {
        let before = &text[..offset];
        let column = before.rsplit('\n').next().unwrap_or_default().encode_utf16().count();
        json!({"line": before.bytes().filter(|&byte| byte == b'\n').count(), "character": column})
    };
    json!({"start": position(start), "end": position(end)})
}

/// A position past the end of its line stands at that end.
pub fn offset(text: &str, position: &Value) -> Option<usize> {
    let [line, column] =
        ["line", "character"].map(|name| position[name].as_u64().map(|it| it as usize));
    let start: usize = text.split_inclusive('\n').take(line?).map(str::len).sum();
    let (column, mut units) = (column?, 0);
    let before = text[start..].chars().take_while(|&character| {
        units += character.len_utf16();
        character != '\n' && units <= column
    });
    Some(start + before.map(char::len_utf8).sum::<usize>())
}
