//! Keeps debug records true when their value moves, is replaced, or passes to an heir.
//!
//! As in LLVM's own sinking, a record that now comes too early says "optimised out". Another then
//! follows the value, unless its variable may have been assigned in between.

use rustc_hash::{FxHashMap, FxHashSet};

use super::round::{ByRow, Heirs, Round};
use crate::error::Result;
use crate::llvm::{Block, Dominance, Inst, Record, Value};

/// The most instructions that are searched for an assignment in between.
const LONGEST_SEARCH: usize = 10_000;

impl<'m> Round<'m, '_> {
    pub fn pass_records(&mut self, heirs: &Heirs<'m>, moves: &ByRow<Inst<'m>>) -> Result<()> {
        let mut holders = FxHashMap::<_, Vec<_>>::default();
        for &((heir, old), _) in heirs {
            holders.entry(old.value()).or_default().push(heir);
        }
        let replacing = self.names.replacements.values().map(|&it| self.editor.current(it));
        for inst in moves.iter().map(|it| it.0).chain(replacing.filter_map(Value::as_inst)) {
            holders.entry(inst.value()).or_insert_with(|| vec![inst.value()]);
        }
        let functions: FxHashSet<_> = holders.keys().filter_map(|old| old.home()).collect();
        let blocks =
            functions.into_iter().filter(|it| it.has_debug_info()).flat_map(|it| it.blocks());
        let [mut seen, mut stale]: [FxHashSet<_>; 2] = Default::default();
        let (mut added, mut dominance) = (Vec::new(), Dominance::default());
        for (block, next) in blocks.flat_map(|it| it.instructions().map(move |next| (it, next))) {
            for record in next.records() {
                let named = self.editor.recorded_value(record);
                let Some((&old, holders)) = named.and_then(|it| holders.get_key_value(&it)) else {
                    continue;
                };
                let ready =
                    holders.iter().find(|holder| match holder.as_inst().and_then(Inst::block) {
                        Some(home) if home == block => seen.contains(*holder),
                        home => home.is_none_or(|home| dominance.holds(home, block)),
                    });
                stale.extend((ready != holders.first()).then_some(old));
                let later = holders.iter().filter_map(|&it| Some((it, it.as_inst()?.after()?)));
                let places = ready.map_or_else(|| later.collect(), |&holder| vec![(holder, next)]);
                let latest = places.into_iter().filter(|it| is_latest(record, it.1));
                added.extend(latest.map(|it| (old, record, it)));
            }
            seen.insert(next.value());
        }
        for (old, holders) in holders {
            match stale.contains(&old) {
                true => self.editor.clear_records(old)?,
                false => self.editor.replace_uses(old, holders[0])?,
            }
        }
        for (_, like, (holder, next)) in added.into_iter().filter(|it| stale.contains(&it.0)) {
            self.editor.add_record(like, holder, next);
        }
        Ok(())
    }
}

/// Whether, on every path to an instruction, this is the last record of its variable.
fn is_latest(record: Record<'_>, place: Inst<'_>) -> bool {
    let (mut pending, mut seen) = (vec![place], FxHashSet::default());
    while let Some(inst) = pending.pop() {
        let last = inst.records().rfind(|other| other.variable() == record.variable());
        if last != Some(record) && seen.insert(inst) {
            let ends =
                || inst.block().into_iter().flat_map(Block::predecessors).map(Block::terminator);
            let before = inst.previous().map_or_else(|| ends().collect(), |it| vec![it]);
            if last.is_some() || before.is_empty() || seen.len() > LONGEST_SEARCH {
                return false;
            }
            pending.extend(before);
        }
    }
    true
}
