//! What one module gives the page: an entry in the list and a sheet for each loop, as JSON.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::clip;
use super::code::Code;
use super::findings::{self, Finding};
use super::forest::{Forest, Loop, LoopId};
use super::graph::Graph;
use super::listing::{Lister, Listing};
use crate::report::Results;
use crate::report::model::{LoopReport, ModuleReport};

/// The page's room for entries, in bytes.
pub const ENTRY_ROOM: usize = 8 << 20;
/// The page's room for sheets, in bytes.
pub const SHEET_ROOM: usize = 48 << 20;
/// How many findings of one topic a sheet holds.
const MOST_FINDINGS: usize = 12;
const LONGEST_NAME: usize = 1000;
const LONGEST_COUNT: usize = 80;

#[derive(Default, Serialize, Deserialize)]
pub struct Sheets {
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
}

/// All that is shown of a loop once it is opened.
#[derive(Serialize)]
struct Sheet<'a> {
    findings: Vec<Finding<'a>>,
    graph: Graph,
    #[serde(flatten)]
    listing: Listing<'a>,
}

impl Sheets {
    pub fn of(results: Results<'_>) -> Self {
        let report = ModuleReport::gather(results);
        let forest = Forest::new(results, &report);
        let code = Code::with_texts(&forest);
        let mut lister = Lister::new(results, &code);
        let (functions, loops) = (report.functions.len(), forest.loops.len());
        let mut sheets = Self { functions, loops, ..Self::default() };
        let (mut entry_bytes, mut sheet_bytes) = (0, 0);
        for (id, it) in forest.loops.iter().enumerate() {
            let tags = tags(it.report);
            tags.iter().for_each(|tag| *sheets.tally.entry(tag.clone()).or_default() += 1);
            if entry_bytes > ENTRY_ROOM {
                continue;
            }
            let is_first = std::ptr::eq(it.report, &it.function.loops[0]);
            sheets.entries.push(json(&entry(it, is_first, tags)));
            entry_bytes += sheets.entries[id].len();
            if sheet_bytes > SHEET_ROOM {
                continue;
            }
            if is_first {
                lister.enter(it.function);
            }
            sheets.sheets.push(json(&sheet(&forest, &code, &mut lister, id)));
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
    tags.extend(report.interchange.iter().map(|it| {
        format!("interchange:{}", if it.obstacles.is_empty() { "legal" } else { "blocked" })
    }));
    for counter in report.phis.iter().flat_map(|phi| &phi.counter) {
        tags.extend(counter.compress_stores.iter().map(|_| "access:compress_store".into()));
        tags.extend(counter.expand_loads.iter().map(|_| "access:expand_load".into()));
    }
    tags
}

fn entry(
    &Loop { function, report, .. }: &Loop<'_>,
    is_first: bool,
    mut tags: Vec<String>,
) -> Entry {
    let name = |name: &str| clip(name, LONGEST_NAME).into_owned();
    tags.sort();
    tags.dedup();
    Entry {
        function: is_first.then(|| Function {
            name: name(&function.name),
            demangled: function.demangled.clone(),
        }),
        header: name(&report.header),
        depth: report.depth,
        blocks: report.blocks,
        at: report.location.as_ref().map(|it| (name(&it.file), it.line)),
        count: report.backedge_count.as_ref().map(|count| clip(count, LONGEST_COUNT).into()),
        tags,
    }
}

fn sheet<'a>(
    forest: &Forest<'a>,
    code: &Code<'_>,
    lister: &mut Lister<'a>,
    id: LoopId,
) -> Sheet<'a> {
    let report = forest.loops[id].report;
    let mut graph = Graph::of(forest, code, id);
    if !code.has_texts() {
        let sentence = "This dump has no instruction_text, so the listing shows only opcodes.";
        graph.omissions.push(sentence.into());
    }
    let findings = (findings::of_loop(report).chunk_by(|left, right| left.topic == right.topic))
        .flat_map(|topic| findings::first(topic, MOST_FINDINGS))
        .collect();
    Sheet { findings, listing: lister.list(&graph, report.location.as_ref()), graph }
}
