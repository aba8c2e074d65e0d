"""Tells the icons at the start of a row from its text. OCR reads some icons as letters, and misses some signs."""

from dataclasses import replace

import cv2
import numpy as np

from undiagram import geometry
from undiagram.drawing.parts import TextLine
from undiagram.geometry import Array, Box
from undiagram.kinds.evidence import Pixels

_FAINTEST = 45  # of 255
_OTHER_HUE = 22
_WORD_GAP = 0.12  # ems
_SIGNS = tuple("+-#~*_")


def _hue(differences: Array) -> Array:
    mean = differences.mean(0)
    hue: Array = mean - mean.mean()
    return hue


def _is_an_icon(outline: Array, differences: Array, text_hue: Array, em: float) -> bool:
    """A compact patch that is larger than a letter, or solid, or of another colour."""
    x, y, width, height = cv2.boundingRect(outline)
    is_compact = cv2.contourArea(outline) > 0.7 * cv2.contourArea(cv2.convexHull(outline))
    if not (is_compact and 0.3 * em < width < 2.2 * em and 0.55 < width / height < 1.6):
        return False
    patch = differences[y : y + height, x : x + width]
    is_ink = np.abs(patch).max(-1) > _FAINTEST
    return bool(min(width, height) > em or np.abs(_hue(patch[is_ink]) - text_hue).max() > _OTHER_HUE)


def _start_of_text(pixels: Array, strip: Box, text: Box, em: float) -> tuple[float, float] | None:
    """Where the icons stop, and where the ink after them starts."""
    x0, y0, x1, y1 = np.maximum(np.round(strip), 0).astype(int)
    if not (crop := pixels[y0:y1, x0:x1]).size:
        return None
    differences = crop - np.median(crop.reshape(-1, 3)[::3], axis=0)
    is_ink = np.abs(differences).max(-1) > _FAINTEST
    is_ink[is_ink.mean(1) > 0.9] = is_ink[:, is_ink.mean(0) > 0.95] = False  # dividers
    words = np.s_[:, max(0, round(text[0] + text[2]) // 2 - x0) :]
    if not is_ink[words].any():
        return None
    text_hue, stop = _hue(differences[words][is_ink[words]]), 0
    outlines, _ = cv2.findContours(is_ink.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    for outline in sorted(outlines, key=lambda outline: outline[..., 0].min()):
        x, y, width, height = cv2.boundingRect(outline)
        is_in_line = y0 + y + height > text[1] + 0.25 * em and y0 + y < text[3] - 0.25 * em
        if x + width <= stop + 1 or not is_in_line or width * height < 4:
            continue
        is_apart = not is_ink[y : y + height, x + width + 1 : x + width + 1 + round(_WORD_GAP * em)].any()
        if not (is_apart and _is_an_icon(outline, differences, text_hue, em)):
            return x0 + stop, x0 + x
        stop = x + width
    return None


def without_icons(pixels: Pixels, row: list[TextLine], table: Box, em: float) -> list[TextLine]:
    """The lines of a row, from the left. The first is read again if it starts too early or too late."""
    text = max(row, key=lambda line: line.size[0]).box
    left = max(table[0] + 3, row[0].box[0] - 2 * em)
    strip = left, max(table[1] + 2, text[1] - 0.5 * em), text[2], min(table[3] - 1, text[3] + 0.5 * em)
    if not (found := _start_of_text(pixels.frame.pixels, strip, text, em)):
        return row
    stop, start = found
    first, *rest = [line for line in row if line.box[2] > start + 0.3 * em] or row
    holds_an_icon, lacks_a_sign = first.box[0] < stop - 0.2 * em, start < first.box[0] - 0.15 * em
    if not (holds_an_icon or lacks_a_sign) or start >= first.box[2]:
        return [first, *rest]
    margin = 0.15 * first.size[1]
    box = (start, *first.box[1:])
    again = pixels.recognise(geometry.corners(geometry.grown(box, margin)))
    is_better = again.score > 0.7 and (holds_an_icon or again.text.startswith(_SIGNS))
    return [replace(again, quad=geometry.corners(box)) if is_better else first, *rest]
