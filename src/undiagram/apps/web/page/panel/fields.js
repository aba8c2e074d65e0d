// The fields of the selected item.
import { byId, offer, say } from "../dom.js";
import * as linkEdits from "../graph/link-edits.js";
import { ROLES, setRole, subjects } from "../graph/role-edits.js";
import * as thingEdits from "../graph/thing-edits.js";
import { diagram, on, state } from "../state.js";
import { isLinkable, TOOLS } from "../tools.js";
import { typedIn, watchField, watchName } from "./revising.js";

const ENDS = ["source", "target"];
const sides = () => [...byId("box").querySelectorAll("input")];

// A field is shown if its data-for has one of these words.
function topics(item) {
  if (state.tool) return ["tool", TOOLS[state.tool.name].ends && "pair"];
  if (!item) return ["nothing"];
  const isSchema = linkEdits.hasOneEdgePerLine(diagram());
  return [
    item.type,
    item.type === "link" && (isSchema || !item.ends.every(linkEdits.isPlain)) && "end-details",
    item.type === "link" && diagram().kind === "sequence" && "message",
    item.type === "blob" && !item.isGroup && (isSchema || item.rows.length) && "rows",
    item.type === "text" && subjects(diagram(), item.role) && "subject",
    item.type === "line" && !item.text && "loose-line",
  ];
}

function fill(id, value, choices) {
  const field = byId(id);
  if (field === state.busyField) return;
  if (choices) offer(field, choices, value);
  else field[field.type === "checkbox" ? "checked" : "value"] = value;
}

function fillLink(link) {
  fill("dashed", link.arrow.dashed);
  ENDS.forEach((end, side) => {
    const { marker, is_optional, multiplicity, row } = link.ends[side];
    const rows = state.items.find((item) => item.key === link[end])?.rows ?? [];
    const choices = [...new Set(["", ...rows.map((text) => text.text), row])].map((key) => ({ key, title: key || "no row" }));
    fill(end, link[end], state.items.filter((item) => isLinkable(item) || item.key === link[end]));
    fill(`${end}-marker`, marker);
    fill(`${end}-optional`, is_optional);
    fill(`${end}-multiplicity`, multiplicity);
    fill(`${end}-row`, row, choices);
  });
}

function fillThing(item) {
  if (byId("box") !== state.busyField) sides().forEach((side, n) => (side.value = Number(item.box[n].toFixed(1))));
  if (item.type === "blob") {
    fill("shape", item.isGroup ? "group" : item.shape);
    fill("rows", item.rows.map((row) => row.text).join("\n"));
  } else {
    const keys = new Set(subjects(diagram(), item.role)?.map((each) => each.key));
    fill("role", item.role);
    fill("subject", item.about, state.items.filter((each) => keys.has(each.key)));
  }
}

function draw() {
  const item = state.selected;
  const shown = topics(item);
  for (const node of document.querySelectorAll("[data-for]")) node.hidden = !node.dataset.for.split(" ").some((word) => shown.includes(word));
  byId("fields").classList.toggle("tall", Boolean(state.review) && linkEdits.hasOneEdgePerLine(diagram()));
  fill("name", item?.name ?? "");
  byId("warning").textContent = item?.warning?.message ?? "";
  if (item?.type === "link") fillLink(item);
  else if (item?.texts) fillThing(item);
}

function watchLinkField(id, change) {
  const field = byId(id);
  const value = () => (field.type === "checkbox" ? field.checked : field.matches("input") ? typedIn(field) : field.value);
  watchField(field, (before, link) => {
    const changed = change(before, link, value());
    return [changed, "Changed the link.", linkEdits.newIn(changed, before).key];
  }, { onLeave: draw });
}

// A box is typed one side at a time, and may make no sense until the last.
function watchBox() {
  const typed = () => sides().map((side) => side.valueAsNumber);
  const isBox = () => sides().every((side) => side.validity.valid) && typed()[0] <= typed()[2] && typed()[1] <= typed()[3];
  function onLeave() {
    if (!isBox()) say("The box was not changed: it needs four numbers, with Left before Right and Top before Bottom.", true);
    draw();
  }
  watchField(byId("box"), (before, item) => [thingEdits.place(before, item, typed()), "Moved."], { event: "change", isReady: isBox, onLeave });
}

export function watchFields() {
  on("select", draw);
  offer(byId("role"), Object.entries(ROLES).map(([key, title]) => ({ key, title })));
  watchName(byId("name"), draw);
  watchBox();
  watchLinkField("dashed", (before, link, dashed) => linkEdits.redraw(before, link, { dashed }));
  ENDS.forEach((end, side) => {
    watchLinkField(end, (before, link, key) => linkEdits.attach(before, link, side, key));
    for (const name of ["marker", "is_optional", "multiplicity", "row"]) {
      watchLinkField(`${end}-${name.replace("is_", "")}`, (before, link, value) => linkEdits.mark(before, link, side, { [name]: value }));
    }
  });
  const lines = () => typedIn(byId("rows")).split("\n").map((line) => line.trim()).filter(Boolean);
  const edits = {
    shape: (before, blob) => [thingEdits.reshape(before, blob, byId("shape").value), "Changed the shape."],
    rows: (before, blob) => [thingEdits.setRows(before, blob, lines()), "Changed the rows."],
    role: (before, text) => [setRole(before, text, byId("role").value), "Changed the role."],
    subject: (before, text) => [setRole(before, text, text.role, byId("subject").value), "Changed the role."],
  };
  for (const [id, change] of Object.entries(edits)) watchField(byId(id), change, { onLeave: draw });
}
