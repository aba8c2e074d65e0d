"""Text that OCR read poorly, or not at all."""

from collections.abc import Iterator

import cv2
import numpy as np

from undiagram import geometry
from undiagram.checking.survey import Survey, widened
from undiagram.checking.suspects import Rated, Suspect
from undiagram.diagram.constituents import Text
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.drawing import channels
from undiagram.drawing.channels import STRIDE
from undiagram.drawing.parts import FoundText

# OCR's score, and the share of small rendered lines with that score of which it got a fifth or more wrong.
_SCORES, _MISREAD = (0.6, 0.725, 0.825, 0.875, 0.95), (0.93, 0.71, 0.55, 0.18, 0.05)
_SHORTEST_WORD, _FEWEST_CELLS = 6, 12  # in cells


def misread_texts(graph: ParseGraph) -> Iterator[Rated]:
    """A letter or two score low also where they are right, since OCR cannot tell their case from their size."""
    for text in (c for c in graph.constituents if isinstance(c, Text) and c.confidence < _SCORES[-1]):
        if sum(map(str.isalnum, text.text)) > 2:
            yield Suspect("misread", text.box), float(np.interp(text.confidence, _SCORES, _MISREAD))


def unread_texts(survey: Survey, read: list[FoundText]) -> Iterator[Rated]:
    """Where the detector sees a word. ``read`` includes what the graph leaves out, such as a repeated name."""
    seen, known = survey.maps.values[channels.TEXT_LINE], (survey.texts > 0).astype(np.uint8)
    for text in read:
        known[survey.maps.window(text.box)] = 1
    left = (seen > 0.5) & (widened(known, 1) == 0) & (survey.maps.values[channels.PICTURE] < 0.5)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(left.astype(np.uint8))
    sums = np.bincount(labels[left], seen[left], len(stats))
    for (x, y, width, height, count), total in zip(stats[1:].tolist(), sums[1:].tolist(), strict=True):
        if max(width, height) >= _SHORTEST_WORD and count >= _FEWEST_CELLS:
            box = geometry.grown((x * STRIDE, y * STRIDE, (x + width) * STRIDE, (y + height) * STRIDE), STRIDE)
            yield Suspect("unread", survey.on_canvas(box)), total / count
