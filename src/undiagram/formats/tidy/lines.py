"""The arrows of a tidied diagram, with their heads and labels."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np
import shapely

from undiagram import geometry
from undiagram.diagram.constituents import Arrow, ArrowHead, Blob, Constituent, Text
from undiagram.diagram.fields import Point
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.formats.tidy.pieces import text_size
from undiagram.formats.tidy.routes import End, Router
from undiagram.geometry import Array

_WIDTH, _HEAD, _LABEL_GAP = 1.5, 10, 5
_GREY = 60  # the most that the channels of a black pen's line differ by

Things = Mapping[str, Blob | Text]
Move = Callable[[Array], Array]


def as_points(points: Array) -> tuple[Point, ...]:
    return tuple((x, y) for x, y in points.round(1).tolist())


def linked_by(graph: ParseGraph) -> dict[str, tuple[str, str]]:
    """The two ends of each arrow that has just two, in the order of its path."""
    things = {c.id: c for c in graph.constituents if isinstance(c, Blob | Text)}
    owners = {r.origin: r.destination for r in graph.relationships if r.kind is Kind.LABEL}
    pairs = defaultdict[str | None, list[tuple[str, str, bool]]](list)
    for r in graph.relationships:
        if r.kind is Kind.LINK and r.destination:
            pairs[r.connector].append(
                (owners.get(r.origin) or r.origin, owners.get(r.destination) or r.destination, r.directed)
            )
    ends = {}
    for arrow in graph.constituents:
        if isinstance(arrow, Arrow) and len({frozenset(use[:2]) for use in pairs[arrow.id]}) == 1:
            (first, last, is_directed), tips = pairs[arrow.id][0], np.array(arrow.path)[[0, -1]]
            gaps = np.abs([geometry.box_distances(tips, things[end].box) for end in (first, last)])
            is_in_order = (is_directed and len(pairs[arrow.id]) == 1) or gaps.trace() <= gaps[::-1].trace()
            ends[arrow.id] = (first, last) if is_in_order else (last, first)
    return ends


def _is_container(thing: Blob | Text) -> bool:
    return isinstance(thing, Blob) and thing.is_container


def _end(thing: Blob | Text, other: Blob | Text, drawn: Array) -> End:
    if not _is_container(thing):
        return End(thing.id, np.array(thing.polygon) if isinstance(thing, Blob) else geometry.corners(thing.box))
    ring = shapely.LinearRing(geometry.corners(thing.box))
    points = [drawn, *([] if _is_container(other) else [geometry.centre(other.box)])]
    on_side = [np.array(ring.interpolate(ring.project(shapely.Point(point))).coords).round() for point in points]
    # Straight across from the other end, if that is on the side where it was drawn.
    is_across = (on_side[0] == on_side[-1]).any() and np.abs(on_side[0] - on_side[-1]).max() < max(
        geometry.size(other.box)
    )
    return End(thing.id, on_side[-1 if is_across else 0])


def _head(head: ArrowHead, old: Array, new: Array) -> ArrowHead:
    gaps = geometry.lengths(old[[0, -1]] - geometry.centre(head.box))
    path = new[::-1] if gaps[0] < gaps[1] else new
    direction = geometry.unit(path[-1] - path[-2])
    x, y = path[-1] - direction * _HEAD / 2
    return replace(head, box=geometry.around(x, y, _HEAD, _HEAD), angle=geometry.bearing(direction))


def _label(text: Text, middle: Array, path: Array, is_alone: bool) -> Text:
    """Beside the stretch that it was nearest to, on the same side."""
    stretches = np.stack([path[:-1], path[1:]], 1)
    lengths, size = geometry.lengths(np.diff(path, axis=0)), text_size(text)
    gaps = shapely.distance(shapely.linestrings(stretches), shapely.Point(middle)) + 100 * (lengths < 3 * _HEAD)
    start, stop = stretches[gaps.argmin()]
    along, length = geometry.unit(stop - start), lengths[gaps.argmin()]
    margin, normal = min(np.abs(along) @ size / 2 + _HEAD, length / 2), geometry.perpendicular(along)
    distance = (
        length / 2 if is_alone and length < 6 * margin else np.clip((middle - start) @ along, margin, length - margin)
    )
    aside = np.copysign(np.abs(normal) @ size / 2 + _LABEL_GAP, (middle - start) @ normal)
    return replace(text, box=geometry.around(*(start + distance * along + aside * normal), *size))


def tidy_lines(graph: ParseGraph, placed: Things, move: Move) -> Iterator[Constituent]:
    """``placed`` are the things in their new places, and ``move`` takes any other point to its own."""
    by_id, ends = {c.id: c for c in graph.constituents}, linked_by(graph)
    router = Router([thing.box for thing in placed.values() if not _is_container(thing)])
    parts = defaultdict[str | None, list[Constituent]](list)
    for r in graph.relationships:
        if r.kind is Kind.HEAD and r.destination:
            parts[r.origin].append(by_id[r.destination])
        elif r.kind is Kind.DESCRIPTOR and r.origin not in placed:
            parts[r.destination].append(by_id[r.origin])
    arrows = [c for c in graph.constituents if isinstance(c, Arrow)]
    for arrow in sorted(arrows, key=lambda arrow: geometry.length(np.array(arrow.path))):  # short ones stay straight
        path = move(old := np.array(arrow.path))
        if arrow.id in ends and all(end in placed for end in ends[arrow.id]):
            first, last = (placed[end] for end in ends[arrow.id])
            path = router.route(_end(first, last, path[0]), _end(last, first, path[-1]), path)
        is_black = np.ptp(list(bytes.fromhex(arrow.color[1:]))) < _GREY and graph.canvas.color == "#ffffff"
        yield replace(arrow, path=as_points(path), width=_WIDTH, color="#000000" if is_black else arrow.color)
        labels = [part for part in parts[arrow.id] if isinstance(part, Text)]
        yield from (_label(text, move(geometry.centre(text.box)), path, len(labels) == 1) for text in labels)
        yield from (_head(part, old, path) for part in parts[arrow.id] if isinstance(part, ArrowHead))
