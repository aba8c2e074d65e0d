"""Samples the detector's output at points, in boxes and at its peaks."""

from functools import cached_property

import cv2
import numpy as np

from undiagram.drawing import channels
from undiagram.drawing.channels import STRIDE
from undiagram.geometry import AROUND, Array, Box

_MOST_PEAKS = 2000
_CELLS_PER_PEAK = 300  # where that allows more
_EARLIER_NEIGHBOURS = np.array([[1, 1, 1], [1, 0, 0], [0, 0, 0]], np.uint8)  # of equal cells, the first is the peak


def cell_centres(rows: Array, columns: Array) -> Array:
    centres: Array = (np.stack([columns, rows], -1) + 0.5) * STRIDE
    return centres


class BoxMeans:
    """The mean of one map over any number of boxes, each in constant time."""

    def __init__(self, values: Array) -> None:
        self._sums = cv2.integral(values, sdepth=cv2.CV_64F)

    def __call__(self, boxes: Array) -> Array:
        last = np.array(self._sums.shape[::-1]) - 1
        low = np.clip(boxes[:, :2] // STRIDE, 0, last - 1).astype(int)
        high = np.clip(boxes[:, 2:] // STRIDE + 1, low + 1, last).astype(int)
        (x0, y0), (x1, y1), sums = low.T, high.T, self._sums
        means: Array = (sums[y1, x1] - sums[y0, x1] - sums[y1, x0] + sums[y0, x0]) / (high - low).prod(1)
        return means


class Maps:
    """Pixels at the detector's scale, and what it sees in them."""

    def __init__(self, pixels: Array, values: Array) -> None:
        self.pixels = pixels
        self.values = values  # (channels, rows, columns)
        self.rows, self.columns = values.shape[1:]
        self._widened: dict[int, Array] = {}

    def cells(self, points: Array) -> tuple[Array, Array]:
        index = (points / STRIDE).astype(int)
        return np.minimum(np.maximum(index[..., 1], 0), self.rows - 1), np.minimum(
            np.maximum(index[..., 0], 0), self.columns - 1
        )

    def at(self, points: Array) -> Array:
        """Every channel at each point, channels first."""
        rows, columns = self.cells(points)
        sampled: Array = self.values[:, rows, columns]
        return sampled

    def window(self, box: Box) -> tuple[slice, slice]:
        left, right = (min(max(int(x / STRIDE), 0), self.columns - 1) for x in box[::2])
        top, bottom = (min(max(int(y / STRIDE), 0), self.rows - 1) for y in box[1::2])
        return slice(top, bottom + 1), slice(left, right + 1)

    def mean_in(self, box: Box, weight_channel: int) -> Array:
        """Every channel's mean over a box, weighted by one of them."""
        rows, columns = self.window(box)
        patch = self.values[:, rows, columns]
        weights = patch[weight_channel] + 1e-4
        means: Array = (patch * weights).sum((1, 2)) / weights.sum()
        return means

    def widened(self, channel: int) -> Array:
        """A channel with each cell raised to its highest neighbour."""
        if channel not in self._widened:
            self._widened[channel] = cv2.dilate(self.values[channel], np.ones((3, 3), np.uint8))
        return self._widened[channel]

    def peaks(self, values: Array, least: float) -> tuple[Array, Array]:
        """The points and heights of a map's local maxima, highest first."""
        is_top = (values > least) & (values >= cv2.dilate(values, np.ones((3, 3), np.uint8)))
        rows, columns = np.nonzero(is_top & (cv2.dilate(is_top.view(np.uint8), _EARLIER_NEIGHBOURS) == 0))
        order = np.argsort(-values[rows, columns], kind="stable")[: max(_MOST_PEAKS, values.size // _CELLS_PER_PEAK)]
        rows, columns = rows[order], columns[order]
        around = cell_centres(rows, columns)[:, None] + AROUND * STRIDE
        weights = values[self.cells(around)][..., None] ** 3
        return (around * weights).sum(1) / weights.sum(1), values[rows, columns]

    @cached_property
    def darkest(self) -> Array:
        """The darkest colour near each cell, from 0 to 1: the ink of a thin line."""
        eroded = cv2.erode(self.pixels, np.ones((5, 5), np.uint8))
        return eroded[STRIDE // 2 :: STRIDE, STRIDE // 2 :: STRIDE].astype(np.float32) / 255

    @cached_property
    def strokes(self) -> Array:
        """The probability of a line in each cell. From close by, a long connector and a container's side look alike."""
        strokes: Array = np.minimum(self.values[channels.SHAFT] + self.values[channels.CONTAINER], 1)
        return strokes

    @cached_property
    def covered(self) -> Array:
        """The probability that each cell belongs to a shape or a picture."""
        covered: Array = np.minimum(self.values[channels.SHAPE] + self.values[channels.PICTURE], 1)
        return covered
