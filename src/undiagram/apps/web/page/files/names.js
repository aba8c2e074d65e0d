// The names of files, and of the diagrams in them.

export const isSaved = (name) => /\.dpg( ?\(\d+\))?\.json$/i.test(name);
export const baseName = (name) => name.split("/").at(-1);
export const inOrder = new Intl.Collator(undefined, { numeric: true }).compare;

// Without its ending. A browser numbers a second download, as in "web.dpg (1).json" or "web (1).dpg.json".
export const stemOf = (name) => name.replace(/( ?\(\d+\))?\.dpg( ?\(\d+\))?\.json$|\.[^./]*$/i, "");

// One of a document's several diagrams is named as a batch names its result: paper.p3.2.pdf.
export const tagged = (name, tag) => name.replace(/(\.[^./]*)?$/, `${tag}$&`);
