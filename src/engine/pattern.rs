//! The patterns of `match`. Soufflé uses C++'s `std::regex`: ECMAScript's syntax with POSIX's
//! classes, over bytes. Each byte is matched here as the character of the same number.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::ops::RangeInclusive;

/// A pattern that must match the whole text.
pub enum Pattern {
    Linear(regex_lite::Regex),
    /// Lookaround and backreferences need backtracking.
    Backtracking(regress::Regex),
}

impl Pattern {
    /// The pattern, or why it is none.
    pub fn new(pattern: &str) -> Result<Self, String> {
        let common = in_common_syntax(pattern.as_bytes())?;
        // Alone first, or `a)(b` would pass.
        regress::Regex::new(&common).map_err(|cause| cause.to_string())?;
        let whole = format!("^(?:{common})$");
        match regex_lite::Regex::new(&whole) {
            Ok(regex) => Ok(Self::Linear(regex)),
            Err(_) => {
                regress::Regex::new(&whole).map(Self::Backtracking).map_err(|e| e.to_string())
            }
        }
    }

    pub fn matches(&self, text: &str) -> bool {
        let text: Cow<'_, str> =
            if text.is_ascii() { text.into() } else { text.bytes().map(char::from).collect() };
        match self {
            Self::Linear(regex) => regex.is_match(&text),
            Self::Backtracking(regex) => regex.find(&text).is_some(),
        }
    }
}

/// Spells out every class and escape, since the two crates differ only on those.
fn in_common_syntax(mut rest: &[u8]) -> Result<String, String> {
    let mut common = String::new();
    while let Some(&byte) = rest.split_off_first() {
        match (byte, rest) {
            (b'.', _) => write_set(&!ByteSet::of(|byte| b"\n\r".contains(byte)), &mut common),
            (b'[', _) => write_set(&bracket(&mut rest)?, &mut common),
            (b'{', _) if !is_repetition(rest) => return Err("a `{` starts no repetition".into()),
            (b'\\', [b'b' | b'B' | b'1'..=b'9', ..] | [b'k', b'<', ..]) => common.push('\\'),
            (b'\\', _) => write_set(&escape(&mut rest)?, &mut common),
            _ => common.push(byte.into()),
        }
    }
    Ok(common)
}

/// Whether `3}`, `3,}` or `3,5}` follows.
fn is_repetition(rest: &[u8]) -> bool {
    let end = rest.iter().find(|byte| !byte.is_ascii_digit() && **byte != b',');
    rest.first().is_some_and(u8::is_ascii_digit) && end == Some(&b'}')
}

struct ByteSet([bool; 256]);

impl ByteSet {
    fn of(holds: impl Fn(&u8) -> bool) -> Self {
        Self(std::array::from_fn(|byte| holds(&(byte as u8))))
    }

    fn range(bytes: RangeInclusive<u8>) -> Self {
        Self::of(|byte| bytes.contains(byte))
    }

    fn members(&self) -> Vec<u8> {
        (0..=u8::MAX).filter(|&byte| self.0[usize::from(byte)]).collect()
    }
}

impl std::ops::Not for ByteSet {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|holds| !holds))
    }
}

fn write_set(set: &ByteSet, common: &mut String) {
    let members = set.members();
    // No text has this character, and it keeps an empty class valid.
    common.push_str("[\u{100}");
    for run in members.chunk_by(|&byte, &next| byte + 1 == next) {
        let _ = write!(common, "\\x{:02x}-\\x{:02x}", run[0], run[run.len() - 1]);
    }
    common.push(']');
}

/// What follows a `[`.
fn bracket(rest: &mut &[u8]) -> Result<ByteSet, String> {
    let is_negated = rest.starts_with(b"^");
    *rest = &rest[usize::from(is_negated)..];
    let mut all = ByteSet([false; 256]);
    while !rest.starts_with(b"]") {
        let mut part = bracket_item(rest)?;
        if let (&[low], [b'-', next, ..]) = (&part.members()[..], *rest)
            && *next != b']'
        {
            *rest = &rest[1..];
            part = match bracket_item(rest)?.members()[..] {
                [high] if low <= high => ByteSet::range(low..=high),
                [_] => return Err("a range ends before it starts".into()),
                ref class => ByteSet::of(|it| [low, b'-'].contains(it) || class.contains(it)),
            };
        }
        all = ByteSet::of(|&byte| all.0[usize::from(byte)] || part.0[usize::from(byte)]);
    }
    *rest = &rest[1..];
    Ok(if is_negated { !all } else { all })
}

fn bracket_item(rest: &mut &[u8]) -> Result<ByteSet, String> {
    match (*rest.split_off_first().ok_or("a `[` is not closed")?, *rest) {
        (b'\\', _) => escape(rest),
        (b'[', [mark @ (b':' | b'.' | b'='), inner @ ..])
            if inner.windows(2).any(|end| end == [*mark, b']']) =>
        {
            let length = inner.windows(2).take_while(|end| **end != [*mark, b']']).count();
            *rest = &inner[length + 2..];
            match (mark, &inner[..length]) {
                (b':', name) => named_class(&name.to_ascii_lowercase()),
                (b'.', &[byte]) => Some(ByteSet::range(byte..=byte)),
                (b'=', [letter]) => Some(ByteSet::of(|byte| byte.eq_ignore_ascii_case(letter))),
                _ => None,
            }
            .ok_or_else(|| format!("no class is named `{}`", inner[..length].escape_ascii()))
        }
        (byte, _) => Ok(ByteSet::range(byte..=byte)),
    }
}

/// What follows a backslash.
fn escape(rest: &mut &[u8]) -> Result<ByteSet, String> {
    let letter = *rest.split_off_first().ok_or("it ends in a backslash")?;
    if let Some(class) = named_class(&[letter.to_ascii_lowercase()]) {
        return Ok(if letter.is_ascii_uppercase() { !class } else { class });
    }
    let mut hexadecimal = |length: usize| {
        let number = u16::from_str_radix(str::from_utf8(rest.get(..length)?).ok()?, 16).ok()?;
        *rest = &rest[length..];
        Some(number as u8)
    };
    let byte = match letter {
        b'0' => 0,
        b'b' => 0x08,
        b't' => b'\t',
        b'n' => b'\n',
        b'v' => 0x0b,
        b'f' => 0x0c,
        b'r' => b'\r',
        b'x' => hexadecimal(2).unwrap_or(letter),
        b'u' => hexadecimal(4).unwrap_or(letter),
        b'c' => rest.split_off_first().map_or(letter, |control| control % 32),
        _ => letter,
    };
    Ok(ByteSet::range(byte..=byte))
}

fn named_class(name: &[u8]) -> Option<ByteSet> {
    let holds: fn(&u8) -> bool = match name {
        b"alnum" => u8::is_ascii_alphanumeric,
        b"alpha" => u8::is_ascii_alphabetic,
        b"blank" => |byte| b" \t".contains(byte),
        b"cntrl" => u8::is_ascii_control,
        b"digit" | b"d" => u8::is_ascii_digit,
        b"graph" => u8::is_ascii_graphic,
        b"lower" => u8::is_ascii_lowercase,
        b"print" => |byte| (b' '..=b'~').contains(byte),
        b"punct" => u8::is_ascii_punctuation,
        b"space" | b"s" => |byte| matches!(byte, b'\t'..=b'\r' | b' '),
        b"upper" => u8::is_ascii_uppercase,
        b"w" => |byte| byte.is_ascii_alphanumeric() || *byte == b'_',
        b"xdigit" => u8::is_ascii_hexdigit,
        _ => return None,
    };
    Some(ByteSet::of(holds))
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    #[test]
    fn patterns_mean_what_they_do_in_cxx() {
        let cases = [
            ("[[:digit:]]+", "12", "d"),
            ("[^[:space:][:upper:]]+", "a-1", "aB"),
            ("[[:alpha:]_][[:w:]]*", "_a1", "1a"),
            ("[a&&b]", "&", "c"),
            ("[+--]", ",", "."),
            ("[a-]", "-", "b"),
            ("[[]", "[", "]"),
            ("a[]|b", "b", "a"),
            ("[^]", "\n", ""),
            (".", "a", "\r"),
            ("..", "é", "éé"),
            (r"\S+", "à", "a b"),
            (r"\A\z\<", "Az<", ""),
            (r"\x41\.", "A.", "Ab"),
            (r"a\b.*", "a b", "ab"),
            (r"([[:lower:]]+)-\1", "ab-ab", "ab-a"),
            ("(?!if).+", "of", "if"),
        ];
        for (pattern, good, bad) in cases {
            let compiled = Pattern::new(pattern).unwrap();
            assert!(compiled.matches(good) && !compiled.matches(bad), "{pattern}");
        }
    }

    #[test]
    fn nested_repetition_does_not_backtrack() {
        let pattern = Pattern::new("([[:lower:]]*)*b").unwrap();
        assert!(matches!(pattern, Pattern::Linear(_)));
        assert!(!pattern.matches(&"a".repeat(10_000)));
    }

    #[test]
    fn what_is_no_pattern_says_why() {
        for pattern in ["a)(b", "[a", "[[:colour:]]", "[z-a]", "a\\", "*", "a{x}"] {
            assert!(Pattern::new(pattern).is_err_and(|cause| !cause.is_empty()), "{pattern}");
        }
    }
}
