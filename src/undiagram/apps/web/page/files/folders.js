// The files that were chosen or dropped, each as { name, file }. In a folder, the name is the path from that folder.
import { byId } from "../dom.js";
import { inOrder, isSaved, stemOf } from "./names.js";

const endsIn = (suffixes) => ({ name }) => suffixes.split(",").some((suffix) => name.toLowerCase().endsWith(suffix));
const promised = (call) => new Promise(call);

// Without hidden files, Office's locks, and sources that are likely exports of the pictures beside them.
export function diagramFiles(files) {
  const { inputs, sources } = byId("folder").dataset;
  const visible = files.filter(({ name }) => !/\/(\.|~\$)/.test(name)).sort((a, b) => inOrder(a.name, b.name));
  const stems = new Set(visible.filter(endsIn(inputs)).map(({ name }) => stemOf(name)));
  return visible.filter((each) => endsIn(inputs)(each) || isSaved(each.name) || (endsIn(sources)(each) && !stems.has(stemOf(each.name))));
}

async function filesBelow(entry) {
  if (entry.isFile) return [{ name: entry.fullPath.slice(1), file: await promised((...ends) => entry.file(...ends)) }];
  const [reader, files] = [entry.createReader(), []];
  for (;;) {
    const entries = await promised((...ends) => reader.readEntries(...ends)); // a hundred at a time
    if (!entries.length) return files;
    for (const each of entries) if (!each.name.startsWith(".")) files.push(...(await filesBelow(each)));
  }
}

// Null if the drop or paste holds no file or folder. Its items must be taken before the event is over.
export function transferred({ items }) {
  const taken = [...items].filter((item) => item.kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const read = async ([entry, file]) => (entry?.isDirectory ? diagramFiles(await filesBelow(entry)) : [{ name: file.name, file }]);
  return taken.length ? Promise.all(taken.map(read)).then((lists) => lists.flat()) : null;
}
