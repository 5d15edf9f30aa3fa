//! Runs the programs under `assert-claims`.

use std::collections::BTreeSet;

use super::{Subject, Tally, check_modules};
use crate::support::{loopdl, results};

#[test]
fn no_claim_is_false() {
    let least = [
        ("constant bounds", 70),
        ("impossible edges", 15),
        ("invariant loads", 15),
        ("counts through memory", 2),
    ];
    check_modules(3, &least, |subject, tally| {
        let checked = subject.apply("assert-claims");
        subject.assert_same_output(&checked, "assert-claims");
        count_claims(subject, tally);
    });
}

/// Counts only the claims about code that ran, since no other could have been found false.
fn count_claims(subject: &Subject, tally: &mut Tally) {
    let (mut blocks_run, mut repeated_loads) = (BTreeSet::new(), BTreeSet::new());
    for (unit, outcome) in &subject.program.units {
        for &(index, block) in
            outcome.blocks_run.iter().filter(|it| it.0 + 1 < unit.functions.len())
        {
            let function = &unit.functions[index];
            let body = &function.blocks[block];
            blocks_run.insert([function.name.clone(), format!("%b{block}")]);
            let names = body.instructions.iter().map(|&value| function.name_of(value));
            for load in names.filter(|name| name.starts_with("%load")) {
                let repeated =
                    body.loops.iter().filter(|&&it| outcome.loops[&(index, it)].went_round);
                let row = |header| [function.name.clone(), load.clone(), format!("%b{header}")];
                repeated_loads.extend(repeated.map(row));
            }
        }
    }
    let relations = "backedge_max,impossible_edge,invariant,backedge_count";
    let tables =
        results(loopdl().arg("analyze").arg(&subject.input).args(["--relations", relations]));
    let count = |relation: &str, counts: &dyn Fn(&[String]) -> bool| {
        tables[relation].iter().filter(|row| counts(row)).count()
    };
    let names_own_load = |row: &[String]| {
        let mut words = row[2].split(|it: char| it != '%' && !it.is_alphanumeric());
        words.any(|word| repeated_loads.contains(&[row[0].clone(), word.into(), row[1].clone()]))
    };
    tally.add("constant bounds", count("backedge_max", &|row| blocks_run.contains(&row[..2])));
    tally.add("impossible edges", count("impossible_edge", &|row| blocks_run.contains(&row[..2])));
    tally.add("invariant loads", count("invariant", &|row| repeated_loads.contains(row)));
    tally.add("counts through memory", count("backedge_count", &names_own_load));
}
