"""Where a picture has anything drawn, so that blank paper costs no time and no resolution."""

import cv2
import numpy as np

from undiagram.geometry import Array

BLOCK = 16  # pixels
FAINT, CLEAR = 8, 40  # contrasts: of the palest ink, and of more than grain or squared paper
_MARGIN = 2  # blocks
_MOST_SHARE_KEPT = 0.4  # a picture that fills more of its page is left whole
_MOST_PIXELS = 25_000_000  # the detector's maps take 14 bytes for each
_MOST_INKED_PIXELS = 6_000_000  # tracing takes memory for these


def inked_blocks(pixels: Array, contrast: int) -> Array:
    """Whether each square of ``BLOCK`` pixels has an edge in it."""
    edges = cv2.morphologyEx(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    inked: Array = cv2.dilate(edges, np.ones((BLOCK, BLOCK), np.uint8), anchor=(0, 0))[::BLOCK, ::BLOCK] > contrast
    return inked


def without_wide_margins(pixels: Array) -> tuple[Array, Array]:
    """The part that is drawn on, and the point where it begins."""
    inked = inked_blocks(pixels, FAINT)
    around = cv2.dilate(inked.astype(np.uint8), np.ones((3, 3), np.uint8), iterations=_MARGIN)
    x, y, width, height = cv2.boundingRect(around)
    if not 0 < width * height < _MOST_SHARE_KEPT * inked.size:
        return pixels, np.zeros(2)
    return pixels[y * BLOCK : (y + height) * BLOCK, x * BLOCK : (x + width) * BLOCK], np.array([x, y]) * BLOCK


def affordable_scale(pixels: Array, scale: float) -> float:
    """``scale``, or less where the picture would then take too much memory."""
    count = pixels.shape[0] * pixels.shape[1]
    if count * scale**2 <= _MOST_INKED_PIXELS:
        return scale
    share = max(float(inked_blocks(pixels, CLEAR).mean()), _MOST_INKED_PIXELS / _MOST_PIXELS)
    return min(scale, float(np.sqrt(_MOST_INKED_PIXELS / share / count)))
