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
_WORD_GAP, _LAST_ICON = 0.12, 5  # ems
_MARGINS = geometry.corners((-0.2, -0.05, 0.15, 0.05))  # in heights of the line
_SURE = 0.99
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


def _stop_of_colour(differences: Array, text_colour: Array, words: int, em: float) -> int:
    """Of the solid patches at the start that have another colour than the text, which surely runs from ``words``."""
    # Blurring evens out the coloured fringes of letters on a screenshot.
    blurred, direction = cv2.blur(differences, (4, 4)), text_colour / max(np.linalg.norm(text_colour), 1)
    otherness = np.linalg.norm(blurred - (blurred @ direction)[..., None] * direction, axis=-1)
    usual = otherness[len(otherness) // 3 : -len(otherness) // 3, words:].max()
    is_other = otherness[:, : min(words, round(_LAST_ICON * em))] > max(_OTHER_HUE, 2 * usual)
    if not is_other.any():
        return 0
    x, y, width, height = cv2.connectedComponentsWithStats(is_other.astype(np.uint8))[2][1:, :4].T
    is_in_line = np.abs(2 * y + height - len(is_other)) < em
    is_an_icon = is_in_line & (np.minimum(width, height) > 0.4 * em) & (np.maximum(width, height) < 1.8 * em)
    return int((x + width)[is_an_icon & (x + width < is_other.shape[1])].max(initial=0))


def _start_of_text(pixels: Array, strip: Box, text: Box, em: float) -> tuple[float, float] | None:
    """Where the icons stop, and where the ink after them starts."""
    x0, y0, x1, y1 = np.maximum(np.round(strip), 0).astype(int)
    if not (crop := pixels[y0:y1, x0:x1]).size:
        return None
    differences = crop - np.median(crop.reshape(-1, 3)[::3], axis=0)
    is_ink = np.abs(differences).max(-1) > _FAINTEST
    is_ink[is_ink.mean(1) > 0.9] = is_ink[:, is_ink.mean(0) > 0.95] = False  # dividers
    words = max(0, round(text[0] + text[2]) // 2 - x0)
    if not len(letters := differences[:, words:][is_ink[:, words:]]):
        return None
    text_hue, stop = _hue(letters), _stop_of_colour(differences, letters.mean(0), words, em)
    # An icon is followed by a gap, and a word in another colour is thinner or longer.
    gaps = np.flatnonzero(~is_ink[len(is_ink) // 4 : -len(is_ink) // 4, max(0, stop - 1) : stop + 4].any(0))
    stop = stop and len(gaps) and stop - 1 + int(gaps[0])
    is_ink[:, :stop] = False
    outlines, _ = cv2.findContours(is_ink.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    for outline in sorted(outlines, key=lambda outline: outline[..., 0].min()):
        x, y, width, height = cv2.boundingRect(outline)
        is_in_line = y0 + y + height > text[1] + 0.25 * em and y0 + y < text[3] - 0.25 * em
        if x + width <= stop + 1 or not is_in_line or width * height < 4:
            continue
        is_apart = not is_ink[y : y + height, x + width + 1 : x + width + 1 + round(_WORD_GAP * em)].any()
        is_apart |= 1.2 * em < min(width, height) and width < 1.1 * height  # a round badge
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
    holds_an_icon = first.box[0] < stop - 0.2 * em or (first is not row[0] and first.box[0] < stop)
    lacks_a_sign = start < first.box[0] - 0.15 * em or (first.text.startswith("t") and first.score < _SURE)  # a plus
    if not (holds_an_icon or lacks_a_sign) or start >= first.box[2]:
        return [first, *rest]
    box = (start, *first.box[1:])
    again = pixels.recognise(geometry.corners(box) + _MARGINS * first.size[1])
    if again.text == first.text.replace("_", " "):  # the tighter quad cut off the underscores
        again = first
    is_better = again.score > 0.7 and (holds_an_icon or again.text.startswith(_SIGNS))
    return [replace(again, quad=geometry.corners(box)) if is_better else first, *rest]
