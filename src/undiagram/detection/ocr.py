"""Finds and reads lines of text with the PP-OCR models that RapidOCR ships."""

from pathlib import Path

import cv2
import numpy as np
import rapidocr
from rapidocr.ch_ppocr_det.utils import DBPostProcess
from rapidocr.ch_ppocr_rec.utils import CTCLabelDecode

from undiagram.detection import geometry
from undiagram.detection.found import Line
from undiagram.detection.geometry import Array
from undiagram.detection.runtime import Model

_MODELS = Path(rapidocr.__file__).parent / "models"
_READING_HEIGHT = 48
_WIDEST_READING = 3200
_LONG_SIDES = (640, 1280)  # of the first look at a picture
_SMALLEST_LINE = 13  # pixels; smaller lines earn a second, closer look
_COMFORTABLE_LINE = 18
_MOST_PIXELS = 2_500_000
_TALL = 1.4


def resized(pixels: Array, width: int, height: int) -> Array:
    method = cv2.INTER_AREA if width < pixels.shape[1] else cv2.INTER_CUBIC
    return cv2.resize(pixels, (width, height), interpolation=method)


def typical_height(quads: list[Array]) -> float | None:
    """The median height of lines of text, with words counting more than stray marks."""
    if not quads:
        return None
    sizes = np.array([geometry.quad_size(quad) for quad in quads])
    thin, long = np.sort(sizes).T
    weights = np.clip(long / np.maximum(thin, 1) - 0.8, 0.1, 3)
    # A lone letter stands upright, and OCR leaves it less margin than a word.
    heights = np.where(long < 1.7 * thin, 1.1 * sizes[:, 1], thin)
    return float(np.quantile(heights, 0.5, weights=weights, method="inverted_cdf"))


def _as_input(pixels: Array) -> Array:
    batch: Array = pixels[..., ::-1].transpose(2, 0, 1)[None].astype(np.float32) / 127.5 - 1
    return batch


def _crop(pixels: Array, quad: Array) -> Array:
    width, height = (max(2, round(extent)) for extent in geometry.quad_size(quad))
    to_picture = cv2.getAffineTransform(
        np.array([(0, 0), (width, 0), (0, height)], np.float32), quad[[0, 1, 3]].astype(np.float32)
    )
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    upright = cv2.warpAffine(pixels, to_picture, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return resized(upright, int(np.clip(_READING_HEIGHT * width / height, 8, _WIDEST_READING)), _READING_HEIGHT)


class Ocr:
    def __init__(self) -> None:
        self._finder = Model(_MODELS / "PP-OCRv6_det_small.onnx")
        self._reader = Model(_MODELS / "PP-OCRv6_rec_small.onnx", threads=1)
        self._to_quads = DBPostProcess(
            thresh=0.3, box_thresh=0.5, max_candidates=5000, unclip_ratio=1.6, use_dilation=True
        )
        self._to_text = CTCLabelDecode(character=self._reader.metadata["character"].splitlines())

    def find(self, pixels: Array) -> list[Array]:
        """A quad around each line of text, with a margin."""
        height, width = pixels.shape[:2]
        long_side = max(height, width)
        scale = float(np.clip(long_side, *_LONG_SIDES)) / long_side
        quads = self._find_at(pixels, scale)
        line_height = typical_height(quads)
        if line_height and line_height * scale < _SMALLEST_LINE:
            closer = min(_COMFORTABLE_LINE / line_height, (_MOST_PIXELS / (height * width)) ** 0.5)
            if closer > 1.2 * scale:
                return self._find_at(pixels, closer)
        return quads

    def _find_at(self, pixels: Array, scale: float) -> list[Array]:
        height, width = (max(1, round(extent * scale)) for extent in pixels.shape[:2])
        padded = cv2.copyMakeBorder(
            resized(pixels, width, height), 0, -height % 32, 0, -width % 32, cv2.BORDER_REPLICATE
        )
        quads, _ = self._to_quads(self._finder(_as_input(padded)), padded.shape[:2])
        return [(quad + 0.0) * (pixels.shape[1] / width, pixels.shape[0] / height) for quad in quads]

    def read(self, pixels: Array, quad: Array) -> Line:
        """Read one line. A tall quad may hold one upright letter or a label turned either way."""
        width, height = geometry.quad_size(quad)
        turns = [0] if height < _TALL * width else [1, -1] if height > 3 * width else [0, 1, -1]
        readings = [self._read_upright(pixels, np.roll(quad, turn, axis=0)) for turn in turns]
        # A turned single letter is as often another letter, so only words may win by turning.
        return max(readings, key=lambda line: line.score - 0.5 * (len(line.text) < 2 and line.size[0] > line.size[1]))

    def _read_upright(self, pixels: Array, quad: Array) -> Line:
        batch = _as_input(_crop(pixels, quad))
        batch = np.pad(batch, [(0, 0)] * 3 + [(0, max(0, _READING_HEIGHT - batch.shape[3]))])
        ((text, score),), _ = self._to_text(self._reader(batch))
        return Line(quad, " ".join(text.split()), float(score))
