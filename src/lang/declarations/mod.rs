//! The types, relations and functors of the library, then the user's over them.

mod types;

use std::collections::HashSet;

use super::components::Placed;
use super::diagnostic::Diagnostic;
use super::names::{Namespace, Scope, ScopeId, Scopes};
use super::program::{Column, Demand, MAX_ARITY, Program, Relation, RelationId, Signature};
use super::syntax::{Atom, Form, FunctorDeclaration, Mark, Name, Parameter, RelationDeclaration};
use super::table_file::TableFile;
use super::types::{Type, Types};

/// A type as a name means it, with its place in the program if it is a closed set of words.
type NamedType = (Type, Option<usize>);

/// What `$Name` takes and makes.
#[derive(Clone)]
pub struct BranchType {
    pub tag: String,
    pub fields: Vec<Type>,
    /// Whether the last field stands for any number of them.
    pub repeats: bool,
    pub of: Type,
}

pub struct Declarations<'a> {
    pub scopes: Scopes<'a>,
    pub types: Types,
    type_names: Namespace<'a, NamedType>,
    pub relations: Namespace<'a, RelationId>,
    pub functors: Namespace<'a, usize>,
    pub branches: Namespace<'a, BranchType>,
    /// By relation.
    pub column_types: Vec<Vec<Type>>,
    /// By functor: its parameters' types, and its result's.
    pub functor_types: Vec<(Vec<Type>, Type)>,
    /// By record type and branch.
    pub field_types: Vec<Vec<Vec<Type>>>,
    /// The library's `Expr`, on which operators call the algebra.
    pub expr: Option<Type>,
    in_library: bool,
}

impl<'a> Declarations<'a> {
    pub fn new() -> Self {
        let mut type_names = Namespace::new("type");
        for (name, built_in) in [("number", Type::number()), ("symbol", Type::symbol())] {
            type_names.declare(name, Default::default(), false, (built_in, None), &mut Vec::new());
        }
        Self {
            scopes: Scopes(vec![Scope::default()]),
            types: Types::new(),
            type_names,
            relations: Namespace::new("relation"),
            functors: Namespace::new("functor"),
            branches: Namespace::new("branch"),
            column_types: Vec::new(),
            functor_types: Vec::new(),
            field_types: Vec::new(),
            expr: None,
            in_library: false,
        }
    }

    /// Declares a layer's items, over those of the layers before it.
    pub fn add_layer(
        &mut self,
        parts: &[Placed<'_, 'a>],
        in_library: bool,
        program: &mut Program,
        errors: &mut Vec<Diagnostic>,
    ) {
        let damaged: Vec<_> = parts.iter().flat_map(|it| &it.items.damaged).copied().collect();
        self.type_names.begin_layer(&damaged);
        self.relations.begin_layer(&damaged);
        self.functors.begin_layer(&damaged);
        self.branches.begin_layer(&damaged);
        self.in_library = in_library;
        self.add_types(parts, program, errors);
        for &Placed { items, scope, .. } in parts {
            items.relations.iter().for_each(|it| self.add_declared(it, scope, program, errors));
            items.functors.iter().for_each(|it| self.add_functor(it, scope, program, errors));
            items.constructors.iter().for_each(|it| self.add_new(it, scope, program, errors));
        }
    }

    /// Applies what is said of a layer's relations, once all of them have their names.
    pub fn qualify(
        &mut self,
        parts: &[Placed<'_, 'a>],
        program: &mut Program,
        errors: &mut Vec<Diagnostic>,
    ) {
        for &Placed { items, scope, .. } in parts {
            for (mark, name, file) in &items.marks {
                if let Some(id) = self.find_relation(*name, scope, errors) {
                    let fault = mark_relation(&mut program.relations[id], *mark, file);
                    errors.extend(fault.map(|fault| Diagnostic::new(name.span, fault)));
                }
            }
            for (name, columns) in &items.closed_columns {
                columns
                    .iter()
                    .for_each(|it| _ = self.close_column(*name, it, scope, program, errors));
            }
            items.relations.iter().for_each(|it| _ = self.add_demand(it, scope, program, errors));
        }
    }

    pub fn find_relation(
        &self,
        name: Name,
        scope: ScopeId,
        errors: &mut Vec<Diagnostic>,
    ) -> Option<RelationId> {
        self.relations.find(name, &self.scopes, scope, errors)
    }

    fn add_declared(
        &mut self,
        RelationDeclaration { name, doc, columns, qualifiers }: &RelationDeclaration<'a>,
        scope: ScopeId,
        program: &mut Program,
        errors: &mut Vec<Diagnostic>,
    ) {
        let (columns, types) = self.columns(columns, scope, errors);
        let relation = Relation::new(&self.scopes.qualified(name.text, scope), columns, name.span);
        let relation = Relation {
            doc: doc.clone(),
            is_private: qualifiers.is_private,
            is_inline: qualifiers.is_inline,
            ..relation
        };
        self.add_relation(relation, types, program, errors);
    }

    /// Declares the head of a `private` clause. Its columns have no types yet, and are named by
    /// their labels or after their variables.
    pub fn add_private(
        &mut self,
        head: &Atom<'a>,
        scope: ScopeId,
        program: &mut Program,
        errors: &mut Vec<Diagnostic>,
    ) -> Option<RelationId> {
        let names =
            head.labels.iter().zip(&head.terms).map(|(label, term)| match (label, &term.form) {
                (Some(label), _) => label.text.into(),
                (None, Form::Variable(variable)) => snake_case(variable),
                (None, _) => String::new(),
            });
        let columns = names.map(|name| self.column(&name, &Type::default())).collect();
        let name = self.scopes.qualified(head.name.text, scope);
        let relation =
            Relation { is_private: true, ..Relation::new(&name, columns, head.name.span) };
        self.add_relation(relation, vec![Type::default(); head.terms.len()], program, errors)
    }

    fn add_relation(
        &mut self,
        relation: Relation,
        types: Vec<Type>,
        program: &mut Program,
        errors: &mut Vec<Diagnostic>,
    ) -> Option<RelationId> {
        let Relation { ref name, span, is_private, .. } = relation;
        if types.len() > MAX_ARITY {
            let message = format!("a relation may have at most {MAX_ARITY} columns");
            errors.push(Diagnostic::new(span, message));
        }
        let is_new =
            self.relations.declare(name, span, is_private, program.relations.len(), errors);
        is_new.then(|| {
            self.push(Relation { in_library: self.in_library, ..relation }, types, program)
        })
    }

    /// Adds a relation to the program, without making its name mean it.
    pub fn push(
        &mut self,
        relation: Relation,
        types: Vec<Type>,
        program: &mut Program,
    ) -> RelationId {
        self.column_types.push(types);
        program.relations.push(relation);
        program.relations.len() - 1
    }

    fn close_column(
        &self,
        relation: Name,
        column: &Parameter<'a>,
        scope: ScopeId,
        program: &mut Program,
        errors: &mut Vec<Diagnostic>,
    ) -> Option<()> {
        let relation = &mut program.relations[self.find_relation(relation, scope, errors)?];
        let place = column_named(relation, column.name?, errors)?;
        let (set, vocabulary) = self.find_type(column.type_name, scope, errors);
        if vocabulary.is_none() && !set.is_unknown() {
            let Name { text, span } = column.type_name;
            errors.push(Diagnostic::new(span, format!("`{text}` is not a set of words")));
        }
        relation.columns[place].vocabulary = vocabulary;
        Some(())
    }

    fn add_demand(
        &mut self,
        declaration: &RelationDeclaration<'a>,
        scope: ScopeId,
        program: &mut Program,
        errors: &mut Vec<Diagnostic>,
    ) -> Option<()> {
        let (asker, names) = declaration.qualifiers.demand.as_ref()?;
        let id = self.find_relation(declaration.name, scope, errors)?;
        let owner = &program.relations[id];
        let key = names.iter().map(|&name| column_named(owner, name, errors));
        let key: Vec<usize> = key.collect::<Option<_>>()?;
        let types: Vec<Type> = key.iter().map(|&it| self.column_types[id][it].clone()).collect();
        let relation = if asker.text == "demand" {
            let columns = key.iter().map(|&column| owner.columns[column].clone()).collect();
            let made =
                Relation { name: format!("{} (asked)", owner.name), columns, ..owner.made_like() };
            self.push(made, types, program)
        } else {
            let named = self.find_relation(*asker, scope, errors)?;
            let (theirs, meet) =
                (&self.column_types[named], |(a, b)| self.types.meet(a, b).is_some());
            if theirs.len() != types.len() || !theirs.iter().zip(&types).all(meet) {
                let message = format!(
                    "these are not the columns of {}",
                    program.relations[named].signature()
                );
                errors.push(Diagnostic::new(asker.span, message));
                return None;
            }
            named
        };
        program.relations[id].demand = Some(Demand { relation, key });
        Some(())
    }

    fn add_functor(
        &mut self,
        FunctorDeclaration { name, doc, parameters, result }: &FunctorDeclaration<'a>,
        scope: ScopeId,
        program: &mut Program,
        errors: &mut Vec<Diagnostic>,
    ) {
        let (parameters, types) = self.columns(parameters, scope, errors);
        let (result, result_type) = self.typed_column("", *result, scope, errors);
        if self.functors.declare(name.text, name.span, false, program.functors.len(), errors) {
            self.functor_types.push((types, result_type));
            program.functors.push(name.text.into());
            program.signatures.push(Signature {
                parameters,
                result,
                doc: doc.clone(),
                span: name.span,
            });
        }
    }

    pub fn find_type(
        &self,
        name: Name<'a>,
        scope: ScopeId,
        errors: &mut Vec<Diagnostic>,
    ) -> NamedType {
        let (name, scope) = self.scopes.substituted(name, scope);
        if matches!(name.text, "float" | "unsigned") {
            errors.push(Diagnostic::unsupported(name.span, &format!("the type `{}`", name.text)));
            return NamedType::default();
        }
        self.type_names.find(name, &self.scopes, scope, errors).unwrap_or_default()
    }

    pub fn column(&self, name: &str, of: &Type) -> Column {
        let (type_name, kind) = (self.types.name(of), self.types.kind(of));
        Column { name: name.into(), type_name, kind, vocabulary: None }
    }

    fn typed_column(
        &self,
        name: &str,
        type_name: Name<'a>,
        scope: ScopeId,
        errors: &mut Vec<Diagnostic>,
    ) -> (Column, Type) {
        let (found, vocabulary) = self.find_type(type_name, scope, errors);
        let mut column = Column { vocabulary, ..self.column(name, &found) };
        // A set of words is a check, and to a reader the column is a `Word` like any other.
        if vocabulary.is_none() {
            column.type_name = self.scopes.substituted(type_name, scope).0.text.into();
        }
        (column, found)
    }

    fn columns(
        &self,
        parameters: &[Parameter<'a>],
        scope: ScopeId,
        errors: &mut Vec<Diagnostic>,
    ) -> (Vec<Column>, Vec<Type>) {
        let mut seen = HashSet::new();
        let column = |&Parameter { name, type_name }: &Parameter<'a>| {
            if let Some(name) = name.filter(|name| !seen.insert(name.text)) {
                errors.push(Diagnostic::new(name.span, format!("`{}` is named twice", name.text)));
            }
            self.typed_column(name.map_or("", |name| name.text), type_name, scope, errors)
        };
        parameters.iter().map(column).unzip()
    }
}

pub fn column_named(
    relation: &Relation,
    name: Name,
    errors: &mut Vec<Diagnostic>,
) -> Option<usize> {
    let names = relation.columns.iter().map(|column| column.name.as_str());
    let found = names.clone().position(|it| it == name.text);
    if found.is_none() {
        let mut error = Diagnostic::unknown(name.span, "column", name.text, names);
        error.help.get_or_insert(format!("it is declared as {}", relation.signature()));
        errors.push(error);
    }
    found
}

/// What is wrong with the mark, if anything is.
fn mark_relation(relation: &mut Relation, mark: Mark, file: &TableFile) -> Option<&'static str> {
    match mark {
        Mark::Input if relation.is_input && relation.input_file != *file => {
            return Some("a relation is read from one file, in one way");
        }
        Mark::Input => (relation.is_input, relation.input_file) = (true, file.clone()),
        Mark::Output if relation.output_files.contains(file) => {}
        Mark::Output => {
            relation.is_output = true;
            relation.output_files.push(file.clone());
        }
        Mark::PrintSize => relation.prints_size = true,
    }
    file.fault(relation.columns.len(), mark == Mark::Input)
}

/// `StoreSize` gives `store_size`.
fn snake_case(variable: &str) -> String {
    let mut name = String::new();
    for letter in variable.chars() {
        name.extend((letter.is_uppercase() && !name.is_empty()).then_some('_'));
        name.push(letter.to_ascii_lowercase());
    }
    name
}
