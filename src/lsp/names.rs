//! What a name means: hover, its definition and its references.

use serde_json::{Value, json};

use super::positions::{offset, range};
use super::workspace::Document;
use crate::lang::{
    Column, Dialect, Program, Relation, RelationId, Role, Source, Span, Token, TokenKind, tokenize,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Relation,
    Type,
    Functor,
    Constructor,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Occurrence<'t> {
    pub sort: Sort,
    pub name: &'t str,
    pub span: Span,
    pub is_declaration: bool,
    /// Whether a clause starts with it.
    pub is_head: bool,
    /// The blanks and comments before the item that it is the first name of.
    trivia: &'t str,
}

/// The names in a file that are no variables, columns or keywords.
pub fn occurrences(text: &str, source: usize) -> Vec<Occurrence<'_>> {
    let tokens = tokenize(text, source, Dialect::File);
    let (mut found, mut directive, mut depth, mut start) = (Vec::new(), "", 0usize, 0);
    for (at, &Token { kind, text: name, span, trivia }) in tokens.iter().enumerate() {
        let [before, after] =
            [at.wrapping_sub(1), at + 1].map(|it| tokens.get(it).map_or("", |it| it.text));
        // Whatever is unfinished, an item is taken to start at the left edge.
        let is_at_edge = trivia.ends_with('\n')
            && kind == TokenKind::Word
            && !matches!(before, "," | ":-" | ";" | "(");
        if kind == TokenKind::Directive || at == 0 || before == "." || is_at_edge {
            (directive, depth, start) =
                (if kind == TokenKind::Directive { name } else { "" }, 0, at);
        }
        match name {
            "(" | "{" | "[" => depth += 1,
            ")" | "}" | "]" => depth = depth.saturating_sub(1),
            _ => {}
        }
        let is_first = at == start + 1;
        let (sort, is_declaration) = match (directive, before, after) {
            _ if kind != TokenKind::Word => continue,
            (_, "@", _) => (Sort::Functor, false),
            (_, "$", _) => (Sort::Constructor, false),
            (".functor", ..) if is_first => (Sort::Functor, true),
            (".new", ..) if is_first => (Sort::Constructor, true),
            (".type", ..) if is_first => (Sort::Type, true),
            (".type", _, "{") => (Sort::Constructor, true),
            (".type", "=" | "|" | "<:", _)
            | (".decl" | ".type" | ".functor" | ".new" | ".words", ":", _) => (Sort::Type, false),
            (".decl", ".decl" | ",", _) if depth == 0 => (Sort::Relation, true),
            (".input" | ".output" | ".printsize" | ".override", ..) if depth == 0 => {
                (Sort::Relation, false)
            }
            ("", "private", "(") if is_first => (Sort::Relation, true),
            (.., "(") => (Sort::Relation, false),
            _ => continue,
        };
        let (is_head, trivia) = (at == start, tokens[start].trivia);
        found.push(Occurrence { sort, name, span, is_declaration, is_head, trivia });
    }
    found
}

/// The relation that a name means in one of the program's files, or in a file over them all.
pub fn relation_named(program: &Program, name: &str, source: Option<usize>) -> Option<RelationId> {
    let layer = |source: usize| {
        [program.first_rewrite, program.first_user].iter().filter(|&&it| it <= source).count()
    };
    let is_named = |it: &Relation| {
        it.name == name || it.name.strip_suffix(name).is_some_and(|it| it.ends_with('.'))
    };
    let all = program
        .relations
        .iter()
        .enumerate()
        .filter(|(_, it)| it.role == Role::Written && is_named(it));
    let visible =
        all.filter(|(_, it)| source.is_none_or(|source| layer(it.span.source) <= layer(source)));
    let nearest = visible.max_by_key(|(id, it)| {
        (Some(it.span.source) == source, !it.is_private, it.name == name, *id)
    });
    nearest.map(|(id, _)| id)
}

fn at_cursor<'d>(document: &Document<'d>, params: &Value) -> Option<Occurrence<'d>> {
    let cursor = offset(document.text, &params["position"])?;
    let mut all = occurrences(document.text, document.source).into_iter();
    all.find(|it| (it.span.start..=it.span.end).contains(&cursor))
}

fn declaration<'d>(document: &Document<'d>, used: Occurrence<'_>) -> Option<Occurrence<'d>> {
    let (program, name) = (document.program, used.name.rsplit('.').next()?);
    let in_source = |source: usize| {
        let text = Some(&program.sources[source].text).filter(|text| text.contains(name))?;
        occurrences(text, source)
            .into_iter()
            .find(|it| it.is_declaration && (it.sort, it.name) == (used.sort, name))
    };
    let relation = relation_named(program, used.name, Some(document.source))
        .filter(|_| used.sort == Sort::Relation);
    match relation {
        Some(id) => in_source(program.relations[id].span.source),
        None => [document.source]
            .into_iter()
            .chain((0..program.sources.len()).rev())
            .find_map(in_source),
    }
}

pub fn definition(document: &Document<'_>, params: &Value) -> Option<Value> {
    let span = declaration(document, at_cursor(document, params)?)?.span;
    Some(document.location(&document.program.sources[span.source], span))
}

pub fn references(document: &Document<'_>, params: &Value) -> Option<Value> {
    let (program, used) = (document.program, at_cursor(document, params)?);
    let meaning =
        |source| relation_named(program, used.name, source).filter(|_| used.sort == Sort::Relation);
    let own = program.sources.iter().zip((0..).map(Some));
    let files = own.chain(document.others.iter().map(|other| (other, None)));
    let in_file = |(file, source): (&Source, Option<usize>)| {
        let mut found = occurrences(&file.text, 0);
        found.retain(|it| (it.sort, it.name) == (used.sort, used.name));
        let is_private = meaning(source).is_some_and(|id| program.relations[id].is_private);
        let is_another =
            source.is_none() && (is_private || found.iter().any(|it| it.is_declaration));
        found.retain(|it| {
            !is_another && (!it.is_declaration || params["context"]["includeDeclaration"] != false)
        });
        found.iter().map(|it| document.location(file, it.span)).collect::<Vec<_>>()
    };
    let wanted = meaning(Some(document.source));
    let files =
        files.filter(|(file, source)| file.text.contains(used.name) && meaning(*source) == wanted);
    Some(files.flat_map(in_file).collect())
}

pub fn hover(document: &Document<'_>, params: &Value) -> Option<Value> {
    let used = at_cursor(document, params)?;
    let declared = declaration(document, used)?;
    let signature = signature(document, used).unwrap_or_else(|| {
        let text = &document.program.sources[declared.span.source].text;
        text[declared.span.start..].lines().next().unwrap_or_default().into()
    });
    // An internal relation has only a plain comment.
    let lines = declared.trivia.trim_end_matches([' ', '\t']).lines().rev();
    let mut comment: Vec<_> = lines
        .map_while(|line| line.trim().strip_prefix("//").filter(|it| !it.contains("----")))
        .collect();
    comment.reverse();
    let comment: Vec<_> = comment.iter().map(|line| line.trim_start_matches('/').trim()).collect();
    let value = format!("```loopdl\n{signature}\n```\n{}", comment.join("\n"));
    Some(
        json!({"contents": {"kind": "markdown", "value": value}, "range": range(document.text, used.span)}),
    )
}

/// `None` if its declaration is faulty, or says more as it is written.
pub fn signature(
    document: &Document<'_>,
    Occurrence { sort, name, .. }: Occurrence<'_>,
) -> Option<String> {
    let program = document.program;
    match sort {
        Sort::Relation => Some(
            program.relations[relation_named(program, name, Some(document.source))?].signature(),
        ),
        Sort::Type => program
            .types
            .iter()
            .rfind(|it| it.name == name)
            .map(|it| format!("{name}{}", it.definition)),
        Sort::Functor => {
            let signature =
                &program.signatures[program.functors.iter().position(|it| it == name)?];
            Some(format!(
                "@{name}({}): {}",
                Column::list(&signature.parameters),
                signature.result.type_name
            ))
        }
        Sort::Constructor => None,
    }
}
