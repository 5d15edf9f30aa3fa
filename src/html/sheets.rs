//! What one module gives the page: an entry in the list and a sheet for each loop, as JSON.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::code::Code;
use super::findings::{self, Finding, Tone};
use super::forest::{Forest, Loop, LoopId};
use super::graph::Graph;
use super::listing::{Lister, Listing};
use super::proofs::Proofs;
use crate::demangle::plain_paths;
use crate::facts::Cell;
use crate::report::Results;
use crate::report::model::{Fold, LoopReport, ModuleReport};
use crate::text::clip;

/// The page's room for entries, in bytes.
pub const ENTRY_ROOM: usize = 8 << 20;
/// The page's room for sheets, in bytes.
pub const SHEET_ROOM: usize = 56 << 20;
/// How many findings of one topic a sheet holds.
const MOST_FINDINGS: usize = 1000;
const LONGEST_NAME: usize = 1000;

#[derive(Default, Serialize, Deserialize)]
pub struct Sheets {
    /// Those that have loops.
    pub(super) functions: usize,
    pub(super) loops: usize,
    /// How often each tag occurs, in all loops.
    pub(super) tally: BTreeMap<String, usize>,
    /// Those of the first loops: no more than could fit in the page.
    pub(super) entries: Vec<String>,
    pub(super) sheets: Vec<String>,
}

/// A loop in the list.
#[derive(Serialize)]
struct Entry {
    /// Only the first loop of a function names it.
    #[serde(skip_serializing_if = "Option::is_none")]
    function: Option<Function>,
    header: String,
    /// By which a bookmark knows it again.
    id: String,
    depth: usize,
    blocks: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<(String, usize)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<String>,
    tags: Vec<String>,
}

#[derive(Serialize)]
struct Function {
    name: String,
    demangled: Option<String>,
    /// Other names by which the filter finds it.
    paths: Vec<String>,
}

/// All that is shown of a loop once it is opened.
#[derive(Serialize)]
struct Sheet<'a> {
    findings: Vec<Finding<'a>>,
    graph: Graph,
    #[serde(flatten)]
    listing: Listing,
    /// The source's names for the values in all that.
    variables: BTreeMap<String, String>,
}

impl Sheets {
    pub fn of(results: Results<'_>, proofs: &Proofs) -> Self {
        let report = ModuleReport::gather(results);
        let forest = Forest::new(results, &report);
        let code = Code::new(&forest);
        let mut lister = Lister::new(results, &code);
        let mut folds = FxHashMap::<_, Vec<_>>::default();
        for fold in report.functions.iter().flat_map(|function| &function.folds) {
            folds.entry(forest.innermost(code.block_of(fold.entity))).or_default().push(fold);
        }
        let fingerprints = fingerprints(&forest, &mut lister);
        let (functions, loops) = (report.functions_with_loops(), forest.loops.len());
        let mut sheets = Self { functions, loops, ..Self::default() };
        let (mut entry_bytes, mut sheet_bytes) = (0, 0);
        for (id, it) in forest.loops.iter().enumerate() {
            let tags = tags(it.report);
            tags.iter().for_each(|tag| *sheets.tally.entry(tag.clone()).or_default() += 1);
            if entry_bytes > ENTRY_ROOM {
                continue;
            }
            sheets.entries.push(json(&entry(it, fingerprints[id], tags)));
            entry_bytes += sheets.entries[id].len();
            if sheet_bytes > SHEET_ROOM {
                continue;
            }
            let folds = folds.remove(&Some(id)).unwrap_or_default();
            sheets.sheets.push(json(&sheet(&forest, &code, &mut lister, id, &folds, proofs)));
            sheet_bytes += sheets.sheets[id].len();
        }
        sheets
    }
}

/// JSON on one line that cannot end the `<script>` element that holds it.
pub fn json(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("these types have a JSON form");
    json.replace('<', "\\u003c").replace('>', "\\u003e")
}

/// What the summary counts and the filter selects. A kind is there once for each phi.
fn tags(report: &LoopReport) -> Vec<String> {
    let count = match (&report.backedge_count, &report.backedge_bounds[..]) {
        (Some(_), _) => "exact",
        (None, [_, ..]) => "bounded",
        (None, []) => "unknown",
    };
    let mut tags = vec![format!("depth:{}", report.depth), format!("count:{count}")];
    tags.extend(report.no_count_reasons.iter().map(|reason| format!("why:{reason}")));
    tags.extend(report.phis.iter().flat_map(|phi| &phi.kind).map(|kind| format!("phi:{kind}")));
    tags.extend(
        report
            .parallelism
            .iter()
            .map(|it| format!("parallel:{}", if it.obstacles.is_empty() { "yes" } else { "no" })),
    );
    let obstacles = report.parallelism.iter().flat_map(|it| &it.obstacles);
    tags.extend(obstacles.map(|(reason, _)| format!("serial:{reason}")));
    tags.extend(BTreeSet::from_iter(report.hints.iter().map(|it| format!("hint:{}", it.change))));
    tags.extend(report.interchange.iter().map(|it| {
        format!("interchange:{}", if it.obstacles.is_empty() { "legal" } else { "blocked" })
    }));
    for counter in report.phis.iter().flat_map(|phi| &phi.counter) {
        tags.extend(counter.compress_stores.iter().map(|_| "access:compress_store".into()));
        tags.extend(counter.expand_loads.iter().map(|_| "access:expand_load".into()));
    }
    tags
}

/// Each covers the loops inside too, since outer loops often differ in nothing else.
fn fingerprints(forest: &Forest<'_>, lister: &mut Lister<'_>) -> Vec<u64> {
    let mut all = vec![0; forest.loops.len()];
    for (id, it) in forest.loops.iter().enumerate().rev() {
        let inner: Vec<u64> = it.children.iter().map(|&child| all[child]).collect();
        all[id] = FxBuildHasher.hash_one((lister.fingerprint(it), inner));
    }
    all
}

fn entry(
    &Loop { function, report, .. }: &Loop<'_>,
    fingerprint: u64,
    mut tags: Vec<String>,
) -> Entry {
    let name = |name: &str| clip(name, LONGEST_NAME).into_owned();
    tags.sort();
    tags.dedup();
    Entry {
        function: std::ptr::eq(report, &function.loops[0]).then(|| Function {
            name: name(&function.name),
            demangled: function.demangled.clone(),
            paths: plain_paths(&function.name),
        }),
        header: name(&report.header),
        id: format!("{:08x}", fingerprint >> 32),
        depth: report.depth,
        blocks: report.blocks,
        at: report.location.as_ref().map(|it| (name(&it.file), it.line)),
        count: report.backedge_count.as_deref().map(name),
        tags,
    }
}

fn sheet<'a>(
    forest: &Forest<'a>,
    code: &Code<'_>,
    lister: &mut Lister<'_>,
    id: LoopId,
    folds: &[&'a Fold],
    proofs: &'a Proofs,
) -> Sheet<'a> {
    let Loop { function, report, header, .. } = forest.loops[id];
    let findings = findings::of_loop(report, folds);
    let topics = findings.chunk_by(|left, right| left.topic == right.topic);
    let mut findings: Vec<_> = topics.flat_map(first_of_topic).collect();
    findings.iter_mut().for_each(|it| it.proof = proofs.find(&function.name, &it.row));
    let blamed = findings.iter().enumerate();
    let culprits: Vec<(usize, Cell)> = blamed
        .flat_map(|(place, it)| it.blames.iter().map(move |culprit| (place, culprit.entity)))
        .collect();
    let mut graph =
        Graph::of(forest, code, id, &Vec::from_iter(culprits.iter().map(|it| code.block_of(it.1))));
    if !code.has_texts() {
        let sentence = "This dump has no instruction_text, so the listing shows only opcodes.";
        graph.omissions.push(sentence.into());
    }
    let listing = lister.list(&graph, header, &culprits);
    let texts = findings.iter().flat_map(|it| [it.subject, &it.text]).chain(listing.texts());
    let named = texts.flat_map(|text| function.variables.named_in(text));
    let variables = named.map(|(value, variable)| (value.to_owned(), variable)).collect();
    Sheet { findings, graph, listing, variables }
}

fn first_of_topic<'a>(findings: &[Finding<'a>]) -> impl Iterator<Item = Finding<'a>> {
    let (shown, others) = findings.split_at(findings.len().min(MOST_FINDINGS));
    let text = format!("and {} more, which `analyze --out` writes as tables", others.len());
    shown
        .iter()
        .cloned()
        .chain(others.last().map(|last| Finding::new(last.topic, "", Tone::Plain, &text)))
}
