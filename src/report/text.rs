//! The report on each function and loop, as styled text.

use std::cmp::Reverse;
use std::fmt::{Display, Write as _};

use rustc_hash::FxHashSet;

use super::model::*;
use crate::output::terminal::{DOUBTFUL, FAINT, GOOD, NAME, STRONG, counted, paint};

/// How many items of a list are shown. The tables hold them all.
const SHOWN: usize = 8;
/// Every instruction that feeds a phi has an extract, so only the dearest are shown.
const EXTRACTS_SHOWN: usize = 3;
/// Deeper loops are indented no further.
const DEEPEST_INDENT: usize = 8;
const LABEL_WIDTH: usize = 13;
/// A longer name sticks out of its column.
const WIDEST_NAME: usize = 24;

pub fn module(name: &str, report: &ModuleReport) -> String {
    let mut page = Page::default();
    let loops = counted(report.loops().count(), "loop");
    let functions = Some(report.functions_with_loops()).filter(|&count| count > 0);
    let functions = counted(functions.unwrap_or(report.functions.len()), "function");
    page.line(format_args!("{}: {loops} in {functions}", paint(STRONG, name)));
    for function in &report.functions {
        if !function.loops.is_empty() || !function.folds.is_empty() {
            page.function(function);
        }
    }
    let in_memory = report.loops().filter(|it| !it.memory_counters.is_empty()).count();
    if in_memory > 0 {
        page.indent = 0;
        page.line(format_args!(
            "\n{} counters are kept in memory in {}. If the IR is unoptimised, add --passes mem2reg",
            paint(DOUBTFUL.bold(), "note:"),
            counted(in_memory, "loop")
        ));
    }
    page.text + "\n"
}

#[derive(Default)]
struct Page<'r> {
    text: String,
    indent: usize,
    variables: Option<&'r Variables>,
    /// The source lines that the present loop has shown.
    quoted: FxHashSet<(&'r String, usize)>,
}

impl<'r> Page<'r> {
    fn line(&mut self, text: impl Display) {
        let _ = writeln!(self.text, "{:1$}{text}", "", self.indent);
    }

    fn labelled(&mut self, label: &str, text: impl Display) {
        self.line(format_args!("  {:LABEL_WIDTH$}{text}", paint(FAINT, label)));
    }

    /// Lines that share a label. Each ends with the source's names for its values.
    fn entry(&mut self, label: &str, lines: impl IntoIterator<Item = String>) {
        for (place, line) in lines.into_iter().enumerate() {
            let named = self.variables.iter().flat_map(|it| it.named_in(&line));
            let named: Vec<_> =
                named.map(|(value, variable)| format!("{value} is {variable}")).collect();
            let mut line = line.trim_end().to_owned();
            if !named.is_empty() {
                let _ = write!(line, "  {}", paint(FAINT, &format!("where {}", named.join(", "))));
            }
            self.labelled(if place == 0 { label } else { "" }, line);
        }
    }

    /// A question's culprits, with the source lines that the loop's entry has not shown yet, and its hints.
    fn blame(&mut self, report: &'r LoopReport, question: &'r str) {
        // The verdict on parallelism has named each culprit already.
        let says_more = |it: &&Culprit| {
            question != "parallel" || it.partner.is_some() || it.subject.location.is_some()
        };
        for culprit in report.culprits_of(question).filter(says_more) {
            self.entry("", [format!("  {}: {culprit}", paint(DOUBTFUL, &culprit.reason))]);
            for Location { file, line, text, .. } in culprit.mentions().flat_map(|it| &it.location)
            {
                if let Some(text) = text.as_ref().filter(|_| self.quoted.insert((file, *line))) {
                    self.labelled(
                        "",
                        format_args!("    {} {text}", paint(FAINT, &format!("{line} |"))),
                    );
                }
            }
        }
        self.entry(
            "",
            report.hints_for(question).map(|it| format!("  {}: {it}", paint(GOOD, "hint"))),
        );
    }

    /// The first few lines under a label, and where to find the rest.
    fn excerpt(
        &mut self,
        label: &str,
        relation: &str,
        shown: usize,
        lines: impl ExactSizeIterator<Item = String>,
    ) {
        let rest = (lines.len() > shown).then(|| {
            let note = format!("and {} more: --relations {relation}", lines.len() - shown);
            paint(FAINT, &note).to_string()
        });
        self.entry(label, lines.take(shown).chain(rest));
    }

    fn function(&mut self, function: &'r FunctionReport) {
        (self.indent, self.variables) = (0, Some(&function.variables));
        let name = &function.name;
        match &function.demangled {
            Some(readable) => {
                self.line(format_args!("\n{}  {}", paint(STRONG, readable), paint(FAINT, name)));
            }
            None => self.line(format_args!("\n{}", paint(STRONG, name))),
        }
        function.loops.iter().for_each(|report| self.one_loop(report));
        self.indent = 0;
        self.excerpt("folds", "foldable,fold_blocked", SHOWN, function.folds.iter().map(fold));
        let mut extracts: Vec<&Extract> = function.extracts.iter().collect();
        extracts.sort_by_key(|it| Reverse(it.scale.as_ref().map(|scale| (scale.len(), scale))));
        let width = name_width(extracts.iter().take(EXTRACTS_SHOWN).map(|it| &it.scalar));
        let lines = extracts.iter().map(|it| extract(it, width));
        self.excerpt("extracts", "extract_block", EXTRACTS_SHOWN, lines);
    }

    fn one_loop(&mut self, report: &'r LoopReport) {
        self.quoted = report.location.iter().map(|it| (&it.file, it.line)).collect();
        self.indent = 2 * report.depth.min(DEEPEST_INDENT);
        let mut shape = format!("depth {}, {}", report.depth, counted(report.blocks, "block"));
        if let Some(Location { file, line, .. }) = &report.location {
            let _ = write!(shape, ", at {file}:{line}");
        }
        let header = paint(NAME.bold(), &report.header);
        self.line(format_args!("loop {header}  {}", paint(FAINT, &shape)));
        report
            .location
            .iter()
            .flat_map(|it| &it.text)
            .for_each(|text| self.labelled("source", text));
        self.entry("backedges", [backedges(report)]);
        self.blame(report, "count");
        self.entry("parallel", report.parallelism.as_ref().map(parallelism));
        self.blame(report, "parallel");
        let edges = report.impossible_edges.iter().map(|(from, to)| format!("{from} -> {to}"));
        self.entry("never takes", (edges.len() > 0).then(|| some_of(edges)));
        let names = name_width(report.phis.iter().map(|phi| &phi.name));
        let kinds = name_width(report.phis.iter().flat_map(|phi| &phi.kind));
        self.entry("phis", report.phis.iter().flat_map(|it| phi(it, names, kinds)));
        self.blame(report, "kind");
        let in_memory = &report.memory_counters;
        self.entry("in memory", (!in_memory.is_empty()).then(|| some_of(in_memory)));
        self.formulas("evolutions", "evolution", &report.evolutions);
        self.formulas("on exit", "exit_value", &report.exit_values);
        self.excerpt(
            "needs LCSSA",
            "needs_lcssa",
            SHOWN,
            report.lcssa_needs.iter().map(lcssa_need),
        );
        self.entry("interchange", report.interchange.as_ref().map(interchange));
        self.entry("", report.unblamed_obstacles().map(|obstacle| format!("  {obstacle}")));
        self.blame(report, "interchange");
    }

    fn formulas(&mut self, label: &str, relation: &str, formulas: &[Formula]) {
        let width = name_width(formulas.iter().take(SHOWN).map(|it| &it.value));
        let line = |it: &Formula| format!("{:width$} = {}", paint(NAME, &it.value), it.expr);
        self.excerpt(label, relation, SHOWN, formulas.iter().map(line));
    }
}

fn name_width<'a>(names: impl Iterator<Item = &'a String>) -> usize {
    names.map(|name| name.chars().count()).filter(|&width| width <= WIDEST_NAME).max().unwrap_or(0)
}

/// The first few items on one line.
fn some_of(items: impl IntoIterator<Item = impl Display, IntoIter: ExactSizeIterator>) -> String {
    let items = items.into_iter();
    let rest = items.len().saturating_sub(SHOWN);
    let shown = items.take(SHOWN).map(|item| item.to_string()).collect::<Vec<_>>().join(", ");
    if rest == 0 { shown } else { format!("{shown} and {rest} more") }
}

fn backedges(report: &LoopReport) -> String {
    let mut text = match &report.backedge_count {
        Some(count) => paint(GOOD, count).to_string(),
        None => paint(DOUBTFUL, "unknown").to_string(),
    };
    if !report.no_count_reasons.is_empty() {
        let _ = write!(text, " ({})", some_of(&report.no_count_reasons));
    }
    for bound in report.bounds() {
        let _ = write!(text, ", at most {bound}");
    }
    text
}

fn parallelism(Parallelism { obstacles }: &Parallelism) -> String {
    let obstacles = obstacles.iter().map(|(reason, at)| format!("{reason} at {}", paint(NAME, at)));
    match obstacles.len() {
        0 => paint(GOOD, "yes, in memory").to_string(),
        _ => format!("{} ({})", paint(DOUBTFUL, "no"), some_of(obstacles)),
    }
}

fn phi(phi: &PhiReport, name_width: usize, kind_width: usize) -> Vec<String> {
    let kind = phi.kind.as_deref().unwrap_or_default();
    let style = if kind == "unknown" { DOUBTFUL } else { GOOD };
    let description = match (&phi.recurrence, &phi.counter) {
        (Some(recurrence), _) => format!("{recurrence} {}", phi.nowrap.join(" ")),
        (None, Some(Counter { start, directions, .. })) => {
            let directions = directions.iter().map(|(way, order)| format!(", {way} ({order})"));
            format!("from {start}{}", directions.collect::<String>())
        }
        (None, None) => String::new(),
    };
    let kind_width = if description.is_empty() { 0 } else { kind_width };
    let (name, kind) = (paint(NAME, &phi.name), paint(style, kind));
    let first = format!("{name:name_width$}  {kind:kind_width$}  {description}");
    let details = phi.counter.iter().flat_map(counter);
    [first].into_iter().chain(details.map(|line| format!("{:name_width$}    {line}", ""))).collect()
}

fn counter(counter: &Counter) -> impl Iterator<Item = String> {
    let steps = counter.steps.iter().map(|Formula { value, expr }| format!("{expr} at {value}"));
    let edges = counter.edges.iter().map(|(from, to)| format!("{from} -> {to}"));
    let details = [
        ("steps by", some_of(steps)),
        ("when it runs", some_of(edges)),
        ("merges at", some_of(&counter.chain)),
        ("compress-store", some_of(&counter.compress_stores)),
        ("expand-load", some_of(&counter.expand_loads)),
    ];
    let followers = counter.followers.iter().take(SHOWN);
    let followers = followers.map(|it| ("per step,", format!("{} = {}", it.value, it.expr)));
    let rest = counter.followers.len().saturating_sub(SHOWN);
    let rest =
        (rest > 0).then(|| ("per step,", format!("{rest} more: --relations monotonic_value")));
    let followers = followers.chain(rest);
    let known = details.into_iter().filter(|(_, items)| !items.is_empty()).chain(followers);
    known.map(|(label, items)| format!("{} {items}", paint(FAINT, label)))
}

fn lcssa_need(LcssaNeed { value, users }: &LcssaNeed) -> String {
    format!("{}, used by {}", paint(NAME, value), some_of(users))
}

fn interchange(nest: &Interchange) -> String {
    let verdict = match nest.obstacles[..] {
        [] if nest.is_profitable => paint(GOOD, "legal and profitable"),
        [] => paint(GOOD, "legal"),
        _ => paint(DOUBTFUL, "blocked"),
    };
    format!("with {}: {verdict}", paint(NAME, &nest.inner))
}

fn fold(Fold { op, phi, obstacle, location, .. }: &Fold) -> String {
    let verdict = match obstacle {
        None => paint(GOOD, "allowed").to_string(),
        Some((block, reason)) => format!("{} at {block} ({reason})", paint(DOUBTFUL, "blocked")),
    };
    let place = location.as_ref().map(|it| format!(" at {it}")).unwrap_or_default();
    format!("{}{place} into {}: {verdict}", paint(NAME, op), paint(NAME, phi))
}

fn extract(Extract { scalar, scale, sites }: &Extract, width: usize) -> String {
    let scale = scale.as_ref().map(|scale| format!("scale {scale}, ")).unwrap_or_default();
    let for_one_phi = |sites: &[(String, String)]| {
        format!("for {} in {}", sites[0].0, some_of(sites.iter().map(|(_, block)| block)))
    };
    let mut sites = sites.chunk_by(|one, other| one.0 == other.0).map(for_one_phi);
    let shown = sites.by_ref().take(EXTRACTS_SHOWN).collect::<Vec<_>>().join("; ");
    let sites = if sites.next().is_some() { shown + "; ..." } else { shown };
    format!("{:width$}  {scale}{sites}", paint(NAME, scalar))
}
