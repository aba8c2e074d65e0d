// Makes one thing of two, and two of one. Each edit returns a new graph.
import { clamped, middle, outside, union } from "./geometry.js";
import { course } from "./lines.js";
import * as linkEdits from "./link-edits.js";
import { adding, changing, freshId, handing, newText, without } from "./parts.js";
import { setRole } from "./role-edits.js";
import { outlined } from "./thing-edits.js";
import { inReadingOrder, letterHeight, links, part, thing, wordsOf } from "./view.js";

const endsOf = (link) => [link.source, link.target];

// Moves to `heir` each end of a link on `key` whose tip passes the test.
function withLinksMoved(diagram, key, heir, test = () => true) {
  return [0, 1].reduce((start, side) => {
    const leaving = links(start).filter((link) => endsOf(link)[side] === key && test(course(start, link).at(-side)));
    return leaving.reduce((changed, link) => linkEdits.attach(changed, link, side, heir, { confidence: link.confidence }), start);
  }, diagram);
}

const withoutLinks = (diagram, unwanted) => unwanted.reduce((changed, link) => linkEdits.remove(changed, link), diagram);

function withoutRepeats(diagram, key) {
  if (diagram.kind === "sequence") return diagram;
  const own = links(diagram).filter((link) => endsOf(link).includes(key));
  const alike = Map.groupBy(own, (link) => JSON.stringify([link.heads === 1 ? endsOf(link) : endsOf(link).sort(), link.name, link.ends]));
  return withoutLinks(diagram, [...alike.values()].flatMap((repeats) => repeats.slice(1)));
}

// The texts that pass the test are about `heir` from now on, and no longer about the blob `key`.
function withTextsMoved(diagram, key, heir, test = () => true) {
  const moves = (r) => r.destination === key && r.kind !== "link" && test(part(diagram, r.origin));
  return { ...diagram, relationships: diagram.relationships.map((r) => (moves(r) ? { ...r, destination: heir } : r)) };
}

// A text merged with a blob becomes its name. Boxes far apart are one thing drawn twice, and the first box stays.
export function merge(diagram, kept, lost) {
  if (kept.type === "text" && lost.type === "blob") return merge(diagram, lost, kept);
  const between = links(diagram).filter((link) => [kept, lost].every((each) => endsOf(link).includes(each.key)));
  const isNear = outside(lost.box, clamped(middle(lost.box), kept.box)) <= 3 * letterHeight(diagram);
  const box = isNear ? union([kept.box, lost.box]) : kept.box;
  let changed = withoutLinks(diagram, between);
  if (kept.type === "text") {
    const text = kept.name === lost.name ? kept.name : wordsOf(inReadingOrder(diagram, [...kept.texts, ...lost.texts]));
    changed = changing(changed, kept.key, { box, text });
  } else if (lost.type === "blob" && isNear) changed = changing(changed, kept.key, outlined(box));
  changed = handing(withLinksMoved(changed, lost.key, kept.key), [lost.key], kept.key);
  if (kept.type === "blob" && lost.type === "text" && kept.name !== lost.name) {
    changed = setRole(changed, thing(changed, lost.key), "label", kept.key);
  } else {
    const repeated = kept.name === lost.name ? lost.texts.map((text) => text.id) : [];
    changed = without(withTextsMoved(changed, lost.key, kept.key), [lost.key, ...repeated]);
  }
  return withoutRepeats(changed, kept.key);
}

const halves = (box, axis, cut) => [box.with(axis + 2, cut), box.with(axis, cut)];

// At the space nearest its middle. The new text is the last constituent, and has the same role.
function splitText(diagram, { id, text, box }, axis) {
  const spaces = [...text.matchAll(/(?<=\S)\s+(?=\S)/g)].map((match) => match.index);
  const [at] = spaces.sort((a, b) => Math.abs(2 * a - text.length) - Math.abs(2 * b - text.length));
  if (!at) return diagram;
  const [first, second] = halves(box, axis, box[axis] + (box[axis + 2] - box[axis]) * (axis ? 0.5 : (at + 0.5) / text.length));
  const added = { ...part(diagram, id), ...newText(diagram, second, text.slice(at).trim()) };
  const roles = diagram.relationships.filter((r) => r.origin === id && !r.connector).map((r) => ({ ...r, origin: added.id }));
  return adding(changing(diagram, id, { box: first, text: text.slice(0, at) }), [added], roles);
}

// In the widest gap between its names, or else in the middle.
function cutOf({ box, texts }, axis) {
  const sorted = texts.map((text) => text.box).sort((a, b) => a[axis] - b[axis]);
  const gaps = sorted.slice(1).map((next, n) => [sorted[n][axis + 2], next[axis]]).sort((a, b) => a[0] - a[1] - b[0] + b[1]);
  const cut = gaps.length ? (gaps[0][0] + gaps[0][1]) / 2 : NaN;
  return box[axis] < cut && cut < box[axis + 2] ? cut : middle(box)[axis];
}

// Into left and right for axis 0, and top and bottom for 1. Words and links go to the half that they are at.
export function split(diagram, whole, axis) {
  const { key, type, texts, isGroup } = whole;
  const worded = texts.length === 1 && !isGroup ? splitText(diagram, texts[0], axis) : diagram;
  if (type === "text") {
    const { id, box } = worded.constituents.at(-1);
    return worded === diagram || whole.owner ? worded : withLinksMoved(worded, key, id, (tip) => tip[axis] > box[axis]);
  }
  const cut = cutOf(thing(worded, key), axis);
  const [first, second] = halves(whole.box, axis, cut);
  const added = { ...part(worded, key), id: freshId(worded, "B"), ...outlined(second), confidence: 1 };
  const names = [...texts, ...whole.rows].map((text) => text.id);
  const both = adding(changing(handing(worded, names, key), key, outlined(first)), [added]);
  const named = withTextsMoved(both, key, added.id, (text) => middle(text.box)[axis] > cut + 0.1);
  return withLinksMoved(named, key, added.id, (tip) => tip[axis] > cut);
}
