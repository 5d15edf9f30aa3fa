//! Finds where a report's spelling ends, so that a question can use it without quotes.

/// The words that LLVM's notation for expressions uses, besides integer types.
const EXPRESSION_WORDS: [&str; 14] = [
    "zext",
    "sext",
    "trunc",
    "ptrtoint",
    "ptrtoaddr",
    "to",
    "ptr",
    "u",
    "umin",
    "umax",
    "smin",
    "smax",
    "umin_seq",
    "vscale",
];

/// The length of the `%iv`, `%"odd name"`, `%block#3` or `@table` that `text` starts with.
pub fn name_length(text: &str) -> Option<usize> {
    let rest = text.strip_prefix(['%', '@'])?;
    let rest = match rest.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"')?.1,
        None => rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-$._".contains(c)),
    };
    let rest = rest
        .strip_prefix('#')
        .map_or(rest, |position| position.trim_start_matches(|c: char| c.is_ascii_digit()));
    Some(text.len() - rest.len()).filter(|&length| length > 1)
}

/// Each such name in a text.
pub fn names_in(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            text = &text[text.find(['%', '@'])?..];
            let length = name_length(text);
            let name;
            (name, text) = text.split_at(length.unwrap_or(1));
            if length.is_some() {
                return Some(name);
            }
        }
    })
}

/// The length of the name or expression that `text` starts with, if it is one.
pub(super) fn length(text: &str) -> Option<usize> {
    if text.starts_with(['(', '{']) {
        return expression_length(text);
    }
    let name = name_length(text)?;
    match &text[name..] {
        functor if functor.starts_with('(') => None,
        local if local.starts_with(":%") => Some(name + 1 + name_length(&local[1..])?),
        _ => Some(name),
    }
}

/// Tells `(-1 + %n)` from `(N + 1)` and from a group of premises: it names a value, and
/// has no word but LLVM's.
fn expression_length(text: &str) -> Option<usize> {
    let (mut at, mut depth, mut is_symbolic) = (0, 0usize, false);
    loop {
        let rest = &text[at..];
        let word = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
        if let Some(name) = name_length(rest) {
            is_symbolic = true;
            at += name;
        } else if !word.is_empty() {
            let digits = word.strip_prefix('i').unwrap_or(word);
            let is_numeric = !digits.is_empty() && digits.bytes().all(|c| c.is_ascii_digit());
            if !is_numeric && !EXPRESSION_WORDS.contains(&word) {
                return None;
            }
            is_symbolic |= word == "vscale";
            at += word.len();
        } else {
            match rest.chars().next()? {
                '(' | '{' | '<' => depth += 1,
                ')' | '}' | '>' => depth = depth.checked_sub(1)?,
                ' ' | ',' | '+' | '-' | '*' | '/' => {}
                _ => return None,
            }
            at += 1;
            if depth == 0 && !rest.starts_with("}<") {
                return is_symbolic.then_some(at);
            }
        }
    }
}
