// A live view of the chosen export. Mermaid and SVG are also shown as an image, in which nothing can run or load.
import * as api from "../api.js";
import { byId, onPress } from "../dom.js";
import { on, state } from "../state.js";

const MOST_CHARACTERS = 100_000;
let [isDrawing, isStale, worker] = [false, false, null];

// In a worker, since laying out a large graph takes seconds.
function renderMermaid(source) {
  worker ??= new Worker("page/files/mermaid-worker.js", { type: "module" });
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => (data.svg ? resolve(data.svg) : reject(new Error(`Mermaid cannot draw this: ${data.cause}`)));
    worker.onerror = () => {
      worker = null;
      reject(new Error("Mermaid could not be loaded."));
    };
    worker.postMessage(source);
  });
}

const DRAWN = new Map([["mermaid", renderMermaid], ["svg", (svg) => svg]]);

async function draw() {
  const format = byId("format").value;
  let [svg, fault] = [undefined, ""];
  try {
    const text = await api.exported(state.review, format);
    const short = text.replace(/[\w+/]{400,}=*/g, "…"); // embedded pictures
    byId("source-text").textContent = short.length > MOST_CHARACTERS ? `${short.slice(0, MOST_CHARACTERS)}…` : short;
    svg = await DRAWN.get(format)?.(text);
  } catch (error) {
    fault = error.message;
  }
  byId("preview-fault").textContent = fault;
  byId("rendered").hidden = !svg;
  if (svg) byId("rendered").src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

// Edits that come while one is drawn are drawn together, after it.
async function refresh() {
  isStale = true;
  if (isDrawing) return;
  isDrawing = byId("preview").ariaBusy = true;
  while (isStale && state.review && !byId("preview").hidden) {
    isStale = false;
    await draw();
  }
  isDrawing = byId("preview").ariaBusy = false;
}

export function watchPreview() {
  on("change", refresh);
  byId("format").addEventListener("change", refresh);
  onPress("show-preview", () => {
    byId("preview").hidden = !byId("preview").hidden;
    byId("show-preview").ariaPressed = !byId("preview").hidden;
    refresh();
  });
}
