// Corrections to links. Each returns a new graph, in which arrows and heads agree with the link.
import { around, bearing, contains, distance, exit, gap, middle, rounded } from "./geometry.js";
import { adding, changing, dropping, freshId, related, without, wording } from "./parts.js";
import { textBox } from "./thing-edits.js";
import { ofKind, part } from "./view.js";

const isShared = (diagram, link) => diagram.relationships.some((r) => r.connector === link.arrow.id && !link.uses.includes(r));

// The line from the link's source to its target.
export function course(diagram, { arrow: { path }, source, target, heads }) {
  const misfit = (line) => gap(part(diagram, source).box, line[0]) + gap(part(diagram, target).box, line.at(-1));
  return heads === 1 || misfit(path) <= misfit(path.toReversed()) ? path : path.toReversed();
}

// A head that is already at the right end keeps its box.
function withHeads(diagram, { id, path, width }, count) {
  const ends = [path, path.toReversed()].slice(0, count);
  const old = ofKind(diagram, "head").filter((r) => r.origin === id);
  const isAt = (line) => (r) => {
    const centre = middle(part(diagram, r.destination).box);
    return distance(centre, line.at(-1)) < distance(centre, line[0]);
  };
  const kept = ends.map((line) => old.find(isAt(line)));
  let changed = without(diagram, old.filter((r) => !kept.includes(r)).map((r) => r.destination));
  for (const line of ends.filter((_, end) => !kept[end])) {
    const box = rounded(around(line.at(-1), 4 + 1.5 * width));
    const head = { type: "head", id: freshId(changed, "H"), box, angle: bearing(...line.slice(-2)), confidence: 1 };
    changed = adding(changed, [head], [related("head", id, head.id)]);
  }
  return changed;
}

function joined(diagram, arrow, { source, target, heads }) {
  const count = source === target ? Math.min(heads, 1) : heads;
  const pairs = [[source, target], [target, source]].slice(0, Math.max(count, 1));
  return adding(withHeads(diagram, arrow, count), [], pairs.map((pair) => related("link", ...pair, arrow.id, count > 0)));
}

// `changes` may hold a source, a target, a number of heads and a path. The link's relationships end up last.
export function redraw(diagram, link, changes) {
  const rest = dropping(diagram, link.uses);
  const arrow = { ...link.arrow, path: changes.path ?? course(diagram, link), confidence: 1 };
  if (!isShared(diagram, link)) return joined(changing(rest, arrow.id, arrow), arrow, { ...link, ...changes });
  const copy = { ...arrow, id: freshId(diagram, "A") };
  const labels = link.texts.map((text) => related("descriptor", text.id, copy.id));
  return joined(adding(rest, [copy], labels), copy, { ...link, ...changes });
}

export const flip = (diagram, link) =>
  redraw(diagram, link, { source: link.target, target: link.source, path: course(diagram, link).toReversed() });

export const confirm = (diagram, link) => ({
  ...diagram,
  relationships: diagram.relationships.map((r) => (link.uses.includes(r) ? { ...r, confidence: 1 } : r)),
});

export const remove = (diagram, link) =>
  isShared(diagram, link) ? dropping(diagram, link.uses) : without(diagram, [link.arrow.id]);

export function rename(diagram, link, words) {
  const { path } = link.arrow;
  const centre = middle([...path[(path.length - 1) >> 1], ...path[path.length >> 1]]);
  return wording(diagram, { kind: "descriptor", owner: link.arrow.id, texts: link.texts, box: textBox(diagram, centre, words) }, words);
}

function line(from, to, via) {
  if (from === to) {
    const [[, y], x, size] = [middle(from), from[2], Math.max(8, (from[3] - from[1]) / 4)];
    return [[x, y - size], [x + 2 * size, y - size], [x + 2 * size, y + size], [x, y + size]];
  }
  const bends = via.filter((point) => !contains(from, point) && !contains(to, point));
  return [exit(from, bends[0] ?? middle(to)), ...bends, exit(to, bends.at(-1) ?? middle(from))];
}

// `via` is the way that the pointer took, if the link was drawn.
export function add(diagram, source, target, via = []) {
  const path = line(part(diagram, source).box, part(diagram, target).box, via).map(rounded);
  const { width, color } = diagram.constituents.find((c) => c.type === "arrow") ?? { width: 2, color: "#000000" };
  const arrow = { type: "arrow", id: freshId(diagram, "A"), path, width, color, dashed: false, confidence: 1 };
  return joined(adding(diagram, [arrow]), arrow, { source, target, heads: 1 });
}
