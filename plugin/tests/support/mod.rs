//! Runs clang and opt, with the plugin that was built beside this program.

use std::path::{Path, PathBuf};
use std::process::Command;

pub fn plugin() -> PathBuf {
    let own = std::env::current_exe().expect("a running program has a path");
    own.with_file_name(format!("libloopdl_plugin{}", std::env::consts::DLL_SUFFIX))
}

/// A path inside the plugin's folder.
pub fn own_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// `clang -O3`.
pub fn clang(has_plugin: bool) -> Command {
    let mut command = Command::new("clang-22");
    command.arg("-O3").args(has_plugin.then(|| format!("-fpass-plugin={}", plugin().display())));
    command
}

/// The standard output and error of a command that must succeed.
#[track_caller]
pub fn succeed(command: &mut Command) -> [String; 2] {
    let ran = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let printed = [ran.stdout, ran.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
    assert!(ran.status.success(), "{command:?}: {}\n{}", ran.status, printed[1]);
    printed
}
