//! Cuts the rule library into crepe programs, which `src/analysis/crepe.rs` runs in order.
//!
//! crepe has no aggregates, so a program ends before a relation is folded. It also compiles a
//! program to one function, so programs are kept short for rustc's sake. What earlier programs
//! have finished is read through shared indexes, and not hashed again as each one's `@input`.

use crate::clauses::Translator;
use crate::lang::{Condition, Literal, Program, Relation, RelationId, Rule};

/// A program takes in no further stratum once it has this many rules.
const RULES_PER_PROGRAM: usize = 40;

pub fn generate(program: &Program) -> Result<String, String> {
    if let Some(rule) =
        program.rules.iter().find(|rule| program.relations[rule.head.relation].is_input)
    {
        return Err(format!("{}: crepe cannot derive an input", program.place(rule.span)));
    }
    let mut translator = Translator::new(program);
    let (mut code, mut table) = (String::new(), String::new());
    for (index, outputs) in partition(program).iter().enumerate() {
        code +=
            &format!("mod program{index} {{\n{}}}\n", module(program, outputs, &mut translator));
        table += &format!("(&{outputs:?}, program{index}::run), ");
    }
    code += &format!("pub const PROGRAMS: &[(&[RelationId], fn())] = &[{table}];\n");
    Ok(code + &translator.constants_function())
}

fn rules_of<'a>(program: &'a Program, heads: &'a [RelationId]) -> impl Iterator<Item = &'a Rule> {
    program.rules.iter().filter(|rule| heads.contains(&rule.head.relation))
}

/// The relations that a body reads, and whether it does so inside an aggregate.
fn reads(body: &[Literal]) -> Vec<(RelationId, bool)> {
    let of_literal = |literal: &Literal| match &literal.condition {
        Condition::Holds(atom) | Condition::Absent(atom) => vec![(atom.relation, false)],
        Condition::Aggregate(aggregate) => {
            reads(&aggregate.body).into_iter().map(|(relation, _)| (relation, true)).collect()
        }
        Condition::Compare(..) | Condition::Call { .. } => Vec::new(),
    };
    body.iter().flat_map(of_literal).collect()
}

/// The relations that each program derives.
fn partition(program: &Program) -> Vec<Vec<RelationId>> {
    // How many aggregates lie between each relation and the facts.
    let mut levels = vec![0; program.relations.len()];
    for stratum in &program.strata {
        let read = rules_of(program, stratum).flat_map(|rule| reads(&rule.body));
        let level = read.map(|(relation, folded)| levels[relation] + usize::from(folded)).max();
        stratum.iter().for_each(|&relation| levels[relation] = level.unwrap_or(0));
    }
    let mut strata: Vec<_> = program.strata.iter().collect();
    strata.retain(|stratum| !program.relations[stratum[0]].is_input);
    strata.sort_by_key(|stratum| levels[stratum[0]]);
    let mut programs: Vec<Vec<RelationId>> = Vec::new();
    for stratum in strata {
        let has_room = |last: &&mut Vec<RelationId>| {
            levels[last[0]] == levels[stratum[0]]
                && rules_of(program, last).count() < RULES_PER_PROGRAM
        };
        match programs.last_mut().filter(has_room) {
            Some(last) => last.extend(stratum),
            None => programs.push(stratum.clone()),
        }
    }
    programs
}

/// One `crepe!` block, and a function that runs it and keeps its results.
fn module(program: &Program, outputs: &[RelationId], translator: &mut Translator<'_>) -> String {
    let (mut declarations, mut results, mut keep) = <(String, String, String)>::default();
    for &id in outputs {
        let Relation { name, columns, .. } = &program.relations[id];
        let types = vec!["Cell"; columns.len()].join(", ");
        declarations += &format!("@output struct R{id}({types}); // {name}\n");
        results += &format!("r{id}, ");
        let row: String = (0..columns.len()).map(|at| format!("row.{at}, ")).collect();
        keep += &format!("for row in r{id} {{ keep({id}, &[{row}]); }}\n");
    }
    let rules: String =
        rules_of(program, outputs).map(|rule| translator.rule(rule, outputs)).collect();
    format!(
        "use super::*;
::crepe::crepe! {{\n{declarations}{rules}}}
pub fn run() {{
let ({results}) = Crepe::new().run_with_hasher::<rustc_hash::FxBuildHasher>();
{keep}}}\n"
    )
}
