// Folding what is long, and moving through a panel with the arrow keys.

const LONGEST_SHOWN = 280;

/** Makes an element one that the arrow keys reach. */
const STOP = { "data-stop": "", tabindex: -1 };

/**
 * A button that gives way to what it hides.
 * @type {(label: string, hidden: () => Child[]) => HTMLElement}
 */
function unfolder(label, hidden) {
  const button = html("button", { ...STOP, type: "button", class: "unfold" }, label);
  button.onclick = () => {
    const children = /** @type {(Element | string)[]} */ (hidden().filter(Boolean));
    const around = button.parentElement?.closest("[data-stop]");
    button.replaceWith(...children);
    const next = children.find((it) => it instanceof Element && it.hasAttribute("data-stop")) ?? around;
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  };
  return button;
}

/**
 * The first few items, and a button for the rest.
 * @type {(items: Element[], most: number) => Element[]}
 */
const firstOf = (items, most) =>
  items.length <= most ? items
    : [...items.slice(0, most - 1), unfolder(`and ${figure(items.length - most + 1)} more`, () => items.slice(most - 1))];

/**
 * The start of a text, and a button for the rest.
 * @type {(text: string, render: (text: string) => Child[]) => Child[]}
 */
function startOf(text, render) {
  const end = text.length > LONGEST_SHOWN ? text.lastIndexOf(" ", LONGEST_SHOWN) : -1;
  if (end < 0) return render(text);
  return [...render(text.slice(0, end)), unfolder(" … show all", () => render(text.slice(end)))];
}

/** @param {Element} group */
const stopsOf = (group) =>
  /** @type {HTMLElement[]} */ ([...group.querySelectorAll("[data-stop]")]).filter((it) => !it.closest("details:not([open]) > :not(summary)"));

/**
 * Makes one of a group's stops the one that Tab goes to.
 * @type {(group: Element, stop?: Element | null) => void}
 */
function enterAt(group, stop) {
  group.querySelector('[data-stop][tabindex="0"]')?.setAttribute("tabindex", "-1");
  (stop ?? group.querySelector("[data-stop]"))?.setAttribute("tabindex", "0");
}

/** @param {Element | null} group */
const focusIn = (group) => /** @type {HTMLElement | null | undefined} */ (group?.querySelector('[data-stop][tabindex="0"]'))?.focus();

/**
 * Makes a group one step for Tab, in which the arrow keys move.
 * @template {Element} E
 * @param {E} group
 */
function roving(group) {
  enterAt(group);
  group.addEventListener("focusin", ({ target }) => {
    if (target instanceof Element && target.hasAttribute("data-stop")) enterAt(group, target);
  });
  group.addEventListener("keydown", (event) => {
    const { key, target, altKey, ctrlKey, metaKey } = /** @type {KeyboardEvent} */ (event);
    const step = { ArrowDown: 1, ArrowUp: -1, Home: -Infinity, End: Infinity }[key];
    if (!step || altKey || ctrlKey || metaKey) return;
    event.preventDefault();
    const stops = stopsOf(group);
    const place = stops.findIndex((it) => it === target) + step;
    stops[Math.max(0, Math.min(stops.length - 1, place))]?.focus();
  });
  return group;
}
