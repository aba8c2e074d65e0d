// Usage: node driver.js CHROMIUM ADDRESS
// Drives the review page. Each line of input is [action, ...arguments], and gets a line of JSON back.
// An action is one of those below, or a method of Playwright's page, such as "keyboard.press".
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import axe from "axe-core";
import { launch } from "../editors/browser.js";

const DEVICES = {
  desk: { viewport: { width: 1100, height: 660 } },
  phone: { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true },
};
const [executablePath, address] = process.argv.slice(2);
const browser = await launch(executablePath);
const [faults, tabs] = [[], new Map()];
let page, devtools, letThrough, filesToChoose;

async function openTab(context) {
  page = await context.newPage();
  devtools = await context.newCDPSession(page);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  page.on("dialog", (dialog) => (dialog.type() === "confirm" ? dialog.accept() : faults.push(dialog.message()) && dialog.dismiss()));
  page.on("request", (request) => /^(?!data:|blob:)/.test(request.url()) && !request.url().startsWith(address) && faults.push(request.url()));
  page.on("filechooser", (chooser) => chooser.setFiles(filesToChoose));
  await page.goto(address);
}

// Points are in the picture's pixels, as it is shown before the gesture.
const onScreen = (points) =>
  page.evaluate((points) => {
    document.getElementById("frame").scrollIntoView({ block: "nearest" });
    const { a, e, f } = document.getElementById("view").getScreenCTM();
    return points.map(([x, y]) => ({ x: a * x + e, y: a * y + f }));
  }, points);

// Sent at once and with stated times, so that a slow machine turns none into a long press, and a drag ends without a fling.
function touch(events, secondsApart) {
  const start = Date.now() / 1000 - events.length * secondsApart;
  const send = ([type, touchPoints], n) => devtools.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: start + n * secondsApart });
  return Promise.all(events.map(send));
}

const actions = {
  // Each device keeps its tab, since loading the page costs more than most tests.
  async use(device) {
    if (!tabs.has(device)) {
      const context = await browser.newContext({ ...DEVICES[device], permissions: ["clipboard-read", "clipboard-write"] });
      context.setDefaultTimeout(120_000);
      await openTab(context);
      tabs.set(device, [page, devtools]);
    }
    [page, devtools] = tabs.get(device);
  },
  newTab: () => openTab(page.context()),
  // It stays open, and the device's first tab is driven again.
  async leaveTab(device) {
    await actions.use(device);
    await page.bringToFront();
  },
  async closeTabs(device) {
    await actions.leaveTab(device);
    for (const other of page.context().pages()) if (other !== page) await other.close();
  },
  call: (source, argument) => page.evaluate(`(${source})(${JSON.stringify(argument)})`),
  until: (source) => page.evaluate(`new Promise(async function check(resolve, reject, tries = 0) {
    if (${source}) resolve();
    else if (tries > 6000) reject(new Error(${JSON.stringify(`never true: ${source}`)} + "; " + document.querySelector("footer").innerText));
    else setTimeout(check, 20, resolve, reject, tries + 1);
  })`),
  async download() {
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
    return [download.suggestedFilename(), readFileSync(await download.path(), "utf8")];
  },

  // Where a finger or the pointer would press it. It fails if that spot belongs to something else.
  spot: (selector) =>
    page.evaluate((selector) => {
      const target = document.querySelector(selector);
      target.scrollIntoView({ block: "nearest", inline: "nearest" });
      const { x, y, width, height } = target.getBoundingClientRect();
      const spot = [x + width / 2, y + height / 2];
      if (!target.contains(document.elementFromPoint(...spot))) throw new Error(`${selector} cannot be reached`);
      return spot;
    }, selector),
  // Down or Tab so many times, or for a negative number Up or Shift-Tab. Sent at once, which saves drawing each step.
  async step(way, times) {
    const [key, windowsVirtualKeyCode] = way === "tab" ? ["Tab", 9] : times > 0 ? ["ArrowDown", 40] : ["ArrowUp", 38];
    const fields = { key, code: key, windowsVirtualKeyCode, modifiers: way === "tab" && times < 0 ? 8 : 0 };
    const types = Array(Math.abs(times)).fill(["rawKeyDown", "keyUp"]).flat();
    await Promise.all(types.map((type) => devtools.send("Input.dispatchKeyEvent", { type, ...fields })));
  },
  async tabTo(selector) {
    function stopsAway(selector) {
      const [from, to] = [document.activeElement, document.querySelector(selector)];
      const stops = [...document.querySelectorAll("button, input, select, textarea, [tabindex]")].filter((each) => each.checkVisibility());
      if (!stops.includes(to)) throw new Error(`${selector} cannot be reached`);
      return stops.includes(from) ? stops.indexOf(to) - stops.indexOf(from) : 1;
    }
    for (let tries = 0, stops; (stops = await page.evaluate(stopsAway, selector)); tries += 1) {
      if (tries > 5) throw new Error(`Tab does not reach ${selector}`);
      await actions.step("tab", stops);
    }
  },
  async mouseDrag(points, afterMove) {
    for (const [n, { x, y }] of (await onScreen(points)).entries()) {
      await page.mouse.move(x, y);
      if (n === 0) await page.mouse.down();
      await afterMove?.();
    }
    await page.mouse.up();
  },
  // One list of points for each finger.
  async touchDrag(...fingers) {
    const paths = await Promise.all(fingers.map(onScreen));
    const moves = paths[0].map((_, n) => [n ? "touchMove" : "touchStart", paths.map((path, id) => ({ ...path[n], id }))]);
    await touch([...moves, ["touchEnd", []]], 0.1);
  },
  // The click follows the touch a little later.
  async tap(x, y) {
    await page.evaluate(`window.isTapped = false; addEventListener("mouseup", () => (isTapped = true), { once: true, capture: true })`);
    await page.touchscreen.tap(x, y);
    await actions.until("isTapped");
  },
  async doubleClick(point) {
    const [{ x, y }] = await onScreen([point]);
    await page.mouse.dblclick(x, y);
  },
  async doubleTap(point) {
    const tap = [["touchStart", await onScreen([point])], ["touchEnd", []]];
    await touch([...tap, ...tap], 0.06);
  },
  async wheel(point, pixels) {
    const [{ x, y }] = await onScreen([point]);
    await page.mouse.move(x, y);
    await page.mouse.wheel(0, pixels);
  },
  willChoose: (paths) => void (filesToChoose = paths),
  async drop(paths) {
    const data = { items: [], files: paths, dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) await devtools.send("Input.dispatchDragEvent", { type, x: 200, y: 300, data });
  },

  // The server is not asked to read a file until `release`.
  async hold() {
    const released = new Promise((resolve) => (letThrough = resolve));
    await page.route("**/page/diagrams", (route) => released.then(() => route.continue()).catch(() => {}), { times: 1 });
  },
  release: () => letThrough(),

  // For each move, how many of the page's functions are called until it has drawn the next frame.
  async callsOfDrag(points) {
    const totals = [];
    await devtools.send("Profiler.enable");
    await devtools.send("Profiler.startPreciseCoverage", { callCount: true });
    await actions.mouseDrag(points, async () => {
      await page.evaluate("new Promise(requestAnimationFrame)");
      const { result } = await devtools.send("Profiler.takePreciseCoverage");
      const functions = result.filter(({ url }) => url.startsWith(address)).flatMap((script) => script.functions);
      totals.push(functions.reduce((total, { ranges }) => total + ranges[0].count, 0));
    });
    await devtools.send("Profiler.disable");
    return totals.slice(1);
  },
  async axe() {
    if (!(await page.evaluate("Boolean(window.axe)"))) await page.evaluate(axe.source);
    const { violations } = await page.evaluate(`axe.run({ resultTypes: ["violations"] })`);
    return violations.flatMap(({ id, impact, nodes }) => nodes.map(({ target }) => `${impact}: ${id} at ${target}`));
  },
};

async function run(name, ...parameters) {
  if (name in actions) return actions[name](...parameters);
  const [method, owner] = name.split(".").reverse();
  await (owner ? page[owner] : page)[method](...parameters);
}

try {
  for await (const line of createInterface({ input: process.stdin })) {
    const result = await run(...JSON.parse(line)).catch((error) => void faults.push(error.message));
    console.log(JSON.stringify({ result: result ?? null, faults: faults.splice(0) }));
  }
} finally {
  await browser.close();
}
