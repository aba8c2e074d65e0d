"""Lines of text: the OCR engine's, corrected by what the detector sees."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from undiagram.detection import channels, geometry
from undiagram.detection.channels import STRIDE
from undiagram.detection.found import Line
from undiagram.detection.geometry import Array
from undiagram.detection.maps import Maps

_MARGIN = 0.12  # of an OCR quad's height, on every side of the text
_STEP = 2.0


def _without_margin(quad: Array) -> Array:
    along, down = geometry.unit(quad[1] - quad[0]), geometry.unit(quad[3] - quad[0])
    inwards = np.array([along + down, down - along, -along - down, along - down])
    tight: Array = quad + inwards * _MARGIN * min(geometry.quad_size(quad))
    return tight


def _text_along(maps: Maps, quad: Array) -> Array:
    """How surely there is text at each step from the start of a line to its end."""
    shares = np.linspace(0, 1, max(2, round(geometry.quad_size(quad)[0] / _STEP)))[:, None]
    depths = np.array([0.3, 0.5, 0.7])[:, None, None]
    points = quad[0] + shares * (quad[1] - quad[0]) + depths * (quad[3] - quad[0])
    belief: Array = maps.values[channels.TEXT_LINE][maps.cells(points)].max(0)
    return belief


def _split(maps: Maps, quad: Array) -> list[Array]:
    """Cut a quad where it spans two texts, or a text and an icon."""
    width, height = geometry.quad_size(quad)
    if width < 2 * height or height > 24:
        return [quad]
    belief = _text_along(maps, quad)
    starts, stops = np.flatnonzero(np.diff(belief > 0.2, prepend=False, append=False)).reshape(-1, 2).T
    if not len(starts) or belief.mean() < 0.4:
        return [quad]
    apart = (starts[1:] - stops[:-1]) * _STEP >= 6
    starts, stops = starts[np.append(True, apart)], stops[np.append(apart, True)]
    pieces = []
    for start, stop in zip(starts * _STEP, (len(belief) - stops) * _STEP, strict=True):
        before, after = (cut - 3 if cut > 0.7 * height else 0 for cut in (start, stop))
        pieces.append(quad + np.outer([before, -after, -after, before], geometry.unit(quad[1] - quad[0])))
    return pieces


def _overlooked(maps: Maps, quads: list[Array]) -> list[Array]:
    """Quads around text that only the detector saw: mostly single letters."""
    belief = maps.values[channels.TEXT_LINE]
    taken = np.zeros(belief.shape, np.uint8)
    for quad in quads:
        cv2.fillConvexPoly(taken, np.round(quad / STRIDE - 0.5).astype(np.int32), 1)
    count, labels, stats, _ = cv2.connectedComponentsWithStats((belief > 0.45).astype(np.uint8), connectivity=4)
    overlaps = np.bincount(labels.ravel(), taken.ravel(), count)
    return [
        geometry.corners(geometry.grown((x * STRIDE, y * STRIDE, (x + width) * STRIDE, (y + height) * STRIDE), 4))
        for (x, y, width, height, cells), overlap in zip(stats[1:], overlaps[1:], strict=True)
        if cells >= 2 and overlap < 0.2 * cells
    ]


def _is_text(maps: Maps, line: Line) -> bool:
    """Icons and arrowheads read as a character or two, so short readings need the detector's support."""
    letters = sum(character.isalnum() for character in line.text)
    if letters > 2:
        return line.score > 0.6
    return bool(line.text) and line.score > 0.5 and _text_along(maps, line.quad).mean() > (0.2 if letters else 0.4)


def read_lines(maps: Maps, quads: list[Array], read: Callable[[Array], Line]) -> list[Line]:
    lines = [read(piece) for quad in quads for piece in _split(maps, quad)]
    lines += [
        line for line in map(read, _overlooked(maps, quads)) if line.score > 0.8 and any(map(str.isalnum, line.text))
    ]
    lines = [replace(line, quad=_without_margin(line.quad)) for line in lines]
    return [line for line in lines if _is_text(maps, line)]
