"""Reads the multiplicities beside the ends of lines. The search for lines of text misses many, such as a lone star."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.drawing.parts import TextLine
from undiagram.geometry import Array, Box
from undiagram.kinds.evidence import Pixels
from undiagram.kinds.schema.ink import Ink
from undiagram.kinds.schema.labels import as_multiplicity

# In pixels of a frame.
_REACH = 34
_LOWEST, _HIGHEST, _WIDEST = 4, 21, 60


def _words(ink: Ink, paths: list[Array]) -> Iterator[Box]:
    """Ink that touches no line."""
    lines = cv2.polylines(np.zeros_like(ink.contrast), [path.astype(np.int32) for path in paths], False, 1, 3)
    count, labels = cv2.connectedComponents((ink.is_ink | ink.is_a_letter).view(np.uint8))
    is_free = np.bincount(labels[lines > 0], minlength=count) == 0
    is_free[0] = False
    joined = cv2.dilate(is_free[labels].view(np.uint8), np.ones((7, 7), np.uint8))
    for x, y, width, height, _ in cv2.connectedComponentsWithStats(joined)[2][1:].tolist():
        if _LOWEST <= height - 6 <= _HIGHEST and 2 <= width - 6 <= _WIDEST:
            yield x + 3, y + 3, x + width - 3, y + height - 3


def multiplicities_beside(pixels: Pixels, ink: Ink, paths: list[Array]) -> list[TextLine]:
    tips, found = BoxIndex([geometry.spot(tip) for path in paths for tip in path[[0, -1]]]), []
    for box in _words(ink, paths):
        if tips.near(box, _REACH):
            (x, y), (width, height) = geometry.centre(box), geometry.size(box)
            line = pixels.recognise(geometry.corners(geometry.around(x, y, max(width + 6, 14), max(height + 5, 15))))
            if line.score > 0.6 and as_multiplicity(line.text):
                found.append(replace(line, quad=geometry.corners(box)))
    return found
