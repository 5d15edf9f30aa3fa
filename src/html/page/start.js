// What the reader does: opening loops, filtering and going back. The address keeps each view.

const PANEL_KEYS = new Map([["r", ".results"], ["g", ".picture"], ["s", ".source"], ["i", ".ir"]]);

const filterBox = /** @type {HTMLInputElement} */ (byId("filter"));
/** Whether the last view came of typing, so that one word makes one step back. */
let isTyping = false;

/** @type {(loop: Loop | undefined, warning?: string) => void} */
function select(loop, warning) {
  const [sheet, hadFocus] = [byId("sheet"), byId("sheet").contains(document.activeElement)];
  openLoop = loop;
  markRow(loop);
  if (loop) showSheet(loop);
  else sheet.replaceChildren(warning ? "" : html("p", { class: "empty" }, loops.length ? "No loop matches." : "There are no loops."));
  if (warning) sheet.prepend(fill(notice(warning), { role: "alert" }, []));
  if (hadFocus) focusIn(sheet);
}

/** In a narrow window the sheet lies below the list, and else beside it. */
function revealSheet() {
  const [workspace, sheet] = [byId("workspace"), byId("sheet")].map((it) => it.getBoundingClientRect().top + scrollY);
  scrollTo(0, sheet > workspace + 1 ? sheet : Math.min(scrollY, workspace));
}

/** @param {boolean} isSameStep */
function writeAddress(isSameStep) {
  const address = openLoop ? addressOf(openLoop) : new URLSearchParams();
  if (filterBox.value) address.set("filter", filterBox.value);
  if (`#${address}` !== location.hash) history[isSameStep ? "replaceState" : "pushState"](null, "", `#${address}`);
}

function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const { loop, warning } = loopAt(address);
  filterBox.value = address.get("filter") ?? "";
  applyFilter(filterBox.value);
  select(loop ?? (warning ? undefined : matching[0]), warning);
  if (loop || warning) revealSheet();
  isTyping = false;
}

/** @type {(loop: Loop | undefined, isSameStep?: boolean) => void} */
function visit(loop, isSameStep = false) {
  if (!loop) return;
  if (loop !== openLoop) select(loop);
  revealSheet();
  writeAddress(isSameStep);
  isTyping = false;
}

/** @param {boolean} isTyped */
function onFilterChange(isTyped) {
  applyFilter(filterBox.value);
  if (openLoop && isMatching.has(openLoop)) markRow(openLoop);
  else select(matching[0]);
  writeAddress(isTyping && isTyped);
  isTyping = isTyped;
}

/** @param {string} tag */
function toggleTag(tag) {
  const terms = termsOf(filterBox.value);
  const others = terms.filter((term) => !term.startsWith(tag.slice(0, tag.indexOf(":") + 1)));
  filterBox.value = (terms.includes(tag) ? others : [...others, tag]).join(" ");
  onFilterChange(false);
}

filterBox.addEventListener("input", () => onFilterChange(true));
filterBox.addEventListener("keydown", (event) => {
  if (event.key === "ArrowDown") {
    event.preventDefault();
    focusIn(byId("list"));
  } else if (event.key === "Enter") {
    visit(openLoop && isMatching.has(openLoop) ? openLoop : matching[0]);
    focusIn(byId("sheet"));
  }
});
addEventListener("popstate", readAddress);
addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("[data-loop]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  visit(loops[Number(link.getAttribute("data-loop"))]);
});
addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (target === filterBox || event.ctrlKey || event.metaKey || event.altKey || byId("help").hasAttribute("open")) return;
  if (key === "j" || key === "k") {
    const isInList = byId("list").contains(document.activeElement);
    visit(neighbour(key === "j" ? 1 : -1), event.repeat);
    if (isInList && openLoop) rowOf(openLoop)?.focus({ preventScroll: true });
  } else if (key === "/") {
    event.preventDefault();
    filterBox.select();
  } else if (key === "?") {
    showHelp();
  } else if (PANEL_KEYS.has(key)) {
    focusIn(document.querySelector(`${PANEL_KEYS.get(key)}`));
  }
});

byId("show-help").onclick = showHelp;
history.scrollRestoration = "manual";
roving(byId("list"));
showSummary(toggleTag);
readAddress();
