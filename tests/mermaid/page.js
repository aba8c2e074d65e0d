// A page for Mermaid to draw on. Import it first.
import { JSDOM } from "jsdom";

export const { window } = new JSDOM("<body></body>", { pretendToBeVisual: true });
Object.assign(globalThis, { window, document: window.document, CSSStyleSheet: window.CSSStyleSheet, Option: window.Option });
// jsdom lays nothing out, and Mermaid measures what it draws.
window.SVGElement.prototype.getBBox = () => ({ x: 0, y: 0, width: 60, height: 20 });
window.SVGElement.prototype.getComputedTextLength = () => 60;
