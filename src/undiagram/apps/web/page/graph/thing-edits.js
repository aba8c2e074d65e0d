// Corrections to blobs and texts. Each returns a new graph.
import { bounds, carried, clamped, contains, corners, least, middle, rounded } from "./geometry.js";
import { following } from "./lines.js";
import { adding, changing, freshId, handing, newText, related, textBox, without, wording } from "./parts.js";
import { letterHeight, upright } from "./view.js";

const ids = (texts) => texts.map((text) => text.id);

// A name is in the middle of a plain node, and at the top of a group or of a node with rows.
export function nameBox(diagram, { box, isGroup, rows }, words) {
  const [x, y] = middle(box);
  const centre = [x, isGroup || rows.length ? Math.min(box[1] + 0.6 * letterHeight(diagram), y) : y];
  return bounds(corners(textBox(diagram, centre, words)).map((corner) => clamped(corner, box)));
}

export function rename(diagram, thing, words) {
  if (thing.type === "text") return words ? changing(diagram, thing.key, { text: words }) : diagram;
  return wording(diagram, { kind: "label", owner: thing.key, texts: thing.texts, box: nameBox(diagram, thing, words) }, words);
}

export function remove(diagram, { key, owner, role, texts = [], rows = [] }) {
  const isName = owner && role !== "descriptor";
  return without(isName ? handing(diagram, [key], owner) : diagram, [key, ...ids(texts), ...ids(rows)]);
}

export const outlined = (box) => ({ box: rounded(box), polygon: corners(rounded(box)) });

// The new blob or text is the last constituent.
export function add(diagram, box, isGroup = false) {
  const fields = { shape: "rectangle", is_container: isGroup, color: diagram.canvas.color, confidence: 1 };
  return adding(diagram, [{ type: "blob", id: freshId(diagram, "B"), ...outlined(box), ...fields }]);
}

export const addText = (diagram, box, words) => adding(diagram, [newText(diagram, box, words)]);

// `shape` may also be "group".
export const reshape = (diagram, blob, shape) =>
  changing(diagram, blob.key, shape === "group" ? { is_container: true } : { shape, is_container: false });

// Texts inside the box move with it. When it is resized they stay where the picture has them, if that is still inside.
export function place(diagram, thing, sides) {
  const [old, box] = [thing.box, bounds(corners(sides))];
  const lined = following(diagram, thing, box);
  if (thing.type === "text") return changing(lined, thing.key, { box });
  if (old[0] === old[2] || old[1] === old[3]) return changing(lined, thing.key, { box, polygon: corners(box) });
  const moved = (points) => points.map((point) => carried(point, old, box));
  const isResized = [0, 1].some((axis) => Math.abs(box[axis + 2] - box[axis] - old[axis + 2] + old[axis]) > 0.5);
  const inside = [...thing.texts, ...thing.rows].filter((text) => contains(old, middle(text.box)));
  const stay = isResized && inside.every((text) => contains(box, middle(text.box)));
  return (stay ? [] : inside).reduce(
    (changed, text) => changing(changed, text.id, { box: bounds(moved(corners(text.box))) }),
    changing(lined, thing.key, { box, polygon: moved(thing.outline) }),
  );
}

// A link that ends on a row names it by its words.
function withRowRenamed(diagram, key, old, row) {
  const relationships = diagram.relationships.map((r) => {
    const isOnIt = (end, side) => end.row === old && [r.origin, r.destination][side] === key;
    return r.ends?.some(isOnIt) ? { ...r, ends: r.ends.map((end, side) => (isOnIt(end, side) ? { ...end, row } : end)) } : r;
  });
  return { ...diagram, relationships };
}

// Equal strips of a box below its name, from the top. In a turned photo, down is another way.
function strips(diagram, box, names, count) {
  const bottom = least([3, 2, 1, 0], (side) => -upright(diagram, middle(box).with(side % 2, box[side]))[1]);
  const [top, sign] = [(bottom + 2) % 4, bottom < 2 ? -1 : 1];
  const start = Math.max(sign * box[top], ...names.map((text) => sign * text.box[bottom]).filter((end) => end < sign * box[bottom]));
  const height = Math.max((sign * box[bottom] - start) / count, 1);
  return Array.from({ length: count }, (_, n) => box.with(top, sign * (start + n * height)).with(bottom, sign * (start + (n + 1) * height)));
}

// Rows are ordered by their boxes. If their number changes, they are laid out again below the name.
export function setRows(diagram, { key, box, texts, rows }, lines) {
  if (lines.length === rows.length) {
    const reword = (changed, { id, text }, n) =>
      text === lines[n] ? changed : changing(withRowRenamed(changed, key, text, lines[n]), id, { text: lines[n] });
    return rows.reduce(reword, diagram);
  }
  const boxes = strips(diagram, box, texts, lines.length);
  const lost = rows.filter((row) => !lines.includes(row.text));
  const cleared = lost.reduce((changed, row) => withRowRenamed(changed, key, row.text, ""), handing(diagram, ids(rows), key));
  return lines.reduce((changed, line, n) => {
    const row = { ...newText(changed, boxes[n], line), is_row: true };
    return adding(changed, [row], [related("label", row.id, key)]);
  }, without(cleared, ids(rows)));
}
