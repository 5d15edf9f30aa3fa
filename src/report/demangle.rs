//! Readable names for Rust and C++ functions.

use std::fmt::{self, Write};

use cpp_demangle::{DemangleOptions, Symbol};

use crate::text::printable;

/// A short mangled name can stand for an exponentially long one.
const LONGEST: usize = 1000;

/// The source's name for a function as reports spell it, if that is a mangled name.
pub fn demangle(spelling: &str) -> Option<String> {
    let mangled = spelling.trim_matches('"');
    let mut name = Bounded(String::new());
    let written = if !mangled.starts_with('_') {
        return None;
    } else if let Some(rust) =
        rustc_demangle::try_demangle(mangled).ok().filter(|_| is_rust(mangled))
    {
        write!(name, "{rust:#}")
    } else {
        let symbol = Symbol::new(mangled).ok().filter(|_| mangled.starts_with("_Z"))?;
        symbol.structured_demangle(&mut name, &DemangleOptions::new())
    };
    written.ok().map(|()| printable(&name.0).into_owned())
}

/// Rust's older scheme is C++'s, with a hash as the last part of the path.
fn is_rust(mangled: &str) -> bool {
    mangled.starts_with("_R") || mangled.contains("17h")
}

struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > LONGEST { Err(fmt::Error) } else { Ok(()) }
    }
}
