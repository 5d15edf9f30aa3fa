// Places the items of a layered graph from left to right.
//
// An item has one x on all the ranks that it spans, so long edges are straight. All items share
// one order, chosen for few crossings. Their links then draw them into place, without overtaking.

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
 *
 * @typedef {{other: Item, otherOffset: number}} FarEnd
 */

const NODE_SPACING = 20;
const LANE_SPACING = 16;
/** How much spacing may be given up to make a link vertical. */
const SQUEEZE = 4;
const SWEEPS = 4;
const SIFTING_ROUNDS = 2;
const SETTLING_ROUNDS = 150;
/** How far a link moves its ends in the first round of settling, and in the last. */
const FIRST_STEP = 20;
const LAST_STEP = 1;
/** Keeps loosely linked parts from drifting apart. */
const GRAVITY = 0.001;
/** A link that slants further is left as it is. */
const WIDEST_SNAP = 60;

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
  const order = bestOrder(items);
  const lefts = leftNeighbours(order);
  settle(order, lefts);
  straighten(order, lefts);
}

/**
 * Sweeps down and up, moving each item to the mean of those before it. Each sweep gives two
 * candidates to sift, since an order and its mirror image differ in what the returns cross.
 * @param {Item[]} items
 */
function bestOrder(items) {
  const order = [...items];
  let [best, fewest] = [order, Infinity];
  for (let sweep = 0; sweep < SWEEPS && fewest > 0; sweep++) {
    separate(order, leftNeighbours(order));
    const isDownward = sweep % 2 === 0;
    for (const item of [...order].sort((a, b) => (isDownward ? a.top - b.top : b.bottom - a.bottom))) {
      const ends = isDownward ? item.above : item.below;
      if (ends.length) item.x = ends.reduce((sum, end) => sum + aligned(end), 0) / ends.length;
    }
    order.sort((a, b) => a.x - b.x);
    for (const candidate of [[...order], [...order].reverse()]) {
      candidate.sort((a, b) => +a.keepsRight - +b.keepsRight);
      candidate.forEach((item, place) => (item.place = place));
      for (let round = 0; round < SIFTING_ROUNDS; round++) items.forEach((item) => sift(candidate, item));
      const crossings = crossingsIn(candidate);
      if (crossings < fewest) [best, fewest] = [candidate, crossings];
    }
  }
  best.forEach((item, place) => (item.place = place));
  return best;
}

/** @param {Item[]} order */
function crossingsIn(order) {
  /** @type {FarEnd[][]} */
  const endsByRank = [];
  let crossings = 0;
  for (const item of order) {
    for (let rank = item.top; rank <= item.bottom; rank++) {
      const [earlier, ends] = [(endsByRank[rank] ??= []), farEnds(item, rank, 1)];
      for (const end of ends) crossings += earlier.filter(({ other }) => other.place > end.other.place).length;
      earlier.push(...ends);
    }
  }
  return crossings;
}

/**
 * From a tight packing, each link draws its ends together by a step that shrinks. The step does not
 * grow with the slant, so an item ends up under one of its neighbours rather than between them.
 * @type {(order: Item[], lefts: number[][]) => void}
 */
function settle(order, lefts) {
  for (const item of order) item.x = 0;
  for (let round = 0; round < SETTLING_ROUNDS; round++) {
    const step = FIRST_STEP * (LAST_STEP / FIRST_STEP) ** (round / SETTLING_ROUNDS);
    for (const item of order) {
      item.x *= 1 - GRAVITY * step;
      for (const end of item.above) {
        const reach = item.width && end.other.width ? step : step / 2;
        const move = Math.max(-reach, Math.min(reach, (aligned(end) - item.x) / 2));
        item.x += move;
        end.other.x -= move;
      }
    }
    separate(order, lefts);
  }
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
      return right.x - left.x - closing > distance(left, right) - SQUEEZE;
    });
  const links = order.flatMap((item) => item.above.map((end) => ({ item, end })));
  /** @param {{item: Item, end: End}} link */
  const slant = ({ item, end }) => aligned(end) - item.x;
  for (const link of links.sort((a, b) => Math.abs(slant(a)) - Math.abs(slant(b)))) {
    const [lower, upper] = [groups[link.item.place], groups[link.end.other.place]];
    if (lower === upper || Math.abs(slant(link)) > WIDEST_SNAP) continue;
    const moving = canMove(lower, slant(link)) ? lower : canMove(upper, -slant(link)) && upper;
    if (!moving) continue;
    const shift = moving === lower ? slant(link) : -slant(link);
    for (const item of moving) item.x += shift;
    for (const item of lower) groups[item.place] = upper.add(item);
  }
}

/**
 * Moves an item to the place where fewest links cross.
 * @type {(order: Item[], item: Item) => void}
 */
function sift(order, item) {
  let [crossings, fewest, best] = [0, 0, item.place];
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
 * @type {(item: Item, rank: number, step: number) => FarEnd[]}
 */
function farEnds(item, rank, step) {
  const ends = (step < 0 ? item.above : item.below).filter((end) => end.rank === rank);
  const goesOn = step < 0 ? rank > item.top : rank < item.bottom;
  return goesOn ? [...ends, { other: item, otherOffset: 0 }] : ends;
}
