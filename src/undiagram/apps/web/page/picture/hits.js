// What is under the pointer. A press is { point, slack }: a point of the picture, and how far off it may be.
import { area, contains, distance, gap, gapToLine, least, middle, outside } from "../graph/geometry.js";
import { nodeNear, usualReach } from "../graph/nearest.js";
import { diagram, itemAt, state } from "../state.js";
import { handles } from "./overlay.js";

const smallest = (items) => least(items, (item) => area(item.box));
export const lineAt = ({ point, slack }) => least(state.items.filter((item) => item.path), (item) => gapToLine(item.path, point), slack);

// A name stands for its node or link, unless the name itself is selected.
export function itemUnder({ point, slack }) {
  const held = state.items.filter((item) => item.box && contains(item.box, point));
  const solid = smallest(held.filter((item) => item.texts && !item.isGroup));
  const border = least(state.items.filter((item) => item.texts && item.box), (item) => gap(item.box, point), slack);
  const item = lineAt({ point, slack: solid ? slack / 3 : slack }) ?? solid ?? border ?? smallest(held.filter((each) => each.warning));
  return item?.owner && item !== state.selected ? itemAt(item.owner) : item;
}

// In a small box, the middle still moves it.
export function handleAt({ point, slack }) {
  const spots = handles();
  const reach = Math.min(1.5 * slack, state.selected?.box ? distance(point, middle(state.selected.box)) : Infinity);
  return least(spots.keys(), (n) => distance(spots[n], point), reach);
}

// The end of any link, selected or not.
export function endAt({ point, slack }) {
  const ends = state.items.filter((item) => item.type === "link").flatMap((link) => [0, 1].map((side) => ({ link, side })));
  return least(ends, ({ link, side }) => distance(link.path.at(-side), point), slack);
}

// However far the picture is enlarged, there is room left between the nodes to pan.
export function nodeAt({ point, slack }, except) {
  const reach = Math.min(Math.max(usualReach(diagram()), 2 * slack), 8 * slack);
  return itemAt(nodeNear(diagram(), point, reach, except)?.key);
}

// The item for one end of a tool that joins two.
export function endFor(fits, press) {
  const choices = state.items.filter((item) => fits(item) && !item.isGroup);
  const held = smallest(choices.filter((item) => contains(item.box, press.point)));
  const near = [itemUnder(press), nodeAt(press)].find((item) => item && fits(item));
  return held ?? near ?? least(choices, (item) => outside(item.box, press.point), 3 * press.slack);
}
