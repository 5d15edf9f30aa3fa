//! What the rules' own comments say of a relation or a type, and of each of its words.
//!
//! A `///` line of the form ``- `word`: meaning`` explains one word.

use crate::lang::Program;

/// The comment on one of the library's relations or types. It is empty if there is none.
pub fn comment<'p>(program: &'p Program, name: &str) -> &'p str {
    let of_type = || program.types.iter().find(|it| it.name == name).map(|it| &*it.doc);
    let of_relation = program.library_relation(name).map(|id| &*program.relations[id].doc);
    of_relation.or_else(of_type).unwrap_or_default()
}

/// A comment on one line, less its list of words.
pub fn prose(comment: &str) -> String {
    comment.lines().filter(|line| word(line).is_none()).collect::<Vec<_>>().join(" ")
}

/// Each word that a comment lists, and its meaning.
pub fn words(comment: &str) -> impl Iterator<Item = (&str, &str)> {
    comment.lines().filter_map(word)
}

pub fn of_word<'p>(program: &'p Program, relation: &str, word: &str) -> Option<&'p str> {
    words(comment(program, relation)).find(|it| it.0 == word).map(|it| it.1)
}

fn word(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix("- `")?.split_once("`: ")
}
