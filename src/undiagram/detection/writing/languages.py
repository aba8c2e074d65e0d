"""Reads a named language with Tesseract, wherever the built-in recogniser does not know better."""

import io
import unicodedata
from dataclasses import dataclass
from statistics import fmean

import cv2
import numpy as np
from PIL import Image

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.detection.ocr import Ocr, crop
from undiagram.drawing.parts import TextLine
from undiagram.geometry import Array
from undiagram.runtime.tesseract import words_in

_HEIGHT, _MARGIN = 48, 12  # pixels, of a cut-out
_ONE_LINE = "7"  # Tesseract's page mode
_TALL = 2
_UNKNOWN, _SURE_OF_OURS, _SURE_OF_THEIRS = 0.3, 0.9, 0.85


@dataclass(frozen=True)
class _Word:
    text: str
    confidence: float
    middle: Array
    line: int


def _cut_out(pixels: Array, quad: Array) -> Image.Image:
    """Dark on white."""
    grey = cv2.cvtColor(crop(pixels, quad, _HEIGHT, 1), cv2.COLOR_RGB2GRAY).astype(np.float32)
    low, paper, high = np.quantile(grey, (0.01, 0.5, 0.99))
    ink = (
        (paper - grey) / max(paper - low, 20) if paper - low > high - paper else (grey - paper) / max(high - paper, 20)
    )
    return Image.fromarray(np.pad(255 - 255 * ink.clip(0, 1), _MARGIN, constant_values=255).astype(np.uint8))


def _words(pixels: Array, quads: list[Array], language: str) -> list[_Word]:
    """The lines go as the pages of one file, since Tesseract takes longer to start than to read one."""
    if not quads:
        return []
    pages = [_cut_out(pixels, quad) for quad in quads]
    pages[0].save(file := io.BytesIO(), "TIFF", save_all=True, append_images=pages[1:], dpi=(300, 300))
    words = []
    for row in words_in(file.getvalue(), "-l", language, "--psm", _ONE_LINE):
        quad, page = quads[line := int(row["page_num"]) - 1], pages[line]
        share = (int(row["left"]) + int(row["width"]) / 2 - _MARGIN) / (page.width - 2 * _MARGIN)
        middle = (quad[0] + quad[3]) / 2 + np.clip(share, 0.05, 0.95) * (quad[1] - quad[0])
        if text := "".join(c for c in row["text"] if c not in "\u200e\u200f"):  # marks of direction
            words.append(_Word(unicodedata.normalize("NFC", text), float(row["conf"]) / 100, middle, line))
    return words


def _ways_round(quad: Array) -> list[Array]:
    width, height = geometry.quad_size(quad)
    return [np.roll(quad, turn, axis=0) for turn in (1, -1)] if height > _TALL * width else [quad]


class LanguageReader:
    """Of one picture, whose lines are all read at the start."""

    def __init__(self, ocr: Ocr, pixels: Array, quads: list[Array], language: str) -> None:
        self._ocr, self._pixels, self._known = ocr, pixels, set(ocr.characters)
        self._quads = [each for quad in quads for each in _ways_round(quad)]
        self._words = _words(pixels, self._quads, language)
        self._nearby = BoxIndex([geometry.spot(word.middle) for word in self._words])

    def _reading(self, quad: Array) -> TextLine | None:
        """The words in a quad, which may be a part of a line."""
        lines: dict[int, list[_Word]] = {}
        for word in (self._words[number] for number in sorted(self._nearby.near(geometry.bounds(quad), 0))):
            if cv2.pointPolygonTest(quad.astype(np.float32), word.middle.tolist(), False) >= 0:
                lines.setdefault(word.line, []).append(word)
        if not lines:
            return None
        words = max(lines.values(), key=lambda words: sum(word.confidence * len(word.text) for word in words))
        along = np.diff(self._quads[words[0].line][:2], axis=0)[0]
        turned = max((np.roll(quad, n, 0) for n in range(4)), key=lambda each: geometry.unit(each[1] - each[0]) @ along)
        return TextLine(turned, " ".join(word.text for word in words), fmean(word.confidence for word in words))

    def preferred(self, ours: TextLine) -> TextLine:
        """Latin words among the others stay ours, since Tesseract would spell them in the named language."""
        theirs = self._reading(ours.quad)
        is_unknown = self._ocr.read(self._pixels, ours.quad).chances.unknown_script > _UNKNOWN
        if not theirs:
            return TextLine(ours.quad, "", 0.0) if is_unknown and len(ours.text) > 1 else ours
        has_new_letters = theirs.score > _SURE_OF_THEIRS and not self._known.issuperset(theirs.text)
        is_better = has_new_letters or ours.score < min(theirs.score, _SURE_OF_OURS)
        # Later steps expect our recogniser's scores, which start at about a half.
        return TextLine(theirs.quad, theirs.text, (1 + theirs.score) / 2) if is_unknown or is_better else ours
