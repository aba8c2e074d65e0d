"""Runs a convolutional network on a picture of any size in bounded memory."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from undiagram.detection.ink import BLOCK, FAINT, inked_blocks
from undiagram.drawing.channels import SIZE_MULTIPLE
from undiagram.geometry import Array

_UNIT = SIZE_MULTIPLE  # pixels; tiles begin and end on the network's coarsest grid


def padded(pixels: Array) -> Array:
    """With sides that the networks accept."""
    below, beside = (-extent % _UNIT for extent in pixels.shape[:2])
    return cv2.copyMakeBorder(pixels, 0, below, 0, beside, cv2.BORDER_REPLICATE)


@dataclass(frozen=True)
class Tiling:
    """How a network is run. Lengths are in pixels, and multiples of ``SIZE_MULTIPLE``."""

    channels: int
    stride: int  # pixels for each cell of its output
    most_at_once: int  # a picture of no more pixels is one tile
    context: int  # how far it sees beyond a tile
    side: int = 1280

    def run(self, network: Callable[[Array], Array], pixels: Array) -> Array:
        """The output for padded pixels, channels first. It is zero far from any ink."""
        height, width = pixels.shape[:2]
        if height * width <= self.most_at_once:
            return network(pixels)
        context, side, cells = self.context // _UNIT, self.side // _UNIT, _UNIT // self.stride
        inked = inked_blocks(pixels, FAINT).reshape(height // _UNIT, _UNIT // BLOCK, width // _UNIT, -1).any((1, 3))
        wanted = cv2.dilate(np.asarray(inked, np.uint8), np.ones((2 * context + 1,) * 2, np.uint8))
        output = np.zeros((self.channels, height // self.stride, width // self.stride), np.float32)
        for corner in map(np.array, itertools.product(*(range(0, extent, side) for extent in inked.shape))):
            if not wanted[_window(corner, corner + side)].any():
                continue
            first = np.maximum(corner - context, 0)
            x, y, columns, rows = cv2.boundingRect(wanted[_window(first, corner + side + context)])
            start, stop = first + np.array([y, x]), first + np.array([y + rows, x + columns])
            seen = network(pixels[_window(start * _UNIT, stop * _UNIT)])
            low, high = np.maximum(start, corner), np.minimum(stop, corner + side)
            kept = _window((low - start) * cells, (high - start) * cells)
            output[:, *_window(low * cells, high * cells)] = seen[:, *kept]
        return output


def _window(start: Array, stop: Array) -> tuple[slice, slice]:
    return slice(start[0], stop[0]), slice(start[1], stop[1])
