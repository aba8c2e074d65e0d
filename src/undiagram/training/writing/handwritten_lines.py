"""Lines of handwriting, cut from hdBPMN's pages about as loosely as the text finder cuts them."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from PIL import Image

from undiagram import geometry
from undiagram.geometry import Array

HELD_OUT = ("ex08", "ex09", "ex10")  # exercises, on which the reading of new words is measured
_STEEPEST = 12  # degrees
_JOINING = 0.8  # the chance that a word goes on its neighbour's line

Page = dict[str, Any]
Word = dict[str, Any]


def lettered_pages(sketches: Path, held_out: bool = False) -> list[Page]:
    with gzip.open(sketches / "annotations.jsonl.gz") as lines:
        pages = list(map(json.loads, lines))
    return [page for page in pages if page["words"] and page["image"].startswith(HELD_OUT) == held_out]


def pixels_of(sketches: Path, page: Page) -> Array:
    return np.array(Image.open(sketches / "images" / page["image"]).convert("RGB"))


def _follows(word: Word, before: Word) -> bool:
    (_, top, end, bottom), (start, next_top, _, next_bottom) = before["box"], word["box"]
    low, high = sorted((bottom - top, next_bottom - next_top))
    return bool(-0.3 * low < start - end < 0.8 * high and min(bottom, next_bottom) - max(top, next_top) > 0.65 * low)


def _loose_quad(words: list[Word], random: Random) -> Array:
    box = geometry.union(word["box"] for word in words)
    width, height = geometry.size(box)
    margins = [random.uniform(*limits) * height for limits in [(-0.03, 0.3), (-0.1, 0.2)] * 2]
    quad = geometry.corners(box) + geometry.corners((-margins[0], -margins[1], margins[2], margins[3]))
    slant, tilt = random.gauss(0, 0.08) * height, random.gauss(0, 0.04) * min(height, width)
    loose: Array = quad + np.array([(slant, tilt), (slant, -tilt), (-slant, -tilt), (-slant, tilt)])
    return loose


def lines_on(page: Page, random: Random) -> Iterator[tuple[Array, str]]:
    """The quad and the text of each level line."""
    lines: list[list[Word]] = []
    for word in sorted(page["words"], key=lambda word: word["box"][0]):
        if abs(word["degrees"]) < _STEEPEST and word["text"].strip():
            line = next((line for line in lines if _follows(word, line[-1])), None)
            if line and random.random() < _JOINING:
                line.append(word)
            else:
                lines.append([word])
    for line in lines:
        yield _loose_quad(line, random), " ".join(word["text"].strip() for word in line)
