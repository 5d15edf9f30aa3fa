//! Each stage on each shape, over three decades of size, with criterion.
//!
//! There are hundreds of benchmarks, so name some: `cargo bench --bench stages -- 'lcssa/exits'`.

#[expect(dead_code, reason = "every rewrite is timed here, whichever a shape names")]
#[path = "support/shapes.rs"]
mod shapes;

use std::sync::LazyLock;
use std::time::Duration;

use criterion::{
    BatchSize, Bencher, BenchmarkId, Criterion, Throughput, criterion_group, criterion_main,
};
use loopdl::{Analyzer, Module, Rules};
use shapes::SHAPES;

static RULES: LazyLock<Rules> = LazyLock::new(|| Rules::built_in().unwrap());

const ANALYSES: [(&str, &[&str]); 7] = [
    ("recurrences", &["addrec", "addrec_nowrap", "evolution", "backedge_count", "exit_value"]),
    ("counters", &["monotonic", "monotonic_edge", "monotonic_value", "monotonic_direction"]),
    ("kinds", &["phi_kind"]),
    ("lcssa", &["needs_lcssa"]),
    ("folds", &["foldable", "fold_blocked"]),
    ("extracts", &["extract_block", "extract_scale"]),
    ("interchange", &["interchangeable", "interchange_blocked"]),
];

const REWRITES: [&str; 6] =
    ["lcssa", "fold-phi", "sink-extracts", "split-latch", "interchange", "exit-values"];

/// One group, whose throughput counts the shape's units: loops, additions, exits.
fn on_every_shape(criterion: &mut Criterion, name: &str, mut run: impl FnMut(&mut Bencher, &str)) {
    let mut group = criterion.benchmark_group(name);
    for shape in &SHAPES {
        // A tenth of the sizes of `growth`, since criterion repeats each run many times.
        for size in shape.sizes.map(|size| size / 10) {
            let text = std::cell::LazyCell::new(|| shape.text(size));
            group.throughput(Throughput::Elements(size as u64));
            group.bench_function(BenchmarkId::new(shape.name, size), |bencher| run(bencher, &text));
        }
    }
}

fn evaluation(criterion: &mut Criterion, name: &str, mut analyzer: Analyzer) {
    on_every_shape(criterion, name, |bencher, text| {
        let facts = analyzer.extract(&Module::parse(text).unwrap()).unwrap();
        let evaluate = |facts| analyzer.evaluate(facts).unwrap();
        bencher.iter_batched(|| facts.clone(), evaluate, BatchSize::PerIteration);
    });
}

fn for_every_result(rules: &Rules) -> Analyzer {
    Analyzer::new(rules, rules.results()).unwrap()
}

fn stages(criterion: &mut Criterion) {
    on_every_shape(criterion, "load", |bencher, text| {
        bencher.iter(|| Module::parse(text).unwrap())
    });
    let analyzer = for_every_result(&RULES);
    on_every_shape(criterion, "extract", |bencher, text| {
        let module = Module::parse(text).unwrap();
        bencher.iter(|| analyzer.extract(&module).unwrap());
    });
    for (name, relations) in ANALYSES {
        let analyzer = Analyzer::new(&RULES, relations.iter().copied()).unwrap();
        evaluation(criterion, &format!("analysis {name}"), analyzer);
    }
    evaluation(criterion, "engine datafrog", for_every_result(&RULES));
    #[cfg(feature = "crepe")]
    evaluation(criterion, "engine crepe", for_every_result(&Rules::compiled().unwrap()));
    for rewrite in REWRITES {
        on_every_shape(criterion, &format!("apply {rewrite}"), |bencher, text| {
            let apply = |module: Module| module.apply(&RULES, [rewrite]).unwrap();
            bencher.iter_batched(|| Module::parse(text).unwrap(), apply, BatchSize::PerIteration);
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    targets = stages
}
criterion_main!(benches);
