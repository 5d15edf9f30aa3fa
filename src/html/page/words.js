// What the page's keys and words mean. The meanings come from the comments in the rules.

const KEYS = [
  ["/", "go to the filter. There, Down goes to the list, and Enter to the open loop"],
  ["j, k", "open the next loop of the list, or the previous"],
  ["r, g, s, i", "go to the results, the graph, the source or the IR"],
  ["Up, Down, Home, End", "move within the list or a panel, which lights the same code in the others"],
  ["Enter", "go from a result, a block or a source line to its IR, and from there to the source"],
  ["?", "show this"],
];

const FILTER_TERMS = [
  ["heap_insert", "a loop with this text in its function, module, header, location, count or tags"],
  ["why:sentinel", "a loop with this tag. They are listed below"],
  ["why:", "a loop with any tag of this sort"],
  ["-depth:1", "a loop that does not match the term"],
];

const GRAPH_PARTS = [
  ["shaded box", "a loop. Its label opens it"],
  ["thick outline", "a loop's header"],
  ["dashed outline", "a block that enters the loop or that it exits to, or blocks that are left out"],
  ["shaded node", "an inner loop, folded"],
  ["!", "a culprit of one of the results. It is marked so in the source and the IR too"],
  ["T, F, default, 7", "the outcome of a branch or a switch that takes an edge"],
  ["%body#3", "an instruction with no result: the fourth of that block"],
];

const meanings = new Map(corpus.glossary.flatMap(({ terms }) => terms));

/** @param {string} term */
const meaningOf = (term) => (meanings.get(term) ?? meanings.get(term.replace(/:.*/, ":")) ?? "").replaceAll("`", "");

/** @param {string} tag */
const wordOf = (tag) => tag.slice(tag.indexOf(":") + 1);

/**
 * A word that shows its meaning when it is pointed at.
 * @type {(term: string, text: string) => Element}
 */
const explained = (term, text) => html(meaningOf(term) ? "abbr" : "span", { title: meaningOf(term) }, text);

function showHelp() {
  const dialog = /** @type {HTMLDialogElement} */ (byId("help"));
  const sections = [
    { title: "Keys", terms: KEYS }, { title: "The filter", terms: FILTER_TERMS }, { title: "The graph", terms: GRAPH_PARTS },
    ...corpus.glossary,
  ];
  /** @param {string} text */
  const withCode = (text) => text.split("`").map((piece, place) => (place % 2 ? html("code", {}, piece) : piece));
  dialog.replaceChildren(
    html("form", { method: "dialog" }, html("button", {}, "Close")),
    ...sections.flatMap(({ title, terms }) => [
      html("h2", {}, title),
      html("dl", {}, ...terms.flatMap(([term, meaning]) => [html("dt", {}, term), html("dd", {}, ...withCode(meaning))])),
    ]));
  dialog.showModal();
}
