//! From the text of rule files to a checked program.

use super::alternatives::{Signed, alternatives_of, variables_of};
use super::components::{Placed, instantiate};
use super::declarations::Declarations;
use super::diagnostic::{Diagnostic, tidy};
use super::lower::{Context, Head, lower};
use super::names::{ScopeId, TOP};
use super::program::{MAX_ARITY, Program, Relation, Source};
use super::subsumption::Subsumptions;
use super::syntax::{Clause, ClauseKind, Items, Name};
use super::types::Type;
use super::{demand, equivalence, lints, parser, private, projections, strata, words};

pub struct Compiled {
    /// If there are errors, only its sources mean anything.
    pub program: Program,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

/// The files of a program. Each layer sees those before it, and may hide their names.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Layers {
    pub library: Vec<Source>,
    /// One of the library's rewrites. It counts as part of the library.
    pub rewrite: Vec<Source>,
    pub user: Vec<Source>,
}

impl Layers {
    /// The place of the user's first file among the program's sources.
    pub fn first_user(&self) -> usize {
        self.library.len() + self.rewrite.len()
    }
}

/// Compiles the layers, and a query over them. They are the program's sources in that order.
/// The query's answers are the only output.
pub fn compile(files: Layers, query: Option<Source>) -> Compiled {
    let (first_rewrite, first_user) = (files.library.len(), files.first_user());
    let query_source = first_user + files.user.len();
    let sources = [files.library, files.rewrite, files.user].into_iter().flatten();
    let sources: Vec<Source> = sources.chain(query).collect();
    let mut compiler = Compiler {
        declarations: Declarations::new(),
        program: Program::default(),
        subsumptions: Subsumptions::default(),
        errors: Vec::new(),
        warnings: Vec::new(),
    };
    let mut layers = Vec::new();
    let ranges = [0..first_rewrite, first_rewrite..first_user, first_user..query_source];
    for files in ranges.into_iter().filter(|it| !it.is_empty()) {
        let (mut items, in_library) = (Items::default(), files.start < first_user);
        for file in files {
            parser::parse_file(&sources[file].text, file, &mut items, &mut compiler.errors);
        }
        let parts =
            instantiate(&items, &layers, &mut compiler.declarations.scopes, &mut compiler.errors);
        compiler.add_layer(&parts, in_library);
        layers.push(items);
    }
    if let Some(query) = sources.get(query_source) {
        match parser::parse_query(&query.text, query_source) {
            Ok(clause) => compiler.add_query(&clause),
            Err(error) => compiler.errors.push(*error),
        }
    }
    let Compiler { mut program, subsumptions, mut errors, mut warnings, .. } = compiler;
    (program.sources, program.first_rewrite, program.first_user) =
        (sources, first_rewrite, first_user);
    program.strata = strata::stratify(&program, &mut errors);
    // A faulty rule leaves a gap, which would look like more faults.
    if errors.is_empty() {
        lints::check_program(&program, &mut warnings);
        lints::check_use_of_library(&program, &mut warnings);
        words::check(&program, &mut warnings);
        subsumptions.separate(&mut program);
        for fault in demand::feed(&mut program) {
            if fault.is_urgent { warnings.push(fault) } else { errors.push(fault) }
        }
        projections::add_projections(&mut program);
        program.strata = strata::stratify(&program, &mut errors);
    }
    tidy(&mut errors);
    tidy(&mut warnings);
    Compiled { program, errors, warnings }
}

struct Compiler<'a> {
    declarations: Declarations<'a>,
    program: Program,
    subsumptions: Subsumptions,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl<'a> Compiler<'a> {
    /// Only the topmost layer says what is output.
    fn forget_outputs(&mut self) {
        for relation in &mut self.program.relations {
            (relation.is_output, relation.prints_size) = (false, false);
            relation.output_files.clear();
        }
    }

    fn add_layer(&mut self, parts: &[Placed<'_, 'a>], in_library: bool) {
        self.forget_outputs();
        let Self { declarations, program, errors, .. } = self;
        declarations.add_layer(parts, in_library, program, errors);
        private::declare(parts, declarations, program, errors);
        declarations.qualify(parts, program, errors);
        for part in parts {
            equivalence::add_rules(part, &self.declarations, &mut self.program, &mut self.errors);
            part.items
                .clauses
                .iter()
                .for_each(|it| self.add_clause(it, part.scope, &part.overridden));
        }
    }

    fn add_clause(&mut self, clause: &Clause<'a>, instance: ScopeId, overridden: &[&str]) {
        let Self { declarations, program, subsumptions, errors, warnings } = self;
        let error_count = errors.len();
        let kept = clause.heads.iter().filter(|head| !overridden.contains(&head.name.text));
        let heads = kept.filter_map(|head| match &clause.kind {
            ClauseKind::Plain => Some(Head::Atom(head)),
            ClauseKind::Private => Some(Head::Declaring(head)),
            ClauseKind::SubsumedBy(other) => {
                let subsumed =
                    subsumptions.subsumed_of(head.name, instance, declarations, program, errors);
                Some(Head::Subsumed(subsumed?, [head, other]))
            }
        });
        let heads: Vec<Head> = heads.collect();
        for premises in alternatives_of(clause, errors) {
            for &head in &heads {
                let context = Context { declarations, program, instance };
                let lowered = lower(context, head, &premises, clause.span, errors);
                program.rules.extend(lowered.map(|lowered| lowered.rule));
            }
        }
        if errors.len() == error_count {
            lints::check_clause(clause, warnings);
        }
    }

    fn add_query(&mut self, query: &Clause<'a>) {
        self.forget_outputs();
        let Self { declarations, program, errors, .. } = self;
        declarations.relations.begin_layer(&[]);
        let alternatives = alternatives_of(query, errors);
        let names = answered_variables(&alternatives);
        if names.len() > MAX_ARITY {
            let message = format!("a query may have at most {MAX_ARITY} variables");
            return errors.push(Diagnostic::new(query.span, message));
        }
        let head = Head::Answer(program.relations.len(), &names);
        let mut types: Vec<Vec<Type>> = vec![Vec::new(); names.len()];
        for premises in alternatives {
            let context = Context { declarations, program, instance: TOP };
            if let Some(lowered) = lower(context, head, &premises, query.span, errors) {
                types.iter_mut().zip(lowered.types).for_each(|(all, one)| all.push(one));
                program.rules.push(lowered.rule);
            }
        }
        let column = |(name, types): (&Name, Vec<Type>)| {
            declarations.column(name.text, &declarations.types.union(&types).unwrap_or_default())
        };
        let answers =
            Relation::new("query", names.iter().zip(types).map(column).collect(), query.span);
        program.relations.push(Relation { is_output: true, ..answers });
    }
}

/// The variables that every alternative names, in written order, except those like `_Hidden`.
fn answered_variables<'a>(alternatives: &[Vec<Signed<'_, 'a>>]) -> Vec<Name<'a>> {
    let mut named = alternatives.iter().map(|premises| variables_of(premises));
    let mut answered = named.next().unwrap_or_default();
    let mut seen = std::collections::HashSet::new();
    answered.retain(|name| !name.text.starts_with('_') && seen.insert(name.text));
    for names in named {
        answered.retain(|name| names.iter().any(|other| other.text == name.text));
    }
    answered
}
