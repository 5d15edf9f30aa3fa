//! `none`, `some`, `forall`, `only` and `if`. Each word is a keyword only where a relation or a
//! variable of its name could not stand.

use super::super::lexer::TokenKind;
use super::super::syntax::{Formula, Premise};
use super::{Parsed, Parser, fail};

impl<'a> Parser<'a> {
    /// The formula that starts here, if it is one of these.
    pub(super) fn quantified(&mut self) -> Parsed<Option<Formula<'a>>> {
        let (first, second) = (self.peek(), self.ahead(1));
        let premise = match (first.text, second.text) {
            ("none", "{") => {
                self.advance();
                Premise::None(self.braced()?.into())
            }
            ("some", "{") => {
                self.advance();
                let none = Premise::None(self.braced()?.into());
                let span = self.since(first.span);
                return Ok(Some(Formula::Not(Formula::Premise(none, span).into(), span)));
            }
            ("forall", "{") => {
                self.advance();
                let premise = self.braced()?;
                self.expect("=>")?;
                let start = self.peek().span;
                let conclusion = self.braced()?;
                Premise::ForAll(premise.into(), conclusion.into(), self.since(start))
            }
            ("only", _)
                if second.kind == TokenKind::Word
                    && matches!(self.ahead(2).text, "," | ":")
                    && self.block_follows(true) =>
            {
                self.advance();
                let names = self.separated(",", |parser| parser.name("a variable"))?;
                self.expect(":")?;
                Premise::Only(names, self.braced()?.into())
            }
            ("if", _) if self.block_follows(false) => {
                return self.nested(Self::conditional).map(Some);
            }
            _ => return Ok(None),
        };
        Ok(Some(Formula::Premise(premise, self.since(first.span))))
    }

    pub(super) fn braced(&mut self) -> Parsed<Formula<'a>> {
        self.expect("{")?;
        let formula = self.nested(Self::disjunction)?;
        if self.eat("}") { Ok(formula) } else { self.expected("`,` or `}`") }
    }

    /// Whether the rest of the clause has a block that no other keyword accounts for: a branch of
    /// an `if`, or, `after_list`, one that follows nothing but variables and a colon.
    fn block_follows(&self, after_list: bool) -> bool {
        let rest = self.tokens[self.next..].windows(2);
        let mut rest = rest.take_while(|pair| !matches!(pair[1].text, "." | ":-"));
        if after_list {
            let end = rest.find(|pair| pair[0].kind != TokenKind::Word && pair[0].text != ",");
            return end.is_some_and(|pair| (pair[0].text, pair[1].text) == (":", "{"));
        }
        rest.any(|pair| {
            pair[1].text == "{"
                && !matches!(pair[0].text, ":" | "in" | "none" | "some" | "forall" | "=>")
        })
    }

    /// `if C { A } else { B }` is `(C, A ; none { C }, B)`.
    fn conditional(&mut self) -> Parsed<Formula<'a>> {
        let start = self.advance().span;
        // The condition is copied, so nesting there would double the clause at each level.
        if std::mem::replace(&mut self.is_in_condition, true) {
            return fail(start, "a condition cannot hold another `if`");
        }
        let condition = self.disjunction();
        self.is_in_condition = false;
        let (condition, test) = (condition?, self.since(start));
        let then = self.braced()?;
        let otherwise = match self.eat("else") {
            true if self.at("if") => self.nested(Self::conditional)?,
            true => self.braced()?,
            false => Formula::All(Vec::new()),
        };
        let unmet = Premise::Otherwise(condition.clone().into(), self.since(start));
        Ok(Formula::Any(vec![
            Formula::All(vec![condition, then]),
            Formula::All(vec![Formula::Premise(unmet, test), otherwise]),
        ]))
    }
}
