//! `assert-claims`: emits the run-time checks that `rules/claims` plans.
//!
//! A check is straight-line code at the end of a block, so the control flow stays as it is.

mod history;
mod twins;

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::{Rewrite, Round};
use crate::algebra::{Extremum, Shape, ShapeKind, Sign};
use crate::error::{Error, Result};
use crate::facts::Cell;
use crate::llvm::{Block, Emitter, Inst, Opcode, Value};
use history::{Clock, History, Passage, end_of};
use twins::{Twins, any};

pub const REWRITE: Rewrite = Rewrite {
    name: "assert-claims",
    about: "Make the program check every claim about its loops as it runs, and stop at a false one",
    reads: &["claim_check", "claim_excuse", "claim_clock", "claim_header_edge", "claim_refused"],
    drive,
    repeats: false,
    restores_lcssa: false,
};

/// A way to pass a check: a slot that records a passage, and what it must say.
type Excuse<'m> = (Value<'m>, bool);

struct Checker<'m, 'a, 'r> {
    round: &'r mut Round<'m, 'a>,
    twins: Twins<'m>,
    history: History<'m>,
}

/// One check in the making.
struct Check<'m> {
    block: Block<'m>,
    /// The counter whose advances its loop's clock counts.
    counter: Option<Inst<'m>>,
    /// The check passes if one of these is true.
    ways_out: Vec<Value<'m>>,
}

fn drive(round: &mut Round<'_, '_>) -> Result<()> {
    for [from, claim, _, reason] in round.rows("claim_refused")? {
        let text = format!("in {{}}, {} stays unchecked: {{}}", template(round, from, claim));
        round.note_refusal(&text, &[from, reason]);
    }
    let rows = round.rows::<7>("claim_check")?;
    if rows.is_empty() {
        return Ok(());
    }
    let mut checker = Checker { round, twins: Twins::default(), history: History::default() };
    checker.read_header_edges()?;
    let excuses = checker.record_excuses(&rows)?;
    let clocks: FxHashMap<Cell, Cell> =
        checker.round.rows("claim_clock")?.into_iter().map(|[claim, phi]| (claim, phi)).collect();
    let stop_unless = checker.round.editor.define_check();

    let mut texts = FxHashMap::default();
    for alternatives in rows.chunk_by(|one, other| one[..4] == other[..4]) {
        let [from, to, claim, part, ..] = alternatives[0];
        let passage = checker.passage(from, to)?;
        let counter = clocks.get(&claim).map(|&phi| checker.round.inst(phi)).transpose()?;
        let mut check = Check { block: passage.from, counter, ways_out: Vec::new() };
        for &[.., left, predicate, right] in alternatives {
            checker.compare(&mut check, left, predicate, right)?;
        }
        let excuses = excuses.get(&[claim, part]).map_or(&[][..], Vec::as_slice);
        let holds = checker.conclude(check, passage, excuses)?;

        let round = &mut *checker.round;
        let text = *texts.entry(claim).or_insert_with(|| {
            round.note_edit(&format!("in {{}}, check {}", template(round, from, claim)), &[from]);
            let (function, claim) = spell_claim(round, from, claim);
            round.editor.add_text(&format!("loopdl: false claim in {function}: {claim}"))
        });
        round.editor.emit_at(end_of(passage.from))?.check(stop_unless, holds, text)?;
    }
    Ok(())
}

/// A claim's function, and the claim as reports spell it. Rules spell it as dumps do.
fn spell_claim(round: &Round<'_, '_>, block: Cell, claim: Cell) -> (String, String) {
    let function = round.database.symbols().function_of(block);
    let function = function.map(|function| round.spell(function)).unwrap_or_default();
    let claim = round.spell(claim).replace(&format!("{function}:"), "");
    (function, claim)
}

/// A claim's text, fit to stand in a note's template.
fn template(round: &Round<'_, '_>, block: Cell, claim: Cell) -> String {
    spell_claim(round, block, claim).1.replace("{}", "{ }")
}

impl<'m> Checker<'m, '_, '_> {
    fn read_header_edges(&mut self) -> Result<()> {
        for [header, from, _, is_backedge] in self.round.rows("claim_header_edge")? {
            let edge = (self.round.block(from)?, self.round.index(is_backedge)? != 0);
            self.history.header_edges.entry(self.round.block(header)?).or_default().push(edge);
        }
        Ok(())
    }

    /// Records passages before any check is made, so that a check sees the edge it stands on.
    fn record_excuses(
        &mut self,
        checks: &[[Cell; 7]],
    ) -> Result<FxHashMap<[Cell; 2], Vec<Excuse<'m>>>> {
        let mut excuses: FxHashMap<_, Vec<_>> =
            checks.iter().map(|&[_, _, claim, part, ..]| ([claim, part], Vec::new())).collect();
        for [claim, part, header, from, to, ran] in self.round.rows("claim_excuse")? {
            let Some(excuses) = excuses.get_mut(&[claim, part]) else { continue };
            let (header, passage) = (self.round.block(header)?, self.passage(from, to)?);
            let slot = self.history.record(&mut self.round.editor, header, passage)?;
            excuses.push((slot, self.round.index(ran)? != 0));
        }
        Ok(excuses)
    }

    fn passage(&self, from: Cell, to: Cell) -> Result<Passage<'m>> {
        let is_edge = self.round.database.symbols().as_text(to) != Some("anywhere");
        let to = is_edge.then(|| self.round.block(to)).transpose()?;
        Ok(Passage { from: self.round.block(from)?, to })
    }

    fn emit(&mut self, check: &Check<'m>) -> Result<Emitter<'_, 'm>> {
        self.round.editor.emit_at(end_of(check.block))
    }

    /// Adds one alternative. The narrower side is extended as the predicate reads it.
    fn compare(
        &mut self,
        check: &mut Check<'m>,
        left: Cell,
        predicate: Cell,
        right: Cell,
    ) -> Result<()> {
        let shape = |cell| {
            let shape = self.round.database.algebra().shape(cell);
            shape
                .ok_or_else(|| Error::rules(format!("{} is no expression", self.round.spell(cell))))
        };
        let (left, right, predicate) = (shape(left)?, shape(right)?, self.round.spell(predicate));
        let (width, is_signed) = (left.width.max(right.width), predicate.starts_with('s'));
        let (left, right) = (self.evaluate(check, &left)?, self.evaluate(check, &right)?);
        let mut emit = self.emit(check)?;
        let left = emit.resize(left, width, is_signed)?;
        let right = emit.resize(right, width, is_signed)?;
        check.ways_out.push(emit.compare(&predicate, left, right)?);
        Ok(())
    }

    /// Whether the check passes, or is not on the edge that control takes.
    fn conclude(
        &mut self,
        mut check: Check<'m>,
        passage: Passage<'m>,
        excuses: &[Excuse<'m>],
    ) -> Result<Value<'m>> {
        let applies = self.history.is_next(&mut self.round.editor, passage)?;
        let mut emit = self.emit(&check)?;
        let truth = emit.editor().integer(1, &[1])?;
        check.ways_out.push(emit.binary(Opcode::Xor, applies, truth)?);
        for &(slot, must_have_run) in excuses {
            let has_run = emit.load_flag(slot)?;
            let excused = emit.compare(if must_have_run { "eq" } else { "ne" }, has_run, truth)?;
            check.ways_out.push(excused);
        }
        any(&mut emit, check.ways_out)
    }

    fn evaluate(&mut self, check: &mut Check<'m>, shape: &Shape) -> Result<Value<'m>> {
        let width = shape.width;
        match &shape.kind {
            ShapeKind::Constant(number) => {
                let bits = number & ((BigInt::from(1) << width) - 1);
                self.round.editor.integer(width, &BigInt::to_u64_digits(&bits).1)
            }
            &ShapeKind::Value(cell) => {
                let value = self.round.value(cell)?;
                let twin = self.twins.of(&mut self.round.editor, value)?;
                check.ways_out.push(twin.is_poison);
                self.emit(check)?.resize(twin.value, width, false)
            }
            &ShapeKind::Binomial { header, order } => {
                let header = self.round.block(header)?;
                let counter = check.counter.filter(|phi| phi.block() == Some(header));
                let (editor, clock) = (&mut self.round.editor, Clock { header, counter });
                // All narrow checks share one clock.
                let wide = width.max(64);
                let ticks =
                    self.history.binomial(editor, &mut self.twins, clock, order as usize, wide)?;
                self.emit(check)?.resize(ticks, width, false)
            }
            ShapeKind::Sum(terms) => {
                self.fold(check, terms, |emit, sum, term| emit.binary(Opcode::Add, sum, term))
            }
            ShapeKind::Product(factors) => self.fold(check, factors, |emit, product, factor| {
                emit.binary(Opcode::Mul, product, factor)
            }),
            ShapeKind::Extend(sign, operand) => {
                let operand = self.evaluate(check, operand)?;
                self.emit(check)?.resize(operand, width, *sign == Sign::Signed)
            }
            ShapeKind::Truncate(operand) => {
                let operand = self.evaluate(check, operand)?;
                self.emit(check)?.resize(operand, width, false)
            }
            ShapeKind::Quotient(dividend, divisor) => {
                let dividend = self.evaluate(check, dividend)?;
                let divisor = self.evaluate(check, divisor)?;
                let mut emit = self.emit(check)?;
                let [zero, one] = [0, 1].map(|number| emit.editor().integer(width, &[number]));
                let divisor = if divisor.is_constant() { divisor } else { emit.freeze(divisor)? };
                let is_zero = emit.compare("eq", divisor, zero?)?;
                let divisor = emit.select(is_zero, one?, divisor)?;
                emit.binary(Opcode::UDiv, dividend, divisor)
            }
            ShapeKind::Extreme(sign, end, operands) => {
                let better = match (sign, end) {
                    (Sign::Signed, Extremum::Min) => "slt",
                    (Sign::Signed, Extremum::Max) => "sgt",
                    (Sign::Unsigned, Extremum::Min) => "ult",
                    (Sign::Unsigned, Extremum::Max) => "ugt",
                };
                self.fold(check, operands, |emit, best, other| {
                    let is_better = emit.compare(better, other, best)?;
                    emit.select(is_better, other, best)
                })
            }
        }
    }

    fn fold(
        &mut self,
        check: &mut Check<'m>,
        operands: &[Shape],
        combine: impl Fn(&mut Emitter<'_, 'm>, Value<'m>, Value<'m>) -> Result<Value<'m>>,
    ) -> Result<Value<'m>> {
        let mut result = self.evaluate(check, &operands[0])?;
        for operand in &operands[1..] {
            let operand = self.evaluate(check, operand)?;
            result = combine(&mut self.emit(check)?, result, operand)?;
        }
        Ok(result)
    }
}
