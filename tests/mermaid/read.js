// Takes a JSON list of Mermaid sources on standard input. Prints what Mermaid parses and draws for each.
import { readFileSync } from "node:fs";
import { JSDOM } from "jsdom";

const { window } = new JSDOM("<body></body>", { pretendToBeVisual: true });
Object.assign(globalThis, { window, document: window.document, CSSStyleSheet: window.CSSStyleSheet });
// jsdom lays nothing out, and Mermaid measures what it draws.
window.SVGElement.prototype.getBBox = () => ({ x: 0, y: 0, width: 60, height: 20 });
window.SVGElement.prototype.getComputedTextLength = () => 60;
const { default: mermaid } = await import("mermaid");

const { default: mermaid13 } = await import("mermaid-13");

const results = [];
for (const source of JSON.parse(readFileSync(0, "utf8"))) {
  await mermaid.parse(source);
  const { db } = await mermaid.mermaidAPI.getDiagramFromText(source);
  const edges = db.getEdges().map((edge) => [edge.start, edge.end, edge.type, edge.stroke]);
  const groups = Object.fromEntries(db.getSubGraphs().map((group) => [group.id, group.nodes]));
  const page = window.document.createElement("div");
  page.innerHTML = (await mermaid.render("drawing", source)).svg;
  const texts = (selector) => [...page.querySelectorAll(selector)].map((element) => element.textContent);
  const newer = window.document.createElement("div");
  newer.innerHTML = (await mermaid13.render("drawing", source)).svg;
  results.push({
    textsInVersion13: [...newer.querySelectorAll("text, foreignObject")].map((element) => element.textContent),
    edges,
    groups,
    nodeTexts: texts(".node .nodeLabel"),
    edgeTexts: texts("span.edgeLabel"),
    groupTexts: texts(".cluster-label span"),
    titles: texts(".flowchartTitleText"),
  });
}
console.log(JSON.stringify(results));
