//! The rule author's commands.

mod brief;
mod coverage;
mod diff;
mod expectations;
mod explain;
mod lsp;
mod query;
mod watch;

use std::process::Command;

use crate::support::{Run, Scratch, loopdl};

/// A strided counter; and a sum, whose counter has an odd name.
pub const KERNELS: &str = r#"@table = global [64 x i64] zeroinitializer

define void @stride(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %twice = mul i64 %i, 2
  store i64 %twice, ptr @table
  %next = add nsw i64 %i, 4
  %again = icmp slt i64 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

define i64 @total(ptr %p, i64 %n) {
entry:
  %none = icmp eq ptr %p, null
  br label %loop
loop:
  %"odd i" = phi i64 [ 1, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %more, %loop ]
  %item = load i64, ptr %p
  %more = add i64 %sum, %item
  %next = add i64 %"odd i", 1
  %again = icmp ne i64 %"odd i", %n
  br i1 %again, label %loop, label %done
done:
  ret i64 %more
}
"#;

/// A folder with [`KERNELS`] in `k.ll`.
fn workshop() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("k.ll", KERNELS);
    scratch
}

fn loopdl_in(scratch: &Scratch, arguments: &[&str]) -> Command {
    let mut command = loopdl();
    command.current_dir(scratch.path("")).args(arguments);
    command
}

/// A query's rows, without the header and the alignment.
pub fn answers(query: &mut Command) -> Vec<String> {
    let table = query.succeed();
    table.lines().skip(1).map(|row| Vec::from_iter(row.split_whitespace()).join(" ")).collect()
}
