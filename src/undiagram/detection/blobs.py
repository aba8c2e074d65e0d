"""Scores the proposed boxes and keeps the shapes, pictures and containers among them."""

import cv2
import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.detection.blob_features import box_features, shape_features, text_features
from undiagram.detection.blob_proposals import propose_boxes
from undiagram.drawing import channels
from undiagram.drawing.maps import BoxMeans, Maps, cell_centres
from undiagram.drawing.parts import FoundBlob, TextLine
from undiagram.geometry import Array, Box
from undiagram.runtime.features import FeatureMatrix
from undiagram.runtime.scorer import Scorer

_LEAST_SCORE = 0.25
_CONFIDENT_CONTAINER = 0.9
_ROUND_CORNER = 0.14  # of the shorter side; a circle lies 0.21 from its corners
_BLOB_CLASSES = ("leaf", "container")  # a leaf is a shape or a picture


def _hull(maps: Maps, probability: Array, box: Box) -> Array:
    rows, columns = maps.window(box)
    inside = np.nonzero(probability[rows, columns] > 0.4)
    if len(inside[0]) < 8:
        return geometry.corners(box)
    points = cell_centres(inside[0] + rows.start, inside[1] + columns.start).astype(np.float32)
    hull = cv2.approxPolyDP(cv2.convexHull(points), 1.5, True).reshape(-1, 2).astype(float)
    if len(hull) < 3 or np.ptp(hull, axis=0).min() < 0.6 * min(geometry.size(box)):
        return geometry.corners(box)
    stretched: Array = box[:2] + (hull - hull.min(0)) / np.ptp(hull, axis=0) * geometry.size(box)
    return stretched


def _classify_shapes(maps: Maps, shapes: list[FoundBlob], scorer: Scorer) -> None:
    if not shapes:
        return
    features = FeatureMatrix.stacked([shape_features(maps, blob.box) for blob in shapes])
    for blob, scores in zip(shapes, scorer("shape", features, shapes, channels.SHAPE_NAMES), strict=True):
        blob.shape = channels.SHAPE_NAMES[int(scores.argmax())]
        if blob.shape not in ("rectangle", "rounded"):
            blob.outline = _hull(maps, maps.covered, blob.box)


def _leaf(maps: Maps, box: Box, score: float) -> FoundBlob:
    seen = maps.mean_in(box, channels.CENTRE)
    likeness = float(seen[channels.SHAPE]), float(seen[channels.PICTURE])
    if likeness[1] > likeness[0]:
        return FoundBlob(box, _hull(maps, maps.covered, box), "picture", "other", score, likeness)
    return FoundBlob(box, geometry.corners(box), "shape", "rectangle", score, likeness)


def container_of(hull: Array, box: Box, score: float) -> FoundBlob:
    """A rectangle, unless its hull leaves all four corners of the box empty."""
    corners = geometry.corners(box)
    gaps = [-cv2.pointPolygonTest(hull.astype(np.float32), corner, True) for corner in corners.tolist()]
    is_round = min(gaps) > _ROUND_CORNER * min(geometry.size(box))
    outline, shape = (hull, "ellipse") if is_round else (corners, "rectangle")
    return FoundBlob(box, outline, "container", shape, score, (0, 0))


def _container(maps: Maps, box: Box, score: float) -> FoundBlob:
    return container_of(_hull(maps, maps.values[channels.OUTLINE], box), box, score)


def _excludes(kept: FoundBlob, box: Box, is_container: bool) -> bool:
    if is_container != (kept.kind == "container"):
        container, leaf = (box, kept.box) if is_container else (kept.box, box)
        return geometry.share_inside(container, leaf) > 0.8
    nesting = geometry.nesting(box, kept.box)
    if is_container:
        shared_sides = (np.abs(np.subtract(box, kept.box)) < 5).sum()
        return bool(0.25 < nesting < 0.85 or shared_sides > 2)
    return geometry.iou(kept.box, box) > 0.35 or (nesting > 0.7 and not _is_on_backdrop(kept, box))


def _shared_border(box: Box, others: list[Box]) -> float:
    """How much of a box's border is that of others: a row of boxes looks like one long box."""
    border = geometry.resampled(geometry.corners(box)[[0, 1, 2, 3, 0]], 8)
    return float(np.mean(np.any([np.abs(geometry.box_distances(border, other)) < 4 for other in others], axis=0)))


def _is_on_backdrop(kept: FoundBlob, box: Box) -> bool:
    areas = sorted((geometry.area(kept.box), geometry.area(box)))
    return areas[1] > 12 * areas[0] > 6000


def boxes_with_features(maps: Maps) -> tuple[Array, FeatureMatrix]:
    """The proposed boxes, and those of their features that need no text."""
    outlines = BoxMeans(maps.widened(channels.OUTLINE))
    boxes, origins = propose_boxes(maps, outlines)
    return boxes, origins | box_features(maps, boxes, outlines) if len(boxes) else origins


def find_blobs(
    maps: Maps, boxes: Array, features: FeatureMatrix, lines: list[TextLine], scorer: Scorer
) -> list[FoundBlob]:
    if not len(boxes):
        return []
    scores = scorer("blob", features | text_features(boxes, lines), list(boxes), _BLOB_CLASSES)
    totals = np.minimum(scores.sum(1), 1)
    nearby, kept = BoxIndex(list(map(tuple, boxes))), dict[int, FoundBlob]()
    for index in np.argsort(-totals, kind="stable")[: (totals > _LEAST_SCORE).sum()]:
        box, score, is_container = tuple(boxes[index].tolist()), float(totals[index]), scores[index].argmax() == 1
        if is_container and score < _CONFIDENT_CONTAINER:
            others = [kept[other].box for other in nearby.near(box, 5) if other in kept]
            if _shared_border(box, others) > 0.6:
                continue
        if not any(_excludes(kept[other], box, is_container) for other in nearby.near(box, 0) if other in kept):
            kept[index] = (_container if is_container else _leaf)(maps, box, score)
    _classify_shapes(maps, [blob for blob in kept.values() if blob.kind == "shape"], scorer)
    return list(kept.values())
