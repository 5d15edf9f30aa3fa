//! Compiles the pass with the flags of the LLVM that loopdl is built on.

use std::error::Error;
use std::process::Command;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/pass.cpp");
    let config = std::env::var("DEP_LLVM_22_CONFIG_PATH")?;
    let printed = String::from_utf8(Command::new(config).arg("--cxxflags").output()?.stdout)?;
    let flags = shlex::split(&printed).ok_or("llvm-config printed flags that do not parse")?;
    // LLVM's headers have unused parameters.
    let mut build = cc::Build::new();
    Ok(build
        .cpp(true)
        .extra_warnings(false)
        .flags(flags)
        .file("src/pass.cpp")
        .try_compile("pass")?)
}
