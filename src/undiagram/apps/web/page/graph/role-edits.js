// What a text is for. Each edit returns a new graph.
import { exit, gapToLine, least, middle, outside } from "./geometry.js";
import { newArrow } from "./lines.js";
import { adding, changing, dropping, handing, related, without } from "./parts.js";
import { links, part, things } from "./view.js";

export const ROLES = {
  node: "node", label: "name of", row: "row of", descriptor: "label of the link", pointer: "leader line to",
  region_label: "region of", title: "title", section_title: "heading", caption: "caption", misc: "other text",
};

// The blobs or links that a text in this role can be about. Null for a role that is about none.
export function subjects(diagram, role) {
  if (role === "descriptor") return links(diagram).filter((link) => link.key === link.arrow.id);
  return ["label", "row", "pointer", "region_label"].includes(role) ? things(diagram).filter((each) => each.type === "blob") : null;
}

function nearestSubject(diagram, { box }, role) {
  const centre = middle(box);
  const away = (each) => (each.arrow ? gapToLine(each.arrow.path, centre) : outside(each.box, centre) + (each.isGroup ? 1e6 : 0));
  return least(subjects(diagram, role), away)?.key;
}

// Links that ended on a blob's name stay with the blob.
function freed(diagram, { key, owner, role }, keepsLeaders) {
  const kept = owner && role !== "descriptor" ? handing(diagram, [key], owner) : diagram;
  const old = kept.relationships.filter((r) => r.origin === key && r.kind !== "link" && !(keepsLeaders && r.kind === "pointer"));
  const rest = changing(dropping(kept, old), key, { is_row: false });
  const isSpare = (id) => id && !rest.relationships.some((r) => r.connector === id);
  return without(rest, old.map((r) => r.connector).filter(isSpare));
}

function withLeader(diagram, text, blob, tip = middle(part(diagram, blob).box)) {
  const arrow = newArrow(diagram, [exit(text.box, tip), tip]);
  return adding(diagram, [arrow], [related("pointer", text.key, blob, arrow.id)]);
}

// The new line is the last constituent.
export const addLeader = (diagram, text, blob, tip) => withLeader(freed(diagram, text, true), text, blob, tip);

// Without `about`, the text stays about the same thing if it can, or else about the nearest.
export function setRole(diagram, text, role, about) {
  const choices = subjects(diagram, role);
  if (choices) about ??= choices.some((each) => each.key === text.about) ? text.about : nearestSubject(diagram, text, role);
  if ((choices && !about) || (role === text.role && (!choices || about === text.about))) return diagram;
  const rest = freed(diagram, text, false);
  if (role === "node") return rest;
  if (role === "pointer") return withLeader(rest, text, about);
  if (role === "row") return adding(changing(rest, text.key, { is_row: true }), [], [related("label", text.key, about)]);
  return adding(rest, [], [related(role, text.key, choices && about)]);
}
