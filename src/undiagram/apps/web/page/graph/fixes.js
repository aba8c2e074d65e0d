// The likely fix of a warning, found from its code and from what lies in its box.
// A fix has a `label`, and either the changed `diagram` or what to `start`: a tool, renaming, or choosing the kind.
// One that `isNewLink` has only guessed the direction.
import { area, contains, corners, grown, least, middle, outside } from "./geometry.js";
import { course, isPointing } from "./lines.js";
import * as linkEdits from "./link-edits.js";
import { nodeNear, nodesAtEnds, usualReach } from "./nearest.js";
import { setRole } from "./role-edits.js";
import * as thingEdits from "./thing-edits.js";
import { letterHeight, links, otherLines, thing, things } from "./view.js";
import { diagonal, doubtedLink, lineWithBox, thingWithBox } from "./warnings.js";

const DRAWING = { label: "Draw the link…", start: "link" };
const nameOf = (node) => node.name || "the unnamed node";

function linking(diagram, nodes, change) {
  if (!nodes || linkEdits.twin(diagram, nodes[0].key, nodes[1].key)) return null;
  return { label: `Link ${nameOf(nodes[0])} → ${nameOf(nodes[1])}`, diagram: change(nodes[0].key, nodes[1].key), isNewLink: true };
}

export function joining(diagram, { arrow }) {
  const nodes = nodesAtEnds(diagram, arrow.path, 3 * usualReach(diagram));
  return linking(diagram, nodes, (...keys) => linkEdits.join(diagram, arrow, ...keys));
}

function joiningLooseLine(diagram, box) {
  const away = ({ path }) => Math.min(outside(box, path[0]), outside(box, path.at(-1)));
  const line = least(otherLines(diagram).filter((each) => !each.text), away, usualReach(diagram));
  return line && joining(diagram, line);
}

// A missed line runs from corner to corner of its box, towards a stray head if there is one.
function linkingAcross(diagram, box) {
  const heads = diagram.warnings.filter(({ code }) => code === "lone-head");
  const hasHead = (tip) => heads.some((head) => outside(head.box, tip) <= letterHeight(diagram));
  const [a, b, c, d] = corners(box);
  const paths = [[a, c], [b, d]].map((path) => (hasHead(path[0]) && !hasHead(path[1]) ? path.toReversed() : path));
  const diagonals = paths.map((path) => ({ path, nodes: nodesAtEnds(diagram, path) })).filter((each) => each.nodes);
  const best = least(diagonals, ({ path, nodes }) => outside(nodes[0].box, path[0]) + outside(nodes[1].box, path[1]));
  return best && linking(diagram, best.nodes, (...keys) => linkEdits.add(diagram, ...keys, best.path));
}

function drawingLink(diagram, box, end) {
  const node = nodeNear(diagram, middle(box), diagonal(box) / 2 + usualReach(diagram));
  const label = node ? `Link ${end === "first" ? "from" : "to"} ${nameOf(node)}…` : "Draw the link…";
  return { label, start: "link", [end]: node?.key };
}

function addingHead(diagram, box) {
  const bare = links(diagram).flatMap((link) => [0, 1].filter((side) => !isPointing(link.ends[side])).map((side) => ({ link, side })));
  const end = least(bare, ({ link, side }) => outside(box, course(diagram, link).at(-side)), letterHeight(diagram));
  return end && { label: "Put this head on its link", diagram: linkEdits.mark(diagram, end.link, end.side, { marker: "arrow" }) };
}

function typing(diagram, box) {
  const held = things(diagram).filter((each) => contains(grown(each.box, 2), middle(box)));
  const named = least(held.filter((each) => each.type === "text" || (!each.name && !each.isGroup)), (each) => area(each.box));
  if (named) return { label: "Type the text…", start: "rename", key: named.key };
  const changed = thingEdits.addText(diagram, box, "?");
  return { label: "Type the text…", start: "rename", diagram: changed, key: changed.constituents.at(-1).id };
}

function addingNode(diagram, box) {
  const changed = thingEdits.add(diagram, box);
  return { label: "Add a node here…", start: "rename", diagram: changed, key: changed.constituents.at(-1).id };
}

function linkingLeader(diagram, box) {
  const line = lineWithBox(diagram, otherLines(diagram).filter((each) => each.text), box);
  if (!line) return undefined;
  const [text, { destination }] = [thing(diagram, line.text.id), diagram.relationships.find((r) => r.connector === line.key)];
  const path = outside(text.box, line.path[0]) <= outside(text.box, line.path.at(-1)) ? line.path : line.path.toReversed();
  return linking(diagram, [text, thing(diagram, destination)], (...keys) => linkEdits.add(setRole(diagram, text, "node"), ...keys, path));
}

function deciding(diagram, box) {
  const link = doubtedLink(diagram, { code: "doubtful-link", box });
  if (link) return { label: "Confirm the link", diagram: linkEdits.confirm(diagram, link) };
  if (thingWithBox(diagram, box)) return drawingLink(diagram, box, "first");
  return linkingLeader(diagram, box) ?? linkingAcross(diagram, box) ?? DRAWING;
}

const isThin = (diagram, box) => Math.min(box[2] - box[0], box[3] - box[1]) < letterHeight(diagram);

const FIXES = new Map(Object.entries({
  "unexplained-ink": (...at) =>
    joiningLooseLine(...at) ?? linkingAcross(...at) ?? (isThin(...at) ? DRAWING : addingNode(...at)),
  "loose-end": (...at) => joiningLooseLine(...at) ?? linkingAcross(...at) ?? drawingLink(...at, "first"),
  "lone-head": (...at) => addingHead(...at) ?? joiningLooseLine(...at) ?? drawingLink(...at, "second"),
  "unlinked-node": (...at) => joiningLooseLine(...at) ?? drawingLink(...at, "first"),
  "doubtful-link": deciding,
  "unread-text": typing,
  "unknown-script": typing,
  "doubtful-kind": () => ({ label: "Choose the kind…", start: "kind" }),
}));

// Undefined for a code that this page does not know, or where nothing fits.
export const fixFor = (diagram, { code, box }) => FIXES.get(code)?.(diagram, box) ?? undefined;
