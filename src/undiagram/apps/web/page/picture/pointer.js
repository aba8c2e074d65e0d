// Turns mouse, pen and touch events into clicks, drags, pans and zooms.
import { byId, focusList } from "../dom.js";
import { clamped, distance, middle } from "../graph/geometry.js";
import { diagram, on, state } from "../state.js";
import { pan, scale, toPicture, zoom } from "./camera.js";
import { click, gestureAt } from "./gestures.js";
import { sketch } from "./overlay.js";
import { startRenaming } from "./renaming.js";

const SLACK = { mouse: 8, pen: 8, touch: 14 }; // screen pixels by which a press may miss, or wander and still be a click
const WHEEL_UNITS = [1, 20, 400]; // pixels, for each deltaMode
const pointers = new Map();
let drag = null;

function spotOf({ clientX, clientY }) {
  const { left, top } = byId("stage").getBoundingClientRect();
  return [clientX - left, clientY - top];
}

function pressOf(event) {
  const { width, height } = diagram().canvas;
  const [point, slack] = [toPicture(spotOf(event)), (SLACK[event.pointerType] ?? SLACK.mouse) / scale()];
  return { point: clamped(point, [0, 0, width, height]), slack, isTouch: event.pointerType === "touch" };
}

function stop() {
  drag = null;
  sketch();
}

function down(event) {
  if (event.button > 1) return;
  focusList();
  byId("stage").setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, spotOf(event));
  if (pointers.size > 1) return stop();
  const press = pressOf(event);
  drag = { press, from: spotOf(event), gesture: event.button || event.shiftKey ? undefined : gestureAt(press), hasMoved: event.button > 0 };
}

function pinch(before, after) {
  const [from, to] = [before, after].map(([a, b]) => middle([...a, ...b]));
  pan([to[0] - from[0], to[1] - from[1]]);
  zoom(distance(...after) / Math.max(distance(...before), 1), to);
}

function move(event) {
  if (!pointers.has(event.pointerId)) {
    byId("stage").style.cursor = gestureAt(pressOf(event))?.cursor ?? "grab";
    return;
  }
  const [spot, before] = [spotOf(event), [...pointers.values()]];
  if (drag && !drag.hasMoved && distance(spot, drag.from) < (drag.press.slack * scale()) / 2) return;
  const last = pointers.get(event.pointerId);
  pointers.set(event.pointerId, spot);
  if (drag) drag.hasMoved = true;
  if (pointers.size === 2) pinch(before, [...pointers.values()]);
  else if (drag?.gesture) drag.gesture.move(pressOf(event));
  else pan([spot[0] - last[0], spot[1] - last[1]]);
}

function up(event) {
  const ended = pointers.delete(event.pointerId) && event.type === "pointerup" && drag;
  stop();
  if (ended?.hasMoved) ended.gesture?.end(pressOf(event));
  else if (ended) click(ended.press);
}

// A pinch on a touchpad comes as a wheel with Ctrl, in much smaller steps.
function wheel(event) {
  event.preventDefault();
  const pixels = Math.min(Math.max(event.deltaY * WHEEL_UNITS[event.deltaMode] * (event.ctrlKey ? 5 : 1), -300), 300);
  zoom(2 ** (-pixels / 300), spotOf(event));
}

export function watchPointer() {
  const stage = byId("stage");
  stage.addEventListener("pointerdown", down);
  stage.addEventListener("pointermove", move);
  stage.addEventListener("pointerup", up);
  stage.addEventListener("pointercancel", up);
  stage.addEventListener("wheel", wheel, { passive: false });
  stage.addEventListener("mousedown", (event) => event.preventDefault()); // or it would take the focus from the list
  stage.addEventListener("dblclick", () => state.tool || startRenaming());
  on("change", stop); // the gesture is about an older graph
  document.addEventListener("keydown", ({ key }) => key === "Escape" && stop());
}
