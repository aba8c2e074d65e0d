"""A link's line and markers, from the paths that draw it."""

import math

import numpy as np
import shapely

from undiagram import geometry
from undiagram.diagram.relationships import Marker
from undiagram.drawing import parts as drawn
from undiagram.drawing.marks import mark_of
from undiagram.geometry import Array
from undiagram.training.rendered.parts import Dropped, Part
from undiagram.training.rendered.sample import Shape, Stroke, stored

_Piece = drawn.FoundBlob | drawn.Stroke
_MARKERS: dict[drawn.Mark, Marker] = {"none": "none", "arrow": "arrow"}


def _points(piece: _Piece) -> Array:
    return piece.path if isinstance(piece, drawn.Stroke) else piece.outline


def _shaft(part: Part, is_in_pieces: bool) -> tuple[Array, list[_Piece]]:
    """Every renderer paints the line before the barbs of its markers."""
    if not part.strokes:
        raise Dropped("a link is not drawn")
    path, others = part.strokes[0].path, list[_Piece](part.blobs)
    for stroke in part.strokes[1:]:
        onward = min(stroke.path, stroke.path[::-1], key=lambda points: math.dist(points[0], path[-1]))
        is_upright = np.ptp(onward, axis=0).min() < 0.1
        if is_in_pieces and is_upright and math.dist(onward[0], path[-1]) < 0.5:
            path = np.vstack([path, onward[1:]])
        else:
            others.append(stroke)
    return path, others


def _is_hollow(piece: _Piece) -> bool:
    return isinstance(piece, drawn.FoundBlob) and piece.border is not None and piece.fill != piece.border


def _marker(pieces: list[_Piece], outward: Array, has_crows_feet: bool) -> Marker:
    points = np.vstack([_points(piece) for piece in pieces])
    if np.ptp(points @ geometry.perpendicular(outward)) < 1:  # Graphviz can draw the lack of a head as a stub
        return "none"
    if has_crows_feet:
        toes = [piece.path[-1] - piece.path[0] for piece in pieces if isinstance(piece, drawn.Stroke)]
        return "many" if any(0.3 < abs(geometry.unit(toe) @ outward) < 0.95 for toe in toes) else "one"
    mark, is_hollow = mark_of(points, outward), all(map(_is_hollow, pieces))
    if mark == "diamond":
        return "diamond" if is_hollow else "filled-diamond"
    return "other" if mark != "arrow" else "triangle" if is_hollow else "arrow"


def connector_of(part: Part, em: float, is_in_pieces: bool) -> Stroke:
    """It runs the way that it was painted, and its markers are those that were."""
    path, pieces = _shaft(part, is_in_pieces)
    first, ends = part.strokes[0], path[[0, -1]]
    at_ends: tuple[list[_Piece], list[_Piece]] = [], []
    for piece in pieces:
        is_backing = isinstance(piece, drawn.FoundBlob) and any(
            geometry.share_inside(line.box, piece.box) > 0.5 for line in part.lines
        )
        distances = geometry.lengths(ends - geometry.centre(piece.box))
        is_near = shapely.MultiPoint(_points(piece)).distance(shapely.MultiPoint(ends)) < 2 * em
        if not is_backing and (not is_near or max(geometry.size(piece.box)) > 4 * em):
            raise Dropped("a link paints more than a line and its markers")
        if not is_backing:
            at_ends[int(distances.argmin())].append(piece)
    markers = [_MARKERS.get(mark, "other") for mark in first.marks]
    size = (0.5 * em + 2 * first.width,) * 2 if markers != ["none", "none"] else (0.0, 0.0)  # a guess, for a <marker>
    for side, some in enumerate(at_ends):
        if some:
            way, points = path if side else path[::-1], np.vstack([_points(piece) for piece in some])
            outward = geometry.end_direction(way, 1)
            markers[side] = _marker(some, outward, part.has_crows_feet)
            size = float(np.ptp(points @ outward)), float(np.ptp(points @ geometry.perpendicular(outward)))
            if (beyond := ((points - way[-1]) @ outward).max()) > 0.1:
                way = np.vstack([way, way[-1] + beyond * outward])
            path = way if side else way[::-1]
    return Stroke(
        role="connector", path=stored(shapely.get_coordinates(shapely.LineString(path).simplify(0.1))),
        width=round(first.width, 2), dashed=first.dashed, markers=(markers[0], markers[1]),
        marker_size=stored(np.array([size]))[0],
    )  # fmt: skip


def attach(line: Stroke, part: Part, source: shapely.Geometry, target: shapely.Geometry, reach: float) -> None:
    """Turns the line to run from the source, and gives it the source's markers, if it shows what the source says."""

    def misfit(step: int) -> tuple[bool, bool, float]:
        start, end = shapely.points([line.path[0], line.path[-1]][::step])
        gaps = source.distance(start), target.distance(end)
        pairs = zip(line.markers[::step], part.markers or line.markers[::step], strict=True)
        return (
            max(gaps) > reach,
            any((a == "none") != (b == "none") for a, b in pairs),
            round(sum(gaps) / reach * (source is not target), 3),
        )

    is_loose, has_other_markers, _ = misfit(step := min((1, -1), key=misfit))
    if is_loose:
        raise Dropped("a line does not reach the ends that the source names")
    if has_other_markers:
        raise Dropped("a line has other markers than the source gives it")
    start, end = line.markers[::step]
    line.path, line.markers = line.path[::step], part.markers or (start, end)


def cut_hidden_end(line: Stroke, side: int, shape: Shape) -> None:
    """A mind map's lines run to the middle of each node, beneath it."""
    path = np.array(line.path[:: 1 if side else -1])
    points = geometry.resampled(path, 1)
    outside = np.flatnonzero(~shapely.contains_xy(shapely.Polygon(shape.outline), *points.T))
    if shape.kind != "shape" or line.markers[side] != "none" or not len(outside) or outside[-1] > len(points) - 5:
        return
    hidden = geometry.length(points[outside[-1] :])
    line.path = stored(geometry.trimmed(path, 0, hidden))[:: 1 if side else -1]
