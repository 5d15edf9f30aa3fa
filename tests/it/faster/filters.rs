//! Seeded loops that compress and expand. Each form is run only where the processor has it.

use fastrand::Rng;

use super::{EARLY, apply, assert_same, behaviour, module_of, pick, seeds};
use crate::support::{Run, Scratch, llvm_tool, project};

const KERNELS: usize = 50;

/// The source, and the type of the elements.
fn filter(rng: &mut Rng, index: usize) -> (String, &'static str) {
    let ty = pick(
        rng,
        &[
            "unsigned char",
            "unsigned short",
            "unsigned",
            "unsigned",
            "unsigned long",
            "float",
            "double",
            "pointer",
        ],
    );
    let (counter, index_type) =
        (pick(rng, &["int", "long", "unsigned long"]), pick(rng, &["int", "long"]));
    let value = match ty {
        "pointer" => {
            pick(rng, &["dense[i]", "sparse[i]", "dense[i] + i", "flags[i] > 4 ? dense[i] : 0"])
        }
        "float" | "double" => pick(
            rng,
            &["dense[i]", "-sparse[i]", "dense[i] * 3 + i", "__builtin_fabs(dense[i] - 1)"],
        ),
        _ => pick(
            rng,
            &[
                "dense[i]",
                "sparse[i]",
                "i",
                "dense[i] / 3 + flags[i]",
                "dense[i] > 9 ? sparse[i] : 9",
                "dense[i] / flags[i]",
                "dense[0] ^ i",
            ],
        ),
    };
    let (cell, total) = match rng.u8(..4) {
        0 => ("*cursor++", "cursor - packed"),
        1 => ("packed[++before]", "before + 1"),
        _ => ("packed[kept++]", "kept"),
    };
    let kept = match rng.u8(..6) {
        0 | 1 => format!("sparse[i] = {cell};"),
        2 => format!("{{ {cell} = {value}; sparse[i] = dense[i]; }}"),
        _ => format!("{cell} = {value};"),
    };
    let test = pick(
        rng,
        &[
            "flags[i]",
            "flags[i]",
            "flags[i] > 2 && (i & 3) != 1",
            "flags[i] == 1 || flags[i] > 4",
            "flags[i] == 1 || flags[i] == 4 || flags[i] == 8",
            "flags[i] != 0 && flags[i] != 3 && flags[i] != 7",
        ],
    );
    let otherwise =
        pick(rng, &["", "", "", "else rest[dropped++] = dense[i];", "else dense[i] = 0;"]);
    let source = format!(
        "struct counts filter{index}(long n, const int *flags, {ty} *dense, {ty} *sparse, {ty} *packed, {ty} *rest) {{\n\
         {counter} kept = 0, dropped = 0, before = -1; {ty} *cursor = packed;\n\
         for ({index_type} i = 0; i < ({index_type})n; i++) {{ if ({test}) {kept} {otherwise} }}\n\
         return (struct counts){{{total}, dropped}};\n}}\n"
    );
    (source, ty)
}

fn assert_preserved(target: &str, can_run: bool, least_edits: usize) {
    for (seed, passes) in
        seeds().flat_map(|seed| [(2 * seed, EARLY), (2 * seed + 1, "default<O1>")])
    {
        let (scratch, mut rng, main) =
            (Scratch::new(), Rng::with_seed(seed), project("tests/it/faster/filters.c"));
        let (kernels, types): (Vec<_>, Vec<_>) =
            (0..KERNELS).map(|index| filter(&mut rng, index)).unzip();
        let entry = |(index, ty)| format!("{{filter{index}, sizeof({ty})}}, ");
        let text = format!(
            "typedef char *pointer; struct counts {{ long kept, dropped; }};\n{}\
             struct {{ void *run; long size; }} filters[] = {{{}{{0}}}};\n",
            kernels.concat(),
            types.iter().enumerate().map(entry).collect::<String>()
        );
        let flags = [target, "-g", "-ffp-contract=off", "-fno-unroll-loops"];
        let input = module_of(&scratch, &scratch.write("kernels.c", text), &flags, passes);
        let (output, edits) = apply("vectorize-compress,vectorize-compress", &input, None);
        println!("seed {seed}: {edits:?}");
        assert!(edits[0] >= least_edits && edits[1] == 0, "seed {seed}: {edits:?} edits");
        if can_run {
            let expected = behaviour(&input, &main, "-O0");
            assert_same(
                &behaviour(&output, &main, "-O2"),
                &expected,
                &kernels,
                &format!("seed {seed}"),
            );
        }
    }
}

#[test]
fn filters_compute_the_same_with_avx2() {
    assert_preserved("-mavx2", is_x86_feature_detected!("avx2"), 15);
}

#[test]
fn filters_compute_the_same_with_avx512() {
    assert_preserved("-march=icelake-client", is_x86_feature_detected!("avx512vbmi2"), 25);
}

#[test]
fn llvm_compiles_every_pair_of_element_sizes() {
    let types = ["char", "short", "int", "long"];
    let pairs = types.iter().flat_map(|one| types.iter().map(move |other| (one, other)));
    let kernel = |(one, other)| {
        format!(
            "void pack_{one}_{other}(long n, int *flags, {one} *a, {other} *b) {{ long k = 0;\n\
             for (long i = 0; i < n; i++) if (flags[i]) a[k] = i, b[k++] = flags[i]; }}\n\
             void unpack_{one}_{other}(long n, int *flags, {one} *a, {other} *b) {{ long k = 0;\n\
             for (long i = 0; i < n; i++) if (flags[i]) flags[i] = a[k] + b[k], k++; }}\n"
        )
    };
    let scratch = Scratch::new();
    let source = scratch.write("pairs.c", pairs.map(kernel).collect::<String>());
    for (flags, expected) in [
        (&["-march=icelake-server"][..], 32),
        (&["-march=skylake-avx512"], 8),
        (&["-march=haswell"], 4),
        (&["-march=icelake-server", "-fsanitize=memory", "-fno-sanitize-ignorelist"], 0),
    ] {
        let (output, edits) =
            apply("vectorize-compress", &module_of(&scratch, &source, flags, EARLY), None);
        assert_eq!(edits, [expected], "{flags:?}");
        llvm_tool("clang")
            .args(["-O2", "-c", "-o"])
            .arg(scratch.path("pairs.o"))
            .arg(output)
            .succeed();
    }
}
