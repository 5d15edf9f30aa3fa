//! What the page's words mean, in the words of the rules' own comments.

use serde::Serialize;

use crate::lang::Program;
use crate::report::meanings::{comment, prose, words};

/// Each topic of a loop's results, and the relation behind it.
const TOPICS: [(&str, &str); 12] = [
    ("backedges", "backedge_count"),
    ("parallel", "parallel"),
    ("never takes", "impossible_edge"),
    ("phis", "phi_kind"),
    ("counters", "monotonic"),
    ("followers", "monotonic_value"),
    ("in memory", "memory_counter"),
    ("evolutions", "evolution"),
    ("on exit", "exit_value"),
    ("LCSSA", "needs_lcssa"),
    ("interchange", "interchangeable"),
    ("folds", "foldable"),
];

/// The same for the tags that stand for a whole relation.
const TAGS: [(&str, &str); 10] = [
    ("depth:", "depth"),
    ("count:exact", "backedge_count"),
    ("count:bounded", "backedge_bound"),
    ("count:unknown", "no_count_reason"),
    ("parallel:yes", "parallel"),
    ("parallel:no", "not_parallel"),
    ("interchange:legal", "interchangeable"),
    ("interchange:blocked", "interchange_blocked"),
    ("access:compress_store", "compress_store"),
    ("access:expand_load", "expand_load"),
];

/// A title, what the page puts before each word, and the relation or type that lists the words.
const WORDS: [(&str, &str, &str); 6] = [
    ("Why a count is not known", "why:", "no_count_reason"),
    ("Why a loop is not parallel", "serial:", "not_parallel"),
    ("Hints", "hint:", "hint"),
    ("Kinds of phi", "phi:", "phi_kind"),
    ("Notation", "", "Expr"),
    ("Wrap flags", "", "addrec_nowrap"),
];

#[derive(Serialize)]
pub struct Section {
    title: &'static str,
    terms: Vec<(String, String)>,
}

pub fn sections(program: &Program) -> Vec<Section> {
    let of_relations = |title, terms: &[(&str, &str)]| {
        let terms =
            terms.iter().map(|&(term, name)| (term.to_owned(), prose(comment(program, name))));
        Section { title, terms: terms.filter(|(_, meaning)| !meaning.is_empty()).collect() }
    };
    let of_words = WORDS.map(|(title, prefix, name)| {
        let terms =
            words(comment(program, name)).map(|(word, it)| (format!("{prefix}{word}"), it.into()));
        Section { title, terms: terms.collect() }
    });
    let all =
        [of_relations("Results", &TOPICS), of_relations("Tags", &TAGS)].into_iter().chain(of_words);
    all.filter(|section| !section.terms.is_empty()).collect()
}
