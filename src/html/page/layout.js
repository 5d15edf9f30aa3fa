// Lays out a graph, a loop at a time from the inside out.
//
// To its parent a loop is one box, entered at the top and left through ports at the bottom. Inside
// the box forward edges run down the ranks, those to one target sharing a lane. Backedges, and the
// retreating edges of irreducible cycles, run to the bottom and return along the right side.

/**
 * @typedef {[number, number]} Point
 * @typedef {{x: number, y: number, width: number, height: number}} Rectangle
 *
 * @typedef {object} Shape A node, or a box around other shapes. It is placed within its parent.
 * @property {number} x
 * @property {number} y
 * @property {number} width
 * @property {number} height
 * @property {Shape | undefined} parent
 * @property {Shape[]} members In the order of the graph's nodes. None for a node.
 * @property {number} entrance How far from its left side edges come in.
 * @property {Map<object, number>} ports The same for the edges that leave a box, by bundle.
 *
 * @typedef {object} Route
 * @property {Shape} from
 * @property {Shape} to
 * @property {object} bundle Routes with the same bundle share their lanes.
 * @property {{box: Shape, points: Point[]}[]} legs One for each box that it runs in, innermost first.
 *
 * @typedef {object} Leg A route's way through one box.
 * @property {Route} route
 * @property {Shape} source The member from which it comes.
 * @property {Shape | undefined} target The member to which it goes, unless it leaves the box.
 * @property {boolean} returns Whether it goes up.
 * @property {Item[]} items Those that it passes, from the source on.
 */

const CHARACTER_WIDTH = 7.3;
const BOX_PADDING = 16;
const RANK_GAP = 34;
const RETURN_SPACING = 12;

/** @type {(width: number, height: number) => Shape} */
const newShape = (width, height) =>
  ({ x: 0, y: 0, width, height, parent: undefined, members: [], entrance: width / 2, ports: new Map() });

/**
 * @param {Graph} graph
 * @returns {{whole: Rectangle, regions: Rectangle[], nodes: Rectangle[], edges: Point[][]}}
 */
function layOut(graph) {
  const whole = newShape(0, 0);
  const regions = graph.regions.map(() => newShape(0, 0));
  const nodes = graph.nodes.map(({ name, caption }) => {
    const characters = Math.max(textWidth(name), caption.length * 0.85, caption ? 9 : 5);
    return newShape(Math.ceil(characters * CHARACTER_WIDTH + 20), caption ? 38 : 26);
  });
  regions.forEach((box, place) => (box.parent = regions[graph.regions[place].parent ?? -1] ?? whole));
  nodes.forEach((node, place) => {
    node.parent = regions[graph.nodes[place].region ?? -1] ?? whole;
    for (let shape = node; shape.parent; shape = shape.parent) {
      if (!shape.parent.members.includes(shape)) shape.parent.members.push(shape);
    }
  });
  /** @type {Route[]} */
  const routes = graph.edges.map((edge) => {
    // A predicate edge runs alone, or it would colour those that join it.
    const [from, to] = [nodes[edge.from], nodes[edge.to]];
    return { from, to, bundle: edge.counters ? edge : to, legs: [] };
  });
  for (const box of [whole, ...regions].reverse()) layOutBox(box, routes);
  for (const shape of [...regions, ...nodes]) {
    shape.x += shape.parent?.x ?? 0;
    shape.y += shape.parent?.y ?? 0;
  }
  return { whole, regions, nodes, edges: routes.map(pointsOf) };
}

/**
 * In columns of a monospaced font. East Asian scripts and emoji take two.
 * @param {string} text
 */
const textWidth = (text) => [...text].reduce((sum, it) => sum + (it >= "\u2e80" ? 2 : 1), 0);

/**
 * @param {Route} route
 * @returns {Point[]}
 */
function pointsOf({ legs, to }) {
  const points = legs.flatMap(({ box, points }) =>
    points.map(([x, y]) => /** @type {Point} */ ([box.x + x, box.y + y])));
  // A route that ends on top of a box goes on to its header.
  const [x, y] = points[points.length - 1];
  return y < to.y - 1 ? [...points, [x, to.y]] : points;
}

/**
 * The member of a box that is, or holds, a node.
 * @type {(box: Shape, node: Shape) => Shape | undefined}
 */
function memberFor(box, node) {
  /** @type {Shape | undefined} */
  let shape = node;
  while (shape && shape.parent !== box) shape = shape.parent;
  return shape;
}

/** @type {(box: Shape, routes: Route[]) => Leg[]} */
function legsIn(box, routes) {
  /** @param {Shape} member */
  const place = (member) => box.members.indexOf(member);
  const legs = routes.flatMap((route) => {
    const [source, target] = [memberFor(box, route.from), memberFor(box, route.to)];
    if (!source || (source === target && source.members.length)) return [];
    const returns = target !== undefined && place(target) <= place(source);
    return [{ route, source, target, returns, items: [] }];
  });
  return legs.sort((a, b) => place(a.source) - place(b.source));
}

/**
 * Ranks the members, adds the lanes, and gives each leg its items.
 * @type {(box: Shape, legs: Leg[]) => {items: Item[], itemOf: (member: Shape) => Item, portRank: number}}
 */
function layer(box, legs) {
  // A loop's header has the first rank to itself.
  const items = box.members.map((member, place) => newItem(member.width, box.parent && place ? 1 : 0, 0));
  /** @param {Shape} member */
  const itemOf = (member) => items[box.members.indexOf(member)];
  for (const { source, target, returns } of legs) {
    if (target && !returns) itemOf(target).top = Math.max(itemOf(target).top, itemOf(source).top + 1);
  }
  for (const item of items) item.bottom = item.top;
  const portRank = Math.max(...items.map((item) => item.top)) + 1;
  /** @type {Map<object, Item>[]} */
  const [forwardLanes, returnLanes] = [new Map(), new Map()];
  for (const leg of legs) {
    const { route, source, target, returns } = leg;
    const last = target && !returns ? itemOf(target) : undefined;
    const [first, bottom] = [itemOf(source), last ? last.top - 1 : portRank];
    leg.items.push(first);
    if (first.top < bottom) {
      const lanes = returns ? returnLanes : forwardLanes;
      const lane = lanes.get(route.bundle) ?? newItem(0, bottom, bottom);
      lanes.set(route.bundle, Object.assign(lane, { top: Math.min(lane.top, first.top + 1), keepsRight: returns }));
      leg.items.push(lane);
    }
    if (last) leg.items.push(last);
    for (let step = 1; step < leg.items.length; step++) {
      const [upper, lower] = leg.items.slice(step - 1);
      const port = upper === first ? source.ports.get(route.bundle) : undefined;
      const upperOffset = port === undefined ? 0 : port - source.width / 2;
      const lowerOffset = target && lower === last ? target.entrance - target.width / 2 : 0;
      link(upper.bottom, upper, upperOffset, lower, lowerOffset);
    }
  }
  const inOrder = new Set([...legs.flatMap((leg) => leg.items), ...items]);
  return { items: [...inOrder], itemOf, portRank };
}

/**
 * Sizes a box, places its members and adds a leg to each route that runs in it.
 * @type {(box: Shape, routes: Route[]) => void}
 */
function layOutBox(box, routes) {
  const legs = legsIn(box, routes);
  const { items, itemOf, portRank } = layer(box, legs);
  arrange(items);
  const padding = box.parent ? BOX_PADDING : 8;
  const left = Math.min(...items.map((item) => item.x - item.width / 2));
  for (const item of items) item.x += padding - left;
  const right = Math.max(...items.map((item) => item.x + item.width / 2));

  const [tops, bottoms] = [[box.parent ? 26 : padding], [0]];
  for (let rank = 0; rank < portRank; rank++) {
    const members = box.members.filter((member) => itemOf(member).top === rank);
    for (const member of members) [member.x, member.y] = [itemOf(member).x - member.width / 2, tops[rank]];
    bottoms[rank] = tops[rank] + Math.max(0, ...members.map((member) => member.height));
    tops[rank + 1] = bottoms[rank] + gapBelow(rank, items, rank + 1 === portRank);
  }
  // The innermost return is the one whose lane is furthest right.
  const returns = items.filter((item) => item.keepsRight).sort((a, b) => b.x - a.x);
  box.width = right + returns.length * RETURN_SPACING + (returns.length ? 6 : 0) + padding;
  box.height = box.parent ? tops[portRank] + returns.length * 8 + 10 : bottoms[portRank - 1] + padding;
  box.entrance = box.members[0].x + box.members[0].entrance;

  for (const leg of legs) {
    const { route, source, target, items: [first, next] } = leg;
    const x = source.x + (source.ports.get(route.bundle) ?? outlet(leg, legs));
    /** @type {Point[]} */
    const points = [[x, source.y + source.height], [x, bottoms[first.top]]];
    if (!next.width) {
      points.push([next.x, tops[first.top + 1]], [next.x, bottoms[next.bottom] ?? tops[portRank]]);
    }
    if (!target) {
      box.ports.set(route.bundle, next.x);
      points.push([next.x, box.height]);
    } else if (!leg.returns) {
      points.push([target.x + target.entrance, target.y]);
    } else {
      const turn = returns.indexOf(next) + 1;
      const [side, floor] = [right + 6 + turn * RETURN_SPACING, tops[portRank] + turn * 8];
      points.push([next.x, floor], [side, floor], ...wayBack(target, side, target === box.members[0]));
    }
    route.legs.push({ box, points });
  }
}

/**
 * A wider gap keeps links that run far sideways apart.
 * @type {(rank: number, items: Item[], isLast: boolean) => number}
 */
function gapBelow(rank, items, isLast) {
  const slants = items.flatMap((item) =>
    item.below.filter((end) => end.rank === rank).map((end) => Math.abs(aligned(end) - item.x)));
  const slant = Math.max(0, ...slants);
  return Math.round((isLast ? RANK_GAP * 0.75 : RANK_GAP) + Math.min(60, slant / 10));
}

/**
 * How far from a node's left side an edge leaves it: towards its goal, and clear of the others.
 * @type {(leg: Leg, legs: Leg[]) => number}
 */
function outlet(leg, legs) {
  const { source } = leg;
  /** @param {Leg} it */
  const goal = ({ items, target }) => (items[1].width && target ? target.x + target.entrance : items[1].x);
  const siblings = legs.filter((it) => it.source === source).sort((a, b) => goal(a) - goal(b));
  if (siblings.length === 1) return source.width / 2;
  const [margin, before] = [source.width / 5, siblings.indexOf(leg)];
  const spacing = Math.min(16, (source.width - 2 * margin) / (siblings.length - 1));
  const [least, most] = [margin + before * spacing, source.width - margin - (siblings.length - 1 - before) * spacing];
  return Math.min(most, Math.max(least, goal(leg) - source.x));
}

/**
 * From a box's right side into a member: a header from the side, any other from above.
 * @type {(target: Shape, side: number, isHeader: boolean) => Point[]}
 */
function wayBack({ x, y, width, height, entrance }, side, isHeader) {
  if (isHeader) return [[side, y + height / 2], [x + width, y + height / 2]];
  return [[side, y - 16], [x + entrance, y - 16], [x + entrance, y]];
}
