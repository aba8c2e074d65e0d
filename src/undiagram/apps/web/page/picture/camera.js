// Which part of the picture is in view. Screen points are in pixels from the frame's top left corner.
import { byId, enable, onPress } from "../dom.js";
import { bounds, clamped, contains, corners, grown, middle } from "../graph/geometry.js";
import { letterHeight } from "../graph/view.js";
import { diagram, on, state } from "../state.js";

const MOST_ZOOM = 32;
const MARGIN = 12; // screen pixels
let [centre, factor, size] = [[0, 0], 1, [1, 1]];
const listeners = [];

const whole = () => [0, 0, diagram().canvas.width, diagram().canvas.height];
const scaleFor = (box) => Math.min(...size.map((side, axis) => Math.max(side - 2 * MARGIN, 1) / (box[axis + 2] - box[axis])));

export const scale = () => factor * scaleFor(whole());
export const isZoomed = () => factor > 1;
export const middleOfView = () => centre;
export const toScreen = (point) => point.map((at, axis) => (at - centre[axis]) * scale() + size[axis] / 2);
export const toPicture = (point) => point.map((at, axis) => (at - size[axis] / 2) / scale() + centre[axis]);
export const onMove = (listener) => listeners.push(listener);

function look(at, by) {
  if (!state.review) return;
  [centre, factor] = [clamped(at, whole()), Math.min(Math.max(by, 1), MOST_ZOOM)];
  byId("view").setAttribute("transform", `translate(${toScreen([0, 0])}) scale(${scale()})`);
  for (const listener of listeners) listener();
}

export const fit = () => state.review && look(middle(whole()), 1);
export const pan = (by) => look(centre.map((at, axis) => at - by[axis] / scale()), factor);

const extent = (item) => item.box ?? bounds(item.path);

// About a screen point, which stays where it is. Without one, towards the selection.
export function zoom(by, about) {
  const applied = Math.min(Math.max(factor * by, 1), MOST_ZOOM) / factor;
  if (factor * by <= 1) fit();
  else if (!about) look(state.selected && by > 1 ? middle(extent(state.selected)) : centre, factor * by);
  else look(toPicture(about).map((at, axis) => at + (centre[axis] - at) / applied), factor * by);
}

export function reveal() {
  const box = extent(state.selected);
  if (!corners(box).every((corner) => contains([0, 0, ...size], toScreen(corner)))) look(middle(box), factor);
}

// A warning is shown with the things around it.
function seek() {
  if (state.selected?.type !== "warning") return state.selected && reveal();
  const box = grown(state.selected.box, 5 * letterHeight(diagram()));
  const by = scaleFor(box) / scaleFor(whole());
  look(middle(by > 1 ? box : whole()), by);
}

function resize() {
  size = [byId("frame").clientWidth, byId("frame").clientHeight];
  look(centre, factor);
}

export function watchCamera() {
  new ResizeObserver(resize).observe(byId("frame"));
  on("open", () => {
    resize();
    fit();
  });
  on("change", () => look(centre, factor)); // reading again can change the canvas
  on("seek", seek);
  onPress("zoom-in", () => zoom(2));
  onPress("zoom-out", () => zoom(1 / 2));
  onPress("fit", fit);
  onMove(() => {
    enable("zoom-in", factor < MOST_ZOOM);
    enable("zoom-out", isZoomed());
  });
}
