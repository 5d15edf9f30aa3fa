//! The parameters of `.input` and `.output`.

use crate::support::{Ran, Run, Scratch, loopdl};

fn run(scratch: &Scratch, program: &str) -> Ran {
    scratch.write("mine.dl", program);
    loopdl().current_dir(scratch.path("")).args(["run", "mine.dl", "-D", "out"]).run()
}

#[test]
fn a_table_is_read_and_written_as_its_parameters_say() {
    let scratch = Scratch::new();
    scratch.write("in.txt", "\u{feff}id,skipped,name\r\n1,x,\"a, \"\"b\"\"\"\r\n\r\n2,y,c\r\n");
    let program = r#".decl t(name: symbol, id: number)
        .input t(filename="in.txt", rfc4180=true, headers=true, columns="2:0")
        .output t(filename="semi.txt", delimiter="; ", headers=true)
        .output t(rfc4180=true)
        .output t(IO=stdout)"#;
    let printed = "---------------\nt\n===============\na, \"b\"\t1\nc\t2\n===============\n";
    assert_eq!(run(&scratch, program).stdout, printed);
    assert_eq!(scratch.text_of("out/semi.txt"), "name; id\na, \"b\"; 1\nc; 2\n");
    assert_eq!(scratch.text_of("out/t.csv"), "\"a, \"\"b\"\"\",1\n\"c\",2\n");
}

const RECORDS: &str = r#".type List = [head: symbol, tail: List] .type Shape = Dot {} | Box { side: number, tags: List }
    .decl t(shape: Shape, n: number) .input t(delimiter=",") .output t"#;

#[test]
fn records_are_read_as_they_are_written() {
    let scratch = Scratch::new();
    scratch.write("t.facts", "$Dot,1\n$Box(-2, [a, [\"b,c\",nil]]),2\n");
    assert_eq!(run(&scratch, RECORDS).status, Some(0));
    assert_eq!(scratch.text_of("out/t.csv"), "$Box(-2, [a, [b,c, nil]])\t2\n$Dot\t1\n");
}

#[test]
fn a_faulty_record_names_its_file_and_line() {
    for field in
        ["$Circle", "$Box", "$Box(1)", "$Box(x, nil)", "$Box(1, nil, 2)", "$Dot x", "[1]", "$", ""]
    {
        let scratch = Scratch::new();
        scratch.write("t.facts", format!("$Dot,1\n{field},2\n"));
        let ran = run(&scratch, RECORDS);
        assert!(
            ran.status == Some(1) && ran.stderr.contains("t.facts:2: `shape` must be a Shape"),
            "{ran:?}"
        );
    }
}

#[test]
fn two_outputs_cannot_share_a_file() {
    let ran =
        run(&Scratch::new(), ".decl a, b() a(). b(). .output a .output b(filename=\"./a.csv\")");
    assert!(
        ran.status == Some(2) && ran.stderr.contains("two outputs would be written"),
        "{ran:?}"
    );
}
