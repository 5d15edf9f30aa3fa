//! Puts the modules' sheets together into one page of bounded size.

use std::collections::BTreeMap;

use serde::Serialize;

use super::glossary;
use super::sheets::{ENTRY_ROOM, SHEET_ROOM, Sheets, json};
use crate::lang::Program;

const TEMPLATE: &str = include_str!("page/page.html");
const STYLE: &str = include_str!("page/page.css");
/// They share one scope, and the last one starts the page.
const SCRIPTS: [&str; 14] = [
    include_str!("page/data.js"),
    include_str!("page/widgets.js"),
    include_str!("page/words.js"),
    include_str!("page/arrange.js"),
    include_str!("page/layout.js"),
    include_str!("page/drawing.js"),
    include_str!("page/code.js"),
    include_str!("page/lighting.js"),
    include_str!("page/sheet.js"),
    include_str!("page/summary.js"),
    include_str!("page/filter.js"),
    include_str!("page/bookmark.js"),
    include_str!("page/list.js"),
    include_str!("page/start.js"),
];

/// The first loops are listed, and the first of those have sheets. The summary counts all.
pub struct Page {
    corpus: Corpus,
    entries: Shelf,
    sheets: Shelf,
}

#[derive(Default, Serialize)]
struct Corpus {
    modules: usize,
    failed: usize,
    functions: usize,
    loops: usize,
    tally: BTreeMap<String, usize>,
    /// The modules that have loops in the list, and how many each has there.
    listed: Vec<(String, usize)>,
    glossary: Vec<glossary::Section>,
}

/// Lines of JSON, up to the first that does not fit.
struct Shelf {
    text: String,
    room: usize,
}

impl Default for Page {
    fn default() -> Self {
        let shelf = |room| Shelf { text: String::new(), room };
        Self { corpus: Corpus::default(), entries: shelf(ENTRY_ROOM), sheets: shelf(SHEET_ROOM) }
    }
}

impl Page {
    pub fn add(&mut self, module: &str, sheets: Sheets) {
        let corpus = &mut self.corpus;
        corpus.modules += 1;
        corpus.functions += sheets.functions;
        corpus.loops += sheets.loops;
        for (tag, count) in sheets.tally {
            *corpus.tally.entry(tag).or_default() += count;
        }
        let listed = self.entries.take(&sheets.entries);
        if listed > 0 {
            corpus.listed.push((module.into(), listed));
        }
        self.sheets.take(&sheets.sheets[..listed.min(sheets.sheets.len())]);
    }

    /// The page, for a batch of this many inputs. Those that were not added have failed.
    pub fn finish(mut self, program: &Program, inputs: usize) -> String {
        self.corpus.glossary = glossary::sections(program);
        self.corpus.failed = inputs - self.corpus.modules;
        let (corpus, script) = (json(&self.corpus), SCRIPTS.join("\n"));
        let fillings = [STYLE, &corpus, &self.entries.text, &self.sheets.text, &script, ""];
        TEMPLATE.split("{{}}").zip(fillings).flat_map(|(text, filling)| [text, filling]).collect()
    }
}

impl Shelf {
    /// Takes as many lines as fit, and says how many.
    fn take(&mut self, lines: &[String]) -> usize {
        for (taken, line) in lines.iter().enumerate() {
            let Some(room) = self.room.checked_sub(line.len()) else {
                self.room = 0;
                return taken;
            };
            self.room = room;
            self.text.extend([line, "\n"]);
        }
        lines.len()
    }
}
