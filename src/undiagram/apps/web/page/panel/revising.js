// Connects a field to an edit. Everything done in the field before leaving it is one step to undo.
import { focusList } from "../dom.js";
import * as linkEdits from "../graph/link-edits.js";
import * as thingEdits from "../graph/thing-edits.js";
import { finishRevising, revise } from "../state.js";

export const typedIn = (field) => field.value.toWellFormed().trim();

// `change` is as for `revise`. `onLeave` runs when the focus goes out of the field, or out of a group of fields.
export function watchField(field, change, { event = "input", onLeave, isReady = () => true } = {}) {
  field.addEventListener(event, () => isReady() && revise(field, change));
  field.addEventListener("focusout", ({ relatedTarget }) => {
    if (field.contains(relatedTarget) || !document.hasFocus()) return;
    finishRevising();
    onLeave?.();
  });
  field.addEventListener("keydown", (press) => {
    if (press.key !== "Enter" || press.isComposing || press.target.matches("textarea")) return;
    press.preventDefault();
    focusList();
  });
}

export function watchName(field, onLeave) {
  const rename = (diagram, item) => [(item.type === "link" ? linkEdits : thingEdits).rename(diagram, item, typedIn(field)), "Renamed."];
  watchField(field, rename, { onLeave });
}
