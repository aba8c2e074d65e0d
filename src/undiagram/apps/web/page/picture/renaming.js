// A field on the picture, over the name that is being typed.
import { byId } from "../dom.js";
import { halfway, middle, union } from "../graph/geometry.js";
import { watchName } from "../panel/revising.js";
import { on, state } from "../state.js";
import { onMove, reveal, toScreen } from "./camera.js";

let renamed = null; // the item's key, and the point of the picture where the field is

function position() {
  if (!renamed) return;
  const [field, frame, [x, y]] = [byId("rename"), byId("frame"), toScreen(renamed.point)];
  const within = (at, size, room) => `${Math.min(Math.max(at - size / 2, 0), room - size)}px`;
  field.style.left = within(x, field.offsetWidth, frame.clientWidth);
  field.style.top = within(y + 1.1 * field.offsetHeight, field.offsetHeight, frame.clientHeight); // below the words in the picture
}

export function startRenaming() {
  const [item, field] = [state.selected, byId("rename")];
  if (!item?.texts) return;
  const point = item.texts.length ? middle(union(item.texts.map((text) => text.box))) : item.path ? halfway(item.path) : middle(item.box);
  renamed = { key: item.key, point };
  Object.assign(field, { hidden: false, value: item.name });
  reveal();
  position();
  field.focus();
  field.select();
}

function close() {
  renamed = null;
  byId("rename").hidden = true;
}

export function watchRenaming() {
  watchName(byId("rename"), close);
  onMove(position);
  on("open", close);
  on("select", () => {
    if (!renamed || state.busyField) return;
    if (state.selected?.key === renamed.key) byId("rename").value = state.selected.name;
    else close();
  });
}
