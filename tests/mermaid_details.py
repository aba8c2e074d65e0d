"""Compares what we read of a Mermaid source with what Mermaid's own parser holds, by letters and digits."""

import json
import subprocess
from collections import Counter
from pathlib import Path


def by_mermaid(sources):
    """None for a source that it refuses, or that is of another dialect."""
    command = ["node", Path(__file__).with_name("mermaid") / "links.js", "--details"]
    return json.loads(subprocess.check_output(command, input=json.dumps(sources).encode()))


def frames_of(diagram):
    """For each arrow, the labels of the groups that hold it, from the outside in."""
    return [
        [g.label for g in diagram.groups if all(g.box[0] < x < g.box[2] and g.box[1] < y < g.box[3] for x, y in c.path)]
        for c in diagram.constituents
        if c.type == "arrow"
    ]


def details(diagram):
    names = {each.id: each.label for each in (*diagram.nodes, *diagram.groups)}
    parts, groups = {c.id: c for c in diagram.constituents}, {group.id for group in diagram.groups}
    links = [r for r in diagram.relationships if r.kind == "link"]
    lines = {}
    for link, e in zip(links, diagram.edges, strict=True):
        ends = (e.markers[side] + "?" * e.optional[side] + e.multiplicities[side] for side in (0, 1))
        lines.setdefault(link.connector, [names[e.source], names[e.target], e.label, e.dashed, *ends])
    return {
        "kind": diagram.kind,
        "nodes": [[n.label, list(n.rows), names.get(n.group, "")] for n in diagram.nodes if n.id not in groups],
        "lines": list(lines.values()),
        "notes": [parts[r.origin].text for r in diagram.relationships if r.kind == "misc"],
        "frames": frames_of(diagram) if diagram.kind == "sequence" else [],
    }


def _bare(value):
    if isinstance(value, list):
        return tuple(map(_bare, value))
    return "".join(c for c in value if c.isalnum() or c == "?") if isinstance(value, str) else value


def _items(found, part):
    items = [_bare(item) for item in found[part]]
    if part == "lines":  # either way round
        items = [min((a, b, *rest, x, y), (b, a, *rest, y, x)) for a, b, *rest, x, y in items]
    return Counter(enumerate(items) if found["kind"] == "sequence" and part != "nodes" else items)


def differences(diagram, expected):
    ours = details(diagram)
    found = [f"kind {ours['kind']}"] * (ours["kind"] != expected["kind"])
    for part in ("nodes", "lines", "notes", "frames"):
        read, wanted = _items(ours, part), _items(expected, part)
        found += [f"{part}: missed {list(wanted - read)[:2]}, extra {list(read - wanted)[:2]}"] * (read != wanted)
    return found
