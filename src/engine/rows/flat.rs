//! Flat vectors of fixed-width rows: their widths, and searching them.

use crate::facts::Cell;

/// Up to this many rows, checking each is cheaper than searching.
pub const FEW_ROWS: usize = 4;

/// Runs `$body` with `$n` a constant equal to `$stride`, which [`stride`] gave.
macro_rules! with_stride {
    ($stride:expr, $n:ident => $body:expr) => {
        with_stride!($stride, $n => $body; 1 2 3 4 5 6 8 12 32)
    };
    ($stride:expr, $n:ident => $body:expr; $($width:literal)*) => {
        match $stride {
            $($width => { const $n: usize = $width; $body })*
            other => unreachable!("{other} is not a stride"),
        }
    };
}
pub(super) use with_stride;

/// The cells that a row takes. Rare arities are padded, to compile few widths.
pub const fn stride(arity: usize) -> usize {
    match arity {
        0 => 1,
        1..=6 => arity,
        7..=8 => 8,
        9..=12 => 12,
        _ => crate::lang::MAX_ARITY,
    }
}

/// The first of `0..len` that is not `before`, where all that are come first.
#[inline(always)]
pub fn partition_point(len: usize, before: impl Fn(usize) -> bool) -> usize {
    let (mut start, mut size) = (0, len);
    while size > 1 {
        let half = size / 2;
        start += std::hint::select_unpredictable(before(start + half), half, 0);
        size -= half;
    }
    start + usize::from(len > 0 && before(start))
}

/// The rows of sorted `cells` whose `column` holds `cell`, given that all agree before it.
#[inline(always)]
pub fn equal_range(cells: &[Cell], stride: usize, column: usize, cell: Cell) -> &[Cell] {
    let at = |row: usize| cells[row * stride + column];
    let len = cells.len() / stride;
    let first = partition_point(len, |row| at(row) < cell);
    // Most ranges hold a row or none, so look before searching.
    let end = match (first..len.min(first + 3)).find(|&row| at(row) != cell) {
        Some(end) => end,
        None => first + partition_point(len - first, |row| at(first + row) == cell),
    };
    &cells[first * stride..end * stride]
}

/// The rows of sorted `cells` that start with `cell`, and those after them.
pub fn split_at_cell(cells: &[Cell], stride: usize, cell: Cell) -> (&[Cell], &[Cell]) {
    let before = partition_point(cells.len() / stride, |row| cells[row * stride] < cell);
    let rest = &cells[before * stride..];
    let equal = rest.iter().step_by(stride).take_while(|&&first| first == cell).count();
    rest.split_at(equal * stride)
}
