//! Puts results into words, each short enough to stand beside the instruction it is about.

use serde::Serialize;

use super::clip;
use crate::report::model::*;

const LONGEST_TEXT: usize = 400;
/// How many items of a list a finding names.
const MOST_ITEMS: usize = 4;

#[derive(Clone, Serialize)]
pub struct Finding<'a> {
    pub topic: &'static str,
    /// The value that it is about. Empty if it is about the loop.
    pub subject: &'a str,
    pub text: String,
    pub tone: Tone,
}

/// A finding's colour.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Known,
    Counter,
    Doubtful,
    Plain,
}

#[derive(Default)]
struct Findings<'a>(Vec<Finding<'a>>);

/// The count, then the phis, then the rest. Those of one topic are together.
pub fn of_loop(report: &LoopReport) -> Vec<Finding<'_>> {
    let mut findings = Findings::default();
    findings.0.push(backedges(report));
    if let Some(Parallelism { obstacles }) = &report.parallelism {
        if obstacles.is_empty() {
            findings.add("parallel", "", Tone::Known, "no iteration writes what another touches");
        }
        for (reason, culprit) in obstacles {
            let text = format!("keeps {} from being parallel: {reason}", report.header);
            findings.add("parallel", culprit, Tone::Doubtful, &text);
        }
    }
    for (from, to) in &report.impossible_edges {
        findings.add("never takes", "", Tone::Known, &format!("{from} → {to}"));
    }
    findings.0.extend(report.phis.iter().map(phi));
    let counters = || report.phis.iter().filter_map(|it| Some((&it.name, it.counter.as_ref()?)));
    counters().for_each(|(phi, counter)| findings.add_counter(phi, counter));
    counters().for_each(|(phi, counter)| findings.add_followers(phi, counter));
    let header = &report.header;
    for address in &report.memory_counters {
        let text = "holds a counter; to analyse it, add --passes mem2reg";
        findings.add("in memory", address, Tone::Doubtful, text);
    }
    for Formula { value, expr } in &report.evolutions {
        findings.add("evolutions", value, Tone::Known, expr);
    }
    for Formula { value, expr } in &report.exit_values {
        findings.add("on exit", value, Tone::Plain, &format!("leaves {header} as {expr}"));
    }
    for LcssaNeed { value, users } in &report.lcssa_needs {
        let text = format!("needs an LCSSA phi from {header} to {}", some_of(users));
        findings.add("LCSSA", value, Tone::Plain, &text);
    }
    if let Some(Interchange { inner, is_profitable, obstacles }) = &report.interchange {
        if obstacles.is_empty() {
            let verdict = if *is_profitable { "legal and profitable" } else { "legal" };
            findings.add("interchange", "", Tone::Known, &format!("{verdict} with {inner}"));
        }
        for obstacle in obstacles {
            findings.add("interchange", "", Tone::Doubtful, &format!("blocked by {obstacle}"));
        }
    }
    findings.0
}

/// Those that belong to no loop.
pub fn of_function(report: &FunctionReport) -> Vec<Finding<'_>> {
    let mut findings = Findings::default();
    for Fold { op, phi, obstacle } in &report.folds {
        let text = match obstacle {
            None => format!("folds into {phi}"),
            Some((block, reason)) => format!("cannot fold into {phi}: {reason} at {block}"),
        };
        findings.add("folds", op, Tone::Plain, &text);
    }
    findings.0
}

/// The first few findings, and how many more there are.
pub fn first<'a>(findings: &[Finding<'a>], most: usize) -> Vec<Finding<'a>> {
    let (shown, others) = findings.split_at(findings.len().min(most));
    let more = |last: &Finding<'_>| {
        Finding::new(last.topic, "", Tone::Plain, &format!("and {} more", others.len()))
    };
    shown.iter().cloned().chain(others.last().map(more)).collect()
}

pub fn backedges(report: &LoopReport) -> Finding<'_> {
    let (mut text, tone) = match &report.backedge_count {
        Some(count) => (count.clone(), Tone::Known),
        None => ("unknown".into(), Tone::Doubtful),
    };
    if !report.no_count_reasons.is_empty() {
        text += &format!(" ({})", some_of(&report.no_count_reasons));
    }
    for bound in report.bounds() {
        text += &format!(", at most {bound}");
    }
    Finding::new("backedges", "", tone, &text)
}

pub fn phi(phi: &PhiReport) -> Finding<'_> {
    let kind = phi.kind.as_deref().unwrap_or("unknown");
    let (text, tone) = match (&phi.recurrence, &phi.counter) {
        (Some(recurrence), _) => {
            (format!("{kind} {recurrence} {}", phi.nowrap.join(" ")), Tone::Known)
        }
        (None, Some(Counter { start, directions, .. })) => {
            let directions = directions.iter().map(|(way, order)| format!(", {way} ({order})"));
            (format!("{kind} from {start}{}", directions.collect::<String>()), Tone::Counter)
        }
        (None, None) if kind == "unknown" => (kind.into(), Tone::Doubtful),
        (None, None) => (kind.into(), Tone::Known),
    };
    Finding::new("phis", &phi.name, tone, text.trim_end())
}

impl<'a> Finding<'a> {
    fn new(topic: &'static str, subject: &'a str, tone: Tone, text: &str) -> Self {
        Self { topic, subject, text: clip(text, LONGEST_TEXT).into(), tone }
    }
}

impl<'a> Findings<'a> {
    fn add(&mut self, topic: &'static str, subject: &'a str, tone: Tone, text: &str) {
        self.0.push(Finding::new(topic, subject, tone, text));
    }

    fn add_counter(&mut self, phi: &'a str, counter: &'a Counter) {
        let mut add = |subject, text: String| self.add("counters", subject, Tone::Counter, &text);
        if !counter.edges.is_empty() {
            let edges: Vec<_> = counter.edges.iter().map(|(a, b)| format!("{a} → {b}")).collect();
            add(phi, format!("advances on {}", some_of(&edges)));
        }
        for Formula { value, expr } in &counter.steps {
            add(value, format!("steps {phi} by {expr}"));
        }
        counter.compress_stores.iter().for_each(|it| add(it, format!("compress-store at {phi}")));
        counter.expand_loads.iter().for_each(|it| add(it, format!("expand-load at {phi}")));
    }

    fn add_followers(&mut self, phi: &str, counter: &'a Counter) {
        let mut add = |subject, text: String| self.add("followers", subject, Tone::Plain, &text);
        counter.chain.iter().for_each(|link| add(link, format!("merges {phi}")));
        for Formula { value, expr } in &counter.followers {
            add(value, format!("{expr} if {phi} always advanced"));
        }
    }
}

fn some_of(items: &[String]) -> String {
    let (named, others) = items.split_at(items.len().min(MOST_ITEMS));
    match others.len() {
        0 => named.join(", "),
        others => format!("{} and {others} more", named.join(", ")),
    }
}
