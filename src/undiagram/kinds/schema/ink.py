"""The ink between the tables of a picture, without the letters that stand free."""

from dataclasses import dataclass

import cv2
import numpy as np

from undiagram.geometry import Array, Box
from undiagram.kinds.contrast import BORDER, contrast_of, mask_of, wall_of

# Distances are in pixels of a frame, where a line of text is about 15 high.
_FAINTEST, _SURELY_INK = 18, 48  # of 255
_LARGEST_HOLE = 30  # of a hollow marker
_AROUND_TEXT = 6  # a label hides this much more of its line


@dataclass(frozen=True)
class Ink:
    contrast: Array  # with the background
    is_ink: Array  # hollow markers are filled in, so that a line runs through them
    is_a_letter: Array
    is_text: Array  # in or near a label
    walls: list[Box]  # each table with its border and its shadow


def _letters(is_ink: Array, is_text: Array, is_wall: Array) -> Array:
    """A short line or a marker may lie wholly in a label's box, but it touches a table."""
    count, labels = cv2.connectedComponents(is_ink.view(np.uint8))
    is_touching = cv2.dilate(is_wall.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool)
    is_a_letter = np.bincount(labels[is_ink & (is_touching | ~is_text)], minlength=count) == 0
    letters: Array = is_a_letter[labels] & is_ink
    return letters


def _holes(is_closed: Array) -> Array:
    _, labels, stats, _ = cv2.connectedComponentsWithStats((~is_closed).view(np.uint8), connectivity=4)
    is_small = (stats[:, 2:4].max(1) < _LARGEST_HOLE) & (stats[:, 4] < 0.4 * _LARGEST_HOLE**2)
    is_small[0] = False
    holes: Array = is_small[labels]
    return holes


def ink_between(pixels: Array, tables: list[Box], texts: list[Box]) -> Ink:
    contrast = contrast_of(pixels, is_table := mask_of(pixels.shape, tables, BORDER))
    # The grid of an editor is far fainter than the lines on it.
    marked = contrast[(contrast > _FAINTEST) & ~is_table]
    least = np.clip(0.25 * np.quantile(marked, 0.95), _FAINTEST, _SURELY_INK) if marked.size else _FAINTEST
    is_ink = contrast > least
    walls = [wall_of(is_ink, box) for box in tables]
    is_wall = mask_of(pixels.shape, walls, 0)
    is_a_letter = _letters(is_ink := is_ink & ~is_wall, mask_of(pixels.shape, texts, 3), is_wall)
    is_ink &= ~is_a_letter
    contrast[cv2.dilate(is_a_letter.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool) & ~is_ink] = 0
    is_ink |= _holes(is_ink | is_wall)
    return Ink(contrast, is_ink, is_a_letter, mask_of(pixels.shape, texts, _AROUND_TEXT), walls)
