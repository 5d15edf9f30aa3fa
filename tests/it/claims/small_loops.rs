//! Loops on five bits, each run on every start and limit for which it is defined. They divide,
//! multiply or step a value, and may have a second exit that is fixed or that some iterations skip.

use std::fmt::Write;

use fastrand::Rng;

use super::instrument;
use crate::generate::lli;
use crate::support::{Run, Scratch, rows};

const PREDICATES: [&str; 10] = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"];
const UPDATES: [&str; 15] = [
    "udiv", "sdiv", "lshr", "ashr", "mul", "mul nuw", "mul nsw", "shl", "shl nuw", "shl nsw",
    "add", "add", "add nsw", "add nuw", "and",
];
/// Ends the loops that would run for ever.
const FUEL: usize = 40;

fn signed(bits: i64) -> i64 {
    (bits << 59) >> 59
}

fn holds(predicate: &str, left: i64, right: i64) -> bool {
    let read = |it: i64| if predicate.starts_with('s') { signed(it) } else { it & 31 };
    let order = read(left).cmp(&read(right));
    match predicate.trim_start_matches(['s', 'u']) {
        "eq" => order.is_eq(),
        "ne" => order.is_ne(),
        "lt" => order.is_lt(),
        "le" => order.is_le(),
        "gt" => order.is_gt(),
        _ => order.is_ge(),
    }
}

struct SmallLoop {
    update: &'static str,
    step: i64,
    predicate: &'static str,
    tests_next: bool,
    /// Else it is an argument.
    limit: Option<i64>,
    /// The loop is entered only with a start from 1 to this, and a limit from 1 to 7.
    guard: Option<i64>,
    /// The loop is also left unless the next value compares so, in every other iteration.
    side_exit: Option<(&'static str, i64)>,
    /// It is also left if the limit is odd.
    has_fixed_exit: bool,
}

impl SmallLoop {
    fn draw(rng: &mut Rng) -> Self {
        let update = rng.choice(UPDATES).unwrap();
        let steps = if update.starts_with("add") { [1, -1] } else { [2, 3] };
        Self {
            update,
            step: if update == "and" { 0 } else { rng.choice(steps).unwrap() },
            predicate: rng.choice(PREDICATES).unwrap(),
            tests_next: rng.bool(),
            limit: rng.bool().then(|| rng.choice([0, 0, 1, 2, 5, 15, -16, -1]).unwrap()),
            guard: rng.bool().then(|| rng.choice([3, 15]).unwrap()),
            side_exit: (rng.u8(..4) == 0)
                .then(|| (rng.choice(PREDICATES).unwrap(), rng.i64(-1..3))),
            has_fixed_exit: rng.u8(..6) == 0,
        }
    }

    /// `None` is poison.
    fn next(&self, value: i64) -> Option<i64> {
        let (opcode, flag) = self.update.split_once(' ').unwrap_or((self.update, ""));
        let is_signed = flag == "nsw" || matches!(opcode, "sdiv" | "ashr");
        let read = |it: i64| if is_signed { signed(it) } else { it & 31 };
        let (value, step) = (read(value), read(self.step));
        let exact = match opcode {
            "udiv" | "sdiv" => value / step,
            "lshr" | "ashr" => value >> step,
            "mul" => value * step,
            "shl" => value << step,
            "add" => value + step,
            _ => value & step,
        };
        (flag.is_empty() || read(exact) == exact).then_some(exact & 31)
    }

    /// Whether no poison arises before the main test ends the loop.
    fn is_defined(&self, start: i64, limit: i64) -> bool {
        let mut value = start;
        for _ in 0..=FUEL {
            let Some(next) = self.next(value) else { return false };
            let tested = if self.tests_next { next } else { value };
            if !holds(self.predicate, tested, self.limit.unwrap_or(limit)) {
                break;
            }
            value = next;
        }
        true
    }

    fn write(&self, name: &str, text: &mut String) {
        let Self { update, step, predicate, .. } = self;
        let tested = if self.tests_next { "%next" } else { "%x" };
        let limit = self.limit.map_or("%n".into(), |limit| limit.to_string());
        let entry = match self.guard {
            None => "br label %loop".into(),
            Some(most) => format!(
                "%a = icmp sgt i5 %start, 0\n%b = icmp sle i5 %start, {most}\n%ab = and i1 %a, %b
                %c = icmp sgt i5 %n, 0\n%d = icmp sle i5 %n, 7\n%cd = and i1 %c, %d
                %enter = and i1 %ab, %cd\nbr i1 %enter, label %loop, label %done"
            ),
        };
        let fixed = if self.has_fixed_exit { "i1 %odd, label %done, label" } else { "label" };
        let side = self.side_exit.map_or("br label %test".into(), |(predicate, limit)| {
            format!(
                "%stay = icmp {predicate} i5 %next, {limit}\nbr i1 %stay, label %test, label %done"
            )
        });
        let defined =
            (0..1024).map(|pair| if self.is_defined(pair % 32, pair / 32) { 'y' } else { 'n' });
        let defined: String = defined.collect();
        writeln!(
            text,
            "@defined.{name} = constant [1024 x i8] c\"{defined}\"
            define void @{name}(i5 %start, i5 %n) {{
            entry:\n%odd = trunc i5 %n to i1\n{entry}
            loop:\n%x = phi i5 [ %start, %entry ], [ %next, %latch ]
              %fuel = phi i32 [ 0, %entry ], [ %burnt, %latch ]
              %next = {update} i5 %x, {step}\nbr {fixed} %fork
            fork:\n%turn = trunc i32 %fuel to i1\nbr i1 %turn, label %test, label %side
            side:\n{side}
            test:\n%more = icmp {predicate} i5 {tested}, {limit}\nbr i1 %more, label %latch, label %done
            latch:\n%burnt = add i32 %fuel, 1\n%left = icmp ult i32 %fuel, {FUEL}
              br i1 %left, label %loop, label %done
            done:\nret void\n}}"
        )
        .unwrap();
    }
}

const DRIVER: &str = "define void @on_all(ptr %function, ptr %defined) {
entry:
  br label %loop
loop:
  %pair = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i8, ptr %defined, i64 %pair
  %mark = load i8, ptr %at
  %is_defined = icmp eq i8 %mark, 121
  br i1 %is_defined, label %call, label %latch
call:
  %start = trunc i64 %pair to i5
  %high = lshr i64 %pair, 5
  %limit = trunc i64 %high to i5
  call void %function(i5 %start, i5 %limit)
  br label %latch
latch:
  %next = add i64 %pair, 1
  %more = icmp ne i64 %next, 1024
  br i1 %more, label %loop, label %done
done:
  ret void
}
";

/// `LOOPDL_SEEDS` sets how many modules are tried.
#[test]
fn counts_hold_for_every_start_and_limit() {
    for seed in 0..std::env::var("LOOPDL_SEEDS").map_or(1, |text| text.parse().unwrap()) {
        let (mut rng, mut text, mut calls) =
            (Rng::with_seed(seed), DRIVER.to_owned(), String::new());
        for place in 0..900 {
            SmallLoop::draw(&mut rng).write(&format!("f{place}"), &mut text);
            writeln!(calls, "call void @on_all(ptr @f{place}, ptr @defined.f{place})").unwrap();
        }
        let scratch = Scratch::new();
        let input =
            scratch.write("small.ll", format!("{text}define i32 @main() {{\n{calls}ret i32 0\n}}"));
        let counts = rows(&input, "backedge_count");
        for part in [" digits ", "sext i1 "] {
            assert!(counts.iter().filter(|row| row[2].contains(part)).count() > 10, "{part}");
        }
        assert!(!rows(&input, "left_in_step").is_empty());
        let ran = lli(&instrument(&scratch, &input, None)).run();
        assert_eq!(ran.status, Some(0), "seed {seed}: {}", ran.stderr);
    }
}
