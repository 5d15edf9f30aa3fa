//! Finds the sorted rows that start with a cell, in constant time.
//!
//! Cells are numbered densely, so a bit for each says whether it leads any row. Counting the
//! bits before it then says which run of rows is its own.

use std::ops::Range;

use crate::facts::Cell;

pub struct Directory {
    lowest: u32,
    /// The last is empty, and stands for every cell outside the span.
    words: Box<[Word]>,
    /// Where each run starts, and the last ends. Empty if every run is one row.
    starts: Box<[u32]>,
}

#[derive(Clone, Copy, Default)]
struct Word {
    bits: u32,
    runs_before: u32,
}

impl Directory {
    /// How many words it takes to span two cells.
    pub fn words_between(lowest: Cell, highest: Cell) -> usize {
        ((highest.bits() - lowest.bits()) / u32::BITS) as usize + 1
    }

    /// `cells` holds at least one row.
    pub fn new(cells: &[Cell], stride: usize) -> Self {
        let (lowest, highest) = (cells[0], cells[cells.len() - stride]);
        let mut words = vec![Word::default(); Self::words_between(lowest, highest) + 1];
        let offsets = cells.chunks_exact(stride).map(|row| row[0].bits() - lowest.bits());
        // A word is built in a register, since reading back what was just stored is slow.
        let (mut previous, mut bits) = (0, 0);
        for offset in offsets.clone() {
            let place = (offset / u32::BITS) as usize;
            bits = std::hint::select_unpredictable(place == previous, bits, 0) | bit(offset);
            words[place].bits = bits;
            previous = place;
        }
        let mut runs = 0;
        for word in &mut words {
            word.runs_before = runs;
            runs += word.bits.count_ones();
        }
        let rows = offsets.len() as u32;
        let mut starts = Vec::new();
        if runs < rows {
            starts = vec![0; runs as usize + 1];
            let (mut previous, mut run) = (0, 1);
            for (end, offset) in (1..).zip(offsets) {
                run += usize::from(offset != previous);
                starts[run] = end;
                previous = offset;
            }
        }
        Self { lowest: lowest.bits(), words: words.into(), starts: starts.into() }
    }

    pub fn has_one_row_each(&self) -> bool {
        self.starts.is_empty()
    }

    #[inline(always)]
    pub fn has(&self, cell: Cell) -> bool {
        let (word, bit) = self.word(cell);
        word.bits & bit != 0
    }

    /// The number of the run of a cell that it has.
    #[inline(always)]
    pub fn run_of(&self, cell: Cell) -> u32 {
        let (word, bit) = self.word(cell);
        word.runs_before + (word.bits & (bit - 1)).count_ones()
    }

    #[inline(always)]
    pub fn rows_of(&self, run: u32) -> Range<u32> {
        match self.starts.get(run as usize..run as usize + 2) {
            Some(&[start, end]) => start..end,
            _ => run..run + 1,
        }
    }

    #[inline(always)]
    fn word(&self, cell: Cell) -> (Word, u32) {
        let offset = cell.bits().wrapping_sub(self.lowest);
        (self.words[((offset / u32::BITS) as usize).min(self.words.len() - 1)], bit(offset))
    }
}

#[inline(always)]
fn bit(offset: u32) -> u32 {
    1 << (offset % u32::BITS)
}
