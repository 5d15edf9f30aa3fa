//! One round's rows, in an order that depends on nothing but the rows themselves.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::iter::zip;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::analysis::Database;
use crate::error::{Error, Result};
use crate::facts::{Cell, Content};
use crate::lang::rewrites::{self, LOWERED};
use crate::lang::{Program, Relation};

/// The verbs whose rows the vocabulary's rules lower to others, which have the same subject.
const LOWERED_VERBS: [&str; 3] = ["compute", "copy_block", "jump"];

#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// The name of its relation without the first word: `replace`.
    pub verb: &'a str,
    pub cells: &'a [Cell],
    /// The first local that it names, or else the first function, and the function of that.
    pub subject: Option<(Cell, Cell)>,
    /// It holds the rows of just one rule, and has that rule's span.
    pub relation: &'a Relation,
}

pub struct Plan<'a> {
    pub program: &'a Program,
    pub database: &'a Database,
    pub rows: Vec<Row<'a>>,
}

impl<'a> Plan<'a> {
    pub fn read(program: &'a Program, database: &'a Database) -> Self {
        let (symbols, mut by_verb) = (database.symbols(), BTreeMap::<_, Vec<_>>::new());
        for part in rewrites::parts(program) {
            let relation = &program.relations[part];
            let verb = relation.name.split_once('_').unwrap_or_default().1;
            by_verb.entry(verb).or_default().extend(database.rows(part).map(|cells| {
                let leaves = || cells.iter().flat_map(|&cell| symbols.records.leaves(cell));
                let mut named = leaves().filter(|&it| !symbols.is_function(it)).chain(leaves());
                let subject = named.find_map(|leaf| Some((leaf, symbols.function_of(leaf)?)));
                Row { verb, cells, subject, relation }
            }));
        }
        for rows in by_verb.values_mut() {
            rows.sort_by(|one, other| match zip(one.cells, other.cells).find(|it| it.0 != it.1) {
                Some((&one, &other)) => order(database, [one, other]),
                None => one.is_lowered().cmp(&other.is_lowered()),
            });
            rows.dedup_by_key(|row| row.cells);
        }
        Self { program, database, rows: by_verb.into_values().flatten().collect() }
    }

    /// Where a verb's rows stand in [`Self::rows`].
    pub fn range(&self, verb: &str) -> Range<usize> {
        self.rows.partition_point(|it| it.verb < verb)
            ..self.rows.partition_point(|it| it.verb <= verb)
    }

    /// The functions that some rows speak of.
    pub fn functions(&self, is_wanted: fn(&&Row<'_>) -> bool) -> BTreeSet<Cell> {
        self.rows.iter().filter(is_wanted).filter_map(Row::function).collect()
    }

    pub fn repeats(&self) -> bool {
        !self.range("repeats").is_empty()
    }

    /// For each row, the one of the author's that it comes from.
    pub fn origins(&self) -> Vec<Option<usize>> {
        let sources = LOWERED_VERBS.iter().flat_map(|verb| self.range(verb));
        let sources: FxHashMap<_, _> = sources.map(|at| (self.rows[at].subject, at)).collect();
        let origin = |(at, row): (usize, &Row<'_>)| match row.is_lowered() {
            true => sources.get(&row.subject).copied(),
            false => Some(at).filter(|_| !LOWERED_VERBS.contains(&row.verb)),
        };
        self.rows.iter().enumerate().map(origin).collect()
    }

    /// The constructor and the fields of a cell such as `$Copy(%x, fast)`.
    pub fn term(&self, cell: Cell) -> Option<(&'a str, &'a [Cell])> {
        let (&tag, fields) = self.database.symbols().records.parts(cell)?.split_first()?;
        Some((self.database.symbols().as_text(tag)?, fields))
    }

    pub fn text(&self, cell: Cell) -> Result<&'a str> {
        self.database.symbols().as_text(cell).ok_or_else(|| self.is_no("text", cell))
    }

    pub fn number<T: TryFrom<i64>>(&self, cell: Cell) -> Result<T> {
        let number = self.database.symbols().as_number(cell);
        number.and_then(|it| it.try_into().ok()).ok_or_else(|| self.is_no("slot", cell))
    }

    pub fn is_no(&self, kind: &str, cell: Cell) -> Error {
        Error::rules(format!("{} is no {kind}", self.database.spelling(cell)))
    }

    /// A row as a query shows it. A note is its text, with its parts in place of `%0` and up.
    pub fn describe(&self, Row { relation, cells, .. }: Row<'_>) -> String {
        let spell = |cell: &Cell| self.database.spelling(*cell);
        let Some(("Note", [text, parts @ ..])) = cells.first().and_then(|&it| self.term(it)) else {
            let cells: Vec<_> = cells.iter().map(spell).collect();
            return format!("{}({})", relation.name, cells.join(", "));
        };
        let fill = |text: String, piece: &str| {
            let part = piece.get(..1).and_then(|digit| parts.get(digit.parse::<usize>().ok()?));
            text + &part.map_or_else(|| format!("%{piece}"), |part| spell(part) + &piece[1..])
        };
        let text = spell(text);
        text.split('%').skip(1).fold(text.split('%').take(1).collect(), fill)
    }

    /// The author's row behind one, with its function and its rule, for an error.
    pub fn cite(&self, at: usize) -> String {
        let row = self.rows[self.origins()[at].unwrap_or(at)];
        let home = row.function().map(|it| format!(" in {}", self.database.spelling(it)));
        let (home, rule) = (home.unwrap_or_default(), self.program.place(row.relation.span));
        format!("{}{home}, from the rule at {rule}", self.describe(row))
    }
}

impl Row<'_> {
    pub fn function(&self) -> Option<Cell> {
        self.subject.map(|(_, function)| function)
    }

    fn is_lowered(&self) -> bool {
        self.relation.name.starts_with(LOWERED)
    }
}

/// Entities go by layout. Other cells follow the order of evaluation, so go by their contents.
fn order(database: &Database, pair: [Cell; 2]) -> Ordering {
    let (symbols, records, algebra) =
        (database.symbols(), &database.symbols().records, database.algebra());
    let [one, other] = records.first_difference(pair);
    let by_contents = match [one, other].map(Cell::content) {
        [Content::Text(_), Content::Text(_)] => symbols.as_text(one).cmp(&symbols.as_text(other)),
        [Content::Record(_), Content::Record(_)] => records.size(one).cmp(&records.size(other)),
        [Content::Expr(_), Content::Expr(_)] => algebra.shape(one).cmp(&algebra.shape(other)),
        _ => Ordering::Equal,
    };
    by_contents.then(one.cmp(&other))
}
