//! Types, and their sizes under a module's data layout.

use std::ffi::CStr;
use std::marker::PhantomData;

use rustc_hash::FxHashSet;

use super::sys::LLVMTypeKind;
use super::sys::core::*;
use super::sys::prelude::LLVMTypeRef;
use super::sys::target::*;
use super::{Module, take_message, write_name};
use crate::text::printable_bytes;

/// A type. Equal handles are the same type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type<'m>(LLVMTypeRef, PhantomData<&'m Module>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeKind {
    Void,
    Integer,
    Pointer,
    Float,
    Vector,
    ScalableVector,
    Array,
    Struct,
    Token,
    Target,
    Other,
}

impl<'m> Type<'m> {
    pub(super) fn new(raw: LLVMTypeRef) -> Self {
        Self(raw, PhantomData)
    }

    pub(super) fn raw(self) -> LLVMTypeRef {
        self.0
    }

    pub fn kind(self) -> TypeKind {
        use LLVMTypeKind::*;
        // SAFETY: the type is live.
        match unsafe { LLVMGetTypeKind(self.0) } {
            LLVMVoidTypeKind => TypeKind::Void,
            LLVMIntegerTypeKind => TypeKind::Integer,
            LLVMPointerTypeKind => TypeKind::Pointer,
            LLVMHalfTypeKind
            | LLVMBFloatTypeKind
            | LLVMFloatTypeKind
            | LLVMDoubleTypeKind
            | LLVMX86_FP80TypeKind
            | LLVMFP128TypeKind
            | LLVMPPC_FP128TypeKind => TypeKind::Float,
            LLVMVectorTypeKind => TypeKind::Vector,
            LLVMScalableVectorTypeKind => TypeKind::ScalableVector,
            LLVMArrayTypeKind => TypeKind::Array,
            LLVMStructTypeKind => TypeKind::Struct,
            LLVMTokenTypeKind => TypeKind::Token,
            LLVMTargetExtTypeKind => TypeKind::Target,
            _ => TypeKind::Other,
        }
    }

    pub fn integer_width(self) -> Option<u32> {
        // SAFETY: the type is a live integer type.
        (self.kind() == TypeKind::Integer).then(|| unsafe { LLVMGetIntTypeWidth(self.0) })
    }

    fn address_space(self) -> Option<u32> {
        // SAFETY: the type is a live pointer type.
        (self.kind() == TypeKind::Pointer).then(|| unsafe { LLVMGetPointerAddressSpace(self.0) })
    }

    /// Whether this is a target type that, like a token, no phi or select may have.
    /// The C API does not tell; in LLVM 22 these are DirectX's resource handles.
    pub fn is_token_like(self) -> bool {
        self.kind() == TypeKind::Target && {
            // SAFETY: the type is a live target type, whose name ends in NUL.
            let name = unsafe { CStr::from_ptr(LLVMGetTargetExtTypeName(self.0)) }.to_bytes();
            name.starts_with(b"dx.") && name != b"dx.Padding"
        }
    }

    /// Whether a phi can have this type.
    pub fn is_ordinary(self) -> bool {
        use LLVMTypeKind::*;
        // SAFETY: the type is live.
        let kind = unsafe { LLVMGetTypeKind(self.0) };
        !matches!(
            kind,
            LLVMVoidTypeKind | LLVMLabelTypeKind | LLVMMetadataTypeKind | LLVMTokenTypeKind
        ) && !self.is_token_like()
    }

    /// The type of an array's or a vector's elements.
    pub fn element(self) -> Option<Self> {
        matches!(self.kind(), TypeKind::Array | TypeKind::Vector | TypeKind::ScalableVector)
            // SAFETY: the type is live and has elements.
            .then(|| Self::new(unsafe { LLVMGetElementType(self.0) }))
    }

    /// The type of a struct's field.
    pub fn field(self, index: u32) -> Option<Self> {
        // SAFETY: the type is a live struct, and the index is in range.
        unsafe {
            (self.kind() == TypeKind::Struct && index < LLVMCountStructElementTypes(self.0))
                .then(|| Self::new(LLVMStructGetTypeAtIndex(self.0, index)))
        }
    }

    /// The type as an operand shows it. A numbered struct comes out as `%"type 0xADDRESS"`.
    pub fn print(self) -> String {
        // SAFETY: the type is live, only a struct is asked for its name, which ends in NUL,
        // and the printed string is ours.
        unsafe {
            if self.kind() != TypeKind::Struct || LLVMIsLiteralStruct(self.0) != 0 {
                return printable_bytes(&take_message(LLVMPrintTypeToString(self.0)));
            }
            // The printer would append the struct's body.
            let name = LLVMGetStructName(self.0);
            if name.is_null() {
                return format!("%\"type {:p}\"", self.0);
            }
            let mut text = String::new();
            write_name('%', CStr::from_ptr(name).to_bytes(), &mut text);
            text
        }
    }

    /// Asking for any other type's size ends the process. Target types may be scalable.
    fn has_fixed_size(self) -> bool {
        let mut seen = FxHashSet::default();
        let mut pending = vec![self];
        while let Some(ty) = pending.pop() {
            match ty.kind() {
                TypeKind::ScalableVector | TypeKind::Target => return false,
                TypeKind::Array => pending.extend(ty.element()),
                TypeKind::Struct if seen.insert(ty) => {
                    pending.extend((0..).map_while(|index| ty.field(index)));
                }
                _ => {}
            }
        }
        // SAFETY: the type is live.
        unsafe { LLVMTypeIsSized(self.0) != 0 }
    }
}

/// A type whose size is a constant.
#[derive(Clone, Copy)]
pub struct FixedType<'m> {
    ty: Type<'m>,
    layout: LLVMTargetDataRef,
}

impl FixedType<'_> {
    /// The bytes that a store writes.
    pub fn stored(self) -> u64 {
        // SAFETY: both are live, and the type has a fixed size.
        unsafe { LLVMStoreSizeOfType(self.layout, self.ty.0) }
    }

    /// The bytes between array elements.
    pub fn allocated(self) -> u64 {
        // SAFETY: both are live, and the type has a fixed size.
        unsafe { LLVMABISizeOfType(self.layout, self.ty.0) }
    }

    /// A struct's field and its offset in bytes.
    pub fn field(self, index: u32) -> Option<(Self, u64)> {
        let ty = self.ty.field(index)?;
        // SAFETY: the type is a live struct of fixed size that has this field.
        Some((Self { ty, ..self }, unsafe { LLVMOffsetOfElement(self.layout, self.ty.0, index) }))
    }

    /// An array's or a vector's element, and the bytes from one to the next.
    pub fn element(self) -> Option<(Self, u64)> {
        let element = Self { ty: self.ty.element()?, ..self };
        let is_packed = self.ty.kind() == TypeKind::Vector;
        Some((element, if is_packed { element.stored() } else { element.allocated() }))
    }
}

impl Module {
    pub fn void_type(&self) -> Type<'_> {
        // SAFETY: the context is live.
        Type::new(unsafe { LLVMVoidTypeInContext(self.context) })
    }

    /// A type with its layout, unless it is unsized or scalable.
    pub fn fixed_type<'m>(&'m self, ty: Type<'m>) -> Option<FixedType<'m>> {
        // SAFETY: the module is live, and owns the layout.
        let layout = unsafe { LLVMGetModuleDataLayout(self.raw) };
        ty.has_fixed_size().then_some(FixedType { ty, layout })
    }

    /// The bits in which a pointer type's offsets are computed, which the C API does not tell.
    pub fn index_width(&self, ty: Type<'_>) -> Option<u32> {
        let (layout, space) = (self.layout_text(), ty.address_space()?);
        let fields = pointer_fields(&layout, space).or_else(|| pointer_fields(&layout, 0));
        Some(fields.and_then(|it| it.get(4).or(it.get(1))?.parse().ok()).unwrap_or(64))
    }

    /// Whether a type is a pointer, or a vector of them, whose bits never change by themselves.
    pub fn is_stable_pointer(&self, ty: Type<'_>) -> bool {
        let is_vector = matches!(ty.kind(), TypeKind::Vector | TypeKind::ScalableVector);
        let scalar = ty.element().filter(|_| is_vector).unwrap_or(ty);
        let Some(space) = scalar.address_space() else { return false };
        let layout = self.layout_text();
        let lists = layout.split('-').filter_map(|specification| specification.strip_prefix("ni:"));
        let is_listed = lists.flat_map(|list| list.split(':')).any(|it| it.parse() == Ok(space));
        let is_flagged = |fields: Vec<&str>| without_name(fields[0]).contains('u');
        !is_listed && !pointer_fields(&layout, space).is_some_and(is_flagged)
    }

    pub(super) fn layout_text(&self) -> String {
        // SAFETY: the module is live, and its layout string ends in NUL.
        unsafe { CStr::from_ptr(LLVMGetDataLayoutStr(self.raw)) }.to_string_lossy().into_owned()
    }
}

/// The fields of `p[flags][space][(name)]:size:abi[:preferred[:index]]`. The last one counts.
fn pointer_fields(layout: &str, space: u32) -> Option<Vec<&str>> {
    layout.rsplit('-').find_map(|specification| {
        let fields: Vec<&str> = specification.strip_prefix('p')?.split(':').collect();
        let number = without_name(fields[0]).trim_start_matches(char::is_alphabetic);
        (number.parse().unwrap_or(0) == space).then_some(fields)
    })
}

fn without_name(field: &str) -> &str {
    field.split_once('(').map_or(field, |(before, _)| before)
}
