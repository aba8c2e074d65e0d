"""Reads the end of a line that was followed in a picture: its tip, its direction and its marker."""

from collections.abc import Iterator

import numpy as np

from undiagram import geometry
from undiagram.diagram.relationships import LinkEnd
from undiagram.geometry import Array, Box
from undiagram.kinds.contrast import at
from undiagram.kinds.evidence import Pixels
from undiagram.kinds.schema.ink import Ink
from undiagram.kinds.schema.lines import LineEnd
from undiagram.kinds.schema.patches import DIRECTION_REACH, MARKERS, patch_at
from undiagram.kinds.schema.tables import Table

_SURE = 0.6
_STOPS_SHORT = 7  # pixels of a frame
_SQUARE, _STRAIGHT = 0.98, 0.95  # cosines
# The odds of the markers that a kind has few of.
_RARE = {"class": {"one": 0.04, "many": 0.04, "other": 0.2}, "er": {"triangle": 0.15, "filled-diamond": 0.15}}


def _end_of(path: Array, box: Box) -> tuple[Array, Array]:
    """The tip, moved on from the wall to the table, and the direction."""
    outward, nearest = geometry.end_direction(path, DIRECTION_REACH), np.clip(path[-1], box[:2], box[2:])
    sine = max(float(geometry.unit(nearest - path[-1]) @ outward), 0.35)
    return np.clip(path[-1] + outward * np.hypot(*nearest - path[-1]) / sine, box[:2], box[2:]), outward


def _poses(path: Array, box: Box, ink: Ink) -> Iterator[tuple[Array, Array]]:
    """Where a marker's tip may be, and how it may point. Where its line turns, it may stand square on the side."""
    tip, outward = _end_of(path, box)
    stops_short = np.hypot(*path[-1] - path[-2]) > _STOPS_SHORT and not at(ink.is_ink, (path[-1] + path[-2]) / 2)
    yield (path[-2] + 2 * outward if stops_short else tip), outward
    nearest = np.clip(path[-1], box[:2], box[2:])
    square = geometry.unit(nearest - path[-1])
    turns = geometry.end_direction(path, 2 * DIRECTION_REACH) @ geometry.end_direction(path, 8) < _STRAIGHT
    if turns and square @ outward < _SQUARE:
        yield nearest, square


def chances_of(pixels: Pixels, ink: Ink, ends: list[tuple[Array, Box]], shifts: tuple[float, ...]) -> list[Array]:
    """Of each marker, for paths that run to boxes: the mean over patches that are cut a little to each side."""
    patches, owners = [], []
    for number, (path, box) in enumerate(ends):
        for tip, outward in _poses(path, box, ink):
            owners.append(number)
            for shift in shifts:
                patch = patch_at(ink.contrast, tip + shift * geometry.perpendicular(outward), outward, box)
                patches += [patch, patch[::-1]]
    chances = pixels.markers(patches)
    means = chances.reshape(len(owners), 2 * len(shifts), chances.shape[1]).mean(1)
    surest = {owners[pose]: means[pose] for pose in np.argsort(means[:, : len(MARKERS)].max(1))}
    return [surest[number] for number in range(len(ends))]


def line_end(table: Table, path: Array, chances: Array, kind: str) -> LineEnd:
    weighted = chances[: len(MARKERS)] * [_RARE[kind].get(marker, 1) for marker in MARKERS]
    marker = MARKERS[weighted.argmax()]
    shows = LinkEnd(marker=marker, is_optional=marker in ("one", "many") and bool(chances[-1] > 0.5))
    return LineEnd(table, *_end_of(path, table.box), shows, bool(weighted.max() > _SURE * weighted.sum()))
