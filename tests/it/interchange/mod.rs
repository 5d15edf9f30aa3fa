//! `needs_lcssa` against LLVM, the worked examples, `split-latch` and `interchange`.

mod examples;
mod latch;
mod lcssa;
mod nests;
mod promises;
mod swaps;
