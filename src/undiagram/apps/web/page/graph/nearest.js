// The node that a line means, when it ends at a point.
import { area, gap, least, middle, outside } from "./geometry.js";
import { letterHeight, things } from "./view.js";

// Lines often stop short of a picture, or at its name. A participant reaches down its lifeline.
function gapTo(diagram, { box, texts }, point) {
  const isBelow = diagram.kind === "sequence" && point[1] > box[3];
  return isBelow ? Math.abs(point[0] - middle(box)[0]) : Math.min(outside(box, point), ...texts.map((text) => outside(text.box, point)));
}

export const usualReach = (diagram) => 2 * letterHeight(diagram);

// Of two nodes that hold the point, the smaller. A group counts only if the point is on its border, and no node is near.
export function nodeNear(diagram, point, reach = usualReach(diagram), except = undefined) {
  const others = things(diagram).filter((each) => each.key !== except);
  const cost = (each) => gapTo(diagram, each, point) || -1 / (1 + area(each.box));
  const groups = others.filter((each) => each.isGroup);
  return least(others.filter((each) => each.isNode), cost, reach) ?? least(groups, (each) => gap(each.box, point), reach / 4);
}

// The two nodes that a line would join, if it has one near each end.
export function nodesAtEnds(diagram, path, reach) {
  const [source, target] = [path[0], path.at(-1)].map((tip) => nodeNear(diagram, tip, reach));
  return source && target && source !== target ? [source, target] : null;
}
