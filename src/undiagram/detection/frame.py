"""Brings a picture to the scale and polarity that the detector learned, and back."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from undiagram.detection import ocr
from undiagram.detection.ink import affordable_scale
from undiagram.geometry import Array

_LINE_HEIGHT = 19.0  # of OCR quads around text a little over the generator's usual size
_LONG_SIDE_WITHOUT_TEXT = 640
_LEAST_LONG_SIDE = 400
_MARGIN = 16


def background_colour(pixels: Array) -> Array:
    """The median colour of a band along the picture's border."""
    small = cv2.resize(pixels, (64, 64), interpolation=cv2.INTER_NEAREST_EXACT)
    band = np.ones((64, 64), bool)
    band[5:-5, 5:-5] = False
    colour: Array = np.median(small[band], axis=0)
    return colour


def on_light_background(pixels: Array) -> Array:
    """Dark-mode pictures inverted, and others as they are."""
    small = cv2.resize(pixels, (64, 64), interpolation=cv2.INTER_NEAREST_EXACT)
    is_dark = background_colour(pixels).max() < 90 and (small.max(-1) < 110).mean() > 0.35
    return 255 - pixels if is_dark else pixels


@dataclass(frozen=True)
class Frame:
    """The detector's view of a picture: rescaled, with a margin of background."""

    pixels: Array
    scale: Array  # in x and y
    origin: Array = field(default_factory=lambda: np.zeros(2))  # of the part of the picture that it shows

    @classmethod
    def around(cls, pixels: Array, line_height: float | None) -> "Frame":
        height, width = pixels.shape[:2]
        scale = _LINE_HEIGHT / line_height if line_height else _LONG_SIDE_WITHOUT_TEXT / max(height, width)
        scale = affordable_scale(pixels, max(scale, _LEAST_LONG_SIDE / max(height, width)))
        size = max(1, round(width * scale)), max(1, round(height * scale))
        background = background_colour(pixels).tolist()
        framed = cv2.copyMakeBorder(
            ocr.resized(pixels, *size), _MARGIN, _MARGIN, _MARGIN, _MARGIN, cv2.BORDER_CONSTANT, value=background
        )
        return cls(framed, np.array(size) / (width, height))

    def from_picture(self, points: Array) -> Array:
        moved: Array = (points - self.origin) * self.scale + _MARGIN
        return moved

    def to_picture(self, points: Array) -> Array:
        moved: Array = (points - _MARGIN) / self.scale + self.origin
        return moved
