"""The horizontal and vertical lines of a drawing."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from undiagram import geometry
from undiagram.drawing.drawing import Drawing
from undiagram.drawing.parts import Stroke
from undiagram.geometry import Array

MOST_SLOPE, MOST_SLANT = 0.03, 0.35


@dataclass(frozen=True)
class StraightLines:
    """Each path has two points, and runs to the right or down. The edge of a filled area has no width."""

    horizontal: list[Stroke]
    vertical: list[Stroke]
    slanted: list[Stroke] = field(default_factory=list)  # a little off the horizontal


def _runs_along(path: Array, axis: int, shortest: float, slopes: tuple[float, float]) -> Iterator[Array]:
    along, across = np.abs(np.diff(path, axis=0)).T[[axis, 1 - axis]]
    is_along = (slopes[0] * along <= across) & (across <= slopes[1] * along)
    for start, stop in np.flatnonzero(np.diff(is_along, prepend=False, append=False)).reshape(-1, 2):
        run = path[start : stop + 1]
        if np.ptp(run[:, axis]) >= shortest:
            yield run[[run[:, axis].argmin(), run[:, axis].argmax()]]


def _steadied(stroke: Stroke, shortest: float) -> Stroke:
    """A line in a hand-drawn style wavers about the straight one between its ends."""
    start, stop = stroke.path[[0, -1]]
    aside = (stroke.path - start) @ geometry.perpendicular(geometry.unit(stop - start))
    is_straight = np.abs(aside).max() < 0.25 * shortest and stroke.length < 1.2 * np.hypot(*stop - start)
    return replace(stroke, path=stroke.path[[0, -1]]) if is_straight and len(stroke.path) > 2 else stroke


def stated_straight_lines(drawing: Drawing, shortest: float) -> StraightLines:
    """The straight parts of a file's strokes and outlines."""
    paths = [_steadied(stroke, shortest) for stroke in drawing.strokes if stroke.length >= shortest]
    for blob in drawing.blobs:
        width, height = geometry.size(blob.box)
        if blob.kind == "picture" or max(width, height) < shortest:
            continue
        if min(width, height) < 0.2 * shortest:  # a line drawn as a thin rectangle
            x, y = geometry.centre(blob.box)
            extent = (width, 0.0) if width > height else (0.0, height)
            paths.append(Stroke(path=np.reshape(geometry.around(x, y, *extent), (2, 2)), width=min(width, height)))
        else:
            ring = np.roll(blob.outline, -int(blob.outline.sum(1).argmin()), axis=0)  # from a corner
            paths.append(Stroke(path=np.vstack([ring, ring[:1]]), width=float(bool(blob.border))))
    horizontal, vertical, slanted = (
        [
            Stroke(path=run, width=whole.width, color=whole.color, dashed=whole.dashed)
            for whole in paths
            for run in _runs_along(whole.path, axis, shortest, slopes)
        ]
        for axis, slopes in ((0, (0.0, MOST_SLOPE)), (1, (0.0, MOST_SLOPE)), (0, (MOST_SLOPE, MOST_SLANT)))
    )
    return StraightLines(horizontal, vertical, slanted)
