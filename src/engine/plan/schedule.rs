//! The work that the wanted relations need, in order. It serves every module.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::op::{Op, Plan};
use super::query::{Goal, Lowering, Pattern, Progress, Query};
use crate::engine::rows::Order;
use crate::lang::{Program, RelationId, Rule, Term, needed_rules};

/// What every module reads of it lies in a few arrays, in the order of reading, for the cache's sake.
pub struct Schedule {
    pub(in crate::engine) program: Arc<Program>,
    pub(in crate::engine) strata: Vec<Stratum>,
    pub(in crate::engine) tasks: Vec<Task>,
    pub(in crate::engine) members: Vec<Member>,
    pub(in crate::engine) last_reads: Vec<LastRead>,
    pub(in crate::engine) arities: Vec<usize>,
    pub(in crate::engine) computed: Vec<RelationId>,
    /// The registers: this many variables, then the constants.
    pub(in crate::engine) variables: usize,
    pub(in crate::engine) constants: Vec<Term>,
}

/// Its parts of the schedule's arrays.
pub struct Stratum {
    pub members: Range<usize>,
    /// The rules that read none of the stratum's relations, and so run once.
    pub once: Range<usize>,
    pub last_reads: Range<usize>,
    pub is_recursive: bool,
}

/// A relation of a stratum.
pub struct Member {
    pub relation: RelationId,
    /// The tasks to run on its recent rows.
    pub on_recent: Range<usize>,
}

/// A relation that no later stratum reads.
pub struct LastRead {
    pub relation: RelationId,
    pub is_wanted: bool,
}

/// A rule with one plan.
pub struct Task {
    /// An index into the stratum's members.
    pub head: u32,
    pub rule: u32,
    /// The rule derives nothing while one of these is empty.
    pub premises: SmallVec<[u32; 4]>,
    /// Made when the rule first runs.
    plan: OnceCell<Plan>,
    /// Finished relations that must hold the first cell of a recent row, each in the order that
    /// leads with that column.
    pub sieves: Box<[(RelationId, Order)]>,
    source: Box<Source>,
}

/// What a task's plan is made from.
struct Source {
    query: Arc<Query>,
    /// The goal whose recent rows it starts from.
    driver: Option<usize>,
}

impl Task {
    fn new(rule: usize, head: usize, query: &Arc<Query>, driver: Option<usize>) -> Self {
        Self {
            head: head as u32,
            rule: rule as u32,
            premises: atoms(query).map(|(_, pattern)| pattern.relation as u32).collect(),
            plan: OnceCell::new(),
            sieves: Box::default(),
            source: Box::new(Source { query: query.clone(), driver }),
        }
    }

    #[inline]
    pub fn plan(&self) -> &[Op] {
        self.plan.get_or_init(|| {
            let Source { query, driver } = &*self.source;
            let mut progress = Progress::new(query, []);
            match atoms(query).find(|&(goal, _)| Some(goal) == *driver) {
                Some((goal, pattern)) => progress.plan_driven_by(goal, pattern),
                None => progress.plan(),
            }
        })
    }
}

impl Schedule {
    /// The host answers the `computed` relations, unless the facts hold a table for one.
    /// `rules` stand for the program's, one for one.
    pub fn new(
        program: Arc<Program>,
        rules: &[Rule],
        wanted: &[RelationId],
        computed: Vec<RelationId>,
    ) -> Self {
        let mut rules_of = vec![Vec::new(); program.relations.len()];
        let is_needed = needed_rules(rules, program.relations.len(), wanted);
        for (index, rule) in rules.iter().enumerate().filter(|&(index, _)| is_needed[index]) {
            rules_of[rule.head.relation].push(index);
        }
        let variables = rules.iter().map(|rule| rule.variables.len()).max().unwrap_or(0);
        let mut lowering = Lowering::new(variables, &computed);

        // Walking backwards meets each relation first where it is last read.
        let mut read_later = vec![false; program.relations.len()];
        let mut needed = Vec::new();
        for relations in program.strata.iter().rev() {
            if relations.iter().any(|relation| read_later[*relation] || wanted.contains(relation)) {
                let mut touched = relations.clone();
                for &rule in relations.iter().flat_map(|&relation| &rules_of[relation]) {
                    touched.extend(rules[rule].relations_used());
                }
                touched.retain(|&relation| !std::mem::replace(&mut read_later[relation], true));
                needed.push((relations, touched));
            }
        }

        let mut schedule = Self {
            program: program.clone(),
            strata: Vec::new(),
            tasks: Vec::new(),
            members: Vec::new(),
            last_reads: Vec::new(),
            arities: program.relations.iter().map(|relation| relation.columns.len()).collect(),
            computed: computed.clone(),
            variables,
            constants: Vec::new(),
        };
        for (relations, last_reads) in needed.into_iter().rev() {
            let mut tasks = Tasks::new(relations);
            for (head, &relation) in relations.iter().enumerate() {
                let (facts, others): (Vec<usize>, Vec<usize>) =
                    rules_of[relation].iter().partition(|&&rule| is_fact(&rules[rule]));
                // All of a relation's facts make one task, which yields row after row.
                if let Some(&first) = facts.first() {
                    let terms = facts.iter().flat_map(|&fact| &rules[fact].head.terms);
                    let query = lowering.query(&[], &terms.cloned().collect::<Vec<_>>());
                    tasks.add(first, head, &query.into());
                }
                for index in others {
                    let rule = &rules[index];
                    tasks.add(index, head, &lowering.query(&rule.body, &rule.head.terms).into());
                }
            }
            let last_read = |relation| LastRead { relation, is_wanted: wanted.contains(&relation) };
            schedule.add_stratum(tasks, last_reads.into_iter().map(last_read));
        }
        Self { constants: lowering.into_constants(), ..schedule }
    }

    fn add_stratum(&mut self, tasks: Tasks<'_>, last_reads: impl Iterator<Item = LastRead>) {
        let once = append(&mut self.tasks, tasks.once);
        let members = tasks.relations.iter().zip(tasks.on_recent).map(|(&relation, tasks)| {
            Member { relation, on_recent: append(&mut self.tasks, tasks) }
        });
        let members = append(&mut self.members, members);
        let last_reads = append(&mut self.last_reads, last_reads);
        let is_recursive = once.end < self.tasks.len();
        self.strata.push(Stratum { members, once, last_reads, is_recursive });
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// The wanted relations and all that they depend on.
    pub fn relations(&self) -> impl Iterator<Item = RelationId> {
        self.members.iter().map(|member| member.relation)
    }
}

/// A stratum's tasks, as they are gathered.
struct Tasks<'a> {
    relations: &'a [RelationId],
    once: Vec<Task>,
    /// For each relation.
    on_recent: Vec<Vec<Task>>,
}

impl<'a> Tasks<'a> {
    fn new(relations: &'a [RelationId]) -> Self {
        Self { relations, once: Vec::new(), on_recent: relations.iter().map(|_| vec![]).collect() }
    }

    fn add(&mut self, rule: usize, head: usize, query: &Arc<Query>) {
        let mut recursive = false;
        for (goal, pattern) in atoms(query) {
            if let Some(member) = self.relations.iter().position(|&own| own == pattern.relation) {
                let sieve = |(_, other): (usize, &Pattern)| {
                    let first = (*pattern.columns.first()?)?;
                    let column = other.columns.iter().position(|&it| it == Some(first))?;
                    let is_finished = !other.computed && !self.relations.contains(&other.relation);
                    is_finished.then(|| (other.relation, Order::new(1 << column, None)))
                };
                let sieves = atoms(query).filter_map(sieve).collect();
                self.on_recent[member]
                    .push(Task { sieves, ..Task::new(rule, head, query, Some(goal)) });
                recursive = true;
            }
        }
        if !recursive {
            self.once.push(Task::new(rule, head, query, None));
        }
    }
}

fn is_fact(rule: &Rule) -> bool {
    rule.body.is_empty() && !rule.head.terms.is_empty()
}

fn atoms(query: &Query) -> impl Iterator<Item = (usize, &Pattern)> {
    query.goals.iter().enumerate().filter_map(|(index, goal)| match goal {
        Goal::Holds(pattern) => Some((index, pattern)),
        _ => None,
    })
}

/// Says where the items went.
fn append<T>(all: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Range<usize> {
    let start = all.len();
    all.extend(items);
    start..all.len()
}
