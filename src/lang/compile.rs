//! From the text of rule files to a checked program.

use super::alternatives::{MAX_ALTERNATIVES, Signed, alternatives, variables_of};
use super::declarations::Declarations;
use super::diagnostic::{Diagnostic, tidy};
use super::lower::{Head, lower};
use super::program::{MAX_ARITY, Program, Relation, Source};
use super::syntax::{Clause, Items, Name};
use super::types::Type;
use super::{lints, parser, projections, strata};

pub struct Compiled {
    /// If there are errors, only its sources mean anything.
    pub program: Program,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

/// Compiles the library, the user's files over it, and a query over both. They are the
/// program's sources in that order. The query's answers are the only output.
pub fn compile(library: Vec<Source>, user: Vec<Source>, query: Option<Source>) -> Compiled {
    let layers = [0..library.len(), library.len()..library.len() + user.len()];
    let sources: Vec<Source> = library.into_iter().chain(user).chain(query).collect();
    let mut compiler = Compiler {
        declarations: Declarations::new(),
        program: Program::default(),
        errors: Vec::new(),
        warnings: Vec::new(),
    };
    for (layer, files) in layers.iter().enumerate().filter(|(_, files)| !files.is_empty()) {
        let mut items = Items::default();
        for file in files.clone() {
            parser::parse_file(&sources[file].text, file, &mut items, &mut compiler.errors);
        }
        compiler.forget_outputs();
        let Compiler { declarations, program, errors, .. } = &mut compiler;
        declarations.add_layer(&items, layer == 0, program, errors);
        items.clauses.iter().for_each(|clause| compiler.add_clause(clause));
    }
    if let Some(query) = sources.get(layers[1].end) {
        compiler.forget_outputs();
        match parser::parse_query(&query.text, layers[1].end) {
            Ok(clause) => compiler.add_query(&clause),
            Err(error) => compiler.errors.push(*error),
        }
    }
    let Compiler { mut program, mut errors, mut warnings, .. } = compiler;
    program.sources = sources;
    program.strata = strata::stratify(&program, &mut errors);
    // A faulty rule leaves a gap, which would look like more faults.
    if errors.is_empty() {
        lints::check_program(&program, &mut warnings);
        lints::check_use_of_library(&program, layers[1].start, &mut warnings);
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
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl<'a> Compiler<'a> {
    /// Only the topmost layer says what is output.
    fn forget_outputs(&mut self) {
        for relation in &mut self.program.relations {
            (relation.is_output, relation.prints_size) = (false, false);
        }
    }

    fn alternatives<'s>(&mut self, clause: &'s Clause<'a>) -> Vec<Vec<Signed<'s, 'a>>> {
        let found = alternatives(&clause.body);
        found.filter(|it| it.len() * clause.heads.len() <= MAX_ALTERNATIVES).unwrap_or_else(|| {
            let message = format!("this clause stands for more than {MAX_ALTERNATIVES} rules");
            let help = "give some of its disjunctions a relation of their own";
            self.errors.push(Diagnostic::new(clause.span, message).with_help(help));
            Vec::new()
        })
    }

    fn add_clause(&mut self, clause: &Clause<'a>) {
        let error_count = self.errors.len();
        for premises in self.alternatives(clause) {
            for head in clause.heads.iter().map(Head::Atom) {
                let Self { declarations, program, errors, .. } = self;
                let lowered = lower(declarations, program, head, &premises, clause.span, errors);
                program.rules.extend(lowered.map(|lowered| lowered.rule));
            }
        }
        if self.errors.len() == error_count {
            lints::check_clause(clause, &mut self.warnings);
        }
    }

    fn add_query(&mut self, query: &Clause<'a>) {
        let alternatives = self.alternatives(query);
        let names = answered_variables(&alternatives);
        if names.len() > MAX_ARITY {
            let message = format!("a query may have at most {MAX_ARITY} variables");
            return self.errors.push(Diagnostic::new(query.span, message));
        }
        let Self { declarations, program, errors, .. } = self;
        let head = Head::Answer(program.relations.len(), &names);
        let mut types: Vec<Vec<Type>> = vec![Vec::new(); names.len()];
        for premises in alternatives {
            if let Some(lowered) = lower(declarations, program, head, &premises, query.span, errors)
            {
                // The head's variables are numbered first.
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
