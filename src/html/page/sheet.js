// Shows one loop: its heading, and the panels for its results, graph, source lines and IR.

const MOST_ANCESTORS = 4;

/** @param {Loop} loop */
function showSheet(loop) {
  const sheet = sheetOf(loop.index);
  const main = byId("sheet");
  main.replaceChildren(heading(loop));
  if (!sheet) {
    main.append(notice("The page has no room for this loop's picture. To see it, analyse its module alone, or add --function."));
    return;
  }
  const view = viewOf(loop, sheet);
  const { graph, marks } = sheet;
  const missing = view.sheets.filter((it) => !it).length;
  const omissions = [...graph.omissions];
  if (missing) omissions.push(`The page has no room for the IR of ${counted(missing, "inner loop")}.`);
  const drawing = html("div", { class: "drawing" }, drawGraph(loop, graph, new Set(marks.map((it) => it.node))));
  const zoom = html("button", { class: "zoom", type: "button", "aria-pressed": "false" }, "Full size");
  zoom.onclick = () => {
    zoom.setAttribute("aria-pressed", `${drawing.classList.toggle("full-size")}`);
    centreHeader(drawing);
  };
  const source = sourceRows(view);
  const home = loop.at && html("span", { class: "legend" }, `Plain numbers are lines of ${fileName(loop.at[0])}`);
  const panels = html("div", { class: "panels" },
    panel("results", "Results", resultRows(view)),
    panel("picture", "Control flow", drawing, ...drawLegend(graph), zoom),
    source.length > 0 && panel("source", "Source", fill(html("div", { class: "code" }), {}, source)),
    panel("ir", "IR", fill(html("div", { class: "code" }), {}, irBlocks(view)), home));
  fill(main, {}, [omissions.length > 0 && notice(omissions.join(" ")), panels]);
  connect(panels);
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

/** @type {(name: string, title: string, body: Element, ...controls: Child[]) => Element} */
const panel = (name, title, body, ...controls) =>
  html("section", { class: `panel ${name}`, "aria-label": title }, html("h3", {}, html("span", {}, title), ...controls), roving(body));

/** @param {Loop} loop */
function heading(loop) {
  const path = [html("strong", {}, `loop ${loop.header}`)];
  for (let outer = loop.parent; outer; outer = outer.parent) {
    if (path.length > MOST_ANCESTORS) {
      path.unshift(html("span", {}, "…"));
      break;
    }
    path.unshift(html("a", linkTo(outer), outer.header));
  }
  const facts = [`depth ${loop.depth}`, counted(loop.blocks, "block"), loop.at?.join(":"), loop.module];
  if (loop.at?.[0] === loop.module) facts.pop();
  if (loop.function.demangled) facts.push(loop.function.name);
  const back = html("button", { type: "button", class: "to-list" }, "↑ Loops");
  back.onclick = () => focusIn(byId("list"));
  return html("div", { class: "heading" }, back,
    html("h2", {}, html("span", {}, functionName(loop)), ...path),
    html("p", {}, facts.filter(Boolean).join(" · ")));
}
