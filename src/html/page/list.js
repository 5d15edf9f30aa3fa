// The list of loops and its filter. The address keeps the filter and the open loop.

const ROWS_AT_A_TIME = 200;

const filterBox = /** @type {HTMLInputElement} */ (byId("filter"));
const tagPrefixes = CHARTS.flatMap(([prefixes]) => prefixes);
/** @type {string[]} */
const searchTexts = [];
let matching = loops;
let rowsShown = 0;
/** @type {Loop | undefined} */
let openLoop;

const filterTerms = () => filterBox.value.split(/\s+/).filter((term) => term && term !== "-");

/**
 * A tag must be one of the loop's, and other text must occur in one of its names.
 * @param {string} term
 * @returns {(loop: Loop) => boolean}
 */
function testFor(term) {
  const isNegated = term.startsWith("-");
  const text = term.slice(+isNegated).toLowerCase();
  const isTag = tagPrefixes.includes(text.match(/^(\w+):(?!:)/)?.[1] ?? "");
  if (!isTag) return (loop) => searchText(loop).includes(text) !== isNegated;
  /** @param {string} tag */
  const fits = (tag) => (text.endsWith(":") ? tag.startsWith(text) : tag.toLowerCase() === text);
  return (loop) => loop.tags.some(fits) !== isNegated;
}

/** @param {Loop} loop */
function searchText({ index, module, function: { name, demangled }, header, at, count, tags }) {
  const words = [module, name, demangled, header, at?.join(":"), count, ...tags.map((tag) => tag.split(":")[1])];
  return (searchTexts[index] ??= words.join(" ").toLowerCase());
}

function applyFilter() {
  const terms = filterTerms();
  const tests = terms.map(testFor);
  matching = loops.filter((loop) => tests.every((test) => test(loop)));
  const all = counted(loops.length, "loop");
  byId("matches").textContent = terms.length ? `${figure(matching.length)} of ${all}` : all;
  for (const bar of byId("summary").querySelectorAll(".bar")) {
    bar.setAttribute("aria-pressed", `${terms.includes(bar.getAttribute("data-tag") ?? "")}`);
  }
  listFrom(0);
}

/** @param {number} start */
function listFrom(start) {
  byId("list").replaceChildren();
  byId("list").scrollTop = 0;
  if (start) {
    const button = html("button", { type: "button", class: "more" }, `${figure(start)} earlier`);
    button.onclick = () => listFrom(Math.max(0, start - ROWS_AT_A_TIME));
    byId("list").append(button);
  }
  rowsShown = start;
  showMoreRows();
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
    const button = html("button", { type: "button", class: "more later" }, `${figure(matching.length - end)} more`);
    button.onclick = showMoreRows;
    list.append(button);
  }
}

/** @param {Loop} loop */
function listRow(loop) {
  const isBounded = loop.tags.includes("count:bounded");
  const attributes = { ...linkTo(loop.index), style: `--level: ${Math.min(loop.depth - 1, 8)}` };
  return html("a", { ...attributes, "aria-current": `${loop === openLoop}` },
    html("span", { class: "name" }, loop.header),
    loop.at && html("small", {}, `:${loop.at[1]}`),
    loop.tags.includes("phi:conditional_counter") && html("span", { class: "counter", title: "Has a conditional counter" }, "●"),
    html("span", { class: `count ${loop.count ? "known" : "faint"}`, title: "Backedge count" },
      loop.count ?? (isBounded ? "bounded" : "unknown")));
}

/** @param {Loop | undefined} loop */
function select(loop) {
  if (loop && loop === openLoop) return;
  openLoop = loop;
  if (!loop) {
    byId("sheet").replaceChildren(html("p", { class: "empty" }, loops.length ? "No loop matches." : "There are no loops."));
    return;
  }
  const list = byId("list");
  const rowOf = () => /** @type {HTMLElement | null} */ (list.querySelector(`[data-loop="${loop.index}"]`));
  if (!rowOf() && matching.includes(loop)) listFrom(Math.max(0, matching.indexOf(loop) - 10));
  list.querySelector("[aria-current=true]")?.setAttribute("aria-current", "false");
  rowOf()?.setAttribute("aria-current", "true");
  const top = rowOf()?.offsetTop ?? list.scrollTop;
  if (top < list.scrollTop || top > list.scrollTop + list.clientHeight - 30) list.scrollTop = top - list.clientHeight / 2;
  showSheet(loop);
  scrollTo(0, Math.min(scrollY, byId("workspace").offsetTop));
}

/** @param {"pushState" | "replaceState"} how */
function writeAddress(how) {
  const state = new URLSearchParams(openLoop && { loop: `${openLoop.index}` });
  if (filterBox.value) state.set("filter", filterBox.value);
  history[how](null, "", `#${state}`);
}

function readAddress() {
  const state = new URLSearchParams(location.hash.slice(1));
  filterBox.value = state.get("filter") ?? "";
  applyFilter();
  select(loops[Number(state.get("loop") ?? NaN)] ?? matching[0]);
}

function onFilterChange() {
  applyFilter();
  select(openLoop && matching.includes(openLoop) ? openLoop : matching[0]);
  writeAddress("replaceState");
}

/** @param {string} tag */
function toggleTag(tag) {
  const terms = filterTerms();
  const others = terms.filter((term) => !term.startsWith(tag.slice(0, tag.indexOf(":") + 1)));
  filterBox.value = (terms.includes(tag) ? others : [...others, tag]).join(" ");
  onFilterChange();
}

filterBox.addEventListener("input", onFilterChange);
addEventListener("hashchange", readAddress);
addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("[data-loop]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  select(loops[Number(link.getAttribute("data-loop"))]);
  writeAddress("pushState");
});
addEventListener("keydown", (event) => {
  if (event.target === filterBox || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { j: 1, k: -1 }[event.key];
  const next = step && openLoop && matching[matching.indexOf(openLoop) + step];
  if (next) {
    select(next);
    writeAddress("replaceState");
  } else if (event.key === "/") {
    event.preventDefault();
    filterBox.select();
  }
});

showSummary(toggleTag);
readAddress();
