// Usage: node draw.js CHROMIUM < sources.json
// Opens each BPMN file in bpmn-js, and prints its complaints and what it drew.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { launch } from "../editors/browser.js";

async function draw(source) {
  window.viewer ??= new BpmnJS({ container: "main" });
  const { warnings } = await viewer.importXML(source);
  const registry = viewer.get("elementRegistry");
  const words = (element) => [...registry.getGraphics(element.label ?? element).querySelectorAll("text")];
  return {
    warnings: warnings.map((warning) => warning.message),
    elements: registry.filter((element) => element.parent && !element.labelTarget).map((element) => ({
      id: element.id,
      type: element.type.replace("bpmn:", ""),
      text: words(element).map((text) => text.textContent).join(""),
      place: element.waypoints?.map(({ x, y }) => [x, y]) ?? [element.x, element.y, element.width, element.height],
      ends: element.waypoints && [element.source.id, element.target.id],
      lanes: element.businessObject.lanes?.map((lane) => lane.name),
    })),
  };
}

const browser = await launch(process.argv[2]);
try {
  const page = await browser.newPage();
  await page.setContent("<main style='position: fixed; inset: 0'></main>");
  await page.addScriptTag({ path: fileURLToPath(new URL("node_modules/bpmn-js/dist/bpmn-viewer.production.min.js", import.meta.url)) });
  const results = [];
  for (const source of JSON.parse(readFileSync(0, "utf8"))) results.push(await page.evaluate(draw, source));
  console.log(JSON.stringify(results));
} finally {
  await browser.close();
}
