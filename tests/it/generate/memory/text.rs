//! Writes units as LLVM assembly.

use std::fmt::{self, Display, Formatter};

use super::ir::{
    Contents, FIELDS, Function, Global, Instruction, Operand, Operation, Promise, SCALARS, Type,
    Unit, signed,
};

/// The nodes that `!tbaa` refers to: each scalar by its index, the root, and the record.
pub fn type_metadata() -> String {
    let mut text = String::from("!100 = !{!\"root\"}\n");
    for (index, name) in SCALARS.iter().enumerate() {
        let parent = if index == 0 { 100 } else { 0 };
        text += &format!("!{index} = !{{!\"{name}\", !{parent}, i64 0}}\n");
    }
    let fields: String = (0..FIELDS).map(|field| format!(", !2, i64 {}", 4 * field)).collect();
    text + &format!("!101 = !{{!\"record\"{fields}}}\n")
}

impl Display for Type {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Integer(width) => write!(out, "i{width}"),
            Self::Pointer => write!(out, "ptr"),
            Self::Void => write!(out, "void"),
        }
    }
}

impl Display for Unit {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.globals.iter().try_for_each(|global| self.write_global(global, out))?;
        self.functions.iter().try_for_each(|function| self.write_function(function, out))
    }
}

impl Unit {
    fn write_global(&self, global: &Global, out: &mut Formatter) -> fmt::Result {
        let contents = match &global.contents {
            Contents::Bytes(bytes) => {
                let escaped: String = bytes.iter().map(|byte| format!("\\{byte:02X}")).collect();
                format!("[{} x i8] c\"{escaped}\"", bytes.len())
            }
            Contents::Scalar(number) => format!("i32 {number}"),
            Contents::Record(bytes) => {
                let fields = "i32, ".repeat(FIELDS);
                format!("{{ {fields}[{} x i32] }} zeroinitializer", bytes / 4 - FIELDS)
            }
            Contents::Pointer(target) => format!("ptr {}", self.constant(*target)),
        };
        let kind = if global.constant { "constant" } else { "global" };
        writeln!(out, "@{} = {} {kind} {contents}, align 16", global.name, global.linkage)
    }

    fn write_function(&self, function: &Function, out: &mut Formatter) -> fmt::Result {
        let Function { name, linkage, attributes, returns, promises, .. } = function;
        let arguments = function.arguments().map(|(value, argument)| {
            let attributes = argument.promises.iter().map(|promise| match promise {
                Promise::NoAlias => " noalias".into(),
                Promise::ReadOnly => " readonly".into(),
                Promise::Dereferenceable(bytes) => format!(" dereferenceable({bytes})"),
                Promise::Range(low, high) => format!(" range({} {low}, {high})", argument.ty),
                _ => unreachable!("no promise of an argument"),
            });
            format!("{}{} {}", argument.ty, attributes.collect::<String>(), function.name_of(value))
        });
        let arguments = arguments.collect::<Vec<_>>().join(", ");
        let memory = [Promise::OnlyReads, Promise::OnlyArgumentMemory];
        let memory = match memory.map(|promise| promises.contains(&promise)) {
            [true, true] => "memory(argmem: read)",
            [true, false] => "memory(read)",
            [false, true] => "memory(argmem: readwrite)",
            [false, false] => "",
        };
        writeln!(out, "define {linkage} {returns} @{name}({arguments}) {attributes} {memory} {{")?;
        for (block, body) in function.blocks.iter().enumerate() {
            writeln!(out, "b{block}:")?;
            for &value in &body.instructions {
                let instruction = &function.values[value];
                write!(out, "  ")?;
                if instruction.ty != Type::Void {
                    write!(out, "{} = ", function.name_of(value))?;
                }
                writeln!(out, "{}{}", self.code(function, instruction), metadata(instruction))?;
            }
        }
        writeln!(out, "}}\n")
    }

    fn constant(&self, operand: Operand) -> String {
        match operand {
            Operand::Integer { width, bits } => signed(bits, width).to_string(),
            Operand::Null => "null".into(),
            Operand::Global { index, offset: 0 } => format!("@{}", self.globals[index].name),
            Operand::Global { index, offset } => {
                let name = &self.globals[index].name;
                format!("getelementptr inbounds (i8, ptr @{name}, i64 {offset})")
            }
            Operand::Function(index) => format!("@{}", self.functions[index].name),
            Operand::Local(_) => unreachable!("no constant"),
        }
    }

    fn code(&self, function: &Function, instruction: &Instruction) -> String {
        let Instruction { ty, operation, operands, promises } = instruction;
        let bare = |slot: usize| match operands[slot] {
            Operand::Local(value) => function.name_of(value),
            other => self.constant(other),
        };
        let typed = |slot: usize| format!("{} {}", function.type_of(operands[slot]), bare(slot));
        let from = |first| (first..operands.len()).map(typed).collect::<Vec<_>>().join(", ");
        let flag = |promise: &Promise| match promise {
            Promise::Flag(flag) => Some(format!(" {flag}")),
            _ => None,
        };
        let flags: String = promises.iter().filter_map(flag).collect();
        let align = |ty: Type| if promises.contains(&Promise::Aligned) { ty.bytes() } else { 1 };
        match operation {
            Operation::Argument => unreachable!("no instruction"),
            Operation::Binary(name) => format!("{name}{flags} {}, {}", typed(0), bare(1)),
            Operation::Intrinsic(name) => {
                let no_poison = if matches!(*name, "abs" | "ctlz") { ", i1 false" } else { "" };
                format!("call {ty} @llvm.{name}.{ty}({}{no_poison})", from(0))
            }
            Operation::Compare(predicate) => format!("icmp {predicate} {}, {}", typed(0), bare(1)),
            Operation::Cast(name) => format!("{name}{flags} {} to {ty}", typed(0)),
            Operation::Select => format!("select {}", from(0)),
            Operation::Phi(blocks) => {
                let input = |(slot, block)| format!("[ {}, %b{block} ]", bare(slot));
                let inputs: Vec<_> = blocks.iter().enumerate().map(input).collect();
                format!("phi {ty} {}", inputs.join(", "))
            }
            Operation::Gep(bytes) => format!("getelementptr{flags} [{bytes} x i8], {}", from(0)),
            Operation::Alloca(bytes) => format!("alloca [{bytes} x i8], align 16"),
            Operation::Load => format!("load {ty}, {}, align {}", typed(0), align(*ty)),
            Operation::Store => {
                let align = align(function.type_of(operands[1]));
                format!("store {}, {}, align {align}", typed(1), typed(0))
            }
            Operation::Memset => format!("call void @llvm.memset.p0.i64({}, i1 false)", from(0)),
            Operation::Memmove => {
                format!("call void @llvm.memmove.p0.p0.i64({}, i1 false)", from(0))
            }
            Operation::Assume => format!("call void @llvm.assume({})", typed(0)),
            Operation::Call => format!("call {ty} {}({})", bare(0), from(1)),
            Operation::Branch(targets) => match targets[..] {
                [yes, no] => format!("br {}, label %b{yes}, label %b{no}", typed(0)),
                _ => format!("br label %b{}", targets[0]),
            },
            Operation::Switch(targets) => {
                let ty = function.type_of(operands[0]);
                let case = |(case, target)| format!(" {ty} {case}, label %b{target}");
                let cases: String = targets[1..].iter().enumerate().map(case).collect();
                format!("switch {}, label %b{} [{cases} ]", typed(0), targets[0])
            }
            Operation::Return => format!("ret {}", typed(0)),
            Operation::Unreachable => "unreachable".into(),
        }
    }
}

fn metadata(Instruction { ty, promises, .. }: &Instruction) -> String {
    let attachment = |promise: &Promise| match *promise {
        Promise::Range(low, high) => format!(", !range !{{{ty} {low}, {ty} {high}}}"),
        Promise::Typed { scalar, field } => {
            let (base, offset) = field.map_or((scalar, 0), |field| (101, 4 * field));
            format!(", !tbaa !{{!{base}, !{scalar}, i64 {offset}}}")
        }
        _ => String::new(),
    };
    promises.iter().map(attachment).collect()
}
