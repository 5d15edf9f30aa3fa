//! What each rule cost, over all modules and workers.

use std::cmp::Reverse;
use std::fmt::Write as _;

use serde::{Deserialize, Serialize};

use crate::analysis::{Analyzer, RuleCost};
use crate::lang::Program;
use crate::output::terminal::{self, FAINT, STRONG, paint};

/// Empty without `--profile`.
#[derive(Default, Serialize, Deserialize)]
pub struct Profile(Vec<RuleCost>);

impl Profile {
    /// What the rules have cost since the last call.
    pub fn take(analyzer: &mut Analyzer, is_wanted: bool) -> Self {
        Self(if is_wanted { analyzer.take_costs() } else { Vec::new() })
    }

    pub fn add(&mut self, other: Self) {
        self.0.resize(self.0.len().max(other.0.len()), RuleCost::default());
        for (total, cost) in self.0.iter_mut().zip(other.0) {
            *total += cost;
        }
    }

    /// How many rows one of the program's rules derived.
    pub fn rows_of(&self, rule: usize) -> u64 {
        self.0.get(rule).map_or(0, |cost| cost.rows)
    }

    /// Prints the rules that ran to standard error, the dearest first.
    pub fn print(&self, program: &Program) {
        if self.0.is_empty() {
            return;
        }
        let ran = |(_, cost): &(_, &RuleCost)| !cost.time.is_zero() || cost.rows > 0;
        let mut rules: Vec<_> = program.rules.iter().zip(&self.0).filter(ran).collect();
        rules.sort_by_key(|(_, cost)| Reverse(cost.time));
        let mut total = RuleCost::default();
        self.0.iter().for_each(|&cost| total += cost);
        let figures = |cost: &RuleCost| {
            let share = 100.0 * cost.time.as_secs_f64() / total.time.as_secs_f64().max(1e-9);
            format!(
                "{:10.2} {share:5.1}% {:10} {:10}",
                1000.0 * cost.time.as_secs_f64(),
                cost.rows,
                cost.visits
            )
        };
        let heading =
            format!("{:>10} {:>6} {:>10} {:>10}  rule", "time (ms)", "share", "rows", "rows read");
        let mut table = format!("{}\n{}  all rules\n", paint(STRONG, &heading), figures(&total));
        for (rule, cost) in rules {
            let (name, place) =
                (&program.relations[rule.head.relation].name, program.place(rule.span));
            let _ = writeln!(table, "{}  {name}  {}", figures(cost), paint(FAINT, &place));
        }
        terminal::eprint(&table);
    }
}
