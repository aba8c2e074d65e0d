// Everything that can be selected, in the order of the list.
import { area, contains, least, middle } from "./geometry.js";
import { course } from "./lines.js";
import { ROLES } from "./role-edits.js";
import { links, otherLines, things } from "./view.js";

const DOUBTFUL_BELOW = 0.8;
const SIGNS = ["—", "→", "↔"];

function thingItems(diagram) {
  const all = things(diagram);
  const groups = all.filter((each) => each.isGroup);
  const namesakes = Map.groupBy(all.filter((each) => !each.owner), (each) => each.name);
  const titleOf = ({ name, key, owner }) => (name && (owner || namesakes.get(name).length === 1) ? name : `${name || "Unnamed"} [${key}]`);

  function noteOn({ type, role, box, shape, isGroup }) {
    if (type === "text") return role === "node" ? "text" : ROLES[role].replace(/ (of|to)\b.*/, "");
    const holders = groups.filter((group) => area(group.box) > area(box) && contains(group.box, middle(box)));
    const group = least(holders, (each) => area(each.box));
    return group ? `in ${titleOf(group)}` : isGroup ? "" : shape;
  }

  const sections = { Nodes: (each) => each.isNode, "Groups and lanes": (each) => each.isGroup, Texts: (each) => !each.isNode && !each.isGroup };
  return Object.entries(sections).flatMap(([section, belongs]) =>
    all.filter(belongs).map((each) => ({ ...each, section, title: titleOf(each), note: noteOn(each) })),
  );
}

function linkItems(diagram, titles, ranks) {
  const isSequence = diagram.kind === "sequence";
  const items = links(diagram).map((link, n) => {
    if (!ranks.has(link.key)) ranks.set(link.key, { confidence: link.confidence, place: ranks.size });
    const number = isSequence ? `${n + 1}. ` : "";
    const isDoubtful = link.confidence < DOUBTFUL_BELOW;
    return {
      ...link,
      section: isSequence ? "Messages" : "Links, doubtful first",
      title: `${number}${titles.get(link.source)} ${SIGNS[link.heads]} ${titles.get(link.target)}${link.name && ` (${link.name})`}`,
      caption: number + link.name,
      note: link.confidence === 1 ? "✓" : `${isDoubtful ? "doubtful, " : ""}${(Math.floor(100 * link.confidence) / 100).toFixed(2)}`,
      isDoubtful,
      path: course(diagram, link),
    };
  });
  const byRank = (a, b) => a.confidence - b.confidence || a.place - b.place;
  return isSequence ? items : items.sort((a, b) => byRank(ranks.get(a.key), ranks.get(b.key)));
}

// `ranks` remembers each link's first confidence and place, so that a row stays in place when it is corrected.
export function itemsOf(diagram, ranks) {
  const warnings = (diagram.warnings ?? []).map((warning, n) =>
    ({ type: "warning", key: `warning-${n}`, section: "Warnings", title: warning.message, note: "", box: warning.box, warning }),
  );
  const shown = thingItems(diagram);
  const lines = otherLines(diagram).map((line) =>
    ({ ...line, section: "Other lines", title: line.text ? `Line from ${line.text.text}` : "Line that joins nothing", note: "" }),
  );
  return [...warnings, ...linkItems(diagram, new Map(shown.map((each) => [each.key, each.title])), ranks), ...shown, ...lines];
}

// Why there is nothing to review, or else no words.
export function emptiness(diagram) {
  if (diagram.relationships.some((r) => ["link", "pointer", "region_label"].includes(r.kind))) return "";
  return diagram.kind === "none"
    ? "This picture holds no diagram. If it does, choose its kind and press Read again."
    : "No diagram was found: nothing in this picture is linked or has labelled parts.";
}

export function isEvidence(item, evidence) {
  return evidence.some((each) => {
    if (item.owner) return false;
    if (each.type !== "edge") return each.id === item.key || item.texts?.some((text) => text.id === each.id);
    const runs = (source, target) => each.source === source && each.target === target;
    const hasEnds = runs(item.source, item.target) || (item.heads !== 1 && runs(item.target, item.source));
    return hasEnds && each.label === item.name;
  });
}
