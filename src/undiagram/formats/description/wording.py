"""Names, counts and lists in English."""

from collections import Counter
from collections.abc import Iterable, Iterator

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.view import Node
from undiagram.errors import one_line
from undiagram.formats.structure.links import Link
from undiagram.formats.structure.nesting import rounded_groups
from undiagram.formats.structure.states import starts_and_ends

Names = dict[str, str]  # by the id of a node or group

_MARKS = {
    "triangle": "a hollow triangle", "diamond": "a hollow diamond", "filled-diamond": "a filled diamond",
    "one": "a bar", "many": "a crow's foot", "other": "a mark",
}  # fmt: skip
_UNNAMED = {"picture": "picture", "diamond": "diamond"}
_UNNAMED_IN_PROCESS = _UNNAMED | {"diamond": "gateway", "ellipse": "event"}


def quoted(text: str) -> str:
    return f"“{one_line(text)}”"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count or 'no'} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[str]) -> str:
    *others, last = list(items) or ["nothing"]
    return f"{', '.join(others)} and {last}" if others else last


def sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}{'.' * (not words.endswith(':'))}"


def aside(remarks: Iterable[str]) -> str:
    words = "; ".join(remarks)
    return words and f" ({words})"


def names_of(graph: ParseGraph) -> Names:
    """Numbered where several would share one."""
    starts, ends = starts_and_ends(graph) if graph.kind in ("state", "process") else (set(), set())
    unnamed = _UNNAMED_IN_PROCESS if graph.kind == "process" else _UNNAMED
    outer = {group.id: group.label for group in graph.groups if graph.kind == "state"}

    def name(node: Node) -> str:
        if node.id in starts or node.id in ends:
            within = outer.get(node.group or "")
            return ("the start" if node.id in starts else "the end") + (f" of {quoted(within)}" if within else "")
        return quoted(node.label) if node.label else f"unnamed {unnamed.get(node.shape, 'shape')}"

    plain, parents = {node.id: name(node) for node in graph.nodes}, {group.parent for group in graph.groups}
    steps = {end for edge in graph.edges if not edge.dashed for end in (edge.source, edge.target)}
    rounded = rounded_groups(graph)
    for group in graph.groups:
        noun = "state" if graph.kind == "state" else "group"
        if graph.kind == "process" and (group.id in steps or group.id not in rounded):
            noun = "subprocess" if group.id in steps else "pool" if group.id in parents and not group.parent else "lane"
        plain[group.id] = f"{noun} {quoted(group.label)}" if group.label else f"unnamed {noun}"
    totals, seen, names = Counter(plain.values()), Counter[str](), {}
    for id_, words in plain.items():
        seen[words] += 1
        names[id_] = f"{words.removeprefix('the ')} {seen[words]}" if totals[words] > 1 else words
    return names


def details(link: Link, names: Names, with_marks: bool = True) -> Iterator[str]:
    """All that a line shows besides its direction and its dashes."""
    if link.edge.label:
        yield f"labelled {quoted(link.edge.label)}"
    for id_, end in zip((link.edge.source, link.edge.target), link.ends, strict=True):
        shown = [_MARKS[end.marker]] if with_marks and end.marker in _MARKS else []
        shown += ["a ring"] * (with_marks and end.is_optional) + [quoted(end.multiplicity)] * bool(end.multiplicity)
        if shown:
            yield f"{listed(shown)} at {names[id_]}"
        if end.row:
            yield f"on row {quoted(end.row)} of {names[id_]}"


def looks(link: Link, names: Names) -> list[str]:
    return ["dashed"] * link.edge.dashed + list(details(link, names))
