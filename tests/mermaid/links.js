// Takes a JSON list of Mermaid sources on standard input. Prints the links of each, or null for what Mermaid refuses
// or we do not read. It draws nothing, so it is much quicker than read.js. With --details it prints all that we read
// of the dialects other than flowcharts.
import { readFileSync } from "node:fs";
import { JSDOM } from "jsdom";
import { details } from "./details.js";

const { window } = new JSDOM("<body></body>");
Object.assign(globalThis, { window, document: window.document, Option: window.Option });
const { default: mermaid } = await import("mermaid");
mermaid.initialize({ maxEdges: 10000 });

function shown(label) {
  const element = window.document.createElement("div");
  element.innerHTML = (label ?? "").toString().replace(/ﬂ°°/g, "&#").replace(/ﬂ°/g, "&").replace(/¶ß/g, ";");
  return element.textContent.replace(/fa[bklrs]?:fa-[\w-]+|\\n/g, " "); // icons and line breaks
}

async function links(source) {
  const type = (await mermaid.parse(source, { suppressErrors: true }))?.diagramType ?? "";
  if (!(process.argv.includes("--details") ? /^(sequence|class|er|state)/ : /^flowchart/).test(type)) return null;
  const { db } = await mermaid.mermaidAPI.getDiagramFromText(source);
  if (!type.startsWith("flowchart")) return details(type, db, shown);
  const { nodes, edges } = db.getData();
  const names = new Map(nodes.map((node) => [node.id, shown(node.label)]));
  return edges.filter((edge) => edge.thickness !== "invisible").map((edge) => [
    names.get(edge.start), names.get(edge.end), shown(edge.label),
    edge.arrowTypeStart !== "none", edge.arrowTypeEnd !== "none", edge.start === edge.end,
  ]);
}

const results = [];
for (const source of JSON.parse(readFileSync(0, "utf8"))) results.push(await links(source));
console.log(JSON.stringify(results));
