//! Splits a rule file into tokens.

use super::program::Span;
use super::spelling;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    /// With its quotes.
    String,
    /// `.decl` or `#include`, with its sigil.
    Directive,
    Punctuation,
    /// A value or expression as a report prints it. Only in a query.
    Spelling,
    /// Text that is no token, and why.
    Invalid(&'static str),
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: Span,
    /// The blanks and comments before it.
    pub trivia: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    File,
    /// Also takes the spellings of reports.
    Query,
}

/// Longer ones first.
const PUNCTUATION: [&str; 31] = [
    ":-", "..", "=>", "<:", "<=", ">=", "!=", "(", ")", "{", "}", "[", "]", ",", ";", ":", ".",
    "=", "<", ">", "!", "+", "-", "*", "/", "%", "^", "|", "@", "$", "&",
];

/// Ends with a token of kind [`TokenKind::End`].
pub fn tokenize(text: &str, source: usize, dialect: Dialect) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::with_capacity(text.len() / 6);
    let mut at = 0;
    loop {
        let rest = skip_trivia(&text[at..]);
        let start = text.len() - rest.len();
        let trivia = &text[at..start];
        let spelled = (dialect == Dialect::Query && tokens.last().is_none_or(precedes_operand))
            .then(|| spelling::length(rest))
            .flatten();
        let (kind, length) = match spelled {
            Some(length) => (TokenKind::Spelling, length),
            None => next_token(rest, at == 0 || !trivia.is_empty()),
        };
        at = start + length;
        // An error at the end of the text is shown after the last token.
        let span = match kind {
            TokenKind::End => Span { source, start: at - trivia.len(), end: at - trivia.len() },
            _ => Span { source, start, end: at },
        };
        tokens.push(Token { kind, text: &rest[..length], span, trivia });
        if kind == TokenKind::End {
            return tokens;
        }
    }
}

fn precedes_operand(token: &Token) -> bool {
    token.kind == TokenKind::Punctuation && !matches!(token.text, ")" | "}" | "]")
}

fn skip_trivia(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        if text.starts_with("//") {
            text = text.split_once('\n').map_or(&text[text.len()..], |(_, rest)| rest);
        } else if let Some((_, rest)) = text.strip_prefix("/*").and_then(|it| it.split_once("*/")) {
            text = rest;
        } else {
            return text;
        }
    }
}

fn word_length(text: &str) -> usize {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'?');
    text.bytes().take_while(in_word).count()
}

/// A name, with those of the instances around it: `graph.edge`.
fn qualified_length(text: &str) -> usize {
    let mut length = word_length(text);
    // After these a dot ends the clause, however close the next one stands.
    if matches!(&text[..length], "true" | "false" | "nil") {
        return length;
    }
    while let Some(member) = text[length..].strip_prefix('.')
        && member.starts_with(|first: char| first.is_ascii_alphabetic() || "_?".contains(first))
        && !is_directive(member, false)
    {
        length += 1 + word_length(member);
    }
    length
}

fn next_token(text: &str, follows_blank: bool) -> (TokenKind, usize) {
    let Some(first) = text.chars().next() else { return (TokenKind::End, 0) };
    let word = word_length(text);
    match first {
        '0'..='9' => match text.as_bytes()[word..] {
            [b'.', b'0'..=b'9', ..] => {
                (TokenKind::Number, word + 1 + word_length(&text[word + 1..]))
            }
            _ => (TokenKind::Number, word),
        },
        _ if word > 0 => (TokenKind::Word, qualified_length(text)),
        '"' => string(text),
        '/' if text.starts_with("/*") => {
            (TokenKind::Invalid("this comment never ends"), text.len())
        }
        '#' => {
            let name = text[1..].trim_start_matches([' ', '\t']);
            (TokenKind::Directive, text.len() - name.len() + word_length(name))
        }
        '.' if is_directive(&text[1..], follows_blank) => {
            (TokenKind::Directive, 1 + word_length(&text[1..]))
        }
        _ => match PUNCTUATION.iter().find(|&&mark| text.starts_with(mark)) {
            Some(mark) => (TokenKind::Punctuation, mark.len()),
            None => (TokenKind::Invalid("unexpected character"), first.len_utf8()),
        },
    }
}

/// Whether the text after a dot is a directive's name, and not the next clause's head.
fn is_directive(text: &str, follows_blank: bool) -> bool {
    let (name, rest) = text.split_at(word_length(text));
    let is_common = matches!(name, "decl" | "type" | "input" | "output" | "printsize" | "functor")
        || matches!(name, "comp" | "init" | "override") && !rest.trim_start().starts_with('(');
    name.starts_with(char::is_alphabetic)
        && !rest.starts_with(['(', '.'])
        && (follows_blank || is_common)
}

fn string(text: &str) -> (TokenKind, usize) {
    let mut is_escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'\n' => return (TokenKind::Invalid("this string never ends"), at),
            b'"' if !is_escaped => return (TokenKind::String, at + 1),
            _ => is_escaped = byte == b'\\' && !is_escaped,
        }
    }
    (TokenKind::Invalid("this string never ends"), text.len())
}

impl Token<'_> {
    /// The `///` lines just above the token, without their slashes.
    pub fn doc(&self) -> String {
        let lines = self.trivia.trim_end_matches([' ', '\t']).lines().rev();
        let mut doc: Vec<&str> = lines
            .map_while(|line| line.trim().strip_prefix("///").filter(|it| !it.starts_with('/')))
            .map(|line| line.strip_prefix(' ').unwrap_or(line))
            .collect();
        doc.reverse();
        doc.join("\n")
    }

    pub fn starts_line(&self) -> bool {
        self.trivia.contains('\n')
    }
}
