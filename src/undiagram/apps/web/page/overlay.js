// Draws the parse over the picture.
import { byId, shape } from "./dom.js";
import { area, corners, middle } from "./geometry.js";

export const points = (line) => line.map((point) => point.join(",")).join(" ");

export function drawPicture({ diagram: { canvas }, picture }) {
  const size = { width: canvas.width, height: canvas.height };
  byId("stage").setAttribute("viewBox", `0 0 ${canvas.width} ${canvas.height}`);
  byId("picture").replaceChildren(shape("rect", { ...size, fill: canvas.color }));
  if (picture) {
    byId("picture").append(shape("image", { ...size, preserveAspectRatio: "none", href: `data:image/jpeg;base64,${picture}` }));
  }
}

function thingMarks({ outline, box, texts, name, role }, hasPicture) {
  const marks = [outline ?? corners(box), ...(outline && hasPicture ? texts.map((text) => corners(text.box)) : [])].map((line) =>
    shape("polygon", { points: points(line), class: role === "group" ? "hollow" : "" }),
  );
  const [x, y] = middle(texts[0]?.box ?? box);
  return hasPicture ? marks : [...marks, shape("text", { x, y }, name)];
}

function lineMarks({ path, heads }) {
  const ends = ["marker-end", "marker-start"].slice(0, heads ?? 0).map((end) => [end, "url(#head)"]);
  return [
    shape("polyline", { points: points(path), class: "halo" }),
    shape("polyline", { points: points(path), ...Object.fromEntries(ends) }),
  ];
}

export function drawMarks(items, hasPicture) {
  // Small things and lines go on top, where they can be clicked.
  const size = (item) => (item.box ? area(item.box) : -1);
  const groups = items.toSorted((a, b) => size(b) - size(a)).map((item) =>
    shape(
      "g",
      { "data-key": item.key, class: `${item.type} ${item.isDoubtful ? "doubtful" : ""}` },
      shape("title", {}, item.title),
      ...(item.path ? lineMarks(item) : thingMarks(item, hasPicture)),
    ),
  );
  byId("marks").replaceChildren(...groups);
}
