// The list of warnings, links, nodes and texts.
import { byId, element, focusList } from "../dom.js";
import { on, seek, state } from "../state.js";

function row({ key, type, title, note, isDoubtful }) {
  const attributes = { role: "option", id: `row-${key}`, "data-key": key, class: `${type} ${isDoubtful ? "doubtful" : ""}` };
  return element("div", attributes, element("span", {}, title), element("small", {}, note));
}

function draw() {
  const sections = [...Map.groupBy(state.items, (item) => item.section)].map(([heading, items]) =>
    element(
      "div",
      { role: "group", "aria-label": heading },
      element("h2", { "aria-hidden": true }, `${heading} (${items.length})`),
      ...items.map(row),
    ),
  );
  byId("list").replaceChildren(...sections);
}

// Not scrollIntoView, which on a narrow screen would also move the page under the pointer.
function reveal(selected) {
  const [view, { top, bottom, height }] = [byId("list").getBoundingClientRect(), selected.getBoundingClientRect()];
  byId("list").scrollTop += Math.min(top - view.top - 1.5 * height, Math.max(bottom - view.bottom, 0));
}

function drawSelection() {
  const selected = state.selected && byId(`row-${state.selected.key}`);
  byId("list").querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  if (!selected) return byId("list").removeAttribute("aria-activedescendant");
  selected.ariaSelected = true;
  byId("list").setAttribute("aria-activedescendant", selected.id);
  reveal(selected);
}

export function watchList() {
  on("change", draw);
  on("select", drawSelection);
  // Not on click: leaving a changed field redraws the list, and the row is gone before the button is up.
  byId("list").addEventListener("mousedown", (event) => {
    const key = event.target.closest("[data-key]")?.dataset.key;
    if (!key) return;
    event.preventDefault();
    focusList();
    seek(key);
  });
}
