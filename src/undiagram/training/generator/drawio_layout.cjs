// Lays out draw.io pages with mxGraph: one JSON page per line in, absolute geometry out.
const { JSDOM } = require("jsdom");

const { window } = new JSDOM("<!doctype html><body></body>");
for (const name of ["document", "navigator", "location", "DOMParser", "XMLSerializer"]) {
  Object.defineProperty(global, name, { value: window[name], configurable: true });
}
global.window = window;
const mx = require("mxgraph")({ mxLoadResources: false, mxLoadStylesheets: false });
Object.assign(window, mx); // the codec looks classes up by name

function plainText(html) {
  const holder = document.createElement("div");
  holder.innerHTML = html.replace(/<br[^>]*>|<div[^>]*>|<\/p>|<\/li>/gi, "\n");
  return holder.textContent.replace(/\u00a0/g, " ").replace(/\s*\n\s*/g, "\n").trim();
}

function unwrapObjects(page) {
  for (const wrapper of [...page.querySelectorAll("object, UserObject")]) {
    const cell = wrapper.querySelector("mxCell");
    cell.setAttribute("id", wrapper.getAttribute("id"));
    cell.setAttribute("value", wrapper.getAttribute("label") || "");
    wrapper.replaceWith(cell);
  }
}

function newGraph() {
  const graph = new mx.mxGraph(null);
  const sheet = graph.getStylesheet();
  sheet.putDefaultVertexStyle({ shape: "rectangle", perimeter: "rectanglePerimeter" });
  sheet.putDefaultEdgeStyle({ shape: "connector", endArrow: "classic" });
  for (const shape of ["text", "edgeLabel", "group", "swimlane", "image", "line"]) sheet.putCellStyle(shape, { shape });
  for (const shape of ["ellipse", "rhombus", "triangle"]) sheet.putCellStyle(shape, { shape, perimeter: `${shape}Perimeter` });
  graph.cellRenderer.redraw = () => {};
  return graph;
}

function describe(cell, state) {
  const value = String(cell.value ?? "");
  const style = { ...state.style };
  // mxGraph drops keys that are set to "none", but they say that something is not drawn.
  for (const [, key] of (cell.style || "").matchAll(/(\w+)=none/g)) style[key] = "none";
  delete style.image;
  const size = /font-size: *([\d.]+)px/.exec(value);
  if (size) style.fontSize = Number(size[1]);
  const common = { id: cell.id, parent: cell.parent.id, text: plainText(value), style };
  if (cell.vertex) return { ...common, box: [state.x, state.y, state.x + state.width, state.y + state.height] };
  return {
    ...common,
    points: (state.absolutePoints || []).filter(Boolean).map((point) => [point.x, point.y]),
    labelAt: [state.absoluteOffset.x, state.absoluteOffset.y],
    source: cell.source?.id,
    target: cell.target?.id,
  };
}

for (const line of require("fs").readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const page = mx.mxUtils.parseXml(JSON.parse(line).xml);
  unwrapObjects(page);
  const graph = newGraph();
  new mx.mxCodec(page).decode(page.documentElement, graph.getModel());
  graph.view.validateCellState(graph.view.validateCell(graph.getModel().getRoot()));
  const cells = graph.getModel().getDescendants(graph.getModel().getRoot());
  const drawn = cells.filter((cell) => (cell.vertex || cell.edge) && graph.view.getState(cell));
  console.log(JSON.stringify(drawn.map((cell) => describe(cell, graph.view.getState(cell)))));
}
