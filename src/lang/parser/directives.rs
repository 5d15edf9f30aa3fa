//! The items that start with a dot, but for the declarations.

use super::super::diagnostic::Diagnostic;
use super::super::lexer::{Token, TokenKind};
use super::super::syntax::{Component, ComponentUse, Items, Mark, Name};
use super::super::table_file::TableFile;
use super::terms::unescape;
use super::{Parsed, Parser, fail, refuse};

const DIRECTIVES: &str = ".decl .type .functor .new .input .output .printsize .include .once .comp .init .override .pragma .words";

/// The options of Soufflé's that choose how it works, and change no row.
const IGNORED_PRAGMAS: &str = "magic-transform magic-transform-exclude inline-exclude \
    disable-transformers suppress-warnings no-warn jobs verbose";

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
            ".new" => self.constructor_declaration(directive.doc(), items),
            ".comp" => self.component(items),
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
            ".words" => self.closed_columns(items),
            ".init" => self.instance(items),
            ".override" if self.nesting == 0 => fail(span, "only a component can override"),
            ".override" => self.name("a relation's name").map(|name| items.overrides.push(name)),
            ".pragma" => self.pragma(),
            ".plan" => refuse(span, "`.plan`: it plans joins itself"),
            ".limitsize" | ".lattice" => refuse(span, &format!("`{text}`")),
            _ if text.starts_with('#') => refuse(span, &format!("the preprocessor's `{text}`")),
            _ => Err(Diagnostic::unknown(span, "directive", text, DIRECTIVES.split(' ')).into()),
        }
    }

    fn pragma(&mut self) -> Parsed<()> {
        if self.peek().kind != TokenKind::String {
            return self.expected("an option's name in quotes");
        }
        let key = self.advance();
        if self.peek().kind == TokenKind::String {
            self.advance();
        }
        match IGNORED_PRAGMAS.split(' ').any(|ignored| ignored == key.text.trim_matches('"')) {
            true => Ok(()),
            false => refuse(key.span, &format!("`.pragma {}`", key.text)),
        }
    }

    fn component(&mut self, items: &mut Items<'a>) -> Parsed<()> {
        let ComponentUse { name, arguments: parameters } = self.component_use()?;
        let bases = if self.eat(":") { self.separated(",", Self::component_use)? } else { vec![] };
        let mut own = Items::default();
        self.expect("{")?;
        self.nested(|parser| {
            parser.items(&mut own);
            parser.expect("}")
        })?;
        items.components.push(Component { name, parameters, bases, items: own });
        Ok(())
    }

    fn instance(&mut self, items: &mut Items<'a>) -> Parsed<()> {
        let name = self.name("an instance's name")?;
        self.expect("=")?;
        self.component_use().map(|component| items.instances.push((name, component)))
    }

    fn component_use(&mut self) -> Parsed<ComponentUse<'a>> {
        let name = self.name("a component's name")?;
        let argument = |parser: &mut Self| parser.name("a type or a component");
        let arguments = if self.at("<") { self.listed(["<", ">"], argument)? } else { Vec::new() };
        Ok(ComponentUse { name, arguments })
    }

    fn marks(&mut self, mark: Mark, items: &mut Items<'a>) -> Parsed<()> {
        let names = self.separated(",", |parser| parser.name("a relation's name"))?;
        let mut file = TableFile::default();
        let parameters = match self.at("(") {
            true => self.parenthesized(|parser| parser.file_parameter(&mut file, mark)).map(drop),
            false => Ok(()),
        };
        items.marks.extend(names.into_iter().map(|name| (mark, name, file.clone())));
        parameters
    }

    fn file_parameter(&mut self, file: &mut TableFile, mark: Mark) -> Parsed<()> {
        let Name { text: key, span } = self.name("a parameter")?;
        self.expect("=")?;
        let written = self.advance();
        let value = match written.kind {
            TokenKind::String => unescape(written)?,
            _ => written.text.into(),
        };
        match file.set(key, &value, mark == Mark::Input) {
            true => Ok(()),
            false => refuse(self.since(span), &format!("the parameter `{key}={}`", written.text)),
        }
    }
}
