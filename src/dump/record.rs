//! Reads a record as Soufflé writes it: `nil`, `[1, a]`, `$Leaf` or `$Node(1, $Leaf)`.

use crate::facts::{Cell, Symbols};
use crate::lang::{BRACKETS, Column, Kind, NIL, Program};

/// A record whose fields are still being read.
struct Open<'p> {
    parts: Vec<Cell>,
    fields: &'p [Column],
    close: char,
}

/// `None` if the text is no record of the type that has this place in the program.
pub fn read_record(
    mut text: &str,
    of: usize,
    program: &Program,
    symbols: &mut Symbols,
) -> Option<Cell> {
    let (mut kind, mut open) = (Kind::Record(of), Vec::<Open>::new());
    loop {
        text = text.trim_start();
        let close = open.last().map_or(',', |record| record.close);
        let mut finished = match kind {
            Kind::Number => Some(symbols.number(take_until(&mut text, close).trim().parse().ok()?)),
            Kind::Record(of) => {
                let tag = take_tag(&mut text)?;
                let fields = &program.records[of].iter().find(|branch| branch.tag == tag)?.fields;
                let parts = vec![symbols.text(tag)];
                if tag == BRACKETS || eat(&mut text, '(') {
                    open.push(Open {
                        parts,
                        fields,
                        close: if tag == BRACKETS { ']' } else { ')' },
                    });
                    None
                } else {
                    Some(fields.is_empty().then(|| symbols.records.intern(&parts))?)
                }
            }
            _ => Some(symbols.resolve(&take_symbol(&mut text, close)?)),
        };
        kind = loop {
            let Some(record) = open.last_mut() else {
                return finished.filter(|_| text.trim().is_empty());
            };
            record.parts.extend(finished);
            match record.fields.get(record.parts.len() - 1) {
                Some(next) if finished.is_none() || eat(&mut text, ',') => break next.kind,
                None if eat(&mut text, record.close) => {
                    finished = Some(symbols.records.intern(&open.pop()?.parts))
                }
                _ => return None,
            }
        };
    }
}

fn eat(text: &mut &str, mark: char) -> bool {
    text.trim_start().strip_prefix(mark).map(|rest| *text = rest).is_some()
}

fn take_until<'a>(text: &mut &'a str, close: char) -> &'a str {
    let taken;
    (taken, *text) = text.split_at(text.find([',', close]).unwrap_or(text.len()));
    taken
}

fn take_tag<'a>(text: &mut &'a str) -> Option<&'a str> {
    if let Some(rest) = text.strip_prefix("nil") {
        *text = rest;
        return Some(NIL);
    } else if eat(text, '[') {
        return Some(BRACKETS);
    }
    let name = text.strip_prefix('$')?;
    *text = name.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || "_?.".contains(it));
    Some(&name[..name.len() - text.len()]).filter(|tag| !tag.is_empty())
}

/// A symbol is bare, or in quotes within which a backslash escapes.
fn take_symbol(text: &mut &str, close: char) -> Option<String> {
    if !eat(text, '"') {
        return Some(take_until(text, close).into());
    }
    let (mut symbol, mut rest) = (String::new(), text.chars());
    loop {
        match rest.next()? {
            '"' => break,
            '\\' => symbol.push(rest.next()?),
            character => symbol.push(character),
        }
    }
    *text = rest.as_str();
    Some(symbol)
}
