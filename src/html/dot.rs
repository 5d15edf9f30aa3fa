//! The page's graphs as one Graphviz digraph, with a cluster for each loop.

use std::fmt::Write as _;

use super::code::Code;
use super::findings;
use super::forest::{Forest, Loop};
use super::graph::{Edge, Graph, Node, Role};
use crate::report::Results;
use crate::report::model::ModuleReport;
use crate::text::clip;

pub const OPENING: &str = r##"digraph loops {
  graph [newrank=true, fontname="monospace", fontsize=10, labeljust=l, style=rounded];
  node [fontname="monospace", fontsize=10, shape=box, style="rounded,filled", fillcolor=white];
  edge [fontname="monospace", fontsize=9, color="#59636e"];
"##;
pub const CLOSING: &str = "}\n";

const MOST_PHIS: usize = 8;
const LONGEST_LINE: usize = 100;

/// A picture of each outermost loop, and of each loop that its parent's picture folds.
/// `module` is the module's place in the batch, which keeps its nodes apart from others'.
pub fn module(module: usize, name: &str, results: Results<'_>) -> String {
    let report = ModuleReport::gather(results);
    let forest = Forest::new(results, &report);
    let code = Code::new(&forest);
    let mut is_drawn = vec![false; forest.loops.len()];
    let mut text = String::new();
    for (id, it) in forest.loops.iter().enumerate() {
        if !is_drawn[id] {
            let graph = Graph::of(&forest, &code, id, &[]);
            graph.regions.iter().for_each(|region| is_drawn[region.id] = true);
            let function = it.function.demangled.as_ref().unwrap_or(&it.function.name);
            let prefix = format!("m{module}_l{id}");
            Picture { forest: &forest, graph: &graph, prefix, text: &mut text }
                .write(&[function, name]);
        }
    }
    text
}

struct Picture<'a> {
    forest: &'a Forest<'a>,
    graph: &'a Graph,
    /// Starts every identifier, so that no name from the IR need be one.
    prefix: String,
    text: &'a mut String,
}

impl Picture<'_> {
    fn write(&mut self, title: &[&str]) {
        let omissions = self.graph.omissions.iter().map(String::as_str);
        let label = left_aligned(title.iter().copied().chain(omissions));
        self.line(1, &format!("subgraph cluster_{} {{", self.prefix));
        self.line(2, &format!(r##"graph [label="{label}", color="#d1d9e0"];"##));
        self.contents(None, 2);
        for edge in &self.graph.edges {
            let (prefix, Edge { from, to, .. }) = (&self.prefix, edge);
            self.line(2, &format!("{prefix}_{from} -> {prefix}_{to}{};", edge_attributes(edge)));
        }
        self.line(1, "}");
    }

    /// A region's nodes and inner regions. A graph's regions nest only a few deep.
    fn contents(&mut self, region: Option<usize>, indent: usize) {
        let graph = self.graph;
        for (place, node) in graph.nodes.iter().enumerate().filter(|it| it.1.region == region) {
            self.line(indent, &format!("{}_{place} [{}];", self.prefix, node_attributes(node)));
        }
        for (place, inner) in graph.regions.iter().enumerate().filter(|it| it.1.parent == region) {
            let label = left_aligned(results(&self.forest.loops[inner.id]));
            let look = r##"color="#8fb4e0", bgcolor="#3b82f614""##;
            self.line(indent, &format!("subgraph cluster_{}_{place} {{", self.prefix));
            self.line(indent + 1, &format!(r#"graph [label="{label}", {look}];"#));
            self.contents(Some(place), indent + 1);
            self.line(indent, "}");
        }
    }

    fn line(&mut self, indent: usize, line: &str) {
        let _ = writeln!(self.text, "{:1$}{line}", "", 2 * indent);
    }
}

fn results(&Loop { report, .. }: &Loop<'_>) -> Vec<String> {
    let at = report.location.as_ref().map(|it| format!(" at {}:{}", it.file, it.line));
    let mut lines = vec![
        format!("loop {}{}", report.header, at.unwrap_or_default()),
        format!("backedges: {}", findings::backedges(report).text),
    ];
    let phis = report.phis.iter().take(MOST_PHIS).map(findings::phi);
    lines.extend(phis.map(|phi| {
        let kind = phi.term.trim_start_matches("phi:");
        format!("{}: {kind} {}", phi.subject, phi.text).trim_end().to_owned()
    }));
    if report.phis.len() > MOST_PHIS {
        lines.push(format!("and {} more", report.phis.len() - MOST_PHIS));
    }
    lines
}

fn node_attributes(Node { role, name, caption, .. }: &Node) -> String {
    let look = match role {
        Role::Block => "",
        Role::Header => r##", color="#1a63c7", penwidth=2"##,
        Role::Folded => r##", color="#1a63c7", peripheries=2"##,
        Role::Entering | Role::Exit | Role::Rest => r#", style="rounded,dashed""#,
    };
    let separator = if caption.is_empty() { "" } else { "\\n" };
    format!(r#"label="{}{separator}{}"{look}"#, escape(name), escape(caption))
}

fn edge_attributes(Edge { from, to, outcomes, is_backedge, counters, .. }: &Edge) -> String {
    let mut label = outcomes.join(",");
    let mut attributes = Vec::new();
    if !counters.is_empty() {
        label = format!("{label} advances {}", counters.join(", "));
        attributes.push(r##"class=predicate, color="#c2410c", fontcolor="#c2410c", penwidth=2.5"##);
    } else if *is_backedge {
        attributes.push(r##"class=backedge, color="#1a63c7", penwidth=1.5"##);
    }
    attributes.extend(is_backedge.then_some("style=dashed"));
    // Left to itself, Graphviz may break a cycle at a forward edge.
    attributes.extend((to <= from).then_some("constraint=false"));
    let label = (!label.is_empty()).then(|| format!(r#"label=" {}""#, escape(label.trim_start())));
    attributes.extend(label.as_deref());
    if attributes.is_empty() { String::new() } else { format!(" [{}]", attributes.join(", ")) }
}

fn left_aligned(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    lines.into_iter().map(|line| escape(&clip(line.as_ref(), LONGEST_LINE)) + "\\l").collect()
}

/// Printable text for a quoted label, in which Graphviz expands `\N` and `&amp;`.
fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
