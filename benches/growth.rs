//! How the cost of `analyze`, or of a rewrite, grows on each shape. Prints the exponents and draws `docs/growth.svg`.
//!
//! `cargo bench --bench growth` runs every shape; words after `--` choose some, and draw nothing.

#[path = "support/process.rs"]
mod process;
#[path = "support/shapes.rs"]
mod shapes;

use std::ffi::OsString;
use std::path::Path;

use plotters::prelude::*;
use process::{Cost, Result, analyze, floor, loopdl, measure};
use shapes::{SHAPES, Shape};

const RUNS: usize = 3;

fn main() -> Result {
    process::run(measure_shapes)
}

fn measure_shapes(chosen: &[OsString]) -> Result {
    let is_chosen = |shape: &&Shape| {
        chosen.is_empty() || chosen.iter().any(|word| shape.name.contains(&*word.to_string_lossy()))
    };
    println!(
        "| shape | sizes | CPU seconds | worst tenfold step | exponent | floor's exponent | MB at the largest | worst tenfold step | over the floor's |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    let mut curves = Vec::new();
    for shape in SHAPES.iter().filter(is_chosen) {
        let (costs, floors) = measure_shape(shape)?;
        let worst_step = |of: fn(&Cost) -> f64| {
            costs.windows(2).map(|pair| of(&pair[1]) / of(&pair[0])).fold(0.0, f64::max)
        };
        // Start-up hides growth at the small end, so the exponent is that of the last decade.
        let exponent = |costs: &[Cost; 3]| (costs[2].cpu / costs[1].cpu).log10();
        println!(
            "| {} | {} | {} | {:.1} | {:.2} | {:.2} | {:.0} | {:.1} | {:.2} |",
            shape.name,
            shape.sizes.map(|size| size.to_string()).join(", "),
            costs.map(|cost| format!("{:.2}", cost.cpu)).join(", "),
            worst_step(|cost| cost.cpu),
            exponent(&costs),
            exponent(&floors),
            costs[2].megabytes,
            worst_step(|cost| cost.megabytes),
            costs[2].megabytes / floors[2].megabytes,
        );
        curves.push((shape, costs));
    }
    if chosen.is_empty() {
        plot(&curves, &Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/growth.svg"))?;
    }
    Ok(())
}

/// The cost of a shape at each size, and that of only loading it.
fn measure_shape(shape: &Shape) -> Result<([Cost; 3], [Cost; 3])> {
    let scratch = tempfile::tempdir()?;
    let (input, out) = (scratch.path().join("shape.ll"), scratch.path().join("out"));
    let mut command = analyze(&input, &out, &["--jobs", "1"]);
    if let Some(rewrite) = shape.rewrite {
        command = loopdl();
        command.args(["apply", rewrite, "-o"]).args([&out, &input]);
    }
    let (mut costs, mut floors) = ([Cost::default(); 3], [Cost::default(); 3]);
    for (at, size) in shape.sizes.into_iter().enumerate() {
        std::fs::write(&input, shape.text(size))?;
        let turn = |_| Ok((measure(&command)?, measure(&floor(&input)?)?));
        let (own, floor): (Vec<_>, Vec<_>) = (0..RUNS).map(turn).collect::<Result<_>>()?;
        (costs[at], floors[at]) = (Cost::median(&own), Cost::median(&floor));
    }
    Ok((costs, floors))
}

fn plot(curves: &[(&Shape, [Cost; 3])], path: &Path) -> Result {
    let root = SVGBackend::new(path, (760, 440)).into_drawing_area();
    root.fill(&WHITE)?;
    let seconds = || curves.iter().flat_map(|(_, costs)| costs.map(|cost| cost.cpu));
    let (low, high) =
        (seconds().fold(f64::MAX, f64::min) / 1.5, seconds().fold(0.0, f64::max) * 1.5);
    let mut chart = ChartBuilder::on(&root)
        .margin(24)
        .x_label_area_size(40)
        .y_label_area_size(56)
        .build_cartesian_2d((8.0..130_000.0).log_scale(), (low..high).log_scale())?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .x_label_formatter(&|size| format!("{size:.0}"))
        .x_desc("size")
        .y_desc("CPU seconds")
        .label_style(("sans-serif", 15))
        .draw()?;
    for (index, (shape, costs)) in curves.iter().enumerate() {
        let style = HSLColor(index as f64 / curves.len() as f64, 0.7, 0.42).stroke_width(2);
        let points = shape.sizes.iter().zip(costs).map(|(&size, cost)| (size as f64, cost.cpu));
        chart
            .draw_series(LineSeries::new(points, style).point_size(3))?
            .label(shape.name)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    let mut legend = chart.configure_series_labels();
    legend.position(SeriesLabelPosition::UpperLeft).label_font(("sans-serif", 15));
    legend.background_style(WHITE).draw()?;
    Ok(root.present()?)
}
