//! Gives a layer's `.type` declarations their meaning, whatever their written order.

use std::collections::HashMap;

use super::super::components::Placed;
use super::super::diagnostic::Diagnostic;
use super::super::names::ScopeId;
use super::super::program::{
    BRACKETS, Branch, Constructor, Kind, NIL, Program, Signature, TypeName,
};
use super::super::strata::components;
use super::super::syntax::{Definition, FunctorDeclaration, Name, TypeDeclaration};
use super::super::types::Type;
use super::{BranchType, Declarations, NamedType};

struct Declared<'s, 'a> {
    name: String,
    scope: ScopeId,
    declaration: &'s TypeDeclaration<'a>,
}

impl<'a> Declarations<'a> {
    pub(super) fn add_types(
        &mut self,
        parts: &[Placed<'_, 'a>],
        program: &mut Program,
        errors: &mut Vec<Diagnostic>,
    ) {
        let declared = self.name_types(parts, errors);
        let first = program.types.len();
        program.types.extend(declared.iter().map(|Declared { name, declaration, .. }| TypeName {
            name: name.clone(),
            definition: declaration.written.clone(),
            words: if let Definition::Words(words) = &declaration.definition {
                words.clone()
            } else {
                Vec::new()
            },
            doc: declaration.doc.clone(),
        }));
        let mentions = self.mentions(&declared);
        let mut records = Vec::new();
        for component in components(&mentions) {
            let place = component[0];
            let Declared { name, scope, declaration } = &declared[place];
            let mut find = |&part| self.find_type(part, *scope, errors);
            let defined: Result<NamedType, _> = match &declaration.definition {
                _ if component.len() > 1 || mentions[place].contains(&place) => {
                    Err("is defined in terms of itself")
                }
                Definition::Subtype(parent) => {
                    let (parent, _) = find(parent);
                    let subtype = self.types.add_subtype(name, &parent, self.in_library);
                    subtype.map(|it| (it, None)).ok_or("cannot be a subtype of a union")
                }
                Definition::Union(members) if members.len() == 1 => Ok(find(&members[0])),
                Definition::Union(members) => {
                    let members: Vec<Type> = members.iter().map(|member| find(member).0).collect();
                    let union = self.types.union(&members).map(|it| (it, None));
                    union.ok_or("mixes numbers and symbols, or records with anything")
                }
                Definition::Words(_) => Ok((self.word(), Some(first + place))),
                Definition::Record(_) | Definition::Branches(_) => {
                    let record = self.types.add_record(name, program.records.len() + records.len());
                    records.push((record.clone(), &declared[place]));
                    Ok((record, None))
                }
            };
            match defined {
                Ok(defined) => self.type_names.define(name, defined),
                Err(fault) => {
                    errors.push(Diagnostic::new(declaration.name.span, format!("`{name}` {fault}")))
                }
            }
        }
        // Fields come last, since a record may hold itself.
        records.into_iter().for_each(|(record, it)| self.add_branches(record, it, program, errors));
        if self.in_library {
            self.expr = self.type_names.get("Expr").map(|(expr, _)| expr.clone());
        }
    }

    /// The type of a word: `Word` if that is a symbol.
    fn word(&self) -> Type {
        let word = self.type_names.get("Word").map(|(word, _)| word.clone());
        word.filter(|word| self.types.root(word) == Type::symbol()).unwrap_or_else(Type::symbol)
    }

    fn name_types<'s>(
        &mut self,
        parts: &[Placed<'s, 'a>],
        errors: &mut Vec<Diagnostic>,
    ) -> Vec<Declared<'s, 'a>> {
        let mut declared = Vec::new();
        for &Placed { items, scope, .. } in parts {
            for declaration in &items.types {
                let Name { text, span } = declaration.name;
                let name = self.scopes.qualified(text, scope);
                if matches!(text, "number" | "symbol" | "float" | "unsigned") {
                    errors.push(Diagnostic::new(span, format!("`{text}` is built in")));
                } else if self.type_names.declare(&name, span, false, NamedType::default(), errors)
                {
                    declared.push(Declared { name, scope, declaration });
                }
            }
        }
        declared
    }

    /// For each type, those that must be defined before it.
    fn mentions(&self, declared: &[Declared<'_, 'a>]) -> Vec<Vec<usize>> {
        let places: HashMap<&str, usize> =
            declared.iter().map(|it| it.name.as_str()).zip(0..).collect();
        let place = |name: Name<'a>, scope| {
            let (name, scope) = self.scopes.substituted(name, scope);
            let mut names =
                self.scopes.outwards(scope).map(|(id, _)| self.scopes.qualified(name.text, id));
            names.find_map(|name| places.get(name.as_str()).copied())
        };
        let mentioned =
            |&Declared { ref name, scope, declaration }: &Declared<'_, 'a>| match &declaration
                .definition
            {
                Definition::Subtype(parent) => Vec::from_iter(place(*parent, scope)),
                Definition::Union(members) => {
                    members.iter().filter_map(|&it| place(it, scope)).collect()
                }
                Definition::Words(_) if name != "Word" => {
                    Vec::from_iter(places.get("Word").copied())
                }
                _ => Vec::new(),
            };
        declared.iter().map(mentioned).collect()
    }

    fn add_branches(
        &mut self,
        record: Type,
        &Declared { scope, declaration, .. }: &Declared<'_, 'a>,
        program: &mut Program,
        errors: &mut Vec<Diagnostic>,
    ) {
        let written: Vec<(Option<Name>, String, &[_])> = match &declaration.definition {
            Definition::Branches(branches) => (branches.iter())
                .map(|(name, fields)| {
                    (Some(*name), self.scopes.qualified(name.text, scope), &fields[..])
                })
                .collect(),
            Definition::Record(fields) => {
                vec![(None, NIL.into(), &[]), (None, BRACKETS.into(), fields)]
            }
            _ => Vec::new(),
        };
        let branch = |(name, tag, fields): (Option<Name>, String, _)| {
            let (fields, types) = self.columns(fields, scope, errors);
            if let Some(Name { span, .. }) = name {
                let (fields, of) = (types.clone(), record.clone());
                let branch = BranchType { tag: tag.clone(), fields, repeats: false, of };
                self.branches.declare(&tag, span, false, branch, errors);
            }
            (Branch { tag, fields }, types)
        };
        let (branches, types) = written.into_iter().map(branch).unzip();
        program.records.push(branches);
        self.field_types.push(types);
    }

    /// Adds a branch to a type of symbols.
    pub(super) fn add_new(
        &mut self,
        &(FunctorDeclaration { name, ref doc, ref parameters, result }, repeats): &(
            FunctorDeclaration<'a>,
            bool,
        ),
        scope: ScopeId,
        program: &mut Program,
        errors: &mut Vec<Diagnostic>,
    ) {
        let (parameters, fields) = self.columns(parameters, scope, errors);
        let (column, of) = self.typed_column("", result, scope, errors);
        if !matches!(column.kind, Kind::Entity | Kind::Symbol) {
            let message = "`.new` adds to a type of symbols, such as `Value` or `Block`";
            errors.push(Diagnostic::new(result.span, message));
        }
        let tag = self.scopes.qualified(name.text, scope);
        let branch = BranchType { tag: tag.clone(), fields, repeats, of };
        self.branches.declare(&tag, name.span, false, branch, errors);
        let signature = Signature { parameters, result: column, doc: doc.clone(), span: name.span };
        program.constructors.push(Constructor { tag, signature, repeats });
    }
}
