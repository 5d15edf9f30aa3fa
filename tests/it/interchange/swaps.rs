//! `apply interchange` keeps what programs compute, and swaps what it should.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::nests;
use crate::generate::{lli, optimised};
use crate::rewrites::{block, listed, phis_that_llvm_adds, rewritten};
use crate::support::{Run, Scratch, llvm_tool, loopdl, project, rows};

const NOT_ROTATED: &str = "mem2reg";
const TIDIED: &str = "mem2reg,instcombine<no-verify-fixpoint>,simplifycfg,lcssa";
const ROTATED: &str = "mem2reg,instcombine<no-verify-fixpoint>,simplifycfg,\
                       loop-mssa(loop-rotate,licm),simplifycfg,loop(indvars),dce";

fn compile(scratch: &Scratch, source: &Path, flags: &[&str], passes: &str) -> PathBuf {
    let (raw, module) = (scratch.path("raw.bc"), scratch.path("module.ll"));
    llvm_tool("clang").args(flags).args(["-emit-llvm", "-c", "-o"]).args([&raw, source]).succeed();
    llvm_tool("opt").args(["-S", "-passes", passes, "-o"]).args([&module, &raw]).succeed();
    module
}

fn compile_unoptimised(scratch: &Scratch, source: &Path, passes: &str) -> PathBuf {
    compile(scratch, source, &["-w", "-Xclang", "-disable-O0-optnone"], passes)
}

/// The functions of the lines that hold `text`, in a dry run's listing.
fn functions_with<'a>(listing: &'a str, text: &str) -> BTreeSet<&'a str> {
    let lines = listing.lines().filter(|line| line.contains(text));
    lines.filter_map(|line| line.split([' ', ':']).find(|word| word.starts_with('@'))).collect()
}

/// `LOOPDL_SEEDS=100` tries more programs than the one that is quick.
fn assert_every_legal_swap_is_right(first_seed: u64, passes: &str) {
    const NESTS: usize = 150;
    let seeds = std::env::var("LOOPDL_SEEDS").map_or(1, |seeds| seeds.parse().unwrap());
    for seed in first_seed..first_seed + seeds {
        let scratch = Scratch::new();
        let rules =
            scratch.edited_rules("interchange/profit.dl", "After < Before", "After + Before >= 0");
        let source = scratch.write("nests.c", nests::program(seed, NESTS));
        let (input, output) =
            (compile_unoptimised(&scratch, &source, passes), scratch.path("out.ll"));
        let apply = || {
            let mut command = loopdl();
            command.args(["apply", "interchange", "--rules"]).args([&rules, &input]);
            command
        };
        apply().arg("-o").arg(&output).succeed();
        let (before, after) = (lli(&input).succeed(), lli(&output).succeed());
        assert_eq!([before.lines().count(), after.lines().count()], [6 * NESTS; 2]);
        let difference = before.lines().zip(after.lines()).find(|(before, after)| before != after);
        assert_eq!(difference, None, "seed {seed}");
        assert!(lli(&optimised(&output)).succeed() == before, "seed {seed}, optimised");

        let listing = apply().arg("--dry-run").succeed();
        let swapped = functions_with(&listing, "interchange edit").len();
        let dependent = functions_with(&listing, "dependence:").len();
        assert!(swapped >= NESTS / 6, "seed {seed}: {swapped} swapped");
        assert!(dependent >= NESTS / 6, "seed {seed}: {dependent} refused for a dependence");
    }
}

#[test]
fn generated_nests_that_are_not_rotated_keep_memory_and_results() {
    assert_every_legal_swap_is_right(1000, NOT_ROTATED);
    assert_every_legal_swap_is_right(2000, TIDIED);
}

#[test]
fn generated_nests_that_are_rotated_keep_memory_and_results() {
    assert_every_legal_swap_is_right(3000, ROTATED);
}

#[test]
fn generated_nests_settle_under_the_profit_rule() {
    let scratch = Scratch::new();
    let source = scratch.write("nests.c", nests::program(4000, 100));
    let input = compile_unoptimised(&scratch, &source, TIDIED);
    assert!(listed("interchange", &input, "edit").len() >= 10);
    let output = scratch.write("out.ll", rewritten("interchange", &input));
    assert_eq!(lli(&output).succeed(), lli(&input).succeed());
}

#[test]
fn column_major_kernels_are_swapped_at_every_level_of_optimisation() {
    let (scratch, source) = (Scratch::new(), project("tests/it/interchange/kernels.c"));
    let levels: [(&[&str], &str); 3] = [
        (&["-g", "-Xclang", "-disable-O0-optnone"], NOT_ROTATED),
        (&["-g", "-O1"], "verify"),
        (&["-O2", "-fno-unroll-loops", "-fno-vectorize"], "lcssa"),
    ];
    let kernels = ["@corner", "@cube", "@fixed", "@flat", "@stencil", "@total", "@variable"];
    for (flags, passes) in levels {
        let input = compile(&scratch, &source, flags, passes);
        let listing = loopdl().args(["apply", "interchange", "--dry-run"]).arg(&input).succeed();
        assert_eq!(functions_with(&listing, " edit "), kernels.into(), "{flags:?}\n{listing}");
        let output = scratch.write("out.ll", rewritten("interchange", &input));
        assert_eq!(lli(&optimised(&output)).succeed(), lli(&input).succeed(), "{flags:?}");
    }
}

#[test]
fn the_cases_that_llvm_got_wrong_are_refused_and_keep_their_results() {
    for (name, result) in [("swap_compound_exit", 25), ("swap_phi_in_latch_slice", 12)] {
        let (scratch, input) = (Scratch::new(), project(&format!("tests/cases/{name}.ll")));
        assert_eq!(listed("interchange", &input, "edit"), [""; 0]);
        let output = scratch.write("out.ll", rewritten("split-latch,interchange", &input));
        assert_eq!(lli(&output).run().status, Some(result));
    }
}

#[test]
fn a_refusal_names_both_accesses() {
    let blocked = rows(project("tests/rules/interchange/dependences.ll"), "interchange_blocked");
    let reason = "dependence: %inner#8 and %x may touch the same memory, \
                  in an order that the swap would reverse";
    assert!(blocked.contains(&["anti_diagonal", "%outer", "%inner", reason].map(String::from)[..]));
}

#[test]
fn controls_move_with_their_names_and_metadata_and_reductions_lose_their_flags() {
    let text = rewritten("interchange", &project("tests/it/interchange/annotated.ll"));
    assert_eq!(phis_that_llvm_adds(&text), 0);
    let (outer, inner) =
        (block(&text, "sum", "outer").join("\n"), block(&text, "sum", "inner").join("\n"));
    assert!(outer.contains("%row = phi i64") && inner.contains("%col = phi i64"), "{text}");
    assert!(inner.contains("%col.up = add nuw nsw i64 %col, 1"), "{text}");
    assert!(inner.contains("%sum.up = add i32 %sum, %x"), "{text}");
    // The outer loop's weights and hints, and none of the inner loop's promise.
    assert!(inner.contains("label %outer.end, label %inner, !prof !1, !llvm.loop !2"), "{text}");
    assert!(text.contains("!1 = !{!\"branch_weights\", i32 1, i32 7}"), "{text}");
    assert!(text.contains("llvm.loop.unroll.disable") && !text.contains("parallel"), "{text}");
    assert!(text.contains("llvm.loop.mustprogress"), "{text}");
}

#[test]
fn a_call_that_now_runs_sooner_may_take_poison() {
    let text = rewritten("interchange", &project("tests/it/interchange/annotated.ll"));
    assert!(text.contains("call i64 @llvm.smax.i64(i64 %from, i64 0)"), "{text}");
    assert!(!text.contains("noundef"), "{text}");
}

#[test]
fn a_nest_with_too_many_accesses_is_refused_without_pairing_them() {
    let example = std::fs::read_to_string(project("facts/lcssa.ll")).unwrap();
    let store = "  store i32 %x, ptr %cell\n";
    let input = Scratch::new();
    let input = input.write("long.ll", example.replace(store, &store.repeat(200)));
    assert!(rows(&input, "dependence").is_empty());
    assert!(
        rows(&input, "interchange_blocked").first().unwrap()[3].starts_with("too_many_accesses")
    );
}
