"""Boxes ``(x0, y0, x1, y1)`` and polylines (arrays of shape (N, 2))."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Box = tuple[float, float, float, float]

AROUND = np.array([(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)])  # a cell and its eight neighbours


def bounds(points: Array) -> Box:
    low, high = points.min(0).tolist(), points.max(0).tolist()
    return float(low[0]), float(low[1]), float(high[0]), float(high[1])


def union(boxes: Iterable[Box]) -> Box:
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def grown(box: Box, margin: float) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def with_area(box: Box) -> Box:
    """The box, at least a pixel wide and high."""
    return box[0], box[1], max(box[2], box[0] + 1), max(box[3], box[1] + 1)


def size(box: Box) -> tuple[float, float]:
    return box[2] - box[0], box[3] - box[1]


def area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def centre(box: Box) -> Array:
    return np.array([(box[0] + box[2]) / 2, (box[1] + box[3]) / 2])


def around(x: float, y: float, width: float, height: float) -> Box:
    return x - width / 2, y - height / 2, x + width / 2, y + height / 2


def spot(point: Array) -> Box:
    return around(point[0], point[1], 0, 0)


def corners(box: Box) -> Array:
    """Clockwise from the top left."""
    return np.array([(box[0], box[1]), (box[2], box[1]), (box[2], box[3]), (box[0], box[3])], float)


def shared_area(a: Box, b: Box) -> float:
    return max(0.0, min(a[2], b[2]) - max(a[0], b[0])) * max(0.0, min(a[3], b[3]) - max(a[1], b[1]))


def share_inside(inner: Box, outer: Box) -> float:
    """How much of ``inner`` lies in ``outer``, from 0 to 1."""
    return shared_area(inner, outer) / max(area(inner), 1e-6)


def nesting(a: Box, b: Box) -> float:
    """How much of the smaller box lies in the other."""
    return max(share_inside(a, b), share_inside(b, a))


def iou(a: Box, b: Box) -> float:
    shared = shared_area(a, b)
    return shared / max(area(a) + area(b) - shared, 1e-6)


def box_gap(a: Box, b: Box) -> float:
    return math.hypot(max(a[0] - b[2], b[0] - a[2], 0), max(a[1] - b[3], b[1] - a[3], 0))


def box_distance(x: float, y: float, box: Box) -> float:
    """Distance from a point to the box's border: positive outside, negative inside."""
    aside, below = max(box[0] - x, x - box[2]), max(box[1] - y, y - box[3])
    return math.hypot(aside, below) if aside > 0 and below > 0 else max(aside, below)


def box_distances(points: Array, box: Box) -> Array:
    """The same for each point."""
    beyond = np.maximum(box[:2] - points, points - box[2:])
    distances: Array = lengths(np.maximum(beyond, 0)) + np.minimum(np.maximum(beyond[..., 0], beyond[..., 1]), 0)
    return distances


def lengths(vectors: Array) -> Array:
    x, y = vectors[..., 0], vectors[..., 1]
    result: Array = np.sqrt(x * x + y * y)
    return result


def unit(vectors: Array) -> Array:
    units: Array = vectors / np.maximum(lengths(vectors), 1e-6)[..., None]
    return units


def perpendicular(vectors: Array) -> Array:
    turned: Array = vectors[..., ::-1] * np.array([-1.0, 1.0])
    return turned


def bearing(direction: Array) -> int:
    """Whole degrees clockwise from the right, as a head's angle is given."""
    return round(math.degrees(math.atan2(direction[1], direction[0]))) % 360


def normals(path: Array) -> Array:
    steps = np.concatenate([path[1:2] - path[:1], (path[2:] - path[:-2]) / 2, path[-1:] - path[-2:-1]])
    return perpendicular(unit(steps))


def distances_along(path: Array) -> Array:
    return np.concatenate([[0.0], lengths(path[1:] - path[:-1]).cumsum()])


def length(path: Array) -> float:
    return float(distances_along(path)[-1])


def _interpolated(path: Array, along: Array, distances: Array) -> Array:
    points = np.empty((len(distances), 2))
    points[:, 0], points[:, 1] = np.interp(distances, along, path[:, 0]), np.interp(distances, along, path[:, 1])
    return points


def points_at(path: Array, distances: Array) -> Array:
    return _interpolated(path, distances_along(path), distances)


def resampled(path: Array, spacing: float) -> Array:
    """At least two evenly spaced points, from one end of the path to the other."""
    along = distances_along(path)
    steps = max(1, round(along[-1] / spacing))
    return _interpolated(path, along, np.arange(steps + 1) * (along[-1] / steps))


def distances_to_nearest(points: Array, others: Array) -> Array:
    distances: Array = lengths(points[:, None] - others).min(1)
    return distances


def crosses(path: Array, box: Box) -> bool:
    return bool(box_distances(resampled(path, 8), box).min() <= 0)


def trimmed(path: Array, start: float, end: float) -> Array:
    """The path without its first ``start`` and last ``end`` pixels."""
    along = distances_along(path)
    first, last = _interpolated(path, along, np.array([start, along[-1] - end]))
    return np.vstack([first, path[(along > start + 0.01) & (along < along[-1] - end - 0.01)], last])


def end_direction(path: Array, reach: float) -> Array:
    """The unit vector with which the path arrives at its last point."""
    return unit(path[-1] - points_at(path[::-1], np.array([reach]))[0])


def quad_size(quad: Array) -> tuple[float, float]:
    origin, along, _, down = quad.tolist()
    return math.dist(origin, along), math.dist(origin, down)


def inset(quad: Array, margin: float) -> Array:
    along, down = unit(quad[1] - quad[0]), unit(quad[3] - quad[0])
    smaller: Array = quad + np.array([along + down, down - along, -along - down, along - down]) * margin
    return smaller


def ious(boxes: Array, others: Array) -> Array:
    """Intersection over union of boxes along the last axis, with broadcasting."""
    sizes = np.maximum(np.minimum(boxes[..., 2:], others[..., 2:]) - np.maximum(boxes[..., :2], others[..., :2]), 0)
    shared = sizes[..., 0] * sizes[..., 1]
    total = sum((each[..., 2] - each[..., 0]) * (each[..., 3] - each[..., 1]) for each in (boxes, others))
    overlaps: Array = shared / np.maximum(total - shared, 1e-6)
    return overlaps
