// Usage: node review.js CHROMIUM ADDRESS
// Drives the review page. Each line of input is [action, ...arguments], and gets a line of JSON back.
// An action is one of those below, or a method of Playwright's page, such as "keyboard.press".
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { launch } from "./browser.js";

const [executablePath, address] = process.argv.slice(2);
const browser = await launch(executablePath);
const faults = [];
let context, page;

const actions = {
  async start() {
    await context?.close();
    context = await browser.newContext({ viewport: { width: 1100, height: 660 }, permissions: ["clipboard-read", "clipboard-write"] });
    context.setDefaultTimeout(30_000);
    await context.route((url) => url.protocol.startsWith("http") && !url.href.startsWith(address), (route) => {
      faults.push(`asked for ${route.request().url()}`);
      return route.abort();
    });
    await actions.newTab();
  },
  async newTab() {
    page = await context.newPage();
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    page.on("dialog", (dialog) => (dialog.type() === "confirm" ? dialog.accept() : faults.push(dialog.message()) && dialog.dismiss()));
    await page.goto(address);
  },
  firstTab: () => void ([page] = context.pages()),
  texts: (selector) => page.locator(selector).allTextContents(),
  async download(format) {
    await page.waitForTimeout(110); // Chromium drops the eleventh download in a second
    await page.selectOption("#format", format);
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
    return [download.suggestedFilename(), readFileSync(await download.path(), "utf8")];
  },
  // Points are in the picture's pixels.
  async drag(points) {
    const { a, e, f } = await page.$eval("#stage", (stage) => (({ a, e, f }) => ({ a, e, f }))(stage.getScreenCTM()));
    for (const [number, [x, y]] of points.entries()) {
      await page.mouse.move(a * x + e, a * y + f);
      if (number === 0) await page.mouse.down();
    }
    await page.mouse.up();
  },
  call: (source, argument) => page.evaluate(`(${source})(${JSON.stringify(argument)})`),
};

async function run(name, ...parameters) {
  if (name in actions) return actions[name](...parameters);
  const [method, owner] = name.split(".").reverse();
  const result = await (owner ? page[owner] : page)[method](...parameters);
  return typeof result === "string" ? result : null;
}

try {
  for await (const line of createInterface({ input: process.stdin })) {
    const result = await run(...JSON.parse(line)).catch((error) => void faults.push(error.message));
    console.log(JSON.stringify({ result: result ?? null, faults: faults.splice(0) }));
  }
} finally {
  await browser.close();
}
