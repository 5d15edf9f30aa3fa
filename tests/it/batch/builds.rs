//! A compilation database means what it means to the build, and the build's tree is left alone.

use serde_json::json;

use super::{SUM_C, assert_fails};
use crate::support::{Ran, Run, Scratch, read_table};

/// Counts `N * sizeof(long)` times.
const COUNT_C: &str = "void use(int);
void count(void) { for (int i = 0; i < N * (int)sizeof(long); i++) use(i); }\n";

/// Analyses one command, and gives the counts of its loops.
#[track_caller]
fn counts(here: &Scratch, file: &str, command: &str) -> (Ran, Vec<String>) {
    here.write(&format!("tree/{file}"), COUNT_C);
    let entry = json!([{"directory": ".", "file": file, "command": command}]);
    here.write("tree/compile_commands.json", entry.to_string());
    let before = here.snapshot("tree");
    let _ = std::fs::remove_dir_all(here.path("out"));
    let ran = here.loopdl_here("analyze tree/compile_commands.json --out out").run();
    assert_eq!(here.snapshot("tree"), before, "{command}");
    let table = Some(here.path("out/backedge_count.csv")).filter(|path| path.exists());
    (ran, table.iter().flat_map(|path| read_table(path)).map(|row| row[2].clone()).collect())
}

#[track_caller]
fn assert_counts(here: &Scratch, file: &str, command: &str, expected: &str) {
    let (ran, counts) = counts(here, file, command);
    assert_eq!(counts, [expected], "{command}: {}", ran.stderr);
}

#[test]
fn a_cross_compiler_is_followed_to_its_target() {
    let here = Scratch::new();
    for (compiler, bytes) in [
        ("arm-linux-gnueabihf-gcc", "4"),
        ("/opt/bin/x86_64-w64-mingw32-g++-posix", "4"),
        ("ccache riscv64-unknown-elf-gcc-13.2", "8"),
        ("avr-gcc", "4"),
        ("i686-linux-gnu-gcc -m64", "8"),
        ("clang-cl.exe", "4"),
        ("musl-gcc", "8"),
    ] {
        assert_counts(&here, "k.c", &format!("{compiler} -DN=1 -c k.c"), bytes);
    }
    let (ran, _) = counts(&here, "k.c", "nios9-unknown-elf-gcc -DN=1 -c k.c");
    assert_fails(&ran, 1, &["k.c: clang failed", "unknown target triple 'nios9"]);
}

#[test]
fn what_runs_the_compiler_is_looked_through() {
    let here = Scratch::new();
    here.write("tree/include/n.h", "#define N 2\n");
    for command in [
        "env LC_ALL=C gcc -DN=2 -c k.c",
        "/usr/bin/env -u LANG CPATH=include ccache cc -include n.h -c k.c",
        "env -C include gcc -include n.h -c ../k.c",
        "DEPENDENCIES_OUTPUT=k.d buildcache gcc -DN=2 -c k.c",
        "distcc -DN=2 -c k.c",
    ] {
        assert_counts(&here, "k.c", command, "16");
    }
}

#[test]
fn no_option_writes_a_file_or_hides_another() {
    let here = Scratch::new();
    here.write("tree/flags", "\u{FEFF}-MD -MF k.d\r\n@more\r\n");
    here.write("tree/more", "'-Wp,-MD,k.d,-DM=1' -o k.o");
    for options in [
        "-UN -Wp,-MMD,k.d,-DN=3",
        "@flags",
        "-coverage",
        "--coverage -fstack-usage -gsplit-dwarf -g",
        "-foptimization-record-file=k.yaml -O1 -fno-unroll-loops -Xclang -disable-llvm-passes",
        "-save-temps=obj -save-stats -ftime-trace=trace.json -ftime-trace-granularity=1",
        "--serialize-diagnostics k.dia -MJ k.json -fproc-stat-report=k.csv",
        "-Xclang -dependency-file -Xclang k.d -Xclang -MT -Xclang k",
        "--write-dependencies --output=k.o -MP",
        "-fmodules -fmodules-cache-path=cache -include stddef.h",
        "-M",
        "-S -fembed-bitcode",
    ] {
        assert_counts(&here, "k.c", &format!("gcc -DN=3 {options} -c k.c"), "24");
    }
}

#[test]
fn the_command_says_which_language_a_file_is() {
    let here = Scratch::new();
    assert_counts(&here, "k.inc", "gcc -DN=1 -x c -c k.inc", "8");
    assert_counts(&here, "k.inc", "gcc -DN=1 -c -xc++ k.inc", "8");
    let (ran, _) = counts(&here, "k.inc", "gcc -x assembler-with-cpp -c k.inc");
    assert_fails(&ran, 1, &["no bitcode or source"]);
    here.write("tree/first.c", SUM_C);
    assert_counts(&here, "k.c", "gcc -DN=1 -c first.c k.c", "8");
}

#[test]
fn unused_functions_of_the_file_are_analysed_and_those_of_its_headers_are_not() {
    let here = Scratch::new();
    let named = |prefix: &str, name: &str| format!("{prefix} {}", SUM_C.replace("sum", name));
    here.write("k.h", named("static inline", "in_header"));
    let own = named("static inline", "inlined") + &named("__attribute__((unused)) static", "plain");
    here.write("k.c", format!("#include \"k.h\"\n{own}"));
    for level in ["-O0", "-O1"] {
        assert_eq!(
            here.loops_in(&format!("k.c --clang-arg {level}")).1,
            ["k.c inlined", "k.c plain"]
        );
    }
    assert_eq!(here.loopdl_here("apply lcssa k.c").succeed().matches("define internal").count(), 2);
}

#[test]
fn files_that_cannot_be_read_are_named_for_what_they_are() {
    let here = Scratch::new();
    here.write("k.c", SUM_C);
    here.tool("clang --target=wasm32 -c k.c -o wasm.o");
    here.tool("clang -emit-llvm -c k.c -o k.bc");
    here.tool("llvm-cat k.bc k.bc -o two.bc");
    here.tool("llvm-cat -b k.bc k.bc -o joined.bc");
    for (file, cause) in
        [("wasm.o", "WebAssembly"), ("two.bc", "several modules"), ("joined.bc", "several modules")]
    {
        assert_fails(&here.loops_in(file).0, 1, &[file, cause]);
    }
}
