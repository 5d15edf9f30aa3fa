// The totals, and a bar for each tag. A click on a bar filters the list.

const MOST_BARS = 7;

/** Each chart's tags, by prefix, and its title. */
const CHARTS = [
  [["depth"], "Loops by depth"],
  [["count"], "Backedge counts"],
  [["why"], "Why no count"],
  [["phi"], "Phis by kind"],
  [["parallel"], "Parallel in memory"],
  [["serial"], "Why not parallel"],
  [["interchange", "access", "hint"], "Opportunities"],
];

/** @param {(tag: string) => void} toggle */
function showSummary(toggle) {
  const only = corpus.modules === 1 ? corpus.listed[0]?.[0] : undefined;
  const modules = only ?? counted(corpus.modules, "module");
  const functions = corpus.functions ? `${counted(corpus.functions, "function")} of ` : "";
  byId("totals").textContent = `${counted(corpus.loops, "loop")} in ${functions}${modules}`;
  document.title = `Loops of ${only ? fileName(only) : modules}`;
  fill(byId("omissions"), {}, omissionsOfPage().map(notice));
  for (const [prefixes, title] of CHARTS) {
    const tally = Object.entries(corpus.tally).filter(([tag]) => prefixes.includes(tag.split(":")[0]));
    if (tally.length) byId("summary").append(chart(`${title}`, tally, prefixes.length > 1, toggle));
  }
  roving(byId("summary"));
}

function omissionsOfPage() {
  const sentences = [];
  if (corpus.failed) sentences.push(`This page leaves out ${counted(corpus.failed, "input")} that could not be analysed.`);
  if (sheetTexts.length < corpus.loops) {
    const listed = loops.length < corpus.loops ? `lists the first ${figure(loops.length)}` : "lists all";
    sentences.push(`To stay quick, this page ${listed} of the ${counted(corpus.loops, "loop")} and draws the first ` +
      `${figure(sheetTexts.length)}. The summary counts them all. To see the others, name fewer inputs or add --function.`);
  }
  return sentences;
}

/**
 * Depths are in order, and other tags the commonest first.
 * @type {(title: string, tally: [string, number][], isMixed: boolean, toggle: (tag: string) => void) => Element}
 */
function chart(title, tally, isMixed, toggle) {
  tally.sort(([a, first], [b, second]) => +wordOf(a) - +wordOf(b) || second - first);
  const total = tally.reduce((sum, [, count]) => sum + count, 0);
  const bars = tally.map(([tag, count]) => {
    const name = tag.startsWith("depth") || (isMixed && !tag.startsWith("access")) ? tag : wordOf(tag);
    const share = (100 * count) / total;
    const attributes = { ...STOP, type: "button", class: "bar", "data-tag": tag, title: `${tag}, ${share.toFixed(1)}%\n${meaningOf(tag)}` };
    const bar = html("button", { ...attributes, style: `--share: ${share}%` },
      html("span", {}, name.replace(/[_:]/g, " ")), html("span", {}, figure(count)));
    bar.onclick = () => toggle(tag);
    return bar;
  });
  const others = bars.length > MOST_BARS ? bars.splice(MOST_BARS - 1) : [];
  return html("div", { class: "chart" }, html("h2", {}, title), ...bars,
    others.length > 0 && html("details", {}, html("summary", STOP, `${figure(others.length)} more`), ...others));
}
