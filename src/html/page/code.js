// The panels of text: a loop's results, its source lines and its IR.

const MOST_FINDINGS = 12;
const MOST_INSTRUCTIONS = 100;
const MOST_NOTES = 4;
/** How many loops around the open one add their notes to its IR. */
const MOST_NOTING_ANCESTORS = 8;
/** The notes that a source line has room for, the most telling first. */
const SOURCE_TOPICS = ["backedges", "phis", "counters", "in memory"];

/**
 * @typedef {object} View An open loop.
 * @property {Loop} loop
 * @property {Sheet} sheet
 * @property {(Sheet | undefined)[]} sheets One for each region of its graph.
 * @property {Map<string, string>} variables
 * @property {Map<string, Finding[]>} notes By the name of the value that they are about.
 */

/** @type {(loop: Loop, sheet: Sheet) => View} */
function viewOf(loop, sheet) {
  const sheets = sheet.graph.regions.map((it, place) => (place ? sheetOf(loop.base + it.loop) : sheet));
  // What an inner loop says of a value comes first.
  const noting = sheets.toReversed();
  for (let outer = loop.parent; outer && loop.depth - outer.depth <= MOST_NOTING_ANCESTORS; outer = outer.parent) {
    noting.push(sheetOf(outer.index));
  }
  const findings = noting.flatMap((it) => it?.findings ?? []);
  const variables = new Map(noting.flatMap((it) => Object.entries(it?.variables ?? {})));
  return { loop, sheet, sheets, variables, notes: groupedBy(findings, (it) => it.subject ?? "") };
}

/** @type {<T>(items: T[], keyOf: (item: T) => string) => Map<string, T[]>} */
function groupedBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
  return groups;
}

/**
 * Marks each name in a text, and puts the source's own after it.
 * @type {(view: View, text: string) => Child[]}
 */
const withNames = ({ variables }, text) =>
  text.split(NAME).flatMap((piece, place) => (place % 2 === 0 ? [piece] : [
    html("span", { class: "value", "data-value": piece }, piece),
    variables.has(piece) && html("small", { class: "variable", title: "Its name in the source" }, variables.get(piece)),
  ]));

// ---- Results

/** @param {View} view */
function resultRows(view) {
  const { findings, marks } = view.sheet;
  const rows = findings.map(({ topic, subject, term, text, tone, proof }, place) => {
    const names = subject ? [subject] : marks.filter((it) => it.finding === place).map(nameOf);
    const isBlame = !subject && names.length > 0;
    const word = term && explained(term, tone === "hint" ? "hint" : wordOf(term));
    return html("div", { ...STOP, class: "finding", "data-names": JSON.stringify(names), "data-topic": topic },
      html("span", { class: "topic" }, topic !== findings[place - 1]?.topic && explained(topic, topic)),
      subject && html("span", {}, ...withNames(view, subject)),
      html("span", { class: `${tone}${subject ? "" : " whole"}${isBlame ? " blame" : ""}` },
        word, word && (subject ? " " : ": "), ...startOf(text, (it) => withNames(view, it)),
        isBlame && term && html("small", { class: "meaning" }, meaningOf(term)),
        proof && unfolder(" why?", () => [html("pre", { class: "proof" }, proof)])));
  });
  const topics = groupedBy(rows, (row) => row.dataset.topic ?? "");
  return fill(html("div", { class: "findings" }), {}, [...topics.values()].flatMap((it) => firstOf(it, MOST_FINDINGS)));
}

// ---- Rows of code

/** @type {(gutter: string, attributes: Record<string, string | number>, ...children: Child[]) => HTMLElement} */
const row = (gutter, attributes, ...children) =>
  html("div", { ...STOP, class: "row", ...attributes },
    html("span", { class: "gutter" }, gutter), html("span", { class: "text" }, ...children));

/** @type {(view: View, finding: Finding, prefix: string) => Element} */
const note = (view, { term, tone, text }, prefix) =>
  html("span", { class: `note ${tone}` },
    ...startOf([prefix + (term ? wordOf(term) : ""), text].join(term && text ? " " : ""), (it) => withNames(view, it)));

/**
 * Marks a row as a culprit's, and gives the notes that say of what.
 * @type {(view: View, element: Element, marks: Mark[]) => Element[]}
 */
function blame({ sheet }, element, marks) {
  element.classList.toggle("culprit", marks.length > 0);
  const findings = new Set(marks.map((it) => sheet.findings[it.finding]));
  return [...findings].map(({ topic, term = "" }) =>
    html("span", { class: "note blame" }, `${topic}: `, explained(term, wordOf(term))));
}

/** @type {(element: HTMLElement, notes: Element[]) => HTMLElement} */
function annotated(element, notes) {
  if (notes.length) element.lastElementChild?.append(html("span", { class: "notes" }, ...firstOf(notes, MOST_NOTES)));
  return element;
}

// ---- The IR

/**
 * Each block that the graph draws. A block is listed in the sheet of its innermost loop.
 * @param {View} view
 */
function irBlocks(view) {
  const { graph, marks } = view.sheet;
  const unlisted = view.sheets.map((sheet) => sheet?.blocks.values());
  const levels = [0];
  graph.regions.forEach(({ parent }, place) => (levels[place] = parent === null ? 0 : levels[parent] + 1));
  return graph.nodes.map(({ role, region, name, caption }, place) => {
    if (region === undefined) return undefined;
    /** @type {Block | undefined} */
    const block = role === "header" || role === "block" ? unlisted[region]?.next().value : undefined;
    const title = block ? html("span", { class: `label ${role}` }, `${block.name.slice(1)}:`)
      : html("span", { class: "faint" }, `${name} ${caption}`);
    const label = row("", { class: "row opening", "data-name": block?.name ?? name }, title);
    annotated(label, blame(view, label, marks.filter((it) => it.node === place && !it.text)));
    // A culprit is listed even where its block is not.
    const listed = new Set(block?.lines.map(nameOf));
    const strays = marks.filter((it) => it.node === place && it.text && !listed.has(nameOf(it)) && listed.add(nameOf(it)));
    const rows = [...(block?.lines ?? []), ...strays].map((line) => irRow(view, line));
    const isFoldable = !rows.slice(MOST_INSTRUCTIONS - 1).some((it) => it.classList.contains("culprit"));
    const attributes = { class: "listed", "data-node": place, style: `--level: ${levels[region]}` };
    return fill(html("div", attributes, label), {}, isFoldable ? firstOf(rows, MOST_INSTRUCTIONS) : rows);
  });
}

/** @type {(view: View, line: Line) => HTMLElement} */
function irRow(view, line) {
  const { text, at, from, omitted } = line;
  if (omitted) return row("", {}, html("span", { class: "faint" }, `  ${counted(omitted, "instruction")} left out`));
  const name = nameOf(line);
  const gutter = !at ? "" : at[0] === view.loop.at?.[0] ? `${at[1]}` : `${fileName(at[0])}:${at[1]}`;
  const [, before = "", opcode, after = text] = text.match(/^(%(?:"[^"]*"|\S+) = |)((?:\w*tail )?\w+)(.*)/s) ?? [];
  const element = row(gutter, { "data-name": name, ...(at && { "data-place": placeKey(at) }) },
    html("span", {}, "  ", ...withNames(view, before), html("b", {}, opcode), ...startOf(after, (it) => withNames(view, it))));
  if (at) element.firstElementChild?.setAttribute("title", `${at.join(":")}${from ? `, inlined from ${from}` : ""}`);
  const blames = blame(view, element, view.sheet.marks.filter((it) => nameOf(it) === name));
  return annotated(element, [...blames, ...(view.notes.get(name) ?? []).map((it) => note(view, it, ""))]);
}

// ---- The source

/**
 * The notes for each source line. A loop's own line has its count and its phis. A line with
 * nothing better has the last recurrence that it computes, which is mostly an address.
 * @param {View} view
 */
function notesByLine({ loop, sheet: { graph }, sheets, notes }) {
  /** @type {[string, Finding][][]} */
  const [placed, evolutions] = [[], []];
  /** @param {Finding} finding */
  const isOfLoop = ({ topic, subject, term }) => (topic === "backedges" && !term) || (topic === "phis" && !!subject);
  sheets.forEach((sheet, place) => {
    const start = loops[loop.base + graph.regions[place].loop]?.at;
    for (const finding of sheet?.findings ?? []) if (start && isOfLoop(finding)) placed.push([placeKey(start), finding]);
    for (const line of sheet?.blocks.flatMap((block) => block.lines) ?? []) {
      for (const finding of (line.at && notes.get(nameOf(line))) || []) {
        const list = finding.topic === "evolutions" ? evolutions : SOURCE_TOPICS.includes(finding.topic) && placed;
        if (list && line.at && !isOfLoop(finding)) list.push([placeKey(line.at), finding]);
      }
    }
  });
  placed.sort(([, a], [, b]) => SOURCE_TOPICS.indexOf(a.topic) - SOURCE_TOPICS.indexOf(b.topic));
  return new Map([...groupedBy([...new Map(evolutions)], ([key]) => key), ...groupedBy(placed, ([key]) => key)]);
}

/** @param {View} view */
function sourceRows(view) {
  const { loop, sheet, sheets } = view;
  /** @type {Map<string, Record<string, string>>} */
  const files = new Map(loop.at ? [[loop.at[0], {}]] : []);
  for (const [file, lines] of sheets.flatMap((it) => Object.entries(it?.source ?? {}))) {
    files.set(file, { ...files.get(file), ...lines });
  }
  const notes = notesByLine(view);
  return [...files].flatMap(([file, lines]) => {
    const texts = Object.values(lines).filter(Boolean);
    const indent = texts.reduce((least, text) => Math.min(least, text.search(/\S/)), Infinity);
    const rows = Object.entries(lines).map(([number, text]) => {
      const key = placeKey([file, +number]);
      const element = row(number, { "data-place": key }, html("span", {}, ...startOf(text.slice(indent) || " ", (it) => [it])));
      element.classList.toggle("after-gap", !(+number - 1 in lines));
      const blames = blame(view, element, sheet.marks.filter(({ at }) => at && placeKey(at) === key));
      const others = (notes.get(key) ?? []).map(([, it]) => note(view, it, `${it.subject ?? it.topic}: `));
      return annotated(element, [...blames, ...others]);
    });
    return [html("div", { class: "file" }, file, !rows.length && " is not at hand"), ...rows];
  });
}
