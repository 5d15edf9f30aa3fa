//! `facts --packed`: what is particular to it. `dumps.rs` compares its rows with the IR's.

use std::fs;
use std::ops::Range;

use super::{SUM_C, assert_fails, counting};
use crate::support::{Run, Scratch, project};

const HEADER_BYTES: usize = 20;

fn packed(here: &Scratch, options: &str) -> Vec<u8> {
    here.write("a.ll", counting("f"));
    here.loopdl_here(&format!("facts a.ll --out out --packed {options}")).succeed();
    fs::read(here.path("out/a/facts.packed")).unwrap()
}

#[test]
fn it_replaces_a_text_dump_and_can_be_dumped_as_one() {
    let here = Scratch::new();
    here.write("sum.c", SUM_C);
    here.loopdl_here("facts sum.c --out text").succeed();
    here.loopdl_here("facts sum.c --out out").succeed();
    here.loopdl_here("facts sum.c --out out --packed").succeed();
    assert!(!here.path("out/sum/phi.facts").exists());
    here.loopdl_here("facts out --out again").succeed();
    let tables = |folder| {
        let mut files = here.snapshot(folder);
        files.retain(|name, _| name.ends_with(".facts"));
        files
    };
    assert_eq!(tables("again"), tables("text"));
    assert!(here.loopdl_here("query loop(Loop) out").succeed().contains("sum.c:3"));
    let ran = here.loopdl_here("facts out/sum/facts.packed --out out").run();
    assert_fails(&ran, 2, &["would replace the dump"]);
}

#[test]
fn results_are_kept_as_a_text_dump_keeps_them() {
    let here = Scratch::new();
    packed(&here, "--relations backedge_count,loop");
    here.write(
        "mine.dl",
        ".decl backedge_count(loop: symbol, count: symbol)\n.input backedge_count\n.output backedge_count",
    );
    here.loopdl_here("run mine.dl -F out/a -D result").succeed();
    assert_eq!(here.text_of("result/backedge_count.csv"), "@f:%loop\t(-1 + %n)\n");
    assert_fails(&here.loopdl_here("analyze out").run(), 1, &["out/a: `", "is needed"]);
}

#[test]
fn damage_is_named_and_costs_only_its_module() {
    let here = Scratch::new();
    let whole = packed(&here, "");
    let flipped = |at: usize| [&whole[..at], &[whole[at] ^ 4], &whole[at + 1..]].concat();
    for (bytes, cause) in [
        (vec![], "cut short"),
        (whole[..HEADER_BYTES + 9].into(), "cut short"),
        (whole[..whole.len() - 1].into(), "cut short"),
        ([&whole[..], b"\n"].concat(), "other data follows"),
        (flipped(1), "does not start as packed facts do"),
        (flipped(8), "format 5, and this loopdl reads format 1"),
        (flipped(HEADER_BYTES + 9), "their index is not"),
        (flipped(whole.len() - 9), "their names are not"),
    ] {
        here.write("out/0/facts.packed", bytes);
        let (ran, loops) = here.loops_in("out");
        assert_fails(&ran, 1, &["out/0: ", cause]);
        assert_eq!(loops, ["out/a f"]);
    }
}

/// Where each section lies, and where the index has its checksum.
fn sections(file: &[u8]) -> (usize, Vec<[Range<usize>; 2]>) {
    let start = HEADER_BYTES + u32::from_le_bytes(file[12..16].try_into().unwrap()) as usize;
    type Section = (usize, usize, u32);
    let (_, names, relations): (u64, Section, Vec<(String, usize, Section)>) =
        postcard::from_bytes(&file[HEADER_BYTES..]).unwrap();
    let all = relations.into_iter().map(|it| it.2).chain([names]).filter(|it| it.1 > 1);
    let located = all.map(|(from, length, checksum)| {
        let encoded = postcard::to_stdvec(&(from, length, checksum)).unwrap();
        let at = file.windows(encoded.len()).position(|it| it == encoded).unwrap();
        let size = postcard::to_stdvec(&checksum).unwrap().len();
        [start + from..start + from + length, at + encoded.len() - size..at + encoded.len()]
    });
    (start, located.collect())
}

/// The checksums are made right again, so that the damage reaches the decoder and the rules.
/// `LOOPDL_SEEDS=100` makes it a long run.
#[test]
fn no_bytes_crash_a_worker() {
    let here = Scratch::new();
    here.write("in/sum.c", SUM_C);
    here.write("in/nest.ll", fs::read(project("facts/lcssa.ll")).unwrap());
    here.loopdl_here("facts in/sum.c in/nest.ll --out out --packed").succeed();
    for seed in 0..std::env::var("LOOPDL_SEEDS").map_or(1, |seeds| seeds.parse().unwrap()) {
        let mut rng = fastrand::Rng::with_seed(seed);
        for (number, module) in (0..400).zip(["sum", "nest"].iter().cycle()) {
            let mut file = fs::read(here.path(&format!("out/{module}/facts.packed"))).unwrap();
            let (start, sections) = sections(&file);
            let [section, checksum] = rng.choice(&sections).unwrap().clone();
            let end = if rng.u8(..4) == 0 { start } else { section.end };
            let at = rng.usize(if end == start { HEADER_BYTES..start } else { section.start..end });
            file[at] = if rng.bool() { rng.u8(..) } else { file[at] ^ 1 << rng.u8(..4) };
            let sum = postcard::to_stdvec(&crc32fast::hash(&file[section])).unwrap();
            if sum.len() == checksum.len() {
                file[checksum].copy_from_slice(&sum);
            }
            let sum = crc32fast::hash(&file[HEADER_BYTES..start]);
            file[16..HEADER_BYTES].copy_from_slice(&sum.to_le_bytes());
            here.write(&format!("fuzzed/{number}.packed"), file);
        }
        let ran = here.loopdl_here("analyze fuzzed --max-rows 20000").run();
        let refused = ran.stderr.matches("packed").count();
        assert!(!ran.stderr.contains("crashed") && ran.status == Some(1), "{seed}: {}", ran.stderr);
        assert!(refused > 40 && ran.stdout.matches("fuzzed/").count() > 40, "{}", ran.stderr);
    }
}
