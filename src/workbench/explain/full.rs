//! Prints a whole proof as a tree, with every helper and test.

use rustc_hash::FxHashSet;

use super::Explainer;
use super::proof::{Premise, Proofs};
use crate::lang::counted;
use crate::output::terminal::{FAINT, paint};

/// Deeper levels are numbered and not indented.
const DEEPEST_INDENT: usize = 40;

enum Line {
    Row(usize),
    Test(String),
}

impl Explainer<'_> {
    pub(super) fn full_proof(&self, proofs: &Proofs<'_>, goal: usize) -> String {
        let (mut text, mut shown, mut is_folded) = (String::new(), FxHashSet::default(), false);
        let (mut continues, depth) = (Vec::new(), self.depth());
        let mut pending = vec![(Line::Row(proofs.start(goal, self.program)), 0, false)];
        while let Some((line, level, has_next)) = pending.pop() {
            continues.truncate(level);
            continues.push(has_next);
            text += &paint(FAINT, &branches(&continues)).to_string();
            let place = match line {
                Line::Row(place) => place,
                Line::Test(test) => {
                    text += &format!("{test}\n");
                    continue;
                }
            };
            let note = match proofs.step(place) {
                None => self.fact_note(proofs.row(place)),
                Some(step) => {
                    let premises = proofs.premises(step, self.program);
                    let source = self.program.place(step.rule.span);
                    if premises.is_empty() {
                        source
                    } else if shown.contains(&place) {
                        format!("{source}, as above")
                    } else if level >= depth {
                        is_folded = true;
                        format!("{source}, {} folded", counted(premises.len(), "premise"))
                    } else {
                        shown.insert(place);
                        let lines = premises.into_iter().rev().map(|premise| match premise {
                            Premise::Row(place) => Line::Row(place),
                            Premise::Test(at) => Line::Test(self.premise(
                                step.rule,
                                &step.rule.body[at],
                                &step.bindings,
                            )),
                        });
                        pending.extend(
                            lines.enumerate().map(|(later, line)| (line, level + 1, later > 0)),
                        );
                        source
                    }
                }
            };
            text += &format!("{}  {}\n", self.atom(proofs.row(place)), paint(FAINT, &note));
        }
        if is_folded {
            text += &format!("{}\n", paint(FAINT, &format!("(folded below --depth {depth})")));
        }
        text
    }
}

/// The lines that lead from the root to a node. `continues` says of each level whether more follows at it.
pub fn branches(continues: &[bool]) -> String {
    let Some((has_next, [_root, above @ ..])) = continues.split_last() else {
        return String::new();
    };
    let mut drawn: String =
        above.iter().take(DEEPEST_INDENT).map(|&more| if more { "│  " } else { "   " }).collect();
    if above.len() > DEEPEST_INDENT {
        drawn += &format!("[{}] ", above.len() + 1);
    }
    drawn + if *has_next { "├─ " } else { "└─ " }
}
