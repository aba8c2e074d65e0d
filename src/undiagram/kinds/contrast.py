"""What stands out from the background between a picture's nodes."""

import cv2
import numpy as np

from undiagram import geometry
from undiagram.geometry import Array, Box

# Distances are in pixels of a frame.
_COARSE = 4  # the background is found at this fraction of the size
BORDER, _WIDEST_SHADOW = 3, 10


def window(box: Box) -> tuple[slice, slice]:
    x0, y0, x1, y1 = (max(0, round(side)) for side in box)
    return slice(y0, y1), slice(x0, x1)


def at(values: Array, points: Array) -> Array:
    columns, rows = (np.clip(points[..., axis].astype(int), 0, values.shape[1 - axis] - 1) for axis in (0, 1))
    sampled: Array = values[rows, columns]
    return sampled


def mask_of(shape: tuple[int, ...], boxes: list[Box], margin: float) -> Array:
    mask = np.zeros(shape[:2], bool)
    for box in boxes:
        mask[window(geometry.grown(box, margin))] = True
    return mask


def contrast_of(pixels: Array, is_node: Array) -> Array:
    """With the background. Each node first takes the colour around it, which keeps it out of the median."""
    small, is_covered = pixels[::_COARSE, ::_COARSE].copy(), is_node[::_COARSE, ::_COARSE]
    if not is_covered.all():
        clear = cv2.erode((~is_covered).view(np.uint8), np.ones((5, 5), np.uint8)).view(bool)
        weights = cv2.blur(clear.astype(np.float32), (15, 15))[..., None]
        around = cv2.blur(cv2.medianBlur(small, 5) * clear[..., None].astype(np.float32), (15, 15))
        usual = np.median(small[~is_covered][::5], axis=0)
        small[is_covered] = ((around + 1e-3 * usual) / (weights + 1e-3))[is_covered]
    background = cv2.resize(cv2.medianBlur(small, 11), pixels.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    red, green, blue = cv2.split(cv2.absdiff(pixels, background))
    return np.asarray(cv2.max(cv2.max(red, green), blue))


def wall_of(is_ink: Array, box: Box) -> Box:
    """The box with its border and its shadow."""
    sides = [round(side) for side in geometry.grown(box, BORDER - 1)]
    rows, columns = window(box)
    for side, step in enumerate((-1, -1, 1, 1)):
        strips = is_ink[:, columns] if side % 2 else is_ink[rows].T
        places = np.clip(sides[side] + step * np.arange(_WIDEST_SHADOW) - (step < 0), 0, len(strips) - 1)
        is_full = strips[places].sum(1) > 0.55 * strips.shape[1]
        is_full[0] |= is_full[1]
        sides[side] += step * (1 + int(is_full.argmin()))
    return sides[0], sides[1], sides[2], sides[3]
