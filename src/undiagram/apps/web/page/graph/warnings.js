// What a warning is about, and whether an edit has settled it. A warning gives only a code and a box.
import { bounds, contains, corners, distance, gapToLine, grown, least, middle } from "./geometry.js";
import { nodeNear, usualReach } from "./nearest.js";
import { letterHeight, links, part, things } from "./view.js";

export const diagonal = (box) => distance(box.slice(0, 2), box.slice(2));
const isWithin = (box, outer) => corners(box).every((corner) => contains(outer, corner));
const pairOf = (link) => `${link.source} ${link.target} ${link.heads}`;

const misfit = (a, b) => Math.max(...a.map((side, n) => Math.abs(side - b[n])));
export const thingWithBox = (diagram, box) => least(things(diagram), (each) => misfit(each.box, box), letterHeight(diagram) / 4);
export const lineWithBox = (diagram, lines, box) => least(lines, ({ arrow }) => misfit(bounds(arrow.path), box), letterHeight(diagram));

// The box is that of the whole line, or a spot at its end. The same code can be about a node, or a link that was left out.
export function doubtedLink(diagram, { code, box }) {
  if (code !== "doubtful-link" || thingWithBox(diagram, box)) return undefined;
  const away = ({ arrow: { path } }) => Math.min(...[path[0], path.at(-1)].map((tip) => distance(tip, middle(box))));
  const isSpot = diagonal(box) <= 4 * letterHeight(diagram);
  return lineWithBox(diagram, links(diagram), box) ?? (isSpot ? least(links(diagram), away, diagonal(box) / 2) : undefined);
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

  function isDecided(warning) {
    if (!altered.length && !made.length) return false;
    const link = doubtedLink(before, warning);
    return link ? altered.some(({ key }) => key === link.key) : isTraced(warning);
  }

  const isTyped = ({ box }) => typed.some((text) => isWithin(box, grown(text.box, letterHeight(before))));
  return new Map(Object.entries({
    "unexplained-ink": isTraced, "loose-end": isTraced, "lone-head": isTraced, "unlinked-node": isLinkedOrGone,
    "doubtful-link": isDecided,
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
