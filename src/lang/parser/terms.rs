//! Terms: constants, variables, operators, functors and aggregates.

use super::super::diagnostic::Diagnostic;
use super::super::lexer::{Dialect, Token, TokenKind};
use super::super::program::{Builtin, Fold};
use super::super::syntax::{Constructor, Form, Formula, Premise, Term};
use super::{MAX_OPERATORS, Parsed, Parser, fail, refuse};

/// Soufflé's prefix operators bind tighter than all but `^`.
const PREFIX: u8 = 10;

const FUNCTORS: [(&str, Builtin); 8] = [
    ("range", Builtin::Range),
    ("min", Builtin::Min),
    ("max", Builtin::Max),
    ("cat", Builtin::Concatenate),
    ("strlen", Builtin::Length),
    ("substr", Builtin::Substring),
    ("to_number", Builtin::ToNumber),
    ("to_string", Builtin::ToString),
];

const REFUSED_FUNCTORS: [&str; 11] = [
    "ord",
    "autoinc",
    "to_float",
    "to_unsigned",
    "itof",
    "ftoi",
    "itou",
    "utoi",
    "ftou",
    "utof",
    "recursive_iteration_cnt",
];

/// An infix operator and how tightly it binds.
pub fn binary_operator(text: &str) -> Option<(Builtin, u8)> {
    Some(match text {
        "lor" => (Builtin::LogicalOr, 1),
        "lxor" => (Builtin::LogicalXor, 2),
        "land" => (Builtin::LogicalAnd, 3),
        "bor" => (Builtin::BitOr, 4),
        "bxor" => (Builtin::BitXor, 5),
        "band" => (Builtin::BitAnd, 6),
        "bshl" => (Builtin::ShiftLeft, 7),
        "bshr" => (Builtin::ShiftRight, 7),
        "bshru" => (Builtin::ShiftRightUnsigned, 7),
        "+" => (Builtin::Add, 8),
        "-" => (Builtin::Subtract, 8),
        "*" => (Builtin::Multiply, 9),
        "/" => (Builtin::Divide, 9),
        "%" => (Builtin::Remainder, 9),
        "^" => (Builtin::Power, PREFIX),
        _ => return None,
    })
}

impl<'a> Parser<'a> {
    pub(super) fn term(&mut self) -> Parsed<Term<'a>> {
        self.term_binding(0)
    }

    /// A term whose operators bind at least as tightly as `tightness`.
    fn term_binding(&mut self, tightness: u8) -> Parsed<Term<'a>> {
        let start = self.peek().span;
        let form = self.nested(Self::operand)?;
        let mut left = Term { form, span: self.since(start) };
        while let Some((operator, binds)) = binary_operator(self.peek().text) {
            if binds < tightness {
                break;
            }
            self.operators += 1;
            if self.operators > MAX_OPERATORS {
                let message = format!("this clause has more than {MAX_OPERATORS} operators");
                return fail(self.peek().span, message);
            }
            self.advance();
            let right = match operator {
                Builtin::Power => self.nested(|parser| parser.term_binding(binds))?,
                _ => self.term_binding(binds + 1)?,
            };
            left =
                Term { form: Form::Builtin(operator, vec![left, right]), span: self.since(start) };
        }
        Ok(left)
    }

    fn operand(&mut self) -> Parsed<Form<'a>> {
        let token = self.peek();
        match (token.kind, token.text) {
            (TokenKind::Number, _) => number(self.advance(), false).map(Form::Number),
            (TokenKind::String, _) => unescape(self.advance()).map(Form::Text),
            (TokenKind::Spelling, _) => Ok(Form::Text(self.advance().text.into())),
            (_, "-") if self.ahead(1).kind == TokenKind::Number && self.ahead(2).text != "^" => {
                self.advance();
                number(self.advance(), true).map(Form::Number)
            }
            (_, "-") => self.prefixed(Builtin::Negate),
            (_, "bnot") => self.prefixed(Builtin::BitNot),
            (_, "lnot") => self.prefixed(Builtin::LogicalNot),
            (_, "(") => {
                self.advance();
                let inner = self.term()?;
                self.expect(")").map(|()| inner.form)
            }
            (_, "@") => {
                self.advance();
                let name = self.name("a functor's name")?;
                if !self.at("(") && self.ahead(1).text != "%" && self.peek().kind == TokenKind::Word
                {
                    return refuse(token.span.to(name.span), "user-defined aggregates");
                }
                Ok(Form::Declared(name, self.parenthesized(Self::term)?))
            }
            (_, "nil") => self.expect("nil").map(|()| Form::Record(Constructor::Nil, Vec::new())),
            (_, "[") => {
                Ok(Form::Record(Constructor::Brackets, self.listed(["[", "]"], Self::term)?))
            }
            (_, "$")
                if self.ahead(1).kind == TokenKind::Word && self.ahead(1).trivia.is_empty() =>
            {
                self.advance();
                let branch = Constructor::Branch(self.name("a branch's name")?);
                let fields = if self.at("(") { self.parenthesized(Self::term)? } else { vec![] };
                Ok(Form::Record(branch, fields))
            }
            (_, "$") => refuse(token.span, "the counter `$`"),
            (_, "%") => {
                let error = Diagnostic::new(token.span, "expected a term, found `%`");
                Err(error.with_help("in a rule file, a value's name needs quotes: \"%iv\"").into())
            }
            (TokenKind::Word, _) => self.word(),
            _ => self.expected("a term"),
        }
    }

    fn prefixed(&mut self, operator: Builtin) -> Parsed<Form<'a>> {
        self.advance();
        Ok(Form::Builtin(operator, vec![self.term_binding(PREFIX)?]))
    }

    fn word(&mut self) -> Parsed<Form<'a>> {
        let (Token { text, span, .. }, next) = (self.peek(), self.ahead(1));
        let is_applied = next.text == "(";
        let starts_term = match next.kind {
            TokenKind::Punctuation if is_applied => !self.beyond_parentheses(1).1,
            TokenKind::Punctuation => matches!(next.text, "-" | "@" | "[" | "$"),
            kind => kind != TokenKind::End,
        };
        match text {
            "count" if next.text == ":" => return self.aggregate(Fold::Count),
            "sum" if starts_term => return self.aggregate(Fold::Sum),
            "min" if starts_term => return self.aggregate(Fold::Min),
            "max" if starts_term => return self.aggregate(Fold::Max),
            "mean" if starts_term => return refuse(span, "the aggregate `mean`"),
            "__FILE__" | "__LINE__" | "__INCL__" => return refuse(span, &format!("`{text}`")),
            _ => self.name("a term")?,
        };
        match text {
            "as" if is_applied => {
                self.advance();
                let term = self.term()?;
                self.expect(",")?;
                let type_name = self.name("a type")?;
                self.expect(")").map(|()| Form::Cast(term.into(), type_name))
            }
            _ if is_applied => match FUNCTORS.iter().find(|(name, _)| *name == text) {
                Some(&(_, functor)) => Ok(Form::Builtin(functor, self.parenthesized(Self::term)?)),
                None if REFUSED_FUNCTORS.contains(&text) => {
                    refuse(span, &format!("the functor `{text}`"))
                }
                None => {
                    let mut error =
                        Diagnostic::unknown(span, "functor", text, FUNCTORS.map(|(name, _)| name));
                    error.help.get_or_insert(format!("a declared functor is called as `@{text}`"));
                    Err(error.into())
                }
            },
            "_" => Ok(Form::Wildcard),
            "null" | "undef" | "poison" | "true" | "false" | "zeroinitializer"
                if self.dialect == Dialect::Query =>
            {
                Ok(Form::Text(text.into()))
            }
            "true" | "false" => fail(span, format!("`{text}` is a premise, not a term")),
            _ if text.contains('.') => fail(span, "a variable's name cannot hold a dot"),
            _ => Ok(Form::Variable(text)),
        }
    }

    fn aggregate(&mut self, fold: Fold) -> Parsed<Form<'a>> {
        self.advance();
        let value = if fold == Fold::Count { None } else { Some(self.term()?.into()) };
        self.expect(":")?;
        if !self.eat("{") {
            let atom = self.atom()?;
            let span = atom.span;
            let body = Formula::Premise(Premise::Atom(atom), span);
            return Ok(Form::Aggregate(fold, value, body.into()));
        }
        let body = self.disjunction()?;
        if !self.eat("}") {
            return self.expected("`,` or `}`");
        }
        Ok(Form::Aggregate(fold, value, body.into()))
    }
}

fn number(Token { text, span, .. }: Token, is_negative: bool) -> Parsed<i64> {
    if text.contains('.') {
        return refuse(span, "floats");
    } else if text.ends_with('u') {
        return refuse(span, "unsigned numbers");
    }
    let (digits, radix) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0b", digits)) => (digits, 2),
        _ => (text, 10),
    };
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return fail(span, format!("`{text}` is not a number"));
    }
    let sign = if is_negative { "-" } else { "" };
    i64::from_str_radix(&format!("{sign}{digits}"), radix)
        .or_else(|_| fail(span, "this number does not fit in 64 bits"))
}

pub fn unescape(Token { text, span, .. }: Token) -> Parsed<String> {
    let mut characters = text[1..text.len() - 1].chars();
    let mut unescaped = String::new();
    while let Some(character) = characters.next() {
        unescaped.push(match (character == '\\').then(|| characters.next()).flatten() {
            None => character,
            Some(quoted @ ('"' | '\'' | '\\')) => quoted,
            Some('a') => '\x07',
            Some('b') => '\x08',
            Some('f') => '\x0C',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('v') => '\x0B',
            Some(other) => {
                let error = Diagnostic::new(span, format!("unknown escape `\\{other}`"));
                return Err(error.with_help("a backslash is written `\\\\`").into());
            }
        });
    }
    Ok(unescaped)
}
