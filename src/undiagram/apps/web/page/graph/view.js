// What a reviewer sees in a parse graph. Names and ends follow the plain view, in diagram/view.py.
import { bounds, corners, middle } from "./geometry.js";

const NAMING = ["label", "region_label", "pointer"];
export const BARE = { marker: "none", is_optional: false, multiplicity: "", row: "" };
export const HEAD = { ...BARE, marker: "arrow" };

// A graph never changes, so what was computed for the latest one holds.
function remembered(compute) {
  let latest, value;
  return (diagram) => {
    if (diagram !== latest) [latest, value] = [diagram, compute(diagram)];
    return value;
  };
}

const partsById = remembered((diagram) => new Map(diagram.constituents.map((c) => [c.id, c])));
export const part = (diagram, id) => partsById(diagram).get(id);
export const ofKind = (diagram, ...kinds) => diagram.relationships.filter((r) => kinds.includes(r.kind));
const byDestination = (relationships) => Map.groupBy(relationships, (r) => r.destination);
const linked = (diagram) => new Set(ofKind(diagram, "link").flatMap((r) => [r.origin, r.destination]));

// The usual height of a text, which sets the scale of what counts as near.
export const letterHeight = remembered((diagram) => {
  const heights = diagram.constituents.filter((c) => c.type === "text").map(({ box }) => box[3] - box[1]);
  return heights.sort((a, b) => a - b)[heights.length >> 1] || 20;
});

// A linked blob whose only text is a leader line's or a region's is named by that text.
function namings(diagram) {
  const all = ofKind(diagram, ...NAMING);
  const [ends, byBlob] = [linked(diagram), byDestination(all)];
  const isLone = (r) => byBlob.get(r.destination).every((other) => other.origin === r.origin);
  return all.filter((r) => r.kind === "label" || (ends.has(r.destination) && isLone(r)));
}

// A point of a turned or slanted photo, in the upright view in which it was read.
export function upright({ canvas: { straightening: terms } }, [x, y]) {
  if (!terms) return [x, y];
  const [across, down, depth] = [0, 3, 6].map((n) => terms[n] * x + terms[n + 1] * y + terms[n + 2]);
  return [across / depth, down / depth];
}

export function inReadingOrder(diagram, texts) {
  const placed = texts.map((text) => ({ text, box: bounds(corners(text.box).map((corner) => upright(diagram, corner))) }));
  const rows = [];
  for (const each of placed.sort((a, b) => a.box[1] - b.box[1])) {
    if (rows.length && middle(each.box)[1] < rows.at(-1)[0].box[3]) rows.at(-1).push(each);
    else rows.push([each]);
  }
  return rows.flatMap((row) => row.sort((a, b) => a.box[0] - b.box[0])).map(({ text }) => text);
}

const textsOf = (diagram, relationships = []) =>
  inReadingOrder(diagram, [...new Set(relationships.map((r) => r.origin))].map((id) => part(diagram, id)));
export const wordsOf = (texts) => texts.map((text) => text.text).join(" ");

// Every blob and text. A text that only names a blob or an arrow has that as its `owner`, and no link can end on it.
export const things = remembered((diagram) => {
  const [names, ends] = [namings(diagram), linked(diagram)];
  const arrows = new Set(ofKind(diagram, "link").map((r) => r.connector));
  const labels = ofKind(diagram, "descriptor").filter((r) => arrows.has(r.destination) && !ends.has(r.origin));
  const owners = new Map([...labels, ...names].map((r) => [r.origin, r.destination]));
  const roles = new Map(diagram.relationships.filter((r) => r.kind !== "link").map((r) => [r.origin, r]));
  const namesOf = byDestination(names);

  function fromBlob({ id, box, polygon, shape, is_container: isGroup }) {
    const all = textsOf(diagram, namesOf.get(id));
    const [texts, rows] = [false, true].map((isRow) => inReadingOrder(diagram, all.filter((text) => Boolean(text.is_row) === isRow)));
    return { type: "blob", key: id, box, outline: polygon, texts, rows, name: wordsOf(texts), isGroup, isNode: !isGroup, shape };
  }

  function fromText(text) {
    const { kind = "node", destination } = roles.get(text.id) ?? {};
    const [role, owner] = [kind === "label" && text.is_row ? "row" : kind, owners.get(text.id)];
    const isNode = !owner && (role === "node" || ends.has(text.id));
    return { type: "text", key: text.id, box: text.box, texts: [text], rows: [], name: text.text, role, about: destination, owner, isNode };
  }

  return diagram.constituents.flatMap((c) => (c.type === "blob" ? [fromBlob(c)] : c.type === "text" ? [fromText(c)] : []));
});

export const thing = (diagram, key) => things(diagram).find((each) => each.key === key);

// One for each line between two things: a line with two heads is two relationships, and one link here.
export const links = remembered((diagram) => {
  const owners = new Map(namings(diagram).map((r) => [r.origin, r.destination]));
  const labels = byDestination(ofKind(diagram, "descriptor"));
  const lines = Map.groupBy(ofKind(diagram, "link"), (r) => [r.connector, ...[r.origin, r.destination].sort()].join(" "));
  const seen = new Map();
  return [...lines.values()].map((uses) => {
    const first = uses.find((r) => r.directed) ?? uses[0];
    const texts = textsOf(diagram, labels.get(first.connector));
    const heads = new Set(uses.filter((r) => r.directed).map((r) => r.origin)).size;
    seen.set(first.connector, (seen.get(first.connector) ?? -1) + 1);
    return {
      type: "link",
      key: first.connector + "+".repeat(seen.get(first.connector)),
      arrow: part(diagram, first.connector),
      source: owners.get(first.origin) ?? first.origin,
      target: owners.get(first.destination) ?? first.destination,
      heads,
      ends: first.ends ?? [heads === 2 ? HEAD : BARE, heads ? HEAD : BARE],
      confidence: Math.min(...uses.map((r) => r.confidence)),
      name: wordsOf(texts),
      texts,
      uses,
    };
  });
});

// Leader lines, which have a `text`, and lines that join nothing.
export function otherLines(diagram) {
  const uses = new Map(diagram.relationships.map((r) => [r.connector, r]));
  const arrows = diagram.constituents.filter((c) => c.type === "arrow" && uses.get(c.id)?.kind !== "link");
  return arrows.map((arrow) => ({ type: "line", key: arrow.id, arrow, path: arrow.path, text: part(diagram, uses.get(arrow.id)?.origin) }));
}
