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
    None(Vec<Literal>),
    ForAll(Vec<Literal>, Vec<Literal>),
    Only(usize, Vec<Literal>),
    /// `if condition { result = then } else { result = otherwise }`
    If {
        condition: Vec<Literal>,
        result: usize,
        then: Term,
        otherwise: Term,
    },
    Member(Term, Vec<Term>),
    /// `result = range(from % 5, to % 5)`
    Range(usize, Term, Term),
    /// `[first, second] = min [left, right] : { body }`
    LeastPair([usize; 2], [Term; 2], Vec<Literal>),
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

    /// Its variables stay in scope.
    fn inner_body(&mut self, below: usize) -> Vec<Literal> {
        let mut body = vec![Literal::Holds(self.atom(below, true))];
        match self.rng.u8(..4) {
            0 => body.push(self.comparison()),
            1 => body.push(Literal::Absent(self.atom(below, false))),
            _ => {}
        }
        body
    }

    fn quantified(&mut self, below: usize) -> Literal {
        let outer = self.bound.len();
        let body = self.inner_body(below);
        let (own, inner) =
            (self.rng.choice(self.bound[outer..].iter().copied()), [self.known(), self.known()]);
        let conclusion = self.inner_body(below);
        self.bound.truncate(outer);
        let (one, other) = (self.known(), self.known());
        match (self.rng.u8(..8), own) {
            (0, _) => Literal::None(body),
            (1 | 2, Some(own)) => {
                self.bound.push(own);
                Literal::Only(own, body)
            }
            (3, _) => Literal::If {
                condition: body,
                result: self.fresh(),
                then: inner[0],
                otherwise: one,
            },
            (4, _) => {
                let subject =
                    if self.rng.bool() { self.known() } else { Term::Variable(self.fresh()) };
                Literal::Member(subject, vec![one, other, Term::Number(1)])
            }
            (5, _) => Literal::Range(self.fresh(), one, other),
            (6, _) => Literal::LeastPair([self.fresh(), self.fresh()], inner, body),
            _ => Literal::ForAll(body, conclusion),
        }
    }

    fn rule(mut self, head: usize) -> Rule {
        let lower = STORED + (head - STORED) / GROUP * GROUP;
        let mut body = vec![Literal::Holds(self.atom(lower + GROUP, true))];
        for _ in 0..self.rng.usize(..=3) {
            body.push(match self.rng.u8(..11) {
                0..=3 => Literal::Holds(self.atom(lower + GROUP, true)),
                4 => Literal::Absent(self.atom(lower, false)),
                5 => self.comparison(),
                6 => {
                    let (left, right) = (self.known(), self.known());
                    Literal::Mix(self.fresh(), left, right)
                }
                7 => self.aggregate(STORED),
                _ => self.quantified(lower),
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
        let mut text = format!(".type {prefix}Pair = [left: number, right: number]\n");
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
                    for bindings in matches(body, [None; 48], &relations, &mut fuel)? {
                        let row = terms.iter().map(|term| term.value(&bindings).unwrap());
                        grew |= relations[*relation].insert(row.collect());
                    }
                }
            }
        }
        Some(relations)
    }
}

type Bindings = [Option<i64>; 48];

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

    /// The same, with the columns by name, last first, and none for a wildcard.
    fn text_by_name(&self, prefix: &str) -> String {
        let given = self.1.iter().enumerate().rev().filter(|it| !matches!(it.1, Term::Wildcard));
        let terms: String =
            given.map(|(column, term)| format!("c{column}: {}, ", term.text())).collect();
        format!("{prefix}{}({terms}..)", self.0)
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
        Literal::Holds(atom) if rng.u8(..4) == 0 => atom.text_by_name(prefix),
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
        Literal::None(body) => format!("none {{ {} }}", body_text(body, prefix, rng)),
        Literal::ForAll(body, conclusion) => {
            let [body, conclusion] = [body, conclusion].map(|it| body_text(it, prefix, rng));
            format!("forall {{ {body} }} => {{ {conclusion} }}")
        }
        Literal::Only(own, body) => format!("only V{own} : {{ {} }}", body_text(body, prefix, rng)),
        Literal::If { condition, result, then, otherwise } => {
            let (condition, then, otherwise) =
                (body_text(condition, prefix, rng), then.text(), otherwise.text());
            format!("if {condition} {{ V{result} = {then} }} else {{ V{result} = {otherwise} }}")
        }
        Literal::Member(subject, members) => {
            format!(
                "{} in {{{}}}",
                subject.text(),
                Vec::from_iter(members.iter().map(Term::text)).join(", ")
            )
        }
        Literal::Range(result, from, to) => {
            format!("V{result} = range({} % 5, {} % 5)", from.text(), to.text())
        }
        Literal::LeastPair([first, second], [left, right], body) => {
            let (pair, body) =
                (format!("[{}, {}]", left.text(), right.text()), body_text(body, prefix, rng));
            format!(
                "[V{first}, V{second}] = min Pair{first} : {{ {body}, Pair{first} = as({pair}, {prefix}Pair) }}"
            )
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
        Literal::None(body) => keep(matches(body, bindings, relations, fuel)?.is_empty()),
        Literal::ForAll(body, conclusion) => {
            let mut holds = true;
            for found in matches(body, bindings, relations, fuel)? {
                holds &= !matches(conclusion, found, relations, fuel)?.is_empty();
            }
            keep(holds)
        }
        Literal::Only(own, body) => {
            let values: BTreeSet<_> =
                matches(body, bindings, relations, fuel)?.iter().map(|it| it[*own]).collect();
            bind(*own, values.first().copied().flatten().filter(|_| values.len() == 1))
        }
        Literal::If { condition, result, then, otherwise } => {
            match &matches(condition, bindings, relations, fuel)?[..] {
                [] => bind(*result, Some(value(otherwise))),
                found => found.iter().flat_map(|it| bind(*result, then.value(it))).collect(),
            }
        }
        Literal::Member(subject, members) => match (subject.value(&bindings), subject) {
            (None, Term::Variable(own)) => {
                members.iter().flat_map(|it| bind(*own, Some(value(it)))).collect()
            }
            (known, _) => keep(members.iter().any(|member| Some(value(member)) == known)),
        },
        Literal::Range(result, from, to) => {
            let (from, to) = (value(from) % 5, value(to) % 5);
            (from..to).chain(to + 1..=from).flat_map(|it| bind(*result, Some(it))).collect()
        }
        Literal::LeastPair([first, second], pair, body) => {
            let least = matches(body, bindings, relations, fuel)?
                .iter()
                .map(|it| pair.map(|term| term.value(it)))
                .min();
            let mut bindings = bindings;
            [bindings[*first], bindings[*second]] = least.unwrap_or_default();
            Vec::from_iter(least.map(|_| bindings))
        }
    };
    let mut found = Vec::new();
    for bindings in extended {
        found.extend(matches(rest, bindings, relations, fuel)?);
    }
    Some(found)
}
