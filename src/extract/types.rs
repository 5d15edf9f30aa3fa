//! Types, and the address arithmetic that follows from their sizes.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Extractor, Fact};
use crate::facts::Cell;
use crate::llvm::{FixedType, Type, TypeKind, Value};

/// What has been worked out about each type.
#[derive(Default)]
pub struct Types<'m> {
    described: FxHashMap<Type<'m>, Described>,
    /// For the types that GEPs step over: the layout and the stride.
    steps: FxHashMap<Type<'m>, Option<(FixedType<'m>, u64)>>,
    /// The offset of each GEP of two constant indices, by its type, its source's, and those.
    offsets: FxHashMap<(Type<'m>, Type<'m>, [Cell; 2]), Cell>,
    /// The number given to each nameless struct, by its printed address.
    nameless: FxHashMap<String, usize>,
}

pub struct Described {
    cell: Cell,
    pub name: Rc<str>,
    width: Option<u32>,
}

/// What a GEP adds to its base.
pub struct Address {
    /// The bytes for all the constant indices, wrapped to the pointer's index width.
    pub offset: i128,
    /// Each other index, by its place among the indices, and the bytes that it counts in.
    pub strides: SmallVec<[(usize, u64); 4]>,
}

impl Types<'_> {
    /// Outside a whole module's listing, LLVM prints a nameless struct as `%"type 0xADDRESS"`,
    /// which differs from run to run. This numbers them as they are met.
    pub fn without_addresses(&mut self, text: String) -> String {
        const MARK: &str = "%\"type 0x";
        if !text.contains(MARK) {
            return text;
        }
        let mut pieces = text.split(MARK);
        let mut stable = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (address, rest) = piece.split_once('"').unwrap_or((piece, ""));
            let next = self.nameless.len();
            let number = self.nameless.entry(address.to_owned()).or_insert(next);
            stable.push_str(&format!("%\"type {number}\"{rest}"));
        }
        stable
    }
}

impl<'m> Extractor<'m> {
    #[inline(always)]
    pub(super) fn add_value_type(&mut self, value: Cell, ty: Type<'m>) {
        let known = self.types.described.get(&ty).map(|described| described.cell);
        let ty = known.unwrap_or_else(|| self.describe(ty).cell);
        self.tables.add(Fact::ValueType, [value, ty]);
    }

    #[inline]
    pub(super) fn describe(&mut self, ty: Type<'m>) -> &Described {
        if !self.types.described.contains_key(&ty) {
            self.add_type(ty);
        }
        &self.types.described[&ty]
    }

    #[cold]
    fn add_type(&mut self, ty: Type<'m>) {
        let name = self.types.without_addresses(ty.print());
        let cell = self.symbols.text(&name);
        let kind = match ty.kind() {
            TypeKind::Integer => "integer",
            TypeKind::Pointer => "pointer",
            TypeKind::Float => "float",
            TypeKind::Vector => "vector",
            TypeKind::ScalableVector => "scalable_vector",
            TypeKind::Array | TypeKind::Struct => "aggregate",
            TypeKind::Token => "token",
            TypeKind::Target if ty.is_token_like() => "token_like",
            TypeKind::Target | TypeKind::Void | TypeKind::Other => "other",
        };
        self.add_word(Fact::TypeKind, cell, kind);
        let width = ty.integer_width().or_else(|| self.module.index_width(ty));
        if let Some(bits) = width {
            let bits = self.number(bits);
            self.tables.add(Fact::TypeWidth, [cell, bits]);
        }
        if self.module.is_stable_pointer(ty) {
            self.tables.add(Fact::StablePointer, [cell]);
        }
        if let Some(fixed) = self.module.fixed_type(ty)
            && let (Ok(stored), Ok(allocated)) =
                (i32::try_from(fixed.stored()), i32::try_from(fixed.allocated()))
        {
            let row = [cell, self.number(stored), self.number(allocated)];
            self.tables.add(Fact::TypeSize, row);
        }
        self.types.described.insert(ty, Described { cell, name: name.into(), width });
    }

    pub(super) fn add_gep(&mut self, gep: Value<'m>, cell: Cell, base: Cell, indices: &[Cell]) {
        if !self.tables.wants_any(&[Fact::Gep, Fact::GepIndex]) {
            return;
        }
        let Some(source) = gep.gep_source_type() else { return };
        // Most GEPs name a field, and one that another has named.
        let field = indices.try_into().ok().map(|indices| (gep.ty(), source, indices));
        if let Some(&offset) = field.and_then(|field| self.types.offsets.get(&field)) {
            return self.tables.add(Fact::Gep, [cell, base, offset]);
        }
        let Some(address) = self.address(gep) else { return };
        let offset = self.words.decimal(&mut self.symbols, address.offset);
        self.tables.add(Fact::Gep, [cell, base, offset]);
        if let Some(field) = field.filter(|_| address.strides.is_empty()) {
            self.types.offsets.insert(field, offset);
        }
        for (position, (index, stride)) in (0u32..).zip(address.strides) {
            let position = self.number(position);
            let stride = self.words.decimal(&mut self.symbols, stride.into());
            self.tables.add(Fact::GepIndex, [cell, position, indices[index], stride]);
        }
    }

    /// The arithmetic of a GEP, unless it yields a vector or steps over a scalable type.
    fn address(&mut self, gep: Value<'m>) -> Option<Address> {
        let source = gep.gep_source_type()?;
        let bits = self.describe(gep.ty()).width?;
        let (mut ty, mut stride) = (*self.types.steps.entry(source).or_insert_with(|| {
            self.module.fixed_type(source).map(|fixed| (fixed, fixed.allocated()))
        }))?;
        let mut address = Address { offset: 0, strides: SmallVec::new() };
        for (place, index) in gep.operands().skip(1).enumerate() {
            let constant = low_bits(index);
            if place > 0 {
                if let Some(element) = ty.element() {
                    (ty, stride) = element;
                } else {
                    let (field, offset) = ty.field(u32::try_from(constant?).ok()?)?;
                    address.offset = address.offset.wrapping_add(offset.into());
                    ty = field;
                    continue;
                }
            }
            match constant {
                Some(index) => {
                    address.offset = address.offset.wrapping_add(index.wrapping_mul(stride.into()));
                }
                None => address.strides.push((place, stride)),
            }
        }
        address.offset = wrap(address.offset, bits)?;
        Some(address)
    }

    /// The global that a constant GEP, or a chain of them, points into, and the offset there.
    pub(super) fn global_offset(&mut self, constant: Value<'m>) -> Option<(Value<'m>, i128)> {
        let (mut base, mut offset) = (constant, 0i128);
        while !base.is_global() {
            let address = self.address(base).filter(|address| address.strides.is_empty())?;
            offset = offset.wrapping_add(address.offset);
            base = base.operands().next()?;
        }
        Some((base, wrap(offset, self.describe(constant.ty()).width?)?))
    }
}

/// An integer constant modulo 2^128.
fn low_bits(value: Value<'_>) -> Option<i128> {
    if !value.is_constant() {
        return None;
    }
    value.as_i64().map(i128::from).or_else(|| {
        let decimal = value.as_decimal()?;
        let digits =
            decimal.bytes().filter(u8::is_ascii_digit).map(|digit| i128::from(digit - b'0'));
        let magnitude = digits.fold(0i128, |sum, digit| sum.wrapping_mul(10).wrapping_add(digit));
        Some(if decimal.starts_with('-') { magnitude.wrapping_neg() } else { magnitude })
    })
}

/// The signed value of the low bits of a number known modulo 2^128.
fn wrap(number: i128, bits: u32) -> Option<i128> {
    let unused = i128::BITS.checked_sub(bits)?;
    Some(number << unused >> unused)
}
