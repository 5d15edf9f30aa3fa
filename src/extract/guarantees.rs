//! The facts that attributes, metadata and linkage guarantee about values and functions.

use std::sync::LazyLock;

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::functions::Placed;
use super::{Extractor, Fact};
use crate::facts::Cell;
use crate::llvm::{
    Attribute, Function, Inst, Module, Opcode, Position, Present, Type, TypeKind, Value,
};

/// The bits of the `memory` attribute for reading each place. That for writing is the next.
/// Whatever LLVM tells apart beyond the first two, such as `errno`, is `other`.
const PLACES: [(&str, u64); 3] =
    [("arguments", 1), ("hidden", 1 << 2), ("other", 0x5555_5555 & !0xf)];

/// The bits of the `captures` attribute by which a pointer can be used later, or once returned.
const PROVENANCE: u64 = 0b1100_1100;

const PARAMETER_ATTRIBUTES: [&str; 4] = ["readonly", "writeonly", "readnone", "byval"];

struct Kinds {
    range: Attribute,
    align: Attribute,
    dereferenceable: Attribute,
    captures: Attribute,
    memory: Attribute,
    vscale_range: Attribute,
    of_parameters: [Attribute; PARAMETER_ATTRIBUTES.len()],
}

static KINDS: LazyLock<Kinds> = LazyLock::new(|| {
    let [range, align, dereferenceable, captures, memory, vscale_range] =
        ["range", "align", "dereferenceable", "captures", "memory", "vscale_range"]
            .map(Attribute::named);
    let of_parameters = PARAMETER_ATTRIBUTES.map(Attribute::named);
    Kinds { range, align, dereferenceable, captures, memory, vscale_range, of_parameters }
});

pub struct Guarantees<'m> {
    /// The kinds of `!range` and `!align`.
    metadata: [u32; 2],
    /// The ends of each `range` attribute, which are dear to read.
    ranges: FxHashMap<Present<'m>, Option<[Cell; 2]>>,
}

impl Guarantees<'_> {
    pub fn new(module: &Module) -> Self {
        let metadata = ["range", "align"].map(|name| module.metadata_kind(name));
        Self { metadata, ranges: FxHashMap::default() }
    }
}

impl<'m> Extractor<'m> {
    pub(super) fn add_global_guarantees(&mut self, global: Value<'m>, cell: Cell) {
        if self.tables.wants(Fact::LocalUses) && !global.is_constant_variable() {
            self.add_number(Fact::LocalUses, cell, global.local_uses().map(u64::from));
        }
        if let Some(function) = global.as_function() {
            return self.add_function_guarantees(function, cell);
        }
        self.add_alignment(cell, global.alignment().map(u64::from));
        if !self.tables.wants_any(&[Fact::ObjectSize, Fact::InitialValue])
            || !self.module.is_exact_definition(global)
            || global.has_section()
        {
            return;
        }
        self.add_object_size(global, cell, 1);
        let number = global.initializer().and_then(|it| {
            let bits = self.module.fixed_type(it.ty())?.allocated().saturating_mul(8);
            let is_unpadded = it.ty().integer_width().map(u64::from) == Some(bits);
            if it.is_zero() { Some("0".into()) } else { it.as_decimal().filter(|_| is_unpadded) }
        });
        if let Some(number) = number {
            self.add_word(Fact::InitialValue, cell, &number);
        }
    }

    fn add_function_guarantees(&mut self, function: Function<'m>, cell: Cell) {
        if self.tables.wants(Fact::ExactDefinition)
            && self.module.is_exact_definition(function.value())
        {
            self.tables.add(Fact::ExactDefinition, [cell]);
        }
        if self.tables.wants(Fact::NeverTouches)
            && let Some(may) =
                function.attribute(Position::Whole, KINDS.memory).and_then(Present::number)
        {
            for (shift, effect) in self.words.effects.into_iter().take(2).enumerate() {
                for (place, _) in PLACES.iter().filter(|(_, bits)| may & (bits << shift) == 0) {
                    self.tables.add(Fact::NeverTouches, [cell, effect, self.symbols.text(place)]);
                }
            }
        }
        if !self.tables.wants(Fact::ParameterAttribute) {
            return;
        }
        let pointers = (0u32..)
            .zip(function.arguments())
            .filter(|(_, it)| it.ty().kind() == TypeKind::Pointer);
        for (position, _) in
            pointers.filter(|&(position, _)| function.attributes(Some(position)).next().is_some())
        {
            let find = |kind| function.attribute(Position::Argument(position), kind);
            let captures = find(KINDS.captures).and_then(Present::number).unwrap_or(PROVENANCE);
            let present = KINDS.of_parameters.map(|kind| find(kind).is_some());
            let words = PARAMETER_ATTRIBUTES.into_iter().zip(present);
            for (word, _) in
                words.chain([("nocapture", captures & PROVENANCE == 0)]).filter(|it| it.1)
            {
                let row = [cell, self.number(position), self.symbols.text(word)];
                self.tables.add(Fact::ParameterAttribute, row);
            }
        }
    }

    pub(super) fn add_argument_guarantees(
        &mut self,
        function: Function<'m>,
        position: u32,
        argument: Value<'m>,
        cell: Cell,
    ) {
        let find = |kind| function.attribute(Position::Argument(position), kind);
        self.add_promised(cell, argument.ty(), find);
        if self.tables.wants(Fact::Dereferenceable) {
            self.add_number(
                Fact::Dereferenceable,
                cell,
                find(KINDS.dereferenceable).and_then(Present::number),
            );
        }
    }

    pub(super) fn add_instruction_guarantees(&mut self, Placed { inst, cell, .. }: Placed<'m>) {
        let value = inst.value();
        match inst.opcode() {
            Opcode::Alloca => {
                self.add_alignment(cell, value.alignment().map(u64::from));
                let elements =
                    inst.operand(0).and_then(Value::as_i64).and_then(|it| it.try_into().ok());
                elements
                    .into_iter()
                    .for_each(|elements| self.add_object_size(value, cell, elements));
            }
            Opcode::Load | Opcode::Store => {
                if self.tables.wants(Fact::AccessAlignment) {
                    self.add_number(Fact::AccessAlignment, cell, value.alignment().map(u64::from));
                }
                if inst.has_metadata() {
                    self.add_promised_by_metadata(inst, cell);
                    self.add_alias_metadata(inst, cell);
                }
            }
            opcode if opcode.is_call() => self.add_call_guarantees(inst, cell),
            _ => {}
        }
    }

    fn add_call_guarantees(&mut self, call: Inst<'m>, cell: Cell) {
        let callee = call.direct_callee();
        if let Some(callee) = callee.filter(|_| self.tables.wants(Fact::DirectCall)) {
            self.tables.add(Fact::DirectCall, [cell, self.entities.known(callee.value())]);
        }
        let intrinsic =
            callee.and_then(|it| self.words.callee(&mut self.symbols, it.value()).intrinsic);
        let name = intrinsic.and_then(|name| self.symbols.as_text(name));
        let is_vscale = name == Some("llvm.vscale");
        if name == Some("llvm.experimental.noalias.scope.decl") {
            return self.add_scope_declaration(call, cell);
        } else if is_vscale && self.add_vscale_range(call, cell).is_some() {
            return;
        }
        if call.has_metadata() {
            self.add_alias_metadata(call, cell);
            if self.add_promised_by_metadata(call, cell) {
                return;
            }
        }
        let find = |kind| {
            call.result_attribute(kind).or_else(|| callee?.attribute(Position::Result, kind))
        };
        self.add_promised(cell, call.value().ty(), find);
    }

    /// `vscale_range` has the least value in its high half, and the greatest or 0 in its low.
    fn add_vscale_range(&mut self, call: Inst<'m>, cell: Cell) -> Option<()> {
        let ends =
            call.block()?.function().attribute(Position::Whole, KINDS.vscale_range)?.number()?;
        let (least, most) = (ends >> 32, ends & u64::from(u32::MAX));
        let width = call.value().ty().integer_width()?;
        let end = Some(most + 1).filter(|&end| end > 1 && end.ilog2() < width).unwrap_or(0);
        let [low, high] = self.inclusive([least.to_string(), end.to_string()])?;
        self.tables.add(Fact::DeclaredRange, [cell, low, high]);
        Some(())
    }

    /// The range or the alignment that the attributes of an argument or a result give it.
    fn add_promised(
        &mut self,
        cell: Cell,
        ty: Type<'m>,
        find: impl Fn(Attribute) -> Option<Present<'m>>,
    ) {
        match ty.kind() {
            TypeKind::Pointer if self.tables.wants(Fact::Aligned) => {
                self.add_alignment(cell, find(KINDS.align).and_then(Present::number));
            }
            TypeKind::Integer if self.tables.wants(Fact::DeclaredRange) => {
                let Some(range) = find(KINDS.range) else { return };
                let ends = self.guarantees.ranges.get(&range).copied().unwrap_or_else(|| {
                    let ends = range.range(ty).and_then(|ends| self.inclusive(ends));
                    *self.guarantees.ranges.entry(range).or_insert(ends)
                });
                if let Some([low, high]) = ends {
                    self.tables.add(Fact::DeclaredRange, [cell, low, high]);
                }
            }
            _ => {}
        }
    }

    /// Whether metadata gives it either. The pairs of `!range` are in order, so its ends hold them all.
    fn add_promised_by_metadata(&mut self, inst: Inst<'m>, cell: Cell) -> bool {
        let [range, align] = self.guarantees.metadata;
        let kind = match inst.value().ty().kind() {
            TypeKind::Integer if self.tables.wants(Fact::DeclaredRange) => range,
            TypeKind::Pointer if self.tables.wants(Fact::Aligned) => align,
            _ => return false,
        };
        match inst.metadata_operands(kind).as_deref() {
            Some(&[Some(bytes)]) => {
                self.add_alignment(cell, bytes.as_i64().and_then(|it| it.try_into().ok()))
            }
            Some(&[Some(low), .., Some(end)]) => {
                let ends = low.as_decimal().zip(end.as_decimal());
                if let Some([low, high]) = ends.and_then(|ends| self.inclusive(ends.into())) {
                    self.tables.add(Fact::DeclaredRange, [cell, low, high]);
                }
            }
            _ => return false,
        }
        true
    }

    /// LLVM's ranges stop short of their end.
    fn inclusive(&mut self, [low, end]: [String; 2]) -> Option<[Cell; 2]> {
        let high = end.parse::<BigInt>().ok()? - 1u8;
        Some([self.symbols.text(&low), self.symbols.text(&high.to_string())])
    }

    fn add_object_size(&mut self, object: Value<'m>, cell: Cell, elements: u64) {
        if self.tables.wants(Fact::ObjectSize) {
            let held = object.held_type().and_then(|ty| self.module.fixed_type(ty));
            self.add_number(
                Fact::ObjectSize,
                cell,
                held.and_then(|it| it.allocated().checked_mul(elements)),
            );
        }
    }

    fn add_alignment(&mut self, cell: Cell, bytes: Option<u64>) {
        self.add_number(Fact::Aligned, cell, bytes.filter(|&bytes| bytes > 1));
    }

    /// A number that does not fit in 32 bits gives no row.
    fn add_number(&mut self, fact: Fact, subject: Cell, number: Option<u64>) {
        if let Some(number) = number.and_then(|it| i32::try_from(it).ok()) {
            let number = self.number(number);
            self.tables.add(fact, [subject, number]);
        }
    }
}
