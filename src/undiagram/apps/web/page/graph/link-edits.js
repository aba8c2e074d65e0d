// Corrections to links. Each returns a new graph, in which arrows and heads agree with the link.
import { halfway, rounded } from "./geometry.js";
import { between, course, isPointing, isShared, newArrow, redirected, withHeads } from "./lines.js";
import { adding, changing, dropping, freshId, related, textBox, without, wording } from "./parts.js";
import { BARE, HEAD, letterHeight, links } from "./view.js";

export const hasOneEdgePerLine = (diagram) => ["class", "er"].includes(diagram.kind);
export const isPlain = (end) => ["none", "arrow"].includes(end.marker) && !end.is_optional && !end.multiplicity && !end.row;

function relationshipsOf(diagram, arrow, { source, target, ends, confidence }) {
  const link = (...pair) => ({ ...related("link", ...pair, arrow.id, isPointing(ends[1])), confidence });
  const isTwoWay = ends.every(isPointing);
  if (!ends.every(isPlain) || hasOneEdgePerLine(diagram) || (isTwoWay && source === target)) return [{ ...link(source, target), ends }];
  return isTwoWay ? [link(source, target), link(target, source)] : [link(source, target)];
}

// Puts the link's relationships at `place`, since their order is that of a sequence's messages.
function joined(diagram, arrow, { source, target, ends, confidence = 1 }, place = diagram.relationships.length) {
  if (isPointing(ends[0]) && !isPointing(ends[1])) {
    const turned = { source: target, target: source, ends: ends.toReversed(), confidence };
    return joined(diagram, { ...arrow, path: arrow.path.toReversed() }, turned, place);
  }
  const relationships = diagram.relationships.toSpliced(place, 0, ...relationshipsOf(diagram, arrow, { source, target, ends, confidence }));
  return withHeads(changing({ ...diagram, relationships }, arrow.id, arrow), arrow, ends);
}

const placeOf = (diagram, link) => diagram.relationships.indexOf(link.uses[0]);

// `changes` may hold a source, a target, ends, a path, dashed and a confidence.
export function redraw(diagram, link, { path = course(diagram, link), dashed = link.arrow.dashed, ...changes }) {
  const [rest, place] = [dropping(diagram, link.uses), placeOf(diagram, link)];
  const [arrow, changed] = [{ ...link.arrow, path: path.map(rounded), dashed }, { ...link, confidence: 1, ...changes }];
  if (!isShared(diagram, link)) return joined(rest, arrow, changed, place);
  const copy = { ...arrow, id: freshId(diagram, "A") };
  const labels = link.texts.map((text) => related("descriptor", text.id, copy.id));
  return joined(adding(rest, [copy], labels), copy, changed, place);
}

// Moves one end, 0 for the source or 1 for the target, to the thing `key`.
export function attach(diagram, link, side, key, { drop, confidence = 1 } = {}) {
  const field = side ? "target" : "source";
  const ends = link[field] === key ? link.ends : link.ends.with(side, { ...link.ends[side], row: "" });
  return redraw(diagram, link, { [field]: key, ends, path: redirected(diagram, link, side, key, drop), confidence });
}

export const mark = (diagram, link, side, fields) =>
  redraw(diagram, link, { ends: link.ends.with(side, { ...link.ends[side], ...fields }) });

// The markers change places. A multiplicity and a row stay with their node.
export function flip(diagram, link) {
  const ends = link.ends.map(({ marker, is_optional }, side) => ({ ...link.ends[1 - side], marker, is_optional }));
  return redraw(diagram, link, { source: link.target, target: link.source, ends, path: course(diagram, link).toReversed() });
}

export const confirm = (diagram, link) => ({
  ...diagram,
  relationships: diagram.relationships.map((r) => (link.uses.includes(r) ? { ...r, confidence: 1 } : r)),
});

export const remove = (diagram, link) =>
  isShared(diagram, link) ? dropping(diagram, link.uses) : without(diagram, [link.arrow.id]);

export function rename(diagram, link, words) {
  const box = textBox(diagram, halfway(link.arrow.path), words);
  return wording(diagram, { kind: "descriptor", owner: link.arrow.id, texts: link.texts, box }, words);
}

// By -1 a message comes one earlier, and by 1 one later.
export function reorder(diagram, link, by) {
  const all = links(diagram);
  const other = all[all.findIndex((each) => each.key === link.key) + by];
  if (!other) return diagram;
  const { relationships } = dropping(diagram, link.uses);
  const place = relationships.indexOf(other.uses[0]) + Number(by > 0);
  return { ...diagram, relationships: relationships.toSpliced(place, 0, ...link.uses) };
}

// The link that a new one would only repeat. Labelled links may run side by side, and a message may be sent again.
export function twin(diagram, source, target, via = []) {
  const joins = (link, a, b) => link.source === a && link.target === b;
  const isSame = diagram.kind === "sequence"
    ? (link) => via.length && Math.abs(link.arrow.path[0][1] - via[0][1]) < letterHeight(diagram) / 2
    : (link) => !link.name && link.ends.every(isPlain);
  return links(diagram).find((link) => (joins(link, source, target) || (link.heads !== 1 && joins(link, target, source))) && isSame(link));
}

// Makes a link of an arrow that the graph has. A message takes its place by its height.
export function join(diagram, arrow, source, target) {
  const next = diagram.kind === "sequence" && links(diagram).find((link) => link.arrow.path[0][1] > arrow.path[0][1]);
  const ends = [BARE, diagram.kind === "er" ? BARE : HEAD];
  return joined(diagram, arrow, { source, target, ends }, next ? placeOf(diagram, next) : undefined);
}

export function add(diagram, source, target, via) {
  const arrow = newArrow(diagram, between(diagram, source, target, via));
  return join(adding(diagram, [arrow]), arrow, source, target);
}

// The link that an edit made or changed.
export function newIn(changed, diagram) {
  const old = new Set(diagram.relationships);
  return links(changed).find((link) => !old.has(link.uses[0]));
}
