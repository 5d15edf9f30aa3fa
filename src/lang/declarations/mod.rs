//! What names mean: the types, relations and functors of the library, then the user's over them.

use std::collections::{HashMap, HashSet};

use super::diagnostic::Diagnostic;
use super::program::{Column, MAX_ARITY, Program, Relation, RelationId, Signature, Span, TypeName};
use super::strata::components;
use super::syntax::{Items, Mark, Name, Parameter, TypeDeclaration};
use super::types::{Type, Types};

/// One kind of name. A user's declaration takes the place of the library's.
pub struct Namespace<'a, T> {
    what: &'static str,
    entries: HashMap<&'a str, (T, Span)>,
    /// Those of the present layer, which may not be declared again.
    declared: HashSet<&'a str>,
    damaged: HashSet<&'a str>,
}

impl<'a, T: Clone> Namespace<'a, T> {
    fn new(what: &'static str) -> Self {
        Self { what, entries: HashMap::new(), declared: HashSet::new(), damaged: HashSet::new() }
    }

    fn begin_layer(&mut self, damaged: &[&'a str]) {
        self.declared.clear();
        for name in damaged {
            self.entries.remove(name);
            self.damaged.insert(name);
        }
    }

    /// Whether the name is new.
    fn declare(&mut self, name: Name<'a>, meaning: T, errors: &mut Vec<Diagnostic>) -> bool {
        let is_new = self.declared.insert(name.text);
        if is_new {
            self.entries.insert(name.text, (meaning, name.span));
        } else {
            let message = format!("the {} `{}` is declared twice", self.what, name.text);
            let first = self.entries[name.text].1;
            errors.push(Diagnostic::new(name.span, message).with_related(first, "first here"));
        }
        is_new
    }

    pub fn find(&self, name: Name, errors: &mut Vec<Diagnostic>) -> Option<T> {
        /// Suggestions cost a pass over all names, and nobody reads that far.
        const MOST_SUGGESTIONS: usize = 200;
        let found = self.entries.get(name.text).map(|(meaning, _)| meaning.clone());
        if found.is_none() && !self.damaged.contains(name.text) {
            let candidates = if errors.len() < MOST_SUGGESTIONS { usize::MAX } else { 0 };
            let known = self.entries.keys().copied().take(candidates);
            errors.push(Diagnostic::unknown(name.span, self.what, name.text, known));
        }
        found
    }
}

pub struct Declarations<'a> {
    pub types: Types,
    pub type_names: Namespace<'a, Type>,
    pub relations: Namespace<'a, RelationId>,
    pub functors: Namespace<'a, usize>,
    /// By relation.
    pub column_types: Vec<Vec<Type>>,
    /// By functor: its parameters' types, and its result's.
    pub functor_types: Vec<(Vec<Type>, Type)>,
}

impl<'a> Declarations<'a> {
    pub fn new() -> Self {
        let mut type_names = Namespace::new("type");
        type_names.entries.insert("number", (Type::number(), Span::default()));
        type_names.entries.insert("symbol", (Type::symbol(), Span::default()));
        Self {
            types: Types::new(),
            type_names,
            relations: Namespace::new("relation"),
            functors: Namespace::new("functor"),
            column_types: Vec::new(),
            functor_types: Vec::new(),
        }
    }

    /// Declares the library's items, or after them the user's.
    pub fn add_layer(
        &mut self,
        items: &Items<'a>,
        in_library: bool,
        program: &mut Program,
        errors: &mut Vec<Diagnostic>,
    ) {
        self.type_names.begin_layer(&items.damaged);
        self.relations.begin_layer(&items.damaged);
        self.functors.begin_layer(&items.damaged);
        self.add_types(&items.types, in_library, errors);
        program.types.extend(items.types.iter().map(|declaration| TypeName {
            name: declaration.name.text.into(),
            is_subtype: declaration.is_subtype,
            parts: declaration.parts.iter().map(|part| part.text.into()).collect(),
            doc: declaration.doc.clone(),
        }));
        for declaration in &items.relations {
            let name = declaration.name;
            let (columns, types) = self.columns(&declaration.columns, errors);
            if columns.len() > MAX_ARITY {
                let message = format!("a relation may have at most {MAX_ARITY} columns");
                errors.push(Diagnostic::new(name.span, message));
            }
            if self.relations.declare(name, program.relations.len(), errors) {
                self.column_types.push(types);
                let relation = Relation::new(name.text, columns, name.span);
                program.relations.push(Relation {
                    doc: declaration.doc.clone(),
                    in_library,
                    ..relation
                });
            }
        }
        for declaration in &items.functors {
            let (parameters, types) = self.columns(&declaration.parameters, errors);
            let result = self.find_type(declaration.result, errors);
            if self.functors.declare(declaration.name, program.functors.len(), errors) {
                self.functor_types.push((types, result));
                program.functors.push(declaration.name.text.into());
                program.signatures.push(Signature {
                    parameters,
                    result: declaration.result.text.into(),
                    doc: declaration.doc.clone(),
                    span: declaration.name.span,
                });
            }
        }
        for &(mark, name) in &items.marks {
            if let Some(id) = self.relations.find(name, errors) {
                let relation = &mut program.relations[id];
                relation.is_input |= mark == Mark::Input;
                relation.is_output |= mark == Mark::Output;
                relation.prints_size |= mark == Mark::PrintSize;
            }
        }
    }

    pub fn find_type(&self, name: Name, errors: &mut Vec<Diagnostic>) -> Type {
        if matches!(name.text, "float" | "unsigned") {
            errors.push(Diagnostic::unsupported(name.span, &format!("the type `{}`", name.text)));
            return Type::default();
        }
        self.type_names.find(name, errors).unwrap_or_default()
    }

    pub fn column(&self, name: &str, of: &Type) -> Column {
        Column { name: name.into(), type_name: self.types.name(of), kind: self.types.kind(of) }
    }

    fn columns(
        &self,
        parameters: &[Parameter],
        errors: &mut Vec<Diagnostic>,
    ) -> (Vec<Column>, Vec<Type>) {
        let mut seen = HashSet::new();
        let column = |&Parameter { name, type_name }: &Parameter| {
            if let Some(name) = name.filter(|name| !seen.insert(name.text.to_owned())) {
                errors.push(Diagnostic::new(name.span, format!("`{}` is named twice", name.text)));
            }
            let found = self.find_type(type_name, errors);
            let column = self.column(name.map_or("", |name| name.text), &found);
            (Column { type_name: type_name.text.into(), ..column }, found)
        };
        parameters.iter().map(column).unzip()
    }

    /// Defines each type after those that it mentions, whatever their written order.
    fn add_types(
        &mut self,
        declarations: &[TypeDeclaration<'a>],
        in_library: bool,
        errors: &mut Vec<Diagnostic>,
    ) {
        let mut places = HashMap::new();
        for (place, &TypeDeclaration { name, .. }) in declarations.iter().enumerate() {
            if matches!(name.text, "number" | "symbol" | "float" | "unsigned") {
                errors.push(Diagnostic::new(name.span, format!("`{}` is built in", name.text)));
            } else if self.type_names.declare(name, Type::default(), errors) {
                places.insert(name.text, place);
            }
        }
        let mentions: Vec<Vec<usize>> = declarations
            .iter()
            .map(|it| it.parts.iter().filter_map(|part| places.get(part.text).copied()).collect())
            .collect();
        for component in components(&mentions) {
            let place = component[0];
            let TypeDeclaration { name, is_subtype, ref parts, .. } = declarations[place];
            if places.get(name.text) != Some(&place) {
                continue;
            }
            let parts: Vec<Type> = parts.iter().map(|&part| self.find_type(part, errors)).collect();
            let defined = if component.len() > 1 || mentions[place].contains(&place) {
                Err("is defined in terms of itself")
            } else if is_subtype {
                let subtype = self.types.add_subtype(name.text, &parts[0], in_library);
                subtype.ok_or("cannot be a subtype of a union")
            } else {
                self.types.union(&parts).ok_or("mixes numbers and symbols")
            };
            match defined {
                Ok(defined) => {
                    drop(self.type_names.entries.insert(name.text, (defined, name.span)))
                }
                Err(fault) => {
                    errors.push(Diagnostic::new(name.span, format!("`{}` {fault}", name.text)));
                }
            }
        }
    }
}
