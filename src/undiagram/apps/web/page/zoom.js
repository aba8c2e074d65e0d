// Enlarges the picture inside a frame that scrolls.
import { byId } from "./dom.js";

const MOST = 16;
let factor = 1;

// Not scrollIntoView, which on a narrow screen would also move the page away from the list.
export function revealSelection(always = false) {
  const mark = document.querySelector("#marks .selected")?.getBoundingClientRect();
  const view = byId("frame").getBoundingClientRect();
  if (!mark) return;
  const isSeen = mark.left >= view.left && mark.right <= view.right && mark.top >= view.top && mark.bottom <= view.bottom;
  const offset = (near, far) => (mark[near] + mark[far] - view[near] - view[far]) / 2;
  if (always || !isSeen) byId("frame").scrollBy(offset("left", "right"), offset("top", "bottom"));
}

// By 0, it fits the frame again.
export function zoom(by) {
  factor = Math.min(Math.max(factor * by, 1), MOST);
  byId("stage").style.setProperty("--zoom", factor);
  byId("zoom-out").ariaDisabled = factor === 1;
  byId("zoom-in").ariaDisabled = factor === MOST;
  revealSelection(true);
}
