//! A batch of partial matches, stored by column. Each match is a lane, and each variable a column.

use crate::engine::query::{Register, Registers};
use crate::facts::Cell;

/// A byte, so that it indexes a column with no check.
pub type Lane = u8;
pub const LANES: usize = 1 << Lane::BITS;

pub const ALL_LANES: [Lane; LANES] = {
    let (mut lanes, mut lane) = ([0; LANES], 0);
    while lane < LANES {
        lanes[lane] = lane as Lane;
        lane += 1;
    }
    lanes
};

/// Shared, because a step reads some columns of a batch while it writes another.
pub type Column = [std::cell::Cell<Cell>; LANES];
pub type Columns = [Column; Registers::CAPACITY];

#[derive(Clone, Copy)]
pub struct Batch<'b> {
    pub columns: &'b Columns,
    /// The registers that have a column. The others hold one value for all lanes.
    pub varying: Registers,
}

/// A register's value in each lane.
#[derive(Clone, Copy)]
pub enum Operand<'b> {
    Uniform(Cell),
    Varying(&'b Column),
}

impl<'b> Batch<'b> {
    #[inline(always)]
    pub fn operand(self, register: Register, registers: &[Cell]) -> Operand<'b> {
        match self.columns.get(register) {
            Some(column) if self.varying.has(register) => Operand::Varying(column),
            _ => Operand::Uniform(registers[register]),
        }
    }

    /// Copies one lane's values of the `wanted` registers, to be worked on alone.
    #[inline(always)]
    pub fn load(self, lane: Lane, wanted: Registers, registers: &mut [Cell]) {
        for register in self.varying & wanted {
            registers[register] = self.columns[register][usize::from(lane)].get();
        }
    }
}

impl Operand<'_> {
    #[inline(always)]
    pub fn at(self, lane: Lane) -> Cell {
        match self {
            Self::Uniform(cell) => cell,
            Self::Varying(column) => column[usize::from(lane)].get(),
        }
    }
}

/// The lanes that `keep` accepts. It does not branch on the answer, which no processor could guess.
#[inline(always)]
pub fn retain(lanes: &mut [Lane], mut keep: impl FnMut(Lane) -> bool) -> &mut [Lane] {
    let mut kept = 0;
    for next in 0..lanes.len() {
        let lane = lanes[next];
        lanes[kept] = lane;
        kept += usize::from(keep(lane));
    }
    &mut lanes[..kept]
}
