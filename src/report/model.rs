//! A module's results, sorted by function and loop. Every string is printable, and spelled
//! as in the tables.

pub use super::culprits::{Culprit, Hint, Mention};
pub use super::source::Location;
pub use super::variables::Variables;
use crate::facts::Cell;

#[derive(Clone, Debug, Default)]
pub struct ModuleReport {
    pub functions: Vec<FunctionReport>,
}

impl ModuleReport {
    pub fn loops(&self) -> impl Iterator<Item = &LoopReport> {
        self.functions.iter().flat_map(|function| &function.loops)
    }

    pub fn functions_with_loops(&self) -> usize {
        self.functions.iter().filter(|function| !function.loops.is_empty()).count()
    }
}

#[derive(Clone, Debug, Default)]
pub struct FunctionReport {
    /// Without its `@`.
    pub name: String,
    pub demangled: Option<String>,
    pub variables: Variables,
    /// Each loop is followed by those inside it.
    pub loops: Vec<LoopReport>,
    pub folds: Vec<Fold>,
    pub extracts: Vec<Extract>,
}

#[derive(Clone, Debug, Default)]
pub struct LoopReport {
    /// The header.
    pub entity: Cell,
    pub header: String,
    /// 1 for an outermost loop.
    pub depth: usize,
    /// Those of inner loops included.
    pub blocks: usize,
    pub location: Option<Location>,
    pub backedge_count: Option<String>,
    pub backedge_bounds: Vec<String>,
    pub backedge_max: Option<String>,
    /// `None` if the rules do not say.
    pub parallelism: Option<Parallelism>,
    pub impossible_edges: Vec<(String, String)>,
    pub no_count_reasons: Vec<String>,
    /// The addresses at which the loop keeps counters.
    pub memory_counters: Vec<String>,
    pub phis: Vec<PhiReport>,
    pub evolutions: Vec<Formula>,
    pub exit_values: Vec<Formula>,
    pub lcssa_needs: Vec<LcssaNeed>,
    pub interchange: Option<Interchange>,
    pub culprits: Vec<Culprit>,
    pub hints: Vec<Hint>,
}

impl LoopReport {
    pub fn culprits_of<'r>(&'r self, question: &'r str) -> impl Iterator<Item = &'r Culprit> {
        self.culprits.iter().filter(move |it| it.question == question)
    }

    pub fn hints_for<'r>(&'r self, question: &'r str) -> impl Iterator<Item = &'r Hint> {
        self.hints.iter().filter(move |it| it.question == question)
    }

    /// The obstacles to interchange, unless the rules name their culprits, which then say more.
    pub fn unblamed_obstacles(&self) -> impl Iterator<Item = &String> {
        let verdict =
            self.interchange.iter().filter(|_| self.culprits_of("interchange").next().is_none());
        verdict.flat_map(|it| &it.obstacles)
    }

    /// A constant bound that is less than a 32-bit type's own limit.
    pub fn small_bound(&self) -> Option<&String> {
        self.backedge_max
            .as_ref()
            .filter(|max| max.parse().is_ok_and(|max: i32| max < i32::MAX - 1))
    }

    /// Each bound that says more than the count, the constant last. Beside a formula, a constant
    /// as large as a type's own limit is only noise.
    pub fn bounds(&self) -> impl Iterator<Item = &String> {
        let constant = self.small_bound().filter(|max| !self.backedge_bounds.contains(max));
        let all = self.backedge_bounds.iter().chain(constant);
        all.filter(|&bound| Some(bound) != self.backedge_count.as_ref())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Parallelism {
    /// Each reason and its culprit. None if the loop is parallel.
    pub obstacles: Vec<(String, String)>,
}

/// A header phi.
#[derive(Clone, Debug, Default)]
pub struct PhiReport {
    pub name: String,
    pub kind: Option<String>,
    pub recurrence: Option<String>,
    pub nowrap: Vec<String>,
    pub counter: Option<Counter>,
}

/// A conditional counter.
#[derive(Clone, Debug, Default)]
pub struct Counter {
    pub start: String,
    /// Each instruction, and its amount.
    pub steps: Vec<Formula>,
    pub chain: Vec<String>,
    pub edges: Vec<(String, String)>,
    /// Each direction, and the order in which it holds.
    pub directions: Vec<(String, String)>,
    pub followers: Vec<Formula>,
    pub compress_stores: Vec<String>,
    pub expand_loads: Vec<String>,
}

/// A value, and an expression for it.
#[derive(Clone, Debug)]
pub struct Formula {
    pub value: String,
    pub expr: String,
}

#[derive(Clone, Debug)]
pub struct LcssaNeed {
    pub value: String,
    pub users: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Interchange {
    pub inner: String,
    pub is_profitable: bool,
    /// None if the loops can be interchanged.
    pub obstacles: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Fold {
    pub entity: Cell,
    pub location: Option<Location>,
    pub op: String,
    pub phi: String,
    /// The block and the reason, if the fold is blocked.
    pub obstacle: Option<(String, String)>,
}

#[derive(Clone, Debug)]
pub struct Extract {
    pub scalar: String,
    pub scale: Option<String>,
    /// Each phi that the scalar feeds, and the block in which its extract is costed.
    pub sites: Vec<(String, String)>,
}
