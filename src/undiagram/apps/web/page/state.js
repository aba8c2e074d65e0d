// The open review, its selection and the tool in hand. Every change is announced and stored from here.
import { say } from "./dom.js";
import * as store from "./files/store.js";
import { itemsOf } from "./graph/items.js";
import { withoutSettled } from "./graph/warnings.js";
import { edited } from "./history.js";

export const state = {
  key: null,
  review: null,
  items: [],
  selected: undefined,
  place: 0, // in the list: of the selection, or of what was last selected
  tool: null, // { name, first, second }
  fixing: null, // the warning that the next edit settles
  busyField: null, // the field that is making this change, and must not be written to
};
export const diagram = () => state.review.diagram;
export const itemAt = (key) => state.items.find((item) => item.key === key);

// "open": another review. "change": another graph. "select": the selection or tool must be drawn. "seek": the user went to an item.
const events = new EventTarget();
export const on = (name, listener) => events.addEventListener(name, () => listener());
const announce = (name) => events.dispatchEvent(new Event(name));

let ranks = new Map();
let draft = null;

function mark(key) {
  state.selected = itemAt(key);
  if (state.selected) state.place = state.items.indexOf(state.selected);
  announce("select");
}

export function select(key) {
  Object.assign(state, { tool: null, fixing: null });
  mark(key);
}

export function seek(key) {
  select(key);
  announce("seek");
}

export function take(tool) {
  state.tool = tool;
  announce("select");
}

// Shows another version of the open review. The zoom stays.
export function replace(review, selectedKey = state.selected?.key) {
  Object.assign(state, { review, items: review ? itemsOf(review.diagram, ranks) : [], tool: null });
  announce("change");
  mark(selectedKey);
}

export function show(key, review) {
  Object.assign(state, { key, place: 0, fixing: null });
  history.replaceState(key, ""); // each tab reloads its own review
  ranks = new Map();
  document.body.classList.toggle("empty", !review);
  replace(review, null);
  mark(state.items[0]?.key);
  announce("open");
}

export function update(review, message, selectedKey) {
  replace(review, selectedKey);
  say(message);
  return store.save(state.key, review);
}

// A `selectedKey` of null selects nothing.
export function edit(changed, message, selectedKey) {
  const review = edited(state.review, withoutSettled(diagram(), changed, state.fixing));
  state.fixing = null;
  return update(review, message, selectedKey);
}

// An edit from a field. Until the field is left, each one replaces the one before, so that they are one step to undo.
// `change` takes the graph and the item as they were, and gives the new graph, the message and perhaps a key to select.
export function revise(field, change) {
  if (draft?.field !== field || draft.latest !== state.review) draft = { field, before: state.review, item: state.selected };
  const { before, item } = draft;
  const [changed, message, key = item?.key] = change(before.diagram, item);
  draft.latest = changed === before.diagram ? before : edited(before, withoutSettled(before.diagram, changed, state.fixing));
  state.busyField = field;
  const saving = update(draft.latest, message, key);
  state.busyField = null;
  return saving;
}

export function finishRevising() {
  if (draft) state.fixing = null;
  draft = null;
}

export function cancelRevising() {
  if (draft && draft.latest === state.review) update(draft.before, "Cancelled.", draft.item?.key);
  draft = null;
}
