"""Finds and recognises lines of text with PP-OCR's models: our 8-bit copies, or on a GPU the originals."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import cv2
import numpy as np

from undiagram import geometry
from undiagram.detection.ink import affordable_scale
from undiagram.detection.letter_size import guessed_line_height
from undiagram.detection.tiles import Tiling, padded
from undiagram.detection.writing.model import Chances, chances_of, sampled
from undiagram.drawing.parts import TextLine
from undiagram.geometry import Array
from undiagram.runtime.cores import fit_opencv
from undiagram.runtime.models import Model
from undiagram.weight_folders import FINDER, RECOGNISER, Device, original_ocr
from undiagram.words import yes_or_no_label

_CROP_HEIGHT = 48
_WIDEST_CROP = 3200
_LONG_SIDES = (640, 1280)  # of the first look at a picture whose text has no known size
_LEAST_LONG_SIDE = 384
_SMALLEST_LINE = 11  # pixels; smaller lines earn a second, closer look
_TARGET_LINE, _TARGET_LINE_IF_LARGE = 16, 14
_LARGE = 2_500_000  # pixels
_TILING = Tiling(channels=1, stride=1, most_at_once=2_700_000, context=64)
_SQUARE, _TALL, _TALLEST_LETTER, _WIDE = 1.1, 1.4, 3, 2  # ratios of sides
_TYPICAL_ASPECT = 5.5
_SQUEEZE = 0.9  # of long lines, which are recognised as well and sooner; at 0.8 narrow fonts lose letters
_QUICK_HEIGHT, _QUICK_MARGIN = 32, 0.08  # a first reading is lower, and leaves out this share above and below
_QUICK_STRETCH = 1.05
_SURE, _ILLEGIBLE, _POSSIBLE_SPACE = 0.95, 0.7, 0.05
_LEAST_PROBABILITY, _LEAST_MEAN_PROBABILITY = 0.3, 0.5
_THINNEST_CORE = 3
_GROWTH = 1.6
_MOST_LINES = 5000


@dataclass(frozen=True)
class Reading:
    line: TextLine
    sample: Array  # of the probabilities at each step
    is_sure: bool  # if not, a quick reading needs another at full height

    @cached_property
    def chances(self) -> Chances:
        return chances_of(self.sample)


def resized(pixels: Array, width: int, height: int) -> Array:
    method = cv2.INTER_AREA if width < pixels.shape[1] else cv2.INTER_CUBIC
    return cv2.resize(pixels, (width, height), interpolation=method)


def typical_height(quads: list[Array]) -> float | None:
    """The median height of lines of text, with words counting more than specks."""
    if not quads:
        return None
    sizes = np.array([geometry.quad_size(quad) for quad in quads])
    thin, long = np.sort(sizes).T
    weights = np.clip(long / np.maximum(thin, 1) - 0.8, 0.1, 3)
    # A lone letter stands upright, and OCR leaves it less margin than a word.
    heights = np.where(long < 1.7 * thin, 1.1 * sizes[:, 1], thin)
    return float(np.quantile(heights, 0.5, weights=weights, method="inverted_cdf"))


def aspect(quad: Array) -> float:
    width, height = geometry.quad_size(quad)
    return max(width, 1) / max(height, 1)


def typical_words_first(quads: list[Array]) -> list[Array]:
    return sorted(quads, key=lambda quad: abs(aspect(quad) - _TYPICAL_ASPECT))


def as_input(pixels: Array) -> Array:
    batch: Array = np.stack(cv2.split(pixels)[::-1])[None] * np.float32(1 / 127.5) - 1
    return batch


def crop(pixels: Array, quad: Array, rows: int, stretch: float) -> Array:
    """Small text is resampled only once, since each time blurs it. Large text is averaged down."""
    width, height = (max(2, extent) for extent in geometry.quad_size(quad))
    size = int(min(max(rows * stretch * width / height, 8), _WIDEST_CROP)), rows
    right, bottom = (extent * max(1, round(height / rows)) for extent in size)
    corners = np.array([(0, 0), (right, 0), (0, bottom)], np.float32)
    to_picture = cv2.getAffineTransform(corners - 0.5, quad[[0, 1, 3]].astype(np.float32) - 0.5)
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    upright = cv2.warpAffine(pixels, to_picture, (right, bottom), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return resized(upright, *size)


def _at_quick_height(pixels: Array, quad: Array) -> Array:
    tight = quad + np.outer([1, 1, -1, -1], _QUICK_MARGIN * (quad[3] - quad[0]))
    return as_input(crop(pixels, tight, _QUICK_HEIGHT, _QUICK_STRETCH))


def _at_full_height(pixels: Array, quad: Array) -> Array:
    batch = as_input(crop(pixels, quad, _CROP_HEIGHT, _SQUEEZE if aspect(quad) > _WIDE else 1))
    return np.pad(batch, [(0, 0)] * 3 + [(0, max(0, _CROP_HEIGHT - batch.shape[3]))])


def _clockwise(points: Array) -> Array:
    """A rectangle's corners, from the top left."""
    left, right = (pair[np.argsort(pair[:, 1])] for pair in points[np.argsort(points[:, 0])].reshape(2, 2, 2))
    return np.array([left[0], right[0], right[1], left[1]], float)


def _quads(probability: Array) -> Iterator[Array]:
    """The finder marks only the core of a line, so each patch is grown by a share of its thickness."""
    is_core = cv2.dilate((probability > _LEAST_PROBABILITY).view(np.uint8), np.ones((2, 2), np.uint8))
    for contour in cv2.findContours(is_core, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0][:_MOST_LINES]:
        middle, (width, height), angle = cv2.minAreaRect(contour)
        if min(width, height) < _THINNEST_CORE:
            continue
        x, y, columns, rows = cv2.boundingRect(contour)
        inside = cv2.fillConvexPoly(np.zeros((rows, columns), np.uint8), cv2.convexHull(contour) - (x, y), 1)
        if cv2.mean(probability[y : y + rows, x : x + columns], inside)[0] > _LEAST_MEAN_PROBABILITY:
            growth = _GROWTH * width * height / (width + height) - 0.7
            yield _clockwise(cv2.boxPoints((middle, (width + growth, height + growth), angle))) - 0.15


def _scale_for(pixels: Array, line_height: float) -> float:
    """The scale at which to look for lines of this height."""
    large_from = (_LARGE / pixels[..., 0].size) ** 0.5
    scale = np.clip(large_from, _TARGET_LINE_IF_LARGE / line_height, _TARGET_LINE / line_height)
    return affordable_scale(pixels, float(scale))


def characters_of(recogniser: Model) -> list[str]:
    return ["", *recogniser.metadata["character"].splitlines(), " "]


def decoded(quad: Array, probabilities: Array, characters: list[str]) -> TextLine:
    best = probabilities.argmax(1)
    # A character may fill several steps, and number 0 stands between two.
    steps = np.flatnonzero((best > 0) & (best != np.append(0, best[:-1])))
    text = "".join(characters[number] for number in best[steps])
    return TextLine(quad, " ".join(text.split()), float(probabilities[steps, best[steps]].mean()) if text else 0.0)


class Ocr:
    def __init__(self, device: Device = "cpu") -> None:
        fit_opencv()
        originals = original_ocr() if device == "cuda" else None
        finder, recogniser = originals or (FINDER, RECOGNISER)
        device = device if originals else "cpu"  # CUDA lacks the 8-bit operations
        self._finder, self._recogniser = Model(finder, device=device), Model(recogniser, threads=1, device=device)
        self._is_quick = not originals  # the original takes only one height
        self.characters = characters_of(self._recogniser)

    def find(self, pixels: Array) -> list[Array]:
        """A quad around each line of text, with a margin."""
        long_side = max(pixels.shape[:2])
        default_scale = float(np.clip(long_side, *_LONG_SIDES)) / long_side
        guess = guessed_line_height(pixels)
        scale = max(_scale_for(pixels, guess), _LEAST_LONG_SIDE / long_side) if guess else default_scale
        quads = self.find_at(pixels, scale)
        line_height = typical_height(quads)
        if line_height and line_height * scale >= _SMALLEST_LINE:
            return quads
        closer = _scale_for(pixels, line_height) if line_height else default_scale
        return self.find_at(pixels, closer) if closer > 1.2 * scale else quads

    def find_at(self, pixels: Array, scale: float) -> list[Array]:
        height, width = (max(1, round(extent * scale)) for extent in pixels.shape[:2])
        scaled = padded(resized(pixels, width, height))
        enlargement = pixels.shape[1] / width, pixels.shape[0] / height
        quads = _quads(_TILING.run(lambda tile: self._finder(as_input(tile))[0], scaled)[0])
        return [np.clip(quad, 0, scaled.shape[1::-1]) * enlargement for quad in quads]

    def recognise(self, pixels: Array, quad: Array) -> TextLine:
        return self.best_line(quad, partial(self.read, pixels))

    def best_line(self, quad: Array, read: Callable[[Array, bool], Reading]) -> TextLine:
        """A tall quad may hold one upright letter or a label turned either way."""
        width, height = geometry.quad_size(quad)
        turns = [0] if height < _TALL * width else [1, -1] if height > _TALLEST_LETTER * width else [0, 1, -1]
        quads = [np.roll(quad, turn, axis=0) for turn in turns]
        if self._is_quick and (width > _WIDE * height or height > _TALLEST_LETTER * width):
            readings = (read(each, True) for each in quads)
            if sure := [reading.line for reading in readings if reading.is_sure]:
                return max(sure, key=lambda line: line.score)
        lines = [read(each, False).line for each in quads]
        if len(lines) == 1 and height > _SQUARE * width and lines[0].score < _ILLEGIBLE:  # perhaps a turned "No"
            turned = (read(np.roll(quad, turn, axis=0), True) for turn in (1, -1))
            words = [reading.line for reading in turned if reading.is_sure]
            lines += [word for word in words if yes_or_no_label(word.text)] or words  # upside down, it reads "ON"
        # A turned single letter is as often another letter, so only words may win by turning.
        return max(lines, key=lambda line: line.score - 0.5 * (len(line.text) < 2 and line.size[0] > line.size[1]))

    def probabilities(self, pixels: Array, quad: Array, quickly: bool = False) -> Array:
        """Of each character, at each step along a line."""
        as_batch = _at_quick_height if quickly and self._is_quick else _at_full_height
        probabilities: Array = self._recogniser(as_batch(pixels, quad))[0]
        return probabilities

    def read(self, pixels: Array, quad: Array, quickly: bool = False) -> Reading:
        probabilities = self.probabilities(pixels, quad, quickly)
        line = decoded(quad, probabilities, self.characters)
        # A lost space does not lower the score.
        spaces = np.count_nonzero(np.diff(probabilities[:, -1] > _POSSIBLE_SPACE, prepend=False, append=False)) // 2
        is_sure = line.score > _SURE and len(line.text) > 1 and spaces <= line.text.count(" ")
        return Reading(line, sampled(probabilities), bool(is_sure))
