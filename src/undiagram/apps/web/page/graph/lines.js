// Where a link's line runs, and the heads on it.
import { around, bearing, carried, clamped, contains, distance, exit, gap, middle, outside, rounded } from "./geometry.js";
import { adding, changing, freshId, related, without } from "./parts.js";
import { letterHeight, links, ofKind, part } from "./view.js";

export const isPointing = (end) => ["arrow", "triangle", "diamond", "filled-diamond"].includes(end.marker);
export const isShared = (diagram, link) => diagram.relationships.some((r) => r.connector === link.arrow.id && !link.uses.includes(r));

// The line from the link's source to its target.
export function course(diagram, { arrow: { path }, source, target, heads }) {
  const misfit = (line) => gap(part(diagram, source).box, line[0]) + gap(part(diagram, target).box, line.at(-1));
  return heads === 1 || misfit(path) <= misfit(path.toReversed()) ? path : path.toReversed();
}

// Gives the arrow a head at each of the link's `ends` that points. A head that is already there keeps its box.
export function withHeads(diagram, { id, path, width }, ends) {
  const lines = [path.toReversed(), path].filter((_, side) => isPointing(ends[side]));
  const old = ofKind(diagram, "head").filter((r) => r.origin === id);
  const isAt = (line) => (r) => {
    const { box } = part(diagram, r.destination);
    const away = distance(middle(box), line.at(-1));
    return away <= box[2] - box[0] + box[3] - box[1] && away < distance(middle(box), line[0]);
  };
  const kept = lines.map((line) => old.find(isAt(line)));
  let changed = without(diagram, old.filter((r) => !kept.includes(r)).map((r) => r.destination));
  for (const line of lines.filter((_, n) => !kept[n])) {
    const box = rounded(around(line.at(-1), 4 + 1.5 * width));
    const head = { type: "head", id: freshId(changed, "H"), box, angle: bearing(...line.slice(-2)), confidence: 1 };
    changed = adding(changed, [head], [related("head", id, head.id)]);
  }
  return changed;
}

export function newArrow(diagram, path) {
  const { width, color } = diagram.constituents.find((c) => c.type === "arrow") ?? { width: 2, color: "#000000" };
  return { type: "arrow", id: freshId(diagram, "A"), path: path.map(rounded), width, color, dashed: false, confidence: 1 };
}

const loop = ([x, y], size) => [[x, y - size], [x + 2 * size, y - size], [x + 2 * size, y + size], [x, y + size]];

// A message runs level between two lifelines. Without a height, it comes last.
function message(diagram, from, to, y) {
  const lowest = Math.max(from[3], to[3], ...links(diagram).map((link) => link.arrow.path.at(-1)[1]));
  const [start, stop] = [from, to].map((box) => [middle(box)[0], y ?? lowest + letterHeight(diagram)]);
  return from === to ? loop(start, letterHeight(diagram) / 2) : [start, stop];
}

// `via` is the way that the pointer took, if the line was drawn.
export function between(diagram, source, target, via = []) {
  const [from, to] = [source, target].map((key) => part(diagram, key).box);
  if (diagram.kind === "sequence") return message(diagram, from, to, via[0]?.[1]);
  if (from === to) return loop([from[2], middle(from)[1]], Math.max(8, (from[3] - from[1]) / 4));
  const bends = via.filter((point) => !contains(from, point) && !contains(to, point));
  return [exit(from, bends[0] ?? middle(to)), ...bends, exit(to, bends.at(-1) ?? middle(from))];
}

// `change` takes and gives a line that ends at this side of the link: 0 for its source, 1 for its target.
const atSide = (path, side, change) => (side ? change(path) : change(path.toReversed()).toReversed());

// A level or upright last stretch stays so, where it can.
function reaching(line, box) {
  const [before, tip] = [line.at(-2), clamped(line.at(-2), box)];
  const isSquare = (tip[0] === before[0]) !== (tip[1] === before[1]);
  return line.with(-1, isSquare ? tip : exit(box, before));
}

// The line once that side of the link is on the thing `key`. `drop` is where the pointer left it.
export function redirected(diagram, link, side, key, drop) {
  const [path, keys] = [course(diagram, link), [link.source, link.target]];
  const [old, box] = [keys[side], key].map((id) => part(diagram, id).box);
  const anew = (via) => between(diagram, ...keys.with(side, key), via);
  if (diagram.kind === "sequence") return key === keys[side] ? path : anew(path);
  if (key === keys[side]) return drop && !contains(box, drop) ? path.with(-side, drop) : path;
  const away = outside(box, path.at(-side));
  if (keys[1 - side] === key || keys[0] === keys[1] || away > 3 * letterHeight(diagram)) return anew();
  return away <= outside(old, path.at(-side)) ? path : atSide(path, side, (line) => reaching(line, box));
}

// Lines follow a box that has left them, or has come to cover them. `diagram` still has the old box.
export function following(diagram, { key, box: old }, box) {
  function follow(line) {
    const tip = line.at(-1);
    if (diagram.kind === "sequence") return box[0] <= tip[0] && tip[0] <= box[2] ? line : line.with(-1, [middle(box)[0], tip[1]]);
    return gap(box, tip) > gap(old, tip) + 2 ? reaching(line, box) : line;
  }
  const carry = (point) => (diagram.kind === "sequence" ? carried(point, old, box).with(1, point[1]) : carried(point, old, box));
  const own = links(diagram).filter((link) => [link.source, link.target].includes(key) && !isShared(diagram, link));
  return own.reduce((changed, link) => {
    const path = course(diagram, link);
    const moved = link.source === link.target ? path.map(carry) : atSide(path, Number(link.target === key), follow).map(rounded);
    const arrow = { ...link.arrow, path: moved };
    return `${moved}` === `${path}` ? changed : withHeads(changing(changed, arrow.id, arrow), arrow, link.ends);
  }, diagram);
}
