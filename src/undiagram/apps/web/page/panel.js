// Draws the list of items, and the fields of the selected one.
import { byId, element } from "./dom.js";

const HEADINGS = { link: "Links, doubtful first", thing: "Nodes and texts", line: "Other lines" };

export function drawList(items) {
  const row = (item) =>
    element(
      "div",
      { role: "option", id: `row-${item.key}`, "data-key": item.key, class: item.isDoubtful ? "doubtful" : "" },
      element("span", {}, item.title),
      element("small", {}, item.isDoubtful ? `doubtful, ${item.role}` : item.role),
    );
  const groups = [...Map.groupBy(items, (item) => item.type)].map(([type, members]) =>
    element(
      "div",
      { role: "group", "aria-label": HEADINGS[type] },
      element("h2", { "aria-hidden": true }, `${HEADINGS[type]} (${members.length})`),
      ...members.map(row),
    ),
  );
  byId("list").replaceChildren(...groups);
  const things = items.filter((item) => item.type === "thing");
  for (const menu of document.querySelectorAll("select.things")) {
    const { value } = menu;
    menu.replaceChildren(...things.map((thing) => new Option(thing.title, thing.key, false, thing.key === value)));
  }
}

export function drawSelection(item) {
  for (const node of document.querySelectorAll("[data-key]")) {
    const isSelected = node.dataset.key === item?.key;
    node.classList.toggle("selected", isSelected);
    node.classList.toggle("end", [item?.source, item?.target].includes(node.dataset.key)); // its line may not reach them
    if (node.role === "option") node.ariaSelected = isSelected;
  }
  for (const node of document.querySelectorAll("[data-for]")) node.hidden = !node.dataset.for.split(" ").includes(item?.type ?? "nothing");
  byId("list").setAttribute("aria-activedescendant", item ? `row-${item.key}` : "");
  if (!item) return;
  byId(`row-${item.key}`).scrollIntoView({ block: "nearest" });
  if (item.type === "link") for (const field of ["source", "target", "heads"]) byId(field).value = item[field];
  if (item.type === "thing") byId("box").querySelectorAll("input").forEach((side, n) => (side.value = item.box[n]));
}

export function drawEvidence(keys) {
  for (const node of document.querySelectorAll("[data-key]")) node.classList.toggle("evidence", keys.includes(node.dataset.key));
}
