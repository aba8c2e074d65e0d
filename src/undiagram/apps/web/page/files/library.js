// The reviews that this browser keeps: a menu of all, and a row of those that were opened with the one in view.
import { byId, element, jpegUrl, offer, onPress, say } from "../dom.js";
import { links } from "../graph/view.js";
import { replace, show, state } from "../state.js";
import { baseName, inOrder } from "./names.js";
import * as store from "./store.js";

const isOpen = (key) => store.isSameKey(key, state.key);
const cards = new Map();

// A card is filled when it scrolls into view, since a folder may hold hundreds.
const watcher = new IntersectionObserver(async (entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    watcher.unobserve(target);
    const review = await store.load(JSON.parse(target.value));
    if (review?.picture) target.prepend(element("img", { src: jpegUrl(review.picture), alt: "" }));
    if (review) target.querySelector("small").textContent = review.diagram.origin?.caption || `Links: ${links(review.diagram).length}`;
  }
});

function cardFor(key) {
  const value = JSON.stringify(key);
  if (!cards.has(value)) {
    const words = element("span", {}, element("b", {}, baseName(key[1])), element("small", {}));
    cards.set(value, element("button", { value, title: key[1] }, words));
    watcher.observe(cards.get(value));
  }
  cards.get(value).ariaCurrent = isOpen(key);
  return cards.get(value);
}

// Files that were opened together share the time in their keys, but one that was here already keeps its old key.
let lastOpened = new Map();
export const noteOpened = (reviewsByKey) => (lastOpened = reviewsByKey);

function openedWith(keys, shown) {
  const isAmongLast = (key) => lastOpened.size > 1 && lastOpened.has(`${key}`);
  return keys.filter(isAmongLast(shown) ? isAmongLast : (key) => key[0] === shown?.[0]).sort((a, b) => inOrder(a[1], b[1]));
}

const newestFirst = async () => (await store.keys()).sort((a, b) => b[0] - a[0] || inOrder(a[1], b[1]));

export async function drawLibrary() {
  const keys = await newestFirst();
  const choices = keys.map((key) => ({ key: JSON.stringify(key), title: `${key[1]}, ${new Date(key[0]).toLocaleString()}` }));
  offer(byId("reviews"), choices, JSON.stringify(state.key));
  const [row, wanted] = [byId("cards"), openedWith(keys, state.key).map(cardFor)];
  for (const card of [...row.children]) if (!wanted.includes(card)) card.remove();
  wanted.forEach((card, n) => row.children[n] === card || row.insertBefore(card, row.children[n] ?? null)); // moving one would blur it
  byId("together").hidden = wanted.length < 2;
}

// Without a stored review under that key, the newest. The one in view keeps its zoom and selection.
export async function openStored(wanted) {
  const before = state.key;
  const found = wanted && (await store.load(wanted));
  const key = found ? wanted : (await newestFirst())[0];
  const review = found || (key && (await store.load(key)));
  if (review && isOpen(key) && isOpen(before)) replace(review);
  else if (isOpen(before)) show(key ?? null, review); // else a file was opened while the store was slow
  await drawLibrary();
}

async function forget(keys, what) {
  if (!confirm(`Remove ${what} from this browser, with the edits?`)) return;
  for (const key of keys) await store.forget(key);
  await openStored();
  say(`Removed ${what}.`);
}

export function watchLibrary() {
  byId("reviews").addEventListener("change", ({ target }) => openStored(JSON.parse(target.value)));
  byId("cards").addEventListener("click", ({ target }) => target.closest("button") && openStored(JSON.parse(target.closest("button").value)));
  onPress("forget", () => forget([state.key], state.key[1]));
  onPress("forget-all", async () => {
    const keys = openedWith(await store.keys(), state.key);
    await forget(keys, `${keys.length} diagrams`);
  });
  store.onChangeElsewhere((key) => (isOpen(key) ? openStored(key) : drawLibrary()));
  return openStored(history.state);
}
