//! The metadata that tells accesses apart: types, scopes, and `!invariant.load`.

use rustc_hash::FxHashMap;

use super::{Extractor, Fact};
use crate::facts::Cell;
use crate::llvm::{Inst, Module, Opcode, Value, node_operands, node_text};
use crate::text::printable_bytes;

/// A node of `!tbaa`, and an offset into it.
type Part<'m> = (Value<'m>, i64);

pub struct AliasMetadata<'m> {
    /// The kinds of `!tbaa`, `!invariant.load`, `!alias.scope` and `!noalias`.
    kinds: [u32; 4],
    /// Those of types, scopes and domains. Only a type has an offset.
    names: FxHashMap<Part<'m>, Cell>,
    /// How many nodes have each name.
    namesakes: FxHashMap<String, usize>,
}

impl AliasMetadata<'_> {
    pub fn new(module: &Module) -> Self {
        let kinds = ["tbaa", "invariant.load", "alias.scope", "noalias"];
        let kinds = kinds.map(|name| module.metadata_kind(name));
        Self { kinds, names: FxHashMap::default(), namesakes: FxHashMap::default() }
    }
}

impl<'m> Extractor<'m> {
    pub(super) fn add_alias_metadata(&mut self, inst: Inst<'m>, cell: Cell) {
        let [tbaa, invariant, inside, outside] = self.aliasing.kinds;
        if self.tables.wants_any(&[Fact::AliasType, Fact::AliasTypeParent])
            && !inst.opcode().is_call()
            && let Some(&[Some(base), _, Some(offset), ..]) =
                inst.metadata_operands(tbaa).as_deref()
            && let Some(name) =
                offset.as_i64().and_then(|offset| self.add_alias_type((base, offset)))
        {
            self.tables.add(Fact::AliasType, [cell, name]);
        }
        if inst.opcode() == Opcode::Load && inst.metadata_operands(invariant).is_some() {
            self.tables.add(Fact::InvariantLoad, [cell]);
        }
        for (fact, kind) in [(Fact::AliasScope, inside), (Fact::OutsideScope, outside)] {
            let scopes = self.tables.wants(fact).then(|| inst.metadata_operands(kind)).flatten();
            for scope in scopes.into_iter().flatten().flatten() {
                let [_, Some(domain), ..] = node_operands(scope)[..] else { continue };
                let row = [cell, self.node_name((scope, 0)).0, self.node_name((domain, 0)).0];
                self.tables.add(fact, row);
            }
        }
    }

    pub(super) fn add_scope_declaration(&mut self, call: Inst<'m>, cell: Cell) {
        for scope in call.operand(0).map(node_operands).into_iter().flatten().flatten() {
            let row = [cell, self.node_name((scope, 0)).0];
            self.tables.add(Fact::DeclaresScope, row);
        }
    }

    /// Names a type and all above it. One in the format of `-new-struct-path-tbaa`, which starts
    /// with its parent and not with its name, is left out.
    fn add_alias_type(&mut self, mut part: Part<'m>) -> Option<Cell> {
        if let Some(&name) = self.aliasing.names.get(&part) {
            return Some(name);
        }
        node_operands(part.0).first()?.filter(|&name| node_operands(name).is_empty())?;
        let (first, mut is_new) = self.node_name(part);
        let mut name = first;
        while let Some(parent) = parent_of(part).filter(|_| is_new) {
            let child = name;
            (part, (name, is_new)) = (parent, self.node_name(parent));
            self.tables.add(Fact::AliasTypeParent, [child, name]);
        }
        Some(first)
    }

    /// A node's own text and any offset, `point+4`, with a number if another has that too; and whether it is new.
    fn node_name(&mut self, part: Part<'m>) -> (Cell, bool) {
        if let Some(&name) = self.aliasing.names.get(&part) {
            return (name, false);
        }
        let texts = node_operands(part.0).into_iter().flatten();
        let text = texts.map(|it| printable_bytes(node_text(it))).find(|text| !text.is_empty());
        let mut name = text.unwrap_or_else(|| "unnamed".into()).trim().replace('#', "_");
        if part.1 != 0 {
            name = format!("{name}+{}", part.1);
        }
        let namesakes = self.aliasing.namesakes.entry(name.clone()).or_default();
        *namesakes += 1;
        if *namesakes > 1 {
            name = format!("{name}#{namesakes}");
        }
        let name = self.symbols.text(&name);
        self.aliasing.names.insert(part, name);
        (name, true)
    }
}

/// The LangRef's `ImmediateParent`: a scalar's parent, or the last field that starts at or before the offset.
fn parent_of((node, offset): Part<'_>) -> Option<Part<'_>> {
    let operands = node_operands(node);
    let mut fields = operands.get(1..)?.chunks(2).filter_map(|field| {
        let start = field.get(1).map_or(Some(0), |start| start.and_then(Value::as_i64))?;
        Some((field[0]?, offset.checked_sub(start).filter(|&rest| rest >= 0)?))
    });
    fields.next_back()
}
