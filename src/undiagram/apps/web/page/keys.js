// The keyboard. No letter is a shortcut by itself: typing names the selected item.
import { act, step } from "./actions.js";
import { byId, focusList } from "./dom.js";
import { fit, pan, zoom } from "./picture/camera.js";
import { startRenaming } from "./picture/renaming.js";
import { cancelRevising, state } from "./state.js";
import { arm, cancel } from "./tools.js";

const doing = (...names) => (event) => act(names, event);
const arming = (name) => (event) => arm({ name }, event);
const PAN = 80; // screen pixels

const IN_LIST = new Map(Object.entries({
  ArrowDown: () => step(1), ArrowUp: () => step(-1), Home: () => step(-Infinity), End: () => step(Infinity),
  Enter: (event) => (state.selected?.type === "warning" ? act(["fix"], event) : startRenaming()),
  " ": doing("dismiss", "confirm"), Delete: doing("delete"), Backspace: doing("delete"),
  "/": () => byId("question").focus(), "+": () => zoom(2), "=": () => zoom(2), "-": () => zoom(1 / 2),
}));
const WITH_SHIFT = new Map(Object.entries({
  ArrowLeft: () => pan([PAN, 0]), ArrowRight: () => pan([-PAN, 0]), ArrowUp: () => pan([0, PAN]), ArrowDown: () => pan([0, -PAN]),
}));
const WITH_ALT = new Map(Object.entries({
  f: doing("flip", "fix-reversed"), m: doing("merge"), l: arming("link"), n: arming("node"), g: arming("group"), 0: fit,
  ArrowUp: doing("earlier"), ArrowDown: doing("later"),
}));

// On a Mac, Option makes a letter another character, and only its place on the keyboard tells which it was.
const plainKey = ({ key, code }) => (/^[a-z\d]$/.test(key) ? key : code.replace(/^(Key|Digit)(.)$/, (_, kind, sign) => sign.toLowerCase()));

function inList(event) {
  const isAltGraph = event.getModifierState("AltGraph");
  if ((event.ctrlKey || event.metaKey) && !isAltGraph) return;
  const hasAlt = event.altKey && !isAltGraph;
  const run = hasAlt ? WITH_ALT.get(plainKey(event)) : (event.shiftKey && WITH_SHIFT.get(event.key)) || IN_LIST.get(event.key);
  if (run) {
    event.preventDefault();
    run(event);
  } else if (!hasAlt && /^(.|Dead|Process)$/u.test(event.key)) startRenaming(); // the key then goes to the name's field
}

function anywhere(event) {
  const key = event.key?.toLowerCase();
  if (!state.review || event.isComposing) return;
  if (key === "escape") {
    cancelRevising();
    if (state.tool || state.fixing) cancel();
    focusList();
  } else if ((event.ctrlKey || event.metaKey) && ["z", "y"].includes(key) && event.target.id !== "question") {
    event.preventDefault();
    act([key === "y" || event.shiftKey ? "redo" : "undo"]);
  }
}

export function watchKeys() {
  byId("list").addEventListener("keydown", inList);
  document.addEventListener("keydown", anywhere);
}
