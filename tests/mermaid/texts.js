// Takes a JSON list of Mermaid sources on standard input. Prints the dialect of each and the texts that are drawn.
import { readFileSync } from "node:fs";
import { window } from "./page.js";

const { default: mermaid } = await import(process.argv[2] ?? "mermaid");
mermaid.initialize({ layout: "dagre" }); // the quickest
const results = [];
for (const source of JSON.parse(readFileSync(0, "utf8"))) {
  const page = window.document.createElement("div");
  try {
    const { svg, diagramType } = await mermaid.render("drawing", source);
    page.innerHTML = svg;
    const all = (selector) => [...page.querySelectorAll(selector)];
    results.push({
      dialect: diagramType,
      texts: all("text, foreignObject").map((element) => element.textContent),
      markers: all("[marker-start], [marker-end]").flatMap((line) => ["start", "end"].map((end) => line.getAttribute(`marker-${end}`) ?? "")),
      styles: all("[style]").map((element) => element.getAttribute("style")),
    });
  } catch (error) {
    results.push({ error: error.message });
  }
}
console.log(JSON.stringify(results));
