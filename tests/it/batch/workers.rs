//! Crashes, limits, interrupts, and how work is shared.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::{assert_fails, counting};
use crate::support::{Ran, Run, Scratch, project, read_table};

/// Writes a stand-in for clang, which is a child of the worker that calls it.
fn fake_clang(here: &Scratch, script: &str) {
    let path = here.write("clang.txt", format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    // A file that this process wrote may still be open in a child of another test.
    Command::new("cp").arg(path).arg(here.path("clang")).succeed();
    here.write("b.c", "");
    here.write("a.ll", counting("a"));
    here.write("c.ll", counting("c"));
}

const AROUND_CLANG: &str = "a.ll b.c c.ll --clang ./clang";

#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    let holds = (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        condition()
    });
    assert!(holds, "it never happened");
}

fn is_running(pid: &str) -> bool {
    let status = fs::read_to_string(format!("/proc/{}/status", pid.trim()));
    status.is_ok_and(|status| !status.contains("(zombie)"))
}

#[test]
fn a_crash_costs_one_module() {
    let here = Scratch::new();
    fake_clang(&here, "kill -ABRT $PPID");
    let (ran, loops) = here.loops_in(&format!("{AROUND_CLANG} --jobs 1"));
    assert_eq!(loops, ["a.ll a", "c.ll c"]);
    assert_fails(&ran, 1, &["b.c: the worker crashed on it (SIGABRT)", "1 failed:\n  b.c"]);
}

#[test]
fn damaged_bitcode_costs_no_other_module_its_rows() {
    let here = Scratch::new();
    here.write("sound.ll", counting("f"));
    here.tool("llvm-as sound.ll -o sound.bc");
    let sound = fs::read(here.path("sound.bc")).unwrap();
    let mut random = fastrand::Rng::with_seed(7);
    for number in 0..60 {
        let mut damaged = sound.clone();
        damaged[random.usize(..sound.len())] ^= 1 << random.u8(..8);
        here.write(&format!("in/{number:02}-damaged.bc"), damaged);
        here.write(&format!("in/{number:02}-sound.bc"), &sound);
    }
    let (ran, loops) = here.loops_in("in --max-memory 1000");
    assert_eq!(ran.status, Some(1));
    for number in 0..60 {
        assert!(loops.contains(&format!("in/{number:02}-sound.bc f")));
    }
    let rejected = ran.stderr.lines().filter(|line| line.starts_with("error: in/")).count();
    assert!(ran.stderr.contains(&format!("{} modules done", 120 - rejected)), "{}", ran.stderr);
}

#[test]
fn the_time_limit_costs_one_module() {
    let here = Scratch::new();
    fake_clang(&here, "exec sleep 600");
    let ran = here.loopdl_here("analyze b.c --clang ./clang --timeout 0.2").run();
    assert_fails(&ran, 1, &["b.c: not done in 0.2 s; raise --timeout"]);
}

#[test]
fn limits_on_memory_rows_and_depth_name_their_flags() {
    let here = Scratch::new();
    let block = |number: usize| format!("b{number}:\n  br label %b{}\n", number + 1);
    let blocks: String = (0..6000).map(block).collect();
    here.write("long.ll", format!("define void @f() {{\n{blocks}b6000:\n  ret void\n}}"));
    here.write("small.ll", counting("f"));
    for (limit, flag) in
        [("--max-memory 48", "--max-memory"), ("--max-rows 9999", "--skip reaches")]
    {
        let ran = here.loopdl_here(&format!("facts long.ll small.ll --out out -j1 {limit}")).run();
        assert_fails(&ran, 1, &["long.ll: ", flag]);
        assert!(here.path("out/small/reaches.facts").exists() && !here.path("out/long").exists());
    }
    assert_fails(&here.loops_in("small.ll --max-loop-depth 0").0, 1, &["--max-loop-depth"]);
}

#[test]
fn an_interrupt_leaves_the_earlier_output_and_no_worker() {
    // Under `nohup` a child inherits that the signal is ignored, but never a handler for it.
    let always = std::sync::Arc::new(true.into());
    signal_hook::flag::register_conditional_default(Signal::HUP.as_raw(), always).unwrap();
    let here = Scratch::new();
    fake_clang(&here, "echo $PPID > worker; echo $$ > part; mv part compiler; exec sleep 600");
    for command in ["analyze", "facts"] {
        for signal in [Signal::INT, Signal::TERM, Signal::HUP, Signal::USR1, Signal::KILL] {
            here.loopdl_here(&format!("{command} c.ll --out {command}")).succeed();
            let before = here.snapshot(command);
            let mut run =
                here.loopdl_here(&format!("{command} {AROUND_CLANG} -j1 --out {command}"));
            let mut child = run.spawn().unwrap();
            wait_until(|| here.path("compiler").exists());
            kill_process(Pid::from_child(&child), signal).unwrap();
            assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
            wait_until(|| !is_running(&here.text_of("worker")));
            let compiler = here.text_of("compiler");
            if signal == Signal::KILL {
                // Nothing could tidy up, so the next run does.
                let compiler = Pid::from_raw(compiler.trim().parse().unwrap()).unwrap();
                kill_process(compiler, Signal::KILL).unwrap();
                here.loopdl_here(&format!("{command} c.ll --out {command}")).succeed();
            }
            wait_until(|| !is_running(&compiler));
            assert_eq!(here.snapshot(command), before);
            fs::remove_file(here.path("compiler")).unwrap();
        }
    }
}

/// Runs a command whose output nobody reads.
fn unread(here: &Scratch, command: &str) -> Ran {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    here.loopdl_here(command).stdout(Stdio::from(writer)).run()
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let here = Scratch::new();
    here.write("a.ll", counting("a"));
    let ran = unread(&here, "analyze a.ll");
    assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""));
}

#[test]
fn a_closed_pipe_loses_no_table_and_hides_no_failure() {
    let here = Scratch::new();
    here.write("a.ll", counting("a"));
    here.write("b.ll", counting("b"));
    assert_eq!(unread(&here, "analyze a.ll b.ll --format text --out out").status, Some(0));
    assert_eq!(read_table(&here.path("out/addrec.csv")).len(), 2);

    here.write("bad.ll", "define");
    assert_eq!(unread(&here, "analyze bad.ll a.ll").status, Some(1));
    here.write("unmet.ll", counting("a") + "; expect-not: loop(_)\n");
    assert_eq!(unread(&here, "test unmet.ll").status, Some(1));
}

#[test]
fn the_bytes_do_not_depend_on_jobs() {
    let here = Scratch::new();
    let output = |jobs: usize| {
        let run = |command: &str| {
            here.loopdl_here(&format!("{command} --jobs {jobs}"))
                .arg(project("tests/cases"))
                .succeed()
        };
        let printed = ["analyze", "analyze --format json --out out", "facts --out out"].map(run);
        (printed, here.snapshot("out"))
    };
    assert_eq!(output(1), output(5));
}

#[test]
fn shards_add_up_to_the_whole_whether_counted_from_0_or_1() {
    let here = Scratch::new();
    for number in 0..7 {
        here.write(&format!("in/{number}.ll"), counting("f"));
    }
    let whole = here.loops_in("in").1;
    for numbers in [[1, 2, 3], [0, 1, 2]] {
        let shards = numbers.map(|number| {
            fs::remove_dir_all(here.path("found")).unwrap();
            here.loops_in(&format!("in --shard {number}/3")).1
        });
        assert!(shards.iter().all(|shard| shard.len() >= 2));
        let mut together = shards.concat();
        together.sort();
        assert_eq!(together, whole);
    }
    for shard in ["4/3", "0/0", "2"] {
        assert_fails(&here.loops_in(&format!("in --shard {shard}")).0, 2, &["I/N"]);
    }
}

#[test]
fn threads_give_a_large_module_the_rows_that_one_does() {
    let here = Scratch::new();
    let program = crate::generate::Program::generate(3, 2500).text();
    assert!(program.matches(" = ").count() > 50_000, "it is too small to get threads");
    here.write("large.ll", program);
    here.loopdl_here("analyze large.ll --out one --jobs 1").succeed();
    here.loopdl_here("analyze large.ll --out three --jobs 3").succeed();
    assert!(here.snapshot("one") == here.snapshot("three"));

    let endless = ".decl up(inst: Value, n: number)\n.output up
        up(Inst, 0) :- phi(Inst, _).\nup(Inst, N + 1) :- up(Inst, N).";
    here.write("endless.dl", endless);
    let ran = here.loopdl_here("run endless.dl large.ll --jobs 3 --max-rows 400000").run();
    assert_fails(&ran, 1, &["the rule for `up` at endless.dl:4 derived more than 400000 rows"]);
}
