//! Prints expressions in LLVM's notation.

use std::cmp::Reverse;
use std::fmt::{self, Display, Formatter, Write};

use smallvec::{SmallVec, smallvec};

use super::prove::Assumption;
use super::{Algebra, Atom, AtomId, Counter, Expr, Extremum, Int, Known, Monomial};
use super::{RangeId, Rank, Sign, Spelling};
use crate::facts::{Cell, Symbols};

/// A node as LLVM would build it. The derived order is LLVM's order of operands: by kind,
/// then by number of operands, then operand by operand. No id takes part in it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Node {
    Constant { is_negative: bool, value: Int, width: u32 },
    Truncate(Cast),
    Extend(Sign, Cast),
    Sum(Operands),
    Product(Operands),
    Quotient(Operands),
    Digits(Operands),
    Recurrence { place: Reverse<i32>, operands: Operands, header: String },
    Extreme(Extremum, Sign, Operands),
    PointerToInteger(String, u32),
    Value { is_pointer: bool, rank: Rank, name: String },
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Cast {
    operand: Box<Node>,
    from: u32,
    to: u32,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Operands {
    len: usize,
    nodes: Vec<Node>,
}

impl Operands {
    fn in_order(nodes: Vec<Node>) -> Self {
        Self { len: nodes.len(), nodes }
    }

    fn sorted(mut nodes: Vec<Node>) -> Self {
        nodes.sort();
        Self::in_order(nodes)
    }

    fn write(&self, out: &mut Formatter<'_>, [open, between, close]: [&str; 3]) -> fmt::Result {
        for (index, node) in self.nodes.iter().enumerate() {
            out.write_str(if index == 0 { open } else { between })?;
            node.fmt(out)?;
        }
        out.write_str(close)
    }
}

impl Display for Node {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut cast = |name: &str, Cast { operand, from, to }: &Cast| {
            write!(out, "({name} i{from} {operand} to i{to})")
        };
        match self {
            Self::Truncate(it) => cast("trunc", it),
            Self::Extend(Sign::Unsigned, it) => cast("zext", it),
            Self::Extend(Sign::Signed, it) => cast("sext", it),
            Self::Constant { value, width: 1, .. } => write!(out, "{}", !value.is_zero()),
            Self::Constant { value, .. } => value.fmt(out),
            Self::Sum(operands) => operands.write(out, ["(", " + ", ")"]),
            Self::Product(operands) => operands.write(out, ["(", " * ", ")"]),
            Self::Quotient(operands) => operands.write(out, ["(", " /u ", ")"]),
            Self::Digits(operands) => operands.write(out, ["(", " digits ", ")"]),
            Self::Recurrence { operands, header, .. } => {
                operands.write(out, ["{", ",+,", "}"])?;
                ["<", header, ">"].into_iter().try_for_each(|part| out.write_str(part))
            }
            Self::Extreme(end, sign, operands) => {
                let name =
                    [[" umax ", " smax "], [" umin ", " smin "]][*end as usize][*sign as usize];
                operands.write(out, ["(", name, ")"])
            }
            Self::PointerToInteger(name, width) => write!(out, "(ptrtoint ptr {name} to i{width})"),
            Self::Value { name, .. } => out.write_str(name),
        }
    }
}

impl Algebra {
    /// Writes an expression in LLVM's notation.
    pub fn write(&self, cell: Cell, symbols: &Symbols, out: &mut String) {
        let printer = Printer { algebra: self, symbols };
        // Writing to a string cannot fail.
        let _ = match Expr::of(cell) {
            Some((expr, spelling)) => match self.as_unsigned(expr) {
                Some(count) if spelling == Spelling::Count => write!(out, "{count}"),
                _ => write!(out, "{}", printer.expr(expr, spelling == Spelling::Plain)),
            },
            None => match RangeId::of(cell) {
                Some(range) => write!(out, "{}", self.ranges[range]),
                None => Known::of(cell).map_or(Ok(()), |known| printer.write_known(known, out)),
            },
        };
    }
}

struct Printer<'a> {
    algebra: &'a Algebra,
    symbols: &'a Symbols,
}

type Terms<'a> = SmallVec<[(&'a Int, Monomial); 2]>;

/// The type that a sum is printed at: its width, and the pointer that needs no `ptrtoint`.
#[derive(Clone, Copy)]
struct Type {
    width: u32,
    base: Option<AtomId>,
}

impl Printer<'_> {
    fn write_known(&self, known: Known, out: &mut String) -> fmt::Result {
        out.push('[');
        for (index, assumption) in self.algebra.consulted(known).enumerate() {
            out.push_str(if index == 0 { "" } else { ", " });
            match assumption {
                Assumption::Holds(predicate, left, right) => {
                    let (left, right) = (self.expr(left, true), self.expr(right, true));
                    write!(out, "{left} {} {right}", predicate.name())?;
                }
                Assumption::AtMost(header, bound) => {
                    write!(out, "<{}> ule {}", self.name(header), self.expr(bound, false))?;
                }
            }
        }
        out.write_char(']')
    }

    fn name(&self, entity: Cell) -> String {
        let mut name = String::with_capacity(16);
        self.symbols.write_spelling(entity, &mut name);
        name
    }

    fn expr(&self, expr: Expr, may_be_address: bool) -> Node {
        let algebra = self.algebra;
        let terms = algebra.terms(expr).iter().map(|term| {
            (
                &algebra.ints[term.coefficient],
                Monomial::from_slice(&algebra.monomials[term.monomial]),
            )
        });
        let base = algebra.base(expr).filter(|_| may_be_address);
        self.sum(terms.collect(), Type { width: algebra.bits(expr), base })
    }

    /// The terms that are a recurrence of the innermost loop become one; the rest are added to it.
    fn sum(&self, mut terms: Terms<'_>, ty: Type) -> Node {
        let mut nodes = SmallVec::<[Node; 2]>::new();
        let counters = terms.iter().filter_map(|(_, atoms)| self.leading_counter(atoms));
        if let Some(counter) = counters.max_by_key(|counter| counter.place) {
            let mut operands: SmallVec<[Terms<'_>; 2]> = smallvec![Terms::new()];
            terms.retain(|(coefficient, atoms)| {
                let mut rest = Monomial::from_slice(atoms);
                let found = self.algebra.find_counter(atoms, counter.header);
                let order = found.map_or(0, |(index, _, order)| {
                    rest.remove(index);
                    order as usize
                });
                let varies = self.varies(&rest, counter);
                if !varies {
                    operands.resize_with(operands.len().max(order + 1), Terms::new);
                    operands[order].push((*coefficient, rest));
                }
                varies
            });
            let operands = operands.into_iter().enumerate().map(|(order, terms)| {
                self.sum(terms, Type { base: ty.base.filter(|_| order == 0), ..ty })
            });
            nodes.push(self.recurrence(counter, operands.collect()));
        }
        nodes.extend(terms.into_iter().map(|(factor, atoms)| self.product(factor, &atoms, ty)));
        match nodes.len() {
            0 => constant(Int::ZERO, ty.width),
            1 => nodes.remove(0),
            _ => Node::Sum(Operands::sorted(nodes.into_vec())),
        }
    }

    /// A product's latest counter, if its other factors are invariant in that loop.
    fn leading_counter(&self, atoms: &Monomial) -> Option<Counter> {
        let counters =
            atoms.iter().filter_map(|&atom| Some((atom, self.algebra.as_counter(atom)?.0)));
        let (latest, counter) = counters.max_by_key(|(_, counter)| counter.place)?;
        let rest: Monomial = atoms.iter().copied().filter(|&atom| atom != latest).collect();
        (!self.varies(&rest, counter)).then_some(counter)
    }

    fn varies(&self, atoms: &[AtomId], counter: Counter) -> bool {
        let latest = self.algebra.summarize_product(atoms).latest();
        latest.is_some_and(|(rank, _)| rank >= counter.rank())
    }

    fn recurrence(&self, counter: Counter, operands: Vec<Node>) -> Node {
        let (place, header) = (Reverse(counter.place), self.name(counter.header));
        Node::Recurrence { place, operands: Operands::in_order(operands), header }
    }

    fn product(&self, coefficient: &Int, atoms: &[AtomId], ty: Type) -> Node {
        let is_base = |atom| atoms.len() == 1 && ty.base == Some(atom);
        let factor = |&atom: &AtomId| self.atom(atom, ty.width, is_base(atom));
        let scale = (ty.width > 1 && *coefficient != Int::ONE).then_some(coefficient);
        match (atoms, scale) {
            ([], _) => constant(coefficient.clone(), ty.width),
            ([only], None) => factor(only),
            _ => {
                let scale = scale.map(|scale| constant(scale.clone(), ty.width));
                Node::Product(Operands::sorted(atoms.iter().map(factor).chain(scale).collect()))
            }
        }
    }

    fn atom(&self, atom: AtomId, width: u32, is_base: bool) -> Node {
        let operands = || {
            let operands = self.algebra.operands(atom).into_iter();
            operands.map(|operand| self.expr(operand, is_base)).collect()
        };
        let node = match self.algebra.atoms[atom] {
            Atom::Value { value, width, is_pointer: true, .. } if !is_base => {
                Node::PointerToInteger(self.name(value), width)
            }
            Atom::Value { value, is_pointer, rank, .. } => {
                Node::Value { is_pointer, rank, name: self.name(value) }
            }
            Atom::Counter { counter, order } => {
                let operands = (0..=order).map(|it| constant(i64::from(it == order).into(), width));
                self.recurrence(counter, operands.collect())
            }
            Atom::Extend(sign, operand) => {
                let (from, operand) = (self.algebra.bits(operand), self.expr(operand, false));
                Node::Extend(sign, Cast { operand: Box::new(operand), from, to: width })
            }
            Atom::Quotient(..) => Node::Quotient(Operands::in_order(operands())),
            Atom::Digits(..) => Node::Digits(Operands::in_order(operands())),
            Atom::Extreme(sign, end, _) => Node::Extreme(end, sign, Operands::sorted(operands())),
        };
        match self.algebra.own_width(atom).filter(|&own| own != width) {
            Some(from) => Node::Truncate(Cast { operand: Box::new(node), from, to: width }),
            None => node,
        }
    }
}

fn constant(value: Int, width: u32) -> Node {
    Node::Constant { is_negative: value.is_negative(), value, width }
}
