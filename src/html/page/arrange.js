// Places the items of a layered graph from left to right.
//
// An item has one x on all the ranks that it spans, so long edges are straight. All items share
// one order. Moving each towards its neighbours gives a first order, sifting removes crossings
// from it, and moving again without overtaking gives the positions.

/**
 * @typedef {object} Item A node, a loop's box, or a lane in which edges pass some ranks.
 * @property {number} width
 * @property {number} top Its first rank.
 * @property {number} bottom Its last rank.
 * @property {boolean} keepsRight
 * @property {number} x Its centre.
 * @property {number} place Its place in the order.
 * @property {End[]} above
 * @property {End[]} below
 *
 * @typedef {object} End One end of a link between adjacent ranks.
 * @property {number} rank This end's rank.
 * @property {number} offset How far this end is from its item's centre.
 * @property {Item} other
 * @property {number} otherOffset
 */

const NODE_SPACING = 20;
const LANE_SPACING = 14;
const MIXING_ROUNDS = 12;
const SIFTING_ROUNDS = 3;
const SETTLING_ROUNDS = 120;

/** @type {(width: number, top: number, bottom: number) => Item} */
const newItem = (width, top, bottom) =>
  ({ width, top, bottom, keepsRight: false, x: 0, place: 0, above: [], below: [] });

/**
 * Links `upper` at `rank` to `lower` at the next.
 * @type {(rank: number, upper: Item, upperOffset: number, lower: Item, lowerOffset: number) => void}
 */
function link(rank, upper, upperOffset, lower, lowerOffset) {
  if (upper.below.some((end) => end.other === lower && end.offset === upperOffset)) return;
  upper.below.push({ rank, offset: upperOffset, other: lower, otherOffset: lowerOffset });
  lower.above.push({ rank: rank + 1, offset: lowerOffset, other: upper, otherOffset: upperOffset });
}

/**
 * Sets each item's x.
 * @param {Item[]} items In the order to prefer where nothing else decides.
 */
function arrange(items) {
  const order = [...items];
  for (let round = 0; round < MIXING_ROUNDS; round++) {
    separate(order, leftNeighbours(order));
    const isDownward = round % 2 === 0;
    const byRank = [...order].sort((a, b) => (isDownward ? a.top - b.top : b.bottom - a.bottom));
    for (const item of byRank) item.x = pull(item, isDownward ? item.above : item.below, Infinity);
    order.sort((a, b) => +a.keepsRight - +b.keepsRight || a.x - b.x);
  }
  order.forEach((item, place) => (item.place = place));
  for (let round = 0; round < SIFTING_ROUNDS; round++) {
    if (!items.map((item) => sift(order, item)).includes(true)) break;
  }
  const lefts = leftNeighbours(order);
  for (let round = 0; round < SETTLING_ROUNDS; round++) {
    const softness = 200 * 0.95 ** round;
    for (const item of order) item.x = pull(item, [...item.above, ...item.below], softness);
    separate(order, lefts);
  }
  straighten(order, lefts);
}

/** @type {(a: Item, b: Item) => number} */
const distance = (a, b) =>
  (a.width + b.width) / 2 + (a.width && b.width ? NODE_SPACING : LANE_SPACING);

/**
 * Where an item would be for this link to be vertical.
 * @param {End} end
 */
const aligned = (end) => end.other.x + end.otherOffset - end.offset;

/**
 * The mean of where its links would have an item. The lower the softness, the more the nearly
 * vertical links count, so that the mean becomes a median. A lane hardly moves a node.
 * @type {(item: Item, ends: End[], softness: number) => number}
 */
function pull(item, ends, softness) {
  let [sum, total] = [0, 0];
  for (const end of ends) {
    const weight = (end.other.width ? 1 : 0.25) / (1 + Math.abs(aligned(end) - item.x) / softness);
    sum += weight * aligned(end);
    total += weight;
  }
  return total ? sum / total : item.x;
}

/**
 * For each place in the order, the places of the items directly to its left on some rank.
 * @param {Item[]} order
 */
function leftNeighbours(order) {
  /** @type {number[]} */
  const lastOnRank = [];
  return order.map((item, place) => {
    const lefts = new Set(lastOnRank.slice(item.top, item.bottom + 1));
    for (let rank = item.top; rank <= item.bottom; rank++) lastOnRank[rank] = place;
    return [...lefts].filter((left) => left !== undefined);
  });
}

/**
 * Ends overlaps. Pushing rightwards does, and so does pushing leftwards; hence so does their mean.
 * @type {(order: Item[], lefts: number[][]) => void}
 */
function separate(order, lefts) {
  const [high, low] = [order.map((item) => item.x), order.map((item) => item.x)];
  for (let place = 0; place < order.length; place++) {
    for (const left of lefts[place]) {
      high[place] = Math.max(high[place], high[left] + distance(order[left], order[place]));
    }
  }
  for (let place = order.length - 1; place >= 0; place--) {
    for (const left of lefts[place]) {
      low[left] = Math.min(low[left], low[place] - distance(order[left], order[place]));
    }
  }
  order.forEach((item, place) => (item.x = (high[place] + low[place]) / 2));
}

/**
 * Makes links vertical, the nearly vertical ones first, where there is room. Items so joined
 * move as one from then on.
 * @type {(order: Item[], lefts: number[][]) => void}
 */
function straighten(order, lefts) {
  const groups = order.map((item) => new Set([item]));
  const pairs = order.flatMap((item, place) => lefts[place].map((left) => [order[left], item]));
  /** @type {(group: Set<Item>, shift: number) => boolean} */
  const canMove = (group, shift) =>
    pairs.every(([left, right]) => {
      const closing = shift * (+group.has(left) - +group.has(right));
      return right.x - left.x - closing > distance(left, right) * 0.92 - 2;
    });
  const links = order.flatMap((item) => item.above.map((end) => ({ item, end })));
  /** @param {{item: Item, end: End}} link */
  const slant = ({ item, end }) => aligned(end) - item.x;
  for (const link of links.sort((a, b) => Math.abs(slant(a)) - Math.abs(slant(b)))) {
    const [lower, upper] = [groups[link.item.place], groups[link.end.other.place]];
    if (lower === upper || Math.abs(slant(link)) > 2 * NODE_SPACING) continue;
    const moving = canMove(lower, slant(link)) ? lower : canMove(upper, -slant(link)) && upper;
    if (!moving) continue;
    const shift = moving === lower ? slant(link) : -slant(link);
    for (const item of moving) item.x += shift;
    for (const item of lower) groups[item.place] = upper.add(item);
  }
}

/**
 * Moves an item to the place where fewest links cross, and says whether that is a new one.
 * @type {(order: Item[], item: Item) => boolean}
 */
function sift(order, item) {
  const start = item.place;
  let [crossings, fewest, best] = [0, 0, start];
  /** @param {number} step */
  const move = (step) => {
    const other = order[item.place + step];
    [order[item.place], order[other.place]] = [other, item];
    [item.place, other.place] = [other.place, item.place];
  };
  for (const step of [-1, 1]) {
    for (let other; (other = order[item.place + step])?.keepsRight === item.keepsRight; ) {
      crossings += step < 0 ? swapCost(other, item) : swapCost(item, other);
      move(step);
      if (crossings < fewest) [fewest, best] = [crossings, item.place];
    }
  }
  while (item.place > best) move(-1);
  return best !== start;
}

/**
 * How many more links cross once two items that are adjacent in the order change places.
 * @type {(left: Item, right: Item) => number}
 */
function swapCost(left, right) {
  let cost = 0;
  for (let rank = Math.max(left.top, right.top); rank <= Math.min(left.bottom, right.bottom); rank++) {
    for (const step of [-1, 1]) {
      const rightEnds = farEnds(right, rank, step);
      for (const a of farEnds(left, rank, step)) {
        for (const b of rightEnds) {
          // Where both go on, or one joins the other, their far ends change places too.
          if ([a, b].every(({ other }) => other === left || other === right)) continue;
          cost += Math.sign(b.other.place - a.other.place || b.otherOffset - a.otherOffset);
        }
      }
    }
  }
  return cost;
}

/**
 * What an item is linked to on the rank above or below. A lane goes on as a link to itself.
 * @type {(item: Item, rank: number, step: number) => {other: Item, otherOffset: number}[]}
 */
function farEnds(item, rank, step) {
  const ends = (step < 0 ? item.above : item.below).filter((end) => end.rank === rank);
  const goesOn = step < 0 ? rank > item.top : rank < item.bottom;
  return goesOn ? [...ends, { other: item, otherOffset: 0 }] : ends;
}
