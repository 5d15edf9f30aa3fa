//! Prints a proof as the steps between documented relations, with instructions at its leaves.
//!
//! The steps nearest the root are unfolded first, for as long as the proof fits in a few lines.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashSet;

use super::full::branches;
use super::proof::{Premise, Proofs};
use super::wording::MOST_INSTRUCTIONS;
use super::{Explainer, Row};
use crate::facts::Cell;
use crate::lang::{Condition, counted};
use crate::output::terminal::{FAINT, paint};

enum Item {
    Step(usize),
    Instruction(Cell),
    /// A test, a fact of the user's rule, or a remark.
    Text(String),
}

struct Node {
    item: Item,
    children: Vec<usize>,
    /// Whether it is the first step of its relation, and so says what that means.
    is_worded: bool,
    is_folded: bool,
}

/// What the tree holds already, and need not repeat.
#[derive(Default)]
struct Seen {
    steps: FxHashSet<usize>,
    instructions: FxHashSet<Cell>,
    relations: FxHashSet<String>,
}

impl Explainer<'_> {
    /// It takes at most `room` lines, unless `--depth` says how far to unfold.
    pub(super) fn brief_proof(&self, proofs: &Proofs<'_>, goal: usize, room: usize) -> String {
        let (root, mut seen) = (proofs.start(goal, self.program), Seen::default());
        let mut nodes = vec![self.node(Item::Step(root), proofs, &mut seen)];
        // One line is kept for saying that something is folded.
        let mut room = if self.style.depth.is_some() {
            usize::MAX
        } else {
            room.saturating_sub(height(&nodes[0]) + 1)
        };
        let mut pending = VecDeque::from([(0, root, 0)]);
        while let Some((parent, place, level)) = pending.pop_front() {
            let mut items = self.grounds(proofs, place, &seen);
            if level == 0 && !items.iter().any(|item| !matches!(item, Item::Text(_))) {
                items.extend(self.subject_of(proofs.row(root)).map(Item::Instruction));
            }
            let (count, mut taken) = (items.len(), 0);
            for item in
                items.into_iter().filter(|_| self.style.depth.is_none_or(|depth| level < depth))
            {
                if room < 2 {
                    break;
                }
                let node = self.node(item, proofs, &mut seen);
                (room, taken) = (room - height(&node), taken + 1);
                if let Item::Step(place) = node.item {
                    pending.push_back((nodes.len(), place, level + 1));
                }
                let index = nodes.len();
                nodes[parent].children.push(index);
                nodes.push(node);
            }
            nodes[parent].is_folded = taken < count;
        }
        self.draw(proofs, &nodes)
    }

    fn node(&self, item: Item, proofs: &Proofs<'_>, seen: &mut Seen) -> Node {
        let mut is_worded = false;
        match item {
            Item::Step(place) => {
                let relation = &self.program.relations[proofs.row(place).0];
                seen.steps.insert(place);
                is_worded = self.wording(proofs.row(place)).is_some()
                    && seen.relations.insert(relation.name.clone());
            }
            Item::Instruction(inst) => _ = seen.instructions.insert(inst),
            Item::Text(_) => {}
        }
        Node { item, children: Vec::new(), is_worded, is_folded: false }
    }

    /// What a step rests on: the nearest steps that are shown, and the instructions that the helpers between read.
    /// A user's own rule shows its facts and tests too.
    fn grounds(&self, proofs: &Proofs<'_>, place: usize, seen: &Seen) -> Vec<Item> {
        let Some(step) = proofs.step(place) else { return Vec::new() };
        let is_own = !self.is_library_rule(step.rule);
        let (mut items, mut instructions, mut visited) =
            (Vec::new(), BTreeSet::new(), FxHashSet::default());
        let direct = proofs.premises(step, self.program).into_iter().rev();
        let mut pending: Vec<_> = direct.map(|premise| (premise, true)).collect();
        while let Some((premise, is_direct)) = pending.pop() {
            let place = match premise {
                Premise::Row(place) => place,
                Premise::Test(at) => {
                    let literal = &step.rule.body[at];
                    let is_telling = is_own
                        || matches!(&literal.condition, Condition::Absent(atom)
                            if !self.program.relations[atom.relation].is_input);
                    if is_telling && self.names_no_helper(step.rule, literal) {
                        items.push(Item::Text(self.premise(step.rule, literal, &step.bindings)));
                    }
                    continue;
                }
            };
            let (row, is_written) = (proofs.row(place), is_own && is_direct);
            match proofs.step(place) {
                _ if !visited.insert(place) || self.is_demand(row.0) && !is_written => {}
                None if is_written => items.push(Item::Step(place)),
                None => {
                    instructions.extend(row.1.iter().copied().find(|&it| self.is_instruction(it)))
                }
                Some(_) if self.is_shown(row.0) && (is_written || !self.is_bookkeeping(row)) => {
                    if !seen.steps.contains(&place) {
                        items.push(Item::Step(place));
                    } else if is_written {
                        items.push(Item::Text(format!(
                            "{}  {}",
                            self.atom(row),
                            paint(FAINT, "shown elsewhere")
                        )));
                    }
                }
                Some(step) => {
                    let rows = proofs.premises(step, self.program).into_iter().rev();
                    pending.extend(
                        rows.filter(|it| matches!(it, Premise::Row(_))).map(|it| (it, false)),
                    );
                }
            }
        }
        let fresh = instructions.into_iter().filter(|it| !seen.instructions.contains(it));
        let fresh = fresh.filter(|&it| !self.is_plain_jump(it)).take(MOST_INSTRUCTIONS);
        let fresh: Vec<_> = fresh.map(Item::Instruction).collect();
        // If not all fits, the code says more than one more step.
        if is_own {
            items.into_iter().chain(fresh).collect()
        } else {
            fresh.into_iter().chain(items).collect()
        }
    }

    /// A row that only restates the facts, or that says a thing is itself.
    fn is_bookkeeping(&self, (relation, cells): &Row) -> bool {
        let relation = &self.program.relations[*relation];
        let spellings: Vec<_> = cells.iter().map(|&cell| self.results().spell(cell)).collect();
        let is_idle = matches!(&spellings[..], [.., one, other] if one == other || other == "[]");
        let is_basic = self.program.sources[relation.span.source].path.ends_with("/base.dl");
        relation.in_library && (is_basic || is_idle)
    }

    /// The instruction or the loop that a row is about.
    fn subject_of(&self, (_, cells): &Row) -> Option<Cell> {
        let is_placed =
            |&it: &Cell| self.is_instruction(it) || self.database.places().of(it).is_some();
        cells.iter().copied().find(is_placed)
    }

    fn draw(&self, proofs: &Proofs<'_>, nodes: &[Node]) -> String {
        let (mut text, mut continues, mut quoter) = (String::new(), Vec::new(), self.quoter());
        let mut pending = vec![(0, 0, false)];
        while let Some((index, level, has_next)) = pending.pop() {
            let Node { item, children, is_worded, is_folded } = &nodes[index];
            continues.truncate(level);
            continues.push(has_next);
            let line = match item {
                Item::Text(text) => text.clone(),
                Item::Instruction(inst) => quoter.line(*inst),
                Item::Step(place) => {
                    let row = proofs.row(*place);
                    let note = match proofs.step(*place) {
                        Some(step) => {
                            self.program.place(step.rule.span)
                                + if *is_folded { ", folded" } else { "" }
                        }
                        None => self
                            .subject_of(row)
                            .map_or("fact".into(), |it| format!("fact: {}", quoter.plain_line(it))),
                    };
                    format!("{}  {}", self.atom(row), paint(FAINT, &note))
                }
            };
            text += &format!("{}{line}\n", paint(FAINT, &branches(&continues)));
            if let (Item::Step(place), true) = (item, is_worded) {
                let stems = branches(&[&continues[..], &[false]].concat());
                let stems = stems.replace("└─ ", if children.is_empty() { "   " } else { "│  " });
                text += &format!(
                    "{}{}\n",
                    paint(FAINT, &stems),
                    self.wording(proofs.row(*place)).unwrap_or_default()
                );
            }
            let from_last = children.iter().rev().enumerate();
            pending.extend(from_last.map(|(later, &child)| (child, level + 1, later > 0)));
        }
        let folded = nodes.iter().filter(|node| node.is_folded).count();
        if folded > 0 {
            let note = format!(
                "({} folded; --depth N unfolds more, and --full shows every helper)",
                counted(folded, "step")
            );
            text += &format!("{}\n", paint(FAINT, &note));
        }
        text
    }
}

fn height(node: &Node) -> usize {
    1 + usize::from(node.is_worded)
}
