// What a warning is about, and whether an edit has settled it. A warning gives only a code and a box.
import { bounds, contains, corners, distance, gapToLine, grown, least, middle } from "./geometry.js";
import { nodeNear, usualReach } from "./nearest.js";
import { letterHeight, links, part } from "./view.js";

export const diagonal = (box) => distance(box.slice(0, 2), box.slice(2));
const isWithin = (box, outer) => corners(box).every((corner) => contains(outer, corner));
const pairOf = (link) => `${link.source} ${link.target} ${link.heads}`;

// The box may be that of the whole line, or a spot on it.
export function doubtedLink(diagram, { code, box } = {}) {
  if (code !== "doubtful-link") return undefined;
  const misfit = ({ arrow: { path } }) => Math.max(...bounds(path).map((side, n) => Math.abs(side - box[n])));
  const away = (link) => gapToLine(link.arrow.path, middle(box));
  return least(links(diagram), misfit, letterHeight(diagram)) ?? least(links(diagram), away, diagonal(box) / 2 + letterHeight(diagram));
}

export const withoutWarning = (diagram, warning) =>
  ({ ...diagram, warnings: diagram.warnings.filter((other) => other !== warning) });

// By code, whether the edit has dealt with a warning.
function testsFor(before, after) {
  const [ids, uses] = [new Set(after.constituents.map((c) => c.id)), new Set(after.relationships)];
  const [linksAfter, linksBefore] = [links(after), links(before)];
  const pairs = new Set(linksBefore.map(pairOf));
  const made = linksAfter.filter((link) => !pairs.has(pairOf(link)));
  const altered = linksBefore.filter((link) => !uses.has(link.uses[0]));
  const typed = after.constituents.filter((c) => c.type === "text" && c.text !== part(before, c.id)?.text);

  function isTraced({ box }) {
    const isAlong = (path) => gapToLine(path, middle(box)) <= letterHeight(before) && isWithin(box, grown(bounds(path), usualReach(before)));
    return made.some((link) => isAlong(link.arrow.path));
  }

  function isLinkedOrGone({ box }) {
    const key = nodeNear(before, middle(box), 0)?.key;
    return key && (!ids.has(key) || made.some((link) => [link.source, link.target].includes(key)));
  }

  const isTyped = ({ box }) => typed.some((text) => isWithin(box, grown(text.box, letterHeight(before))));
  return new Map(Object.entries({
    "unexplained-ink": isTraced, "loose-end": isTraced, "lone-head": isTraced, "unlinked-node": isLinkedOrGone,
    "doubtful-link": (warning) => altered.length && altered.includes(doubtedLink(before, warning)),
    "unread-text": isTyped, "unknown-script": isTyped, "doubtful-kind": () => after.kind !== before.kind,
  }));
}

// `fixed` is a warning that the user set out to fix with this edit. A new reading keeps its own warnings.
export function withoutSettled(before, after, fixed) {
  if (!after.warnings?.length) return after;
  const [tests, old] = [testsFor(before, after), new Set(before.warnings)];
  const isSettled = (warning) => warning === fixed || (old.has(warning) && tests.get(warning.code)?.(warning));
  return { ...after, warnings: after.warnings.filter((warning) => !isSettled(warning)) };
}
