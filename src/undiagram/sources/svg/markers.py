"""A marker at the end of a stroke becomes its mark. Any other is painted."""

import math
from collections.abc import Callable
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

from undiagram import geometry
from undiagram.drawing.marks import mark_of
from undiagram.drawing.parts import FoundBlob, Stroke
from undiagram.geometry import Array
from undiagram.sources.svg import values
from undiagram.sources.svg.canvas import Canvas
from undiagram.sources.svg.paths import Subpath
from undiagram.sources.svg.place import Place
from undiagram.sources.svg.styles import Style, Styles
from undiagram.sources.svg.values import length, moved, shift


def _placed(marker: Element, at: Array, direction: Array, is_start: bool, line: Style, place: Place) -> Place:
    orient = marker.get("orient", "0")
    angle = math.atan2(*direction[::-1]) if orient.startswith("auto") else math.radians(values.degrees(orient))
    angle += math.pi * (is_start and orient == "auto-start-reverse")
    zoom = 1 if marker.get("markerUnits") == "userSpaceOnUse" else line.length("stroke-width", default=1)
    width, height = length(marker.get("markerWidth"), default=3), length(marker.get("markerHeight"), default=3)
    fit, view = values.viewport(marker, width, height)
    anchor = moved(np.array([length(marker.get("refX")), length(marker.get("refY"))]), fit)
    matrix = shift(*at) @ values.turn(angle) @ values.matrix(a=zoom, d=zoom) @ shift(*-anchor) @ fit
    return replace(place.then(matrix), view=view)


def _mark_end(stroke: Stroke, end: int, painted: Canvas) -> None:
    """Gives the stroke its mark, and lets it run to the mark's tip."""
    path, outlines = stroke.path if end else stroke.path[::-1], painted.outlines()
    if not outlines or np.ptp(points := np.vstack(outlines), axis=0).max() <= stroke.width:
        return  # none that shows
    outward = geometry.unit(path[-1] - path[-2])
    mark, beyond = mark_of(points, outward), (points - path[-1]) @ outward
    largest = max(np.ptp(outline @ outward) for outline in outlines)
    if mark != "arrow" and largest < 0.9 * np.ptp(beyond):  # several signs in a row, such as a ring and a crow's foot
        mark = "other"
    # Half of Mermaid's crow's foot lies hidden under the box.
    if beyond.max() > (-beyond.min() if mark == "other" else 0) + 0.01:
        path = np.vstack([path, path[-1] + beyond.max() * outward])
    stroke.path = path if end else path[::-1]
    stroke.marks = (stroke.marks[0], mark) if end else (mark, stroke.marks[1])
    parts: tuple[FoundBlob | Stroke, ...] = (*painted.blobs, *painted.strokes)
    stroke.mark_parts = (stroke.mark_parts[0], parts) if end else (parts, stroke.mark_parts[1])


def add_markers(
    subpaths: list[Subpath],
    strokes: list[Stroke],
    style: Style,
    place: Place,
    styles: Styles,
    paint_children: Callable[[Element, Style, Place], None],
) -> None:
    """``subpaths`` are in the path's own coordinates, and ``strokes`` are what became of them."""
    for name, end in (("marker-start", 0), ("marker-end", -1), ("marker-mid", None)):
        marker = styles.by_id.get(values.address(style.get(name)))
        if marker is None or marker in place.references:
            continue
        if end is None:
            for points, corner in ((each.points, corner) for each in subpaths for corner in each.corners):
                styles.budget.spend(20)
                direction = points[min(corner + 1, len(points) - 1)] - points[corner - 1]
                at_corner = _placed(marker, points[corner], direction, False, style, place.following(marker))
                paint_children(marker, styles.in_place(marker), at_corner)
            continue
        points = subpaths[end].points
        direction = points[-1] - points[-2] if end else points[1] - points[0]
        is_mark = bool(strokes) and math.dist(strokes[end].path[end], moved(points[end], place.matrix)) < 0.01
        target = place.aside(marker) if is_mark else place.following(marker)
        paint_children(marker, styles.in_place(marker), _placed(marker, points[end], direction, not end, style, target))
        if is_mark:
            _mark_end(strokes[end], end, target.canvas)
