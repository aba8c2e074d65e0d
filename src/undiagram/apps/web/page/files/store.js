// Reviews, kept in the browser. Every later release must read these records: see docs/review.md.

const VERSION = 1;
const otherTabs = new BroadcastChannel("undiagram");
const database = new Promise((resolve, reject) => {
  const request = indexedDB.open("undiagram", VERSION);
  request.onupgradeneeded = () => request.result.createObjectStore("reviews");
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

async function transact(mode, act) {
  try {
    const transaction = (await database).transaction("reviews", mode);
    const request = act(transaction.objectStore("reviews"));
    transaction.commit(); // at once, or a reload could cancel it
    return await new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    });
  } catch (error) {
    throw new Error(`This browser cannot keep your edits (${error.name}). Download them as dpg before you leave.`);
  }
}

async function write(key, act) {
  await transact("readwrite", act);
  otherTabs.postMessage(key);
}

export const isSameKey = (a, b) => JSON.stringify(a) === JSON.stringify(b);
export const keys = () => transact("readonly", (reviews) => reviews.getAllKeys());
export const load = (key) => transact("readonly", (reviews) => reviews.get(key));
export const save = (key, review) => write(key, (reviews) => reviews.put(review, key));
export const forget = (key) => write(key, (reviews) => reviews.delete(key));
export const onChangeElsewhere = (listener) => otherTabs.addEventListener("message", ({ data }) => listener(data));
