// What the buttons, keys and gestures do to the selected item.
import { byId, enable, focusList, onPress, say } from "./dom.js";
import { fixFor, joining } from "./graph/fixes.js";
import * as linkEdits from "./graph/link-edits.js";
import { split } from "./graph/merging.js";
import * as thingEdits from "./graph/thing-edits.js";
import { doubtedLink, withoutWarning } from "./graph/warnings.js";
import { redone, undone } from "./history.js";
import { fit } from "./picture/camera.js";
import { startRenaming } from "./picture/renaming.js";
import { diagram, edit, itemAt, on, seek, select, state, update } from "./state.js";
import { arm } from "./tools.js";

const is = (...types) => types.includes(state.selected?.type);

export function step(by) {
  const { items, selected, place } = state;
  const next = place + (selected || by < 0 ? by : by - 1);
  seek(items[Math.min(Math.max(next, 0), items.length - 1)]?.key);
}

// The selected link, or the one that the selected warning doubts.
const linkInHand = () => (is("link") ? state.selected : is("warning") && itemAt(doubtedLink(diagram(), state.selected.warning)?.key));

export const editLink = (changed, message) => edit(changed, message, linkEdits.newIn(changed, diagram())?.key);

// After the last warning nothing is selected, so that one more press of the same key changes nothing.
function settle(changed, message) {
  const { place, selected } = state;
  edit(withoutWarning(changed, selected.warning), message, null);
  const left = state.items.filter((item) => item.warning);
  if (left.length) seek((left[place] ?? left[0]).key);
  else fit();
  say(`${message} ${left.length ? `Warnings left: ${left.length}.` : "No warnings are left."}`);
  focusList();
}

function fix(event) {
  const { warning } = state.selected;
  const { label, diagram: changed, start, key, first, second } = fixFor(diagram(), warning);
  if (!start) return settle(changed, `Done: ${label}.`);
  if (changed) edit(changed, "Type its words.", key);
  else if (key) select(key);
  state.fixing = warning;
  if (start === "rename") startRenaming();
  else if (start === "kind") byId("kind").focus();
  else arm({ name: start, first, second }, event);
}

function fixReversed() {
  const changed = likelyFix().diagram;
  settle(linkEdits.flip(changed, linkEdits.newIn(changed, diagram())), "Linked the other way.");
}

// Goes on to the next warning, or else to the next link that is not confirmed.
function confirm() {
  const link = linkInHand();
  const [changed, message] = [linkEdits.confirm(diagram(), link), `Confirmed ${link.title}.`];
  if (is("warning")) settle(changed, message);
  else if (link.confidence < 1) edit(changed, message);
  if (is("warning")) return;
  const { items, place } = state;
  const next = [...items.slice(place), ...items].find((item) => item.confidence < 1);
  if (next) seek(next.key);
  else say("Every link is confirmed.");
}

function flip() {
  const link = linkInHand();
  (is("warning") ? settle : editLink)(linkEdits.flip(diagram(), link), `Flipped ${link.title}.`);
}

// Nothing is selected afterwards, so that a second press deletes nothing more.
function remove() {
  const item = linkInHand() || state.selected;
  edit((item.type === "link" ? linkEdits : thingEdits).remove(diagram(), item), `Deleted ${item.title}.`, null);
  focusList();
}

function splitAlong(axis) {
  const changed = split(diagram(), state.selected, axis);
  if (changed === diagram()) say("A text of one word cannot be split.", true);
  else edit(changed, `Split ${state.selected.title}.`);
}

function reorder(by) {
  const changed = linkEdits.reorder(diagram(), state.selected, by);
  if (changed !== diagram()) edit(changed, `Moved the message ${by < 0 ? "up" : "down"}.`);
}

function join() {
  const { diagram: changed, label } = joining(diagram(), state.selected);
  edit(changed, `Done: ${label}.`);
}

const likelyFix = () => is("warning") && fixFor(diagram(), state.selected.warning);
const isMessage = () => is("link") && diagram().kind === "sequence";

// By the id of its button: when it applies, and what it does.
const ACTIONS = {
  undo: [() => state.review?.past.length, () => update(undone(state.review), "Undone.")],
  redo: [() => state.review?.future.length, () => update(redone(state.review), "Redone.")],
  back: [() => state.place > 0, () => step(-1)],
  next: [() => state.place < state.items.length - Boolean(state.selected), () => step(1)],
  confirm: [linkInHand, confirm],
  flip: [linkInHand, flip],
  merge: [() => is("blob", "text") && !state.selected.owner, (event) => arm({ name: "merge", first: state.selected.key }, event)],
  "split-across": [() => is("blob", "text"), () => splitAlong(0)],
  "split-down": [() => is("blob", "text"), () => splitAlong(1)],
  delete: [() => linkInHand() || is("blob", "text", "line"), remove],
  earlier: [isMessage, () => reorder(-1)],
  later: [isMessage, () => reorder(1)],
  join: [() => is("line") && !state.selected.text && joining(diagram(), state.selected), join],
  "to-text": [() => is("link", "blob") && state.selected.texts.length, () => seek(state.selected.texts[0].id)],
  "to-link": [linkInHand, () => seek(linkInHand().key)],
  fix: [likelyFix, fix],
  "fix-reversed": [() => likelyFix()?.isNewLink, fixReversed],
  dismiss: [() => is("warning"), () => settle(diagram(), "Dismissed.")],
};

// Does the first of these that applies.
export function act(names, event) {
  names.map((name) => ACTIONS[name]).find(([applies]) => applies())?.[1](event);
}

export function watchActions() {
  for (const id of Object.keys(ACTIONS)) onPress(id, (event) => act([id], event));
  on("select", () => {
    for (const [id, [applies]] of Object.entries(ACTIONS)) enable(id, applies());
    byId("fix").textContent = likelyFix()?.label ?? "No likely fix";
    for (const id of ["fix-reversed", "to-link"]) byId(id).hidden = !ACTIONS[id][0]();
  });
}
