"""Finds the heads of messages, and the loops of those that return to their sender, in pixels."""

from collections.abc import Iterator

import cv2
import numpy as np

from undiagram import geometry
from undiagram.detection.straight_lines import as_grey
from undiagram.drawing import channels
from undiagram.drawing.maps import Maps
from undiagram.drawing.parts import Stroke
from undiagram.geometry import Array
from undiagram.kinds.sequence.layout import Layout
from undiagram.kinds.sequence.line_ends import TALLEST_LOOP, Head

# In pixels of a frame, where a line of text is about 15 high.
_ASIDE, _BEYOND_ANY_HEAD = 22, 12
_LONGEST_HEAD = 24
_CLEAR = 2.5  # how far outside a barb the background must show
_BARB_SLOPES = np.array([0.3, 0.4, 0.52, 0.68, 0.9, 1.15])
_BARB_POINTS = np.arange(0, 4, 0.5)  # how far aside, from the first that is clear of the line
_MOST_ARMS = 6  # that are tried for a loop; the others are the ends of bars, and letters
_FAINTEST = 25  # of 255


def _sampled(values: Array, rows: Array, columns: Array) -> Array:
    rows, columns = np.broadcast_arrays(rows, columns)
    ys, xs = (each.reshape(len(each), -1).astype(np.float32) for each in (rows, columns))
    return cv2.remap(values, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).reshape(rows.shape)


def _barbs(halves: Array, tips: Array, line_width: float) -> Array:
    """How well a barb on each side fits each tip. ``halves`` is the ink on both sides, with the line in row 0."""
    rows = (line_width / 2 + 1 + _BARB_POINTS)[None, None]
    columns = tips[:, None, None] - rows / _BARB_SLOPES[:, None]
    # A disc, such as Mermaid's step number, has ink ahead of where a barb would be.
    ahead = _sampled(halves.min(0), rows, columns + _CLEAR / _BARB_SLOPES[:, None])
    fits = []
    for half in halves:
        stands_out = _sampled(half, rows, columns) - np.maximum(_sampled(half, rows + _CLEAR, columns), ahead)
        means = np.cumsum(stands_out, 2) / np.arange(1, len(_BARB_POINTS) + 1)
        fit = (means * np.linspace(0.6, 1.1, len(_BARB_POINTS)))[..., 2:].max(2)
        fits.append(cv2.dilate(fit.astype(np.float32), np.ones((3, 1), np.uint8)))
    both: Array = np.minimum(*fits).max(1)
    return both


class Ink:
    def __init__(self, layout: Layout, pixels: Array, maps: Maps) -> None:
        self._layout, self._grey, self._maps = layout, as_grey(pixels), maps

    def _patch(self, point: Array, outward: Array, back: int, ahead: int, aside: int) -> Array:
        """The line runs to the right along its middle row, and the point is in column ``back``."""
        across = np.array([0.0, 1.0]) if outward[1] == 0 else geometry.perpendicular(outward)
        to_frame = np.column_stack([outward, across, point - 0.5 - back * outward - aside * across])
        size, flags = (back + ahead + 1, 2 * aside + 1), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(self._grey, to_frame, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)

    def tips(self) -> Array:
        return self._maps.peaks(self._maps.values[channels.HEAD], 0.1)[0]

    def head(self, start: Array, stop: Array, line_width: float) -> Head:
        """The likeliest head that points from one place to the other, with its tip between them."""
        outward, length = geometry.unit(stop - start), round(float(np.hypot(*stop - start)))
        patch = self._patch(start, outward, _LONGEST_HEAD, length + 10, _ASIDE).astype(np.float32)
        halves = np.stack([patch[_ASIDE::-1], patch[_ASIDE:]])
        # What runs on above and below the line, as lifelines and bars do, is background.
        ink = np.maximum(halves[:, _BEYOND_ANY_HEAD:].min(1).max(0) - halves, 0)
        ink = np.minimum(ink / max(_FAINTEST, np.quantile(ink[:, :2].max((0, 1)), 0.6)), 1)
        fits = _barbs(ink, _LONGEST_HEAD + np.arange(length + 1), min(line_width, 4))
        points = start + np.arange(length + 1)[:, None] * outward
        values = self._maps.at(points)
        seen = values[channels.HEAD] * (outward @ values[channels.OUTWARD] > 0)
        score = np.clip(0.85 * fits.max() + 0.55 * seen.max(), 0, 1)
        return Head(points[(fits + 0.3 * seen).argmax()], outward, float(score))

    def loops(self, head: Head) -> Iterator[Stroke]:
        em, outward = self._layout.em, np.array([np.sign(head.outward[0]), 0.0])
        aside, back = round(TALLEST_LOOP * em), round(10 * em)
        patch = self._patch(head.tip, outward, back, 0, aside)[:, ::-1].copy()
        kernel = np.ones((9, 1), np.uint8)
        across, down = (cv2.morphologyEx(patch, cv2.MORPH_BLACKHAT, each) for each in (kernel, kernel.T))
        least = max(10, 0.3 * across[aside - 3 : aside + 4, round(0.4 * em) : round(1.5 * em)].max())
        is_across = cv2.dilate((across > least).view(np.uint8), kernel[:3])
        is_down = cv2.dilate((down > least).view(np.uint8), np.ones((3, 3), np.uint8))  # which joins its dashes
        near = (is_across[:, round(x * em) : round((x + 0.6) * em)].mean(1) for x in (0.1, 0.5))
        is_arm = np.maximum(*near) > 0.55
        for step in (-1, 1):
            rows = np.flatnonzero(np.diff(is_arm[aside::step].astype(int)) > 0) + 2
            for row in rows[(rows > 0.55 * em) & (rows < aside)][:_MOST_ARMS]:
                start = head.tip + (0, step * row)
                is_side = is_down[aside + step * round(0.3 * row) :: step][: round(0.4 * row)].mean(0) > 0.45
                is_side[: round(0.8 * em)] = False
                is_hidden = self._layout.is_in_text((start + head.tip) / 2 - em * outward)
                width = round(1.2 * em) if is_hidden else is_side.argmax() + 1
                arm = is_across[max(0, aside + step * row - 3) :][:7, :width].max(0)
                if (
                    (is_hidden or is_side.any())
                    and arm.mean() > 0.45
                    and not self._layout.is_in_text(start - 0.6 * em * outward)
                ):
                    yield Stroke(path=np.array([start, start - width * outward, head.tip - width * outward, head.tip]))
