//! `.decl`, `.type`, `.words`, `.functor` and `.new`.

use super::super::diagnostic::Diagnostic;
use super::super::lexer::{Token, TokenKind};
use super::super::syntax::{
    Definition, FunctorDeclaration, Items, Mark, Name, Parameter, Qualifiers, RelationDeclaration,
    TypeDeclaration,
};
use super::terms::unescape;
use super::{Parsed, Parser, fail, refuse};

const QUALIFIERS: [&str; 8] =
    ["private", "on", "inline", "overridable", "eqrel", "input", "output", "printsize"];

/// Qualifiers that only choose how Soufflé stores or evaluates a relation.
const IGNORED_QUALIFIERS: [&str; 6] =
    ["btree", "btree_delete", "brie", "no_inline", "magic", "no_magic"];

impl<'a> Parser<'a> {
    pub(super) fn relation_declaration(
        &mut self,
        doc: String,
        items: &mut Items<'a>,
    ) -> Parsed<()> {
        let names = self.separated(",", |parser| parser.name("a relation's name"))?;
        let columns = self.parenthesized(Self::column)?;
        let is_reserved = |it: &&Name| matches!(it.text, "match" | "contains" | "true" | "false");
        if let Some(name) = names.iter().find(is_reserved) {
            return fail(name.span, format!("`{}` is a reserved word", name.text));
        }
        let (mut qualifiers, mut marks) = (Qualifiers::default(), Vec::new());
        let outcome = self.qualifiers(&mut qualifiers, &mut marks);
        for name in names {
            let (doc, columns, qualifiers) = (doc.clone(), columns.clone(), qualifiers.clone());
            items.relations.push(RelationDeclaration { name, doc, columns, qualifiers });
            items.marks.extend(marks.iter().map(|&mark| (mark, name, Default::default())));
        }
        outcome
    }

    fn column(&mut self) -> Parsed<Parameter<'a>> {
        let name = self.name("a column's name")?;
        self.expect(":")?;
        Ok(Parameter { name: Some(name), type_name: self.name("a type")? })
    }

    fn qualifiers(&mut self, qualifiers: &mut Qualifiers<'a>, marks: &mut Vec<Mark>) -> Parsed<()> {
        // A word before `(` is the next clause's head.
        while self.peek().kind == TokenKind::Word && self.ahead(1).text != "(" {
            let Token { text, span, .. } = self.peek();
            let is_known = QUALIFIERS.contains(&text) || IGNORED_QUALIFIERS.contains(&text);
            if self.peek().starts_line() && (text == "private" || !is_known && text != "choice") {
                break;
            }
            self.advance();
            match text {
                "private" => qualifiers.is_private = true,
                "inline" => qualifiers.is_inline = true,
                "overridable" => qualifiers.is_overridable = true,
                "eqrel" => qualifiers.is_equivalence = true,
                "on" => {
                    let relation = self.name("`demand` or a relation's name")?;
                    let columns = self.parenthesized(|parser| parser.name("a column's name"))?;
                    qualifiers.demand = Some((relation, columns));
                }
                "input" => marks.push(Mark::Input),
                "output" => marks.push(Mark::Output),
                "printsize" => marks.push(Mark::PrintSize),
                "choice" => return refuse(span, "`choice-domain`, whose rows depend on order"),
                _ if is_known => {}
                _ => {
                    let known = QUALIFIERS.into_iter().chain(IGNORED_QUALIFIERS);
                    return Err(Diagnostic::unknown(span, "qualifier", text, known).into());
                }
            }
        }
        Ok(())
    }

    pub(super) fn type_declaration(&mut self, doc: String, items: &mut Items<'a>) -> Parsed<()> {
        let name = self.name("a type's name")?;
        let start = self.next;
        let definition = if self.eat("<:") {
            Definition::Subtype(self.name("a type")?)
        } else if self.peek().starts_line() && !self.at("=") {
            return refuse(name.span, "a `.type` with no definition; add `<: symbol`");
        } else if !self.eat("=") {
            return self.expected("`<:` or `=`");
        } else if self.at("[") {
            Definition::Record(self.listed(["[", "]"], Self::column)?)
        } else if self.peek().kind == TokenKind::String {
            Definition::Words(self.separated("|", Self::word_of_set)?)
        } else if self.ahead(1).text == "{" {
            Definition::Branches(self.separated("|", |parser| {
                Ok((parser.name("a branch's name")?, parser.listed(["{", "}"], Self::column)?))
            })?)
        } else {
            Definition::Union(self.separated("|", |parser| parser.name("a type"))?)
        };
        let spaced =
            |token: &Token<'a>| [if token.trivia.is_empty() { "" } else { " " }, token.text];
        let written = self.tokens[start..self.next].iter().flat_map(spaced).collect();
        items.types.push(TypeDeclaration { name, doc, definition, written });
        Ok(())
    }

    pub(super) fn closed_columns(&mut self, items: &mut Items<'a>) -> Parsed<()> {
        let relation = |parser: &mut Self| {
            Ok((parser.name("a relation's name")?, parser.parenthesized(Self::column)?))
        };
        self.separated(",", relation).map(|relations| items.closed_columns.extend(relations))
    }

    fn word_of_set(&mut self) -> Parsed<String> {
        match self.peek().kind {
            TokenKind::String => unescape(self.advance()),
            _ => self.expected("a word in quotes"),
        }
    }

    pub(super) fn functor_declaration(&mut self, doc: String, items: &mut Items<'a>) -> Parsed<()> {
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

    pub(super) fn constructor_declaration(
        &mut self,
        doc: String,
        items: &mut Items<'a>,
    ) -> Parsed<()> {
        let (name, mut repeats) = (self.name("a constructor's name")?, false);
        let parameters = self.parenthesized(|parser| {
            if repeats {
                return parser.expected("`)` after a field that repeats");
            }
            parser.column().inspect(|_| repeats = parser.eat(".."))
        })?;
        self.expect(":")?;
        let result = self.name("the type that it adds to")?;
        items.constructors.push((FunctorDeclaration { name, doc, parameters, result }, repeats));
        Ok(())
    }
}
