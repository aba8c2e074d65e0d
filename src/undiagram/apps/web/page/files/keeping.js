// Stores what was read, without repeating a review, and brings a saved graph and its picture together.
// Each function gives the review's `key`, and a `remark` unless the review is simply new.
import * as api from "../api.js";
import { edited, started } from "../history.js";
import { baseName, isSaved, stemOf } from "./names.js";
import * as store from "./store.js";

const isEdited = ({ past, future }) => past.length + future.length > 0;
const fits = ({ canvas: a }, { canvas: b }) => a.width === b.width && a.height === b.height;

// The stored reviews of that name, whatever its ending. The newest come first, and before them those of the same folder.
async function namesakes(name) {
  const keys = (await store.keys()).filter((key) => stemOf(baseName(key[1])) === stemOf(baseName(name))).reverse();
  const isElsewhere = (key) => stemOf(key[1]) !== stemOf(name);
  keys.sort((a, b) => isElsewhere(a) - isElsewhere(b));
  return Promise.all(keys.map(async (key) => ({ key, review: await store.load(key) })));
}

async function saved(key, review, remark) {
  await store.save(key, review);
  return { key, remark };
}

// What was opened together shares the time in its keys.
async function added(time, name, parsed, remark) {
  return saved((await store.load([time, name])) ? [Date.now(), name] : [time, name], started(parsed), remark);
}

const known = ({ key }) => ({ key, remark: `${key[1]} is here already, and opens as you left it.` });

export async function keepParsed(time, name, { diagram, picture }) {
  const others = await namesakes(name);
  const isSame = ({ review }) =>
    picture ? review.picture === picture : JSON.stringify(review.past[0] ?? review.diagram) === JSON.stringify(diagram);
  const same = others.find(isSame);
  if (same) return known(same);
  const waiting = picture && others.find(({ key, review }) => isSaved(key[1]) && !review.picture && fits(review.diagram, diagram));
  if (waiting) return saved(waiting.key, { ...waiting.review, picture }, `${waiting.key[1]} now has its picture.`);
  return added(time, name, { diagram, picture });
}

// The server checks the graph, and writes it in one way only, so that two can be compared.
export async function keepSaved(time, name, document) {
  const written = (diagram) => api.exported({ diagram }, "dpg");
  const text = await written(document);
  const diagram = JSON.parse(text);
  const others = (await namesakes(name)).filter(({ review }) => fits(review.diagram, diagram));
  for (const other of others) {
    const versions = isSaved(other.key[1]) && isEdited(other.review) ? [other.review.past[0], other.review.diagram] : [other.review.diagram];
    for (const version of versions) if (version && (await written(version)) === text) return known(other);
  }
  const shown = others.find(({ review }) => review.picture);
  if (!shown) return added(time, name, { diagram, picture: null }, `Read ${name}. To see its picture too, open that file.`);
  const remark = `Read ${name}, with the picture ${shown.key[1]}.`;
  if (isEdited(shown.review) || isSaved(shown.key[1])) return added(time, name, { diagram, picture: shown.review.picture }, remark);
  return saved(shown.key, { ...edited(shown.review, diagram), diagram }, remark);
}
