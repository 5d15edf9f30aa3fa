//! Facts, rules and their bodies.

use super::super::lexer::TokenKind;
use super::super::program::{Builtin, Comparison, Span};
use super::super::syntax::{Atom, Clause, ClauseKind, Form, Formula, Name, Premise, Term};
use super::terms::binary_operator;
use super::{Parsed, Parser, fail, refuse};

/// Those of `icmp`, which compare expressions.
const PREDICATES: [&str; 10] = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];

fn comparison(text: &str) -> Option<Comparison> {
    Some(match text {
        "=" => Comparison::Equal,
        "!=" => Comparison::NotEqual,
        "<" => Comparison::Less,
        "<=" => Comparison::LessOrEqual,
        ">" => Comparison::Greater,
        ">=" => Comparison::GreaterOrEqual,
        _ => return None,
    })
}

impl<'a> Parser<'a> {
    pub(super) fn clause(&mut self) -> Parsed<Clause<'a>> {
        let start = self.peek().span;
        if self.at("@") && matches!(self.ahead(1).text, "[" | "!") {
            return refuse(start, "annotations (`@[...]`)");
        } else if self.peek().kind != TokenKind::Word {
            return self.expected("a rule, a fact or a directive");
        }
        let is_private = self.ahead(1).kind == TokenKind::Word && self.eat("private");
        let heads = self.separated(",", Self::atom)?;
        let kind = match is_private {
            true => ClauseKind::Private,
            false if heads.len() == 1 && self.eat("<=") => ClauseKind::SubsumedBy(self.atom()?),
            false => ClauseKind::Plain,
        };
        let is_rule = self.eat(":-");
        let body = if is_rule { self.disjunction()? } else { Formula::All(Vec::new()) };
        let what = if is_rule { "`,` or `.`" } else { "`:-` or `.`" };
        if self.eat(".") {
            Ok(Clause { heads, kind, body, span: self.since(start) })
        } else if self.peek().starts_line() {
            let end = self.since(start).end;
            fail(
                Span { start: end, end, ..start },
                format!("expected {what} at the end of the line"),
            )
        } else {
            self.expected(what)
        }
    }

    pub(super) fn atom(&mut self) -> Parsed<Atom<'a>> {
        let name = self.name("a relation's name")?;
        let (mut terms, mut labels, mut is_open) = (Vec::new(), Vec::new(), false);
        self.parenthesized(|parser| {
            if parser.ahead(1).text == ")" && parser.eat("..") {
                is_open = true;
                return Ok(());
            }
            labels.push(parser.label()?);
            parser.term().map(|term| terms.push(term))
        })?;
        Ok(Atom { name, terms, labels, is_open, span: self.since(name.span) })
    }

    /// The `step:` of `addrec(Phi, step: Step)`.
    fn label(&mut self) -> Parsed<Option<Name<'a>>> {
        let starts_body = self.ahead(2).text == "{"
            || self.ahead(2).kind == TokenKind::Word && self.ahead(3).text == "(";
        if self.ahead(1).text != ":" || self.at("count") && starts_body {
            return Ok(None);
        }
        let label = self.name("a column's name")?;
        self.expect(":").map(|()| Some(label))
    }

    pub(super) fn disjunction(&mut self) -> Parsed<Formula<'a>> {
        let conjunction =
            |parser: &mut Self| parser.separated(",", Self::formula).map(Formula::All);
        self.separated(";", conjunction).map(Formula::Any)
    }

    fn formula(&mut self) -> Parsed<Formula<'a>> {
        let first = self.peek();
        if let Some(formula) = self.quantified()? {
            return Ok(formula);
        } else if self.eat("!") {
            let negated = self.nested(Self::formula)?;
            return Ok(Formula::Not(negated.into(), self.since(first.span)));
        } else if self.eat("true") {
            return Ok(Formula::All(Vec::new()));
        } else if self.eat("false") {
            return Ok(Formula::Any(Vec::new()));
        } else if self.at("(") && !self.parentheses_are_operand(0) {
            self.advance();
            let group = self.nested(Self::disjunction)?;
            return if self.eat(")") { Ok(group) } else { self.expected("`,`, `;` or `)`") };
        }
        let premise = self.premise()?;
        Ok(Formula::Premise(premise, self.since(first.span)))
    }

    fn premise(&mut self) -> Parsed<Premise<'a>> {
        let first = self.peek();
        let is_applied = first.kind == TokenKind::Word && self.ahead(1).text == "(";
        if is_applied && !self.parentheses_are_operand(1) {
            let atom = self.atom()?;
            return Ok(match first.text {
                "match" => Premise::Test(Builtin::Matches, atom.terms),
                "contains" => Premise::Test(Builtin::Contains, atom.terms),
                _ => Premise::Atom(atom),
            });
        }
        if matches!(first.text, "." | "," | ";" | ")" | "}" | "") {
            return self.expected("a premise");
        }
        let left = self.term()?;
        if PREDICATES.contains(&self.peek().text) {
            return self.proof(left);
        } else if self.eat("in") {
            return Ok(Premise::Member(left, self.listed(["{", "}"], Self::term)?));
        }
        let Some(comparison) = comparison(self.peek().text) else {
            if matches!(left.form, Form::Declared(..)) {
                return Ok(Premise::Call(left));
            }
            let is_lone_word = first.kind == TokenKind::Word && left.span == first.span;
            return self.expected(if is_lone_word {
                "`(` or a comparison"
            } else {
                "a comparison"
            });
        };
        self.advance();
        Ok(Premise::Compare(left, comparison, self.term()?))
    }

    /// `A slt B given Known` is `@holds(Known, "slt", A, B)`.
    fn proof(&mut self, left: Term<'a>) -> Parsed<Premise<'a>> {
        let Name { text, span } = self.name("a predicate")?;
        let call = |text, arguments| Form::Declared(Name { text, span }, arguments);
        let right = self.term()?;
        let known = match self.eat("given") {
            true => self.term()?,
            false => Term { form: call("nothing_known", Vec::new()), span },
        };
        let whole = self.since(left.span);
        let arguments = vec![known, Term { form: Form::Text(text.into()), span }, left, right];
        Ok(Premise::Call(Term { form: call("holds", arguments), span: whole }))
    }

    /// Tells `(X + 1) < Y` from a group of premises, and `strlen(X) < Y` from an atom.
    fn parentheses_are_operand(&self, distance: usize) -> bool {
        let after = self.beyond_parentheses(distance).0.text;
        matches!(after, ":" | "in")
            || comparison(after).is_some()
            || binary_operator(after).is_some()
            || PREDICATES.contains(&after)
    }
}
