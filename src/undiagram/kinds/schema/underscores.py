"""Restores the underscores of a row. They lie at the rim of a line of text or outside it, so OCR often misses them."""

import re
from dataclasses import replace

import cv2
import numpy as np

from undiagram import geometry
from undiagram.drawing.parts import TextLine
from undiagram.geometry import Array, Box
from undiagram.kinds.contrast import window
from undiagram.kinds.evidence import Pixels

_FAINTEST = 40  # of 255
# In heights of the line.
_BEFORE, _BELOW = 1.4, 0.3
_SHORTEST, _LONGEST = 0.3, 1.3
_MARGINS = geometry.corners((-0.2, 0, 0.2, 0.3))  # of a second reading
_TWO = 1.5  # letters; what is longer is two underscores


def _strokes(contrast: Array, height: float) -> list[tuple[int, int]]:
    """The start and stop of each level stroke below the baseline that has no letter above it."""
    is_ink = contrast > _FAINTEST
    counts = is_ink[: round(height)].sum(1)
    baseline = int(np.flatnonzero(counts >= 0.5 * counts.max())[-1])
    has_a_letter = contrast[max(0, baseline - round(0.6 * height)) : baseline].max(0, initial=0) > 0.7 * _FAINTEST
    is_low = is_ink[baseline + 1 : baseline + 2 + round(_BELOW * height)] & ~has_a_letter
    if not is_low.any():
        return []
    level = cv2.erode(is_low.view(np.uint8), np.ones((1, 3), np.uint8)).any(0)
    starts, stops = np.flatnonzero(np.diff(level, prepend=False, append=False)).reshape(-1, 2).T
    return [(a - 1, b + 1) for a, b in zip(starts, stops, strict=True) if _SHORTEST < (b - a + 2) / height < _LONGEST]


def with_underscores(pixels: Pixels, line: TextLine, table: Box) -> TextLine:
    (x0, y0, x1, y1), (width, height) = line.box, line.size
    rows, columns = window((max(x0 - _BEFORE * height, min(x0, table[0] + 2)), y0, x1, y1 + _BELOW * height))
    if width < 1.5 * height or not (crop := pixels.frame.pixels[rows, columns]).size:
        return line
    contrast = np.abs(crop - np.median(crop.reshape(-1, 3)[::3], axis=0)).max(-1)
    start = max(0, round(x0) - columns.start)
    contrast[(contrast[:, start:] > _FAINTEST).mean(1) > 0.9] = 0  # dividers
    strokes = _strokes(contrast, height)
    inner = [stroke for stroke in strokes if stroke[1] > start + 0.5 * height]
    if len(inner) > len(re.findall("_+", line.text.lstrip("_"))):
        again = pixels.recognise(geometry.corners(line.box) + _MARGINS * height)
        is_same = re.sub("[ _]", "", again.text) == re.sub("[ _]", "", line.text)
        line = replace(line, text=again.text) if is_same and again.text.count("_") > line.text.count("_") else line
    before = [b - a for a, b in strokes if abs(b - start) < 0.5 * height]
    if before and line.text.lstrip("_ ")[:1].isalpha():
        count = 1 + (before[0] > _TWO * width / len(line.text))
        return replace(line, text="_" * count + line.text.lstrip("_ "))
    return line
