//! Emits new code: integer arithmetic, stack slots, and calls that stop the program.

use std::ffi::CStr;

use super::edit::require;
use super::sys::core::*;
use super::sys::prelude::{LLVMTypeRef, LLVMValueRef};
use super::sys::{LLVMIntPredicate, LLVMLinkage, LLVMOpcode, LLVMUnnamedAddr};
use super::{Editor, Function, Inst, Opcode, Place, Type, TypeKind, Value, ValueKind};
use crate::error::{Error, Result};

/// New values are named, so that the program's unnamed ones keep their numbers.
const NAME: &CStr = c"claim";
const CHECK: &CStr = c"loopdl.check";
/// `EX_SOFTWARE` of `sysexits.h`.
const FAILURE_STATUS: u64 = 70;
const STANDARD_ERROR: u64 = 2;
/// LLVM's limit on an integer's width.
const MAX_WIDTH: u32 = 1 << 23;

/// Adds instructions at one place, in order. What it makes has no flags.
pub struct Emitter<'e, 'm>(&'e mut Editor<'m>);

impl<'m> Editor<'m> {
    pub fn emit_at(&mut self, place: Place<'m>) -> Result<Emitter<'_, 'm>> {
        self.position(place)?;
        Ok(Emitter(self))
    }

    pub fn integer_type(&self, width: u32) -> Result<Type<'m>> {
        require((1..=MAX_WIDTH).contains(&width), "no integer has this width")?;
        // SAFETY: the context is live, and the width is in range.
        Ok(Type::new(unsafe { LLVMIntTypeInContext(self.module.context, width) }))
    }

    /// An integer from its words, lowest first, cut or zero-extended to the width.
    pub fn integer(&self, width: u32, words: &[u64]) -> Result<Value<'m>> {
        let (ty, words) = (self.integer_type(width)?, if words.is_empty() { &[0] } else { words });
        // SAFETY: the type is an integer, and the words' count is given.
        Ok(Value::new(unsafe {
            LLVMConstIntOfArbitraryPrecision(ty.raw(), words.len() as u32, words.as_ptr())
        }))
    }

    /// Zero or null.
    pub fn zero(&self, ty: Type<'m>) -> Result<Value<'m>> {
        self.width_of(ty)?;
        // SAFETY: the type is an integer or a pointer.
        Ok(Value::new(unsafe { LLVMConstNull(ty.raw()) }))
    }

    /// The bits of an integer, or of a pointer's index.
    pub fn width_of(&self, ty: Type<'m>) -> Result<u32> {
        let width = ty.integer_width().or_else(|| self.module.index_width(ty));
        width.ok_or_else(|| Error::rules("only integers and pointers can be checked"))
    }

    /// A private, NUL-terminated string.
    pub fn add_text(&mut self, text: &str) -> Value<'m> {
        // SAFETY: the module is live, and the text's length is given.
        Value::new(unsafe {
            let bytes =
                LLVMConstStringInContext2(self.module.context, text.as_ptr().cast(), text.len(), 0);
            let global = LLVMAddGlobal(self.module.raw, LLVMTypeOf(bytes), c"loopdl.text".as_ptr());
            LLVMSetInitializer(global, bytes);
            LLVMSetGlobalConstant(global, 1);
            LLVMSetLinkage(global, LLVMLinkage::LLVMPrivateLinkage);
            LLVMSetUnnamedAddress(global, LLVMUnnamedAddr::LLVMGlobalUnnamedAddr);
            global
        })
    }

    /// Defines `void @loopdl.check(i1 holds, ptr text)`, which prints the text and exits
    /// unless `holds`. No function or call can then promise to return or to leave memory alone.
    pub fn define_check(&mut self) -> Value<'m> {
        let (context, module, builder) = (self.module.context, self.module.raw, self.builder);
        let format = self.add_text("%s\n").raw();
        self.drop_purity();
        // SAFETY: all handles are live, and each call has the arguments that its type lists.
        Value::new(unsafe {
            let (void, int) = (LLVMVoidTypeInContext(context), LLVMInt32TypeInContext(context));
            let (flag, text) = (LLVMInt1TypeInContext(context), LLVMTypeOf(format));
            let call = |name: &CStr, ty: LLVMTypeRef, arguments: &mut [LLVMValueRef]| {
                let mut callee = LLVMGetNamedFunction(module, name.as_ptr());
                if callee.is_null() {
                    callee = LLVMAddFunction(module, name.as_ptr(), ty);
                }
                let count = arguments.len() as u32;
                LLVMBuildCall2(builder, ty, callee, arguments.as_mut_ptr(), count, c"".as_ptr());
            };
            let ty = LLVMFunctionType(void, [flag, text].as_mut_ptr(), 2, 0);
            let check = LLVMAddFunction(module, CHECK.as_ptr(), ty);
            LLVMSetLinkage(check, LLVMLinkage::LLVMInternalLinkage);
            let [entry, fail, pass] = [c"entry", c"fail", c"pass"]
                .map(|name| LLVMAppendBasicBlockInContext(context, check, name.as_ptr()));

            LLVMPositionBuilderAtEnd(builder, entry);
            LLVMSetCurrentDebugLocation2(builder, std::ptr::null_mut());
            LLVMBuildCondBr(builder, LLVMGetParam(check, 0), pass, fail);
            LLVMPositionBuilderAtEnd(builder, fail);
            call(
                c"dprintf",
                LLVMFunctionType(int, [int, text].as_mut_ptr(), 2, 1),
                &mut [LLVMConstInt(int, STANDARD_ERROR, 0), format, LLVMGetParam(check, 1)],
            );
            let exit = LLVMFunctionType(void, [int].as_mut_ptr(), 1, 0);
            call(c"exit", exit, &mut [LLVMConstInt(int, FAILURE_STATUS, 0)]);
            LLVMBuildUnreachable(builder);
            LLVMPositionBuilderAtEnd(builder, pass);
            LLVMBuildRetVoid(builder);
            check
        })
    }
}

impl<'m> Value<'m> {
    /// The function whose argument this is.
    pub fn argument_of(self) -> Option<Function<'m>> {
        // SAFETY: the value is a live argument.
        (self.kind() == ValueKind::Argument)
            .then(|| Function(Value::new(unsafe { LLVMGetParamParent(self.raw()) })))
    }
}

impl<'m> Inst<'m> {
    /// The place just after an instruction that is neither a phi nor a terminator.
    pub fn after(self) -> Option<Place<'m>> {
        // SAFETY: the instruction is live, and in a block where it is asked for the next.
        let next = self.block().map(|_| unsafe { LLVMGetNextInstruction(self.raw()) });
        Value::optional(next?)?.as_inst().map(Place::BeforeRecords)
    }
}

impl<'m> Emitter<'_, 'm> {
    pub fn editor(&self) -> &Editor<'m> {
        self.0
    }

    pub fn binary(
        &mut self,
        opcode: Opcode,
        left: Value<'m>,
        right: Value<'m>,
    ) -> Result<Value<'m>> {
        let opcode = match opcode {
            Opcode::Add => LLVMOpcode::LLVMAdd,
            Opcode::Sub => LLVMOpcode::LLVMSub,
            Opcode::Mul => LLVMOpcode::LLVMMul,
            Opcode::UDiv => LLVMOpcode::LLVMUDiv,
            Opcode::Shl => LLVMOpcode::LLVMShl,
            Opcode::LShr => LLVMOpcode::LLVMLShr,
            Opcode::AShr => LLVMOpcode::LLVMAShr,
            Opcode::And => LLVMOpcode::LLVMAnd,
            Opcode::Or => LLVMOpcode::LLVMOr,
            Opcode::Xor => LLVMOpcode::LLVMXor,
            _ => return Err(Error::rules(format!("`{}` cannot be emitted", opcode.name()))),
        };
        let fit = left.ty() == right.ty() && left.ty().kind() == TypeKind::Integer;
        require(fit, "the operands are not integers of one type")?;
        // SAFETY: the builder has a place, and the operands suit the opcode.
        Ok(Value::new(unsafe {
            LLVMBuildBinOp(self.0.builder, opcode, left.raw(), right.raw(), NAME.as_ptr())
        }))
    }

    /// An `icmp`, by the word for its predicate.
    pub fn compare(
        &mut self,
        predicate: &str,
        left: Value<'m>,
        right: Value<'m>,
    ) -> Result<Value<'m>> {
        use LLVMIntPredicate::*;
        let predicate = match predicate {
            "eq" => LLVMIntEQ,
            "ne" => LLVMIntNE,
            "ult" => LLVMIntULT,
            "ule" => LLVMIntULE,
            "ugt" => LLVMIntUGT,
            "uge" => LLVMIntUGE,
            "slt" => LLVMIntSLT,
            "sle" => LLVMIntSLE,
            "sgt" => LLVMIntSGT,
            "sge" => LLVMIntSGE,
            _ => return Err(Error::rules(format!("`{predicate}` is no predicate of icmp"))),
        };
        self.0.width_of(left.ty())?;
        require(left.ty() == right.ty(), "values of two types cannot be compared")?;
        // SAFETY: the builder has a place, and the operands are integers or pointers of one type.
        Ok(Value::new(unsafe {
            LLVMBuildICmp(self.0.builder, predicate, left.raw(), right.raw(), NAME.as_ptr())
        }))
    }

    pub fn select(&mut self, test: Value<'m>, yes: Value<'m>, no: Value<'m>) -> Result<Value<'m>> {
        let fit = test.ty().integer_width() == Some(1) && yes.ty() == no.ty();
        require(fit, "a select needs an i1 and two values of one type")?;
        // SAFETY: the builder has a place, and the operands suit a select.
        Ok(Value::new(unsafe {
            LLVMBuildSelect(self.0.builder, test.raw(), yes.raw(), no.raw(), NAME.as_ptr())
        }))
    }

    /// An integer, or a pointer's address, cut or extended to a width.
    pub fn resize(&mut self, value: Value<'m>, width: u32, is_signed: bool) -> Result<Value<'m>> {
        let own = self.0.integer_type(self.0.width_of(value.ty())?)?;
        let (builder, wanted) = (self.0.builder, self.0.integer_type(width)?);
        // SAFETY: the builder has a place, and the value is an integer or a pointer.
        Ok(Value::new(unsafe {
            let mut raw = value.raw();
            if value.ty() != own {
                raw = LLVMBuildPtrToInt(builder, raw, own.raw(), NAME.as_ptr());
            }
            LLVMBuildIntCast2(builder, raw, wanted.raw(), is_signed.into(), NAME.as_ptr())
        }))
    }

    pub fn freeze(&mut self, value: Value<'m>) -> Result<Value<'m>> {
        self.0.width_of(value.ty())?;
        // SAFETY: the builder has a place, and the value is an integer or a pointer.
        Ok(Value::new(unsafe { LLVMBuildFreeze(self.0.builder, value.raw(), NAME.as_ptr()) }))
    }

    /// A stack slot for an `i1`.
    pub fn flag_slot(&mut self) -> Result<Value<'m>> {
        let ty = self.0.integer_type(1)?;
        // SAFETY: the builder has a place, and the type is sized.
        Ok(Value::new(unsafe { LLVMBuildAlloca(self.0.builder, ty.raw(), NAME.as_ptr()) }))
    }

    pub fn load_flag(&mut self, slot: Value<'m>) -> Result<Value<'m>> {
        let ty = self.0.integer_type(1)?;
        require(slot.ty().kind() == TypeKind::Pointer, "only a pointer can be loaded from")?;
        // SAFETY: the builder has a place, and the slot is a pointer.
        Ok(Value::new(unsafe {
            LLVMBuildLoad2(self.0.builder, ty.raw(), slot.raw(), NAME.as_ptr())
        }))
    }

    pub fn store_flag(&mut self, slot: Value<'m>, flag: Value<'m>) -> Result<()> {
        let fit = slot.ty().kind() == TypeKind::Pointer && flag.ty().integer_width() == Some(1);
        require(fit, "a flag is an i1, stored through a pointer")?;
        // SAFETY: the builder has a place, and the operands suit a store.
        unsafe { LLVMBuildStore(self.0.builder, flag.raw(), slot.raw()) };
        Ok(())
    }

    /// Calls what [`Editor::define_check`] gave. `holds` is frozen, so poison decides no branch.
    pub fn check(&mut self, check: Value<'m>, holds: Value<'m>, text: Value<'m>) -> Result<()> {
        require(check.as_function().is_some(), "only a function can be called")?;
        let mut arguments = [self.freeze(holds)?.raw(), text.raw()];
        // SAFETY: the builder has a place, and the callee is a function. The verifier
        // compares the arguments with its type.
        unsafe {
            let (ty, arguments) = (LLVMGlobalGetValueType(check.raw()), arguments.as_mut_ptr());
            LLVMBuildCall2(self.0.builder, ty, check.raw(), arguments, 2, c"".as_ptr());
        }
        Ok(())
    }
}
