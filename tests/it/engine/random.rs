//! Random stratified programs, and an evaluator too simple to share the engine's faults.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;

pub type Rows = BTreeSet<Vec<i64>>;

const COMPARISONS: [&str; 6] = ["=", "!=", "<", "<=", ">", ">="];
const FOLDS: [&str; 4] = ["count", "sum", "min", "max"];
const STORED: usize = 3;
/// Relations come in groups of this many that may depend on each other.
const GROUP: usize = 2;

/// What a program's facts are made of.
pub struct Scale<'a> {
    pub values: &'a [i64],
    /// At most, for each arity from 1.
    pub rows: [usize; STORED],
}

#[derive(Clone, Copy)]
enum Term {
    Variable(usize),
    Number(i64),
    Wildcard,
}

struct Atom(usize, Vec<Term>);

enum Literal {
    Holds(Atom),
    Absent(Atom),
    Compare(Term, &'static str, Term),
    /// `result = (left + right) % 7`
    Mix(usize, Term, Term),
    Aggregate {
        result: usize,
        fold: &'static str,
        value: Term,
        body: Vec<Literal>,
    },
}

struct Rule {
    head: Atom,
    /// In an order that binds each variable before its use.
    body: Vec<Literal>,
}

pub struct Program {
    arities: Vec<usize>,
    facts: Vec<Rows>,
    rules: Vec<Rule>,
}

/// The variables of the rule being made.
struct Scope<'a> {
    rng: &'a mut Rng,
    values: &'a [i64],
    arities: &'a [usize],
    bound: Vec<usize>,
    next: usize,
}

impl Scope<'_> {
    fn fresh(&mut self) -> usize {
        self.bound.push(self.next);
        self.next += 1;
        self.next - 1
    }

    fn known(&mut self) -> Term {
        match self.rng.choice(self.bound.iter().copied()) {
            Some(variable) if self.rng.u8(..8) > 0 => Term::Variable(variable),
            _ => Term::Number(*self.rng.choice(self.values).unwrap()),
        }
    }

    fn atom(&mut self, below: usize, may_bind: bool) -> Atom {
        let relation = self.rng.usize(..below);
        let arity = self.arities[relation];
        let term = |_| match self.rng.u8(..10) {
            0 => Term::Wildcard,
            1..=5 if may_bind => Term::Variable(self.fresh()),
            _ if may_bind && self.bound.is_empty() => Term::Variable(self.fresh()),
            _ => self.known(),
        };
        Atom(relation, (0..arity).map(term).collect())
    }

    fn comparison(&mut self) -> Literal {
        Literal::Compare(self.known(), self.rng.choice(COMPARISONS).unwrap(), self.known())
    }

    fn aggregate(&mut self, below: usize) -> Literal {
        let outer = self.bound.len();
        let mut body: Vec<_> =
            (0..self.rng.usize(1..=2)).map(|_| Literal::Holds(self.atom(below, true))).collect();
        // Soufflé lets a wildcard tell matches apart only in a lone atom.
        if let [Literal::Holds(first), Literal::Holds(second)] = &mut body[..] {
            for term in
                first.1.iter_mut().chain(&mut second.1).filter(|it| matches!(it, Term::Wildcard))
            {
                *term = Term::Variable(self.fresh());
            }
        }
        let local = self.rng.choice(self.bound[outer..].iter().copied());
        let value = local.map_or(Term::Number(1), Term::Variable);
        if self.rng.bool() {
            body.push(Literal::Compare(value, self.rng.choice(COMPARISONS).unwrap(), self.known()));
        }
        self.bound.truncate(outer);
        let fold = self.rng.choice(FOLDS).unwrap();
        Literal::Aggregate { result: self.fresh(), fold, value, body }
    }

    fn rule(mut self, head: usize) -> Rule {
        let lower = STORED + (head - STORED) / GROUP * GROUP;
        let mut body = vec![Literal::Holds(self.atom(lower + GROUP, true))];
        for _ in 0..self.rng.usize(..=3) {
            body.push(match self.rng.u8(..8) {
                0..=3 => Literal::Holds(self.atom(lower + GROUP, true)),
                4 => Literal::Absent(self.atom(lower, false)),
                5 => self.comparison(),
                6 => {
                    let (left, right) = (self.known(), self.known());
                    Literal::Mix(self.fresh(), left, right)
                }
                _ => self.aggregate(STORED),
            });
        }
        Rule { head: Atom(head, (0..self.arities[head]).map(|_| self.known()).collect()), body }
    }
}

impl Program {
    pub fn generate(rng: &mut Rng, &Scale { values, rows }: &Scale<'_>) -> Self {
        let arity = |relation| if relation < STORED { relation + 1 } else { rng.usize(0..=3) };
        let arities: Vec<usize> = (0..STORED + 2 * GROUP).map(arity).collect();
        let mut facts = vec![Rows::new(); arities.len()];
        let mut rules = Vec::new();
        for (relation, &arity) in arities.iter().enumerate() {
            for _ in
                0..if relation < STORED { rng.usize(..=rows[relation]) } else { rng.usize(..2) }
            {
                facts[relation].insert((0..arity).map(|_| *rng.choice(values).unwrap()).collect());
            }
            for _ in 0..if relation < STORED { 0 } else { rng.usize(1..=3) } {
                rules.push(
                    Scope { rng, values, arities: &arities, bound: Vec::new(), next: 0 }
                        .rule(relation),
                );
            }
        }
        Self { arities, facts, rules }
    }

    /// The program, with `prefix` before each relation's number and each body shuffled.
    pub fn text(&self, prefix: &str, rng: &mut Rng) -> String {
        let mut text = String::new();
        for (relation, &arity) in self.arities.iter().enumerate() {
            let columns: Vec<_> = (0..arity).map(|column| format!("c{column}: number")).collect();
            let name = format!("{prefix}{relation}");
            writeln!(text, ".decl {name}({})\n.output {name}", columns.join(", ")).unwrap();
            for row in &self.facts[relation] {
                let fact = Atom(relation, row.iter().copied().map(Term::Number).collect());
                writeln!(text, "{}.", fact.text(prefix)).unwrap();
            }
        }
        for rule in &self.rules {
            writeln!(text, "{} :- {}.", rule.head.text(prefix), body_text(&rule.body, prefix, rng))
                .unwrap();
        }
        text
    }

    /// Every relation's rows, by running each group's rules on everything until nothing is new.
    /// It gives up after reading `fuel` rows.
    pub fn evaluate(&self, mut fuel: usize) -> Option<Vec<Rows>> {
        let mut relations = self.facts.clone();
        for group in
            self.rules.chunk_by(|a, b| (a.head.0 - STORED) / GROUP == (b.head.0 - STORED) / GROUP)
        {
            let mut grew = true;
            while std::mem::take(&mut grew) {
                for Rule { head: Atom(relation, terms), body } in group {
                    for bindings in matches(body, [None; 32], &relations, &mut fuel)? {
                        let row = terms.iter().map(|term| term.value(&bindings).unwrap());
                        grew |= relations[*relation].insert(row.collect());
                    }
                }
            }
        }
        Some(relations)
    }
}

type Bindings = [Option<i64>; 32];

impl Term {
    fn value(self, bindings: &Bindings) -> Option<i64> {
        match self {
            Term::Variable(variable) => bindings[variable],
            Term::Number(number) => Some(number),
            Term::Wildcard => None,
        }
    }

    fn text(&self) -> String {
        match self {
            Term::Variable(variable) => format!("V{variable}"),
            Term::Number(number) => number.to_string(),
            Term::Wildcard => "_".into(),
        }
    }
}

impl Atom {
    fn text(&self, prefix: &str) -> String {
        let terms: Vec<_> = self.1.iter().map(Term::text).collect();
        format!("{prefix}{}({})", self.0, terms.join(", "))
    }

    fn matches(&self, bindings: Bindings, relations: &[Rows]) -> Vec<Bindings> {
        let unify = |row: &Vec<i64>| {
            let mut bindings = bindings;
            for (term, &cell) in self.1.iter().zip(row) {
                match (term.value(&bindings), term) {
                    (Some(value), _) if value != cell => return None,
                    (None, Term::Variable(variable)) => bindings[*variable] = Some(cell),
                    _ => {}
                }
            }
            Some(bindings)
        };
        relations[self.0].iter().filter_map(unify).collect()
    }
}

fn body_text(body: &[Literal], prefix: &str, rng: &mut Rng) -> String {
    let text = |literal: &Literal| match literal {
        Literal::Holds(atom) => atom.text(prefix),
        Literal::Absent(atom) => format!("!{}", atom.text(prefix)),
        Literal::Compare(left, sign, right) => format!("{} {sign} {}", left.text(), right.text()),
        Literal::Mix(result, left, right) => {
            format!("V{result} = ({} + {}) % 7", left.text(), right.text())
        }
        Literal::Aggregate { result, fold, value, body } => {
            let value = if *fold == "count" { String::new() } else { value.text() };
            format!("V{result} = {fold} {value} : {{ {} }}", body_text(body, prefix, rng))
        }
    };
    let mut literals: Vec<String> = body.iter().map(text).collect();
    rng.shuffle(&mut literals);
    literals.join(", ")
}

fn matches(
    body: &[Literal],
    bindings: Bindings,
    relations: &[Rows],
    fuel: &mut usize,
) -> Option<Vec<Bindings>> {
    let Some((literal, rest)) = body.split_first() else { return Some(vec![bindings]) };
    if let Literal::Holds(atom) | Literal::Absent(atom) = literal {
        *fuel = fuel.checked_sub(relations[atom.0].len())?;
    }
    let value = |term: &Term| term.value(&bindings).unwrap();
    let keep = |holds: bool| Vec::from_iter(holds.then_some(bindings));
    let bind = |variable: usize, number: Option<i64>| {
        let mut bindings = bindings;
        bindings[variable] = number;
        Vec::from_iter(number.map(|_| bindings))
    };
    let extended = match literal {
        Literal::Holds(atom) => atom.matches(bindings, relations),
        Literal::Absent(atom) => keep(atom.matches(bindings, relations).is_empty()),
        Literal::Compare(left, sign, right) => keep(match value(left).cmp(&value(right)) {
            std::cmp::Ordering::Less => ["!=", "<", "<="].contains(sign),
            std::cmp::Ordering::Equal => ["=", "<=", ">="].contains(sign),
            std::cmp::Ordering::Greater => ["!=", ">", ">="].contains(sign),
        }),
        Literal::Mix(result, left, right) => bind(*result, Some((value(left) + value(right)) % 7)),
        Literal::Aggregate { result, fold, value, body } => {
            let found = matches(body, bindings, relations, fuel)?;
            let values = found.iter().map(|bindings| value.value(bindings).unwrap());
            let total = match *fold {
                "count" => Some(found.len() as i64),
                "sum" => Some(values.sum()),
                "min" => values.min(),
                _ => values.max(),
            };
            bind(*result, total)
        }
    };
    let mut found = Vec::new();
    for bindings in extended {
        found.extend(matches(rest, bindings, relations, fuel)?);
    }
    Some(found)
}
