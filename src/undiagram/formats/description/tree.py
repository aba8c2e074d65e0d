"""A tree as an outline. Each line names its level, as a screen reader does not speak indentation."""

from collections import defaultdict
from collections.abc import Iterator

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.formats.description.wording import Names, aside, counted, looks, sentence
from undiagram.formats.structure.links import Link, links_of

_DEEPEST_INDENT = 12  # a long chain would otherwise take room by the square of its length


def _outline(graph: ParseGraph) -> Iterator[tuple[int, str, Link | None]]:
    """A level, a node and the link from its parent. The level is 0 for a link to a node that was listed before."""
    below = defaultdict[str, list[Link]](list)
    for link in links_of(graph):
        below[link.edge.source].append(link)
    children, seen = {edge.target for edge in graph.edges}, set()
    for root in sorted(below, key=children.__contains__):
        waiting: list[tuple[int, str, Link | None]] = [] if root in seen else [(1, root, None)]
        while waiting:
            level, id_, way = waiting.pop()
            yield level * (id_ not in seen), id_, way
            if id_ not in seen:
                seen.add(id_)
                waiting += [(level + 1, link.edge.target, link) for link in reversed(below.get(id_, []))]


def summary(graph: ParseGraph) -> str:
    levels = max((level for level, _, _ in _outline(graph)), default=1)
    return f"A tree with {counted(len(graph.nodes), 'item')} on {counted(levels, 'level')}."


def lines(graph: ParseGraph, names: Names) -> Iterator[str]:
    outline = list(_outline(graph))
    for level, id_, link in outline:
        if level:
            indent = "  " * (min(level, _DEEPEST_INDENT) - 1)
            yield f"{indent}- Level {level}: {names[id_]}{aside(looks(link, names) if link else ())}"
    for level, id_, link in outline:
        if link and not level:
            yield sentence(f"{names[id_]} is also under {names[link.edge.source]}{aside(looks(link, names))}")
