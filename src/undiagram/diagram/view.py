"""The plain view of a parse graph: named nodes, edges, groups and a title."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from undiagram.diagram.constituents import Arrow, Blob, Constituent, Text
from undiagram.diagram.fields import Box
from undiagram.diagram.relationships import LinkEnd, Marker, Relationship
from undiagram.diagram.relationships import RelationshipKind as Kind

_BARE, _HEAD = LinkEnd(), LinkEnd(marker="arrow")


@dataclass(frozen=True, kw_only=True)
class Node:
    """A blob, or a text that stands for itself. Its id is that constituent's."""

    id: str
    label: str
    box: Box
    shape: str  # a blob's shape, or "text"
    color: str | None
    group: str | None  # the innermost group around it
    part_of: str | None  # the node of which it names a part or a region
    rows: tuple[str, ...] = ()  # the lines below its name, from the top


@dataclass(frozen=True, kw_only=True)
class Edge:
    """Each pair is for the source and the target."""

    source: str
    target: str
    label: str
    directed: bool
    dashed: bool
    confidence: float
    markers: tuple[Marker, Marker] = ("none", "none")
    optional: tuple[bool, bool] = (False, False)  # whether a crow's foot or a bar has a ring
    multiplicities: tuple[str, str] = ("", "")
    rows: tuple[str, str] = ("", "")  # where the line ends on one


@dataclass(frozen=True, kw_only=True)
class Group:
    """A container. Where an edge ends on it, it is also a node, with the same id."""

    id: str
    label: str
    box: Box
    parent: str | None


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def holds(outer: Box, inner: Box) -> bool:
    width, height = (min(outer[axis + 2], inner[axis + 2]) - max(outer[axis], inner[axis]) for axis in (0, 1))
    return _area(outer) > _area(inner) and min(width, height) >= 0 and width * height >= 0.8 * _area(inner)


def innermost(outers: Sequence[Blob], inners: Sequence[Box]) -> list[Blob | None]:
    """For each box, the first of the blobs that holds it. They come from the smallest to the largest."""
    if not outers or not inners:
        return [None] * len(inners)
    import shapely  # slow to import

    tree = shapely.STRtree(shapely.box(*zip(*(blob.box for blob in outers), strict=True)))
    first = [len(outers)] * len(inners)
    for inner, outer in zip(*tree.query(shapely.box(*zip(*inners, strict=True))).tolist(), strict=True):
        if outer < first[inner] and holds(outers[outer].box, inners[inner]):
            first[inner] = outer
    return [outers[number] if number < len(outers) else None for number in first]


def in_reading_order(texts: list[Text]) -> list[Text]:
    rows: list[list[Text]] = []
    for text in sorted(texts, key=lambda text: text.box[1]):
        if rows and (text.box[1] + text.box[3]) / 2 < rows[-1][0].box[3]:
            rows[-1].append(text)
        else:
            rows.append([text])
    return [text for row in rows for text in sorted(row, key=lambda text: text.box[0])]


def _with_lone_pointers_as_names(relationships: Sequence[Relationship]) -> list[Relationship]:
    """A linked blob whose only text is a leader line's or a region's is named by that text."""
    naming = (Kind.LABEL, Kind.REGION_LABEL, Kind.POINTER)
    linked = {end for r in relationships if r.kind is Kind.LINK for end in (r.origin, r.destination)}
    only_text: dict[str | None, str | None] = {}
    for r in relationships:
        if r.kind in naming and r.destination in linked:
            only_text[r.destination] = r.origin if only_text.get(r.destination, r.origin) == r.origin else None
    named, renamed = set(), []
    for r in dict.fromkeys(relationships):
        if r.kind not in naming or not only_text.get(r.destination):
            renamed.append(r)
        elif r.destination not in named:
            named.add(r.destination)
            is_name = r.kind is Kind.LABEL
            renamed.append(r if is_name else Relationship(kind=Kind.LABEL, origin=r.origin, destination=r.destination))
    return renamed


class PlainView:
    def __init__(self, constituents: Sequence[Constituent], relationships: Sequence[Relationship]) -> None:
        self._texts = {c.id: c for c in constituents if isinstance(c, Text)}
        self._containers = sorted(
            (c for c in constituents if isinstance(c, Blob) and c.is_container), key=lambda c: _area(c.box)
        )
        things = [c for c in constituents if isinstance(c, Blob | Text)]
        around = innermost(self._containers, [thing.box for thing in things])
        self._groups = {thing.id: group.id for thing, group in zip(things, around, strict=True) if group}
        relationships = _with_lone_pointers_as_names(relationships)
        self._about: dict[tuple[Kind, str | None], list[Text]] = defaultdict(list)
        self._rows: dict[str | None, list[Text]] = defaultdict(list)
        for r in relationships:
            if text := self._texts.get(r.origin):
                is_row = text.is_row and r.kind is Kind.LABEL
                (self._rows[r.destination] if is_row else self._about[r.kind, r.destination]).append(text)
        self.title = self._words(Kind.TITLE, None)
        self.groups = tuple(
            Group(id=c.id, label=self._words(Kind.LABEL, c.id), box=c.box, parent=self._groups.get(c.id))
            for c in reversed(self._containers)
        )
        self.edges = self._edges(constituents, relationships)
        self.nodes = self._nodes(constituents, relationships)

    def move_to(self, constituents: Sequence[Constituent]) -> None:
        """Takes the boxes of the same constituents in another place."""
        boxes = {c.id: c.box for c in constituents if isinstance(c, Blob | Text)}
        self.nodes = tuple(replace(node, box=boxes[node.id]) for node in self.nodes)
        self.groups = tuple(replace(group, box=boxes[group.id]) for group in self.groups)

    def _words(self, kind: Kind, destination: str | None) -> str:
        texts = self._about.get((kind, destination), [])
        return texts[0].text if len(texts) == 1 else " ".join(text.text for text in in_reading_order(texts))

    def _edges(self, constituents: Sequence[Constituent], relationships: Sequence[Relationship]) -> tuple[Edge, ...]:
        owners = {r.origin: r.destination for r in relationships if r.kind is Kind.LABEL and r.destination}
        dashed = {c.id for c in constituents if isinstance(c, Arrow) and c.dashed}
        links = [r for r in relationships if r.kind is Kind.LINK]
        heads = {(link.connector, link.origin, link.destination) for link in links if link.directed}
        edges = []
        for link in links:
            assert link.destination
            is_two_way = link.origin != link.destination and (link.connector, link.destination, link.origin) in heads
            start, stop = link.ends or (
                _HEAD if is_two_way else _BARE,
                _HEAD if link.directed else _BARE,
            )
            edges.append(
                Edge(
                    source=owners.get(link.origin, link.origin),
                    target=owners.get(link.destination, link.destination),
                    label=self._words(Kind.DESCRIPTOR, link.connector),
                    directed=link.directed,
                    dashed=link.connector in dashed,
                    confidence=link.confidence,
                    markers=(start.marker, stop.marker),
                    optional=(start.is_optional, stop.is_optional),
                    multiplicities=(start.multiplicity, stop.multiplicity),
                    rows=(start.row, stop.row),
                )
            )
        return tuple(edges)

    def _nodes(self, constituents: Sequence[Constituent], relationships: Sequence[Relationship]) -> tuple[Node, ...]:
        wholes = {r.origin: r.destination for r in relationships if r.kind in (Kind.POINTER, Kind.REGION_LABEL)}
        needed = {*wholes, *wholes.values(), *(end for edge in self.edges for end in (edge.source, edge.target))}
        has_role = {relationship.origin for relationship in relationships}
        nodes = []
        for c in constituents:
            if isinstance(c, Blob):
                label, shape, color = self._words(Kind.LABEL, c.id), str(c.shape), c.color or None
                is_node = bool(label or c.id in self._rows) and not c.is_container
            elif isinstance(c, Text):
                label, shape, color, is_node = c.text, "text", None, c.id not in has_role
            else:
                continue
            if is_node or c.id in needed:
                group, whole = self._groups.get(c.id), wholes.get(c.id)
                rows = tuple(text.text for text in in_reading_order(self._rows.get(c.id, [])))
                nodes.append(
                    Node(
                        id=c.id, label=label, box=c.box, shape=shape, color=color, group=group, part_of=whole, rows=rows
                    )
                )
        return tuple(nodes)
