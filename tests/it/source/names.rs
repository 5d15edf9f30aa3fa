//! Functions, variables and inlined loops go by what the source calls them.

use std::collections::BTreeSet;
use std::process::Command;

use crate::support::{Run, Scratch, llvm_tool, loopdl, results};

const BAG: &str = "#include <numeric>
#include <vector>
namespace shop { struct Bag { std::vector<int> items; long total() const; long total(int) const; }; }
long shop::Bag::total() const {
  long sum = 0;
  for (int item : items) sum += item;
  return sum;
}
long shop::Bag::total(int start) const {
  return std::accumulate(items.begin(), items.end(), long(start));
}
void eight(int *a) { for (int i = 0; i < 8; i++) a[i] *= 3; }
";

#[test]
fn inlined_gives_a_range_for_its_count_and_keeps_loops_whole() {
    let scratch = Scratch::new();
    let source = scratch.write("bag.cpp", BAG);
    let counts = |flags: &[&str]| {
        let mut tables = results(loopdl().arg("analyze").arg(&source).args(flags));
        let rows = tables.remove("backedge_count").unwrap().into_iter();
        rows.map(|row| (row[0].clone(), row[2].parse().unwrap_or(0)))
            .collect::<Vec<(String, u32)>>()
    };
    assert_eq!(counts(&[]), [("_Z5eightPi".into(), 8)]);
    let expected = [("_Z5eightPi", 7), ("_ZNK4shop3Bag5totalEi", 0), ("_ZNK4shop3Bag5totalEv", 0)];
    for flags in [
        &["--inlined"][..],
        &["--inlined", "--clang-arg=-O3"],
        &["--inlined", "--clang-arg=-fno-inline"],
    ] {
        assert_eq!(counts(flags), expected.map(|(name, count)| (name.into(), count)));
    }
    let report = loopdl()
        .arg("analyze")
        .arg(&source)
        .args(["--inlined", "--function", "Bag::total(int)"])
        .succeed();
    assert!(report.contains("1 block, at ") && report.contains("bag.cpp:10\n"), "{report}");
}

#[test]
fn a_function_is_found_by_any_of_its_names_in_ir_and_in_a_dump() {
    let names = [
        "_ZNK4shop3Bag5totalEv",
        "_ZNK4shop3Bag5totalEi",
        "_ZN4math3sumIiEEvT_",
        "_ZN3BagltERKS_",
        "_Z4nameB5cxx11v",
        "_ZN4demo5total17h0123456789abcdefE",
        "_RNvMNtCs1_5alloc6stringNtB2_6String10from_utf16",
        "_ZN50_$LT$demo..Bag$LT$T$GT$$u20$as$u20$demo..Count$GT$5count17h0123456789abcdefE",
        "total",
    ];
    let scratch = Scratch::new();
    let input = scratch.write(
        "names.ll",
        names.map(|it| format!("define void @{it}() {{ ret void }}\n")).concat(),
    );
    loopdl().arg("facts").arg(&input).arg("--out").arg(scratch.path("dump")).succeed();
    let found: [(&str, &[usize]); 17] = [
        ("shop::Bag::total", &[0, 1]),
        ("Bag::total", &[0, 1]),
        ("Bag::total()", &[0]),
        ("shop::Bag::total(int) const", &[1]),
        ("math::sum", &[2]),
        ("math::sum<int>(int)", &[2]),
        ("Bag::operator<", &[3]),
        ("name", &[4]),
        ("demo::total", &[5]),
        ("demo::total::h0123456789abcdef", &[5]),
        ("String::from_utf16", &[6]),
        ("<alloc::string::String>::from_utf16", &[6]),
        ("Bag::count", &[7]),
        ("demo::Count::count", &[7]),
        ("total", &[8]),
        ("ag::total", &[]),
        ("sum", &[]),
    ];
    for input in [input, scratch.path("dump")] {
        for (name, places) in found {
            let ran = loopdl().args(["query", "function(F)", "--function", name]).arg(&input).run();
            let lines = ran
                .stdout
                .lines()
                .skip(1)
                .map(|line| line.split(' ').next().unwrap().trim_matches('"'));
            let expected = places.iter().map(|&place| names[place]);
            assert_eq!(lines.collect::<BTreeSet<_>>(), expected.collect(), "{name}");
            assert_eq!(ran.status, Some(if places.is_empty() { 2 } else { 0 }));
        }
    }
}

#[test]
fn numbered_values_are_shown_with_their_variables() {
    let scratch = Scratch::new();
    let source = scratch
        .write("k.c", "void f(int *a, int size) { for (int at = 0; at < size; at++) a[at] = 0; }");
    let module = scratch.path("k.ll");
    llvm_tool("clang")
        .args(["-g", "-S", "-emit-llvm", "-fdiscard-value-names", "-o"])
        .arg(&module)
        .arg(source)
        .succeed();
    let report = loopdl().arg("analyze").arg(module).args(["--passes", "mem2reg"]).succeed();
    assert!(
        report.contains("(0 smax %1)  where %1 is size") && report.contains(" is at\n"),
        "{report}"
    );
}

#[test]
fn a_loop_from_rusts_library_stands_at_the_users_call() {
    let scratch = Scratch::new();
    let source = "#[unsafe(no_mangle)]
        pub fn first_gap(items: &[u32]) -> Option<usize> {
            helper(items)
        }
        #[inline(always)]
        fn helper(items: &[u32]) -> Option<usize> {
            items.iter().position(|&item| item == 0)
        }";
    let mut rustc = Command::new("rustc");
    rustc
        .args(["--crate-type=lib", "-g", "-Copt-level=s", "--emit=llvm-bc", "-o"])
        .arg(scratch.path("gap.bc"));
    rustc.arg(scratch.write("gap.rs", source)).succeed();
    let report = loopdl().arg("analyze").arg(scratch.path("gap.bc")).succeed();
    assert!(report.contains("gap.rs:7\n") && !report.contains("/library/"), "{report}");
}
