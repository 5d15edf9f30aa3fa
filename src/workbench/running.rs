//! Runs a module's `main` with `lli`, to see whether a rewrite changes what it does.

use std::io::{self, Seek, Write};
use std::process::{Command, Output};

use crate::error::{Error, Result};
use crate::llvm::Module;
use crate::text::printable_bytes;

/// What a program printed, and how it ended.
pub struct Behaviour(Output);

impl Behaviour {
    /// Refuses a module that does not come to an end of its own, since that would prove nothing.
    pub fn before(module: &Module) -> Result<Self> {
        let unfit = |cause: String| Err(Error::input(format!("--check cannot run it: {cause}")));
        if !module.functions().any(|it| it.is_defined() && it.value().name() == b"main") {
            return unfit("it defines no `main`".into());
        }
        let output = run(module)?;
        let is_llis =
            |line: &&[u8]| line.starts_with(b"JIT session error") || line.starts_with(b"lli");
        match output.stderr.split(|&byte| byte == b'\n').find(is_llis) {
            Some(complaint) if !output.status.success() => unfit(printable_bytes(complaint)),
            _ if output.status.code().is_none() => unfit(format!("it ends with {}", output.status)),
            _ => Ok(Self(output)),
        }
    }

    /// Says what was compared, or the first difference.
    pub fn compare(&self, rewritten: &Module) -> Result<String> {
        let (before, after) = (&self.0, run(rewritten)?);
        let streams =
            [("output", &before.stdout, &after.stdout), ("error", &before.stderr, &after.stderr)];
        let mut differences =
            Vec::from_iter(streams.into_iter().filter_map(|(name, before, after)| {
                let (line, [was, is]) = first_difference([before, after])?;
                Some(format!("line {line} of standard {name} was {was}, and is now {is}"))
            }));
        if before.status != after.status {
            differences.insert(
                0,
                format!("it ended with {}, and now with {}", before.status, after.status),
            );
        }
        if !differences.is_empty() {
            return Err(Error::input(format!(
                "the rewritten program differs: {}",
                differences.join("; ")
            )));
        }
        let bytes = before.stdout.len() + before.stderr.len();
        Ok(format!("{}, and the same {bytes} bytes of output", before.status))
    }
}

/// The number of the first line that differs, and that line of each text.
fn first_difference(texts: [&[u8]; 2]) -> Option<(usize, [String; 2])> {
    const LONGEST_SHOWN: usize = 200;
    let mut lines = texts.map(|text| text.split_inclusive(|&byte| byte == b'\n'));
    let pairs = std::iter::repeat_with(|| lines.each_mut().map(Iterator::next));
    let (number, pair) = (1..)
        .zip(pairs.take_while(|pair| *pair != [None; 2]))
        .find(|(_, [one, other])| one != other)?;
    let quoted = |line: &[u8]| {
        format!("`{}`", printable_bytes(line[..line.len().min(LONGEST_SHOWN)].trim_ascii_end()))
    };
    Some((number, pair.map(|line| line.map_or("missing".into(), quoted))))
}

/// The module is read from standard input, so both runs have one name and find no input of their own.
fn run(module: &Module) -> Result<Output> {
    let attempt = |lli: &str| -> io::Result<Output> {
        let mut file = tempfile::tempfile()?;
        file.write_all(&module.bitcode())?;
        file.rewind()?;
        Command::new(lli).stdin(file).output()
    };
    let output = attempt("lli-22").or_else(|_| attempt("lli"));
    output.map_err(|error| Error::usage(format!("--check cannot run lli-22 or lli: {error}")))
}
