// Whatever has the pointer or the focus lights the same code in the other panels.
//
// The rows of the IR join the panels: each knows its value's name, its block's node and its source line.

/** @type {(panels: Element, attribute: string, keys: (string | null | undefined)[], among?: string) => Element[]} */
function having(panels, attribute, keys, among = "") {
  const wanted = new Set(keys);
  return [...panels.querySelectorAll(`${among}[data-${attribute}]`)].filter((it) => wanted.has(it.getAttribute(`data-${attribute}`)));
}

/** @type {(element: Element, attribute: string) => string | null | undefined} */
const around = (element, attribute) => element.closest(`[data-${attribute}]`)?.getAttribute(`data-${attribute}`);

/**
 * The rows of the IR that an element stands for.
 * @type {(panels: Element, element: Element) => Element[]}
 */
function irRowsOf(panels, element) {
  if (element.closest(".results")) return having(panels, "name", JSON.parse(around(element, "names") ?? "[]"));
  if (element.closest(".source")) return having(panels, "place", [around(element, "place")], ".ir ");
  const own = element.closest(".row:not(.opening)");
  if (own) return [own];
  return having(panels, "node", [around(element, "node")], ".ir ").flatMap((block) => [...block.querySelectorAll(".row")]);
}

/** @type {(panels: Element, element: EventTarget | null) => void} */
function light(panels, element) {
  for (const lit of panels.querySelectorAll(".lit")) lit.classList.remove("lit");
  if (!(element instanceof Element)) return;
  const rows = irRowsOf(panels, element);
  const block = element.closest(".graph, .opening") && around(element, "node");
  const places = [...rows.map((it) => it.getAttribute("data-place")), around(element, "place")];
  const lit = [
    ...(block ? ["node", "from", "to"].flatMap((it) => having(panels, it, [block])) : rows),
    ...having(panels, "node", rows.map((it) => around(it, "node")), ".graph "),
    ...having(panels, "place", places, ".source "),
    ...having(panels, "value", [around(element, "value") ?? (!block && element.getAttribute("data-name") || undefined)]),
  ];
  for (const it of lit) it.classList.add("lit");
}

/**
 * Goes to an element's IR, or from the IR to its source line.
 * @type {(panels: Element, element: Element) => void}
 */
function follow(panels, element) {
  const [target] = element.closest(".ir") ? having(panels, "place", [around(element, "place")], ".source ") : irRowsOf(panels, element);
  if (!(target instanceof HTMLElement)) return;
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: "center" });
}

/** @param {HTMLElement} panels */
function connect(panels) {
  for (const type of ["mouseover", "focusin"]) panels.addEventListener(type, ({ target }) => light(panels, target));
  panels.addEventListener("mouseleave", () => light(panels, panels.querySelector(":focus")));
  panels.addEventListener("focusout", () => light(panels, null));
  /** @param {EventTarget | null} target */
  const isPlain = (target) => target instanceof Element && !target.closest("a, button");
  panels.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && isPlain(target)) follow(panels, /** @type {Element} */ (target));
  });
  panels.addEventListener("click", ({ target }) => {
    const element = isPlain(target) && getSelection()?.isCollapsed && /** @type {Element} */ (target).closest(".node, .finding");
    if (element) follow(panels, element);
  });
}
