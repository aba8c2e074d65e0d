"""Boxes that might be blobs, from three kinds of evidence that fail in different places."""

import cv2
import numpy as np

from undiagram import geometry
from undiagram.drawing import channels
from undiagram.drawing.channels import STRIDE
from undiagram.drawing.maps import BoxMeans, Maps, cell_centres
from undiagram.geometry import Array
from undiagram.runtime.features import FeatureMatrix

_MOST_CORNERS = 600
_MOST_RECTANGLES = 3000
_BOXES_AT_ONCE = 64


def regressed_boxes(maps: Maps, points: Array) -> Array:
    """The box that the detector expects around each point."""
    rows, columns = maps.cells(points)
    sides, centres = np.moveaxis(maps.values[channels.SIDES][:, rows, columns], 0, -1), cell_centres(rows, columns)
    return np.concatenate([centres - sides[..., :2], centres + sides[..., 2:]], -1)


def side_means(means: BoxMeans, boxes: Array, offset: float = 0) -> Array:
    """A map's mean along the four sides of each box, ``offset`` pixels further out."""
    grown = boxes + np.array([-offset, -offset, offset, offset])
    return np.stack([means(grown[:, side]) for side in ([0, 1, 0, 3], [0, 1, 2, 1], [2, 1, 2, 3], [0, 3, 2, 3])], 1)


def _voters(maps: Maps, boxes: Array) -> tuple[Array, Array, Array]:
    """An even sample of the cells in each box: their rows, their columns, and the numbers of their boxes."""
    first, last = (np.stack(maps.cells(corner), 1) for corner in (boxes[:, :2], boxes[:, 2:]))
    spans = np.maximum(last - first, 0)
    skips = 1 + (spans + 1).min(1, keepdims=True) // 16
    shapes = spans // skips + 1
    counts = shapes.prod(1)
    owners = np.repeat(np.arange(len(boxes)), counts)
    places = np.divmod(np.arange(len(owners)) - (counts.cumsum() - counts)[owners], shapes[owners, 1])
    rows, columns = first[owners].T + np.array(places) * skips[owners].T
    return rows, columns, owners


def _after_a_vote(maps: Maps, boxes: Array) -> Array:
    """Cells that agree on a box vote on its sides, and the nearest to a side count most."""
    rows, columns, owners = _voters(maps, boxes)
    points = cell_centres(rows, columns)
    votes = regressed_boxes(maps, points)
    trust = maps.covered[rows, columns] * (geometry.ious(votes, boxes[owners]) > 0.45) + 1e-6
    weights = trust[:, None] / (np.abs(votes - np.tile(points, 2)) + 8) ** 2
    starts = np.searchsorted(owners, np.arange(len(boxes)))
    voted: Array = np.add.reduceat(votes * weights, starts) / np.add.reduceat(weights, starts)
    return voted


def _voted(maps: Maps) -> Array:
    seeds, _ = maps.peaks(cv2.blur(maps.covered * maps.values[channels.CENTRE], (3, 3)), 0.08)
    boxes = regressed_boxes(maps, seeds)
    for start in range(0, len(boxes), _BOXES_AT_ONCE):
        some = boxes[start : start + _BOXES_AT_ONCE]
        some[:] = _after_a_vote(maps, _after_a_vote(maps, some))
    return boxes


def _components(mask: Array, margin: float) -> Array:
    _, _, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8), connectivity=4)
    x, y, width, height = stats[1:][stats[1:, 4] >= 5, :4].T * STRIDE
    return np.stack([x - margin, y - margin, x + width + margin, y + height + margin], 1)


def _rectangles(maps: Maps, outlines: BoxMeans) -> Array:
    """Opposite corners with an outline between them."""
    corners = [maps.peaks(values, 0.1)[0][:_MOST_CORNERS] for values in maps.values[channels.CORNERS]]
    found = []
    for upper, lower, order in ((corners[0], corners[2], [0, 1, 2, 3]), (corners[1], corners[3], [2, 1, 0, 3])):
        boxes = np.hstack([np.repeat(upper, len(lower), 0), np.tile(lower, (len(upper), 1))])[:, order]
        boxes = boxes[(boxes[:, 2:] - boxes[:, :2] > 10).all(1)]
        support = side_means(outlines, boxes).min(1)
        found.append(boxes[np.argsort(-support, kind="stable")[: min(_MOST_RECTANGLES, (support > 0.35).sum())]])
    return np.vstack(found)


def propose_boxes(maps: Maps, outlines: BoxMeans) -> tuple[Array, FeatureMatrix]:
    """Boxes, and for each the one-hot row of the evidence that it came from."""
    values = maps.values
    kinds = {
        "from_votes": _voted(maps),
        "from_corners": _rectangles(maps, outlines),
        "from_enclosed_area": _components(values[channels.OUTLINE] < 0.3, 3),
        "from_container_area": _components(values[channels.CONTAINER] > 0.3, -3),
        "from_shape_area": _components((values[channels.SHAPE] > 0.5) & (values[channels.OUTLINE] < 0.5), 2),
        "from_picture_area": _components(values[channels.PICTURE] > 0.45, 0),
    }
    boxes, origins = np.vstack(list(kinds.values())), np.repeat(np.eye(len(kinds)), list(map(len, kinds.values())), 0)
    usable = (boxes[:, 2:] - boxes[:, :2] > 6).all(1)
    return boxes[usable], FeatureMatrix(tuple(kinds), origins[usable])
