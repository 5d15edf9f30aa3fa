//! Makes instructions, constants and functions from IR text, so that LLVM's parser checks them.
//!
//! The text is parsed into a scratch module of the same context, which frees it in the end.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::sys::core::*;
use super::sys::prelude::LLVMModuleRef;
use super::sys::{LLVMLinkage, LLVMUnnamedAddr};
use super::{Editor, Function, Inst, Opcode, Type, Value, ValueKind, linked, require};
use crate::error::{Error, Result};

/// What `%0` is called in the scratch function.
const HOLE: &str = "operand.";

/// By text, and then by the types of the operands.
pub(super) type Templates<'m> = FxHashMap<String, Vec<(Vec<Type<'m>>, Template<'m>)>>;

#[derive(Clone)]
pub(super) struct Template<'m> {
    model: Inst<'m>,
    /// For each of its operands, the place of the one to put there, or a value of the real module.
    slots: SmallVec<[Result<usize, Value<'m>>; 4]>,
}

impl<'m> Editor<'m> {
    /// One instruction, in whose text `%0` and up are the operands, and `$0` and up their types.
    pub fn code(&mut self, text: &str, operands: &[Value<'m>]) -> Result<Inst<'m>> {
        let types = operands.iter().map(|operand| operand.ty());
        let known = self.templates.get(text).into_iter().flatten();
        let Template { model, slots } =
            match known.into_iter().find(|it| types.clone().eq(it.0.iter().copied())) {
                Some((_, template)) => template.clone(),
                None => {
                    let template = self.template(text, operands)?;
                    self.templates
                        .entry(text.into())
                        .or_default()
                        .push((types.collect(), template.clone()));
                    template
                }
            };
        let inst = self.duplicate(model)?;
        for (slot, source) in (0..).zip(slots) {
            let operand = source.map_or_else(|fixed| fixed, |place| operands[place]);
            // SAFETY: the slot is in range, and was parsed with an operand of this type.
            unsafe { LLVMSetOperand(inst.raw(), slot, operand.raw()) };
        }
        Ok(inst)
    }

    fn template(&mut self, text: &str, operands: &[Value<'m>]) -> Result<Template<'m>> {
        let (mut parameters, mut labels) = (Vec::new(), String::new());
        for (place, operand) in operands.iter().enumerate() {
            match operand.as_block() {
                Some(_) => _ = writeln!(labels, "{HOLE}{place}: unreachable"),
                None => parameters.push(format!("{} %{HOLE}{place}", operand.ty().print())),
            }
        }
        let (parameters, code) = (parameters.join(", "), fill_holes(text, operands)?);
        let scratch =
            format!("define void @code({parameters}) {{\n{code}\nunreachable\n{labels}}}");
        let function = self.first_function(&scratch)?;
        let insts: Vec<_> = function.blocks().flat_map(|block| block.instructions()).collect();
        require(insts.len() == 2 + labels.lines().count(), "the text must be one instruction")?;
        require(insts[0].opcode() != Opcode::Phi, "`$Phi` makes a phi")?;
        let source = |operand: Value<'m>| {
            let place = || String::from_utf8(operand.name()).ok()?.strip_prefix(HOLE)?.parse().ok();
            match operand.home() {
                Some(_) => (place().filter(|&place| place < operands.len()).map(Ok))
                    .ok_or_else(|| Error::rules("the text can name only its operands")),
                None => self.import(operand).map(Err),
            }
        };
        Ok(Template {
            model: insts[0],
            slots: insts[0].operands().map(source).collect::<Result<_>>()?,
        })
    }

    /// A constant, written with its type.
    pub fn constant(&mut self, text: &str) -> Result<Value<'m>> {
        // Parsing is dear, and most constants are small numbers.
        let integer = text.strip_prefix('i').and_then(|rest| rest.split_once(' '));
        if let Some((Ok(width @ ..=64), Ok(number))) =
            integer.map(|it| (it.0.parse(), it.1.parse::<i64>()))
        {
            return self.integer(width, &[number as u64 & u64::MAX >> (64 - width.max(1))]);
        }
        let holder = self.code(&format!("freeze {text}"), &[])?;
        holder.operand(0).ok_or_else(|| Error::rules("the text is no constant"))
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

    /// The module's function with the name of the first in some IR text. If it has none, that one
    /// is declared, or defined with internal linkage.
    pub fn function(&mut self, text: &str) -> Result<Value<'m>> {
        let model = self.first_function(text)?;
        let is_known = self.function_named(&model.value().name()).is_some();
        let function = self.declare(model);
        if is_known || !model.is_defined() {
            return Ok(function.value());
        }
        require(model.is_valid(), "the function is invalid")?;
        let blocks: Vec<_> = model.blocks().collect();
        let mut imports = Vec::new();
        for inst in blocks.iter().flat_map(|block| block.instructions()) {
            for (slot, operand) in inst.operands().enumerate().filter(|(_, it)| it.is_constant()) {
                imports.push((inst, slot, self.import(operand)?));
            }
        }
        // SAFETY: all are live. The two functions have one type, and each operand keeps its own.
        unsafe {
            imports
                .iter()
                .for_each(|(inst, slot, it)| LLVMSetOperand(inst.raw(), *slot as u32, it.raw()));
            for (old, new) in model.arguments().zip(function.arguments()) {
                LLVMReplaceAllUsesWith(old.raw(), new.raw());
            }
            for block in blocks {
                LLVMRemoveBasicBlockFromParent(block.raw());
                LLVMAppendExistingBasicBlock(function.value().raw(), block.raw());
            }
            LLVMSetLinkage(function.value().raw(), LLVMLinkage::LLVMInternalLinkage);
        }
        Ok(function.value())
    }

    fn first_function(&self, text: &str) -> Result<Function<'m>> {
        let text = format!("target datalayout = \"{}\"\n{text}", self.module.layout_text());
        let scratch: LLVMModuleRef =
            self.module.parse_beside(text.as_bytes(), "").map_err(|message| {
                Error::rules(
                    message.split_once("error: ").map_or(&*message, |it| it.1).replace(HOLE, ""),
                )
            })?;
        // SAFETY: the scratch module is live.
        let mut functions =
            unsafe { linked(LLVMGetFirstFunction(scratch), |it| LLVMGetNextFunction(it)) };
        let first = functions.next().map(|function| Function(Value::new(function)));
        first.ok_or_else(|| Error::rules("the text holds no function"))
    }

    /// What stands for an operand of a scratch module in the real one, which must share nothing with it.
    fn import(&self, operand: Value<'m>) -> Result<Value<'m>> {
        if let Some(declared) = operand.as_function().filter(|function| !function.is_defined()) {
            return Ok(self.declare(declared).value());
        }
        let mut parts = vec![operand];
        while let Some(part) = parts.pop() {
            let is_data = !part.is_global() && part.kind() != ValueKind::Expression;
            require(
                is_data,
                "the text can hold no address but that of a function that it declares",
            )?;
            parts.extend(part.operands());
        }
        Ok(operand)
    }

    fn function_named(&self, name: &[u8]) -> Option<Function<'m>> {
        // SAFETY: the module is live, and the name's length is given.
        let found = unsafe {
            LLVMGetNamedFunctionWithLength(self.module.raw, name.as_ptr().cast(), name.len())
        };
        Value::optional(found).map(Function)
    }

    /// An intrinsic gets its attributes from its name.
    fn declare(&self, model: Function<'m>) -> Function<'m> {
        let name = model.value().name();
        // SAFETY: the module and the model are live, and the name, which holds no NUL, gets one.
        self.function_named(&name).unwrap_or_else(|| unsafe {
            let (name, ty) = ([&name[..], b"\0"].concat(), LLVMGlobalGetValueType(model.0.raw()));
            Function(Value::new(LLVMAddFunction(self.module.raw, name.as_ptr().cast(), ty)))
        })
    }
}

fn fill_holes(text: &str, operands: &[Value<'_>]) -> Result<String> {
    let (mut filled, mut rest) = (String::new(), text);
    while let Some(at) = rest.find(['%', '$']) {
        let (sigil, after) = (&rest[at..=at], &rest[at + 1..]);
        let (digits, tail) = after.split_at(after.bytes().take_while(u8::is_ascii_digit).count());
        filled += &rest[..at];
        filled += &match digits.parse().ok().and_then(|place: usize| operands.get(place)) {
            _ if digits.is_empty() => sigil.into(),
            None => return Err(Error::rules(format!("there is no operand for `{sigil}{digits}`"))),
            Some(_) if sigil == "%" => format!("%{HOLE}{digits}"),
            Some(operand) => operand.ty().print(),
        };
        rest = tail;
    }
    Ok(filled + rest)
}
