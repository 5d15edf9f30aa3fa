//! Compares `parallel`, `carried_dependence` and `clobber` with the addresses that the loops touch.

use super::{Tally, check_modules};
use crate::generate::memory::ir::{Block, Function, Operation};
use crate::generate::memory::run::trace::{Observed, members};
use crate::support::{Tables, loopdl, results};

#[test]
fn no_traced_conflict_is_missed() {
    let least = [
        ("parallel loops that write", 7),
        ("parallel loops that write in a subloop", 1),
        ("exact flow distances", 4),
        ("exact anti distances", 4),
        ("exact output distances", 6),
        ("conflicts of calls", 6),
        ("clobbers", 60),
    ];
    check_modules(9, &least, |subject, tally| {
        let relations = ["--relations", "parallel,not_parallel,carried_dependence,clobber"];
        let tables = results(loopdl().arg("analyze").arg(&subject.input).args(relations));
        let mut faults = Vec::new();
        for (unit, outcome) in &subject.program.units {
            for (&(function, header), observed) in &outcome.loops {
                let function = &unit.functions[function];
                let traced = TracedLoop { tables: &tables, function, header, observed };
                let found =
                    [traced.parallel(tally), traced.conflicts(tally), traced.clobbers(tally)];
                let place = format!("@{}, %b{header}", function.name);
                faults.extend(found.concat().iter().map(|fault| format!("{place}: {fault}")));
            }
        }
        assert!(faults.is_empty(), "seed {}:\n{}", subject.seed, faults.join("\n"));
    });
}

/// A loop that ran. Each of its checks gives the faults that it finds.
struct TracedLoop<'a> {
    tables: &'a Tables,
    function: &'a Function,
    header: Block,
    observed: &'a Observed,
}

impl TracedLoop<'_> {
    fn name(&self) -> String {
        format!("%b{}", self.header)
    }

    fn has(&self, relation: &str, columns: &[&str]) -> bool {
        let row = [self.function.name.as_str()].into_iter().chain(columns.iter().copied());
        self.tables[relation].contains(&row.map(String::from).collect::<Vec<_>>())
    }

    fn parallel(&self, tally: &mut Tally) -> Vec<String> {
        if !self.has("parallel", &[&self.name()]) {
            return Vec::new();
        }
        if self.observed.wrote_in_several_iterations {
            let mut subloops = self.function.blocks.iter().filter(|body| {
                body.loops.contains(&self.header) && body.loops.last() != Some(&self.header)
            });
            let is_store =
                |&value: &usize| self.function.values[value].operation == Operation::Store;
            let nested = subloops.any(|body| body.instructions.iter().any(is_store));
            tally.add("parallel loops that write", true);
            tally.add("parallel loops that write in a subloop", nested);
        }
        Vec::from_iter((!self.observed.conflicts.is_empty()).then(|| "it is not parallel".into()))
    }

    fn conflicts(&self, tally: &mut Tally) -> Vec<String> {
        let (name, mut faults) = (self.name(), Vec::new());
        if self.has("not_parallel", &[&name, "too_many_accesses", &name]) {
            return faults;
        }
        for (&(source, sink, kind), &distances) in &self.observed.conflicts {
            let is_call = |value: usize| self.function.values[value].operation == Operation::Call;
            tally.add("conflicts of calls", is_call(source) || is_call(sink));
            let [source, sink] = [source, sink].map(|value| self.function.name_of(value));
            let listed = |distance: &str| {
                self.has("carried_dependence", &[&name, &source, &sink, kind, distance])
            };
            if listed("unknown") {
                continue;
            }
            let sort = match kind {
                "flow" => "exact flow distances",
                "anti" => "exact anti distances",
                _ => "exact output distances",
            };
            tally.add(sort, members(distances).count());
            let missed = members(distances).filter(|distance| !listed(&distance.to_string()));
            faults.extend(
                missed.map(|it| format!("no carried_dependence({source}, {sink}, {kind}, {it})")),
            );
        }
        faults
    }

    fn clobbers(&self, tally: &mut Tally) -> Vec<String> {
        let mut faults = Vec::new();
        for &(reader, writer) in &self.observed.overwritten {
            if self.function.values[reader].operation == Operation::Load {
                tally.add("clobbers", true);
                let [load, writer] = [reader, writer].map(|value| self.function.name_of(value));
                if !self.has("clobber", &[&load, &self.name(), &writer]) {
                    faults.push(format!("no clobber({load}, {writer})"));
                }
            }
        }
        faults
    }
}
