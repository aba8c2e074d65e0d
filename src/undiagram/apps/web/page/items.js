// Everything that can be selected, as the lists and the picture show it.
import { course } from "./link-edits.js";
import { links, otherLines, things } from "./view.js";

const DOUBTFUL_BELOW = 0.8;
const SIGNS = ["—", "→", "↔"];

// `ranks` remembers each link's first confidence and place, so that a row stays in place when it is corrected.
export function itemsOf(diagram, ranks) {
  const namesakes = Map.groupBy(things(diagram), (thing) => thing.name);
  const titleOf = ({ name, key }) => (name && namesakes.get(name).length === 1 ? name : `${name || "Unnamed"} [${key}]`);
  const shown = things(diagram).map((thing) => ({ ...thing, type: "thing", title: titleOf(thing) }));
  const titles = new Map(shown.map((thing) => [thing.key, thing.title]));
  const joins = links(diagram).map((link) => {
    if (!ranks.has(link.key)) ranks.set(link.key, { confidence: link.confidence, place: ranks.size });
    return {
      ...link,
      type: "link",
      title: `${titles.get(link.source)} ${SIGNS[link.heads]} ${titles.get(link.target)}${link.name && ` (${link.name})`}`,
      role: link.confidence === 1 ? "✓" : (Math.floor(100 * link.confidence) / 100).toFixed(2),
      isDoubtful: link.confidence < DOUBTFUL_BELOW,
      path: course(diagram, link),
    };
  });
  const lines = otherLines(diagram).map((line) => ({ ...line, type: "line", title: line.name, path: line.arrow.path }));
  const byRank = (a, b) => a.confidence - b.confidence || a.place - b.place;
  return [...joins.sort((a, b) => byRank(ranks.get(a.key), ranks.get(b.key))), ...shown, ...lines];
}

export function isEvidence(item, evidence) {
  return evidence.some((each) => {
    if (each.type !== "edge") return each.id === item.key || item.texts?.some((text) => text.id === each.id);
    const runs = (source, target) => each.source === source && each.target === target;
    const hasEnds = runs(item.source, item.target) || (item.heads !== 1 && runs(item.target, item.source));
    return hasEnds && each.label === item.name;
  });
}
