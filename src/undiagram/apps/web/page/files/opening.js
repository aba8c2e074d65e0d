// Opens files and folders that are chosen, dropped or pasted.
import * as api from "../api.js";
import { byId, focusList, onPress, say } from "../dom.js";
import { emptiness } from "../graph/items.js";
import { state } from "../state.js";
import { diagramFiles, transferred } from "./folders.js";
import { keepParsed, keepSaved } from "./keeping.js";
import { drawLibrary, noteOpened, openStored } from "./library.js";
import { tagged } from "./names.js";
import { withProgress } from "./progress.js";
import { isSameKey } from "./store.js";

const MOST_FAULTS_TOLD = 3;
const originals = new Map();
export const originalOf = (key) => originals.get(`${key}`);

const isJson = ({ name }) => /\.json$/i.test(name);
const counted = (number, word) => `${number} ${word}${number === 1 ? "" : "s"}`;

async function* reviewsIn(time, { name, file }, signal) {
  const document = isJson({ name }) && (await new Response(file).json().catch(() => Promise.reject(new Error("not JSON"))));
  if (document !== false && document?.type !== "excalidraw") return yield keepSaved(time, name, document);
  for await (const found of api.diagramsIn(file, signal)) {
    const kept = await keepParsed(time, tagged(name, found.tag), found);
    originals.set(`${kept.key}`, { file, which: found.tag && found.label });
    yield kept;
  }
}

function summary({ key, remark }) {
  if (!isSameKey(key, state.key)) return `Read ${key[1]}. It is in the menu of diagrams.`;
  const count = (test) => state.items.filter(test).length;
  const counts = `Links: ${count((item) => item.type === "link")}. Doubtful: ${count((item) => item.isDoubtful)}.`;
  const warnings = count((item) => item.warning) ? ` Warnings: ${count((item) => item.warning)}.` : "";
  return remark ?? `Read ${key[1]}. ${(state.review.picture && emptiness(state.review.diagram)) || counts + warnings}`;
}

// The first diagram is shown, unless the user has gone on editing another. The focus is taken only from where it was left.
async function present(key, start) {
  const focused = document.activeElement;
  const isEditing = state.review !== start.review || (focused !== start.focused && focused.closest("#fields, #rename"));
  if (isSameKey(key, state.key) || !(isEditing && start.review)) await openStored(key);
  else await drawLibrary();
  const now = document.activeElement;
  if (now === document.body || (now === start.focused && !now.matches("input, textarea"))) focusList();
}

async function read(files, start, tell, signal) {
  const [time, faults, kept] = [Date.now(), [], new Map()];
  for (const [n, each] of files.entries()) {
    const doing = `Reading ${each.name}${files.length > 1 ? ` (${n + 1} of ${files.length})` : ""}`;
    tell(doing, n / files.length);
    try {
      for await (const review of reviewsIn(time, each, signal)) {
        noteOpened(kept.set(`${review.key}`, review));
        await (kept.size === 1 || isSameKey(review.key, state.key) ? present(review.key, start) : drawLibrary());
        tell(`${doing}: ${counted(kept.size, "diagram")} so far`, n / files.length);
      }
    } catch (error) {
      if (signal.aborted) throw error;
      faults.push(`${each.name}: ${error.message.replace(/^(picture|diagram): /, "")}`);
    }
  }
  const more = faults.length > MOST_FAULTS_TOLD ? `; and ${faults.length - MOST_FAULTS_TOLD} more` : "";
  if (faults.length) say(faults.slice(0, MOST_FAULTS_TOLD).join("; ") + more, true);
  else say(kept.size > 1 ? `Read ${kept.size} diagrams.` : summary([...kept.values()][0]));
}

// Saved graphs come last, when their pictures are there.
function open(files) {
  if (!files.length) return say("That folder holds no pictures, documents or diagram sources.", true);
  const start = { review: state.review, focused: document.activeElement };
  say("");
  return withProgress((...controls) => read(files.toSorted((a, b) => isJson(a) - isJson(b)), start, ...controls));
}

async function receive(event, transfer) {
  const [files, text] = [transferred(transfer), transfer.getData("text/plain").trim()];
  if (!files && event.target.matches?.("input, textarea")) return;
  event.preventDefault();
  if (files) await open(await files);
  else if (/\s/.test(text)) await open([{ name: "pasted.txt", file: new Blob([text]) }]);
  else say("That was no diagram. Drop or paste the picture or its source, not its address.", true);
}

export function watchOpening() {
  const chosen = {
    file: (files) => files.map((file) => ({ name: file.name, file })),
    folder: (files) => diagramFiles(files.map((file) => ({ name: file.webkitRelativePath, file }))),
  };
  for (const [id, named] of Object.entries(chosen)) {
    onPress(`open-${id}`, () => byId(id).click());
    byId(id).addEventListener("change", ({ target }) => {
      open(named([...target.files]));
      target.value = ""; // or the same file could not be chosen twice
    });
  }
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => receive(event, event.dataTransfer));
  document.addEventListener("paste", (event) => receive(event, event.clipboardData));
}
