"""The containers and pictures that a line ends on, though no box of theirs was kept.

The scorer judges boxes, which fit neither an ellipse nor a bird, and an icon may hide a container's corner.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.detection.blobs import container_of
from undiagram.drawing import channels
from undiagram.drawing.channels import STRIDE
from undiagram.drawing.maps import Maps, cell_centres
from undiagram.drawing.parts import FoundBlob, outline_distances
from undiagram.geometry import Array

_LIKELY, _CLEAR_END = 0.5, 0.35
_TOUCH = 7  # pixels
_FAINT_OUTLINE, _FAINT_LINE = 0.08, 0.2
_LEAST_DRAWN, _LEAST_OUTLINE = 0.93, 0.35  # along a container's border
_FEWEST_CELLS = 40
_SCORE = 0.8
_AHEAD = np.array([6, 14])[:, None, None]  # pixels past an end


def _hull(contour: Array) -> Array:
    columns, rows = cv2.convexHull(contour).reshape(-1, 2).T
    return cell_centres(rows, columns)


def _loose_ends(maps: Maps, blobs: list[FoundBlob]) -> Array:
    """The ends of connectors that touch no blob."""
    points, _ = maps.peaks(np.maximum(maps.values[channels.HEAD], maps.values[channels.TAIL]), _CLEAR_END)
    nearby = BoxIndex([blob.box for blob in blobs])

    def touches(point: Array, blob: FoundBlob) -> bool:
        (distance,) = outline_distances(blob, point[None])
        return (abs(distance) if blob.kind == "container" else distance) < _TOUCH

    points = points[maps.at(points)[channels.LEADER] < _LIKELY]
    loose = [p for p in points if not any(touches(p, blobs[n]) for n in nearby.near(geometry.spot(p), _TOUCH))]
    return np.reshape(loose, (-1, 2))


def _loops(is_line: Array) -> Iterator[Array]:
    """The hulls of the lines' inner and outer edges, moved to the middle of the lines."""
    closed = cv2.morphologyEx(is_line.view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3)))
    for contour in cv2.findContours(closed, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if abs(area := cv2.contourArea(contour, True)) > _FEWEST_CELLS:  # that of an outer edge is negative
            box = geometry.grown(geometry.bounds(hull := _hull(contour)), np.sign(area) * STRIDE)
            yield box[:2] + (hull - hull.min(0)) / np.ptp(hull, axis=0) * geometry.size(box)


def _closed_strokes(maps: Maps) -> Iterator[Array]:
    """The convex ones. Connectors may cross a container, or one of its sides may look like a connector."""
    outline, is_picture = maps.values[channels.OUTLINE], maps.values[channels.PICTURE] > _LIKELY
    is_line = (outline + maps.values[channels.SHAFT] > _FAINT_LINE) | is_picture
    is_near = cv2.dilate(is_line.view(np.uint8), np.ones((3, 3)))
    for hull in (*_loops(outline > _FAINT_LINE), *_loops((outline > _FAINT_OUTLINE) | is_picture), *_loops(is_line)):
        border = maps.cells(geometry.resampled(np.vstack([hull, hull[:1]]), STRIDE))
        if is_near[border].mean() > _LEAST_DRAWN and maps.widened(channels.OUTLINE)[border].mean() > _LEAST_OUTLINE:
            yield hull


def _containers(maps: Maps, blobs: list[FoundBlob], ends: Array) -> list[FoundBlob]:
    near_blobs, near_ends = BoxIndex([blob.box for blob in blobs]), BoxIndex(list(map(geometry.spot, ends)))
    found: list[FoundBlob] = []
    for hull in _closed_strokes(maps):
        container = container_of(hull, box := geometry.bounds(hull), _SCORE)
        if all(abs(each) > _TOUCH for each in outline_distances(container, ends[near_ends.near(box, _TOUCH)])):
            continue
        near = [blobs[number] for number in near_blobs.near(box, 0)]
        holds_a_blob = any(geometry.share_inside(other.box, geometry.grown(box, -STRIDE)) > 0.95 for other in near)
        if holds_a_blob and all(geometry.iou(other.box, box) < 0.55 for other in near + found):
            found.append(container)
    return found


def _pictures(maps: Maps, leaves: list[FoundBlob], ends: Array) -> Iterator[FoundBlob]:
    """Patches of picture outside every known one."""
    is_left = (maps.values[channels.PICTURE] > _LIKELY).astype(np.uint8)
    for leaf in leaves:
        cv2.fillPoly(is_left, [(leaf.outline / STRIDE).astype(np.int32)], 0)
    _, patches, stats, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(is_left, cv2.MORPH_OPEN, np.ones((3, 3))))
    ahead: Array = patches[maps.cells(ends + _AHEAD * geometry.unit(maps.at(ends)[channels.OUTWARD].T))]
    nearby = BoxIndex([leaf.box for leaf in leaves])
    for patch in np.unique(ahead[(ahead > 0) & (stats[ahead, cv2.CC_STAT_AREA] > _FEWEST_CELLS)]):
        x, y, width, height, _ = stats[patch]
        hull = _hull(cv2.findNonZero((patches[y : y + height, x : x + width] == patch).view(np.uint8)) + (x, y))
        box = geometry.grown(geometry.bounds(hull), STRIDE / 2)
        if all(geometry.nesting(box, leaves[number].box) < 0.35 for number in nearby.near(box, 0)):
            yield FoundBlob(box, hull, "picture", "other", _SCORE, (0, _SCORE))


def missed_blobs(maps: Maps, blobs: list[FoundBlob]) -> list[FoundBlob]:
    if not len(ends := _loose_ends(maps, blobs)):
        return []
    return [*_containers(maps, blobs, ends), *_pictures(maps, [b for b in blobs if b.kind != "container"], ends)]
