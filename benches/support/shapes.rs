//! Modules that grow in one dimension each: the shapes on which loop analyses go quadratic.

use std::fmt::{Result, Write};

pub struct Shape {
    pub name: &'static str,
    /// Three decades.
    pub sizes: [usize; 3],
    /// The rewrite to measure on it, in place of `analyze`.
    pub rewrite: Option<&'static str>,
    write: fn(&mut String, usize) -> Result,
}

const DECADES: [usize; 3] = [1_000, 10_000, 100_000];

const HALF_DECADES: [usize; 3] = [500, 5_000, 50_000];

pub const SHAPES: [Shape; 11] = [
    Shape::new("loops in a row", DECADES, loops_in_a_row),
    Shape::new("long step", DECADES, long_step),
    Shape::new("phi chain", DECADES, phi_chain),
    Shape::new("dispatch", DECADES, dispatch),
    Shape::new("exits", DECADES, exits),
    Shape::new("functions", DECADES, functions),
    Shape::new("accesses", DECADES, accesses),
    Shape::new("call chain", DECADES, call_chain),
    // `in_loop` is quadratic in the depth by definition.
    Shape::new("nest", [10, 100, 1_000], nest),
    Shape::new("shared sum", HALF_DECADES, shared_sum),
    Shape { rewrite: Some("fold-phi"), ..Shape::new("row of joins", HALF_DECADES, row_of_joins) },
];

impl Shape {
    const fn new(
        name: &'static str,
        sizes: [usize; 3],
        write: fn(&mut String, usize) -> Result,
    ) -> Self {
        Self { name, sizes, rewrite: None, write }
    }

    pub fn text(&self, size: usize) -> String {
        let mut text = String::from("declare i1 @keep(i64)\n");
        (self.write)(&mut text, size).expect("a string takes any text");
        text
    }
}

/// Opens a function and its loop: `%i` counts the iterations, and `%k` is for the shape to advance.
const HEAD: &str = "define i64 @f(i64 %n, i64 %a, ptr %p) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i64 [ 0, %entry ], [ %k.next, %latch ]
";

/// Ends the block `latch`, and then the function.
const TAIL: &str = "  %i.next = add nuw nsw i64 %i, 1
  %again = icmp ult i64 %i.next, %n
  br i1 %again, label %head, label %done
done:
  ret i64 %k.next
}
";

/// Each loop starts from the last one's result.
fn loops_in_a_row(out: &mut String, size: usize) -> Result {
    out.push_str("define i64 @f(i64 %a) {\nloop0:\n  %next0 = add i64 %a, 0\n  br label %loop1\n");
    for at in 1..=size {
        let (before, after) = (at - 1, at + 1);
        writeln!(
            out,
            "loop{at}:
  %i{at} = phi i64 [ 0, %loop{before} ], [ %up{at}, %loop{at} ]
  %k{at} = phi i64 [ %next{before}, %loop{before} ], [ %next{at}, %loop{at} ]
  %next{at} = add i64 %k{at}, 3
  %up{at} = add nuw nsw i64 %i{at}, 1
  %again{at} = icmp ne i64 %up{at}, 10
  br i1 %again{at}, label %loop{at}, label %loop{after}"
        )?;
    }
    writeln!(out, "loop{}:\n  ret i64 %next{size}\n}}", size + 1)
}

/// One step made of many additions.
fn long_step(out: &mut String, size: usize) -> Result {
    writeln!(out, "{HEAD}  %k0 = add i64 %k, 1")?;
    for at in 1..=size {
        writeln!(out, "  %k{at} = add i64 %k{}, {}", at - 1, if at % 2 == 0 { "%a" } else { "2" })?;
    }
    write!(out, "  br label %latch\nlatch:\n  %k.next = add i64 %k{size}, 1\n{TAIL}")
}

/// A counter that each of many branches in a row may advance.
fn phi_chain(out: &mut String, size: usize) -> Result {
    writeln!(out, "{HEAD}  br label %join0\njoin0:\n  %k0 = phi i64 [ %k, %head ]")?;
    for at in 1..=size {
        let before = at - 1;
        writeln!(
            out,
            "  %keep{at} = call i1 @keep(i64 {at})
  br i1 %keep{at}, label %take{at}, label %join{at}
take{at}:
  %up{at} = add nsw i64 %k{before}, 1
  br label %join{at}
join{at}:
  %k{at} = phi i64 [ %k{before}, %join{before} ], [ %up{at}, %take{at} ]"
        )?;
    }
    write!(out, "  br label %latch\nlatch:\n  %k.next = phi i64 [ %k{size}, %join{size} ]\n{TAIL}")
}

/// An interpreter's loop: a switch whose cases all meet at the latch.
fn dispatch(out: &mut String, size: usize) -> Result {
    writeln!(out, "{HEAD}  %at = getelementptr i32, ptr %p, i64 %i\n  %code = load i32, ptr %at")?;
    writeln!(out, "  switch i32 %code, label %latch [")?;
    (0..size).try_for_each(|at| writeln!(out, "    i32 {at}, label %case{at}"))?;
    writeln!(out, "  ]")?;
    (0..size).try_for_each(|at| {
        writeln!(out, "case{at}:\n  %k{at} = add i64 %k, {at}\n  br label %latch")
    })?;
    write!(out, "latch:\n  %k.next = phi i64 [ %k, %head ]")?;
    (0..size).try_for_each(|at| write!(out, ", [ %k{at}, %case{at} ]"))?;
    write!(out, "\n{TAIL}")
}

/// Many exits, each of which returns a value from inside the loop.
fn exits(out: &mut String, size: usize) -> Result {
    writeln!(out, "{HEAD}  br label %test0")?;
    for at in 0..size {
        writeln!(
            out,
            "exit{at}:
  ret i64 %live{at}
test{at}:
  %live{at} = add i64 %i, {at}
  %stop{at} = icmp eq i64 %live{at}, %a
  br i1 %stop{at}, label %exit{at}, label %test{}",
            at + 1
        )?;
    }
    write!(out, "test{size}:\n  br label %latch\nlatch:\n  %k.next = add i64 %k, 2\n{TAIL}")
}

/// Many functions with one small loop each.
fn functions(out: &mut String, size: usize) -> Result {
    (0..size).try_for_each(|at| {
        let head = HEAD.replace("@f", &format!("@f{at}"));
        write!(out, "{head}  br label %latch\nlatch:\n  %k.next = add i64 %k, %a\n{TAIL}")
    })
}

/// One loop that updates many elements of an array, up to a limit that it reloads.
fn accesses(out: &mut String, size: usize) -> Result {
    writeln!(out, "{HEAD}  %row = getelementptr i64, ptr %p, i64 %i")?;
    for at in 0..size {
        writeln!(
            out,
            "  %at{at} = getelementptr i64, ptr %row, i64 {at}
  %x{at} = load i64, ptr %at{at}
  %y{at} = add i64 %x{at}, %k
  store i64 %y{at}, ptr %at{at}"
        )?;
    }
    writeln!(out, "  %limit = load i64, ptr %p\n  %within = icmp ult i64 %i, %limit")?;
    writeln!(out, "  br i1 %within, label %latch, label %early\nearly:\n  ret i64 0")?;
    write!(out, "latch:\n  %k.next = add i64 %k, 1\n{TAIL}")
}

/// Internal functions, each of whose loops calls the next. A limit goes down, and a store comes up.
fn call_chain(out: &mut String, size: usize) -> Result {
    writeln!(
        out,
        "define i64 @main(ptr %p) {{\n  %r = call i64 @f0(i64 9, i64 1, ptr %p)\n  ret i64 %r\n}}"
    )?;
    for at in 0..size {
        let head = HEAD.replace("i64 @f", &format!("internal i64 @f{at}"));
        writeln!(out, "{head}  %r = call i64 @f{}(i64 %n, i64 %a, ptr %p)", at + 1)?;
        write!(out, "  br label %latch\nlatch:\n  %k.next = add i64 %k, %r\n{TAIL}")?;
    }
    writeln!(out, "define internal i64 @f{size}(i64 %n, i64 %a, ptr %p) {{")?;
    writeln!(out, "  store i64 %n, ptr %p\n  ret i64 %a\n}}")
}

/// Loops inside one another.
fn nest(out: &mut String, size: usize) -> Result {
    writeln!(out, "define void @f(i64 %n, ptr %p) {{\nhead0:\n  br label %head1")?;
    for at in 1..=size {
        let (outer, inner) = (at - 1, at + 1);
        writeln!(
            out,
            "head{at}:
  %i{at} = phi i64 [ 0, %head{outer} ], [ %up{at}, %latch{at} ]
  br label %head{inner}
latch{at}:
  %up{at} = add nuw nsw i64 %i{at}, 1
  %again{at} = icmp ult i64 %up{at}, %n
  br i1 %again{at}, label %head{at}, label %latch{outer}"
        )?;
    }
    writeln!(out, "head{}:\n  store i64 %i{size}, ptr %p\n  br label %latch{size}", size + 1)?;
    writeln!(out, "latch0:\n  ret void\n}}")
}

/// Header phis that are all added into one chain, whose end feeds each of them.
fn shared_sum(out: &mut String, size: usize) -> Result {
    out.push_str(HEAD);
    for at in 1..=size {
        writeln!(out, "  %p{at} = phi i64 [ {at}, %entry ], [ %k.next, %latch ]")?;
    }
    writeln!(out, "  %sum0 = add i64 %k, 1")?;
    for at in 1..=size {
        writeln!(out, "  %sum{at} = add i64 %sum{}, %p{at}", at - 1)?;
    }
    write!(out, "  br label %latch\nlatch:\n  %k.next = add i64 %sum{size}, 1\n{TAIL}")
}

/// Joins in a row, each of a constant and of the one before, and an addition after the last.
fn row_of_joins(out: &mut String, size: usize) -> Result {
    writeln!(out, "define i64 @f(i64 %v0) {{\njoin0:")?;
    for at in 1..=size {
        let before = at - 1;
        writeln!(
            out,
            "  %keep{at} = call i1 @keep(i64 {at})
  br i1 %keep{at}, label %pass{at}, label %join{at}
pass{at}:
  br label %join{at}
join{at}:
  %v{at} = phi i64 [ {at}, %join{before} ], [ %v{before}, %pass{at} ]"
        )?;
    }
    writeln!(out, "  %sum = add i64 %v{size}, 1\n  ret i64 %sum\n}}")
}
