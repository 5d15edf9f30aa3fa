//! `run` and `query` for other programs: JSON, SARIF and `--fail-on-rows`.

use serde_json::{Value, json};

use crate::support::{Ran, Run, Scratch, loopdl};

const LINT: &str = "/// This loop calls `strlen`
/// in {every} iteration.
.decl strlen_in_loop(function: Value, call: Value) output
strlen_in_loop(Function, Call) :-
    call(Call, \"@strlen\"), instruction(Call, Block, _), in_loop(Block, _), block(Block, Function).";
const SLOW: &str = "unsigned long strlen(const char *);
void up(char *s) {
  /* é */ for (int i = 0; i < strlen(s); i++) s[i] -= 32;
}";

fn lint(scratch: &Scratch, arguments: &[&str]) -> Ran {
    scratch.write("lint.dl", LINT);
    scratch.write("a #1.c", SLOW);
    scratch.write("clean.c", "void f(void) {}");
    loopdl().current_dir(scratch.path("")).args(["run", "lint.dl"]).args(arguments).run()
}

#[test]
fn sarif_has_a_result_for_each_row_at_its_instruction() {
    let scratch = Scratch::new();
    let ran = lint(&scratch, &["clean.c", "a #1.c", "a #1.c", "missing.c", "--format", "sarif"]);
    let log: Value = serde_json::from_str(&ran.stdout).unwrap();
    let (run, message) = (&log["runs"][0], "This loop calls `strlen` in {{every}} iteration.");
    assert_eq!((ran.status, &log["version"]), (Some(1), &json!("2.1.0")));
    assert_eq!(run["invocations"], json!([{"executionSuccessful": false}]));
    let rule = json!({"id": "strlen_in_loop", "shortDescription": {"text": message}});
    assert_eq!(run["tool"]["driver"]["rules"], json!([rule]));
    let result = &run["results"][0];
    assert_eq!([&result["ruleId"], &result["message"]["text"]], ["strlen_in_loop", message]);
    let place = json!({"artifactLocation": {"uri": "a%20%231.c"}, "region": {"startLine": 3, "startColumn": 31}});
    assert_eq!(result["locations"][0]["physicalLocation"], place);
    assert_eq!(result["properties"]["row"], json!({"function": "@up", "call": "%call"}));
}

#[test]
fn rows_fail_a_run_only_when_asked_to() {
    let scratch = Scratch::new();
    for format in ["text", "json", "sarif"] {
        let status = |input, flags: &[&str]| {
            let ran = lint(&scratch, &[&[input, "--format", format], flags].concat());
            assert!(
                format == "text" || serde_json::from_str::<Value>(&ran.stdout).is_ok(),
                "{}",
                ran.stdout
            );
            ran.status.unwrap()
        };
        let statuses = [
            status("a #1.c", &[]),
            status("a #1.c", &["--fail-on-rows"]),
            status("clean.c", &["--fail-on-rows"]),
        ];
        assert_eq!(statuses, [0, 1, 0]);
    }
    scratch.write("silent.dl", ".decl quiet(loop: Loop)\nquiet(Loop) :- loop(Loop).");
    let mut silent = loopdl();
    silent.current_dir(scratch.path("")).args(["run", "silent.dl", "clean.c", "--fail-on-rows"]);
    assert_eq!(silent.run().status, Some(2));
}

#[test]
fn run_and_query_print_json_as_analyze_does() {
    let scratch = Scratch::new();
    let (input, json) = ("facts/lcssa.ll", ["--format", "json"]);
    let analysed =
        loopdl().args(["analyze", input, "--relations", "backedge_count"]).args(json).succeed();
    let program = scratch.write("counts.dl", ".output backedge_count");
    assert_eq!(loopdl().arg("run").arg(program).arg(input).args(json).succeed(), analysed);
    let answers =
        loopdl().args(["query", "backedge_count(loop, count)", input]).args(json).succeed();
    assert_eq!(answers.replace("\"query\"", "\"backedge_count\""), analysed);
}
