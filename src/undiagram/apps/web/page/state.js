// The open review and its selection. Every change is drawn and stored from here.
import { byId, say } from "./dom.js";
import { edited } from "./history.js";
import { itemsOf } from "./items.js";
import { drawMarks, drawPicture } from "./overlay.js";
import { drawList, drawSelection } from "./panel.js";
import * as store from "./store.js";
import { revealSelection, zoom } from "./zoom.js";

export const state = { key: null, review: null, items: [], selected: undefined };
let ranks = new Map();

export function select(key) {
  state.selected = state.items.find((item) => item.key === key);
  drawSelection(state.selected);
  revealSelection();
  // While a name is typed, the field may hold spaces that the name does not.
  const name = state.selected?.name ?? "";
  if (byId("name").value.trim() !== name) byId("name").value = name;
}

function draw(selectedKey) {
  const { review } = state;
  const place = state.items.indexOf(state.selected);
  state.items = review ? itemsOf(review.diagram, ranks) : [];
  drawMarks(state.items, Boolean(review?.picture));
  drawList(state.items);
  const neighbour = state.items[Math.min(Math.max(place, 0), state.items.length - 1)];
  select(state.items.some((item) => item.key === selectedKey) ? selectedKey : neighbour?.key);
  byId("undo").ariaDisabled = !review?.past.length;
  byId("redo").ariaDisabled = !review?.future.length;
  byId("answer").replaceChildren(); // it was about another graph
}

export function show(key, review) {
  Object.assign(state, { key, review, selected: undefined });
  history.replaceState(key, ""); // each tab reloads its own review
  ranks = new Map();
  document.body.classList.toggle("empty", !review);
  if (review) drawPicture(review);
  draw();
  zoom(0);
}

export function update(review, message, selectedKey = state.selected?.key) {
  state.review = review;
  draw(selectedKey);
  say(message);
  return store.save(state.key, review);
}

export const edit = (diagram, message, selectedKey) => update(edited(state.review, diagram), message, selectedKey);
