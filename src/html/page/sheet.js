// Shows one loop: its results, graph, source lines and IR.

const MOST_ANCESTORS = 4;
const MOST_SOURCE_NOTES = 4;
/** The notes that a source line has room for, the most telling first. */
const SOURCE_TOPICS = ["backedges", "phis", "counters", "in memory"];

/** @param {Loop} loop */
function showSheet(loop) {
  const sheet = sheetOf(loop.index);
  const main = byId("sheet");
  main.replaceChildren(heading(loop));
  if (!sheet) {
    main.append(notice("The page has no room for this loop's picture. To see it, analyse its module alone, or add --function."));
    return;
  }
  const { graph } = sheet;
  const sheets = graph.regions.map((it, place) => (place ? sheetOf(loop.base + it.loop) : sheet));
  const missing = sheets.filter((it) => !it).length;
  const omissions = [...graph.omissions];
  if (missing) omissions.push(`The page has no room for the IR of ${counted(missing, "inner loop")}.`);
  const drawing = html("div", { class: "drawing" }, drawGraph(loop, graph));
  const zoom = html("button", { class: "zoom", type: "button", "aria-pressed": "false" }, "Full size");
  zoom.onclick = () => {
    zoom.setAttribute("aria-pressed", `${drawing.classList.toggle("full-size")}`);
    centreHeader(drawing);
  };
  const source = sourceRows(loop, graph, sheets);
  const columns = html("div", { class: "columns" },
    panel("picture", "Control flow", drawing, ...drawLegend(graph), zoom),
    html("div", { class: "texts" },
      panel("results", "Results", resultRows(sheet.findings)),
      source.length > 0 && panel("source", "Source", fill(html("div", { class: "code" }), {}, source)),
      panel("ir", "IR", fill(html("div", { class: "code" }), {}, irBlocks(graph, sheets)))));
  fill(main, {}, [omissions.length > 0 && notice(omissions.join(" ")), columns]);
  connect(columns);
  centreHeader(drawing);
}

/**
 * Scrolls a graph that is wider than its panel.
 * @param {Element} drawing
 */
function centreHeader(drawing) {
  const [frame, header] = [drawing, drawing.querySelector(".header") ?? drawing].map((it) => it.getBoundingClientRect());
  drawing.scrollLeft += header.x + header.width / 2 - frame.x - frame.width / 2;
}

/** @type {(name: string, title: string, body: Element, ...controls: Element[]) => Element} */
const panel = (name, title, body, ...controls) =>
  html("section", { class: `panel ${name}` }, html("h3", {}, html("span", {}, title), ...controls), body);

/** @param {Loop} loop */
function heading(loop) {
  const path = [html("strong", {}, `loop ${loop.header}`)];
  for (let outer = loop.parent; outer; outer = outer.parent) {
    if (path.length > MOST_ANCESTORS) {
      path.unshift(html("span", {}, "…"));
      break;
    }
    path.unshift(html("a", linkTo(outer.index), outer.header));
  }
  const facts = [`depth ${loop.depth}`, counted(loop.blocks, "block"), loop.at?.join(":"), loop.module];
  if (loop.at?.[0] === loop.module) facts.pop();
  if (loop.function.demangled) facts.push(loop.function.name);
  return html("div", { class: "heading" },
    html("h2", {}, html("span", {}, functionName(loop)), ...path),
    html("p", {}, facts.filter(Boolean).join(" · ")));
}

/** @param {Finding[]} findings */
function resultRows(findings) {
  const cells = findings.flatMap(({ topic, subject, text, tone }, place) => [
    html("span", { class: "topic" }, topic !== findings[place - 1]?.topic && topic),
    subject && html("span", { class: "value", "data-value": subject }, subject),
    html("span", { class: `${tone}${subject ? "" : " whole"}` }, text),
  ]);
  return fill(html("div", { class: "findings" }), {}, cells);
}

/** @type {(finding: Finding, prefix: string) => Element} */
const note = ({ tone, text }, prefix) => html("span", { class: `note ${tone}` }, prefix + text);

/** @param {Place} place */
const placeKey = ([file, line]) => `${line}:${file}`;

/**
 * Each block that the graph draws. A block is listed in the sheet of its innermost loop.
 * @type {(graph: Graph, sheets: (Sheet | undefined)[]) => Child[]}
 */
function irBlocks(graph, sheets) {
  const unlisted = sheets.map((sheet) => sheet?.blocks.values());
  const levels = [0];
  graph.regions.forEach(({ parent }, place) => (levels[place] = parent === null ? 0 : levels[parent] + 1));
  return graph.nodes.map(({ role, region, name, caption }, place) => {
    if (region === undefined) return undefined;
    const attributes = { class: "listed", "data-node": place, style: `--level: ${levels[region]}` };
    /** @type {Block | undefined} */
    const block = role === "header" || role === "block" ? unlisted[region]?.next().value : undefined;
    if (!block) return html("div", attributes, row("", html("span", { class: "faint" }, `${name} ${caption}`)));
    const label = html("span", { class: `label ${role}` }, `${block.name.slice(1)}:`);
    return html("div", attributes, row("", label), ...block.lines.map(irRow));
  });
}

/** @type {(gutter: string, ...children: Child[]) => HTMLElement} */
const row = (gutter, ...children) =>
  html("div", { class: "row" }, html("span", { class: "gutter" }, gutter), html("span", { class: "text" }, ...children));

/** @param {Line} line */
function irRow({ text, at, notes = [], omitted }) {
  if (omitted) return row("", html("span", { class: "faint" }, `  ${counted(omitted, "instruction")} left out`));
  const element = row(`${at?.[1] ?? ""}`, html("span", {}, "  ", ...highlight(text)), ...notes.map((it) => note(it, "")));
  return at ? fill(element, { "data-place": placeKey(at) }, []) : element;
}

/**
 * Marks an instruction's names and its opcode.
 * @param {string} text
 */
function highlight(text) {
  const pieces = text.split(/([%@](?:"[^"]*"|[-\w.$]+(?:#\d+)?))/);
  const opcodePiece = pieces[0] ? 0 : 2;
  return pieces.flatMap((piece, place) => {
    if (place % 2) return [html("span", { class: "value", "data-value": piece }, piece)];
    const [, before, opcode, after] = (place === opcodePiece && piece.match(/^( = |)((?:\w*tail )?\w+)(.*)/s)) || [];
    return opcode ? [before, html("b", {}, opcode), after] : [piece];
  });
}

/**
 * The notes for each source line. A loop's own line has its count and its phis. A line with
 * nothing better has the last recurrence that it computes, which is mostly an address.
 * @type {(loop: Loop, graph: Graph, sheets: (Sheet | undefined)[]) => Map<string, Finding[]>}
 */
function notesByLine(loop, graph, sheets) {
  /** @type {Map<string, Finding[]>[]} */
  const [notes, lastEvolutions] = [new Map(), new Map()];
  /** @type {(at: Place | undefined, findings: Finding[]) => void} */
  const add = (at, findings) => {
    if (at) notes.set(placeKey(at), [...(notes.get(placeKey(at)) ?? []), ...findings]);
  };
  sheets.forEach((sheet, place) => {
    if (!sheet) return;
    const isOfLoop = (/** @type {Finding} */ { topic }) => topic === "backedges" || topic === "phis";
    add(loops[loop.base + graph.regions[place].loop].at, sheet.findings.filter(isOfLoop));
    for (const line of sheet.blocks.flatMap((block) => block.lines)) {
      const own = line.notes?.filter((it) => it.subject && SOURCE_TOPICS.includes(it.topic) && !isOfLoop(it));
      if (own) add(line.at, own);
      const evolution = line.notes?.find(({ topic, subject }) => subject && topic === "evolutions");
      if (line.at && evolution) lastEvolutions.set(placeKey(line.at), [evolution]);
    }
  });
  return new Map([...lastEvolutions, ...[...notes].filter(([, findings]) => findings.length)]);
}

/** @type {(loop: Loop, graph: Graph, sheets: (Sheet | undefined)[]) => Element[]} */
function sourceRows(loop, graph, sheets) {
  /** @type {Map<string, Record<string, string>>} */
  const files = new Map(loop.at ? [[loop.at[0], {}]] : []);
  for (const [file, lines] of sheets.flatMap((sheet) => Object.entries(sheet?.source ?? {}))) {
    files.set(file, { ...files.get(file), ...lines });
  }
  const notes = notesByLine(loop, graph, sheets);
  return [...files].flatMap(([file, lines]) => {
    const texts = Object.values(lines).filter(Boolean);
    const indent = texts.reduce((least, text) => Math.min(least, text.search(/\S/)), Infinity);
    const rows = Object.entries(lines).map(([number, text]) => {
      const key = placeKey([file, +number]);
      const element = row(number, html("span", {}, text.slice(indent) || " "), sourceNotes(notes.get(key) ?? []));
      element.classList.toggle("after-gap", !(+number - 1 in lines));
      return fill(element, { "data-place": key }, []);
    });
    return [html("div", { class: "file" }, file, !rows.length && " is not at hand"), ...rows];
  });
}

/** @param {Finding[]} findings */
function sourceNotes(findings) {
  findings.sort((a, b) => SOURCE_TOPICS.indexOf(a.topic) - SOURCE_TOPICS.indexOf(b.topic));
  const shown = findings.map((it) => note(it, `${it.subject || it.topic}: `));
  if (shown.length > MOST_SOURCE_NOTES) {
    const others = shown.splice(MOST_SOURCE_NOTES - 1).length;
    shown.push(html("span", { class: "note plain" }, `${others} more`));
  }
  return html("span", { class: "notes" }, ...shown);
}

/**
 * Pointing at a block, value or source line lights it up everywhere. A click on a node shows its IR.
 * @param {HTMLElement} columns
 */
function connect(columns) {
  /** @type {(event: Event, name: string) => string | null | undefined} */
  const pointedAt = ({ target }, name) =>
    target instanceof Element ? target.closest(`[data-${name}]`)?.getAttribute(`data-${name}`) : null;
  /** @param {Event} event */
  const light = (event) => {
    for (const element of columns.querySelectorAll(".lit")) element.classList.remove("lit");
    for (const [name, ...others] of [["node", "from", "to"], ["value"], ["place"]]) {
      const key = event.type === "mouseover" && pointedAt(event, name);
      if (!key) continue;
      const selector = [name, ...others].map((it) => `[data-${it}="${CSS.escape(key)}"]`).join();
      for (const element of columns.querySelectorAll(selector)) element.classList.add("lit");
    }
  };
  columns.addEventListener("mouseover", light);
  columns.addEventListener("mouseleave", light);
  columns.querySelector(".drawing")?.addEventListener("click", (event) => {
    columns.querySelector(`.listed[data-node="${pointedAt(event, "node")}"]`)?.scrollIntoView({ block: "center" });
  });
}
