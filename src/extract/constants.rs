//! Constants, which become entities when an instruction first uses them.

use rustc_hash::FxHashSet;

use super::{Extractor, Fact};
use crate::facts::{Cell, Name};
use crate::llvm::{Value, ValueKind};
use crate::text::printable_bytes;

impl<'m> Extractor<'m> {
    /// Adds an operand that is neither local nor global. Metadata gives `None`.
    #[inline(never)]
    pub(super) fn add_constant(&mut self, constant: Value<'m>) -> Option<Cell> {
        let kind = constant.kind();
        if kind == ValueKind::Metadata {
            return None;
        }
        if let Some(&cell) = self.lookalikes.get(&constant) {
            return Some(cell);
        }
        let ty = self.describe(constant.ty()).name.clone();
        let cell = if let Some(number) = constant.as_i64() {
            let mut digits = itoa::Buffer::new();
            let value = match (&*ty, number) {
                ("i1", 0) => "false",
                ("i1", _) => "true",
                _ => digits.format(number),
            };
            self.add_described_constant(constant, kind, Name::Typed { ty: &ty, value })
        } else {
            let printed = self.types.without_addresses(printable_bytes(&constant.print()));
            if let Some(&cell) = self.printed_constants.get(&printed) {
                self.lookalikes.insert(constant, cell);
                return Some(cell);
            }
            let value = printed.strip_prefix(&*ty).unwrap_or(&printed).trim_start();
            let cell = self.add_described_constant(constant, kind, Name::Typed { ty: &ty, value });
            self.printed_constants.insert(printed, cell);
            cell
        };
        Some(cell)
    }

    fn add_described_constant(
        &mut self,
        constant: Value<'m>,
        kind: ValueKind,
        name: Name<'_>,
    ) -> Cell {
        let cell = self.add_entity(constant, None, name);
        self.add_value_type(cell, constant.ty());
        let word = match kind {
            ValueKind::Integer => "integer",
            ValueKind::Float => "float",
            ValueKind::Null => "null",
            ValueKind::Undef => "undef",
            ValueKind::Poison => "poison",
            ValueKind::Aggregate if is_plain_data(constant) => "aggregate",
            ValueKind::Aggregate | ValueKind::Expression => "expression",
            _ => "other",
        };
        self.add_word(Fact::Constant, cell, word);
        if let Some(decimal) = constant.as_decimal() {
            self.add_word(Fact::Integer, cell, &decimal);
            if let Ok(small) = decimal.parse::<i32>() {
                let small = self.number(small);
                self.tables.add(Fact::SmallInteger, [cell, small]);
            }
        } else if let Some((global, offset)) = self.global_offset(constant) {
            let offset = self.words.decimal(&mut self.symbols, offset);
            self.tables.add(Fact::GlobalOffset, [cell, self.entities.known(global), offset]);
        }
        cell
    }
}

/// Whether an aggregate holds no address and no expression, at any depth.
fn is_plain_data(aggregate: Value<'_>) -> bool {
    let mut seen = FxHashSet::default();
    let mut pending = vec![aggregate];
    while let Some(part) = pending.pop() {
        if part.is_global() || part.kind() == ValueKind::Expression {
            return false;
        }
        pending.extend(part.operands().filter(|&element| seen.insert(element)));
    }
    true
}
