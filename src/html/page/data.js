// The data in the page, and the one way in which it becomes elements: as text.

/**
 * @typedef {[string, number]} Place A file and a line.
 * @typedef {{topic: string, subject?: string, term?: string, text: string, tone: string, proof?: string}} Finding
 * @typedef {{text: string, name?: string, at?: Place, from?: string, omitted?: number}} Line
 * @typedef {Line & {finding: number, node: number | null}} Mark A culprit.
 * @typedef {{name: string, lines: Line[]}} Block
 * @typedef {{role: string, name: string, title?: string, caption: string, region?: number, loop?: number}} Vertex
 * @typedef {{from: number, to: number, outcomes?: string[], back?: true, counters?: string[]}} Edge
 * @typedef {{loop: number, parent: number | null}} Region
 * @typedef {{regions: Region[], nodes: Vertex[], edges: Edge[], omissions: string[]}} Graph
 *
 * @typedef {object} Sheet
 * @property {Finding[]} findings
 * @property {Graph} graph
 * @property {Block[]} blocks
 * @property {Mark[]} marks
 * @property {Record<string, Record<string, string>>} source
 * @property {Record<string, string>} variables
 *
 * @typedef {object} Loop
 * @property {number} index Its place in `loops`.
 * @property {number} base The place of its module's first loop, from which graphs count loops.
 * @property {string} module
 * @property {{name: string, demangled: string | null, paths: string[]}} function
 * @property {Loop | undefined} parent
 * @property {string} header
 * @property {string} id A fingerprint of its source, or of its code.
 * @property {number} depth
 * @property {number} blocks
 * @property {Place} [at]
 * @property {string} [count]
 * @property {string[]} tags
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
const linesOf = (id) => (byId(id).textContent ?? "").split("\n").filter(Boolean);

/**
 * @type {{modules: number, failed: number, functions: number, loops: number,
 *   tally: Record<string, number>, listed: [string, number][],
 *   glossary: {title: string, terms: [string, string][]}[]}}
 */
const corpus = JSON.parse(linesOf("corpus")[0]);
const sheetTexts = linesOf("sheets");
const loops = readLoops();

function readLoops() {
  /** @type {Loop[]} */
  const all = linesOf("entries").map((line) => JSON.parse(line));
  /** @type {Loop[]} */
  const enclosing = [];
  let base = 0;
  for (const [module, count] of corpus.listed) {
    for (let index = base; index < base + count; index++) {
      const loop = Object.assign(all[index], { index, base, module });
      loop.function ??= all[index - 1].function;
      loop.parent = enclosing[loop.depth - 1];
      enclosing[loop.depth] = loop;
    }
    base += count;
  }
  return all;
}

/**
 * @param {number} index
 * @returns {Sheet | undefined} Nothing if the page had no room for it.
 */
const sheetOf = (index) => (index < sheetTexts.length ? JSON.parse(sheetTexts[index]) : undefined);

/** @typedef {Element | string | false | undefined} Child */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: Child[]) => HTMLElement} */
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: Child[]) => Element} */
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS(byId("arrowheads").namespaceURI, tag), attributes, children);

/** @param {number} number */
const figure = (number) => number.toLocaleString("en-US");

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Loop} loop */
const functionName = (loop) => loop.function.demangled ?? loop.function.name;

/** @param {string} path */
const fileName = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @param {string} text */
const notice = (text) => html("p", { class: "notice" }, text);

/** @param {Place} place */
const placeKey = ([file, line]) => `${line}:${file}`;

/** A value, a block or a global. */
const NAME = /([%@](?:"[^"]*"|[-\w.$]+)(?:#\d+)?)/;

/** @param {Line} line */
const nameOf = (line) => line.name ?? line.text.match(NAME)?.[0] ?? "";
