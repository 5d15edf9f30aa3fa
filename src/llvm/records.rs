//! Debug records, which say what a source variable holds from some instruction on.

use std::marker::PhantomData;

use super::source::inlining;
use super::sys::LLVMDbgRecordKind;
use super::sys::core::*;
use super::sys::debuginfo::*;
use super::sys::prelude::{LLVMDbgRecordRef, LLVMMetadataRef};
use super::{Editor, Inst, Module, Value, linked, node_operands, node_text};
use crate::error::Result;

/// A `#dbg_value`, `#dbg_declare` or `#dbg_assign`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Record<'m>(LLVMDbgRecordRef, PhantomData<&'m Module>);

impl<'m> Inst<'m> {
    /// The records of variables that stand just before it.
    pub fn records(self) -> impl DoubleEndedIterator<Item = Record<'m>> {
        // SAFETY: the instruction and its records are live. Nothing here removes a record.
        let records: Vec<_> = unsafe {
            let all = linked(LLVMGetFirstDbgRecord(self.raw()), |it| LLVMGetNextDbgRecord(it));
            all.filter(|&it| {
                !matches!(LLVMDbgRecordGetKind(it), LLVMDbgRecordKind::LLVMDbgRecordLabel)
            })
            .collect()
        };
        records.into_iter().map(|record| Record(record, PhantomData))
    }
}

impl Record<'_> {
    /// Tells its variable from all others, and from other inlined copies of it.
    pub fn variable(self) -> [usize; 2] {
        // SAFETY: the record is a variable's, and a verified one has a location.
        unsafe {
            let inlined_at = LLVMDILocationGetInlinedAt(LLVMDbgRecordGetDebugLoc(self.0));
            [LLVMDbgVariableRecordGetVariable(self.0), inlined_at].map(<*mut _>::addr)
        }
    }

    fn expression(self) -> LLVMMetadataRef {
        // SAFETY: the record is a variable's.
        unsafe { LLVMDbgVariableRecordGetExpression(self.0) }
    }
}

fn mentions(text: &[u8], word: &str) -> bool {
    String::from_utf8_lossy(text).contains(word)
}

/// A variable of the source, and the value that is all of it, or that is its address.
pub struct Variable<'m> {
    pub name: &'m [u8],
    pub value: Value<'m>,
    /// Through how many calls it was inlined.
    pub depth: usize,
}

impl Module {
    fn first_value<'m>(&'m self, record: Record<'m>) -> Option<Value<'m>> {
        // The C API reads past the end of an empty list of values, and only the text shows one.
        let is_readable = || !mentions(&self.print(), "!DIArgList()");
        let is_readable = *self.has_readable_records.get_or_init(is_readable);
        // SAFETY: the record is a variable's, and has a first value or else gives null.
        Value::optional(is_readable.then(|| unsafe { LLVMDbgVariableRecordGetValue(record.0, 0) })?)
    }

    /// The variables that records before the instructions give a value as it is, with no expression.
    pub fn variables<'m>(
        &'m self,
        instructions: impl Iterator<Item = Inst<'m>>,
    ) -> impl Iterator<Item = Variable<'m>> {
        // SAFETY: the module is live. The builder makes only an expression, which the context keeps once.
        let plain = unsafe {
            let builder = LLVMCreateDIBuilder(self.raw);
            let plain = LLVMDIBuilderCreateExpression(builder, std::ptr::null_mut(), 0);
            LLVMDisposeDIBuilder(builder);
            plain
        };
        let records =
            instructions.flat_map(Inst::records).filter(move |it| it.expression() == plain);
        records.filter_map(|record| {
            // SAFETY: the record is a variable's, and a verified one has a location.
            let (variable, location) = unsafe {
                let variable = LLVMDbgVariableRecordGetVariable(record.0);
                (LLVMMetadataAsValue(self.context, variable), LLVMDbgRecordGetDebugLoc(record.0))
            };
            // A `DILocalVariable` holds its scope, and then its name.
            let name = node_text((*node_operands(Value::new(variable)).get(1)?)?);
            Some(Variable {
                name,
                value: self.first_value(record)?,
                depth: inlining(location).count() - 1,
            })
        })
    }
}

impl<'m> Editor<'m> {
    /// What a `#dbg_value` of one value names. Any other record gives none.
    pub fn recorded_value(&self, record: Record<'m>) -> Option<Value<'m>> {
        // SAFETY: the record is a variable's.
        let is_simple = unsafe {
            let expression =
                Value::new(LLVMMetadataAsValue(self.module.context, record.expression()));
            matches!(LLVMDbgRecordGetKind(record.0), LLVMDbgRecordKind::LLVMDbgRecordValue)
                && !mentions(&expression.print(), "DW_OP_LLVM_arg")
        };
        is_simple.then(|| self.module.first_value(record))?
    }

    /// Adds a record like another, for a value, as the last before an instruction that is no phi.
    pub fn add_record(&mut self, like: Record<'m>, value: Value<'m>, before: Inst<'m>) {
        if before.block().is_none() {
            return;
        }
        // SAFETY: all are live, and the instruction is in a block. The builder has made no node.
        unsafe {
            let builder = LLVMCreateDIBuilder(self.module.raw);
            let (variable, location) =
                (LLVMDbgVariableRecordGetVariable(like.0), LLVMDbgRecordGetDebugLoc(like.0));
            LLVMDIBuilderInsertDbgValueRecordBefore(
                builder,
                value.raw(),
                variable,
                like.expression(),
                location,
                before.raw(),
            );
            LLVMDisposeDIBuilder(builder);
        }
    }

    /// Makes every record of an instruction say "optimised out", and leaves its uses as they are.
    pub fn clear_records(&mut self, value: Value<'m>) -> Result<()> {
        let mut uses = Vec::new();
        for user in value.users() {
            uses.extend(
                user.operands()
                    .enumerate()
                    .filter(|it| it.1 == value)
                    .map(|(slot, _)| (user, slot)),
            );
        }
        self.replace_uses(value, self.poison(value)?)?;
        uses.into_iter().try_for_each(|(user, slot)| self.set_operand(user, slot, value))
    }
}
