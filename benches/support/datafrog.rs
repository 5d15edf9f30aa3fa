//! The engine beside datafrog's own relations, variables and leapjoins, on the same facts.
//!
//! datafrog gets its best case: each rule is compiled by hand, in a good order, and facts that
//! the engine finds sorted are sorted for it too.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::time::Instant;

use datafrog::{Iteration, Relation, RelationLeaper, ValueFilter};
use loopdl::{Analyzer, Module, Results, Rules};

use crate::process::{Result, modules};

const RUNS: usize = 3;

/// A join like the heaviest of the library's, and a recursion like its commonest.
const PROGRAM: &str = "
    .decl used_outside(value: Value, loop: Loop, user: Value) output
    used_outside(Value, Loop, User) :-
        innermost_loop(Home, Loop), instruction(Value, Home, _), operand(User, _, Value),
        instruction(User, Block, _), !in_loop(Block, Loop).
    .decl behind(loop: Loop, value: Value) output
    behind(Loop, Phi) :- loop(Loop), phi(Phi, Loop).
    behind(Loop, Value) :-
        behind(Loop, User), operand(User, _, Value), instruction(Value, Block, _), in_loop(Block, Loop).";

type Pairs = Relation<(u32, u32)>;
type Rival = fn(&Tables) -> usize;

const PARTS: [(&str, Rival); 2] = [("used_outside", used_outside), ("behind", behind)];

struct Tables {
    innermost_loop: Pairs,
    in_loop: Pairs,
    /// An instruction and its block.
    instruction: Pairs,
    /// An instruction and an operand.
    operand: Pairs,
    phi: Pairs,
}

pub fn compare(folder: &Path) -> Result {
    let scratch = tempfile::tempdir()?;
    fs::write(scratch.path().join("joins.dl"), PROGRAM)?;
    let rules = Rules::load(None, Some(&scratch.path().join("joins.dl")))?;
    let mut facts =
        Analyzer::new(&rules, ["innermost_loop", "in_loop", "instruction", "operand", "phi"])?;
    let mut totals = Vec::new();
    for (name, rival) in PARTS {
        totals.push((name, rival, Analyzer::new(&rules, [name])?, [0.0; 2]));
    }
    for path in modules(folder)? {
        let module = Module::parse(fs::read(path)?)?;
        let tables = Tables::of(&facts.analyze(&module)?)?;
        for (name, rival, analyzer, seconds) in &mut totals {
            let mut least = [f64::MAX; 2];
            for _ in 0..RUNS {
                let facts = analyzer.extract(&module)?;
                let started = Instant::now();
                let ours = analyzer.evaluate(facts)?.count(name)?;
                let between = Instant::now();
                let theirs = rival(&tables);
                least = [
                    least[0].min((between - started).as_secs_f64()),
                    least[1].min(between.elapsed().as_secs_f64()),
                ];
                if ours != theirs {
                    return Err(
                        format!("`{name}` has {ours} rows, but {theirs} with datafrog").into()
                    );
                }
            }
            *seconds = [seconds[0] + least[0], seconds[1] + least[1]];
        }
    }
    println!(
        "\n| rules | loopdl, seconds | datafrog, seconds | datafrog over loopdl |\n|---|---|---|---|"
    );
    for (name, _, _, [ours, theirs]) in totals {
        println!("| {name} | {ours:.3} | {theirs:.3} | {:.2} |", theirs / ours);
    }
    Ok(())
}

impl Tables {
    fn of(results: &Results) -> Result<Self> {
        let mut numbers = HashMap::new();
        let mut pairs = |relation: &str, column: usize| -> Result<Pairs> {
            // A row starts with its function, which tells equal names apart.
            let mut number = |row: &[String], column: usize| {
                let next = numbers.len() as u32;
                *numbers.entry([row[0].clone(), row[1 + column].clone()]).or_insert(next)
            };
            let rows: Vec<Vec<String>> = results.rows(relation)?;
            Ok(rows.iter().map(|row| (number(row, 0), number(row, column))).collect())
        };
        Ok(Self {
            instruction: pairs("instruction", 1)?,
            operand: pairs("operand", 2)?,
            innermost_loop: pairs("innermost_loop", 1)?,
            in_loop: pairs("in_loop", 1)?,
            phi: pairs("phi", 1)?,
        })
    }
}

fn flipped(pairs: &Pairs) -> Pairs {
    Relation::from_map(pairs, |&(first, second)| (second, first))
}

fn used_outside(Tables { innermost_loop, in_loop, instruction, operand, .. }: &Tables) -> usize {
    let (by_block, users) = (flipped(instruction), flipped(operand));
    let values = Relation::from_join(innermost_loop, &by_block, |_, &home, &value| (value, home));
    let uses = Relation::from_join(&values, &users, |&value, &home, &user| (user, (value, home)));
    let is_outside = |&(_, (_, home)): &(u32, (u32, u32)), &block: &u32| {
        in_loop.binary_search(&(block, home)).is_err()
    };
    let leapers = (instruction.extend_with(|&(user, _)| user), ValueFilter::from(is_outside));
    Relation::from_leapjoin(&uses, leapers, |&row, _| row).len()
}

fn behind(Tables { in_loop, instruction, operand, phi, .. }: &Tables) -> usize {
    let mut iteration = Iteration::new();
    let (behind, reached) = (iteration.variable("behind"), iteration.variable("reached"));
    let header_phis =
        phi.iter().filter(|&&(_, block)| in_loop.binary_search(&(block, block)).is_ok());
    behind.extend(header_phis.copied());
    let is_inside =
        |&(_, home): &(u32, u32), &block: &u32| in_loop.binary_search(&(block, home)).is_ok();
    while iteration.changed() {
        reached.from_leapjoin(
            &behind,
            operand.extend_with(|&(user, _)| user),
            |&(_, home), &value| (value, home),
        );
        let leapers = (instruction.extend_with(|&(value, _)| value), ValueFilter::from(is_inside));
        behind.from_leapjoin(&reached, leapers, |&row, _| row);
    }
    behind.complete().len()
}
