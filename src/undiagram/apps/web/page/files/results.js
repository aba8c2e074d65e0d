// Answers and exports, both made from the graph as it has been edited.
import * as api from "../api.js";
import { byId, element, say } from "../dom.js";
import { isEvidence } from "../graph/items.js";
import { highlight } from "../picture/overlay.js";
import { on, state } from "../state.js";
import { baseName, stemOf } from "./names.js";

const VERDICTS = { answered: "", guess: "A guess. ", unknown: "No answer. " };

async function ask(event) {
  event.preventDefault();
  const { diagram } = state.review;
  byId("answer").replaceChildren();
  highlight("evidence", []);
  const { text, status, reason, evidence } = await api.ask(diagram, byId("question").value);
  if (diagram !== state.review?.diagram) return;
  byId("answer").replaceChildren(element("strong", {}, text), ` ${VERDICTS[status]}${reason}`);
  highlight("evidence", state.items.filter((item) => isEvidence(item, evidence)).map((item) => item.key));
  say("");
}

async function copy() {
  if (!navigator.clipboard) throw new Error("This browser allows copying only on localhost. Download instead.");
  const format = byId("format").value;
  await navigator.clipboard.writeText(await api.exported(state.review, format));
  say(`Copied as ${format}.`);
}

async function download() {
  const [{ value, dataset }] = byId("format").selectedOptions;
  const name = stemOf(baseName(state.key[1])) + dataset.suffix;
  const text = await api.exported(state.review, value);
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  say(`Downloaded ${name}.`);
}

export function watchResults() {
  on("change", () => byId("answer").replaceChildren()); // it was about another graph
  byId("ask").addEventListener("submit", ask);
  byId("copy").addEventListener("click", copy);
  byId("download").addEventListener("click", download);
}
