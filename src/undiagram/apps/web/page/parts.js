// Small changes to a parse graph that keep it valid. Each returns a new graph.
import { bounds, corners, rounded } from "./geometry.js";
import { ofKind } from "./view.js";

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

// Makes `texts`, which name `owner` by relationships of this `kind`, read `words`. A first text goes in `box`.
export function wording(diagram, { kind, owner, texts, box }, words) {
  if (words && !texts.length) {
    const text = { type: "text", id: freshId(diagram, "T"), box: rounded(box), text: words, confidence: 1 };
    return adding(diagram, [text], [related(kind, text.id, owner)]);
  }
  const spare = texts.slice(words ? 1 : 0).map((text) => text.id);
  // A link that ends on a blob's name means the blob, and outlives the name.
  const end = (id) => (kind === "label" && spare.includes(id) ? owner : id);
  const links = new Set(ofKind(diagram, "link"));
  const relationships = diagram.relationships.map((r) =>
    links.has(r) ? { ...r, origin: end(r.origin), destination: end(r.destination) } : r,
  );
  const rest = without({ ...diagram, relationships }, spare);
  return words ? changing(rest, texts[0].id, { text: words, box: bounds(texts.flatMap((t) => corners(t.box))) }) : rest;
}
