// What a click or a drag on the picture means. A drag only sketches; the graph changes once, when it ends.
import { editLink } from "../actions.js";
import { say } from "../dom.js";
import { bounds, contains, corners, distance, rounded } from "../graph/geometry.js";
import { attach } from "../graph/link-edits.js";
import { place } from "../graph/thing-edits.js";
import { diagram, edit, itemAt, select, state, take } from "../state.js";
import { addAt, addLink, TOOLS } from "../tools.js";
import { isZoomed } from "./camera.js";
import { endAt, endFor, handleAt, itemUnder, lineAt, nodeAt } from "./hits.js";
import { sketch } from "./overlay.js";

const closed = (box) => [...corners(box), corners(box)[0]];

// A gesture has the `cursor` that announces it, and `move` and `end`, which take a press.
function tracing(start, first, find, apply) {
  const trail = [start.point];
  const targetOf = (press) => [find(press)].find((item) => item !== first);
  return {
    cursor: "crosshair",
    move(press) {
      if (distance(press.point, trail.at(-1)) > 2 * press.slack) trail.push(press.point);
      sketch([...trail, press.point], targetOf(press));
    },
    end(press) {
      const second = targetOf(press);
      if (second) return apply(first, second, [...trail.filter((point) => distance(point, press.point) > press.slack), press.point]);
      if (state.tool) return say(TOOLS[state.tool.name].hint, true);
      select(first.key);
      say(`The line reached no other node. ${first.title} is now selected: drag it again to move it.`);
    },
  };
}

function boxing(start, corner, apply, cursor) {
  const boxTo = ({ point }) => rounded(bounds([corner, point]));
  return {
    cursor,
    move: (press) => sketch(closed(boxTo(press))),
    end(press) {
      const box = boxTo(press);
      if (Math.min(box[2] - box[0], box[3] - box[1]) > start.slack / 2) apply(box);
    },
  };
}

const placeAt = (item, message) => (box) => edit(place(diagram(), item, box), `${message} ${item.title}.`);

// Nobody means to put one node on top of another, so a drag that ends on one links them.
function moving(start, item) {
  const boxAt = ({ point }) => rounded(item.box.map((side, n) => side + point[n % 2] - start.point[n % 2]));
  function targetOf(press) {
    const other = item.isNode && !contains(item.box, press.point) && nodeAt(press, item.key);
    return other && other.isNode && contains(other.box, press.point) && !contains(other.box, start.point) ? other : undefined;
  }
  return {
    cursor: "move",
    move(press) {
      const target = targetOf(press);
      sketch(target ? [start.point, press.point] : closed(boxAt(press)), target);
    },
    end: (press) => (targetOf(press) ? addLink(item, targetOf(press)) : placeAt(item, "Moved")(boxAt(press))),
  };
}

function attaching({ link, side }) {
  return {
    cursor: "pointer",
    move: (press) => sketch([link.path.at(side - 1), press.point], nodeAt(press)),
    end(press) {
      const node = nodeAt(press);
      select(link.key);
      if (node) editLink(attach(diagram(), link, side, node.key, { drop: press.point }), `The link now ends at ${node.title}.`);
      else say("The end was not moved. Drop it on a node.", true);
    },
  };
}

function withTool(press) {
  const { ends, apply } = TOOLS[state.tool.name];
  if (!ends) return boxing(press, press.point, apply, "crosshair");
  const first = endFor(ends[0], press);
  return first && tracing(press, first, (end) => endFor(ends[1], end), apply);
}

// Undefined where a drag pans. A finger on an enlarged picture pans from everywhere but the selection.
export function gestureAt(press) {
  if (state.tool) return withTool(press);
  const [item, handle] = [state.selected, handleAt(press)];
  if (handle !== undefined && item.path) return attaching({ link: item, side: handle });
  if (handle !== undefined) return boxing(press, corners(item.box)[(handle + 2) % 4], placeAt(item, "Resized"), handle % 2 ? "nesw-resize" : "nwse-resize");
  if (item?.texts && item.box && itemUnder(press) === item) return moving(press, item);
  if (press.isTouch && isZoomed()) return undefined;
  const [node, end] = [nodeAt(press), endAt(press)];
  const isInside = node && contains(node.box, press.point);
  if (end && !isInside) return attaching(end);
  return node?.isNode && (isInside || !lineAt(press)) ? tracing(press, node, nodeAt, addLink) : undefined;
}

function clickWithTool(press) {
  const { name, first, second } = state.tool;
  const { ends, apply, hint } = TOOLS[name];
  if (!ends) return addAt(press.point);
  const item = endFor(ends[first ? 1 : 0], press);
  if (!item) say(hint, true);
  else if (first) apply(itemAt(first), item, name === "leader" || diagram().kind === "sequence" ? [press.point] : undefined);
  else if (second) apply(item, itemAt(second));
  else take({ name, first: item.key });
}

export const click = (press) => (state.tool ? clickWithTool(press) : select(itemUnder(press)?.key));
