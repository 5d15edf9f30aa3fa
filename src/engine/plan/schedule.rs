//! The work that the wanted relations need, in order. It serves every module.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::op::{Op, Plan};
use super::query::{Goal, Lowering, Pattern, Progress, Query};
use crate::engine::rows::{Order, Store, stride};
use crate::lang::{Program, RelationId, Rule, Term, needed_rules};

/// What every module reads of it lies in a few arrays, in the order of reading, for the cache's sake.
pub struct Schedule {
    pub(in crate::engine) program: Arc<Program>,
    pub(in crate::engine) strata: Vec<Stratum>,
    pub(in crate::engine) tasks: Vec<Task>,
    pub(in crate::engine) members: Vec<Member>,
    pub(in crate::engine) touched: Vec<Touched>,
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
    pub touched: Range<usize>,
    /// How many of those, from the first, no later stratum reads.
    pub last_reads: usize,
    pub is_recursive: bool,
}

/// A relation of a stratum.
pub struct Member {
    pub relation: RelationId,
    /// The tasks to run on its recent rows.
    pub on_recent: Range<usize>,
    /// Whether it is wanted, or a later stratum reads it.
    pub is_kept: bool,
}

/// A relation that a stratum derives or reads.
pub struct Touched {
    pub relation: RelationId,
    pub is_wanted: bool,
}

/// A rule with one plan.
pub struct Task {
    /// An index into the stratum's members.
    pub head: u32,
    pub rule: u32,
    /// The columns of its head, and the cells that a row of its driver takes.
    pub arity: u8,
    pub driver_stride: u8,
    /// The rule derives nothing while one of these is empty.
    premises: SmallVec<[u32; 4]>,
    /// Made when the rule first runs.
    plan: OnceLock<Plan>,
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

/// A relation's place in its stratum, and its columns.
type Head = (usize, usize);

impl Task {
    fn new(rule: usize, (head, arity): Head, query: &Arc<Query>, driver: Option<usize>) -> Self {
        let driving = atoms(query).find(|&(goal, _)| Some(goal) == driver);
        Self {
            arity: arity as u8,
            driver_stride: stride(driving.map_or(0, |(_, pattern)| pattern.columns.len())) as u8,
            head: head as u32,
            rule: rule as u32,
            premises: atoms(query).map(|(_, pattern)| pattern.relation as u32).collect(),
            plan: OnceLock::new(),
            sieves: Box::default(),
            source: Box::new(Source { query: query.clone(), driver }),
        }
    }

    #[inline]
    pub fn is_idle(&self, stores: &[Arc<Store>]) -> bool {
        self.premises.iter().any(|&premise| stores[premise as usize].len() == 0)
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
        let is_needed = needed_rules(&program, rules, wanted);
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
                touched.sort_unstable_by_key(|&relation| (read_later[relation], relation));
                touched.dedup();
                let last_reads = touched.partition_point(|&relation| !read_later[relation]);
                touched.iter().for_each(|&relation| read_later[relation] = true);
                needed.push((relations, touched, last_reads));
            }
        }

        let mut schedule = Self {
            program: program.clone(),
            strata: Vec::new(),
            tasks: Vec::new(),
            members: Vec::new(),
            touched: Vec::new(),
            arities: program.relations.iter().map(|relation| relation.columns.len()).collect(),
            computed: computed.clone(),
            variables,
            constants: Vec::new(),
        };
        for (relations, touched, last_reads) in needed.into_iter().rev() {
            let mut tasks = Tasks::new(relations);
            for (place, &relation) in relations.iter().enumerate() {
                let head = (place, schedule.arities[relation]);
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
            let marked = |relation| Touched { relation, is_wanted: wanted.contains(&relation) };
            schedule.add_stratum(tasks, touched.into_iter().map(marked), last_reads);
        }
        Self { constants: lowering.into_constants(), ..schedule }
    }

    fn add_stratum(
        &mut self,
        tasks: Tasks<'_>,
        touched: impl Iterator<Item = Touched>,
        last_reads: usize,
    ) {
        let once = append(&mut self.tasks, tasks.once);
        let touched = append(&mut self.touched, touched);
        let last_read = &self.touched[touched.start..][..last_reads];
        let members = tasks.relations.iter().zip(tasks.on_recent).map(|(&relation, tasks)| {
            let is_kept = last_read.iter().all(|it| it.relation != relation || it.is_wanted);
            Member { relation, on_recent: append(&mut self.tasks, tasks), is_kept }
        });
        let members = append(&mut self.members, members);
        let is_recursive = once.end < self.tasks.len();
        self.strata.push(Stratum { members, once, touched, last_reads, is_recursive });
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

    fn add(&mut self, rule: usize, head: Head, query: &Arc<Query>) {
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
