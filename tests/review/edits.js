// Runs in the page. Makes edits that are named in `steps`, and returns the graph with what the page shows of it.
async ([diagram, steps]) => {
  const names = ["view", "items", "link-edits", "thing-edits", "role-edits", "merging", "fixes", "warnings"];
  const [view, { itemsOf }, link, thing, role, { merge, split }, { fixFor }, { withoutSettled }] =
    await Promise.all(names.map((name) => import(`/page/graph/${name}.js`)));
  const MARKERS = ["none", "arrow", "triangle", "many"];
  const CODES = ["unexplained-ink", "loose-end", "lone-head", "unlinked-node", "doubtful-link", "unread-text"];
  for (const [name, a, b, words] of steps) {
    const pick = (items, n = a) => items[n % items.length];
    const [line, any, box] = [pick(view.links(diagram)), pick(view.things(diagram)), [10 * a, 10 * b, 20 * a, 20 * b]];
    const [one, other] = [a, b].map((n) => pick(view.things(diagram).filter((each) => !each.owner), n));
    const [text, blob] = ["text", "blob"].map((type) => pick(view.things(diagram).filter((each) => each.type === type)));
    const warning = { code: pick(CODES, a + b), message: "", box };
    diagram = { ...diagram, warnings: [warning] };
    const changed = {
      flip: () => line && link.flip(diagram, line),
      mark: () => line && link.mark(diagram, line, a % 2, { marker: pick(MARKERS, b) }),
      attach: () => line && other && link.attach(diagram, line, a % 2, other.key),
      label: () => line && link.rename(diagram, line, words),
      reorder: () => line && link.reorder(diagram, line, b % 2 ? 1 : -1),
      unlink: () => line && link.remove(diagram, line),
      link: () => one && link.add(diagram, one.key, other.key),
      rename: () => any && thing.rename(diagram, any, words),
      move: () => any && thing.place(diagram, any, box),
      delete: () => any && thing.remove(diagram, any),
      add: () => thing.add(diagram, box, b % 2 === 1),
      rows: () => blob && thing.setRows(diagram, blob, words.split(" ").filter(Boolean)),
      role: () => text && role.setRole(diagram, text, pick(Object.keys(role.ROLES), b)),
      leader: () => text && blob && role.addLeader(diagram, text, blob.key),
      merge: () => one !== other && merge(diagram, one, other),
      split: () => any && split(diagram, any, b % 2),
      kind: () => ({ ...diagram, kind: pick(["flow", "sequence", "class", "er"]) }),
      fix: () => fixFor(diagram, warning)?.diagram,
    }[name]();
    diagram = withoutSettled(diagram, changed || diagram);
    itemsOf(diagram, new Map());
  }
  const shown = view.links(diagram).map(({ source, target, name, heads }) => [source, target, name, heads]);
  return [diagram, view.things(diagram).map(({ key, name }) => [key, name]), shown];
}
