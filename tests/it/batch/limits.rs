//! What exceeds a limit costs as little as it can.

use super::{assert_fails, counting};
use crate::support::{Run, Scratch, read_table};

/// A loop whose header phis are all added into one chain, the end of which feeds each.
fn shared_sum(phis: usize) -> String {
    let each = |line: &dyn Fn(usize) -> String| (1..=phis).map(line).collect::<String>();
    let heads = each(&|at| format!("  %p{at} = phi i32 [ {at}, %entry ], [ %s{phis}, %loop ]\n"));
    let sums = each(&|at| format!("  %s{at} = add i32 %s{}, %p{at}\n", at - 1));
    let own = "  %own = phi i32 [ 1, %entry ], [ %twice, %loop ]\n  %twice = mul i32 %own, %n\n";
    counting("big")
        .replace("  %next =", &format!("{heads}{own}  %s0 = add i32 %n, 1\n{sums}  %next ="))
}

#[test]
fn phis_behind_one_long_sum_are_not_followed_one_by_one() {
    let here = Scratch::new();
    here.write("a.ll", shared_sum(1000));
    here.loopdl_here("analyze a.ll --out out --max-rows 100000").succeed();
    let kinds = read_table(&here.path("out/phi_kind.csv"));
    let kind_of = |phi: &str| kinds.iter().find(|row| row[1] == phi).unwrap()[3].clone();
    assert_eq!(["%i", "%own", "%p7"].map(kind_of), ["recurrence", "geometric", "unknown"]);
}

#[test]
fn a_function_past_the_row_limit_costs_only_itself() {
    let here = Scratch::new();
    let small: Vec<String> = (0..20).map(|at| counting(&format!("f{at}"))).collect();
    here.write("a.ll", small[..7].concat() + &shared_sum(400) + &small[7..].concat());
    here.loopdl_here("facts a.ll --out dumps").succeed();
    let run = |command: &str| {
        let ran = here.loopdl_here(&format!("{command} --max-rows 500")).run();
        assert_fails(&ran, 1, &["@big is left out", "--max-rows", "1 function left out:\n  "]);
        ran.stdout
    };
    for input in ["a.ll", "dumps"] {
        run(&format!("analyze {input} --out out"));
        assert_eq!(read_table(&here.path("out/backedge_count.csv")).len(), 20);
    }
    assert_eq!(run("query addrec(P,_,_,_,_) a.ll --count").trim(), "20");
    let module = run("apply lcssa a.ll");
    assert_eq!(
        (module.matches(".lcssa = phi").count(), module.matches("define").count()),
        (20, 21)
    );
}
