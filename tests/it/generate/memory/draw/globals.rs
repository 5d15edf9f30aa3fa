//! Draws the globals. Every unit has the same ones, with other contents and linkage.

use fastrand::Rng;

use crate::generate::memory::ir::{Contents, FIELDS, Global, Operand};

pub const ARRAY_BYTES: usize = 1024;

/// The globals up to here are arrays. The record is as large, and ends in one.
pub const RECORD: usize = 3;
pub const SCALARS: [usize; 2] = [4, 5];
/// A constant array of small `i32`s.
pub const TABLE: usize = 6;
/// A pointer into an array.
pub const SLOT: usize = 7;
/// A pointer to the first helper, or null if nothing loads it.
pub const HOOK: usize = 8;
/// A pointer to an `i32`, which need not have room around it.
pub const CELL_SLOT: usize = 9;

pub fn start(index: usize) -> Operand {
    Operand::Global { index, offset: 0 }
}

/// A pointer with room on both sides, or the array of the record, which has its fields behind it.
pub fn array(rng: &mut Rng) -> Operand {
    let index = rng.usize(..=RECORD);
    let after_fields = index == RECORD && rng.bool();
    Operand::Global {
        index,
        offset: if after_fields { 4 * FIELDS } else { ARRAY_BYTES / 2 } as i64,
    }
}

pub fn field(number: usize) -> Operand {
    Operand::Global { index: RECORD, offset: 4 * number as i64 }
}

/// The address of a small `i32`.
pub fn cell(rng: &mut Rng) -> Operand {
    match rng.u8(..8) {
        0..4 => start(rng.choice(SCALARS).unwrap()),
        4..7 => field(rng.usize(..FIELDS)),
        _ => Operand::Global { index: TABLE, offset: 4 * rng.i64(0..4) },
    }
}

pub fn draw(rng: &mut Rng, prefix: &str) -> Vec<Global> {
    let small =
        |rng: &mut Rng, bytes| (0..bytes / 4).flat_map(|_| rng.u32(..9).to_le_bytes()).collect();
    let data = |rng: &mut Rng| {
        let mut noise = vec![0; ARRAY_BYTES];
        rng.fill(&mut noise);
        Contents::Bytes(if rng.bool() { noise } else { small(rng, ARRAY_BYTES) })
    };
    let globals = [
        ("a", data(rng)),
        ("b", data(rng)),
        ("c", data(rng)),
        ("record", Contents::Record(ARRAY_BYTES)),
        ("n", Contents::Scalar(rng.u32(..9))),
        ("m", Contents::Scalar(rng.u32(..9))),
        ("table", Contents::Bytes(small(rng, 16))),
        ("slot", Contents::Pointer(array(rng))),
        ("hook", Contents::Pointer(Operand::Null)),
        ("cell_slot", Contents::Pointer(start(0))),
    ];
    let global = |(index, (name, contents))| Global {
        name: format!("{prefix}.{name}"),
        linkage: rng.choice(["internal", "internal", ""]).unwrap(),
        constant: index == TABLE,
        contents,
    };
    globals.into_iter().enumerate().map(global).collect()
}
