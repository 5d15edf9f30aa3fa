//! A recursive-descent parser that goes on at the next item after an error.

mod clauses;
mod declarations;
mod directives;
mod quantifiers;
mod terms;

use super::diagnostic::Diagnostic;
use super::lexer::{Dialect, Token, TokenKind, tokenize};
use super::program::Span;
use super::syntax::{Clause, ClauseKind, Items, Name};

/// How deep parentheses, negations and aggregates may nest.
const MAX_NESTING: usize = 64;
/// How many operators one clause may have. It bounds the depth of `1 + 1 + ...`.
const MAX_OPERATORS: usize = 512;

type Parsed<T> = Result<T, Box<Diagnostic>>;

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    dialect: Dialect,
    nesting: usize,
    operators: usize,
    is_in_condition: bool,
    errors: Vec<Diagnostic>,
}

/// Adds a file's items to `items`.
pub fn parse_file<'a>(
    text: &'a str,
    source: usize,
    items: &mut Items<'a>,
    errors: &mut Vec<Diagnostic>,
) {
    let mut parser = Parser::new(text, source, Dialect::File);
    parser.items(items);
    errors.append(&mut parser.errors);
}

/// Reads a rule's body, as a clause with no head.
pub fn parse_query(text: &str, source: usize) -> Parsed<Clause<'_>> {
    let mut parser = Parser::new(text, source, Dialect::Query);
    let start = parser.peek().span;
    let body = parser.disjunction()?;
    let span = parser.since(start);
    parser.eat(".");
    match parser.peek().kind {
        TokenKind::End => Ok(Clause { heads: Vec::new(), kind: ClauseKind::Plain, body, span }),
        _ => parser.expected("`,` or the end of the query"),
    }
}

/// The files that a file includes, each with the place that names it.
pub fn includes(text: &str, source: usize) -> Vec<(String, Span)> {
    let tokens = tokenize(text, source, Dialect::File);
    let included = tokens.windows(2).filter(|pair| {
        pair[0].kind == TokenKind::Directive
            && directives::name_of(pair[0]) == "include"
            && pair[1].kind == TokenKind::String
    });
    included.map(|pair| (pair[1].text.trim_matches('"').to_owned(), pair[1].span)).collect()
}

fn refuse<T>(span: Span, feature: &str) -> Parsed<T> {
    Err(Diagnostic::unsupported(span, feature).into())
}

fn fail<T>(span: Span, message: impl Into<String>) -> Parsed<T> {
    Err(Diagnostic::new(span, message).into())
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, source: usize, dialect: Dialect) -> Self {
        let (tokens, errors) = (tokenize(text, source, dialect), Vec::new());
        Self { tokens, next: 0, dialect, nesting: 0, operators: 0, is_in_condition: false, errors }
    }

    /// Reads up to the end of the file, or of the component.
    fn items(&mut self, items: &mut Items<'a>) {
        while !self.is_past_items() {
            let start = self.next;
            self.operators = 0;
            let parsed = match self.peek().kind {
                TokenKind::Directive => self.directive(items),
                _ => self.clause().map(|clause| items.clauses.push(clause)),
            };
            if let Err(error) = parsed {
                if let [keyword, head, ..] = self.tokens[start..]
                    && keyword.text == "private"
                {
                    items.damaged.push(head.text);
                }
                self.errors.push(*error);
                self.recover(start);
            }
        }
    }

    fn is_past_items(&self) -> bool {
        self.peek().kind == TokenKind::End || self.nesting > 0 && self.at("}")
    }

    fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    fn ahead(&self, distance: usize) -> Token<'a> {
        self.tokens[(self.next + distance).min(self.tokens.len() - 1)]
    }

    fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next += usize::from(token.kind != TokenKind::End);
        token
    }

    fn at(&self, text: &str) -> bool {
        self.peek().text == text
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.at(text);
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    fn expected<T>(&self, what: &str) -> Parsed<T> {
        let token = self.peek();
        match token.kind {
            TokenKind::Invalid(cause) => fail(token.span, cause),
            TokenKind::End => fail(token.span, format!("expected {what}, but the text ends")),
            _ => fail(token.span, format!("expected {what}, found `{}`", token.text)),
        }
    }

    /// From the start of `start` to the end of the last token read.
    fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.next.saturating_sub(1)].span)
    }

    fn name(&mut self, what: &str) -> Parsed<Name<'a>> {
        let Token { kind: TokenKind::Word, text, span, .. } = self.peek() else {
            return self.expected(what);
        };
        self.advance();
        Ok(Name { text, span })
    }

    fn separated<T>(
        &mut self,
        separator: &str,
        mut element: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut elements = vec![element(self)?];
        while self.eat(separator) {
            elements.push(element(self)?);
        }
        Ok(elements)
    }

    /// `(a, b)` or `()`.
    fn parenthesized<T>(&mut self, element: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.listed(["(", ")"], element)
    }

    fn listed<T>(
        &mut self,
        [open, close]: [&str; 2],
        element: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        self.expect(open)?;
        let elements = if self.at(close) { Vec::new() } else { self.separated(",", element)? };
        if self.eat(close) { Ok(elements) } else { self.expected(&format!("`,` or `{close}`")) }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            return fail(self.peek().span, format!("this nests more than {MAX_NESTING} deep"));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    /// Looks over the parentheses that open `distance` tokens ahead: the token after them,
    /// and whether they hold a list.
    fn beyond_parentheses(&self, distance: usize) -> (Token<'a>, bool) {
        let (mut depth, mut is_list) = (0usize, false);
        for distance in distance.. {
            let token = self.ahead(distance);
            match token.text {
                "(" | "{" | "[" => depth += 1,
                ")" | "}" | "]" if depth <= 1 => return (self.ahead(distance + 1), is_list),
                ")" | "}" | "]" => depth -= 1,
                "," => is_list |= depth == 1,
                "." | ":-" | "" => break,
                _ => {}
            }
        }
        (self.tokens[self.tokens.len() - 1], is_list)
    }

    /// Skips what is left of the item that began at token `start`.
    fn recover(&mut self, start: usize) {
        let first = self.tokens[start];
        self.next = self.next.max(start + 1);
        let read = &self.tokens[start..self.next];
        let count = |brace: &str| read.iter().filter(|token| token.text == brace).count();
        let mut depth = count("{").saturating_sub(count("}"));
        loop {
            let (previous, token) = (self.tokens[self.next - 1], self.peek());
            let starts_item = match first.text {
                ".comp" => depth == 0 && previous.text == "}",
                _ if token.kind == TokenKind::Directive => true,
                _ if first.kind == TokenKind::Directive => {
                    token.starts_line()
                        && self.ahead(1).text == "("
                        && token.kind == TokenKind::Word
                }
                _ => previous.text == "." || token.trivia.ends_with('\n') && previous.text == ")",
            };
            if starts_item || token.kind == TokenKind::End || depth == 0 && self.is_past_items() {
                return;
            }
            match self.advance().text {
                "{" => depth += 1,
                "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
    }
}
