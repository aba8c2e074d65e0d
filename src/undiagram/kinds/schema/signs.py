"""Tells a marker from the exact outlines and strokes that draw it."""

from collections.abc import Sequence

import cv2
import numpy as np
import shapely

from undiagram import geometry
from undiagram.diagram.relationships import LinkEnd
from undiagram.drawing.marks import mark_of
from undiagram.drawing.parts import FoundBlob, Stroke
from undiagram.geometry import Array

Sign = FoundBlob | Stroke
_RIGHT = np.array([1.0, 0.0])
_THIN = 0.26
_PARALLEL, _ACROSS = 0.97, 0.4  # cosines


def points_of(sign: Sign) -> Array:
    return sign.path if isinstance(sign, Stroke) else np.vstack([sign.outline, sign.outline[:1]])


def _is_hollow(sign: Sign, background: str) -> bool:
    if isinstance(sign, Stroke):  # barbs are open, so only one that returns to its start
        return bool(np.hypot(*sign.path[0] - sign.path[-1]) < 0.05 * sign.length)
    return sign.fill in (None, background) or sign.border not in (None, sign.fill) and _is_pale(sign.fill)


def _is_pale(colour: str | None) -> bool:
    return not colour or min(bytes.fromhex(colour[1:])) > 150


def _direction_if_thin(points: Array) -> Array | None:
    """Of a straight stroke or a narrow rectangle."""
    frame = cv2.boxPoints(cv2.minAreaRect(points.astype(np.float32)))
    short, long = sorted(np.diff(frame[:3], axis=0), key=lambda side: float(np.hypot(*side)))
    if not long.any():
        return _RIGHT
    return geometry.unit(long) if np.hypot(*short) < _THIN * np.hypot(*long) else None


def _is_a_ring(points: Array) -> bool:
    radii = geometry.lengths(
        geometry.resampled(points, geometry.length(points) / 24) - geometry.centre(geometry.bounds(points))
    )
    return bool(radii.min() > 0.85 * radii.max())


def end_drawn_by(signs: Sequence[Sign], tip: Array, outward: Array, background: str) -> LinkEnd:
    """``tip`` is on the table's border. Half of some crow's feet lies hidden beyond it."""
    axes, has_ring, has_bar = np.stack([outward, geometry.perpendicular(outward)], 1), False, False
    rest: dict[Sign, Array] = {}
    for sign in signs:
        points = (points_of(sign) - tip) @ axes
        length, along = np.ptp(points[:, 0]), _direction_if_thin(points)
        if along is not None and abs(along[0]) > _PARALLEL:  # a piece of the line itself
            continue
        if along is not None and abs(along[0]) < _ACROSS:
            has_bar = True
        elif _is_a_ring(points) and _is_hollow(sign, background):
            has_ring = True
        elif points[:, 0].max() > 0.3 * length and points[:, 0].min() < 0:
            rest[sign] = shapely.get_coordinates(shapely.clip_by_rect(shapely.LineString(points), -1e9, -1e9, 0, 1e9))
        else:
            rest[sign] = points
    if not rest:
        return (
            LinkEnd(marker="one", is_optional=has_ring) if has_bar else LinkEnd(marker="other" if has_ring else "none")
        )
    if mark_of(points := np.vstack(list(rest.values())), -_RIGHT) == "arrow":  # a head that points away
        return LinkEnd(marker="many", is_optional=has_ring)
    mark, is_hollow = mark_of(points, _RIGHT), any(_is_hollow(sign, background) for sign in rest)
    is_hollow &= not any(isinstance(sign, FoundBlob) and not _is_hollow(sign, background) for sign in rest)
    if mark == "arrow":
        return LinkEnd(marker="triangle" if is_hollow else "arrow")
    if mark == "diamond":
        return LinkEnd(marker="diamond" if is_hollow else "filled-diamond")
    return LinkEnd(marker="other")
