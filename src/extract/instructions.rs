//! The facts about one instruction.

use super::functions::Placed;
use super::{Extractor, Fact};
use crate::facts::Cell;
use crate::llvm::{EffectReader, Inst, Opcode};

impl<'m> Extractor<'m> {
    /// `operands` is room to work in.
    pub(super) fn add_instruction(&mut self, placed: Placed<'m>, operands: &mut Vec<Cell>) {
        let Placed { inst, cell, block } = placed;
        let opcode = self.words.opcode(&mut self.symbols, inst.opcode());
        self.tables.add(Fact::Opcode, [cell, opcode]);
        operands.clear();
        let is_terminator = inst.opcode().is_terminator();
        for (slot, value) in (0u32..).zip(inst.operands()) {
            if is_terminator && value.as_block().is_some() {
                continue;
            }
            if let Some(operand) = self.operand(value) {
                let slot = self.number(slot);
                self.tables.add(Fact::Operand, [cell, slot, operand]);
                operands.push(operand);
            }
        }
        if is_terminator {
            self.tables.add(Fact::Terminator, [block, cell]);
        }
        match (inst.opcode(), &operands[..]) {
            (Opcode::Phi, values) => self.add_phi(placed, values),
            (Opcode::Load, &[address]) => self.tables.add(Fact::Load, [cell, address]),
            (Opcode::Store, &[value, address]) => {
                self.tables.add(Fact::Store, [cell, address, value])
            }
            (Opcode::GetElementPtr, &[base, ref indices @ ..]) => {
                self.add_gep(inst.value(), cell, base, indices)
            }
            (Opcode::Br, &[condition]) => {
                self.tables.add(Fact::BranchCondition, [block, condition])
            }
            (Opcode::Switch, &[condition]) => self.add_switch(placed, condition),
            (Opcode::Select, &[condition, if_true, if_false]) => {
                self.tables.add(Fact::Select, [cell, condition, if_true, if_false]);
            }
            (Opcode::ICmp | Opcode::FCmp, &[left, right]) => {
                let fact = if inst.opcode() == Opcode::ICmp { Fact::ICmp } else { Fact::FCmp };
                let predicate = self.words.predicate(&mut self.symbols, inst);
                self.tables.add(fact, [cell, predicate, left, right]);
            }
            (Opcode::Fence | Opcode::AtomicRmw | Opcode::CmpXchg | Opcode::VaArg, _) => {
                let [read, write, ..] = self.words.effects;
                self.tables.add(Fact::Effect, [cell, read]);
                self.tables.add(Fact::Effect, [cell, write]);
            }
            (other, &[.., callee]) if other.is_call() => self.add_call(inst, cell, callee),
            (other, &[left, right]) if other.is_binary() => {
                self.tables.add(Fact::Binary, [cell, opcode, left, right]);
            }
            (other, &[source]) if other.is_cast() => {
                self.tables.add(Fact::Cast, [cell, opcode, source])
            }
            _ => {}
        }
        if self.tables.wants(Fact::Flag) {
            let mut flags = inst.flags();
            while flags != 0 {
                self.tables
                    .add(Fact::Flag, [cell, self.words.flags[flags.trailing_zeros() as usize]]);
                flags &= flags - 1;
            }
        }
        self.add_instruction_guarantees(placed);
    }

    fn add_phi(&mut self, Placed { inst, cell, block }: Placed<'m>, values: &[Cell]) {
        self.tables.add(Fact::Phi, [cell, block]);
        for ((slot, &value), from) in (0u32..).zip(values).zip(inst.incoming_blocks()) {
            let slot = self.number(slot);
            self.tables.add(Fact::Incoming, [cell, slot, value, self.entities.known(from.value())]);
        }
    }

    fn add_switch(&mut self, Placed { inst, block, .. }: Placed<'m>, condition: Cell) {
        self.tables.add(Fact::SwitchCondition, [block, condition]);
        for (slot, case) in (1u32..).zip(inst.switch_cases()) {
            if let Some(constant) = self.operand(case) {
                let slot = self.number(slot);
                self.tables.add(Fact::SwitchCase, [block, slot, constant]);
            }
        }
    }

    fn add_call(&mut self, call: Inst<'m>, cell: Cell, callee_cell: Cell) {
        self.tables.add(Fact::Call, [cell, callee_cell]);
        if !self.tables.wants_any(&[Fact::Flag, Fact::Intrinsic, Fact::Effect]) {
            return;
        }
        let Some(callee) = call.callee() else { return };
        let callee = self.words.callee(&mut self.symbols, callee);
        let may = EffectReader::get().of_call(call, callee.effects);
        if !may.alias {
            self.tables.add(Fact::Flag, [cell, self.words.noalias]);
        }
        if let Some(name) = callee.intrinsic {
            self.tables.add(Fact::Intrinsic, [cell, name]);
        }
        let present = [may.reads(), may.writes(), may.unwind, may.diverge, may.converge];
        for (word, _) in self.words.effects.into_iter().zip(present).filter(|&(_, is)| is) {
            self.tables.add(Fact::Effect, [cell, word]);
        }
    }
}
