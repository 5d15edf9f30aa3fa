//! `sink-extracts`: carries out the moves that `rules/rewrites/sink.dl` plans.
//!
//! An extract is first made to leave its loop through phis whose only input it is. Each such
//! phi then becomes a copy of the extract, and the vector leaves through a phi instead.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Rewrite, Round, lcssa};
use crate::error::{Error, Result};
use crate::facts::Cell;
use crate::llvm::{Block, Inst, Opcode, Value};

pub const REWRITE: Rewrite = Rewrite {
    name: "sink-extracts",
    about: "Move each extractelement that only code after its loop needs to the loop's exits",
    reads: &[
        "sink_from",
        "sink_phi",
        "sink_to_block",
        "sink_to_edge",
        "sink_crossing",
        "sink_backedge",
        "sink_refused",
        "lcssa_input",
        "lcssa_dead_input",
        "lcssa_use",
    ],
    drive,
    repeats: true,
    restores_lcssa: false,
};

struct Sinker<'m, 'a, 'r> {
    round: &'r mut Round<'m, 'a>,
    /// The values that must pass through a phi on the way to an exit.
    crossing: FxHashSet<(Cell, Value<'m>)>,
    /// The phi that carries such a value into a block.
    carriers: FxHashMap<(Block<'m>, Value<'m>), Value<'m>>,
}

/// A block that gets copies: an exit, or a new block on the way to one.
struct Site<'m> {
    block: Block<'m>,
    exit: Cell,
    /// One for each edge.
    predecessors: Vec<Block<'m>>,
}

fn drive(round: &mut Round<'_, '_>) -> Result<()> {
    for row in round.rows::<3>("sink_refused")? {
        round.note_refusal("{} stays in {}: {}", &row);
    }
    lcssa::add_phis(round, &round.rows("sink_phi")?)?;
    let mut extracts = Vec::new();
    for [cell, _] in round.rows("sink_from")? {
        let extract = round.inst(cell)?;
        if extract.opcode() != Opcode::ExtractElement {
            return Err(Error::rules("only an extractelement can sink"));
        }
        extracts.push(extract);
    }
    let mut sinker =
        Sinker { round, crossing: FxHashSet::default(), carriers: FxHashMap::default() };
    let mut copies = sinker.sink_to_blocks()?;
    copies.extend(sinker.sink_to_edges()?);

    let copied: FxHashSet<Inst<'_>> = copies.iter().map(|&(extract, _)| extract).collect();
    for extract in extracts {
        if !copied.contains(&extract) {
            return Err(Error::rules("an extract leaves its loop, but has nowhere to go"));
        }
        round.editor.erase(extract)?;
    }
    for (extract, copy) in copies {
        round.editor.rename(copy.value(), &extract.value().name());
    }
    Ok(())
}

/// An extract and a copy of it.
type Copied<'m> = (Inst<'m>, Inst<'m>);

impl<'m> Sinker<'m, '_, '_> {
    fn sink_to_blocks(&mut self) -> Result<Vec<Copied<'m>>> {
        self.read_crossings()?;
        let mut copies = Vec::new();
        for rows in self.round.rows::<2>("sink_to_block")?.chunk_by(|one, other| one[0] == other[0])
        {
            let (exit, block) = (rows[0][0], self.round.block(rows[0][0])?);
            let predecessors = block.phis().take(1).flat_map(Inst::incoming_blocks).collect();
            for &[_, extract] in rows {
                self.round.note_edit("sink {} to {}", &[extract, exit]);
            }
            let site = Site { block, exit, predecessors };
            copies.extend(self.place_copies(&site, rows.iter().map(|row| row[1]))?);
        }
        Ok(copies)
    }

    fn sink_to_edges(&mut self) -> Result<Vec<Copied<'m>>> {
        let backedges = self.round.row_set("sink_backedge")?;
        let rows = self.round.rows::<3>("sink_to_edge")?;
        let by_edge: Vec<_> = rows.chunk_by(|one, other| one[..2] == other[..2]).collect();
        let edges = by_edge
            .iter()
            .map(|rows| Ok((self.round.block(rows[0][1])?, self.round.block(rows[0][0])?)));
        let edges: Vec<_> = edges.collect::<Result<_>>()?;
        let splits = self.round.editor.split_edges(&edges)?;
        let mut sites = FxHashMap::default();
        for ((rows, &(from, _)), &(block, parallel)) in by_edge.iter().zip(&edges).zip(&splits) {
            let [exit, source, _] = rows[0];
            if backedges.contains(&[source, exit]) {
                self.round.editor.set_loop_id(block.terminator(), from.terminator().loop_id())?;
            }
            sites.insert(block, Site { block, exit, predecessors: vec![from; parallel] });
        }

        // The new blocks are the exits now, so what the old ones' phis take must pass through them.
        self.read_crossings()?;
        let mut seen = FxHashSet::default();
        for phi in
            edges.iter().filter(|(_, exit)| seen.insert(*exit)).flat_map(|(_, exit)| exit.phis())
        {
            for (slot, (input, from)) in phi.inputs().enumerate() {
                if let Some(site) = sites.get(&from) {
                    let input = self.carry(site, input)?;
                    self.round.editor.set_operand(phi, slot, input)?;
                }
            }
        }
        let mut copies = Vec::new();
        for (rows, (block, _)) in by_edge.iter().zip(&splits) {
            for &[to, from, extract] in *rows {
                self.round
                    .note_edit("sink {} to a new block between {} and {}", &[extract, from, to]);
            }
            copies.extend(self.place_copies(&sites[block], rows.iter().map(|row| row[2]))?);
        }
        Ok(copies)
    }

    /// Edits replace values, so this is read anew after each batch of them.
    fn read_crossings(&mut self) -> Result<()> {
        let rows = self.round.rows("sink_crossing")?.into_iter();
        self.crossing = rows
            .map(|[exit, value]| Ok((exit, self.round.value(value)?)))
            .collect::<Result<_>>()?;
        Ok(())
    }

    /// A value as it may be used at a site.
    fn carry(&mut self, site: &Site<'m>, value: Value<'m>) -> Result<Value<'m>> {
        if !self.crossing.contains(&(site.exit, value)) {
            return Ok(value);
        }
        if let Some(&phi) = self.carriers.get(&(site.block, value)) {
            return Ok(phi);
        }
        let phi = lcssa::add_phi_for(self.round, value, site.block.top())?;
        for &from in &site.predecessors {
            self.round.editor.add_incoming(phi, value, from)?;
        }
        self.carriers.insert((site.block, value), phi.value());
        Ok(phi.value())
    }

    /// Puts a copy of each extract at a site, in place of the phis there that take only it.
    fn place_copies(
        &mut self,
        site: &Site<'m>,
        extracts: impl Iterator<Item = Cell>,
    ) -> Result<Vec<Copied<'m>>> {
        let mut phis_of: FxHashMap<Value<'m>, Vec<Inst<'m>>> = FxHashMap::default();
        for phi in site.block.phis() {
            if let Some(input) =
                phi.operand(0).filter(|&first| phi.operands().all(|input| input == first))
            {
                phis_of.entry(input).or_default().push(phi);
                // A vector that already leaves through a phi needs no second one, unless
                // that phi has flags, by which it may give poison.
                if phi.flags() == 0 {
                    self.carriers.entry((site.block, input)).or_insert(phi.value());
                }
            }
        }
        let place = site
            .block
            .after_phis()
            .ok_or_else(|| Error::rules("the exit can hold no instruction"))?;
        let mut copies = Vec::new();
        for cell in extracts {
            let extract = self.round.inst(cell)?;
            let copy = self.round.editor.clone_to(extract, place, b"")?;
            for (slot, operand) in extract.operands().enumerate() {
                let operand = self.carry(site, operand)?;
                self.round.editor.set_operand(copy, slot, operand)?;
            }
            for phi in phis_of.remove(&extract.value()).unwrap_or_default() {
                self.round.editor.replace(phi, copy.value())?;
            }
            copies.push((extract, copy));
        }
        Ok(copies)
    }
}
