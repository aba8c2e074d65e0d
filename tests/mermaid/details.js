// What Mermaid's parser holds for a sequence, class, ER or state diagram, in the terms of our plain view:
// nodes as [name, rows, group], lines as [source, target, label, dashed, end at the source, end at the target].
const MARKERS = {
  extension: "triangle", dependency: "arrow", composition: "filled-diamond", aggregation: "diamond", lollipop: "other",
  only_one: "one", zero_or_one: "one?", one_or_more: "many", zero_or_more: "many?", md_parent: "other",
  arrow_barb: "arrow", arrow_barb_neo: "arrow",
};
const NAMELESS = ["stateStart", "stateEnd", "choice", "fork", "join", "divider"];

function sequence(db, shown) {
  const text = (words) => shown(words.replace(/<\/?br\s*\/?>/gi, " ").replaceAll("<", "&lt;")); // tags are shown
  const types = Object.fromEntries(Object.entries(db.LINETYPE).map(([name, number]) => [number, name]));
  const name = (id) => text(db.getActor(id).description);
  const nodes = [...db.getActors()].map(([id, actor]) => [name(id), [], text(actor.box?.name ?? "")]);
  const lines = [], notes = [], open = [], frames = [];
  for (const { type: number, from, to, message } of db.getMessages()) {
    const type = types[number], [word, part] = type.toLowerCase().replace("_over", "").split("_");
    if (type === "NOTE") notes.push(text(message));
    else if (/^(AUTONUMBER|ACTIVE|RECT|CENTRAL)/.test(type)) continue;
    else if (part === "start") open.push([`${word} ${text(message)}`]);
    else if (part === "end") open.pop();
    else if (["else", "and", "option"].includes(part)) open.at(-1)[1] = `${part} ${text(message)}`;
    else {
      const head = type.endsWith("_OPEN") ? "none" : type.endsWith("CROSS") ? "other" : "arrow";
      const line = [name(from), name(to), text(message), type.includes("DOTTED"), "none", head];
      if (type.includes("REVERSE")) [line[4], line[5]] = ["arrow", "none"];
      if (type.startsWith("BIDIRECTIONAL")) line[4] = "arrow";
      lines.push(line);
      frames.push(open.flat());
    }
  }
  return { kind: "sequence", nodes, lines, notes, frames };
}

function rowsOf(node) {
  const members = [...(node.members ?? []), ...(node.methods ?? [])].map((member) => member.text);
  const columns = (node.attributes ?? []).map((a) => [a.type, a.name, ...a.keys, a.comment].join(" "));
  return [...(node.annotations ?? []).slice(0, 1), ...members, ...columns, ...[node.description ?? []].flat()];
}

export function details(type, db, shown) {
  if (type === "sequence") return sequence(db, shown);
  const { nodes, edges } = db.getData(), kind = type.match(/^(class|er|state)/)[0];
  const isNote = (node) => node.shape.startsWith("note");
  const name = (node) => NAMELESS.includes(node.shape) ? "" :
    shown([node.alias || (kind === "class" && node.text) || node.label].join(" "));
  const names = new Map(nodes.filter((node) => !isNote(node)).map((node) => [node.id, name(node)]));
  const end = (marker, multiplicity) => (MARKERS[marker] ?? "none") + shown(multiplicity);
  return {
    kind,
    nodes: nodes.filter((node) => !isNote(node) && !node.isGroup)
      .map((node) => [name(node), rowsOf(node).map(shown), names.get(node.parentId) ?? ""]),
    lines: edges.filter((edge) => names.has(edge.start) && names.has(edge.end)).map((edge) => [
      names.get(edge.start), names.get(edge.end), shown(edge.label), ["dashed", "dotted"].includes(edge.pattern),
      end(edge.arrowTypeStart, edge.startLabelRight), end(edge.arrowTypeEnd, edge.endLabelLeft),
    ]),
    notes: nodes.filter((node) => node.shape === "note").map((node) => shown(node.label)),
    frames: [],
  };
}
