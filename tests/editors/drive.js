// Usage: node drive.js drawio|excalidraw CHROMIUM < jobs.json
// Opens each job's `source`, drags with the mouse if it has `drag: [from, to]`, and prints what was drawn.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { launch } from "./browser.js";

const [format, executablePath] = process.argv.slice(2);
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const ORIGIN = "http://localhost";
const PAGE = `<!doctype html><meta charset="utf-8">
<link rel="stylesheet" href="/@excalidraw/excalidraw/dist/prod/index.css">
<style>main { position: fixed; inset: 0 } .layer-ui__wrapper { display: none }</style>
<main></main><script src="/page.js"></script>`;

const bundle = await build({
  entryPoints: [here(`${format}.js`)],
  bundle: true,
  write: false,
  external: ["@excalidraw/mermaid-to-excalidraw"], // large, and loaded only on demand
});
const browser = await launch(executablePath);
try {
  const page = await browser.newPage({ viewport: { width: 1200, height: 1000 } });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  // Every request is answered here, so none reaches a network.
  await page.route("**/*", (route) => {
    const { origin, pathname, href } = new URL(route.request().url());
    if (origin !== ORIGIN) return faults.push(`asked for ${href}`) && route.abort();
    if (pathname === "/") return route.fulfill({ body: PAGE, contentType: "text/html" });
    if (pathname === "/page.js") return route.fulfill({ body: bundle.outputFiles[0].text, contentType: "text/javascript" });
    return route.fulfill({ path: here(`node_modules${pathname}`) });
  });
  await page.goto(ORIGIN);

  const results = [];
  for (const { source, drag, viewport, screenshot } of JSON.parse(readFileSync(0, "utf8"))) {
    if (viewport) await page.setViewportSize(viewport);
    await page.evaluate((source) => show(source), source);
    const before = await page.evaluate(() => drawn());
    if (drag) {
      await page.mouse.move(...drag[0]);
      await page.mouse.down();
      await page.mouse.move(...drag[1], { steps: 4 });
      await page.mouse.up();
    }
    if (screenshot) await page.screenshot({ path: screenshot });
    results.push({ before, after: await page.evaluate(() => drawn()) });
  }
  if (faults.length) throw new Error(faults.join("\n"));
  console.log(JSON.stringify(results));
} finally {
  await browser.close();
}
