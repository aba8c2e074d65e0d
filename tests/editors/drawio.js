// A page with mxGraph, the library under draw.io.
import load from "mxgraph";

const mx = load({ mxLoadResources: false, mxLoadStylesheets: false, mxBasePath: "/mxgraph/javascript/src" });
Object.assign(window, mx); // the decoder looks classes up by name

// Stand-ins for the shapes that the draw.io application adds.
const outlines = {
  "mxgraph.basic.polygon": (style) => JSON.parse(style.polyCoords),
  parallelogram: ({ size }) => [[size, 0], [1, 0], [1 - size, 1], [0, 1]],
  document: ({ size }) => [[0, 0], [1, 0], [1, 1 - size], [0, 1]],
};
for (const [name, outline] of Object.entries(outlines)) {
  function Shape() {
    mx.mxActor.call(this);
  }
  mx.mxUtils.extend(Shape, mx.mxActor);
  Shape.prototype.redrawPath = function (pen, x, y, width, height) {
    this.addPoints(pen, outline(this.style).map(([u, v]) => new mx.mxPoint(u * width, v * height)), false, 0, true);
  };
  mx.mxCellRenderer.registerShape(name, Shape);
}

const graph = new mx.mxGraph(document.querySelector("main"));
graph.setGridEnabled(false);
graph.foldingEnabled = false;
// As in draw.io, so that a label is markup wherever its style allows it.
graph.isHtmlLabel = (cell) => graph.getCellStyle(cell).html == 1 || graph.getCellStyle(cell).whiteSpace == "wrap";

window.show = async (source) => {
  const model = mx.mxUtils.parseXml(source).querySelector("mxfile > diagram > mxGraphModel");
  graph.container.style.background = model.getAttribute("background");
  new mx.mxCodec(model.ownerDocument).decode(model, graph.getModel());
  await Promise.all([...document.querySelectorAll("image")].map((image) => image.decode()));
};

window.drawn = () => {
  const states = Object.values(graph.getModel().cells).filter((cell) => cell.vertex || cell.edge).map((cell) => graph.view.getState(cell));
  const box = ({ x, y, width, height }) => [x, y, x + width, y + height];
  const lines = (node) => [...node.querySelectorAll("text")].map((line) => line.textContent);
  return {
    boxes: Object.fromEntries(states.filter((s) => s.cell.vertex).map((s) => [s.cell.id, box(s)])),
    pictures: states.filter((s) => s.shape.node.querySelector("image")).map((s) => s.cell.id),
    texts: states.filter((s) => s.text).map((s) => ({ text: lines(s.text.node).join(" "), box: box(s.text.boundingBox ?? s.text.bounds), color: s.text.color })),
    lines: Object.fromEntries(states.filter((s) => s.cell.edge).map((s) => [s.cell.id, {
      path: s.absolutePoints.map(({ x, y }) => [x, y]),
      heads: [s.shape.startArrow, s.shape.endArrow].map((head) => Boolean(head) && head !== "none"),
      dashed: Boolean(s.shape.isDashed),
    }])),
  };
};
