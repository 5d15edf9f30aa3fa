// Which loops a filter's terms select, and what may be wrong with a term that selects none.

const tagPrefixes = CHARTS.flatMap(([prefixes]) => prefixes);
const knownTags = [...new Set([...meanings.keys(), ...Object.keys(corpus.tally)])]
  .filter((tag) => tagPrefixes.includes(tag.split(":")[0]) && /:./.test(tag));
/** @type {string[]} */
const searchTexts = [];

/** @param {string} filter */
const termsOf = (filter) => filter.split(/\s+/).filter((term) => term && term !== "-");

/** What stands before a single colon. */
const prefixOf = (/** @type {string} */ text) => text.match(/^(\w+):(?!:)/)?.[1] ?? "";

/**
 * A tag must be one of the loop's, and other text must occur in one of its names.
 * @param {string} term
 * @returns {(loop: Loop) => boolean}
 */
function testFor(term) {
  const isNegated = term.startsWith("-");
  const text = term.slice(+isNegated).toLowerCase();
  if (!tagPrefixes.includes(prefixOf(text))) return (loop) => searchText(loop).includes(text) !== isNegated;
  /** @param {string} tag */
  const fits = (tag) => (text.endsWith(":") ? tag.startsWith(text) : tag.toLowerCase() === text);
  return (loop) => loop.tags.some(fits) !== isNegated;
}

/** @param {Loop} loop */
function searchText({ index, module, function: { name, demangled, paths }, header, at, count, tags }) {
  const words = () => [module, name, demangled, ...paths, header, at?.join(":"), count, ...tags.map(wordOf)];
  return (searchTexts[index] ??= words().join(" ").toLowerCase());
}

/**
 * What to tell of a term that no loop has.
 * @param {string} term
 */
function adviceOn(term) {
  const text = term.replace(/^-/, "").toLowerCase();
  if (loops.some(testFor(text))) return "";
  const prefix = prefixOf(text);
  if (knownTags.includes(text) || /^depth:\d+$/.test(text) || (text.endsWith(":") && tagPrefixes.includes(prefix))) {
    return `No loop has ${text}.`;
  }
  /** @param {string} tag */
  const remoteness = (tag) => Math.min(editDistance(tag, text), editDistance(wordOf(tag), wordOf(text)) + 0.5);
  const [nearest] = text.length > 64 ? [] : knownTags.toSorted((a, b) => remoteness(a) - remoteness(b));
  if (nearest && remoteness(nearest) < Math.min(3, wordOf(text).length / 2)) return `${text} is not known. Did you mean ${nearest}?`;
  if (tagPrefixes.includes(prefix)) {
    const words = knownTags.filter((tag) => prefixOf(tag) === prefix).map(wordOf);
    return `${text} is not known. After ${prefix}: may stand ${words.join(", ")}.`;
  }
  return `No name holds ${text}. A tag starts with ${tagPrefixes.map((it) => `${it}:`).join(" ")}`;
}

/** @type {(one: string, other: string) => number} */
function editDistance(one, other) {
  let costs = Array.from({ length: other.length + 1 }, (_, place) => place);
  for (let row = 0; row < one.length; row++) {
    const next = [row + 1];
    for (let place = 0; place < other.length; place++) {
      next.push(Math.min(next[place] + 1, costs[place + 1] + 1, costs[place] + +(one[row] !== other[place])));
    }
    costs = next;
  }
  return costs[other.length];
}
