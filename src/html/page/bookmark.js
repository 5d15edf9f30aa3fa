// How an address names a loop, so that a page which is made again finds it or says that it is gone.

/** @param {Loop} loop */
const identity = (loop) => JSON.stringify([loop.module, functionName(loop), loop.header, loop.id]);

/** Rust's copies of a generic function may differ in nothing else. */
const namesakes = groupedBy(loops, identity);

/** @param {Loop} loop */
function addressOf(loop) {
  const address = new URLSearchParams({ function: functionName(loop), loop: loop.header, id: loop.id });
  const copy = namesakes.get(identity(loop))?.indexOf(loop);
  if (corpus.modules > 1) address.set("module", loop.module);
  if (copy) address.set("copy", `${copy}`);
  return address;
}

/**
 * The attributes of a link that opens a loop.
 * @param {Loop} loop
 */
const linkTo = (loop) => ({ href: `#${addressOf(loop)}`, "data-loop": loop.index });

/**
 * The loop that an address names, and whatever its reader should know of that.
 * @type {(address: URLSearchParams) => {loop?: Loop, warning?: string}}
 */
function loopAt(address) {
  const [name, header, id, module, copy] = ["function", "loop", "id", "module", "copy"].map((key) => address.get(key));
  if (name === null) {
    if (header === null) return {};
    return { loop: loops[Number(header)], warning: "This bookmark holds only a place in the list, so it may mean another loop." };
  }
  const named = loops.filter((loop) => functionName(loop) === name || loop.function.name === name);
  const homes = [named.filter((it) => !module || it.module === module), named.filter((it) => fileName(it.module) === fileName(module ?? ""))];
  const candidates = homes.find((it) => it.length) ?? [];
  const alike = candidates.filter((loop) => id === null || loop.id === id);
  /** @param {Loop[]} among */
  const byHeader = (among) => among.filter((loop) => header === null || loop.header === header)[Number(copy)];
  const found = byHeader(alike) ?? (id !== null && alike.length === 1 ? alike[0] : undefined);
  if (found) return { loop: found };
  const subject = `The bookmarked loop ${header} of ${name}${module ? ` in ${module}` : ""}`;
  const nearest = id === null ? undefined : (alike[0] ?? byHeader(candidates));
  if (!nearest) return { warning: `${subject} is gone from this page.` };
  return { loop: nearest, warning: `${subject} has changed or is gone. This is the one most like it.` };
}
