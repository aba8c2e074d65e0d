// What a reviewer sees in a parse graph. Names and ends follow the plain view, in diagram/view.py.
import { middle } from "./geometry.js";

const NAMING = ["label", "region_label", "pointer"];
const ROLES = {
  pointer: "leader line", region_label: "region", title: "title", section_title: "heading", caption: "caption",
  misc: "other text", descriptor: "label of a line",
};

export const part = (diagram, id) => diagram.constituents.find((c) => c.id === id);
export const ofKind = (diagram, ...kinds) => diagram.relationships.filter((r) => kinds.includes(r.kind));
const origins = (diagram, relationships) => [...new Set(relationships.map((r) => r.origin))].map((id) => part(diagram, id));

// A linked blob whose only text is a leader line's or a region's is named by that text.
function namings(diagram) {
  const all = ofKind(diagram, ...NAMING);
  const linked = new Set(ofKind(diagram, "link").flatMap((r) => [r.origin, r.destination]));
  const isLone = (r) => all.every((other) => other.destination !== r.destination || other.origin === r.origin);
  return all.filter((r) => r.kind === "label" || (linked.has(r.destination) && isLone(r)));
}

function inReadingOrder(texts) {
  const rows = [];
  for (const text of texts.toSorted((a, b) => a.box[1] - b.box[1])) {
    if (rows.length && middle(text.box)[1] < rows.at(-1)[0].box[3]) rows.at(-1).push(text);
    else rows.push([text]);
  }
  return rows.flatMap((row) => row.sort((a, b) => a.box[0] - b.box[0])).map((text) => text.text).join(" ");
}

// Every blob, and every text that is more than the name of a blob or a link.
export function things(diagram) {
  const names = namings(diagram);
  const links = ofKind(diagram, "link");
  const arrows = new Set(links.map((r) => r.connector));
  const ends = new Set(links.flatMap((r) => [r.origin, r.destination]));
  const labels = ofKind(diagram, "descriptor").filter((r) => arrows.has(r.destination) && !ends.has(r.origin));
  const hidden = new Set([...names, ...labels].map((r) => r.origin));
  const shown = diagram.constituents.filter((c) => c.type === "blob" || (c.type === "text" && !hidden.has(c.id)));
  return shown.map((c) => {
    const texts = c.type === "text" ? [c] : origins(diagram, names.filter((r) => r.destination === c.id));
    const kind = diagram.relationships.find((r) => r.origin === c.id && r.kind in ROLES)?.kind;
    const role = c.is_container ? "group" : (c.shape ?? ROLES[kind] ?? "text");
    return { key: c.id, box: c.box, outline: c.polygon, texts, name: inReadingOrder(texts), role };
  });
}

// One for each line between two things: a line with two heads is two relationships, and one link here.
export function links(diagram) {
  const owners = new Map(namings(diagram).map((r) => [r.origin, r.destination]));
  const lines = Map.groupBy(ofKind(diagram, "link"), (r) => [r.connector, ...[r.origin, r.destination].sort()].join(" "));
  const seen = new Map();
  return [...lines.values()].map((uses) => {
    const first = uses.find((r) => r.directed) ?? uses[0];
    const texts = origins(diagram, ofKind(diagram, "descriptor").filter((r) => r.destination === first.connector));
    seen.set(first.connector, (seen.get(first.connector) ?? -1) + 1);
    return {
      key: first.connector + "+".repeat(seen.get(first.connector)),
      arrow: part(diagram, first.connector),
      source: owners.get(first.origin) ?? first.origin,
      target: owners.get(first.destination) ?? first.destination,
      heads: new Set(uses.filter((r) => r.directed).map((r) => r.origin)).size,
      confidence: Math.min(...uses.map((r) => r.confidence)),
      name: inReadingOrder(texts),
      texts,
      uses,
    };
  });
}

// Leader lines, and lines that join nothing.
export function otherLines(diagram) {
  const uses = new Map(diagram.relationships.map((r) => [r.connector, r]));
  const arrows = diagram.constituents.filter((c) => c.type === "arrow" && uses.get(c.id)?.kind !== "link");
  return arrows.map((arrow) => {
    const text = part(diagram, uses.get(arrow.id)?.origin);
    return { key: arrow.id, arrow, name: text ? `Line from ${text.text}` : "Line that joins nothing", role: arrow.id };
  });
}
