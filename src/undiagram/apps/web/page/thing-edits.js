// Corrections to blobs and texts. Each returns a new graph.
import { around, bounds, carried, contains, corners, middle, rounded } from "./geometry.js";
import { adding, changing, freshId, without, wording } from "./parts.js";

export function textBox(diagram, centre, words) {
  const heights = diagram.constituents.filter((c) => c.type === "text").map(({ box }) => box[3] - box[1]);
  const height = heights.sort((a, b) => a - b)[heights.length >> 1] ?? 20;
  return around(centre, Math.min(height * words.length / 4, diagram.canvas.width / 4), height / 2);
}

export function rename(diagram, thing, words) {
  if (!thing.outline) return words ? changing(diagram, thing.key, { text: words }) : diagram;
  const box = textBox(diagram, middle(thing.box), words).map((at, side) => (side < 2 ? Math.max : Math.min)(at, thing.box[side]));
  return wording(diagram, { kind: "label", owner: thing.key, texts: thing.texts, box }, words);
}

export const remove = (diagram, thing) => without(diagram, [thing.key, ...(thing.texts ?? []).map((text) => text.id)]);

// The new blob is the last constituent.
export function add(diagram, box) {
  const blob = {
    type: "blob", id: freshId(diagram, "B"), box: rounded(box), polygon: corners(rounded(box)), shape: "rectangle",
    is_container: false, color: diagram.canvas.color, confidence: 1,
  };
  return adding(diagram, [blob]);
}

// A name inside the box moves with it.
export function place(diagram, thing, sides) {
  const box = bounds(corners(sides));
  if (!thing.outline) return changing(diagram, thing.key, { box });
  const hasSize = thing.box[0] < thing.box[2] && thing.box[1] < thing.box[3];
  if (!hasSize) return changing(diagram, thing.key, { box, polygon: corners(box) });
  const moved = (points) => points.map((point) => carried(point, thing.box, box));
  return thing.texts
    .filter((text) => contains(thing.box, middle(text.box)))
    .reduce(
      (changed, text) => changing(changed, text.id, { box: bounds(moved(corners(text.box))) }),
      changing(diagram, thing.key, { box, polygon: moved(thing.outline) }),
    );
}
