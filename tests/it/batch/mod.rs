//! Everything between the command line and the engine: inputs, workers, tables and dumps.

mod builds;
mod commands;
mod dumps;
mod inputs;
mod keeping;
mod limits;
mod output;
mod packed;
mod report;
mod workers;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Ran, Run, Scratch, llvm_tool, loopdl};

/// A module with one function, which has one loop.
fn counting(function: &str) -> String {
    format!(
        "define i32 @{function}(i32 %n) {{
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}}
"
    )
}

const SUM_C: &str = "int sum(const int *a, int n) {
  int total = 0;
  for (int i = 0; i < n; i++)
    total += a[i];
  return total;
}
";

/// Commands that run inside a scratch folder. Their arguments are split at spaces.
impl Scratch {
    fn loopdl_here(&self, arguments: &str) -> Command {
        let mut command = loopdl();
        command.current_dir(self.path("")).args(arguments.split_whitespace());
        command
    }

    /// Runs one of LLVM's tools, which is the first word.
    #[track_caller]
    fn tool(&self, words: &str) {
        let mut words = words.split_whitespace();
        llvm_tool(words.next().unwrap()).current_dir(self.path("")).args(words).succeed();
    }

    pub fn text_of(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Analyses inputs, and gives `module function` for each loop found.
    fn loops_in(&self, arguments: &str) -> (Ran, Vec<String>) {
        let ran =
            self.loopdl_here(&format!("analyze --relations loop --out found {arguments}")).run();
        (ran, self.loops_found())
    }

    fn loops_found(&self) -> Vec<String> {
        let Ok(table) = csv::Reader::from_path(self.path("found/loop.csv")) else { return vec![] };
        let rows = table.into_records().map(Result::unwrap);
        rows.map(|row| format!("{} {}", &row[0], &row[1])).collect()
    }

    /// Every file under a folder, hidden ones too.
    fn snapshot(&self, folder: &str) -> BTreeMap<String, String> {
        let root = self.path(folder);
        let paths =
            walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
        let name = |path: &Path| path.strip_prefix(&root).unwrap().display().to_string();
        paths.map(|path| (name(&path), fs::read_to_string(&path).unwrap_or_default())).collect()
    }
}

#[track_caller]
fn assert_fails(ran: &Ran, status: i32, causes: &[&str]) {
    assert_eq!(ran.status, Some(status), "{ran:?}");
    for cause in causes {
        assert!(ran.stderr.contains(cause), "no `{cause}` in: {}", ran.stderr);
    }
}
