//! Puts results into words, each fit to stand beside the instruction that it is about.

use serde::Serialize;

use crate::report::model::*;
use crate::text::clip;

/// No formula is longer, unless its names are absurd. The page folds what is long.
const LONGEST_TEXT: usize = 20_000;

#[derive(Clone, Serialize)]
pub struct Finding<'a> {
    pub topic: &'static str,
    /// The value that it is about. Empty if it is about the loop.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub subject: &'a str,
    /// The word of the glossary that it starts with: a reason or a kind, as a tag.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub term: String,
    pub text: String,
    pub tone: Tone,
    /// The culprits that it names, which the sheet marks.
    #[serde(skip)]
    pub blames: Vec<&'a Mention>,
    /// The relation and the first columns of the row that it words, if it words one.
    #[serde(skip)]
    pub row: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proof: Option<&'a str>,
}

/// A finding's colour.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Known,
    Counter,
    Doubtful,
    Hint,
    Plain,
}

struct Findings<'a> {
    report: &'a LoopReport,
    all: Vec<Finding<'a>>,
}

/// The count, then the phis, then the rest. Those of one topic are together.
pub fn of_loop<'a>(report: &'a LoopReport, folds: &[&'a Fold]) -> Vec<Finding<'a>> {
    let mut findings = Findings { report, all: vec![backedges(report)] };
    findings.add_blame("backedges", "count", "why:");
    let header = &report.header;
    match report.parallelism.as_ref().map(|it| it.obstacles.is_empty()) {
        Some(true) => findings
            .add("parallel", "", Tone::Known, "no iteration writes what another touches")
            .of_row(&["parallel", header]),
        Some(false) => _ = findings.add("parallel", "", Tone::Doubtful, "no"),
        None => {}
    }
    findings.add_blame("parallel", "parallel", "serial:");
    for (from, to) in &report.impossible_edges {
        findings.add("never takes", from, Tone::Known, &format!("→ {to}")).of_row(&[
            "impossible_edge",
            from,
            to,
        ]);
    }
    findings.all.extend(report.phis.iter().map(phi));
    findings.add_blame("phis", "kind", "phi:");
    let counters = || report.phis.iter().filter_map(|it| Some((&it.name, it.counter.as_ref()?)));
    counters().for_each(|(phi, counter)| findings.add_counter(phi, counter));
    counters().for_each(|(phi, counter)| findings.add_followers(phi, counter));
    for address in &report.memory_counters {
        let text = "holds a counter; to analyse it, add --passes mem2reg";
        findings.add("in memory", address, Tone::Doubtful, text);
    }
    for Formula { value, expr } in &report.evolutions {
        findings.add("evolutions", value, Tone::Known, expr).of_row(&["evolution", value]);
    }
    for Formula { value, expr } in &report.exit_values {
        findings
            .add("on exit", value, Tone::Plain, &format!("leaves {header} as {expr}"))
            .of_row(&["exit_value", value, header]);
    }
    for LcssaNeed { value, users } in &report.lcssa_needs {
        let text = format!("needs an LCSSA phi from {header} to {}", users.join(", "));
        findings.add("LCSSA", value, Tone::Plain, &text).of_row(&["needs_lcssa", value, header]);
    }
    report.interchange.iter().for_each(|verdict| findings.add_interchange(verdict));
    for Fold { op, phi, obstacle, .. } in folds {
        let text = match obstacle {
            None => format!("folds into {phi}"),
            Some((block, reason)) => format!("cannot fold into {phi}: {reason} at {block}"),
        };
        findings.add("folds", op, Tone::Plain, &text).of_row(&["foldable", op, phi]);
    }
    findings.all
}

pub fn backedges(report: &LoopReport) -> Finding<'_> {
    let (mut text, tone) = match &report.backedge_count {
        Some(count) => (count.clone(), Tone::Known),
        None => ("unknown".into(), Tone::Doubtful),
    };
    if !report.no_count_reasons.is_empty() {
        text += &format!(" ({})", report.no_count_reasons.join(", "));
    }
    for bound in report.bounds() {
        text += &format!(", at most {bound}");
    }
    let relation =
        if report.backedge_count.is_some() { "backedge_count" } else { "backedge_bound" };
    Finding { row: vec![relation, &report.header], ..Finding::new("backedges", "", tone, &text) }
}

pub fn phi(phi: &PhiReport) -> Finding<'_> {
    let kind = phi.kind.as_deref().unwrap_or("unknown");
    let (text, tone) = match (&phi.recurrence, &phi.counter) {
        (Some(recurrence), _) => (format!("{recurrence} {}", phi.nowrap.join(" ")), Tone::Known),
        (None, Some(Counter { start, directions, .. })) => {
            let directions = directions.iter().map(|(way, order)| format!(", {way} ({order})"));
            (format!("from {start}{}", directions.collect::<String>()), Tone::Counter)
        }
        (None, None) if kind == "unknown" => (String::new(), Tone::Doubtful),
        (None, None) => (String::new(), Tone::Known),
    };
    let relation = match (&phi.recurrence, &phi.counter) {
        (Some(_), _) => "addrec",
        (None, Some(_)) => "monotonic",
        (None, None) => "phi_kind",
    };
    Finding {
        term: format!("phi:{kind}"),
        row: vec![relation, &phi.name],
        ..Finding::new("phis", &phi.name, tone, text.trim_end())
    }
}

impl<'a> Finding<'a> {
    pub fn new(topic: &'static str, subject: &'a str, tone: Tone, text: &str) -> Self {
        let text = clip(text, LONGEST_TEXT).into();
        Self {
            topic,
            subject,
            term: String::new(),
            text,
            tone,
            blames: Vec::new(),
            row: Vec::new(),
            proof: None,
        }
    }

    fn of_row(&mut self, row: &[&'a str]) {
        self.row = row.into();
    }
}

impl<'a> Findings<'a> {
    fn add(
        &mut self,
        topic: &'static str,
        subject: &'a str,
        tone: Tone,
        text: &str,
    ) -> &mut Finding<'a> {
        let place = self.all.len();
        self.all.push(Finding::new(topic, subject, tone, text));
        &mut self.all[place]
    }

    /// A question's culprits and hints. `prefix` makes a tag of a reason.
    fn add_blame(&mut self, topic: &'static str, question: &'static str, prefix: &str) {
        for culprit in self.report.culprits_of(question) {
            let (term, blames) =
                (format!("{prefix}{}", culprit.reason), culprit.mentions().collect());
            self.all.push(Finding {
                term,
                blames,
                ..Finding::new(topic, "", Tone::Doubtful, &culprit.to_string())
            });
        }
        for hint in self.report.hints_for(question) {
            let term = format!("hint:{}", hint.change);
            self.all
                .push(Finding { term, ..Finding::new(topic, "", Tone::Hint, &hint.to_string()) });
        }
    }

    fn add_interchange(&mut self, Interchange { inner, is_profitable, obstacles }: &Interchange) {
        if obstacles.is_empty() {
            let verdict = if *is_profitable { "legal and profitable" } else { "legal" };
            let row = ["interchangeable", &self.report.header];
            self.add("interchange", "", Tone::Known, &format!("{verdict} with {inner}"))
                .of_row(&row);
        } else {
            self.add("interchange", "", Tone::Doubtful, &format!("blocked with {inner}"));
        }
        self.report
            .unblamed_obstacles()
            .for_each(|it| _ = self.add("interchange", "", Tone::Doubtful, it));
        self.add_blame("interchange", "interchange", "obstacle:");
    }

    fn add_counter(&mut self, phi: &'a str, counter: &'a Counter) {
        let mut add = |subject, text: String, row: &[&'a str]| {
            self.add("counters", subject, Tone::Counter, &text).of_row(row)
        };
        if !counter.edges.is_empty() {
            let edges: Vec<_> = counter.edges.iter().map(|(a, b)| format!("{a} → {b}")).collect();
            add(phi, format!("advances on {}", edges.join(", ")), &[]);
        }
        for Formula { value, expr } in &counter.steps {
            add(value, format!("steps {phi} by {expr}"), &["monotonic_step", phi, value]);
        }
        for store in &counter.compress_stores {
            add(store, format!("compress-store at {phi}"), &["compress_store", store]);
        }
        for load in &counter.expand_loads {
            add(load, format!("expand-load at {phi}"), &["expand_load", load]);
        }
    }

    fn add_followers(&mut self, phi: &str, counter: &'a Counter) {
        let mut add =
            |subject, text: String| _ = self.add("followers", subject, Tone::Plain, &text);
        counter.chain.iter().for_each(|link| add(link, format!("merges {phi}")));
        for Formula { value, expr } in &counter.followers {
            add(value, format!("{expr} if {phi} always advanced"));
        }
    }
}
