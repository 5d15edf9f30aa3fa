// What the tests' questions may call. They see the page as a reader does: through its elements.

/** @type {string[]} */
const errors = [];
addEventListener("error", (event) => errors.push(event.error.stack));

/**
 * A question's answer as JSON, or whatever has gone wrong in the page.
 * @param {() => Promise<unknown>} question
 */
async function answer(question) {
  const json = JSON.stringify((await question().catch((error) => errors.push(error.stack))) ?? null);
  return errors.join() || json;
}

/** @param {string} type */
const next = (type) => new Promise((resolve) => addEventListener(type, resolve, { once: true }));

const loaded = async () => document.readyState === "complete" || next("load");

/** Goes back, and gives the view that then shows. */
async function back() {
  history.back();
  await next("popstate");
  return shown();
}

/** The open loop's function and header, and the filter. */
const shown = () => [...texts(".heading h2 > :is(span:first-child, strong)"), all("#filter")[0].value].join(" ").trim();

/**
 * The first element that holds some text.
 * @type {(selector: string, text: string) => any}
 */
const holding = (selector, text) => all(selector).find((element) => element.textContent.includes(text));

/** The lit or marked nodes' names, source lines' numbers, and instructions' names. */
const marked = (mark = "lit") => [
  texts(`.graph .${mark} text:not(.caption)`),
  texts(`.source .${mark} > .gutter`),
  all(`.ir .row.${mark}`).map((row) => row.dataset.name),
];

/** @type {(selector: string) => any[]} */
const all = (selector) => [...document.querySelectorAll(selector)];

/** @type {(selector: string) => string[]} */
const texts = (selector) => all(selector).map((element) => element.textContent);

/** @type {(element: Element, type?: string) => void} */
const click = (element, type = "click") => {
  element.dispatchEvent(new MouseEvent(type, { bubbles: true, cancelable: true }));
};

/**
 * Types into the filter, and gives the headers that are then listed.
 * @param {string} text
 */
function filter(text) {
  const [box] = all("#filter");
  box.value = text;
  box.dispatchEvent(new Event("input"));
  return texts("#list .name");
}

/**
 * Opens each listed loop.
 * @type {<T>(question: () => T) => T[]}
 */
const ofEachLoop = (question) => all("#list a").map((link) => (click(link), question()));

/**
 * The notes beside the first row of a panel that holds some text.
 * @type {(panel: string, text: string) => string[]}
 */
const notesBeside = (panel, text) =>
  [...all(`.${panel} .text`).find((row) => row.firstChild.textContent.includes(text)).querySelectorAll(".note")]
    .map((note) => note.textContent);

/** The open graph's edges: both ends' names, and whether each is a backedge and a predicate edge. */
function drawnEdges() {
  const names = all(".graph .node").map((node) => node.querySelector("text").textContent);
  return all(".graph .edge").map(({ dataset, classList }) =>
    [names[dataset.from], names[dataset.to], classList.contains("back"), classList.contains("predicate")]);
}

/** Where the open graph's nodes overlap, its text overflows, or an edge misses its ends or crosses a node. */
function flaws() {
  /** @typedef {{x: number, y: number, width: number, height: number}} Area */
  /** @type {(area: Area, point: {x: number, y: number}, margin: number) => boolean} */
  const holds = ({ x, y, width, height }, point, margin) =>
    point.x > x - margin && point.x < x + width + margin && point.y > y - margin && point.y < y + height + margin;
  /** @type {(a: Area, b: Area) => boolean} */
  const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  /** @type {(outer: Area, inner: Area) => boolean} */
  const encloses = (outer, { x, y, width, height }) =>
    holds(outer, { x, y }, 0) && holds(outer, { x: x + width, y: y + height }, 0);

  const frame = all(".graph")[0].viewBox.baseVal;
  const [nodes, regions] = [".node", ".region"].map((kind) => all(`.graph ${kind} rect`).map((it) => it.getBBox()));
  const found = [];
  for (const [place, node] of all(".graph .node").entries()) {
    const area = nodes[place];
    if (nodes.slice(0, place).some((other) => overlap(other, area))) found.push(`node ${place} overlaps another`);
    if (regions.some((it) => overlap(it, area) && !encloses(it, area))) found.push(`node ${place} straddles a loop`);
    if (!encloses(frame, area)) found.push(`node ${place} is out of the frame`);
    if (node.querySelector("text").getBBox().width > area.width) found.push(`node ${place} is too narrow`);
  }
  for (const edge of all(".graph .edge")) {
    const [{ from, to }, length] = [edge.dataset, edge.getTotalLength()];
    if (!holds(nodes[from], edge.getPointAtLength(0), 1) || !holds(nodes[to], edge.getPointAtLength(length), 1)) {
      found.push(`edge ${from}-${to} misses an end`);
    }
    const points = Array.from({ length: 40 }, (_, step) => edge.getPointAtLength((length * step) / 40));
    if (points.some((point) => !holds(frame, point, 0) || nodes.some((node) => holds(node, point, -1)))) {
      found.push(`edge ${from}-${to} crosses a node or the frame`);
    }
  }
  return found;
}
