"""A stated graph as a parse graph."""

import math
from collections import Counter

import shapely

from undiagram.diagram.constituents import Arrow, ArrowHead, Blob, Canvas, Constituent, Text
from undiagram.diagram.fields import Box, Point
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import Relationship
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.sources.stated.graph import StatedGraph, StatedLink, StatedNode
from undiagram.sources.stated.layout import PADDING, Layout
from undiagram.sources.stated.sizes import INDENT, box_around, outline, row_size, text_size
from undiagram.sources.stated.timeline import Timeline

_HEAD = 8  # pixels


def _rounded(box: Box) -> Box:
    return round(box[0], 1), round(box[1], 1), round(box[2], 1), round(box[3], 1)


def _heading_centre(box: Box, label: str) -> Point:
    return (box[0] + box[2]) / 2, box[1] + (PADDING + text_size(label)[1]) / 2


def _from_outline(path: list[Point], polygon: shapely.Polygon) -> list[Point]:
    """Without the part of its first segment that lies in the polygon."""
    inside = shapely.get_coordinates(shapely.LineString(path[:2]).intersection(polygon)).tolist()
    x, y = min(inside, key=lambda point: math.dist(point, path[1]), default=path[0])
    return [(x, y), *path[1:]]


class _Assembly:
    def __init__(self, graph: StatedGraph) -> None:
        self.layout = Timeline(graph) if graph.kind == "sequence" else Layout(graph)
        self.constituents: list[Constituent] = []
        self.relationships: list[Relationship] = []
        self._counts = Counter[str]()
        self._ids: dict[StatedNode, str] = {}
        self._outlines: dict[StatedNode, shapely.Polygon] = {}
        linked = {end for link in graph.links for end in (link.source, link.target)}
        for node in graph.nodes:
            self._add_node(node, node in linked)
        for extra in self.layout.extras if isinstance(self.layout, Timeline) else ():
            self._add_node(extra, is_linked=False)
        for link in graph.links:
            if not (link.source.is_note or link.target.is_note):
                self._add_link(link)
        if graph.title:
            title = self._add_text(graph.title, _heading_centre((0, 0, *self.layout.size), graph.title))
            self.relationships.append(Relationship(kind=Kind.TITLE, origin=title))

    def _new_id(self, letter: str) -> str:
        self._counts[letter] += 1
        return f"{letter}{self._counts[letter] - 1}"

    def _add_text(self, text: str, centre: Point) -> str:
        box = _rounded(box_around(centre, text_size(text or " ")))
        self.constituents.append(Text(id=self._new_id("T"), box=box, text=text))
        return self.constituents[-1].id

    def _add_rows(self, node: StatedNode, box: Box) -> None:
        left, top = box[0] + INDENT, box[1] + 2 * INDENT + text_size(node.label)[1]
        for row in node.rows:
            (width, height), id_ = row_size(row), self._new_id("T")
            place, top = _rounded((left, top, left + width, top + height)), top + height
            self.constituents.append(Text(id=id_, box=place, text=row, is_row=True))
            self.relationships.append(Relationship(kind=Kind.LABEL, origin=id_, destination=self._ids[node]))

    def _add_node(self, node: StatedNode, is_linked: bool) -> None:
        box = _rounded(self.layout.boxes[node])
        is_headed = node.is_group or node.rows
        centre = _heading_centre(box, node.label) if is_headed else ((box[0] + box[2]) / 2, (box[1] + box[3]) / 2)
        polygon = tuple((round(x, 1), round(y, 1)) for x, y in outline(node.shape, box))
        self._outlines[node] = shapely.Polygon(polygon)
        if node.shape == "text":
            self._ids[node] = self._add_text(node.label, centre)
            self.relationships += [Relationship(kind=Kind.MISC, origin=self._ids[node])] * node.is_note
            return
        id_ = self._ids[node] = self._new_id("B")
        self.constituents.append(
            Blob(id=id_, box=box, polygon=polygon, shape=node.shape, is_container=node.is_group, color=node.color)
        )
        if node.label:
            text = self._add_text(node.label, centre)
            self.relationships.append(Relationship(kind=Kind.LABEL, origin=text, destination=id_))
        elif not (is_linked or is_headed):  # such a blob is no node, so an empty text stands for it
            self._add_text("", centre)
        if not node.is_group:
            self._add_rows(node, box)

    def _path(self, link: StatedLink) -> list[Point]:
        path = self.layout.paths[link]
        if isinstance(self.layout, Timeline):
            return [(round(x, 1), round(y, 1)) for x, y in path]
        for end, other in (link.source, link.target), (link.target, link.source):
            path = (path if end in other.ancestry()[:-1] else _from_outline(path, self._outlines[end]))[::-1]
        points = shapely.get_coordinates(shapely.LineString(path).simplify(1, preserve_topology=False))
        return [(x, y) for x, y in points.round(1).tolist()]

    def _add_link(self, link: StatedLink) -> None:
        """A line with two heads is two links, unless its ends are stated."""
        path, ends, marks = self._path(link), [self._ids[link.source], self._ids[link.target]], link.ends
        if link.heads == (True, False):
            path, ends, marks = path[::-1], ends[::-1], marks and (marks[1], marks[0])
        id_, heads = self._new_id("A"), sum(link.heads)
        self.constituents.append(
            Arrow(id=id_, path=tuple(path), width=link.width, color=link.color, dashed=link.dashed)
        )
        for origin, destination in (ends, ends[::-1])[: 1 if marks else heads or 1]:
            self.relationships.append(
                Relationship(
                    kind=Kind.LINK,
                    origin=origin,
                    destination=destination,
                    connector=id_,
                    directed=heads > 0,
                    ends=marks,
                )
            )
        for (x, y), (x0, y0) in (path[:-3:-1], path[:2])[:heads]:
            angle = math.atan2(y - y0, x - x0)
            centre = x - _HEAD / 2 * math.cos(angle), y - _HEAD / 2 * math.sin(angle)
            head, box = self._new_id("H"), _rounded(box_around(centre, (_HEAD, _HEAD)))
            self.constituents.append(ArrowHead(id=head, box=box, angle=round(math.degrees(angle)) % 360))
            self.relationships.append(Relationship(kind=Kind.HEAD, origin=id_, destination=head))
        if link.label:
            text = self._add_text(link.label, self.layout.label_centres[link])
            self.relationships.append(Relationship(kind=Kind.DESCRIPTOR, origin=text, destination=id_))


def laid_out(graph: StatedGraph) -> ParseGraph:
    """In layers, with no overlap, and with each group around just its own contents."""
    graph.check_limits()
    parts = _Assembly(graph)
    return ParseGraph(
        canvas=Canvas(width=math.ceil(parts.layout.size[0]), height=math.ceil(parts.layout.size[1])),
        constituents=tuple(parts.constituents),
        relationships=tuple(parts.relationships),
        kind=graph.kind,
    )
