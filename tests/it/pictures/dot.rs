//! Reads Graphviz text strictly enough to notice a name that escapes its quotes.

use std::collections::BTreeMap;

use regex_lite::Regex;

/// Both ends' names, and whether it is a backedge and a predicate edge.
pub type Edge = (String, String, bool, bool);

/// One top-level cluster.
#[derive(Default)]
pub struct Picture {
    /// The lines of its label and of its loops' labels.
    pub captions: Vec<String>,
    pub edges: Vec<Edge>,
}

#[track_caller]
pub fn parse(text: &str) -> Vec<Picture> {
    const QUOTED: &str = r#""((?:[^"\\]|\\.)*)""#;
    let attribute = format!(r"\w+=(?:[\w.]+|{QUOTED})");
    let statement = format!(r"^(\w+)(?: -> (\w+))?(?: \[({attribute}(?:, {attribute})*)\])?;$");
    let [statement, opening, label] = [
        &statement,
        r"^(digraph loops|subgraph cluster_\w+) \{$",
        &format!("^(?:.*, )??label={QUOTED}"),
    ]
    .map(|pattern| Regex::new(pattern).unwrap());
    let (mut pictures, mut names, mut depth) = (Vec::<Picture>::new(), BTreeMap::new(), 0);
    for line in text.lines().map(str::trim) {
        if line == "}" {
            depth -= 1;
        } else if opening.is_match(line) {
            depth += 1;
            pictures.extend((depth == 2).then(Picture::default));
        } else {
            let parts = statement.captures(line).unwrap_or_else(|| panic!("not DOT: {line}"));
            let Some(picture) = pictures.last_mut() else { continue };
            let attributes = parts.get(3).map_or("", |it| it.as_str());
            let lines = label.captures(attributes).map(|it| shown(&it[1])).unwrap_or_default();
            if let Some(to) = parts.get(2) {
                let [from, to] = [&parts[1], to.as_str()].map(|id| String::clone(&names[id]));
                let has = |attribute| attributes.contains(attribute);
                picture.edges.push((from, to, has("style=dashed"), has("class=predicate")));
            } else if &parts[1] == "graph" {
                picture.captions.extend(lines);
            } else {
                assert!(names.insert(parts[1].to_owned(), lines[0].clone()).is_none(), "{line}");
            }
        }
    }
    assert_eq!(depth, 0);
    pictures
}

/// The lines that Graphviz shows for a label.
fn shown(label: &str) -> Vec<String> {
    assert!(!label.replace("&amp;", "").contains('&'), "an entity in {label}");
    let mut text = String::new();
    let mut characters = label.chars();
    while let Some(character) = characters.next() {
        text.push(match (character == '\\').then(|| characters.next().unwrap()) {
            None => character,
            Some('n' | 'l') => '\n',
            Some(escaped @ ('\\' | '"')) => escaped,
            Some(other) => panic!("Graphviz expands \\{other} in {label}"),
        });
    }
    text.replace("&amp;", "&").lines().map(String::from).collect()
}
