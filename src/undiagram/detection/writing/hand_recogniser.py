"""Reads a line with the recogniser that was fine-tuned for handwriting. It knows only Latin letters."""

from functools import cache

import cv2
import numpy as np

from undiagram.detection.ocr import aspect, characters_of, crop, decoded
from undiagram.detection.writing.decoding import likeliest_text, likely_characters
from undiagram.detection.writing.word_list import is_listed
from undiagram.drawing.parts import TextLine
from undiagram.geometry import Array
from undiagram.runtime.models import Model
from undiagram.weight_folders import SHIPPED

HAND_RECOGNISER = SHIPPED / "handwriting.onnx"
_CROP_HEIGHT, _STRETCH, _LEAST_CONTRAST = 32, 1.4, 30
_TALL = 0.7  # a ratio of sides
_TRUST_IN_WORDS = 0.4  # the share of the recogniser's doubt that listed words remove


@cache
def _loaded() -> tuple[Model, list[str]]:
    return (model := Model(HAND_RECOGNISER, threads=1)), characters_of(model)


def line_input(pixels: Array, quad: Array) -> Array:
    """In grey, with white paper and black ink."""
    grey = cv2.cvtColor(crop(pixels, quad, _CROP_HEIGHT, _STRETCH), cv2.COLOR_RGB2GRAY)
    ink, paper = np.quantile(grey, (0.02, 0.6))
    levels = np.clip(1 - 2 * (paper - grey) / max(paper - ink, _LEAST_CONTRAST), -1, 1).astype(np.float32)
    levels = np.pad(levels, [(0, 0), (0, max(0, _CROP_HEIGHT - levels.shape[1]))], constant_values=1)
    return np.stack([levels] * 3)[None]


def read_by_hand(pixels: Array, quad: Array, is_english: bool) -> TextLine:
    """A tall quad is also read turned either way."""
    model, characters = _loaded()
    quads = [np.roll(quad, turn, axis=0) for turn in ((0, 1, -1) if aspect(quad) < _TALL else (0,))]
    outputs = [model(line_input(pixels, each))[0] for each in quads]
    readings = [(decoded(each, output, characters), output) for each, output in zip(quads, outputs, strict=True)]
    line, probabilities = max(readings, key=lambda reading: reading[0].score - 0.5 * (len(reading[0].text) < 3))
    if not is_english or len(line.text) < 2:
        return line
    text = likeliest_text(likely_characters(probabilities, characters))
    listed = sum(len(word) for word in text.lower().split() if len(word) > 2 and is_listed(word)) / max(len(text), 1)
    return TextLine(line.quad, text, line.score + (1 - line.score) * _TRUST_IN_WORDS * listed)
