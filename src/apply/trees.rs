//! Clones operand trees, for the rewrites that move a loop's counters and exit test.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::Result;
use crate::llvm::{Change, Editor, Inst, Place, Value};

/// The instructions that the rules chose to clone. Every other value is a leaf.
pub type Code<'m> = FxHashSet<Inst<'m>>;

/// What stands for each value in one copy of some trees.
#[derive(Default)]
pub struct Copies<'m>(FxHashMap<Value<'m>, Value<'m>>);

impl<'m> Copies<'m> {
    /// Makes the copies read `new` wherever the originals read `old`.
    pub fn substitute(&mut self, old: Value<'m>, new: Value<'m>) {
        self.0.insert(old, new);
    }

    pub fn get(&self, value: Value<'m>) -> Value<'m> {
        self.0.get(&value).copied().unwrap_or(value)
    }

    /// Clones what is not yet cloned of a tree, operands first, and gives its root's copy.
    pub fn clone_tree(
        &mut self,
        editor: &mut Editor<'m>,
        code: &Code<'m>,
        root: Value<'m>,
        place: Place<'m>,
    ) -> Result<Value<'m>> {
        let mut pending = vec![(root, false)];
        while let Some((value, has_operands)) = pending.pop() {
            let Some(inst) = value.as_inst().filter(|inst| code.contains(inst)) else { continue };
            if has_operands {
                let copy = self.clone_one(editor, inst, place)?;
                self.substitute(value, copy);
            } else if !self.0.contains_key(&value) {
                // Marked at once, so that a cycle which edited rules ask for comes to an end.
                self.substitute(value, value);
                pending.push((value, true));
                pending.extend(inst.operands().map(|operand| (operand, false)));
            }
        }
        Ok(self.get(root))
    }

    fn clone_one(
        &self,
        editor: &mut Editor<'m>,
        inst: Inst<'m>,
        place: Place<'m>,
    ) -> Result<Value<'m>> {
        let operands: Vec<_> = inst.operands().map(|operand| self.get(operand)).collect();
        if let Some(constant) = editor.fold(inst, &operands) {
            return Ok(constant);
        }
        let copy = editor.clone_to(inst, place, &inst.value().name_with(".clone"))?;
        for (slot, operand) in operands.into_iter().enumerate() {
            editor.set_operand(copy, slot, operand)?;
        }
        Ok(editor.drop_promises(copy, Change::Delayed)?.value())
    }

    /// Takes over another copy's values, for [`Self::retire`].
    pub fn absorb(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Erases an original. Its copy inherits its name, its uses and its debug records.
    pub fn retire(&self, editor: &mut Editor<'m>, original: Inst<'m>) -> Result<()> {
        let (name, copy) = (original.value().name(), self.get(original.value()));
        if copy == original.value() {
            return editor.erase(original);
        }
        editor.replace(original, copy)?;
        if copy.as_inst().is_some() {
            editor.rename(copy, &name);
        }
        Ok(())
    }

    /// Retires those of the originals that nothing else uses, or only others of them.
    pub fn retire_unused(&self, editor: &mut Editor<'m>, originals: &[Inst<'m>]) -> Result<()> {
        let code: Code<'m> = originals.iter().copied().collect();
        let mut pending = originals.to_vec();
        while let Some(inst) = pending.pop() {
            if inst.block().is_some() && !inst.value().is_used() {
                let operands = inst.operands().filter_map(Value::as_inst);
                pending.extend(operands.filter(|operand| code.contains(operand)));
                self.retire(editor, inst)?;
            }
        }
        Ok(())
    }
}
