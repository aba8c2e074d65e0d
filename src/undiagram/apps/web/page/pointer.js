// On the picture, a click selects, a drag between two things links them, and a drag from empty space makes a box.
import { byId } from "./dom.js";
import { bounds, corners, distance } from "./geometry.js";
import { points } from "./overlay.js";

const STEP = 14; // screen pixels: less is a click, and a traced line has a point this often
const THINNEST = 4; // screen pixels: a flatter box is a slip of the hand

export function watchPointer({ select, addLink, addBox }) {
  const stage = byId("stage");
  let drag = null;

  function place({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(stage.getScreenCTM().inverse());
    const { width, height } = stage.viewBox.baseVal;
    return [Math.min(Math.max(x, 0), width), Math.min(Math.max(y, 0), height)];
  }

  function keyAt({ clientX, clientY }, selector) {
    const marks = document.elementsFromPoint(clientX, clientY).map((node) => node.closest(`#marks ${selector}`));
    return marks.find(Boolean)?.dataset.key;
  }

  function stop() {
    drag = null;
    byId("sketch").setAttribute("points", "");
  }

  stage.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    stage.setPointerCapture(event.pointerId);
    drag = { from: keyAt(event, ".thing"), trail: [place(event)] };
  });
  stage.addEventListener("pointermove", (event) => {
    if (!drag) return;
    const [here, { from, trail }] = [place(event), drag];
    if (distance(here, trail.at(-1)) * stage.getScreenCTM().a > STEP) trail.push(here);
    const box = corners(bounds([trail[0], here]));
    byId("sketch").setAttribute("points", points(from ? [...trail, here] : [...box, box[0]]));
  });
  stage.addEventListener("pointerup", (event) => {
    if (!drag) return;
    const [to, { from, trail }] = [keyAt(event, ".thing"), drag];
    stop();
    const box = bounds([trail[0], place(event)]);
    const isFlat = Math.min(box[2] - box[0], box[3] - box[1]) * stage.getScreenCTM().a < THINNEST;
    if (trail.length === 1 || (!from && isFlat)) select(keyAt(event, "g"));
    else if (!from) addBox(box);
    else if (to && to !== from) addLink(from, to, trail);
  });
  stage.addEventListener("pointercancel", stop);
}
