"""The ink between the tables of a picture, without the letters that stand free."""

from dataclasses import dataclass

import cv2
import numpy as np

from undiagram import geometry
from undiagram.geometry import Array, Box

# Distances are in pixels of a frame, where a line of text is about 15 high.
_COARSE = 4  # the background is found at this fraction of the size
_FAINTEST, _SURELY_INK = 18, 48  # of 255
_BORDER, _WIDEST_SHADOW = 3, 10
_LARGEST_HOLE = 30  # of a hollow marker
_AROUND_TEXT = 6  # a label hides this much more of its line


@dataclass(frozen=True)
class Ink:
    contrast: Array  # with the background
    is_ink: Array  # hollow markers are filled in, so that a line runs through them
    is_a_letter: Array
    is_text: Array  # in or near a label
    walls: list[Box]  # each table with its border and its shadow


def window(box: Box) -> tuple[slice, slice]:
    x0, y0, x1, y1 = (max(0, round(side)) for side in box)
    return slice(y0, y1), slice(x0, x1)


def at(values: Array, points: Array) -> Array:
    columns, rows = (np.clip(points[..., axis].astype(int), 0, values.shape[1 - axis] - 1) for axis in (0, 1))
    sampled: Array = values[rows, columns]
    return sampled


def _mask(shape: tuple[int, ...], boxes: list[Box], margin: float) -> Array:
    mask = np.zeros(shape[:2], bool)
    for box in boxes:
        mask[window(geometry.grown(box, margin))] = True
    return mask


def _contrast(pixels: Array, is_table: Array) -> Array:
    """Each table first takes the colour around it, which keeps it out of the median."""
    small, is_covered = pixels[::_COARSE, ::_COARSE].copy(), is_table[::_COARSE, ::_COARSE]
    if not is_covered.all():
        clear = cv2.erode((~is_covered).view(np.uint8), np.ones((5, 5), np.uint8)).view(bool)
        weights = cv2.blur(clear.astype(np.float32), (15, 15))[..., None]
        around = cv2.blur(cv2.medianBlur(small, 5) * clear[..., None].astype(np.float32), (15, 15))
        usual = np.median(small[~is_covered][::5], axis=0)
        small[is_covered] = ((around + 1e-3 * usual) / (weights + 1e-3))[is_covered]
    background = cv2.resize(cv2.medianBlur(small, 11), pixels.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    red, green, blue = cv2.split(cv2.absdiff(pixels, background))
    return np.asarray(cv2.max(cv2.max(red, green), blue))


def _wall(is_ink: Array, box: Box) -> Box:
    sides = [round(side) for side in geometry.grown(box, _BORDER - 1)]
    rows, columns = window(box)
    for side, step in enumerate((-1, -1, 1, 1)):
        strips = is_ink[:, columns] if side % 2 else is_ink[rows].T
        places = np.clip(sides[side] + step * np.arange(_WIDEST_SHADOW) - (step < 0), 0, len(strips) - 1)
        is_full = strips[places].sum(1) > 0.55 * strips.shape[1]
        is_full[0] |= is_full[1]
        sides[side] += step * (1 + int(is_full.argmin()))
    return sides[0], sides[1], sides[2], sides[3]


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
    contrast = _contrast(pixels, is_table := _mask(pixels.shape, tables, _BORDER))
    # The grid of an editor is far fainter than the lines on it.
    marked = contrast[(contrast > _FAINTEST) & ~is_table]
    least = np.clip(0.25 * np.quantile(marked, 0.95), _FAINTEST, _SURELY_INK) if marked.size else _FAINTEST
    is_ink = contrast > least
    walls = [_wall(is_ink, box) for box in tables]
    is_wall = _mask(pixels.shape, walls, 0)
    is_a_letter = _letters(is_ink := is_ink & ~is_wall, _mask(pixels.shape, texts, 3), is_wall)
    is_ink &= ~is_a_letter
    contrast[cv2.dilate(is_a_letter.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool) & ~is_ink] = 0
    is_ink |= _holes(is_ink | is_wall)
    return Ink(contrast, is_ink, is_a_letter, _mask(pixels.shape, texts, _AROUND_TEXT), walls)
