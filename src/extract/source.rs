//! The facts that debug information gives: places in the source, and the names of variables.

use std::collections::BTreeMap;

use super::functions::Placed;
use super::{Extractor, Fact};
use crate::facts::Cell;
use crate::llvm::{Function, Location, Value};
use crate::text::printable_bytes;

impl<'m> Extractor<'m> {
    pub(super) fn add_units(&mut self) {
        for file in self.module.unit_files() {
            // rustc puts the name of a code-generation unit after the crate's file.
            let path = file.path();
            let file = self.symbols.text(path.split_once("/@/").map_or(&path, |(file, _)| file));
            self.tables.add(Fact::UnitFile, [file]);
        }
    }

    pub(super) fn add_declaration(&mut self, global: Value<'m>, cell: Cell) {
        if self.tables.wants(Fact::DeclaredAt)
            && let Some([file, line, _]) = global.declaration().and_then(|it| self.place(it))
        {
            self.tables.add(Fact::DeclaredAt, [cell, file, line]);
        }
    }

    pub(super) fn add_locations(&mut self, body: &[Placed<'m>]) {
        if !self.tables.wants_any(&[Fact::Location, Fact::InlinedAt]) {
            return;
        }
        for &Placed { inst, cell, .. } in body {
            for (depth, location) in (0u32..).zip(inst.locations()) {
                let Some([file, line, column]) = self.place(location) else { continue };
                if depth == 0 {
                    self.tables.add(Fact::Location, [cell, file, line, column]);
                } else {
                    let depth = self.number(depth);
                    self.tables.add(Fact::InlinedAt, [cell, depth, file, line, column]);
                }
            }
        }
    }

    pub(super) fn add_variables(&mut self, function: Function<'m>, body: &[Placed<'m>]) {
        if !self.tables.wants(Fact::VariableName) || !function.has_debug_info() {
            return;
        }
        let mut least_inlined = BTreeMap::new();
        for variable in self.module.variables(body.iter().map(|it| it.inst)) {
            // What an inlined library calls its own values tells the caller's author nothing.
            let is_internal = matches!(variable.name, [b'_', b'_', ..] | b"this" | b"self");
            let is_telling = !variable.name.is_empty() && (variable.depth == 0 || !is_internal);
            let is_local = variable.value.home().is_some();
            if let Some(cell) =
                self.entities.find(variable.value).filter(|_| is_local && is_telling)
            {
                let best = least_inlined.entry(cell).or_insert((variable.depth, variable.name));
                if variable.depth < best.0 {
                    *best = (variable.depth, variable.name);
                }
            }
        }
        for (cell, (_, name)) in least_inlined {
            self.add_word(Fact::VariableName, cell, &printable_bytes(name));
        }
    }

    fn place(&mut self, Location { file, line, column }: Location<'m>) -> Option<[Cell; 3]> {
        let line = i32::try_from(line).ok().filter(|&line| line > 0)?;
        Some([self.words.file(&mut self.symbols, file), self.number(line), self.number(column)])
    }
}
