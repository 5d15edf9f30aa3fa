//! What the engine needs from its caller, and why it may give up.

use std::hint::spin_loop;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::facts::{Cell, Symbols};
use crate::lang::RelationId;

/// What rules can ask of the world outside the engine.
pub trait Host: Send {
    fn symbols(&self) -> &Symbols;
    fn symbols_mut(&mut self) -> &mut Symbols;
    /// Calls a declared functor. `None` drops the row.
    fn call(&mut self, functor: usize, arguments: &[Cell]) -> Option<Cell>;
    /// Writes a cell as reports spell it.
    fn write_spelling(&self, cell: Cell, out: &mut String);
    /// Writes a cell as dumps spell it, which is the text that string functors see.
    fn write_qualified(&self, cell: Cell, out: &mut String);
    /// Whether a pair is in a binary relation that is computed rather than stored.
    fn holds(&self, relation: RelationId, pair: [Cell; 2]) -> bool;
    /// That relation's pairs that match a pattern, or `None` if they are more than `limit`.
    fn pairs(
        &self,
        relation: RelationId,
        pattern: [Option<Cell>; 2],
        limit: usize,
    ) -> Option<Vec<[Cell; 2]>>;
}

/// Why a rule did not run to its end. The first three limits scale with the row limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    TooManyRows,
    TooManyVisits,
    TooMuchText,
    /// Its caller no longer wants the answer.
    Cancelled,
}

/// The host, as one thread has it.
pub enum Lease<'a, H> {
    Sole(&'a mut H),
    Shared(&'a Mutex<H>),
}

impl<H> Lease<'_, H> {
    #[inline(always)]
    pub fn read<T>(&self, work: impl FnOnce(&H) -> T) -> T {
        let guard;
        work(match self {
            Self::Sole(host) => host,
            Self::Shared(host) => {
                guard = lock(host);
                &guard
            }
        })
    }

    #[inline(always)]
    pub fn write<T>(&mut self, work: impl FnOnce(&mut H) -> T) -> T {
        let mut guard;
        work(match self {
            Self::Sole(host) => host,
            Self::Shared(host) => {
                guard = lock(host);
                &mut guard
            }
        })
    }

    pub fn sublet(&mut self) -> Lease<'_, H> {
        match self {
            Self::Sole(host) => Lease::Sole(host),
            Self::Shared(host) => Lease::Shared(host),
        }
    }
}

/// Most calls are over long before a sleeping thread could be woken, so this first tries for a while.
#[inline(never)]
fn lock<H>(host: &Mutex<H>) -> MutexGuard<'_, H> {
    const TRIES: usize = 2000;
    let tried = (0..TRIES).find_map(|_| host.try_lock().inspect_err(|_| spin_loop()).ok());
    tried.unwrap_or_else(|| host.lock().unwrap_or_else(PoisonError::into_inner))
}
