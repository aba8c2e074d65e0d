"""Each edge with the line that draws it, and the way that the edges run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from undiagram import geometry
from undiagram.diagram.constituents import Arrow
from undiagram.diagram.fields import Box, Point
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import LinkEnd, RelationshipKind
from undiagram.diagram.view import Edge

_BARE, _HEAD = LinkEnd(), LinkEnd(marker="arrow")
_AS_NUMBERS = {("one", False): "1", ("one", True): "0..1", ("many", False): "1..*", ("many", True): "0..*"}


@dataclass(frozen=True)
class Link:
    """Unlike an edge's markers, ``ends`` leave a line's second head to the edge that runs the other way."""

    edge: Edge
    arrow: Arrow
    ends: tuple[LinkEnd, LinkEnd]

    @property
    def is_plain(self) -> bool:
        """Whether its direction is all that its ends show."""
        return self.ends in ((_BARE, _BARE), (_BARE, _HEAD))


def links_of(graph: ParseGraph) -> list[Link]:
    """In the order of the edges, except that a tree's children come in the order in which they are drawn."""
    arrows = {c.id: c for c in graph.constituents if isinstance(c, Arrow)}
    # The plain view has one edge for each distinct link, in their order.
    distinct = dict.fromkeys(r for r in graph.relationships if r.kind is RelationshipKind.LINK)
    links = [
        Link(edge, arrows[str(r.connector)], r.ends or (_BARE, _HEAD if r.directed else _BARE))
        for edge, r in zip(graph.edges, distinct, strict=True)
    ]
    if graph.kind == "tree":
        places = _places(graph, across=True)
        links.sort(key=lambda link: (places[link.edge.source], places[link.edge.target]))
    return links


def _places(graph: ParseGraph, across: bool) -> dict[str, float]:
    """Of the nodes, along or across the way that the edges run."""
    axis = int((direction_of(graph) in ("LR", "RL")) == across)
    return {node.id: sum(node.box[axis::2]) for node in graph.nodes}


def from_first(path: Sequence[Point], first: Box, second: Box) -> Sequence[Point]:
    """A line between two boxes, as it runs from the first."""
    start, stop = (*path[0], *path[0]), (*path[-1], *path[-1])
    gap = geometry.box_gap
    return path[::-1] if gap(first, stop) + gap(second, start) < gap(first, start) + gap(second, stop) else path


def multiplicity(end: LinkEnd) -> str:
    """As it is written, or as its crow's foot or bar says."""
    return end.multiplicity or _AS_NUMBERS.get((end.marker, end.is_optional), "")


def crows_feet(link: Link, otherwise: str) -> tuple[str, str]:
    """As Mermaid and PlantUML write them, left and right of the line."""
    feet = {"1": "||", "0..1": "o|", "1..*": "|{", "0..*": "o{"}
    left, right = (feet.get(_AS_NUMBERS.get((end.marker, end.is_optional), ""), otherwise) for end in link.ends)
    return left[::-1].replace("{", "}"), right


def direction_of(graph: ParseGraph) -> str:
    """TB, LR or, for a tree or classes, also BT or RL."""
    boxes = {node.id: node.box for node in graph.nodes}
    pairs = [(boxes[edge.source], boxes[edge.target]) for edge in graph.edges]
    across, down = (sum(abs(sum(a[axis::2]) - sum(b[axis::2])) for a, b in pairs) for axis in (0, 1))
    if graph.kind not in ("tree", "class"):
        return "LR" if across > down else "TB"
    # The lines of a wide tree run mostly sideways, yet every child is below its parent.
    beyond = {
        "TB": sum(b[1] >= a[3] for a, b in pairs),
        "LR": sum(b[0] >= a[2] for a, b in pairs),
        "BT": sum(b[3] <= a[1] for a, b in pairs),
        "RL": sum(b[2] <= a[0] for a, b in pairs),
    }
    return max(beyond, key=beyond.__getitem__)


def as_placed(graph: ParseGraph) -> list[Link]:
    """Each link from its upper or left end. A layout program puts first what is named first."""
    places = _places(graph, across=False)
    return [
        Link(replace(link.edge, source=link.edge.target, target=link.edge.source), link.arrow, link.ends[::-1])
        if places[link.edge.source] > places[link.edge.target]
        else link
        for link in links_of(graph)
    ]
