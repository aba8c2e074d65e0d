"""Shapes of one flat colour, traced in the pixels.

The maps are too coarse to tell a pentagon from a circle, and both they and OCR take a lettered shape for an icon.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.detection.frame import Frame
from undiagram.detection.look_alikes import BARS, RINGS
from undiagram.detection.rereading import Recogniser
from undiagram.drawing.parts import FoundBlob, TextLine
from undiagram.geometry import Array, Box

_SAME_COLOUR = 40
_LONGEST_SIDE = 160  # pixels; a larger shape is sampled
_LONGEST_TAG = 3  # characters
_ICON_LIKE_CHARACTERS = BARS | RINGS | set("ixX")  # what OCR takes information signs, rings and crosses for
_TALLEST_LETTER = 20  # pixels in the frame


@dataclass(frozen=True)
class _Tracing:
    """In the coordinates of ``pixels``, a crop in which all that is outside the shape has its colour."""

    pixels: Array
    origin: Array
    step: int
    corners: Array
    is_round: bool
    ink: Box | None

    def to_picture(self, points: Array) -> Array:
        moved: Array = (points + 0.5) * self.step + self.origin
        return moved


def _corners(hull: Array, area: float) -> Array:
    """Drops the point that spans the least area with its neighbours, for as long as that is slight."""
    points: Array = cv2.approxPolyDP(hull, 1, True).reshape(-1, 2).astype(float)
    while len(points) > 3:
        before, after = (np.roll(points, shift, axis=0) - points for shift in (1, -1))
        spans = np.abs(before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0]) / 2
        if spans.min() > 0.025 * area:
            break
        points = np.delete(points, spans.argmin(), axis=0)
    return points


def _traced(pixels: Array, box: Box) -> _Tracing | None:
    """None unless one convex patch of colour fills most of the box."""
    size = np.array(geometry.size(box))
    x0, y0, x1, y1 = np.maximum(geometry.grown(box, 0.3 * size.min()), 0).astype(int)
    step = 1 + int(size.max() // _LONGEST_SIDE)
    crop = pixels[y0:y1:step, x0:x1:step].copy()
    if min(height := crop.shape[0], width := crop.shape[1]) < 16:
        return None
    fill = np.median(crop[height // 3 : -height // 3, width // 3 : -width // 3].reshape(-1, 3), axis=0)
    is_fill = cv2.inRange(crop, fill - _SAME_COLOUR, fill + _SAME_COLOUR)
    contours, _ = cv2.findContours(is_fill, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    boxes = zip(contours, map(cv2.boundingRect, contours), strict=True)
    patches = [contour for contour, (x, y, w, h) in boxes if x > 0 and y > 0 and x + w < width and y + h < height]
    # An outer edge has a negative signed area, unlike the edge of the hole that a white shape leaves in the page.
    patch = min(patches, key=lambda contour: cv2.contourArea(contour, True), default=None)
    if patch is None or (area := -cv2.contourArea(patch, True)) < 0.28 * size.prod() / step**2:
        return None
    if area < 0.92 * cv2.contourArea(hull := cv2.convexHull(patch)):
        return None
    inside = cv2.erode(cv2.fillConvexPoly(np.zeros_like(is_fill), hull, 255), np.ones((5, 5), np.uint8))
    crop[inside == 0] = fill
    x, y, ink_width, ink_height = cv2.boundingRect(cv2.subtract(inside, is_fill))
    corners = _corners(hull, area)
    is_round = len(corners) > 6 and abs(area / np.ptp(hull, axis=0).prod() - np.pi / 4) < 0.025
    ink = (x, y, x + ink_width, y + ink_height) if ink_height > 6 else None
    return _Tracing(crop, np.array((x0, y0)), step, corners, is_round, ink) if len(corners) > 2 else None


def _tag(blob: FoundBlob, tracing: _Tracing, frame: Frame, recognise: Recogniser, circles: Array) -> TextLine | None:
    """The line of text that is all the ink in a shape. ``circles`` are the sizes of the diagram's ellipses."""
    if not tracing.ink:
        return None
    width, height = geometry.size(tracing.ink)
    if is_turned := height > max(1.8 * width, _TALLEST_LETTER / (tracing.step * frame.scale[1])):
        height = width
    line = recognise(tracing.pixels, geometry.corners(geometry.grown(tracing.ink, 0.3 * height)))
    if set(line.text) <= _ICON_LIKE_CHARACTERS:
        # A sign fills its shape, and a letter does not. A lone bar or ring shares its score with its look-alikes.
        is_small = height * tracing.step * frame.scale[1] < min(_TALLEST_LETTER, 0.55 * min(geometry.size(blob.box)))
        # The detector takes an O in a circle for an icon, but its neighbours show what it is.
        is_shape = blob.kind == "shape" or (np.abs(circles / geometry.size(blob.box) - 1).max(1) < 0.12).sum() > 1
        is_text = is_small and not is_turned and is_shape and blob.shape != "diamond"
        is_text = is_text and line.score > (0.3 if line.text in BARS | RINGS else 0.9)
    elif len(line.text) > _LONGEST_TAG:
        is_text = blob.kind == "shape" and line.score > 0.95 and any(map(str.isalpha, line.text))
    else:
        is_text = line.text.isascii() and line.text.isalnum() and line.score >= 0.9
    quad = frame.from_picture(tracing.to_picture(geometry.inset(line.quad, 0.2 * height)))
    return replace(line, quad=quad) if is_text else None


def _is_the_shape_itself(line: TextLine, blob: FoundBlob) -> bool:
    return line.text in RINGS and min(line.size) > 0.6 * min(geometry.size(blob.box))


def _as_shape(blob: FoundBlob, tracing: _Tracing, frame: Frame) -> FoundBlob:
    corners = tracing.to_picture(tracing.corners)
    stretched = blob.box[:2] + (corners - corners.min(0)) / np.ptp(corners, axis=0) * geometry.size(blob.box)
    coverage = cv2.contourArea(stretched.astype(np.float32)) / geometry.area(blob.box)
    if tracing.is_round:
        shape = "ellipse"
    elif len(corners) == 4 and coverage > 0.9 and blob.shape != "rounded":
        shape = "rectangle"
    elif len(corners) in (3, 5) and coverage < 0.8:
        shape = "other"
    elif len(corners) == 6 and blob.shape in ("other", "ellipse"):
        shape = "hexagon"
    elif (shape := blob.shape) in ("rectangle", "rounded"):
        return blob
    likeness = max(blob.likeness), min(blob.likeness)
    return replace(blob, outline=stretched, kind="shape", shape=shape, likeness=likeness)


def with_flat_shapes(
    pixels: Array, frame: Frame, recognise: Recogniser, blobs: list[FoundBlob], lines: list[TextLine]
) -> tuple[list[FoundBlob], list[TextLine]]:
    """The blobs with exact outlines where they have them, and the lines with the tags in those blobs."""
    nearby, refined, tags, replaced = BoxIndex([line.box for line in lines]), [], [], set[TextLine]()
    circles = np.reshape([geometry.size(blob.box) for blob in blobs if blob.shape == "ellipse"], (-1, 2))
    for blob in blobs:
        near = (lines[index] for index in nearby.near(blob.box, 0))
        held = [line for line in near if geometry.share_inside(line.box, blob.box) > 0.5]
        # A short line that fills the blob is OCR taking the shape itself for a character.
        is_named = any(geometry.area(line.box) < 0.25 * geometry.area(blob.box) for line in held)
        is_named = is_named or sum(len(line.text) for line in held) > _LONGEST_TAG
        width, height = geometry.size(blob.box)
        is_tall = height > 1.5 * width  # its name may be turned, and the text finder often has only a part of that
        is_wide_box = width > 1.5 * height and blob.shape in ("rectangle", "rounded")
        is_settled = blob.kind == "container" or (is_named and is_wide_box)
        tracing = None if is_settled else _traced(pixels, geometry.bounds(frame.to_picture(geometry.corners(blob.box))))
        tag = _tag(blob, tracing, frame, recognise, circles) if tracing and (is_tall or not is_named) else None
        if tag and (not is_named or len(tag.text) > sum(len(line.text) for line in held)):
            tags.append(tag)
            replaced.update(held)
            is_named = True
        replaced.update(line for line in held if _is_the_shape_itself(line, blob))
        refined.append(_as_shape(blob, tracing, frame) if tracing and (is_named or blob.kind == "shape") else blob)
    return refined, [line for line in lines if line not in replaced] + tags
