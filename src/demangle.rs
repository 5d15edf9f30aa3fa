//! The names that Rust and C++ functions have in the source.

use std::fmt::{self, Write};

use cpp_demangle::{DemangleOptions, Symbol};

use crate::text::printable;

/// A short mangled name can stand for an exponentially long one.
const LONGEST: usize = 1000;

/// The source's name for a function as reports spell it, if that is a mangled name.
pub fn demangle(spelling: &str) -> Option<String> {
    written(spelling, DemangleOptions::new(), false)
}

/// The paths by which people call a function: with no parameters, generic arguments or hash.
/// `<alloc::string::String as core::fmt::Write>::write_str` has one for its type and one for its trait.
pub fn plain_paths(spelling: &str) -> Vec<String> {
    let Some(name) = written(spelling, DemangleOptions::new().no_params().no_return_type(), false)
    else {
        return Vec::new();
    };
    let qualified = name.strip_prefix('<').and_then(|rest| {
        let end = outside_brackets(rest).find(|&(_, character)| character == '>')?.0;
        Some((&rest[..end], &rest[end + 1..]))
    });
    let Some((owners, method)) = qualified else { return vec![without_generics(&name)] };
    let (owners, method) = (without_generics(owners), without_generics(method));
    owners.split(" as ").map(|owner| format!("{owner}{method}")).collect()
}

/// Whether a mangled name is that of the function which a user calls `name`. A name with a `::`
/// may leave out the start of its path. One without must be whole, or it would match a C function's.
pub fn is_called(spelling: &str, name: &str) -> bool {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let (name, options) = (squeezed(name), DemangleOptions::new().no_return_type());
    let forms = [
        demangle(spelling),
        written(spelling, options, true),
        written(spelling, options.no_params(), false),
    ];
    let mut forms = forms.into_iter().flatten().chain(plain_paths(spelling));
    forms.any(|form| {
        let form = squeezed(&form);
        let unqualified = form.rfind(')').map_or(&*form, |end| &form[..=end]);
        [&form, unqualified]
            .iter()
            .filter_map(|form| form.strip_suffix(&name))
            .any(|start| start.is_empty() || start.ends_with("::") && name.contains("::"))
    })
}

fn written(spelling: &str, options: DemangleOptions, with_hash: bool) -> Option<String> {
    let mangled = Some(spelling.trim_matches('"')).filter(|it| it.starts_with('_'))?;
    let mut name = Bounded(String::new());
    let written = match rustc_demangle::try_demangle(mangled).ok().filter(|_| is_rust(mangled)) {
        Some(rust) if with_hash => write!(name, "{rust}"),
        Some(rust) => write!(name, "{rust:#}"),
        None => {
            let symbol = Symbol::new(mangled).ok().filter(|_| mangled.starts_with("_Z"))?;
            symbol.structured_demangle(&mut name, &options)
        }
    };
    written.ok().map(|()| printable(&name.0).into_owned())
}

/// Rust's older scheme is C++'s, with a hash as the last part of the path.
fn is_rust(mangled: &str) -> bool {
    mangled.starts_with("_R") || mangled.contains("17h")
}

/// The characters that no angle brackets enclose. The signs of `->` and `operator<<` are no brackets.
fn outside_brackets(name: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth = 0usize;
    name.char_indices().filter(move |&(at, character)| {
        let before = name[..at].trim_end_matches(['<', '>', '=']);
        let is_sign = before.ends_with("operator") || name[..at].ends_with('-');
        let was_outside = depth == 0;
        match character {
            '<' if !is_sign => depth += 1,
            '>' if !is_sign => depth = depth.saturating_sub(1),
            _ => {}
        }
        was_outside && depth == 0
    })
}

fn without_generics(name: &str) -> String {
    let plain: String = outside_brackets(name).map(|(_, character)| character).collect();
    let parts = plain.split("::").map(|part| part.split("[abi:").next().unwrap_or(part).trim());
    let path = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("::");
    if name.starts_with("::") { format!("::{path}") } else { path }
}

struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > LONGEST { Err(fmt::Error) } else { Ok(()) }
    }
}
