"""The colours of constituents, read from the picture as it was given."""

import cv2
import numpy as np

from undiagram import geometry
from undiagram.geometry import Array
from undiagram.medians import median

_GRID = np.stack(np.meshgrid(*[np.linspace(0.04, 0.96, 13)] * 2), -1).reshape(-1, 2)
_ALONG, _ACROSS = np.linspace(0.1, 0.9, 24), np.linspace(-1, 1, 41)[:, None]


def as_hex(colour: Array) -> str:
    return "#" + bytes(np.round(colour).astype(np.uint8)).hex()


def _at(pixels: Array, points: Array) -> Array:
    x, y = (np.minimum(np.maximum(points[..., axis], 0), pixels.shape[1 - axis] - 1).astype(int) for axis in (0, 1))
    colours: Array = pixels[y, x].astype(float)
    return colours


def fill_colour(pixels: Array, outline: Array, background: Array | None) -> str:
    """The median colour inside an outline, leaving out ``background`` where it shows between a picture's parts."""
    points = outline.min(0) + _GRID * np.ptp(outline, axis=0)
    contour = outline.astype(np.float32)
    inside = [cv2.pointPolygonTest(contour, point, False) > 0 for point in points.tolist()]
    colours = _at(pixels, points[inside] if any(inside) else points)
    if background is not None and (is_ink := np.abs(colours - background).max(1) > 24).any():
        colours = colours[is_ink]
    return as_hex(median(colours))


def line_colour(pixels: Array, path: Array, reach: float) -> str:
    """The colour that stands out most from the background across a line, where it is best inked."""
    points = geometry.points_at(path, _ALONG * geometry.length(path))
    across = geometry.normals(points)
    sections = _at(pixels, points[:, None] + across[:, None] * (reach * _ACROSS))
    contrast = np.abs(sections - median(sections[:, [0, -1]].reshape(-1, 3))).sum(-1)
    inks = sections[np.arange(len(points)), contrast.argmax(1)]
    return as_hex(median(inks[contrast.max(1) >= median(contrast.max(1))]))
