// Takes a JSON list of Mermaid sources on standard input. Prints what Mermaid parses and draws for each.
import { readFileSync } from "node:fs";
import { window } from "./page.js";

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
