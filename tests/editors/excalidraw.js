// A page with the Excalidraw editor.
import { Excalidraw, getCommonBounds, loadFromBlob } from "@excalidraw/excalidraw";
import { createElement } from "react";
import { createRoot } from "react-dom/client";

window.EXCALIDRAW_ASSET_PATH = "/@excalidraw/excalidraw/dist/prod/";
const root = createRoot(document.querySelector("main"));
const frame = () => new Promise(requestAnimationFrame);
let editor;
let shown = 0;

window.show = async (source) => {
  const initialData = await loadFromBlob(new Blob([source]), null, null); // as the Open command does
  editor = await new Promise((excalidrawAPI) => root.render(createElement(Excalidraw, { key: shown++, initialData, excalidrawAPI })));
  while (editor.getAppState().isLoading) await frame();
  await Promise.all(Object.values(editor.getFiles()).map(({ dataURL }) => Object.assign(new Image(), { src: dataURL }).decode()));
  await frame();
};

window.drawn = () => {
  const all = editor.getSceneElements();
  const ofType = (type) => all.filter((element) => element.type === type);
  const byId = new Map(all.map((element) => [element.id, element]));
  const box = (element) => getCommonBounds([element], byId); // an arrow's label is not drawn at its own x and y
  return {
    boxes: Object.fromEntries(all.filter((e) => !e.points).map((e) => [e.id, box(e)])),
    pictures: ofType("image").filter((e) => editor.getFiles()[e.fileId]).map((e) => e.id),
    texts: ofType("text").map((e) => ({ text: e.text.replaceAll("\n", " "), box: box(e), color: e.strokeColor })),
    lines: Object.fromEntries(ofType("arrow").map((e) => [e.id, {
      path: e.points.map(([x, y]) => [e.x + x, e.y + y]),
      heads: [e.startArrowhead, e.endArrowhead].map(Boolean),
      dashed: e.strokeStyle === "dashed",
    }])),
  };
};
