"""Looks again where a sequence should have text, and OCR found none or only pieces."""

import re
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from undiagram import geometry
from undiagram.detection.straight_lines import as_grey
from undiagram.drawing.parts import TextLine
from undiagram.geometry import Array, Box
from undiagram.kinds.sequence.layout import Layout, overlap
from undiagram.kinds.sequence.lifelines import Lifeline
from undiagram.kinds.sequence.messages import Message

_LEAST_CONTRAST, _LEAST_SCORE = 50, 0.8
_TALLEST_LABEL = 5.0
_DASH = re.compile(r"[i|¦!:;'] \S")


def _letter_ink(layout: Layout, pixels: Array, box: Box) -> Array:
    """What stands out in a box of whole pixels, and is no known text or upright line."""
    x0, y0, x1, y1 = map(int, box)
    grey = as_grey(pixels[y0:y1, x0:x1])
    is_ink: Array = (np.abs(grey - np.median(grey, axis=0)) > _LEAST_CONTRAST).view(np.uint8)
    uprights = (
        geometry.grown(line.box, 2) for line in layout.vertical_near(box) if line.length > _TALLEST_LABEL * layout.em
    )
    for known in [*uprights, *(geometry.grown(line.box, 2) for line in layout.lines_near(box))]:
        low, high = np.round(np.reshape(known, (2, 2)) - (x0, y0)).astype(int).tolist()
        cv2.rectangle(is_ink, low, high, 0, -1)
    return is_ink


def _rows_of_letters(is_ink: Array, em: float) -> Iterator[Box]:
    """From the bottom. Rows that touch are cut into equal parts."""
    is_row = is_ink.sum(1) > 2
    for top, bottom in np.flatnonzero(np.diff(is_row, prepend=False, append=False)).reshape(-1, 2)[::-1].tolist():
        columns = np.flatnonzero(is_ink[top:bottom].any(0))
        if bottom - top > 0.35 * em and len(columns) > 0.8 * em:
            cuts = np.linspace(bottom, top, max(1, round((bottom - top) / em - 0.1)) + 1)
            yield from ((columns[0], y0, columns[-1] + 1, y1) for y1, y0 in zip(cuts, cuts[1:], strict=False))


def _lines_in(layout: Layout, box: Box, reach: float) -> Iterator[TextLine]:
    """From the bottom, while each is within reach of the one below."""
    if not (pixels := layout.evidence.pixels):
        return
    x0, y0, x1, y1 = np.clip(np.round(box), 0, pixels.frame.pixels.shape[1::-1] * 2).tolist()
    if min(x1 - x0, y1 - y0) < 0.5 * layout.em:
        return
    below = y1 - y0
    for row in _rows_of_letters(_letter_ink(layout, pixels.frame.pixels, (x0, y0, x1, y1)), layout.em):
        if below - row[3] > reach * layout.em:
            return
        line = pixels.recognise(geometry.corners(geometry.grown(row, 0.2 * layout.em)) + (x0, y0))
        if line.score < _LEAST_SCORE or sum(map(str.isalnum, line.text)) < max(2, 0.5 * len(line.text)):
            return
        yield replace(line, quad=geometry.corners(row) + (x0, y0))
        below = row[1]


def with_name(layout: Layout, lifeline: Lifeline) -> Lifeline:
    if lifeline.heading.lines:
        return lifeline
    lines = list(_lines_in(layout, geometry.grown(lifeline.heading.box, -0.25 * layout.em), np.inf))
    return replace(lifeline, heading=replace(lifeline.heading, lines=lines))


def label_above(layout: Layout, message: Message) -> list[TextLine]:
    (x0, y0, x1, _), em = message.box, layout.em
    return list(_lines_in(layout, (x0 + 0.3 * em, y0 - _TALLEST_LABEL * em, x1 - 0.3 * em, y0 - 0.2 * em), 1.3))


def without_lifeline(layout: Layout, line: TextLine) -> TextLine:
    """OCR may take a dash of the lifeline beside a label for its first character."""
    x0, y0, _, y1 = line.box
    if layout.evidence.pixels and _DASH.match(line.text) and layout.vertical_near((x0, y0, x0, y1), 0.4):
        return replace(line, text=line.text[2:])
    return line


def rejoined(layout: Layout, lines: list[TextLine]) -> list[TextLine]:
    """Where a lifeline runs through a word, OCR may cut it there and lose a letter. ``lines`` are in reading order."""
    whole, pixels = lines[:1], layout.evidence.pixels
    for line in lines[1:]:
        before = whole[-1]
        is_cut = overlap(before.box, line.box, 1) > 0.7 * line.size[1] and overlap(before.box, line.box, 0) > -layout.em
        if pixels and is_cut:
            box = geometry.union([before.box, line.box])
            both = pixels.recognise(geometry.corners(geometry.grown(box, 0.15 * layout.em)))
            if both.score > min(before.score, line.score) - 0.03:
                whole[-1] = replace(both, quad=geometry.corners(box))
                continue
        whole.append(line)
    return whole
