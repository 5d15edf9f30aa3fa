//! Instructions as LLVM prints them. Printing one takes time linear in the module, so
//! everything is printed at once and the listing is cut up.

use super::{Defined, Extractor, Fact};
use crate::facts::Cell;
use crate::text::printable_bytes;

impl<'m> Extractor<'m> {
    pub(super) fn add_instruction_texts(&mut self, functions: &[Defined<'m>], are_all: bool) {
        if !self.tables.wants(Fact::InstructionText) {
            return;
        }
        let listing = if are_all {
            self.module.print()
        } else {
            functions.iter().flat_map(|(function, _)| function.value().print()).collect()
        };
        let values = self.entities.values();
        let instructions = (0..values.len()).filter(|&index| values[index].as_inst().is_some());
        for (index, text) in instructions.zip(instruction_texts(&listing)) {
            let text = self.symbols.text(&printable_bytes(without_metadata(&text)));
            self.tables.add(Fact::InstructionText, [Cell::entity(index), text]);
        }
    }
}

/// Each instruction of a listing, on one line. An instruction is indented by two spaces, and
/// its further lines by more, except the bracket that closes a switch.
fn instruction_texts(listing: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let is_debug_record = |line: &[u8]| line.starts_with(b"    #dbg_");
    let mut lines = (listing.split(|&byte| byte == b'\n'))
        .filter(move |line| line.starts_with(b"  ") && !is_debug_record(line))
        .peekable();
    std::iter::from_fn(move || {
        let mut text = lines.next()?.trim_ascii().to_vec();
        while let Some(line) = lines.next_if(|line| matches!(line.get(2), Some(b' ' | b']'))) {
            text.push(b' ');
            text.extend(line.trim_ascii());
        }
        Some(text)
    })
}

/// Cuts at the first attachment or comment.
fn without_metadata(text: &[u8]) -> &[u8] {
    let (mut is_quoted, mut depth) = (false, 0);
    for (index, &byte) in text.iter().enumerate() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'(' => depth += 1,
            b')' => depth -= 1,
            b',' if depth == 0 && text[index..].starts_with(b", !") => return &text[..index],
            b';' => return text[..index].trim_ascii_end(),
            _ => {}
        }
    }
    text
}
