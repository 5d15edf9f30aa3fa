//! Help, version, completions, colour and the options that commands share.

use super::{assert_fails, counting};
use crate::support::{Run, Scratch, loopdl};

#[test]
fn every_command_has_an_example_in_its_help() {
    let help = loopdl().arg("--help").succeed();
    let listing = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let lines = listing.lines().filter(|line| !line.starts_with("   "));
    let commands: Vec<&str> = lines.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.len() > 10, "{help}");
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = loopdl().args([command, "--help"]).succeed();
        let examples = help.split("Example").nth(1).unwrap_or_default();
        assert!(examples.contains(&format!("loopdl {command}")), "{help}");
    }
}

#[test]
fn the_version_names_llvm() {
    assert!(loopdl().arg("--version").succeed().contains("(LLVM 22."));
}

#[test]
fn completions_offer_the_public_commands() {
    for shell in ["bash", "zsh", "fish"] {
        let script = loopdl().args(["completions", shell]).succeed();
        assert!(script.contains("analyze") && script.contains("max-rows"));
        assert!(!script.contains("worker"));
    }
}

#[test]
fn colour_is_left_out_of_pipes_and_under_no_color() {
    let here = Scratch::new();
    here.write("a.ll", counting("f"));
    let is_coloured = |variables: &[&str]| {
        let mut command = here.loopdl_here("analyze a.ll");
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command.envs(variables.iter().map(|name| (name, "1"))).succeed().contains('\x1B')
    };
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&[]) && !is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn function_selects_one_function_in_a_batch() {
    let here = Scratch::new();
    here.write("a.ll", counting("f") + &counting("g"));
    here.write("b.ll", counting("h"));
    assert_eq!(here.loops_in("a.ll b.ll --function g").1, ["a.ll g"]);
    assert_fails(&here.loops_in("a.ll --function h").0, 2, &["function named `h`"]);
}

#[test]
fn a_misspelt_relation_is_a_wrong_command_line() {
    let ran = loopdl().args(["analyze", "tests/cases", "--relations", "incomming"]).run();
    assert_fails(&ran, 2, &["did you mean `incoming`?"]);
}

#[test]
fn the_profile_adds_up_the_rows_of_all_workers() {
    let here = Scratch::new();
    here.write("a.ll", counting("f"));
    let ran = here.loopdl_here("analyze a.ll a.ll a.ll -j2 --relations latch --profile").run();
    let line = ran.stderr.lines().find(|line| line.contains("base.dl:")).unwrap();
    let fields: Vec<_> = line.split_whitespace().collect();
    assert_eq!((fields[2], fields[4]), ("3", "latch"));
}
