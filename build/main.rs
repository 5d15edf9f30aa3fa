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
use std::path::{Path, PathBuf};
use std::{env, fs};

use lang::{Compiled, Layers, Program, Source, rewrites};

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
    let source = |(path, text)| Source { path: format!("rules/{path}"), text };
    let folder = Path::new("rules").join(rewrites::FOLDER);
    let (programs, library): (Vec<_>, Vec<_>) =
        files.into_iter().map(source).partition(|it| Path::new(&it.path).starts_with(&folder));
    let program = compile(&library, Vec::new())?;
    fs::write(out.join("built_in_program"), postcard::to_stdvec(&program)?)?;
    #[cfg(feature = "crepe")]
    fs::write(out.join("crepe_programs.rs"), programs::generate(&program)?)?;

    let mut screens = program;
    let wanted = rewrites::SCREENS.map(|name| screens.relation(name).ok_or(name));
    rewrites::drop_unneeded_rules(
        &mut screens,
        &wanted.into_iter().collect::<Result<Vec<_>, _>>()?,
    );
    write_without_texts(screens, &out.join("screens"))?;

    let mut table = String::new();
    let paths = programs.iter().map(|source| Path::new(&source.path));
    for path in paths.filter(|path| path.parent() == Some(&folder)) {
        let mut program = compile(&library, rewrites::with_includes(path, &programs))?;
        rewrites::keep_edits(&mut program);
        let name = path.file_stem().unwrap_or_default();
        write_without_texts(program, &out.join(name))?;
        table += &format!("({name:?}, include_bytes!({:?})), ", out.join(name));
    }
    Ok(fs::write(out.join("built_in_rewrites.rs"), format!("&[{table}]"))?)
}

/// The binary holds the texts once.
fn write_without_texts(mut program: Program, path: &Path) -> Result<(), Box<dyn Error>> {
    program.sources.iter_mut().for_each(|source| source.text.clear());
    Ok(fs::write(path, postcard::to_stdvec(&program)?)?)
}

fn compile(library: &[Source], rewrite: Vec<Source>) -> Result<Program, String> {
    let layers = Layers { library: library.into(), rewrite, user: Vec::new() };
    let Compiled { program, errors, .. } = lang::compile(layers, None);
    let place =
        |error: &lang::Diagnostic| format!("{}: {}", program.place(error.span), error.message);
    if errors.is_empty() {
        Ok(program)
    } else {
        Err(errors.iter().map(place).collect::<Vec<_>>().join("; "))
    }
}
