//! Errors and warnings.

use super::check;

const DECLARED: &str = ".decl a(x: number) .decl s(x: symbol) .output a, s a(0). s(\"\").\n";

/// Each second line must get just one error, with this text in it.
#[track_caller]
fn assert_errors(cases: &[(&str, &str)]) {
    for (line, message) in cases {
        let ran = check(format!("{DECLARED}{line}\n"));
        assert_eq!(ran.status, Some(2), "{line}\n{}", ran.stderr);
        for part in [message, "mine.dl:2:", ": 1 error"] {
            assert!(ran.stderr.contains(part), "{line}\nlacks {part}:\n{}", ran.stderr);
        }
    }
}

#[test]
fn a_new_term_is_checked_like_a_branch() {
    assert_errors(&[
        (".new Sum(x: number): number", "`.new` adds to a type of symbols"),
        (".new Many(x: number .., y: number): symbol", "after a field that repeats"),
        (".new Many(x: symbol, y: number ..): symbol s($Many).", "at least 1 field, not 0"),
        (".new One(x: number): symbol s($One(1, 2)).", "has 1 field, not 2"),
    ]);
}

#[test]
fn an_error_shows_its_file_line_column_and_source() {
    let ran = check(".decl mine(block: Block)\nmine(Block) :- in_lop(Block, _).\n");
    let expected = "\
error: unknown relation `in_lop`
  --> mine.dl:2:16
  |
2 | mine(Block) :- in_lop(Block, _).
  |                ^^^^^^
  |
  = help: did you mean `in_loop`?

error: the rules are faulty: 1 error, 0 warnings
";
    assert_eq!((ran.status, ran.stdout.as_str(), ran.stderr.as_str()), (Some(2), "", expected));
}

#[test]
fn all_errors_come_in_one_go_and_none_causes_another() {
    let lines = [
        "a(1) :- a(2)",
        "a(X) :- a(X, X).",
        ".decl broken(x number)",
        "a(X) :- s(X), broken(1).",
        "a(X) :- a(Y) a(X).",
        "a(X) :- !a(X), X = = 1.",
        "s(Y) :- s(_).",
    ];
    let ran = check(format!("{DECLARED}{}\n", lines.join("\n")));
    let places =
        ran.stderr.lines().filter_map(|line| line.split_once("mine.dl:")?.1.split(':').next());
    assert_eq!(Vec::from_iter(places), ["2", "3", "4", "5", "6", "7", "8"], "{}", ran.stderr);
}

#[test]
fn faulty_rules_are_told_what_is_wrong() {
    assert_errors(&[
        ("a(1, 2).", "`a` has 1 column, not 2"),
        ("a(\"one\").", "expected number, but `\"one\"` has type symbol"),
        ("a(1) :- a(X), s(X).", "expected symbol, but `X` has type number"),
        ("a(1) :- a(X), s(Y), X < Y.", "type mismatch"),
        ("a(1) :- phi(X, X).", "expected Block, but `X` has type Value"),
        ("a(1) :- phi(X, _), Y = X, !loop(Y).", "expected Block, but `Y` has type Value"),
        ("a(1) :- s(X), match(\"(a\", X).", "faulty pattern"),
        ("a(1) :- loop(7).", "expected Block, but `7` has type number"),
        ("a(@width(1)).", "expected Expr"),
        ("a(@widht(X)) :- s(X).", "did you mean `width`?"),
        ("a(@width(X, X)) :- s(X).", "`@width` takes 1 argument, not 2"),
        ("a(strlen(X, X)) :- s(X).", "takes 1 argument, not 2"),
        ("a(Dpeth) :- depth(_, Depth), Depth > 0.", "did you mean `Depth`?"),
        ("a(1) :- !depth(_, X).", "the variable `X` is unbound"),
        ("a(X) :- X > 0.", "the variable `X` is unbound"),
        ("a(Y) :- Y = X + 1.", "the variable `X` is unbound"),
        ("a(X) :- a(X) ; s(_).", "the variable `X` is unbound"),
        ("a(X) :- 1 = count : { depth(_, X) }.", "unbound outside the aggregate"),
        ("a(_).", "`_` has no value here"),
        ("a(1) :- !a(2).", "`a` depends on itself through a negation"),
        ("a(N) :- N = count : { a(_) }.", "`a` depends on itself through an aggregate"),
        ("a(1) :- !s(\"\"). s(\"x\") :- a(1).", "the cycle is a -> s -> a"),
        ("loop(B) :- block(B, _), !header_phi(_, B).", "loop -> header_phi -> loop"),
        ("a(N) :- N = count : { s(_) ; loop(_) }.", "cannot be a disjunction"),
        (".decl a(y: number)", "the relation `a` is declared twice"),
        (".decl b(x: number, x: number)", "`x` is named twice"),
        (".decl b(x: Vaule)", "did you mean `Value`?"),
        (".type A <: B .type B <: A", "defined in terms of itself"),
        (".type A = number | symbol", "mixes numbers and symbols"),
        (".ouptut a", "did you mean `.output`?"),
        (".output b", "unknown relation `b`"),
        ("a(9223372036854775808).", "does not fit in 64 bits"),
        ("s(\"open).", "this string never ends"),
        ("s(\"\\d\").", "unknown escape `\\d`"),
        ("/* open", "this comment never ends"),
        ("a(1) :- phi(%iv, _).", "needs quotes"),
        ("a(“1”).", "unexpected character"),
        ("#include \"absent.dl\"", "cannot include absent.dl"),
    ]);
}

#[test]
fn the_added_forms_are_told_what_is_wrong() {
    assert_errors(&[
        ("a(D) :- depth(dpeth: D).", "did you mean `depth`?"),
        ("a(D) :- depth(depth: D, _).", "the others need theirs too"),
        ("a(D) :- depth(_, D, depth: D).", "has 2 columns, not 3"),
        ("a(1) :- depth(B, block: B).", "the column `block` is given twice"),
        ("a(..).", "the head lacks the column `x`"),
        ("a(1) :- forall { s(_) } => { a(2) }.", "`a` depends on itself through a negation"),
        ("a(X) :- none { depth(_, X) }.", "the variable `X` is unbound"),
        ("a(X) :- a(X), only X : { s(_) }.", "`X` is not in the body of `only`"),
        (
            "a(X) :- if depth(_, X) { true } else { X = 0 }.",
            "`X` has no value where this condition fails",
        ),
        ("a(1) :- if if s(_) { true } { true }.", "a condition cannot hold another `if`"),
        ("a(X + 1) :- form(_, X).", "expected Expr, but this term has type number"),
        ("a(1) :- s(X), X in {1}.", "type mismatch"),
        ("a(1) :- 1 slt 2.", "expected Expr"),
        ("a([1, 2]).", "expected number, but this is a record"),
        (".type R = [x: number] .decl r(x: R) r([1, 2]).", "`R` has 1 field, not 2"),
        (".type T = A {x: number} .decl r(x: T) r($A).", "`$A` has 1 field, not 0"),
        (".type T = Leaf {} .decl r(x: T) r($Laef).", "did you mean `Leaf`?"),
        (".init c = Missing", "unknown component `Missing`"),
        (".comp C { .init c = C } .init c = C", "components nest more than 64 deep"),
        (".comp C : C {} .init c = C", "components nest more than 64 deep"),
        (
            ".comp B { .decl r() } .comp C : B { .override r } .init c = C",
            "no `overridable` relation `r`",
        ),
        (".comp C { .decl r(x: number) r(1) r(2). } .init c = C", "expected `:-` or `.`"),
        ("a(X) <= s(Y) :- a(X), s(Y).", "both sides of `<=` must be of one relation"),
        (".decl b(x: number) eqrel", "two columns of one type"),
        (
            ".decl f(n: number) on demand(n) f(N) :- N > 0. a(N) :- f(N).",
            "other premises must bind its `n`",
        ),
        (
            ".decl f(n: number) on demand(n) f(N) :- !f(N - 1).",
            "depends on itself through a negation",
        ),
        (".output a(filename=\"../a.csv\")", "must lie inside the folder that -D names"),
        (".input a(columns=\"0:1\")", "one column of the file for each"),
    ]);
}

#[test]
fn the_rest_of_souffle_is_refused_by_name() {
    assert_errors(&[
        (".type Name\na(1).", "does not support a `.type` with no definition"),
        ("@[note] a(1).", "does not support annotations"),
        ("a($).", "does not support the counter `$`"),
        (".decl b(x: float)", "does not support the type `float`"),
        (".decl b(x: unsigned)", "does not support the type `unsigned`"),
        ("a(1.5).", "does not support floats"),
        ("a(1u).", "does not support unsigned numbers"),
        (".decl b(x: number) choice-domain x", "does not support `choice-domain`"),
        ("a(X) :- a(X). .plan 0: (1)", "does not support `.plan`"),
        (".pragma \"legacy\"", "does not support `.pragma \"legacy\"`"),
        (".limitsize a(n=5)", "does not support `.limitsize`"),
        ("#define N 1", "does not support the preprocessor's `#define`"),
        (".input a(IO=sqlite)", "does not support the parameter `IO=sqlite`"),
        ("a(X) :- X = mean Y : { depth(_, Y) }.", "does not support the aggregate `mean`"),
        ("a(ord(\"x\")).", "does not support the functor `ord`"),
        ("a(autoinc()).", "does not support the functor `autoinc`"),
        (".functor mine(x: number): number", "does not support user-defined functors"),
    ]);
}

#[test]
fn huge_rules_are_refused_and_overflow_nothing() {
    let many = |text: &str| text.repeat(20_000);
    let columns: Vec<String> = (0..33).map(|column| format!("c{column}: number")).collect();
    assert_errors(&[
        (&format!("a({}1{}).", many("("), many(")")), "nests more than 64 deep"),
        (&format!("a(1) :- {}a(1){}.", many("("), many(")")), "nests more than 64 deep"),
        (&format!("a(1) :- {}s(_).", many("!")), "nests more than 64 deep"),
        (&format!("a({}1).", many("- ")), "nests more than 64 deep"),
        (&format!("a({}1).", many("1 ^ ")), "nests more than 64 deep"),
        (&format!("a({}1).", many("min ")), "nests more than 64 deep"),
        (&format!("a({}", many("count : { 1 = ")), "nests more than 64 deep"),
        (&format!("a({}", many("[")), "nests more than 64 deep"),
        (&format!("a(1) :- {}", many("none { ")), "nests more than 64 deep"),
        (&format!("a(1) :- {}", many("if true { true } else ")), "nests more than 64 deep"),
        (
            &format!("a(X) :- {}s(_){}.", "only X : { depth(_, X), ".repeat(50), " }".repeat(50)),
            "more than 128 premises",
        ),
        (&format!("a({}1).", many("1 + ")), "more than 512 operators"),
        (&format!("a(1) :- {}a(1).", many("a(1), ")), "more than 128 premises"),
        (&format!("a(1) :- {}a(1).", "(a(1) ; a(2)), ".repeat(60)), "more than 1024 rules"),
        (&format!(".decl b({})", columns.join(", ")), "at most 32 columns"),
    ]);
}

#[test]
fn long_chains_of_relations_and_types_are_no_deep_recursion() {
    let link = |at: usize| {
        let next = at + 1;
        format!(".type T{at} = T{next} .decl r{at}(x: T{at}) r{at}(X) :- r{next}(X).\n")
    };
    let chain: String = (0..20_000).map(link).collect();
    let ran = check(chain + ".type T20000 <: number .decl r20000(x: number) r20000(1). .output r0");
    assert_eq!(ran.stderr, "0 errors, 0 warnings\n");
}

#[test]
fn doubtful_rules_get_a_warning_and_sound_ones_none() {
    let cases = [
        ("a(1) :- phi(Phi, Block), loop(Blcok), phi(Phi, Block).", Some("did you mean `Block`?")),
        (".decl b(x: number) b(X) :- b(X).", Some("the relation `b` is unused")),
        (".decl b(x: number) a(X) :- b(X).", Some("the relation `b` is always empty")),
        ("a(X) :- depth(_, X), depth(_, Y), X < Y.", Some("this atom makes a cross product")),
        ("a(1) :- walked_phi(_).", Some("`walked_phi` is internal to the library")),
        (
            ".decl b(e: Expr) output b(@constant(0, 8)). b(F) :- b(E), form(@latest(E), F).",
            Some("it has only the rows that `wanted_form` asks for"),
        ),
        ("a(1) :- latch_needs(_, _).", Some("`latch_needs` is internal to the library")),
        ("a(1) :- opcode(_, \"laod\").", Some("did you mean `load`?")),
        ("a(1) :- phi_kind(kind: Kind), Kind in {\"sum\", \"summ\"}.", Some("did you mean `sum`?")),
        ("a(1) :- no_count_reason(_, Why), Why != \"sentinal\".", Some("did you mean `sentinel`?")),
        ("a(@width(@resize(E, \"singed\", 8))) :- form(_, E).", Some("did you mean `signed`?")),
        ("flag(I, \"mine\") :- load(I, _). a(1) :- flag(_, \"mine\").", None),
        ("a(1) :- (icmp(_, P, ..) ; fcmp(_, P, ..)), P in {\"slt\", \"olt\"}.", None),
        ("a(X) :- depth(_, X), depth(_, Y), X = Y + 1.", None),
        ("a(X) :- depth(_Any, X), loop(_).", None),
        (".decl cap(x: number) cap(3). a(X) :- depth(_, X), cap(Cap), X < Cap.", None),
    ];
    for (line, warning) in cases {
        let ran = check(format!("{DECLARED}{line}\n"));
        assert_eq!(ran.status, Some(0), "{line}\n{}", ran.stderr);
        assert!(ran.stderr.contains(warning.unwrap_or("0 warnings")), "{line}\n{}", ran.stderr);
    }
}
