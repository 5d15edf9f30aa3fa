// The list of the loops that match the filter.

const ROWS_AT_A_TIME = 200;

let matching = loops;
let isMatching = new Set(loops);
let rowsShown = 0;
/** @type {Loop | undefined} */
let openLoop;

/** @param {string} filter */
function applyFilter(filter) {
  const terms = termsOf(filter);
  const tests = terms.map(testFor);
  matching = loops.filter((loop) => tests.every((test) => test(loop)));
  isMatching = new Set(matching);
  const all = counted(loops.length, "loop");
  byId("matches").textContent = terms.length ? `${figure(matching.length)} of ${all}` : all;
  byId("advice").textContent = terms.map(adviceOn).filter(Boolean).join(" ");
  for (const bar of byId("summary").querySelectorAll(".bar")) {
    bar.setAttribute("aria-pressed", `${terms.includes(bar.getAttribute("data-tag") ?? "")}`);
  }
  listFrom(0);
}

/** @param {number} start */
function listFrom(start) {
  const list = byId("list");
  list.replaceChildren();
  list.scrollTop = 0;
  if (start) {
    const button = html("button", { ...STOP, type: "button", class: "more" }, `${figure(start)} earlier`);
    button.onclick = () => {
      listFrom(Math.max(0, start - ROWS_AT_A_TIME));
      rowOf(matching[start - 1])?.focus();
    };
    list.append(button);
  }
  rowsShown = start;
  showMoreRows();
  enterAt(list, openLoop && rowOf(openLoop));
}

function showMoreRows() {
  const list = byId("list");
  list.querySelector(".more.later")?.remove();
  const end = Math.min(matching.length, rowsShown + ROWS_AT_A_TIME);
  for (; rowsShown < end; rowsShown++) {
    const loop = matching[rowsShown];
    if (loop.function !== matching[rowsShown - 1]?.function || !list.querySelector("h4")) {
      const module = corpus.modules > 1 && html("small", { title: loop.module }, fileName(loop.module));
      list.append(html("h4", {}, html("span", { title: functionName(loop) }, functionName(loop)), module));
    }
    list.append(listRow(loop));
  }
  if (end < matching.length) {
    const button = html("button", { ...STOP, type: "button", class: "more later" }, `${figure(matching.length - end)} more`);
    button.onclick = () => {
      showMoreRows();
      rowOf(matching[end])?.focus();
    };
    list.append(button);
  }
}

/** @param {Loop} loop */
const rowOf = (loop) => /** @type {HTMLElement | null} */ (byId("list").querySelector(`[data-loop="${loop.index}"]`));

/**
 * A row is indented only under loops that hold it. One whose parent the filter hides says its depth.
 * @param {Loop} loop
 */
function listRow(loop) {
  let level = 0;
  for (let outer = loop.parent; outer; outer = outer.parent) level += +isMatching.has(outer);
  const isBounded = loop.tags.includes("count:bounded");
  const count = loop.count ?? (isBounded ? "bounded" : "unknown");
  const attributes = { ...STOP, ...linkTo(loop), style: `--level: ${Math.min(level, 8)}` };
  return html("a", { ...attributes, "aria-current": `${loop === openLoop}` },
    html("span", { class: "name", title: loop.header }, loop.header),
    loop.at && html("small", { title: loop.at.join(":") }, `:${loop.at[1]}`),
    level < loop.depth - 1 && html("small", {}, `depth ${loop.depth}`),
    loop.tags.includes("phi:conditional_counter") && html("span", { class: "counter", title: "Has a conditional counter" }, "●"),
    html("span", { class: `count ${loop.count ? "known" : "faint"}`, title: `Backedges: ${count}` }, count));
}

/**
 * Shows which row is the open loop's.
 * @param {Loop | undefined} loop
 */
function markRow(loop) {
  const list = byId("list");
  list.querySelector("[aria-current=true]")?.setAttribute("aria-current", "false");
  if (!loop || !isMatching.has(loop)) return;
  if (!rowOf(loop)) listFrom(Math.max(0, matching.indexOf(loop) - 10));
  const row = rowOf(loop);
  row?.setAttribute("aria-current", "true");
  enterAt(list, row);
  const top = row?.offsetTop ?? list.scrollTop;
  if (top < list.scrollTop || top > list.scrollTop + list.clientHeight - 30) list.scrollTop = top - list.clientHeight / 2;
}

/**
 * The loop of the list after the open one, or before it. The open one need not be in the list.
 * @param {number} step
 */
function neighbour(step) {
  const here = openLoop?.index ?? -1;
  return step > 0 ? matching.find((loop) => loop.index > here) : matching.findLast((loop) => loop.index < here);
}
