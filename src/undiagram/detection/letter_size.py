"""A quick guess at the size of a picture's text, so that OCR need look no closer than it must."""

import cv2
import numpy as np

from undiagram.detection.ink import BLOCK, CLEAR, inked_blocks
from undiagram.geometry import Array

_MOST_PIXELS = 1_500_000
_MOST_SAFE_STEP = 2  # a picture that is reduced by more may lose its letters
_PATCH = 256
_LEAST_CONTRAST = 18
_MOST_COMPONENTS = 1500
_FEWEST_LETTERS = 12
_LINE_PER_LETTER = 2.4  # an OCR quad's height, over that of the smaller letters in it


def _components(ink: Array) -> Array:
    """Rows of x, y, width and height for the patches of ink that could be letters."""
    _, _, stats, _ = cv2.connectedComponentsWithStats(ink, connectivity=8)
    width, height, area = stats[1:, 2:].T
    could_be = (height >= 4) & (height < 120) & (width < 3 * height) & (area > 0.2 * width * height) & (area > 7)
    components: Array = stats[1:, :4][could_be][:_MOST_COMPONENTS].astype(np.int16)
    return components


def _in_words(components: Array) -> Array:
    """The heights of components that stand on one baseline with a neighbour on either side."""
    x, y, width, height = components.T
    first, second = np.nonzero(np.abs((y + height)[:, None] - (y + height)) <= 1 + height[:, None] // 8)
    gap, tall = x[second] - x[first] - width[first], np.maximum(height[first], height[second])
    follows = (gap >= -1) & (gap < 0.5 * tall) & (np.minimum(height[first], height[second]) > 0.6 * tall)
    follows &= first != second
    heights: Array = height[np.intersect1d(first[follows], second[follows])]
    return heights


def _letter_heights(grey: Array) -> Array:
    background = cv2.blur(grey, (13, 13))
    inks = (cv2.subtract(background, grey), cv2.subtract(grey, background))
    return np.concatenate([_in_words(_components((ink > _LEAST_CONTRAST).view(np.uint8))) for ink in inks])


def _patches(pixels: Array) -> list[Array]:
    """An even sample of the places that have ink, at full size."""
    places = np.unique(np.argwhere(inked_blocks(pixels, CLEAR)) * BLOCK // _PATCH, axis=0) * _PATCH
    step = 1 + len(places) * _PATCH**2 // _MOST_PIXELS
    return [cv2.cvtColor(pixels[y : y + _PATCH, x : x + _PATCH], cv2.COLOR_RGB2GRAY) for y, x in places[::step]]


def guessed_line_height(pixels: Array) -> float | None:
    """In the picture's pixels, or None where too few components look like letters."""
    step = int(np.ceil(np.sqrt(pixels[..., 0].size / _MOST_PIXELS)))
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    if min(grey.shape) < step:
        return None
    heights = step * _letter_heights(cv2.resize(grey, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA))
    if step > _MOST_SAFE_STEP and (patches := _patches(pixels)):
        heights = max(heights, np.concatenate(list(map(_letter_heights, patches))), key=len)
    return float(np.quantile(heights, 0.4)) * _LINE_PER_LETTER if len(heights) >= _FEWEST_LETTERS else None
