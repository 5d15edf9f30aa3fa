//! What each form of the language computes. `engine/random.rs` has more of the quantifiers.

use super::{ask, check, rows_of};
use crate::support::{Run, Scratch, loopdl};

#[test]
fn quantifiers_take_disjunctions_and_negation() {
    let program =
        ".decl arc(from: number, to: number) arc(1, 2). arc(1, 3). arc(2, 3). arc(3, 3). arc(4, 9).
        .decl is(how: symbol, node: number) output
        is(\"small\", N) :- arc(N, _), forall { arc(N, M) ; arc(M, N) } => { M = 2 ; M = 3 }.
        is(\"forked\", N) :- arc(N, _), !only M : { arc(N, M) }.
        is(\"entered\", N) :- arc(N, _), some { arc(M, N), M != N }.
        is(\"odd\", N) :- arc(N, _), !N in {2, 4}, if arc(N, N) { false }.
        is(\"exact\", N) :- arc(N, _), if Half = 6 / (N - 1) { Half = 6 } else { true }.";
    let expected = [
        "is entered 2",
        "is entered 3",
        "is exact 1",
        "is exact 2",
        "is forked 1",
        "is odd 1",
        "is small 1",
    ];
    assert_eq!(rows_of(program), expected);
}

#[test]
fn the_new_keywords_are_still_names() {
    let program = ".decl forall, none, some, only, if, else, in, private, on, range, slt(x: number)
        .decl given(x: number)
        forall(1). none(1). some(1). only(1). if(1). else(1). in(1). private(1). on(1). range(1). slt(1).
        given(if + only) :- forall(if), none(only), some(in), only(on), if(private), else(slt), in(none),
            private(forall), on(given), range(some), slt(else), only band 1 = 1, if = count : { if(_) }.
        .output given.decl last() last() :- true.last().";
    assert_eq!(rows_of(program), ["given 2"]);
}

#[test]
fn operators_and_predicates_work_on_expressions() {
    let query = "addrec(%i, expr: I), Twice = 2 * I - -I / 1 + 3 - I, @is(Twice - I - I, 3)";
    assert_eq!(ask("", query), ["{0,+,4}<%loop> {3,+,8}<%loop>"]);
    let query = "addrec(Phi, step: _Step), _Step sgt 1, !@is_constant(_Step * _Step + @start(_Step, _Loop) + _E),
        addrec(Phi, _Loop, expr: _E)";
    assert_eq!(ask("", query), ["stride %i"]);
    let query = "form(%n, _N), _Known = @assume(@nothing_known(), \"sgt\", _N, 5), _N sgt 3 given _Known, !_N sgt 3,
        argument(%n, Function, _), addrec(_Phi, step: _Step), _Step in {4, 7}, phi(_Phi, _Block), block(_Block, Function)";
    assert_eq!(ask("", query), ["stride @stride"]);
}

#[test]
fn records_are_built_matched_and_ordered() {
    let program = ".type List = [head: number, tail: List]
        .type Tree = Leaf {} | Node { left: Tree, label: symbol }
        .decl list(list: List) list(nil). list([N, L]) :- list(L), N = range(1, 3), (L = nil ; L = [1, nil]).
        .decl tree(tree: Tree) output tree($Leaf). tree($Node($Leaf(), \"a\")).
        .decl found(what: symbol, list: List) output
        found(\"greatest\", max L : { list(L) }).
        found(\"no tail\", L) :- list(L), !L = [_, [_, _]], !list([_, L]).
        .decl label(label: symbol) output label(Label) :- tree($Node(_, Label)).";
    let expected = [
        "found greatest [2, [1, nil]]",
        "found no tail [2, nil]",
        "label a",
        "tree $Leaf",
        "tree $Node($Leaf, a)",
    ];
    assert_eq!(rows_of(program), expected);
}

#[test]
fn a_new_term_stands_among_the_symbols_of_its_type() {
    let program = ".type Thing <: symbol .new Group(name: symbol, parts: Thing ..): Thing
        .decl thing(thing: Thing) output
        thing(\"a\"). thing($Group(\"empty\")). thing($Group(\"pair\", \"a\", $Group(\"one\", \"b\"))).
        .decl second(thing: Thing) output second(Part) :- thing($Group(_, _, Part)).";
    let expected = [
        "second $Group(one, b)",
        "thing $Group(empty)",
        "thing $Group(pair, a, $Group(one, b))",
        "thing a",
    ];
    assert_eq!(rows_of(program), expected);
}

#[test]
fn a_deep_record_is_no_deep_recursion_and_a_huge_one_is_refused() {
    let program = ".type List = [tail: List] .decl list(n: number, list: List) list(0, nil).
        list(N + 1, [L]) :- list(N, L), N < 200000.
        .decl last(list: List) output last(max L : { list(N, L), N > 199998 }).";
    assert_eq!(rows_of(program)[0].len(), "last nil".len() + 2 * 200_000);
    let scratch = Scratch::new();
    let doubling = ".type T = [l: T, r: T] .decl t(n: number, t: T) output t(0, nil). t(N + 1, [T, T]) :- t(N, T), N < 99.";
    let ran = loopdl().arg("run").arg(scratch.write("t.dl", doubling)).run();
    assert!(ran.status == Some(1) && ran.stderr.contains("t.dl:1"), "{ran:?}");
}

#[test]
fn components_take_arguments_inherit_and_nest() {
    let program = ".pragma \"magic-transform\" \"*\"
        .comp Graph<Node> {
            .decl arc, path(from: Node, to: Node) overridable
            path(A, B) :- arc(A, B) ; path(A, Via), arc(Via, B).
        }
        .comp Short<Node> : Graph<Node> { .override path path(A, B) :- arc(A, B). }
        .comp Twice<Inner> { .init numbers = Inner<number> numbers.arc(N, N + 1) :- start(N). .output numbers.path }
        .decl start(n: number) start(1). start(2).
        .init long = Twice<Graph> .init short = Twice<Short>";
    let paths = [
        "long.numbers.path 1 2",
        "long.numbers.path 1 3",
        "long.numbers.path 2 3",
        "short.numbers.path 1 2",
        "short.numbers.path 2 3",
    ];
    assert_eq!(rows_of(program), paths);
}

#[test]
fn subsumption_ends_a_search_on_a_cycle() {
    let program = ".decl arc(from: number, to: number, length: number) arc(0, 1, 9). arc(0, 2, 1). arc(2, 3, 1). arc(3, 1, 1). arc(1, 0, 1).
        .decl best(to: number, length: number) btree_delete output
        best(0, 0). best(To, Before + Length) :- best(From, Before), arc(From, To, Length).
        best(To, Longer) <= best(To, Shorter) :- Shorter <= Longer.
        .decl far(to: number) output far(To) :- best(To, Length), Length > 2.";
    assert_eq!(rows_of(program), ["best 0 0", "best 1 3", "best 2 1", "best 3 2", "far 1"]);
}

#[test]
fn ranges_and_equivalences_are_as_in_souffle() {
    let program = ".decl r(how: symbol, n: number) output
        r(\"down\", range(2, 0)). r(\"step\", range(0, 5, 2)). r(\"none\", range(2, 0, 1)). r(\"zero\", range(7, 9, 0)).
        r(\"tested\", N) :- N in {4000000000, 5}, N = range(0, 9000000000000, 2).
        .decl same(a: number, b: number) eqrel same(1, 2). same(3, 2).
        r(\"same\", N) :- N = count : { same(_, _) }.";
    let expected = [
        "r down 1",
        "r down 2",
        "r same 9",
        "r step 0",
        "r step 2",
        "r step 4",
        "r tested 4000000000",
        "r zero 7",
    ];
    assert_eq!(rows_of(program), expected);
}

#[test]
fn an_inline_relation_has_the_rows_of_a_stored_one() {
    let program = ".decl arc(from: number, to: number) arc(1, 2). arc(1, 3). arc(2, 4). arc(3, 4).
        .decl far(from: number, to: number) QUALIFIER far(A, C) :- arc(A, B), arc(B, C).
        .decl r(how: symbol, n: number) output
        r(\"from\", A) :- far(A, _). r(\"not\", A) :- arc(A, _), !far(A, 4). r(\"count\", N) :- N = count : { far(_, _) }.";
    for qualifier in ["", "inline"] {
        assert_eq!(
            rows_of(&program.replace("QUALIFIER", qualifier)),
            ["r count 1", "r from 1", "r not 2", "r not 3"]
        );
    }
}

#[test]
fn each_file_has_its_own_private_relations() {
    let scratch = Scratch::new();
    scratch.write(
        "one.dl",
        "private helper(N) :- N = 1.\nprivate secret(n: 3).\nout(N) :- helper(N) ; secret(N).",
    );
    let main = "#include \"one.dl\"\n.decl out(n: number) output\nout(N) :- helper(value: N).\nprivate helper(value: 2).";
    let mut run = loopdl();
    run.arg("run").arg(scratch.write("main.dl", main));
    assert_eq!(super::dialect::rows_written(&mut run), ["out\t1", "out\t2", "out\t3"]);
    let ran = loopdl()
        .arg("check")
        .arg(scratch.write("main.dl", format!("{main}\nout(N) :- secret(N).")))
        .run();
    assert!(
        ran.status == Some(2) && ran.stderr.contains("`secret` is private to its file"),
        "{ran:?}"
    );
}

#[test]
fn a_private_clause_gives_its_columns_their_types() {
    let program = "private double(Phi, expr: Step + Step) :- step_of(Phi, Step).\nprivate step_of(Phi, Step) :- addrec(Phi, step: Step).";
    assert_eq!(ask(program, "double(Phi, expr: 8)"), ["stride %i"]);
    let ran = check(format!("{program}\nstep_of(Loop, Step) :- addrec(_, Loop, step: Step)."));
    assert!(ran.stderr.contains("expected Value, but `Loop` has type Block"), "{}", ran.stderr);
}

#[test]
fn a_query_warns_of_a_word_that_cannot_match() {
    let ran = loopdl().args(["query", "opcode(Inst, \"laod\")", "facts/monotonic.ll"]).run();
    assert!(ran.status == Some(0) && ran.stderr.contains("did you mean `load`?"), "{ran:?}");
}
