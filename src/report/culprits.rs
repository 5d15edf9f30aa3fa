//! The rows of `culprit` and `hint`, put into words.

use std::collections::BTreeMap;
use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};

use super::source::{Location, SourceFiles, base_name};
use super::{Results, meanings};
use crate::demangle::plain_paths;
use crate::facts::Cell;

/// An instruction, a block or an argument, as a sentence names it.
#[derive(Clone, Debug)]
pub struct Mention {
    pub entity: Cell,
    pub name: String,
    /// Such as `load` or `block`.
    pub noun: String,
    /// What a call calls.
    callee: Option<String>,
    pub location: Option<Location>,
    /// Whether it stands in its loop's file, whose folder then goes without saying.
    is_near: bool,
}

#[derive(Clone, Debug)]
pub struct Culprit {
    pub question: String,
    pub reason: String,
    pub subject: Mention,
    pub partner: Option<Mention>,
    /// What the rules say of both, with their bare names, if they say anything.
    wording: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Hint {
    pub question: String,
    pub change: String,
    /// What the rules' comment says of the change.
    pub advice: String,
    pub subjects: Vec<Mention>,
}

impl fmt::Display for Mention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} {}", self.noun, self.name)?;
        self.callee.iter().try_for_each(|callee| write!(f, " to {callee}"))?;
        let Some(location) = self.location.as_ref().map(Location::to_string) else { return Ok(()) };
        write!(f, " at {}", if self.is_near { base_name(&location) } else { &location })
    }
}

impl Culprit {
    pub fn mentions(&self) -> impl Iterator<Item = &Mention> {
        [&self.subject].into_iter().chain(&self.partner)
    }
}

impl fmt::Display for Culprit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { question, subject, partner, wording, .. } = self;
        if let Some(wording) = wording {
            let first = wording.strip_prefix(&subject.name).map(|rest| format!("{subject}{rest}"));
            let both = partner.as_ref().zip(first.as_ref()).map(|(partner, first)| {
                first.replacen(&format!(" and {} ", partner.name), &format!(" and {partner} "), 1)
            });
            return f.write_str(both.as_ref().or(first.as_ref()).unwrap_or(wording));
        }
        match (partner, &**question) {
            (None, _) => write!(f, "{subject}"),
            (Some(partner), "parallel") => {
                write!(f, "{subject} may write what {partner} touches")
            }
            (Some(partner), _) if subject.noun == "phi" => {
                write!(f, "{subject} is updated by {partner}")
            }
            (Some(partner), _) => write!(f, "{subject} may be changed by {partner}"),
        }
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subjects: Vec<_> = self.subjects.iter().map(Mention::to_string).collect();
        write!(f, "{}: {}", self.advice, subjects.join(", "))
    }
}

/// The culprits and the hints of each loop, by its header.
pub fn gather(
    results: Results<'_>,
    files: &mut SourceFiles,
) -> BTreeMap<Cell, (Vec<Culprit>, Vec<Hint>)> {
    let culprits: Vec<[Cell; 5]> = results.named("culprit").collect();
    let hints: Vec<[Cell; 4]> = results.named("hint").collect();
    let named = culprits.iter().flat_map(|row| &row[3..]).chain(hints.iter().map(|row| &row[3]));
    let named = named.copied().collect();
    let (nouns, callees) = (nouns(results, &named), callees(results, &named));
    let places = results.database.places();
    let mut mention = |entity, header| Mention {
        entity,
        name: results.spell(entity),
        noun: nouns.get(&entity).map_or("value", String::as_str).into(),
        callee: callees.get(&entity).cloned(),
        location: places.of(entity).map(|place| files.locate(results, place)),
        is_near: places.of(entity).map(|it| it.file) == places.of(header).map(|it| it.file),
    };
    let refusal = |[outer, _, text]: [Cell; 3]| {
        let text = results.spell(text);
        text.split_once(": ").map(|(kind, wording)| ((outer, kind.to_owned()), wording.to_owned()))
    };
    let refusals: FxHashMap<_, _> =
        results.named("interchange_blocked").filter_map(refusal).collect();
    let mut loops = BTreeMap::<_, (Vec<_>, Vec<Hint>)>::new();
    for [header, question, reason, subject, partner] in culprits {
        let [question, reason] = [question, reason].map(|word| results.spell(word));
        let wording =
            refusals.get(&(header, reason.clone())).filter(|_| question == "interchange").cloned();
        let (subject, partner) =
            (mention(subject, header), (partner != subject).then(|| mention(partner, header)));
        loops.entry(header).or_default().0.push(Culprit {
            question,
            reason,
            subject,
            partner,
            wording,
        });
    }
    for rows in hints.chunk_by(|one, other| one[..3] == other[..3]) {
        let [header, question, change, _] = rows[0];
        let [question, change] = [question, change].map(|word| results.spell(word));
        let advice = meanings::of_word(results.program, "hint", &change).unwrap_or(&change).into();
        let subjects = rows.iter().map(|row| mention(row[3], header)).collect();
        loops.entry(header).or_default().1.push(Hint { question, change, advice, subjects });
    }
    loops
}

/// What to call each of some entities. A later row says more than an earlier one.
fn nouns(results: Results<'_>, entities: &FxHashSet<Cell>) -> FxHashMap<Cell, String> {
    let rows = |name| results.unordered(name).filter(|row| entities.contains(&row[0]));
    let mut nouns = FxHashMap::default();
    for (relation, noun) in [("block", "block"), ("loop", "loop"), ("argument", "parameter")] {
        nouns.extend(rows(relation).map(|row| (row[0], noun.to_owned())));
    }
    for row in rows("opcode").filter(|row| row.len() == 2) {
        let opcode = results.spell(row[1]);
        let noun = match &*opcode {
            "icmp" | "fcmp" => "test",
            "br" => "branch",
            "getelementptr" => "address",
            opcode => opcode,
        };
        nouns.insert(row[0], noun.into());
    }
    nouns
}

fn callees(results: Results<'_>, calls: &FxHashSet<Cell>) -> FxHashMap<Cell, String> {
    let callee = |row: &[Cell]| {
        let spelling = results.spell(*row.get(1)?);
        let name = spelling.strip_prefix('@')?;
        Some((row[0], plain_paths(name).into_iter().next().unwrap_or(name.into())))
    };
    results.unordered("call").filter(|row| calls.contains(&row[0])).filter_map(callee).collect()
}
