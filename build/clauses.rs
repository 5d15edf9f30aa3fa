//! Translates a rule into crepe's syntax. It shares nothing with the planner that it checks.
//!
//! crepe joins in written order, so the only planning here is to put off a literal until
//! its inputs are bound, and an atom until it shares a variable with those before it.

use std::collections::BTreeSet;

use crate::lang::{
    Aggregate, Atom, Comparison, Condition, Functor, Literal, Program, RelationId, Role, Rule, Term,
};

/// A part of a body, which crepe's clauses and plain Rust can both express.
enum Clause {
    /// Only in crepe.
    Atom(String),
    If(String),
    Let {
        pattern: String,
        value: String,
    },
    For {
        rows: String,
    },
}

pub struct Translator<'a> {
    program: &'a Program,
    /// The relations of the crepe program at hand. All others are finished.
    own: Vec<RelationId>,
    constants: Vec<Term>,
    bound: BTreeSet<usize>,
    /// Numbers the aggregates, and the names made for repeated variables.
    serial: usize,
}

/// Whether the runtime answers a relation from the control-flow graph.
fn is_computed(program: &Program, relation: RelationId) -> bool {
    matches!(program.relations[relation].name.as_str(), "reaches" | "dominates")
}

impl<'a> Translator<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, own: Vec::new(), constants: Vec::new(), bound: BTreeSet::new(), serial: 0 }
    }

    /// The code that lists what `constant(n)` stands for.
    pub fn constants_function(&self) -> String {
        let code = |term: &Term| match term {
            Term::Text(text) => format!("Term::Text({text:?}.into()), "),
            number => format!("Term::{number:?}, "),
        };
        let terms: String = self.constants.iter().map(code).collect();
        format!("pub fn constants() -> Vec<Term> {{ vec![{terms}] }}\n")
    }

    pub fn rule(&mut self, rule: &Rule, own: &[RelationId]) -> String {
        self.own = own.to_vec();
        self.bound.clear();
        let head = rule.head.relation;
        let mut body = format!("(is_needed({head}))");
        // crepe has no negation within a stratum. Admitting every row only costs time.
        let is_filtered = self.program.relations[head].role == Role::Admitted;
        for clause in self.body(if is_filtered { &rule.body[..1] } else { &rule.body }) {
            body += &match clause {
                Clause::Atom(atom) => format!(", {atom}"),
                Clause::If(test) => format!(", ({test})"),
                Clause::Let { pattern, value } => format!(", let {pattern} = {value}"),
                Clause::For { rows } => format!(", for row in {rows}"),
            };
        }
        let place = self.program.place(rule.span);
        format!("R{head}({}) <- {body}; // {place}\n", self.terms(&rule.head.terms))
    }

    fn body(&mut self, body: &[Literal]) -> Vec<Clause> {
        let mut open: Vec<&Condition> = body.iter().map(|literal| &literal.condition).collect();
        let mut clauses = Vec::new();
        while let Some(next) = (0..open.len()).min_by_key(|&at| self.lateness(open[at])) {
            match open.remove(next) {
                Condition::Holds(atom) => self.holds(atom, &mut clauses),
                Condition::Absent(atom) if !self.own.contains(&atom.relation) => {
                    clauses.push(Clause::If(format!("{}.next().is_none()", self.lookup(atom))));
                }
                Condition::Absent(Atom { relation, terms }) => {
                    clauses.push(Clause::Atom(format!("!R{relation}({})", self.terms(terms))));
                }
                Condition::Compare(left, comparison, right) => {
                    clauses.push(self.compare(left, *comparison, right))
                }
                Condition::Call { functor: Functor::Builtin(functor), arguments, result }
                    if functor.has_many_results() =>
                {
                    clauses.push(Clause::For {
                        rows: format!(
                            "results(Builtin::{functor:?}, &[{}])",
                            self.terms(arguments)
                        ),
                    });
                    clauses.push(self.result(result, "Some(row[0])".into()));
                }
                Condition::Call { functor, arguments, result } => {
                    let functor = match functor {
                        Functor::Builtin(builtin) => format!("Builtin(Builtin::{builtin:?})"),
                        declared => format!("{declared:?}"),
                    };
                    let value = format!("call(Functor::{functor}, &[{}])", self.terms(arguments));
                    clauses.push(self.result(result, value));
                }
                Condition::Aggregate(aggregate) => {
                    let value = self.aggregate(aggregate);
                    clauses.push(self.result(&aggregate.result, value));
                }
            }
        }
        clauses
    }

    /// The lowest goes next; among equals, the first written.
    fn lateness(&self, condition: &Condition) -> u8 {
        let all_known = |terms: &[Term]| terms.iter().all(|term| !self.is_free(term));
        let is_ready = match condition {
            Condition::Holds(atom) if !all_known(&atom.terms) => {
                let connects =
                    |term: &Term| matches!(term, Term::Variable(_)) && !self.is_free(term);
                let connected = atom.terms.iter().any(connects);
                return 1
                    + 2 * u8::from(!connected)
                    + u8::from(is_computed(self.program, atom.relation));
            }
            Condition::Holds(atom) | Condition::Absent(atom) => all_known(&atom.terms),
            Condition::Compare(left, Comparison::Equal, right) => {
                !self.is_free(left) || !self.is_free(right)
            }
            Condition::Compare(left, _, right) => !self.is_free(left) && !self.is_free(right),
            Condition::Call { arguments, .. } => all_known(arguments),
            Condition::Aggregate(aggregate) => {
                aggregate.group.iter().all(|it| self.bound.contains(it))
            }
        };
        if is_ready { 0 } else { u8::MAX }
    }

    fn holds(&mut self, atom: &Atom, clauses: &mut Vec<Clause>) {
        let is_native = self.own.contains(&atom.relation);
        let lookup = self.lookup(atom);
        let free: Vec<bool> = atom.terms.iter().map(|term| self.is_free(term)).collect();
        let (mut fields, mut after) = (Vec::new(), Vec::new());
        for (at, term) in atom.terms.iter().enumerate() {
            if !free[at] {
                fields.push(self.term(term));
            } else if !is_native {
                after.push(self.result(term, format!("Some(row[{at}])")));
            } else if self.is_free(term) {
                fields.push(self.bind(term));
            } else {
                // crepe cannot repeat a fresh variable in one atom.
                self.serial += 1;
                fields.push(format!("again{}", self.serial));
                after.push(self.result(term, format!("Some(again{})", self.serial)));
            }
        }
        clauses.push(match is_native {
            true => Clause::Atom(format!("R{}({})", atom.relation, fields.join(", "))),
            false => Clause::For { rows: lookup },
        });
        clauses.extend(after);
    }

    /// The code for an atom's rows in a finished or computed relation.
    fn lookup(&mut self, atom: &Atom) -> String {
        let column = |term: &Term| match *term == Term::Wildcard || self.is_free(term) {
            true => "None".to_string(),
            false => format!("Some({})", self.term(term)),
        };
        let pattern: Vec<String> = atom.terms.iter().map(column).collect();
        format!("matching({}, &[{}])", atom.relation, pattern.join(", "))
    }

    fn compare(&mut self, left: &Term, comparison: Comparison, right: &Term) -> Clause {
        let (left_code, right_code) = (self.term(left), self.term(right));
        if self.is_free(left) {
            self.result(left, format!("Some({right_code})"))
        } else if self.is_free(right) {
            self.result(right, format!("Some({left_code})"))
        } else {
            Clause::If(format!("compare({left_code}, Comparison::{comparison:?}, {right_code})"))
        }
    }

    fn aggregate(&mut self, aggregate: &Aggregate) -> String {
        let outside = self.bound.clone();
        let clauses = self.body(&aggregate.body);
        let innermost = format!("values.push({});", self.term(&aggregate.value));
        let loops = clauses.iter().rev().fold(innermost, |inner, clause| match clause {
            Clause::If(test) | Clause::Atom(test) => format!("if {test} {{ {inner} }}"),
            Clause::Let { pattern, value } => format!("if let {pattern} = {value} {{ {inner} }}"),
            Clause::For { rows } => format!("for row in {rows} {{ {inner} }}"),
        });
        self.bound = outside;
        self.serial += 1;
        let group: Vec<Term> = aggregate.group.iter().copied().map(Term::Variable).collect();
        let (site, fold, group) = (self.serial, aggregate.fold, self.terms(&group));
        format!("fold({site}, Fold::{fold:?}, &[{group}], &|values| {{ {loops} }})")
    }

    /// Binds a term to an optional value, or tests it against that.
    fn result(&mut self, term: &Term, value: String) -> Clause {
        if *term == Term::Wildcard || self.is_free(term) {
            Clause::Let { pattern: format!("Some({})", self.bind(term)), value }
        } else {
            Clause::If(format!("{value} == Some({})", self.term(term)))
        }
    }

    fn is_free(&self, term: &Term) -> bool {
        matches!(term, Term::Variable(variable) if !self.bound.contains(variable))
    }

    fn bind(&mut self, term: &Term) -> String {
        if let Term::Variable(variable) = term {
            self.bound.insert(*variable);
        }
        self.term(term)
    }

    fn terms(&mut self, terms: &[Term]) -> String {
        terms.iter().map(|term| self.term(term)).collect::<Vec<_>>().join(", ")
    }

    fn term(&mut self, term: &Term) -> String {
        match term {
            Term::Variable(variable) => format!("v{variable}"),
            Term::Wildcard => "_".into(),
            constant => {
                let known = self.constants.iter().position(|known| known == constant);
                let index = known.unwrap_or_else(|| {
                    self.constants.push(constant.clone());
                    self.constants.len() - 1
                });
                format!("constant({index})")
            }
        }
    }
}
