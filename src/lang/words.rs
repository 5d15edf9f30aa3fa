//! Finds the words that can never match: `opcode(Inst, "laod")`.
//!
//! A fact's column has the words of its type, if that lists them. A derived column has those that
//! its rules can put there, so most sets need no declaring.

use std::collections::{BTreeSet, HashMap};
use std::slice::from_ref;

use super::diagnostic::{Diagnostic, closest};
use super::program::{
    Builtin, Column, Comparison, Condition, Functor, Kind, Literal, Program, Relation, RelationId,
    Rule, Span, Term, Variable, all_literals,
};

const ONE_OF: Functor = Functor::Builtin(Builtin::OneOf);

/// `None` is any word at all.
type Words<'p> = Option<BTreeSet<&'p str>>;

/// For each word at each place, its warning. It has none if some alternative of its clause can
/// match it.
type Findings = HashMap<(Span, String), Option<Diagnostic>>;

struct Vocabularies<'p> {
    program: &'p Program,
    /// By relation and column.
    columns: Vec<Vec<Words<'p>>>,
}

pub fn check(program: &Program, warnings: &mut Vec<Diagnostic>) {
    let vocabularies = Vocabularies::infer(program);
    let findings = &mut Findings::new();
    for rule in &program.rules {
        vocabularies.check_body(&rule.body, &[], findings);
        // A program may add words to the library's sets.
        let head = &program.relations[rule.head.relation];
        if head.in_library == (rule.span.source < program.first_user) {
            for (term, column) in rule.head.terms.iter().zip(&head.columns) {
                check_declared(term, column, program, rule.span, findings);
            }
        }
    }
    warnings.extend(findings.drain().filter_map(|(_, warning)| warning));
}

/// The words that a column can hold. There are none if it can hold any.
pub fn words_of(program: &Program, relation: RelationId, column: usize) -> BTreeSet<&str> {
    Vocabularies::infer(program).columns[relation][column].take().unwrap_or_default()
}

fn declared<'p>(program: &'p Program, column: &Column) -> Words<'p> {
    Some(program.types[column.vocabulary?].words.iter().map(String::as_str).collect())
}

fn check_declared(
    term: &Term,
    column: &Column,
    program: &Program,
    span: Span,
    findings: &mut Findings,
) {
    if let Some(vocabulary) = column.vocabulary {
        let owner = format!("`{}`", program.types[vocabulary].name);
        check_word(term, &declared(program, column), &owner, span, findings);
    }
}

fn check_word(term: &Term, words: &Words, owner: &str, span: Span, findings: &mut Findings) {
    const MOST_LISTED: usize = 12;
    let Term::Text(word) = term else { return };
    let place = (span, word.clone());
    let Some(words) = words.as_ref().filter(|it| !it.is_empty() && !it.contains(word.as_str()))
    else {
        return drop(findings.insert(place, None));
    };
    let mut warning = Diagnostic::new(span, format!("{word:?} is not among the words of {owner}"));
    if words.len() <= MOST_LISTED {
        let listed: Vec<String> = words.iter().map(|word| format!("{word:?}")).collect();
        warning = warning.with_help(format!("they are {}", listed.join(", ")));
    }
    let warning = warning.suggesting(closest(word, words.iter().copied()));
    findings.entry(place).or_insert(Some(Diagnostic { is_urgent: true, ..warning }));
}

impl<'p> Vocabularies<'p> {
    fn infer(program: &'p Program) -> Self {
        let start = |relation: &Relation, column: &Column| {
            let holds_words =
                column.type_name == "Word" || relation.is_private && column.kind == Kind::Symbol;
            declared(program, column)
                .or_else(|| (holds_words && !relation.is_input).then(BTreeSet::new))
        };
        let columns = program
            .relations
            .iter()
            .map(|it| it.columns.iter().map(|column| start(it, column)).collect());
        let mut vocabularies = Self { program, columns: columns.collect() };
        let mut rules_of = vec![Vec::new(); program.relations.len()];
        program.rules.iter().for_each(|rule| rules_of[rule.head.relation].push(rule));
        for stratum in &program.strata {
            let rules = || stratum.iter().flat_map(|&relation| &rules_of[relation]);
            while rules().filter(|rule| vocabularies.add(rule)).count() > 0 {}
        }
        vocabularies
    }

    /// Whether the rule gave its head more words.
    fn add(&mut self, rule: &'p Rule) -> bool {
        let mut has_grown = false;
        for (column, term) in rule.head.terms.iter().enumerate() {
            let Some(before) = self.columns[rule.head.relation][column].as_ref().map(BTreeSet::len)
            else {
                continue;
            };
            let more = self.of_term(term, &rule.body);
            let words = &mut self.columns[rule.head.relation][column];
            *words = words.take().zip(more).map(|(mut words, more)| {
                words.extend(more);
                words
            });
            has_grown |= words.as_ref().map(BTreeSet::len) != Some(before);
        }
        has_grown
    }

    fn of_term(&self, term: &'p Term, body: &'p [Literal]) -> Words<'p> {
        let Term::Variable(variable) = *term else {
            return if let Term::Text(word) = term { Some([word.as_str()].into()) } else { None };
        };
        // One step along `=` is as far as rules go in practice.
        let equals = body.iter().filter_map(|literal| match &literal.condition {
            Condition::Compare(left, Comparison::Equal, other) if left == term => {
                Some(from_ref(other))
            }
            Condition::Compare(other, Comparison::Equal, right) if right == term => {
                Some(from_ref(other))
            }
            Condition::Call { functor: ONE_OF, arguments, result } if result == term => {
                Some(&arguments[..])
            }
            _ => None,
        });
        let of_equal = |other: &'p Term| match other.variable() {
            Some(other) => self.of_variable(other, body),
            None => self.of_term(other, body),
        };
        let of_any = |others: &'p [Term]| {
            others.iter().try_fold(BTreeSet::new(), |all, other| Some(&all | &of_equal(other)?))
        };
        common(equals.map(of_any).chain([self.of_variable(variable, body)]))
    }

    /// The words that atoms and functors can give a variable.
    fn of_variable(&self, variable: Variable, body: &[Literal]) -> Words<'p> {
        let mut sets = Vec::new();
        for literal in body {
            match &literal.condition {
                Condition::Holds(atom) => {
                    let columns = atom.terms.iter().zip(&self.columns[atom.relation]);
                    sets.extend(
                        columns
                            .filter(|it| it.0.variable() == Some(variable))
                            .map(|it| it.1.clone()),
                    );
                }
                &Condition::Call { functor: Functor::Declared(functor), ref result, .. }
                    if result.variable() == Some(variable) =>
                {
                    sets.push(declared(self.program, &self.program.signatures[functor].result));
                }
                _ => {}
            }
        }
        common(sets)
    }

    fn check_compared(
        &self,
        word: &Term,
        other: &Term,
        scopes: &[&[Literal]],
        span: Span,
        findings: &mut Findings,
    ) {
        if let Some(variable) = other.variable().filter(|_| is_word(word)) {
            let words = common(scopes.iter().map(|scope| self.of_variable(variable, scope)));
            check_word(word, &words, "this variable", span, findings);
        }
    }

    fn check_body(&self, body: &[Literal], around: &[&[Literal]], findings: &mut Findings) {
        let has_word = |literal: &Literal| match &literal.condition {
            Condition::Holds(atom) | Condition::Absent(atom) => atom.terms.iter().any(is_word),
            Condition::Compare(left, _, right) => is_word(left) || is_word(right),
            Condition::Call { arguments, .. } => arguments.iter().any(is_word),
            Condition::Aggregate(_) => false,
        };
        if !all_literals(body).any(has_word) {
            return;
        }
        let scopes = [around, &[body]].concat();
        for &Literal { ref condition, span } in body {
            match condition {
                Condition::Holds(atom) | Condition::Absent(atom) => {
                    let Relation { name, columns, .. } = &self.program.relations[atom.relation];
                    for (place, term) in atom.terms.iter().enumerate().filter(|it| is_word(it.1)) {
                        let owner = format!("`{name}` in the column `{}`", columns[place].name);
                        check_word(
                            term,
                            &self.columns[atom.relation][place],
                            &owner,
                            span,
                            findings,
                        );
                    }
                }
                Condition::Compare(left, Comparison::Equal | Comparison::NotEqual, right) => {
                    self.check_compared(left, right, &scopes, span, findings);
                    self.check_compared(right, left, &scopes, span, findings);
                }
                Condition::Call { functor: ONE_OF, arguments, result } => {
                    arguments
                        .iter()
                        .for_each(|it| self.check_compared(it, result, &scopes, span, findings));
                }
                &Condition::Call { functor: Functor::Declared(functor), ref arguments, .. } => {
                    for (term, parameter) in
                        arguments.iter().zip(&self.program.signatures[functor].parameters)
                    {
                        check_declared(term, parameter, self.program, span, findings);
                    }
                }
                Condition::Aggregate(aggregate) => {
                    self.check_body(&aggregate.body, &scopes, findings)
                }
                _ => {}
            }
        }
    }
}

fn is_word(term: &Term) -> bool {
    matches!(term, Term::Text(_))
}

fn common<'p>(sets: impl IntoIterator<Item = Words<'p>>) -> Words<'p> {
    sets.into_iter().flatten().reduce(|all, more| &all & &more)
}
