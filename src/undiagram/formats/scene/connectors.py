"""Each line of a diagram, with the things that its ends hold on to."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

import shapely
from shapely.ops import substring

from undiagram.diagram.constituents import Arrow, ArrowHead, Blob, Text
from undiagram.diagram.fields import Point
from undiagram.diagram.notes import Note
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import LinkEnd, Relationship
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.formats.scene.lettering import Lettering

_TRACING_ERROR = 5  # pixels


@dataclass(frozen=True, kw_only=True)
class Connector:
    """``ends``, ``heads`` and ``marks`` follow the order of ``path``. A leader line ends in its picture."""

    id: str
    arrow: Arrow
    path: Sequence[Point]
    heads: tuple[bool, bool]
    ends: tuple[Blob | Text, Blob | Text] | None = None
    is_leader: bool = False
    marks: tuple[LinkEnd, LinkEnd] | None = None  # where its ends show more than heads
    labels: list[Lettering] = field(default_factory=list)  # those that it holds, in reading order
    all_labels: list[Lettering] = field(default_factory=list)  # with those that it shares with other lines

    @property
    def note(self) -> Note:
        return Note(
            box=shapely.LineString(self.path).bounds,
            role="pointer" if self.is_leader else "" if self.ends else "loose",
            of="" if self.id == self.arrow.id else self.arrow.id,
        )

    @property
    def is_curved(self) -> bool:
        """A curve is traced as a run of gentle bends."""
        bearings = [math.atan2(b[1] - a[1], b[0] - a[0]) for a, b in pairwise(self.path)]
        return len(bearings) > 1 and all(math.cos(b - a) > 0.7 for a, b in pairwise(bearings))

    def runs_through(self, label: Lettering) -> bool:
        return bool(shapely.LineString(self.path).intersects(shapely.box(*label.box)))


def _gap(thing: Blob | Text, point: Point) -> float:
    outline = shapely.Polygon(thing.polygon).exterior if isinstance(thing, Blob) else shapely.box(*thing.box)
    return float(outline.distance(shapely.Point(point)))


def _squared(path: Sequence[Point]) -> list[Point]:
    """Level and upright stretches, without the wobble of tracing."""
    points = [path[0]]
    for x, y in path[1:]:
        across, down = abs(x - points[-1][0]), abs(y - points[-1][1])
        is_upright, is_level = across <= min(_TRACING_ERROR, down / 10), down <= min(_TRACING_ERROR, across / 10)
        points.append((points[-1][0] if is_upright else x, points[-1][1] if is_level else y))
    return points


class _Trunks:
    def __init__(self, links: list[Connector]) -> None:
        # For each thing, its lines as they run from it, each with its gap. Those that come nearest are first.
        self._ways = defaultdict[str, list[tuple[float, Connector, shapely.LineString]]](list)
        for link in links:
            for thing, step in zip(link.ends or (), (1, -1), strict=False):
                path = link.path[::step]
                self._ways[thing.id].append((_gap(thing, path[0]), link, shapely.LineString(path)))
        for ways in self._ways.values():
            ways.sort(key=lambda way: way[0])

    def _way(self, thing: Blob | Text, stop: Point, branch: Connector) -> list[Point]:
        """From a thing to a point that lies well short of it, along another of its lines."""
        junction, most = shapely.Point(stop), _gap(thing, stop) - 3 * _TRACING_ERROR
        for _, trunk, line in takewhile(lambda way: way[0] < most, self._ways[thing.id]):
            if trunk is not branch and line.distance(junction) <= _TRACING_ERROR + trunk.arrow.width:
                return list(substring(line, 0, line.project(junction)).coords)
        return []

    def extended(self, branch: Connector) -> Connector:
        """A branch that stops on another line follows it to the thing that they share, so that it can hold on there."""
        path = list(branch.path)
        for thing in branch.ends or ():
            while len(self._ways[thing.id]) > 1 and (way := self._way(thing, path[0], branch)):
                path = [*way, *path[1:]]
            path.reverse()
        return replace(branch, path=path)


def _joining(graph: ParseGraph, owners: dict[str, str]) -> Iterator[Connector]:
    things = {c.id: c for c in graph.constituents if isinstance(c, Blob | Text)}
    uses: dict[str, dict[frozenset[str], list[Relationship]]] = defaultdict(lambda: defaultdict(list))
    heads = defaultdict(list)
    boxes = {c.id: shapely.box(*c.box) for c in graph.constituents if isinstance(c, ArrowHead)}
    for r in graph.relationships:
        if r.connector and r.destination:
            uses[r.connector][frozenset((r.origin, r.destination))].append(r)
        elif r.kind is Kind.HEAD and r.destination:
            heads[r.origin].append(boxes[r.destination])
    for arrow in (c for c in graph.constituents if isinstance(c, Arrow)):
        path = _squared(arrow.path)
        at_start = [h.distance(shapely.Point(path[0])) < h.distance(shapely.Point(path[-1])) for h in heads[arrow.id]]
        drawn = any(at_start), not all(at_start)
        if arrow.id not in uses:
            yield Connector(id=arrow.id, arrow=arrow, path=path, heads=drawn)
        for number, (use, *repeats) in enumerate(uses[arrow.id].values()):
            origin, destination = things[use.origin], things[str(use.destination)]
            forwards, backwards = (_gap(origin, path[at]) + _gap(destination, path[~at]) for at in (0, -1))
            if use.kind is Kind.POINTER:
                step = 1 if _gap(origin, path[0]) <= _gap(origin, path[-1]) else -1
                headed = drawn[::step]
            else:
                headed = any(r.directed and r.origin != use.origin for r in repeats), use.directed
                step = 1 if (headed == (False, True) and not use.ends) or forwards <= backwards else -1
            yield Connector(
                id=f"{arrow.id}-{number}" if number else arrow.id,
                arrow=arrow,
                path=path[::step],
                heads=(headed[0], headed[1]),
                ends=(things[owners.get(origin.id, origin.id)], things[owners.get(destination.id, destination.id)]),
                is_leader=use.kind is Kind.POINTER,
                marks=use.ends,
            )


def connectors(graph: ParseGraph, owners: dict[str, str]) -> list[Connector]:
    """``owners`` gives the blob that a text names, which stands in for the text."""
    lines = list(_joining(graph, owners))
    trunks = _Trunks([line for line in lines if not line.is_leader])
    return [line if line.is_leader else trunks.extended(line) for line in lines]
