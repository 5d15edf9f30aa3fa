//! Declarations, and the other items that start with a dot.

use super::super::diagnostic::Diagnostic;
use super::super::lexer::{Token, TokenKind};
use super::super::syntax::{
    FunctorDeclaration, Items, Mark, Parameter, RelationDeclaration, TypeDeclaration,
};
use super::{Parsed, Parser, fail, refuse};

const DIRECTIVES: [&str; 8] =
    [".decl", ".type", ".functor", ".input", ".output", ".printsize", ".include", ".once"];

/// Qualifiers that only choose how Soufflé stores or evaluates a relation.
const IGNORED_QUALIFIERS: [&str; 7] =
    ["btree", "btree_delete", "brie", "inline", "no_inline", "magic", "no_magic"];

pub fn name_of(directive: Token<'_>) -> &str {
    directive.text[1..].trim_start()
}

impl<'a> Parser<'a> {
    pub(super) fn directive(&mut self, items: &mut Items<'a>) -> Parsed<()> {
        let directive = self.advance();
        let Token { text, span, .. } = directive;
        let subject = self.peek().text;
        let declared = match text {
            ".decl" => self.relation_declaration(directive.doc(), items),
            ".type" => self.type_declaration(directive.doc(), items),
            ".functor" => self.functor_declaration(directive.doc(), items),
            ".number_type" | ".symbol_type" => refuse(span, &format!("`{text}`; use `.type`")),
            _ => return self.other_directive(directive, items),
        };
        declared.inspect_err(|_| items.damaged.push(subject))
    }

    fn other_directive(&mut self, directive: Token<'a>, items: &mut Items<'a>) -> Parsed<()> {
        let Token { text, span, .. } = directive;
        match text {
            ".input" => self.marks(Mark::Input, items),
            ".output" => self.marks(Mark::Output, items),
            ".printsize" => self.marks(Mark::PrintSize, items),
            // The caller finds included files, and reads each once.
            _ if name_of(directive) == "include" => match self.peek().kind {
                TokenKind::String => self.expect(self.peek().text),
                _ => self.expected("a file name in quotes"),
            },
            ".once" => Ok(()),
            "#pragma" if self.eat("once") => Ok(()),
            ".comp" | ".init" | ".override" => refuse(span, &format!("components (`{text}`)")),
            ".plan" => refuse(span, "`.plan`: it plans joins itself"),
            ".pragma" | ".limitsize" | ".lattice" => refuse(span, &format!("`{text}`")),
            _ if text.starts_with('#') => refuse(span, &format!("the preprocessor's `{text}`")),
            _ => Err(Diagnostic::unknown(span, "directive", text, DIRECTIVES).into()),
        }
    }

    fn relation_declaration(&mut self, doc: String, items: &mut Items<'a>) -> Parsed<()> {
        let names = self.separated(",", |parser| parser.name("a relation's name"))?;
        let columns = self.parenthesized(|parser| {
            let name = parser.name("a column's name")?;
            parser.expect(":")?;
            Ok(Parameter { name: Some(name), type_name: parser.name("a type")? })
        })?;
        for name in names {
            if matches!(name.text, "match" | "contains" | "true" | "false") {
                return fail(name.span, format!("`{}` is a reserved word", name.text));
            }
            let (doc, columns) = (doc.clone(), columns.clone());
            items.relations.push(RelationDeclaration { name, doc, columns });
        }
        // A word before `(` is the next clause's head.
        while self.peek().kind == TokenKind::Word && self.ahead(1).text != "(" {
            let Token { text, span, .. } = self.peek();
            match text {
                _ if IGNORED_QUALIFIERS.contains(&text) => self.advance(),
                "choice" => return refuse(span, "`choice-domain`"),
                "eqrel" | "overridable" | "input" | "output" | "printsize" => {
                    return refuse(span, &format!("the qualifier `{text}`"));
                }
                _ if self.peek().starts_line() => break,
                _ => {
                    let known = IGNORED_QUALIFIERS;
                    return Err(Diagnostic::unknown(span, "qualifier", text, known).into());
                }
            };
        }
        Ok(())
    }

    fn type_declaration(&mut self, doc: String, items: &mut Items<'a>) -> Parsed<()> {
        let name = self.name("a type's name")?;
        let is_subtype = self.eat("<:");
        let parts = if is_subtype {
            vec![self.name("a type")?]
        } else if self.peek().starts_line() && !self.at("=") {
            return refuse(name.span, "a `.type` with no definition; add `<: symbol`");
        } else if !self.eat("=") {
            return self.expected("`<:` or `=`");
        } else if self.at("[") {
            return refuse(self.peek().span, "record types");
        } else {
            self.separated("|", |parser| parser.name("a type"))?
        };
        if self.at("{") {
            return refuse(self.peek().span, "algebraic data types");
        }
        items.types.push(TypeDeclaration { name, doc, is_subtype, parts });
        Ok(())
    }

    fn functor_declaration(&mut self, doc: String, items: &mut Items<'a>) -> Parsed<()> {
        let name = self.name("a functor's name")?;
        let parameters = self.parenthesized(|parser| {
            let first = parser.name("a parameter")?;
            Ok(match parser.eat(":") {
                true => Parameter { name: Some(first), type_name: parser.name("a type")? },
                false => Parameter { name: None, type_name: first },
            })
        })?;
        self.expect(":")?;
        let result = self.name("the result's type")?;
        self.eat("stateful");
        items.functors.push(FunctorDeclaration { name, doc, parameters, result });
        Ok(())
    }

    fn marks(&mut self, mark: Mark, items: &mut Items<'a>) -> Parsed<()> {
        let names = self.separated(",", |parser| parser.name("a relation's name"))?;
        items.marks.extend(names.into_iter().map(|name| (mark, name)));
        if self.at("(") {
            self.parenthesized(Self::default_parameter)?;
        }
        Ok(())
    }

    /// A parameter of `.input` or `.output`, which may only say what holds without it.
    fn default_parameter(&mut self) -> Parsed<()> {
        let key = self.name("a parameter")?;
        self.expect("=")?;
        let value = self.advance();
        match (key.text, value.text.trim_matches('"')) {
            ("IO", "file") | ("delimiter", "\\t") | ("headers", "false") => Ok(()),
            (name, _) => {
                refuse(key.span.to(value.span), &format!("the parameter `{name}={}`", value.text))
            }
        }
    }
}
