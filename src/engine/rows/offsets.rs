//! Finds the sorted rows that start with a cell, in constant time, since cells are numbered densely.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::facts::Cell;

/// Up to this many cells for each row, every cell can have an entry.
const DENSE_CELLS_PER_ROW: usize = 4;
/// Past this many cells, the memory matters more.
const MOST_DENSE_CELLS: usize = 1 << 16;

/// Where the run of rows for each first cell lies.
pub enum Offsets {
    Dense(Dense),
    Sparse(Sparse),
}

impl Offsets {
    /// About how many entries it takes for some rows, if they are not too far apart to have any.
    pub fn size(cells: &[Cell], stride: usize, rows: usize) -> Option<usize> {
        const MAX_WORDS_PER_ROW: usize = 32;
        let words = (rows > 0).then(|| span(cells, stride) / u32::BITS as usize)?;
        (words <= rows * MAX_WORDS_PER_ROW).then_some(rows + words)
    }

    /// `cells` holds at least one row.
    pub fn new(cells: &[Cell], stride: usize) -> Self {
        let (lowest, span) = (cells[0].bits(), span(cells, stride));
        let offsets = cells.chunks_exact(stride).map(|row| row[0].bits() - lowest);
        let rows = offsets.len();
        if span <= MOST_DENSE_CELLS.min(DENSE_CELLS_PER_ROW * rows) {
            Self::Dense(Dense::new(lowest, span, offsets))
        } else {
            Self::Sparse(Sparse::new(lowest, span, offsets))
        }
    }

    #[inline(always)]
    pub fn has(&self, cell: Cell) -> bool {
        match self {
            Self::Dense(dense) => !dense.rows(cell).is_empty(),
            Self::Sparse(sparse) => {
                let (word, bit) = sparse.word(cell);
                word.bits & bit != 0
            }
        }
    }

    /// The numbers of the rows that start with a cell.
    #[inline(always)]
    pub fn rows(&self, cell: Cell) -> Range<u32> {
        match self {
            Self::Dense(dense) => dense.rows(cell),
            Self::Sparse(sparse) => sparse.rows(cell),
        }
    }
}

fn span(cells: &[Cell], stride: usize) -> usize {
    (cells[cells.len() - stride].bits() - cells[0].bits()) as usize + 1
}

/// Says for each cell where its run starts, and so where the one before it ends.
pub struct Dense {
    lowest: u32,
    /// The last run is empty, and stands for every cell outside the span.
    starts: Box<[u32]>,
}

impl Dense {
    fn new(lowest: u32, span: usize, offsets: impl Iterator<Item = u32>) -> Self {
        let mut starts = vec![0; span + 2];
        (1..).zip(offsets).for_each(|(end, offset)| starts[offset as usize + 1] = end);
        let mut before = 0;
        for start in &mut starts {
            before = before.max(*start);
            *start = before;
        }
        Self { lowest, starts: starts.into() }
    }

    #[inline(always)]
    fn rows(&self, cell: Cell) -> Range<u32> {
        let offset = (cell.bits().wrapping_sub(self.lowest) as usize).min(self.starts.len() - 2);
        self.starts[offset]..self.starts[offset + 1]
    }
}

/// Has a bit for each cell that leads a row. Counting the bits before it gives its run's number.
pub struct Sparse {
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

impl Sparse {
    fn new(lowest: u32, span: usize, offsets: impl ExactSizeIterator<Item = u32> + Clone) -> Self {
        let mut words = vec![Word::default(); span.div_ceil(u32::BITS as usize) + 1];
        // A word is built in registers, since reading back what was just stored is slow.
        let (mut word, mut runs, mut previous) = (Word::default(), 0, u32::MAX);
        for offset in offsets.clone() {
            let is_same_word = (offset ^ previous) < u32::BITS;
            word.bits = select_unpredictable(is_same_word, word.bits, 0) | bit(offset);
            word.runs_before = select_unpredictable(is_same_word, word.runs_before, runs);
            words[(offset / u32::BITS) as usize] = word;
            runs += u32::from(offset != previous);
            previous = offset;
        }
        let mut starts = Vec::new();
        if (runs as usize) < offsets.len() {
            starts = vec![0; runs as usize + 1];
            let (mut previous, mut run) = (0, 1);
            for (end, offset) in (1..).zip(offsets) {
                run += usize::from(offset != previous);
                starts[run] = end;
                previous = offset;
            }
        }
        Self { lowest, words: words.into(), starts: starts.into() }
    }

    #[inline(always)]
    fn word(&self, cell: Cell) -> (Word, u32) {
        let offset = cell.bits().wrapping_sub(self.lowest);
        (self.words[((offset / u32::BITS) as usize).min(self.words.len() - 1)], bit(offset))
    }

    #[inline(always)]
    fn rows(&self, cell: Cell) -> Range<u32> {
        let (word, bit) = self.word(cell);
        if word.bits & bit == 0 {
            return 0..0;
        }
        let run = word.runs_before + (word.bits & (bit - 1)).count_ones();
        match self.starts.get(run as usize..run as usize + 2) {
            Some(&[start, end]) => start..end,
            _ => run..run + 1,
        }
    }
}

#[inline(always)]
fn bit(offset: u32) -> u32 {
    1 << (offset % u32::BITS)
}
