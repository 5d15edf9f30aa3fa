//! Turns the names in a dump back into entities.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::{Cell, Name, Symbols};

#[derive(Default)]
pub struct Entities<'a> {
    cells: FxHashMap<&'a str, Cell>,
    /// The functions that have a body, which must be known before they are first named.
    pub defined: FxHashSet<&'a str>,
}

impl<'a> Entities<'a> {
    pub fn get(&self, text: &str) -> Option<Cell> {
        self.cells.get(text).copied()
    }

    /// The entity that a dump writes as `text`, added if it is new.
    pub fn add(&mut self, text: &'a str, symbols: &mut Symbols) -> Cell {
        if let Some(cell) = self.get(text) {
            return cell;
        }
        let cell = if let Some((function, local)) = split_local(text) {
            self.defined.insert(function);
            let function = self.add(function, symbols);
            symbols.add_entity(Some(function), Name::Printed(local))
        } else if let Some((ty, value)) = split_constant(text) {
            symbols.add_entity(None, Name::Typed { ty, value })
        } else {
            let itself = Cell::entity(symbols.entity_count());
            symbols.add_entity(self.defined.contains(text).then_some(itself), Name::Printed(text))
        };
        self.cells.insert(text, cell);
        cell
    }
}

/// Splits `@function:%name`. A quoted name may hold a colon, but never a quote.
fn split_local(text: &str) -> Option<(&str, &str)> {
    let end = match text.strip_prefix('@')?.strip_prefix('"') {
        Some(quoted) => quoted.find('"')? + 3,
        None => text.find(':')?,
    };
    Some((&text[..end], text[end..].strip_prefix(':')?))
}

/// Splits a constant at the space that ends its type.
fn split_constant(text: &str) -> Option<(&str, &str)> {
    let (mut depth, mut is_quoted) = (0, false);
    for (index, byte) in text.bytes().enumerate() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' => depth -= 1,
            b' ' if depth == 0 && !text[index..].starts_with(" addrspace(") => {
                return Some((&text[..index], &text[index + 1..]));
            }
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constant_splits_after_its_whole_type() {
        for (ty, value) in [
            ("i32", "-1"),
            ("ptr addrspace(3)", "addrspacecast (ptr @g to ptr addrspace(3))"),
            ("<{ i8, [2 x ptr] }>", "zeroinitializer"),
            ("%\"a { b\"", "{ i32 1 }"),
            ("target(\"x y\", i32)", "poison"),
        ] {
            assert_eq!(split_constant(&format!("{ty} {value}")), Some((ty, value)));
        }
        assert_eq!(split_constant("@\"a b\""), None);
    }

    #[test]
    fn a_local_splits_after_its_whole_function() {
        assert_eq!(split_local("@\"a:%b\":%\"c:d\""), Some(("@\"a:%b\"", "%\"c:d\"")));
        assert_eq!(split_local("@\"a:%b\""), None);
    }
}
