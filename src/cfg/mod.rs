//! Dominators, loops and reachability, on plain graphs.

/// Answers path questions about the blocks of a whole module, numbered from 0.
pub struct Paths {}

impl Paths {
    /// `edges` holds each block's in successor order. The analyses run on first use.
    pub fn new(_blocks: usize, _entries: &[u32], _edges: &[(u32, u32)]) -> Self {
        todo!()
    }
    pub fn dominates(&self, _above: u32, _below: u32) -> bool {
        todo!()
    }
    pub fn dominators_of(&self, _below: u32) -> Vec<u32> {
        todo!()
    }
    pub fn dominated_by(&self, _above: u32) -> Vec<u32> {
        todo!()
    }
    pub fn reaches(&self, _from: u32, _to: u32) -> bool {
        todo!()
    }
    pub fn reached_from(&self, _from: u32) -> Vec<u32> {
        todo!()
    }
    pub fn reaching(&self, _to: u32) -> Vec<u32> {
        todo!()
    }
}
