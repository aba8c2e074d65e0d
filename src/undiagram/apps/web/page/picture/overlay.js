// Draws the parse over the picture.
import { byId, jpegUrl, shape } from "../dom.js";
import { area, corners, halfway, middle, union } from "../graph/geometry.js";
import { letterHeight } from "../graph/view.js";
import { doubtedLink } from "../graph/warnings.js";
import { diagram, on, state } from "../state.js";
import { onMove, toScreen } from "./camera.js";

const LONGEST_NAME = 48;
const points = (line) => line.map((point) => point.join(",")).join(" ");
let drawn = {};

function drawPicture({ diagram: { canvas }, picture }) {
  if (drawn.canvas === canvas && drawn.picture === picture) return;
  drawn = { canvas, picture };
  const size = { width: canvas.width, height: canvas.height };
  byId("picture").replaceChildren(shape("rect", { ...size, fill: canvas.color }));
  if (picture) byId("picture").append(shape("image", { ...size, preserveAspectRatio: "none", href: jpegUrl(picture) }));
}

function marksOf({ path, ends = [], arrow, outline, box }) {
  if (!path) return [shape("polygon", { points: points(outline ?? corners(box)) })];
  const markers = ends.map(({ marker }, side) => [side ? "marker-end" : "marker-start", marker === "none" ? "none" : `url(#end-${marker})`]);
  const line = { points: points(path), class: arrow.dashed ? "dashed" : "", ...Object.fromEntries(markers) };
  return [shape("polyline", { points: points(path), class: "halo" }), shape("polyline", line)];
}

// Over a picture, words go just below those that they were read from, so that the two can be compared.
function label(words, box, isInPlace, kind) {
  const height = 0.7 * letterHeight(diagram());
  const shown = isInPlace || words.length <= LONGEST_NAME ? words : `${words.slice(0, LONGEST_NAME - 1)}…`;
  const [x, y] = middle(box);
  const size = isInPlace ? Math.min(height, (2 * (box[2] - box[0])) / words.length || height) : height;
  return shape("text", { x, y: isInPlace ? y : box[3] + 0.6 * size, "font-size": size, class: kind }, shown);
}

function labelsOf(item, hasPicture) {
  const { type, owner, texts, rows = [], name, caption = name, path } = item;
  if (owner || !texts) return [];
  const spot = path && halfway(path);
  const box = texts.length ? union(texts.map((text) => text.box)) : spot && [...spot, ...spot];
  const names = caption && box ? [label(caption, box, !hasPicture, type)] : [];
  return hasPicture ? names : [...names, ...rows.map((row) => label(row.text, row.box, true, type))];
}

// A parse has none, and a source has no picture to show them.
function lifelines({ diagram: { kind, canvas }, picture }) {
  const heads = kind === "sequence" && !picture ? state.items.filter((item) => item.type === "blob" && item.isNode) : [];
  return heads.map(({ box }) => shape("polyline", { class: "line dashed", points: points([box[3], canvas.height].map((y) => [middle(box)[0], y])) }));
}

function draw() {
  if (!state.review) return;
  drawPicture(state.review);
  const size = (item) => (item.box ? area(item.box) : -1);
  const groups = state.items.toSorted((a, b) => size(b) - size(a)).map((item) => {
    const flags = { doubtful: item.isDoubtful, group: item.isGroup, owned: item.owner };
    const classes = [item.type, ...Object.keys(flags).filter((flag) => flags[flag])].join(" ");
    return shape("g", { "data-key": item.key, class: classes }, shape("title", {}, item.title), ...marksOf(item));
  });
  byId("marks").replaceChildren(...lifelines(state.review), ...groups);
  byId("labels").replaceChildren(...state.items.flatMap((item) => labelsOf(item, Boolean(state.review.picture))));
  byId("stage").classList.toggle("bare", !state.review.picture);
}

// A box is resized by its corners, and a link is moved by its ends.
export function handles() {
  const item = state.selected;
  if (state.tool || !item?.texts) return [];
  return item.path ? [item.path[0], item.path.at(-1)] : corners(item.box);
}

function drawHandles() {
  byId("handles").replaceChildren(...handles().map(toScreen).map(([cx, cy]) => shape("circle", { cx, cy, r: 5 })));
}

export function highlight(name, keys) {
  for (const node of document.querySelectorAll("[data-key]")) node.classList.toggle(name, keys.includes(node.dataset.key));
}

function drawSelection() {
  const { selected, tool } = state;
  const link = selected?.warning ? doubtedLink(diagram(), selected.warning) : selected;
  highlight("selected", tool ? [tool.first, tool.second] : [selected?.key, link?.key]);
  highlight("end", tool ? [] : [link?.source, link?.target]);
  drawHandles();
}

// All that a drag draws until it ends: one line, and the box of the thing that it would end on.
export function sketch(line = [], target = undefined) {
  byId("sketch").setAttribute("points", points(line));
  byId("aim").setAttribute("points", points(target ? corners(target.box) : []));
}

export function watchOverlay() {
  on("change", draw);
  on("select", drawSelection);
  onMove(drawHandles);
  byId("names").addEventListener("change", ({ target }) => byId("stage").classList.toggle("nameless", !target.checked));
}
