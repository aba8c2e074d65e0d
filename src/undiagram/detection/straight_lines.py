"""Finds the long horizontal and vertical lines in a frame's pixels, whatever their role.

Blurring along a direction joins the dashes of a line and averages noise away. The sharp pixels then give its ends.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import filterfalse

import cv2
import numpy as np

from undiagram.drawing.parts import Stroke
from undiagram.drawing.straight import MOST_SLANT, MOST_SLOPE, StraightLines
from undiagram.geometry import Array, Box
from undiagram.medians import median

_SHORTEST = 18  # pixels of a frame, where a line of text is about 15 high
_LONGEST_DASH = 22
_WIDEST_DASH_GAP = 14
_BREAK = 5  # a gap that ends a solid line
_ACROSS = np.ones((7, 1), np.uint8)  # what is as thick as this is a filled area
_FAINTEST = 6  # of 255, after blurring
_MOST_BEND = 2.0
_TEXT_MARGIN = 5


def _contrasts(grey: Array) -> tuple[Array, Array]:
    """How much darker each pixel is than those above and below it, and how much the background changes there."""
    background = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, _ACROSS)
    return cv2.subtract(background, grey), cv2.morphologyEx(background, cv2.MORPH_GRADIENT, _ACROSS[:3])


def _crests(contrast: Array) -> Array:
    """Leaves out the fringe of a line, and JPEG's echoes of it."""
    crests: Array = (contrast >= _FAINTEST) & (contrast > cv2.dilate(contrast, _ACROSS) // 2)
    return crests


def _runs(is_on: Array) -> Array:
    """The start and stop of each."""
    return np.flatnonzero(np.diff(is_on, prepend=False, append=False)).reshape(-1, 2)


def _fitted(xs: Array, ys: Array) -> tuple[float, float] | None:
    """The slope and intercept of a nearly level line through most of the pixels."""
    if np.ptp(ys) <= 1:  # as most are
        return 0.0, ys.mean()
    span = np.ptp(xs)
    near, reach = np.ones(len(xs), bool), max(_MOST_BEND, 0.7 * len(xs) / span)
    for _ in range(2):
        x, y = xs[near].mean(), ys[near].mean()
        slope = ((xs[near] - x) @ (ys[near] - y)) / max(((xs[near] - x) ** 2).sum(), 1)
        near = np.abs(ys - y - slope * (xs - x)) <= reach
        if near.mean() < 0.5:
            return None
    if abs(slope) * span < _MOST_BEND:  # no more than a head or a corner adds
        return 0.0, y
    return (slope, y - slope * x) if abs(slope) < MOST_SLANT else None


def _pieces(runs: Array) -> list[Array]:
    """A solid line ends at any real gap, though the blur has bridged it."""
    is_solid, gaps = runs[:, 1] - runs[:, 0] > _LONGEST_DASH, runs[1:, 0] - runs[:-1, 1]
    ends = (gaps > _WIDEST_DASH_GAP) | (gaps >= _BREAK) & (is_solid[1:] | is_solid[:-1])
    return np.split(runs, np.flatnonzero(ends) + 1)


def _lines_along(xs: Array, ys: Array, grey: Array, ridge: Array, step: Array) -> Iterator[Stroke]:
    rows = np.clip(np.round(ys).astype(int) + np.arange(-2, 3)[:, None], 0, len(grey) - 1)
    ink, edge = ridge[rows, xs].sum(0), step[rows, xs].max(0)
    is_edge = median(edge) > 1.5 * ink.mean()
    if is_edge:
        is_on, width = edge > 0.5 * median(edge), 0.0
    else:
        bridged = cv2.dilate(ink[None].astype(np.float32), np.ones((1, _WIDEST_DASH_GAP + 1), np.uint8))[0]
        is_on = ink > 0.55 * median(bridged)
        if not is_on.any():
            return
        darkest, contrast = grey[rows[1:4], xs].min(0), median(ridge[rows, xs].max(0)[is_on])
        width = float(median(ink[is_on]) / contrast)
        is_on |= darkest <= median(darkest[is_on]) + 0.1 * contrast  # at a crossing or in a head it is no ridge
    for runs in _pieces(_runs(is_on)) if is_on.any() else ():
        first, last, lengths = runs[0, 0], runs[-1, 1] - 1, runs[:, 1] - runs[:, 0]
        if last - first >= _SHORTEST:
            dashed = not is_edge and len(runs) > 2 and lengths[lengths > _LONGEST_DASH].sum() < 0.5 * (last - first)
            path = np.array([(xs[first], ys[first] + 0.5), (xs[last] + 1, ys[last] + 0.5)])
            yield Stroke(path=path, width=width, dashed=bool(dashed))


def _horizontal(grey: Array, is_text: Array) -> Iterator[Stroke]:
    ridge, step = _contrasts(grey)
    # Rows of letters look like dashes, so within text only unbroken lines count.
    is_unbroken = cv2.morphologyEx(_crests(ridge).view(np.uint8), cv2.MORPH_OPEN, np.ones((1, 31), np.uint8))
    is_letter = is_text & (is_unbroken == 0)
    ridge[is_letter] = step[is_letter] = 0
    blurred_ridge, blurred_step = _contrasts(cv2.blur(grey, (_WIDEST_DASH_GAP + 1, 1)))
    is_line = _crests(np.maximum(blurred_ridge, blurred_step // 2 + blurred_step // 4)) & ~is_letter
    _, labels, stats, _ = cv2.connectedComponentsWithStats(is_line.view(np.uint8))
    is_long = stats[:, cv2.CC_STAT_WIDTH] > _SHORTEST
    ys, xs = np.divmod(np.flatnonzero(is_line), is_line.shape[1])  # several times as quick as nonzero
    owners = labels[ys, xs]
    kept = np.flatnonzero(is_long[owners])
    kept = kept[np.argsort(owners[kept], kind="stable")]
    for members in np.split(kept, np.flatnonzero(np.diff(owners[kept])) + 1) if len(kept) else ():
        if fit := _fitted(xs[members], ys[members]):
            columns = np.arange(xs[members].min(), xs[members].max() + 1)
            yield from _lines_along(columns, fit[0] * columns + fit[1], grey, ridge, step)


def as_grey(pixels: Array) -> Array:
    """Darker than the usual grey for pure colours, so that yellow on white still shows."""
    red, green, blue = cv2.split(pixels)
    return cv2.addWeighted(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), 0.5, cv2.min(cv2.min(red, green), blue), 0.5, 0)


def _is_level(line: Stroke) -> bool:
    along, across = np.abs(line.path[1] - line.path[0])
    return bool(across <= MOST_SLOPE * along)


def _mask(shape: tuple[int, ...], boxes: Array) -> Array:
    mask = np.zeros(shape, bool)
    for x0, y0, x1, y1 in np.maximum(boxes, 0).tolist():
        mask[y0:y1, x0:x1] = True
    return mask


def find_straight_lines(pixels: Array, texts: Sequence[Box] = ()) -> StraightLines:
    """Solid, dashed and faint lines, and the edges of filled areas. Their colours are not read."""
    grey = as_grey(pixels)
    boxes = np.maximum(np.round(np.reshape(texts, (-1, 4))), 0).astype(int)
    across = list(_horizontal(grey, _mask(grey.shape, boxes)))
    turned, boxes = cv2.transpose(grey), boxes[:, [1, 0, 3, 2]]
    # A text's box often takes in a line that passes its end. Its first letters may then line up with those below.
    down = _horizontal(turned, _mask(turned.shape, boxes + (0, _TEXT_MARGIN, 0, -_TEXT_MARGIN)))
    is_text = _mask(turned.shape, boxes + (0, 0, 2, 0))
    vertical = [
        replace(line, path=line.path[:, ::-1])
        for line in filter(_is_level, down)
        if is_text[min(int(line.path[0, 1]), len(turned) - 1), slice(*line.path[:, 0].astype(int))].mean() < 0.75
    ]
    return StraightLines(list(filter(_is_level, across)), vertical, list(filterfalse(_is_level, across)))
