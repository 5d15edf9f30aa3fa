//! What the library's rules say of a row that is not there: the rows of `absence`.

use rustc_hash::FxHashMap;

use super::Explainer;
use super::absence::{Goal, Wanted};
use crate::facts::Cell;
use crate::output::terminal::{DOUBTFUL, GOOD, paint};
use crate::report::{Results, meanings};

/// The relations that [`Causes::read`] needs evaluated.
pub const RELATIONS: [&str; 2] = ["absence", "hint"];
/// The comments that explain a cause's reason, if it has one.
const REASONS: [(&str, &str); 4] = [
    ("parallel", "not_parallel"),
    ("addrec", "phi_kind"),
    ("monotonic", "phi_kind"),
    ("", "no_count_reason"),
];
/// The question of `hint` that a relation answers.
const QUESTIONS: [(&str, &str); 3] =
    [("backedge_count", "count"), ("parallel", "parallel"), ("interchangeable", "interchange")];

struct Cause {
    detail: String,
    reason: String,
    sentence: String,
    culprits: [Cell; 2],
}

/// By relation and subject. An entity has the same cell in every evaluation of the same facts.
#[derive(Default)]
pub struct Causes {
    causes: FxHashMap<(String, Cell), Vec<Cause>>,
    hints: FxHashMap<(String, Cell), Vec<String>>,
}

impl Causes {
    pub fn read(results: Results<'_>) -> Self {
        let (mut all, program) = (Self::default(), results.program);
        for row @ [_, subject, _, _, _, culprit, partner] in results.named("absence") {
            let [relation, _, detail, reason, text, one, other] =
                row.map(|cell| results.spell(cell));
            let mut comments =
                REASONS.iter().filter(|it| relation.starts_with(it.0)).chain(&REASONS);
            let meaning = comments.find_map(|it| meanings::of_word(program, it.1, &reason));
            let filled = text.replace("{culprit}", &one).replace("{partner}", &other);
            let parts = meaning.into_iter().chain([&*filled]).filter(|part| !part.is_empty());
            let sentence = parts.collect::<Vec<_>>().join("; ").replace('`', "");
            let cause = Cause { detail, reason, sentence, culprits: [culprit, partner] };
            all.causes.entry((relation, subject)).or_default().push(cause);
        }
        for row @ [header, ..] in results.named::<4>("hint") {
            let [_, question, change, subject] = row.map(|cell| results.spell(cell));
            let advice = meanings::of_word(program, "hint", &change).unwrap_or(&change);
            for (relation, _) in QUESTIONS.iter().filter(|it| it.1 == question) {
                all.hints
                    .entry(((*relation).into(), header))
                    .or_default()
                    .push(format!("{advice}: {subject}"));
            }
        }
        all
    }
}

impl Explainer<'_> {
    fn key(&self, goal: &Goal) -> Option<(String, Cell)> {
        let relation = Some(&self.program.relations[goal.relation]).filter(|it| it.in_library)?;
        Some((relation.name.clone(), goal.columns.first()?.cell()?))
    }

    fn causes_of(&self, goal: &Goal) -> impl Iterator<Item = &Cause> {
        let given = match goal.columns.get(1) {
            Some(Wanted::Cell(cell)) => Some(self.results().spell(*cell)),
            Some(Wanted::Spelled(text)) => Some(text.clone()),
            Some(Wanted::Any) | None => None,
        };
        let all = self.key(goal).and_then(|key| self.causes.causes.get(&key)).into_iter().flatten();
        all.filter(move |it| {
            it.detail.is_empty() || given.as_ref().is_none_or(|given| *given == it.detail)
        })
    }

    pub(super) fn has_cause(&self, goal: &Goal) -> bool {
        self.causes_of(goal).next().is_some()
    }

    /// As many of a goal's causes as fit in `room` lines, each with its instructions, and then its hints.
    pub(super) fn cause(&self, goal: &Goal, room: usize) -> Option<String> {
        let (mut lines, mut quoter, mut left_out) = (vec!["Because:".to_owned()], self.quoter(), 0);
        let (mut told, room) =
            (Vec::new(), if self.style.depth.is_some() { usize::MAX } else { room });
        for Cause { reason, sentence, culprits: [culprit, partner], .. } in self.causes_of(goal) {
            if told.contains(&(reason, sentence)) {
                continue;
            } else if !told.is_empty() && lines.len() + 4 > room {
                left_out += 1;
                continue;
            }
            told.push((reason, sentence));
            let reason = if reason.is_empty() {
                String::new()
            } else {
                format!("{}: ", paint(DOUBTFUL, reason))
            };
            lines.push(format!("  {reason}{sentence}"));
            let culprits = [Some(culprit), Some(partner).filter(|_| partner != culprit)];
            lines.extend(
                culprits.into_iter().flatten().map(|&it| format!("    {}", quoter.line(it))),
            );
        }
        lines.extend((left_out > 0).then(|| format!("  and {left_out} more; --depth N shows all")));
        let hints =
            self.key(goal).and_then(|key| self.causes.hints.get(&key)).into_iter().flatten();
        let hints = hints.take(room.saturating_sub(lines.len()));
        lines.extend(hints.map(|hint| format!("  {}: {hint}", paint(GOOD, "hint"))));
        (!told.is_empty()).then(|| lines.iter().map(|line| format!("{line}\n")).collect())
    }
}
