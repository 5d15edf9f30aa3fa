//! Builds the files of `rules/` into the binary.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=rules");
    let mut files: Vec<(String, String)> = Vec::new();
    for entry in walkdir::WalkDir::new("rules").sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "dl") {
            let name = path.strip_prefix("rules")?.display().to_string();
            files.push((name, fs::read_to_string(&path)?));
        }
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("built_in_rules.rs"), format!("&{files:?}"))?;
    Ok(())
}
