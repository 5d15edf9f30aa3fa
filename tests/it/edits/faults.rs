//! A faulty edit is an ordinary error.

use std::fs;

use fastrand::Rng;

use super::{apply, input, qualified, qualified_in};
use crate::support::{Run, Scratch, loopdl};

/// Rules whose first line is faulty, the row that is named, and the cause.
const FAULTS: &[(&str, &str, &str)] = &[
    ("edit_erase(%first).", "edit_erase(%first)", "%second still uses %first"),
    ("edit_erase(%entry#3).", "edit_erase(%entry#3)", "needs its terminator"),
    ("edit_erase(%n).", "edit_erase(%n)", "%n is no instruction"),
    (
        "edit_move(%second, %first).\nedit_move(%spare, %same).",
        "edit_move(%second, %first)",
        "does not dominate",
    ),
    (
        "edit_move(%twice, $Top(%done)).\nedit_set_flag(%first, \"nsw\").",
        "edit_move(%twice, $Top(%done))",
        "does not dominate",
    ),
    (
        "edit_move(%first, %second). edit_move(%second, %first).",
        "edit_move(%first, %second)",
        "depends on itself",
    ),
    ("edit_move(%spare, \"@other:%j.up\").", "edit_move(%spare, %j.up)", "two functions"),
    (
        "edit_replace(%twice, %c).",
        "edit_replace(%twice, %c)",
        "type i1 cannot stand for one of type i32",
    ),
    ("edit_replace(%same, %second).", "edit_replace(%same, %second)", "does not dominate"),
    (
        "edit_replace(%same, %twice).\nedit_replace(%same, %n).",
        "edit_replace(%same, %twice)",
        "conflicts with edit_replace(%same, %n) in @f, from the rule at mine.dl:2",
    ),
    (
        "edit_replace(%same, %twice). edit_replace(%twice, %same).",
        "edit_replace(%same, %twice)",
        "circle",
    ),
    (
        "edit_erase(%spare).\nedit_move(%spare, %twice).",
        "edit_erase(%spare)",
        "conflicts with edit_move",
    ),
    (
        "edit_drop_flag(%same, \"nsw\").\nedit_set_flag(%same, \"nsw\").",
        "edit_drop_flag(%same, nsw)",
        "conflicts",
    ),
    (
        "edit_set_flag(%second, \"nsw\").",
        "edit_set_flag(%second, nsw)",
        "this xor cannot get `nsw`",
    ),
    ("edit_compute(%same, @constant(1, 8)).", "edit_compute(%same, 1)", "expression's width"),
    ("edit_compute(%spare, @constant(1, 32)).", "edit_compute(%spare, 1)", "no integer or pointer"),
    (
        "edit_compute(%same, Expr) :- symbol_of(%second, Expr).",
        "edit_compute(%same, %second)",
        "does not dominate",
    ),
    (
        "edit_compute(%same, @constant(Number, 32)) :- Number in {1, 2}.",
        "edit_compute(%same, 2)",
        "conflicts with edit_compute(%same, 1)",
    ),
    ("edit_jump(%entry, %entry).", "edit_jump(%entry, %entry)", "no such successor"),
    ("edit_jump(%entry, To) :- edge(%entry, _, To).", "edit_jump(%entry, %done)", "conflicts"),
    (
        "edit_set_property(%done, \"llvm.loop.unroll.full\").",
        "edit_set_property(%done, llvm.loop.unroll.full)",
        "heads no loop",
    ),
    (
        "edit_set_property(%loop, \"llvm.loop.unroll.count\").",
        "edit_set_property(%loop, llvm.loop.unroll.count)",
        "needs a value",
    ),
    (
        "edit_drop_metadata($Code(\"br label %0\", %loop), \"prof\").",
        "edit_drop_metadata($Code(br label %0, %loop), prof)",
        "has no place",
    ),
    ("edit_set_flag($Phi(%spare), \"nnan\").", "edit_set_flag($Phi(%spare), nnan)", "has no place"),
    ("edit_set_successor(%done, 0, %loop).", "edit_set_successor(%done, 0, %loop)", "no such edge"),
    (
        "edit_replace(%same, $Code(\"ad i32 1, 2\")).",
        "edit_replace(%same, $Code(ad i32 1, 2))",
        "expected instruction opcode",
    ),
    ("edit_replace(%same, $Phi(%same)).", "edit_replace(%same, $Phi(%same))", "invalid IR"),
    (
        "edit_insert($Copy(%i, \"a\"), $Phi(%i), %i).",
        "edit_insert($Copy(%i, a), $Phi(%i), %i)",
        "has no input from %entry",
    ),
];

#[test]
fn a_fault_that_the_verifier_finds_is_not_blamed_on_sound_rows_beside_it() {
    let sample = "edit_replace(%n, $Constant(\"i32 7\")). edit_set_operand(%first, 1, %twice). \
                  edit_set_flag(%first, \"nsw\"). edit_move(%spare, %same). edit_replace(%same, %twice).";
    let zoo = "edit_set_operand(%got, 0, %i). edit_replace(%size, %i). edit_erase(%unused). \
               edit_set_successor(%entry, 2, %last).";
    let cases = [
        ("f", "edit_move(%second, %first)", sample),
        (
            "f",
            "edit_move(%twice, $Top(%done))",
            "edit_set_flag(%first, \"nsw\"). edit_replace(%n, $Poison(%n)).",
        ),
        (
            "f",
            "edit_replace(%twice, %second)",
            "edit_set_flag(%first, \"nsw\"). edit_set_operand(%second, 1, %same).",
        ),
        ("f", "edit_set_operand(%first, 0, %second)", sample),
        ("zoo", "edit_set_successor(%entry, 1, %pad)", zoo),
        ("zoo", "edit_set_successor(%entry, 1, %latch)", zoo),
        ("zoo", "edit_erase(%caught)", &format!("edit_replace(%caught, $Poison(%caught)). {zoo}")),
    ];
    for (function, faulty, sound) in cases {
        let module = input(if function == "f" { "sample.ll" } else { "zoo.ll" });
        let run = |rules: &str| {
            let rules = qualified_in(function, rules);
            let scratch = Scratch::new();
            apply(&scratch, &rules, &module).run()
        };
        assert_eq!(run(sound).status, Some(0), "{sound}");
        let ran = run(&format!("{faulty}.\n{sound}"));
        let blame =
            format!("{faulty} in @{function}, from the rule at mine.dl:1: it leaves invalid IR");
        assert!(ran.stderr.contains(&blame), "{faulty}\n{ran:?}");
    }
}

#[test]
fn a_fault_names_its_row_and_rule_and_leaves_the_output() {
    let scratch = Scratch::new();
    let output = scratch.write("out.ll", "; old");
    for (rules, row, cause) in FAULTS {
        let rules = qualified(rules);
        let ran = apply(&scratch, &rules, &input("sample.ll")).arg("-o").arg(&output).run();
        let start = format!("sample.ll: impossible edit {row} in @f, from the rule at mine.dl:1: ");
        let is_told = ran.stderr.split_once(&start).is_some_and(|(_, rest)| rest.contains(cause));
        assert!(ran.status == Some(1) && is_told, "{rules}\n{ran:?}");
        assert_eq!(fs::read_to_string(&output).unwrap(), "; old");
    }
}

/// Picks the parts of rows, mostly of the right sort and of one function.
struct Dice {
    rng: Rng,
    /// By function, its values and its blocks.
    functions: Vec<[Vec<String>; 2]>,
    function: usize,
}

impl Dice {
    fn of(&mut self, words: &str) -> String {
        self.rng.choice(Vec::from_iter(words.split('|'))).unwrap().into()
    }

    fn entity(&mut self, mut sort: usize) -> String {
        let mut function = self.function;
        match self.rng.u8(..40) {
            0 => function = self.rng.usize(..self.functions.len()),
            1 => sort = 1 - sort,
            2 => return self.of("\"@zoo\"|\"@cell\"|\"i32 1\"|\"nothing\""),
            _ => {}
        }
        format!("\"{}\"", self.rng.choice(&self.functions[function][sort]).unwrap())
    }

    /// Puts something of that sort in place of each capital that follows `~`.
    fn fill(&mut self, text: &str) -> String {
        let mut parts = text.split('~');
        let mut filled = parts.next().unwrap().to_owned();
        for part in parts {
            let choices = match &part[..1] {
                "I" => self.entity(0),
                "O" => self.entity(1),
                "V" => self.of("~I|~I|~I|~I|~I|~N|$Poison(~I)|$Phi(~I)|$Constant(\"i32 7\")|$Text(\"a\")|~C"),
                "N" => self.of("$Copy(~I, \"a\")|$New(\"@zoo\")|$New(~I)"),
                "B" => self.of("~O|~O|~O|~O|$BlockCopy(~O, \"a\")|$NewBlock(\"@zoo\")"),
                "P" => self.of("~I|~I|~V|$Start(~B)|$Top(~B)|$End(~B)|$After(~I)"),
                "C" => self.of(
                    "$Code(\"add $0 %0, %1\", ~V, ~V)|$Code(\"freeze $0 %0\", ~V)|$Code(\"br label %0\", ~B)|\
                     $Code(\"unreachable\")|$Code(\"call void %0($1 %1)\", ~V, ~V)|$Code(\"landingpad i8 cleanup\")|\
                     $Code(\"br i1 %0, label %1, label %2\", ~V, ~B, ~B)|$Code(\"ret $0 %0\", ~V)|$Code(\"}\")|\
                     $Code(\"call void @llvm.assume($0 %0)\", ~V)|$Function(\"declare i8 @llvm.smax.i32()\")",
                ),
                "S" => self.of("0|0|1|1|2|3|-1|99"),
                "F" => format!("\"{}\"", self.of("nsw|exact|inbounds|nnan|volatile|atomic|noalias|swifterror|x")),
                "K" => format!("\"{}\"", self.of("dbg|prof|llvm.loop|range|DIAssignID|tbaa|")),
                "W" => format!("\"{}\"", self.of("delayed|speculated|new_operands|reordered|effects")),
                other => unreachable!("{other}"),
            };
            filled += &(self.fill(&choices) + &part[1..]);
        }
        filled
    }
}

const ROWS: &str = "replace(~V, ~V)|replace(~I, ~I)|compute(~I, @constant(3, 32))|set_operand(~V, ~S, ~V)|\
    set_operand(~I, ~S, as(as(~B, Entity), Value))|set_input(~V, ~B, ~V)|move(~I, ~P)|erase(~I)|discard(~V)|\
    insert(~N, ~C, ~P)|insert(~N, ~V, ~P)|copy(~I, \"a\", ~P)|fold(~I, \"a\")|alias(~N, ~V)|gather(~N, \"or\", ~V)|\
    jump(~O, ~O)|set_successor(~B, ~S, ~B)|add_block($NewBlock(\"@zoo\"), ~B)|split_edge(~O, ~O, $NewBlock(\"@zoo\"))|\
    split_block(~B, $NewBlock(~O))|copy_block(~O, \"a\", ~O)|set_flag(~V, ~F)|drop_flag(~V, ~F)|weaken(~V, ~W)|\
    set_property(~B, \"llvm.loop.unroll.count 2\")|take_metadata(~V, ~K, ~I)|drop_metadata(~V, ~K)|\
    name(~V, ~I, \".x\")|inherit(~V, ~I)";

/// Each trial is a copy of one module, with a few rows of its own. `LOOPDL_SEEDS=100` tries more.
#[test]
fn no_random_edit_crashes() {
    const TRIALS: usize = 600;
    let zoo = fs::read_to_string(input("zoo.ll")).unwrap();
    let names = |function: &str, question: &str| {
        let question = format!("block(_Block, \"@{function}\"), {question}");
        let mut query = loopdl();
        let answers = query.args(["query", &question]).arg(input("zoo.ll")).succeed();
        let names = answers.lines().filter_map(|line| line.split_whitespace().nth(1));
        names
            .filter(|name| name.starts_with('%'))
            .map(|name| format!("@{function}:{name}"))
            .collect()
    };
    let sorts =
        ["instruction(_Inst, _Block, _), (It = _Inst ; operand(_Inst, _, It))", "It = _Block"];
    let functions =
        ["zoo", "funclets"].map(|function| sorts.map(|sort| names(function, sort))).to_vec();
    for seed in 0..std::env::var("LOOPDL_SEEDS").map_or(1, |seeds| seeds.parse().unwrap()) {
        let mut dice =
            Dice { rng: Rng::with_seed(seed), functions: functions.clone(), function: 0 };
        let mut rules =
            ".new New(of: Entity): Value\n.new NewBlock(of: Entity): Block\n".to_owned();
        let scratch = Scratch::new();
        for trial in 0..TRIALS {
            scratch.write(
                &format!("trials/{trial}.ll"),
                format!("{zoo}@trial{trial} = global i8 0\n"),
            );
            dice.function = usize::from(trial % 4 == 0);
            for _ in 0..dice.rng.usize(1..4) {
                let row = dice.of(ROWS);
                rules += &format!("edit_{} :- global(\"@trial{trial}\", _).\n", dice.fill(&row));
            }
        }
        let ran = apply(&scratch, &rules, &scratch.path("trials")).arg("--dry-run").run();
        let errors: Vec<_> =
            ran.stderr.lines().filter(|line| line.starts_with("error: ")).collect();
        let is_ordinary =
            |line: &str| line.contains(": impossible edit ") && line.contains("from the rule at ");
        if let Some(odd) = errors.iter().find(|line| line.contains(".ll: ") && !is_ordinary(line)) {
            let trial = odd.split(".ll: ").next().unwrap().rsplit('/').next().unwrap();
            let rows = rules.lines().filter(|rule| rule.contains(&format!("@trial{trial}\"")));
            panic!("seed {seed}: {odd}\n{}", rows.collect::<Vec<_>>().join("\n"));
        }
        let rewritten = ran.stdout.matches(".ll\n").count();
        assert!(
            errors.len() > TRIALS / 3 && rewritten > TRIALS / 20,
            "{rewritten} rewritten: {:.2000}",
            ran.stderr
        );
    }
}
