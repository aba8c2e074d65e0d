"""The projection that makes the sides of a sheet and of its boxes level and upright."""

import cv2
import numpy as np
import shapely

from undiagram import geometry
from undiagram.detection.photos.paper import with_long_side
from undiagram.diagram.projection import projected
from undiagram.geometry import Array

_SIDE = 1000
_SHORTEST, _EDGE = 0.015, 0.012  # of the longer side
_TOLERANCES = np.radians([8, 3, 1.5])  # of the fit's rounds
_LEAST_SUPPORT = 0.45  # of the length of all segments
_LEAST_GAIN = np.radians(0.7)  # resampling blurs, so a smaller slant is left alone
# Rotation, shear, and the two terms of perspective, where the longer side is 1.
_LIMITS = np.array([1.0, 0.35, 0.6, 0.6])
_STIFFNESS = np.array([0, 0.015, 0.015, 0.015])


def slants(segments: Array) -> Array:
    """The angle from each segment, of shape (N, 2, 2), to the nearer axis."""
    x, y = (segments[:, 1] - segments[:, 0]).T
    angles: Array = (np.arctan2(y, x) + np.pi / 4) % (np.pi / 2) - np.pi / 4
    return angles


def _segments(pixels: Array) -> Array:
    grey = with_long_side(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), _SIDE)
    found = cv2.createLineSegmentDetector(cv2.LSD_REFINE_NONE).detect(grey)[0]
    segments: Array = np.reshape([] if found is None else found, (-1, 2, 2)) * (max(pixels.shape) / max(grey.shape))
    return segments


def _matrix(terms: Array) -> Array:
    angle, shear, *depth = terms
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos - shear * sin, sin + shear * cos, 0], [-sin, cos, 0], [*depth, 1]])


def _fitted(segments: Array, weights: Array) -> Array:
    from scipy.optimize import least_squares  # slow to import, and few pictures need it

    def misfit(terms: Array, trust: Array) -> Array:
        return np.append(trust * slants(projected(_matrix(terms), segments)), _STIFFNESS * terms)

    terms = np.array([np.angle(weights @ np.exp(4j * slants(segments))) / 4, 0, 0, 0])
    for tolerance in _TOLERANCES.repeat(2):  # Diagonal lines count for less in each round.
        trust = np.sqrt(weights) / (1 + (slants(projected(_matrix(terms), segments)) / tolerance) ** 2)
        terms = least_squares(misfit, terms, bounds=(-_LIMITS, _LIMITS), args=(trust,), max_nfev=6).x
    return _matrix(terms)


def levelling(pixels: Array, *, sheet: Array | None = None, text_lines: Array | None = None) -> Array | None:
    """None where the picture is level, or has too few straight lines to tell.

    Lines outside the outline of the ``sheet``, such as a desk's grain, do not count. ``text_lines`` are more segments.
    """
    height, width, side = *pixels.shape[:2], max(pixels.shape[:2])
    centring = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, side]]) / side
    segments = _segments(pixels) if text_lines is None else np.vstack([_segments(pixels), text_lines])
    if sheet is not None:
        segments = segments[shapely.dwithin(shapely.Polygon(sheet), shapely.points(segments), _EDGE * side).all(1)]
    segments = projected(centring, segments)
    lengths = geometry.lengths(segments[:, 1] - segments[:, 0])
    if (is_long := lengths > _SHORTEST).sum() < 8:
        return None
    segments, weights = segments[is_long], lengths[is_long] / lengths[is_long].sum()
    matrix = _fitted(segments, weights)
    before, after = np.abs(slants(segments)), np.abs(slants(projected(matrix, segments)))
    fits = weights * (after < _TOLERANCES[1])
    if fits.sum() < _LEAST_SUPPORT or fits @ (before - after) < _LEAST_GAIN * fits.sum():
        return None
    in_pixels: Array = np.diag([side, side, 1]) @ matrix @ centring
    return in_pixels
