// Connects the buttons, fields, keys and pointer to the edits.
import { byId } from "./dom.js";
import { around } from "./geometry.js";
import { edited, redone, undone } from "./history.js";
import * as linkEdits from "./link-edits.js";
import { watchPointer } from "./pointer.js";
import { edit, select, state, update } from "./state.js";
import * as thingEdits from "./thing-edits.js";
import { links } from "./view.js";
import { zoom } from "./zoom.js";

const editsFor = (item) => (item.type === "link" ? linkEdits : thingEdits);
const diagram = () => state.review.diagram;
let typing = null; // the state before the name was touched, so that a whole name is one step to undo

function editLink(changed, message) {
  return edit(changed, message, links(changed).find((link) => link.uses.includes(changed.relationships.at(-1))).key);
}

function step(by) {
  const { items, selected } = state;
  select(items[Math.min(Math.max(items.indexOf(selected) + by, 0), items.length - 1)]?.key);
}

function startRenaming() {
  byId("name").focus();
  byId("name").select();
}

function addBox(box) {
  const changed = thingEdits.add(diagram(), box);
  edit(changed, "Added a node. Type its name.", changed.constituents.at(-1).id);
  startRenaming();
}

const addLink = (source, target, via) => editLink(linkEdits.add(diagram(), source, target, via), "Added a link.");
const onLink = (act) => () => state.selected?.type === "link" && act(state.selected);

const actions = {
  undo: () => state.review?.past.length && update(undone(state.review), "Undone."),
  redo: () => state.review?.future.length && update(redone(state.review), "Redone."),
  flip: onLink((link) => editLink(linkEdits.flip(diagram(), link), `Flipped ${link.title}.`)),
  confirm: onLink((link) => {
    edit(linkEdits.confirm(diagram(), link), `Confirmed ${link.title}.`);
    step(1);
  }),
  delete() {
    const item = state.selected;
    if (item) edit(editsFor(item).remove(diagram(), item), `Deleted ${item.title}.`);
    byId("list").focus();
  },
  "add-node"() {
    const { width, height } = diagram().canvas;
    addBox(around([width / 2, height / 2], width / 14, height / 20));
  },
  "add-link": () => byId("new-source").value && addLink(byId("new-source").value, byId("new-target").value),
  "zoom-in": () => zoom(2),
  "zoom-out": () => zoom(1 / 2),
};

const LIST_KEYS = {
  arrowdown: () => step(1), arrowup: () => step(-1), home: () => step(-Infinity), end: () => step(Infinity),
  enter: startRenaming, f: actions.flip, c: actions.confirm, delete: actions.delete, backspace: actions.delete,
  n: actions["add-node"], l: () => byId("new-source").focus(), "/": () => byId("question").focus(),
  "+": actions["zoom-in"], "=": actions["zoom-in"], "-": actions["zoom-out"],
};

function rename() {
  if (typing?.latest !== state.review || typing.item.key !== state.selected.key) {
    typing = { before: state.review, item: state.selected };
  }
  const { before, item } = typing;
  const typed = byId("name").value;
  update(edited(before, editsFor(item).rename(before.diagram, item, typed.toWellFormed().trim())), "Renamed.");
  typing.latest = state.review;
  if (byId("name").value !== typed) byId("name").value = typed; // an emptied text keeps its words until new ones come
}

function finishRenaming({ key, isComposing }) {
  if (isComposing || (key !== "Enter" && key !== "Escape")) return;
  if (key === "Escape" && typing?.latest === state.review) update(typing.before, "Kept the old name.");
  byId("list").focus();
}

function place() {
  const sides = [...byId("box").querySelectorAll("input")];
  if (!sides.every((side) => side.reportValidity())) return;
  edit(thingEdits.place(diagram(), state.selected, sides.map((side) => side.valueAsNumber)), "Moved.");
}

export function watchEditing() {
  for (const [id, act] of Object.entries(actions)) byId(id).addEventListener("click", act);
  for (const field of ["source", "target", "heads"]) {
    byId(field).addEventListener("change", ({ target: { value } }) =>
      editLink(linkEdits.redraw(diagram(), state.selected, { [field]: field === "heads" ? Number(value) : value }), "Changed the link."),
    );
  }
  byId("box").addEventListener("change", place);
  byId("name").addEventListener("input", rename);
  byId("name").addEventListener("keydown", finishRenaming);
  byId("name").addEventListener("blur", () => {
    typing = null;
    byId("name").value = state.selected?.name ?? "";
  });
  // Not on click: leaving a changed field redraws the list, and the row is gone before the button is up.
  byId("list").addEventListener("mousedown", (event) => {
    const key = event.target.closest("[data-key]")?.dataset.key;
    if (!key) return;
    event.preventDefault();
    byId("list").focus();
    select(key);
  });
  byId("list").addEventListener("keydown", (event) => {
    const act = LIST_KEYS[event.key.toLowerCase()];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  });
  document.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (key === "escape" && !event.isComposing) byId("list").focus();
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || event.target.id === "question") return;
    event.preventDefault();
    (key === "y" || event.shiftKey ? actions.redo : actions.undo)();
  });
  watchPointer({
    select(key) {
      byId("list").focus();
      select(key);
    },
    addLink(...course) {
      byId("list").focus();
      addLink(...course);
    },
    addBox,
  });
}
