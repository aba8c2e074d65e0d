// The kind of diagram: setting it, reading the picture again as that kind, and saying when there is no diagram.
import * as api from "../api.js";
import { byId, enable, onPress, say } from "../dom.js";
import { originalOf } from "../files/opening.js";
import { withProgress } from "../files/progress.js";
import { emptiness } from "../graph/items.js";
import { diagram, edit, on, state } from "../state.js";
import { watchField } from "./revising.js";

const kindOf = (graph) => graph.kind ?? "flow";

function draw() {
  if (!state.review) return;
  byId("kind").value = kindOf(diagram());
  byId("notice").textContent = state.review.picture ? emptiness(diagram()) : "";
  enable("read-again", state.review.picture || originalOf(state.key));
}

// The file itself is gone after a reload, and then the stored copy of its picture serves.
async function readAgain() {
  const { key, review } = state;
  const { file, which } = originalOf(key) ?? { file: Uint8Array.from(atob(review.picture), (sign) => sign.charCodeAt(0)) };
  const kind = kindOf(review.diagram);
  await withProgress(async (tell, signal) => {
    tell(`Reading ${key[1]} as ${kind}`);
    const parsed = await api.parse(file, { kind, ...(which && { diagram: which }) }, signal);
    if (state.review !== review) return say("The new reading was dropped, because the diagram changed meanwhile.", true);
    await edit({ ...parsed.diagram, origin: review.diagram.origin }, `Read again as ${kind}. Undo brings back your version.`, null);
  });
}

export function watchKind() {
  on("change", draw);
  onPress("read-again", readAgain);
  watchField(byId("kind"), (before) => {
    const kind = byId("kind").value;
    return [{ ...before, kind }, `The kind is now ${kind}. Read again looks for what that kind has.`];
  });
}
