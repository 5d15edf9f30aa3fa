// Draws a graph that has been laid out.

const CORNER_RADIUS = 9;
const ARROW_LENGTH = 7;

/** The kinds of edge, in the order in which they are painted, with their names in the legend. */
const EDGE_KINDS = { forward: "", retreating: "irreducible", back: "backedge", predicate: "advances a counter" };

/** @typedef {keyof typeof EDGE_KINDS} EdgeKind */

for (const kind of Object.keys(EDGE_KINDS)) {
  const geometry = { markerWidth: 8, markerHeight: 8, refX: 7, refY: 4, markerUnits: "userSpaceOnUse" };
  const head = svg("path", { d: "M0 0.5L8 4L0 7.5z", class: `arrowhead ${kind}` });
  byId("arrowheads").firstElementChild?.append(svg("marker", { id: kind, orient: "auto", ...geometry }, head));
}

/** @type {(edge: Edge) => EdgeKind} */
const kindOf = (edge) =>
  edge.counters ? "predicate" : edge.back ? "back" : edge.to <= edge.from ? "retreating" : "forward";

/** @type {(loop: Loop, graph: Graph, culprits: Set<number | null>) => Element} */
function drawGraph(loop, graph, culprits) {
  const { whole, regions, nodes, edges } = layOut(graph);
  const [width, height] = [Math.ceil(whole.width), Math.ceil(whole.height)];
  const drawing = svg("svg", { class: "graph", viewBox: `0 0 ${width} ${height}`, width, height });
  drawing.setAttribute("style", `--width: ${width}px`);
  drawing.setAttribute("aria-label", `The control-flow graph of loop ${loop.header}`);
  graph.regions.forEach((it, place) => drawing.append(drawRegion(loop.base + it.loop, regions[place])));
  for (const kind of Object.keys(EDGE_KINDS)) {
    graph.edges.forEach((edge, place) => kindOf(edge) === kind && drawing.append(drawEdge(edge, edges[place])));
  }
  graph.nodes.forEach((node, place) => drawing.append(drawNode(loop, node, place, nodes[place])));
  graph.nodes.forEach((_, place) => culprits.has(place) && markCulprit(drawing, place, nodes[place]));
  graph.edges.forEach((edge, place) => {
    const isSwitch = graph.edges.filter((other) => other.from === edge.from).length > 2;
    fill(drawing, {}, [labelEdge(edge, edges[place], isSwitch)]);
  });
  return drawing;
}

/** @type {(index: number, rectangle: Rectangle) => Element} */
function drawRegion(index, { x, y, width, height }) {
  const loop = loops[index];
  const label = loop && svg("a", { ...linkTo(loop), ...STOP },
    svg("title", {}, `Open loop ${loop.header}`),
    svg("text", { x: x + 8, y: y + 15 }, `depth ${loop.depth}`));
  return svg("g", { class: "region" }, svg("rect", { x, y, width, height, rx: 10 }), label);
}

/** @type {(loop: Loop, node: Vertex, place: number, rectangle: Rectangle) => Element} */
function drawNode(loop, { role, name, title, caption, loop: folded }, place, { x, y, width, height }) {
  const opens = folded !== undefined && loop.base + folded < loops.length;
  const attributes = { ...STOP, class: `node ${role}`, "data-node": place, ...(opens && linkTo(loops[loop.base + folded])) };
  return svg(opens ? "a" : "g", attributes,
    svg("rect", { x, y, width, height, rx: 5 }),
    svg("text", { x: x + width / 2, y: y + 17 }, name),
    caption && svg("text", { class: "caption", x: x + width / 2, y: y + 31 }, caption),
    title && svg("title", {}, title));
}

/** @type {(drawing: Element, place: number, rectangle: Rectangle) => void} */
function markCulprit(drawing, place, { x, y, width }) {
  drawing.querySelector(`.node[data-node="${place}"]`)?.classList.add("culprit");
  drawing.append(svg("g", { class: "badge" },
    svg("title", {}, "Holds a culprit"), svg("circle", { cx: x + width, cy: y, r: 7 }), svg("text", { x: x + width, y: y + 4 }, "!")));
}

/** @type {(edge: Edge, points: Point[]) => Element} */
function drawEdge(edge, points) {
  const kind = kindOf(edge);
  const look = { class: `edge ${kind}${edge.back ? " back" : ""}`, "marker-end": `url(#${kind})` };
  return svg("path", { d: pathThrough(points), "data-from": edge.from, "data-to": edge.to, ...look });
}

/**
 * A label lies on its edge's first step. A switch's lies further on, where the edges have fanned out.
 * @type {(edge: Edge, points: Point[], isSwitch: boolean) => Child}
 */
function labelEdge({ outcomes, counters }, [, [fromX, fromY], [toX, toY]], isSwitch) {
  const text = [outcomes?.join(","), counters?.join(", ")].filter(Boolean).join(": ");
  if (!text) return undefined;
  const t = isSwitch ? 0.72 : counters ? 0.45 : 0.36;
  const x = fromX + (toX - fromX) * t * t * (3 - 2 * t);
  const y = fromY + (toY - ARROW_LENGTH - fromY) * t * (1.5 - 1.5 * t + t * t);
  const width = textWidth(text) * CHARACTER_WIDTH * 0.85 + 6;
  return svg("g", { class: `edge-label ${counters ? "predicate" : "forward"}` },
    svg("rect", { x: x - width / 2, y: y - 6, width, height: 12, rx: 6 }),
    svg("text", { x, y: y + 3.5 }, text));
}

/**
 * A slanting step is an S that starts and ends vertically. A right angle is rounded.
 * @param {Point[]} all
 */
function pathThrough(all) {
  /** @type {(a: Point, b: Point) => number} */
  const length = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
  /** @type {(a: Point, b: Point, distance: number) => Point} */
  const towards = (a, b, distance) => {
    const share = Math.min(distance / length(a, b), 0.5);
    return [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];
  };
  const points = all.filter((point, place) => !place || length(point, all[place - 1]) > 0.01);
  let path = `M${points[0]}`;
  for (let place = 1; place < points.length; place++) {
    const [from, to, next] = points.slice(place - 1);
    if (Math.abs(from[0] - to[0]) > 0.01 && from[1] !== to[1]) {
      const straight = next ? 0 : ARROW_LENGTH;
      const middle = (from[1] + to[1] - straight) / 2;
      path += `C${from[0]},${middle} ${to[0]},${middle} ${to[0]},${to[1] - straight}L${to}`;
    } else if (next && (from[1] === to[1]) !== (to[1] === next[1])) {
      path += `L${towards(to, from, CORNER_RADIUS)}Q${to} ${towards(to, next, CORNER_RADIUS)}`;
    } else {
      path += `L${to}`;
    }
  }
  return path;
}

/**
 * Explains the kinds of edge that a graph has.
 * @param {Graph} graph
 */
function drawLegend(graph) {
  const kinds = new Set(graph.edges.map(kindOf));
  const named = Object.entries(EDGE_KINDS).filter(([kind, name]) => name && kinds.has(/** @type {EdgeKind} */ (kind)));
  return named.map(([kind, name]) => {
    const sample = svg("svg", { width: 22, height: 8 }, svg("path", { d: "M0 4H22", class: `edge ${kind}` }));
    return html("span", { class: "legend" }, sample, name);
  });
}
