"""The rules of painting that SVG and PDF share: what clipping leaves of a path, and which subpaths are holes."""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np
import shapely

from undiagram import geometry
from undiagram.geometry import Array, Box

_MOST_TANGLED_POINTS = 12  # of an outline that crosses itself and is cut: the work grows with its crossings


class Clip(NamedTuple):
    """Holes are ignored: programs cut them to keep a line clear of its label, and the line still goes on."""

    box: Box  # all the clipping paths have it in common
    outline: Array | None = None  # of the smallest, if it is in one piece

    def hides(self, box: Box) -> bool:
        return min(geometry.size(self.box)) <= 0 or geometry.box_gap(box, self.box) > 0

    def within(self, outlines: list[Array]) -> "Clip":
        """With one more clipping path, of these subpaths."""
        box, outline = self
        own = geometry.union(map(geometry.bounds, outlines)) if outlines else (0, 0, 0, 0)
        if contains(geometry.grown(box, 0.5), own):
            outline = outlines[0] if len(outlines) == 1 and len(outlines[0]) > 2 else None
        elif not contains(geometry.grown(own, 0.5), box):
            outline = None
        return Clip((max(box[0], own[0]), max(box[1], own[1]), min(box[2], own[2]), min(box[3], own[3])), outline)

    def area(self, outline: Array, margin: float) -> Array | None:
        """What is left of a closed outline. It stays whole if it is cut by less than the margin."""
        if contains(geometry.grown(self.box, margin), box := geometry.bounds(outline)):
            return outline
        if self.hides(box):
            return None
        polygon = shapely.Polygon(outline)
        if len(outline) > _MOST_TANGLED_POINTS and not polygon.is_valid:
            return outline
        left = shapely.intersection(shapely.make_valid(polygon), shapely.box(*self.box))
        largest = max(shapely.get_parts(left), key=shapely.area, default=None)
        return np.array(largest.exterior.coords)[:-1] if isinstance(largest, shapely.Polygon) and largest.area else None

    def lines(self, path: Array, margin: float) -> list[Array]:
        if contains(geometry.grown(self.box, margin), box := geometry.bounds(path)):
            return [path]
        if self.hides(box):
            return []
        left = shapely.clip_by_rect(shapely.LineString(path), *self.box)
        return [shapely.get_coordinates(part) for part in shapely.get_parts(left) if part.length]


def contains(outer: Box, inner: Box) -> bool:
    return outer[0] <= inner[0] and outer[1] <= inner[1] and outer[2] >= inner[2] and outer[3] >= inner[3]


def signed_area(points: Array) -> float:
    """Its sign tells which way round it runs."""
    return cv2.contourArea((points - points[0]).astype(np.float32), oriented=True)


def holes_among(outlines: list[Array], is_even_odd: bool, spend: Callable[[int], None] = lambda _: None) -> list[bool]:
    """Which subpaths of one filled path are holes. ``spend`` is told of the work before it is done, to limit it."""
    if len(outlines) < 2:
        return [False] * len(outlines)
    spend(len(outlines) ** 2 // 200)
    outlines, sizes = [each.astype(np.float32) for each in outlines], np.array([len(each) for each in outlines])
    x0, y0, x1, y1 = np.array([geometry.bounds(each) for each in outlines]).T
    turns, holes = np.sign([signed_area(each) for each in outlines]), []
    for index, outline in enumerate(outlines):
        near = np.flatnonzero((x0 <= x0[index]) & (y0 <= y0[index]) & (x1 >= x1[index]) & (y1 >= y1[index]))
        spend(len(near) + int(sizes[near].sum()) // 50)
        start = outline[0].tolist()
        around = [int(i) for i in near if i != index and cv2.pointPolygonTest(outlines[i], start, False) > 0]
        holes.append(len(around) % 2 == 1 if is_even_odd else bool(around) and turns[[index, *around]].sum() == 0)
    return holes
