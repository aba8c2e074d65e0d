// Tools add something, or merge two things. Each is used once: on the picture, or through its form.
import { byId, focusList, offer, onPress, say } from "./dom.js";
import { around, grown, rounded } from "./graph/geometry.js";
import * as linkEdits from "./graph/link-edits.js";
import { merge } from "./graph/merging.js";
import { addLeader } from "./graph/role-edits.js";
import * as thingEdits from "./graph/thing-edits.js";
import { letterHeight } from "./graph/view.js";
import { middleOfView } from "./picture/camera.js";
import { startRenaming } from "./picture/renaming.js";
import { diagram, edit, itemAt, on, seek, select, state, take } from "./state.js";

export const isLinkable = (item) => ["blob", "text"].includes(item.type) && !item.owner;

export function addLink(source, target, via) {
  const twin = linkEdits.twin(diagram(), source.key, target.key, via);
  if (twin) {
    seek(twin.key);
    return say(`${state.selected.title} is there already.`);
  }
  const changed = linkEdits.add(diagram(), source.key, target.key, via);
  edit(changed, `Linked ${source.title} → ${target.title}.`, linkEdits.newIn(changed, diagram()).key);
}

const addLast = (changed, message) => edit(changed, message, changed.constituents.at(-1).id);

function addNamed(changed, what) {
  addLast(changed, `Added ${what}. Type its name.`);
  startRenaming();
}

function mergeItems(kept, lost) {
  if (kept === lost) return say("Choose two different things to merge.", true);
  const key = kept.type === "text" && lost.type === "blob" ? lost.key : kept.key;
  edit(merge(diagram(), kept, lost), `Merged ${kept.title} and ${lost.title}.`, key);
}

// A tool takes either a box, or two items that pass its `ends`, with the way that the pointer took between them.
export const TOOLS = {
  link: { hint: "Drag from one node to another, or click one and then the other.", ends: [isLinkable, isLinkable], apply: addLink },
  leader: {
    hint: "Drag from a text to the part that it names, or click one and then the other.",
    ends: [(item) => item.type === "text", (item) => item.type === "blob"],
    apply: (text, blob, via) => addLast(addLeader(diagram(), text, blob.key, via?.at(-1)), "Added a leader line."),
  },
  merge: { hint: "Click the other node or text, or choose it here.", ends: [isLinkable, isLinkable], apply: mergeItems },
  node: { hint: "Drag a box around the node.", apply: (box) => addNamed(thingEdits.add(diagram(), box), "a node") },
  group: {
    hint: "Drag a box around the group or lane.",
    margin: 3,
    apply: (box) => addNamed(thingEdits.add(diagram(), box, true), "a group"),
  },
  text: { hint: "Drag a box around the text.", apply: (box) => addNamed(thingEdits.addText(diagram(), box, "Text"), "a text") },
};

export function addAt(point) {
  const [height, { apply, margin = 0 }] = [letterHeight(diagram()), TOOLS[state.tool.name]];
  apply(rounded(grown(around(point, 2.5 * height, height), margin * height)));
}

// On a narrow screen the form may be out of view. Only the keyboard needs it, so only the keyboard scrolls to it.
export function arm(tool, event) {
  take(tool);
  say(TOOLS[tool.name].hint);
  byId(TOOLS[tool.name].ends ? (tool.first ? "second" : "first") : "apply").focus({ preventScroll: event.detail > 0 });
}

export function cancel() {
  select(state.selected?.key);
  say("");
  focusList();
}

function drawForm() {
  for (const button of document.querySelectorAll("[data-tool]")) button.ariaPressed = button.dataset.tool === state.tool?.name;
  if (!state.tool) return;
  const { hint, ends } = TOOLS[state.tool.name];
  byId("hint").textContent = hint;
  byId("apply").textContent = state.tool.name === "merge" ? "Merge" : ends ? "Add" : "Add in the middle";
  ends?.forEach((fits, side) => {
    const [field, choices] = [side ? "second" : "first", state.items.filter(fits)];
    const usual = side ? choices.find((item) => item.key !== byId("first").value) : choices.find((item) => item === state.selected);
    offer(byId(field), choices, state.tool[field] ?? (usual ?? choices[0])?.key);
  });
}

function submit(event) {
  event.preventDefault();
  const { ends, apply } = TOOLS[state.tool.name];
  if (!ends) return addAt(middleOfView());
  const pair = ["first", "second"].map((field) => itemAt(byId(field).value));
  if (!pair.every(Boolean)) return say("There is nothing to join yet. Add a node or a text first.", true);
  apply(...pair);
  focusList();
}

export function watchTools() {
  for (const { id, dataset } of document.querySelectorAll("[data-tool]")) {
    onPress(id, (event) => (state.tool?.name === dataset.tool ? cancel() : arm({ name: dataset.tool }, event)));
  }
  onPress("cancel", cancel);
  byId("tool").addEventListener("submit", submit);
  on("select", drawForm);
}
