// Small changes to a parse graph that keep it valid. Each returns a new graph.
import { around, rounded, union } from "./geometry.js";
import { letterHeight } from "./view.js";

export function freshId(diagram, letter) {
  const taken = new Set(diagram.constituents.map((c) => c.id));
  let number = diagram.constituents.filter((c) => c.id.startsWith(letter)).length;
  while (taken.has(letter + number)) number += 1;
  return letter + number;
}

export const related = (kind, origin, destination = null, connector = null, directed = false) =>
  ({ kind, origin, destination, connector, directed, confidence: 1 });

export const adding = (diagram, constituents, relationships = []) => ({
  ...diagram,
  constituents: [...diagram.constituents, ...constituents],
  relationships: [...diagram.relationships, ...relationships],
});

export const changing = (diagram, id, fields) => ({
  ...diagram,
  constituents: diagram.constituents.map((c) => (c.id === id ? { ...c, ...fields, confidence: 1 } : c)),
});

export const dropping = (diagram, relationships) => ({
  ...diagram,
  relationships: diagram.relationships.filter((r) => !relationships.includes(r)),
});

// Lines and heads go with what they served. A line's label is still in the picture, so it stays as other text.
export function without(diagram, ids) {
  if (!ids.length) return diagram;
  const lost = diagram.relationships.filter((r) => [r.origin, r.destination, r.connector].some((id) => ids.includes(id)));
  const rest = { ...dropping(diagram, lost), constituents: diagram.constituents.filter((c) => !ids.includes(c.id)) };
  const uses = (...fields) => new Set(rest.relationships.flatMap((r) => fields.map((field) => r[field])));
  const [joining, inUse] = [uses("connector"), uses("origin", "destination")];
  const arrows = lost.map((r) => r.connector).filter((id) => id && !joining.has(id));
  const heads = lost.filter((r) => r.kind === "head" && !inUse.has(r.destination)).map((r) => r.destination);
  const labels = lost.filter((r) => r.kind === "descriptor" && !ids.includes(r.origin) && !inUse.has(r.origin));
  const kept = adding(rest, [], [...new Set(labels.map((r) => r.origin))].map((id) => related("misc", id)));
  return without(kept, [...arrows, ...heads].filter((id) => !ids.includes(id)));
}

export function textBox(diagram, centre, words) {
  const height = letterHeight(diagram);
  return rounded(around(centre, Math.min((height * words.length) / 4, diagram.canvas.width / 4), height / 2));
}

export const newText = (diagram, box, text) => ({ type: "text", id: freshId(diagram, "T"), box: rounded(box), text, confidence: 1 });

// Links that end on one of `ids` end on `heir` instead.
export function handing(diagram, ids, heir) {
  const end = (id) => (ids.includes(id) ? heir : id);
  const relationships = diagram.relationships.map((r) =>
    r.kind === "link" && (ids.includes(r.origin) || ids.includes(r.destination))
      ? { ...r, origin: end(r.origin), destination: end(r.destination) }
      : r,
  );
  return { ...diagram, relationships };
}

// Makes `texts`, which name `owner` by relationships of this `kind`, read `words`. A first text goes in `box`.
export function wording(diagram, { kind, owner, texts, box }, words) {
  if (!texts.length) {
    const text = newText(diagram, box, words);
    return words ? adding(diagram, [text], [related(kind, text.id, owner)]) : diagram;
  }
  const spare = texts.slice(words ? 1 : 0).map((text) => text.id);
  // A link that ends on a blob's name means the blob, and outlives the name.
  const rest = without(kind === "label" ? handing(diagram, spare, owner) : diagram, spare);
  return words ? changing(rest, texts[0].id, { text: words, box: union(texts.map((text) => text.box)) }) : rest;
}
