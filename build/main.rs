//! Builds the files of `rules/` into the binary: as text, compiled, and with the `crepe` feature
//! as code too.

#[cfg(feature = "crepe")]
mod clauses;
#[allow(dead_code, unused_imports, reason = "the build needs only the compiler")]
#[path = "../src/lang/mod.rs"]
mod lang;
#[cfg(feature = "crepe")]
mod programs;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=rules");
    let mut files: Vec<(String, String)> = Vec::new();
    for entry in walkdir::WalkDir::new("rules").sort_by_file_name() {
        let path = entry?.into_path();
        let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes()[0] == b'.');
        if path.extension().is_some_and(|extension| extension == "dl") && !is_hidden {
            let name = path.strip_prefix("rules")?.display().to_string();
            files.push((name, fs::read_to_string(&path)?));
        }
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("built_in_rules.rs"), format!("&{files:?}"))?;
    let source = |(path, text)| lang::Source { path: format!("rules/{path}"), text };
    let lang::Compiled { program, errors, .. } =
        lang::compile(files.into_iter().map(source).collect(), Vec::new(), None);
    if let Some(error) = errors.first() {
        return Err(format!("{}: {}", program.place(error.span), error.message).into());
    }
    fs::write(out.join("built_in_program"), postcard::to_stdvec(&program)?)?;
    #[cfg(feature = "crepe")]
    fs::write(out.join("crepe_programs.rs"), programs::generate(&program)?)?;
    Ok(())
}
