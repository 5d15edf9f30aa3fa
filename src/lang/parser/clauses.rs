//! Facts, rules and their bodies.

use super::super::lexer::TokenKind;
use super::super::program::{Builtin, Comparison, Span};
use super::super::syntax::{Atom, Clause, Formula, Premise};
use super::terms::binary_operator;
use super::{Parsed, Parser, fail, refuse};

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
        let heads = self.separated(",", Self::atom)?;
        if self.at("<=") {
            return refuse(self.peek().span, "subsumption (`<=`)");
        }
        let is_rule = self.eat(":-");
        let body = if is_rule { self.disjunction()? } else { Formula::All(Vec::new()) };
        let what = if is_rule { "`,` or `.`" } else { "`:-` or `.`" };
        if self.eat(".") {
            Ok(Clause { heads, body, span: self.since(start) })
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
        let terms = self.parenthesized(Self::term)?;
        Ok(Atom { name, terms, span: self.since(name.span) })
    }

    pub(super) fn disjunction(&mut self) -> Parsed<Formula<'a>> {
        let conjunction =
            |parser: &mut Self| parser.separated(",", Self::formula).map(Formula::All);
        self.separated(";", conjunction).map(Formula::Any)
    }

    fn formula(&mut self) -> Parsed<Formula<'a>> {
        let first = self.peek();
        if self.eat("!") {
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
        let Some(comparison) = comparison(self.peek().text) else {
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

    /// Tells `(X + 1) < Y` from a group of premises, and `strlen(X) < Y` from an atom.
    fn parentheses_are_operand(&self, distance: usize) -> bool {
        let after = self.beyond_parentheses(distance).0.text;
        after == ":" || comparison(after).is_some() || binary_operator(after).is_some()
    }
}
