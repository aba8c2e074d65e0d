"""The recogniser turns a script that it does not know into Latin noise. This puts a warning in its place."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.detection.ocr import aspect, typical_words_first
from undiagram.detection.photos.straightening import View
from undiagram.detection.writing.readings import Readings
from undiagram.diagram.constituents import Text
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.warning import ParseWarning
from undiagram.drawing.parts import TextLine
from undiagram.geometry import Array, Box

_MESSAGE = "This text is in a script that was not read. Name its language, as in --language rus."
_SURE = 0.985  # Noise scores high too, since many Cyrillic letters look like Latin ones.
_WORD, _LONG_WORD = 1.6, 3  # ratios of sides
_MOST_SAMPLED, _ENOUGH_KNOWN = 8, 3  # lines
_CERTAIN, _LIKELY, _POSSIBLE = 0.98, 0.9, 0.3


def _has_unknown_script(readings: Readings, doubtful: list[Array]) -> bool:
    """It takes one long word or two short ones, since a row of icons can pass for a short one."""
    count, highest = 0, 0.0
    for number, quad in enumerate(typical_words_first([quad for quad in doubtful if aspect(quad) > _WORD]), 1):
        highest = max(highest, chance := readings.chances(quad).unknown_script)
        if (count := count + (chance > _LIKELY) + (chance > _CERTAIN and aspect(quad) > _LONG_WORD)) > 1:
            return True
        if number >= (_MOST_SAMPLED if highest > _POSSIBLE else _ENOUGH_KNOWN):
            break
    return False


def _is_unknown(readings: Readings, quad: Array) -> bool:
    if aspect(quad) > 1:
        return readings.chances(quad).unknown_script > _POSSIBLE
    turned = (readings.chances(np.roll(quad, turn, 0)).unknown_script for turn in (1, -1))
    return aspect(quad) < 1 / _LONG_WORD and min(turned) > _LIKELY


def _without(text: Text, noise: Iterable[str]) -> Text:
    """Its other lines stay."""
    words = text.text
    for line in noise:
        words = words.replace(line, "", 1) if line and line in words else ""
    return replace(text, text=" ".join(words.split()), confidence=text.confidence if words.strip() else 0.0)


def _overlap(first: Box, second: Box) -> bool:
    return geometry.nesting(first, second) > 0.5


def with_unknown_script_told(graph: ParseGraph, view: View, lines: list[TextLine]) -> ParseGraph:
    """``lines`` are those that were kept of the view's quads, in its pixels."""
    readings, quads, pixels = view.readings, view.quads, view.pixels
    if not readings or not quads or view.is_by_hand:  # a hasty hand looks like many a script
        return graph
    sure = BoxIndex([line.box for line in lines if line.score > _SURE])
    if not _has_unknown_script(readings, [quad for quad in quads if not sure.near(geometry.spot(quad.mean(0)), 0)]):
        return graph
    size = np.array([graph.canvas.width, graph.canvas.height])

    def on_canvas(quad: Array) -> Box:
        return geometry.bounds(np.clip(quad * size / pixels.shape[1::-1], 0, size).round(1))

    unknown = [on_canvas(quad) for quad in quads if _is_unknown(readings, quad)]
    near_unknown, placed = BoxIndex(unknown), [(on_canvas(line.quad), line.text) for line in lines]
    noise = [(box, text) for box, text in placed if any(_overlap(box, unknown[n]) for n in near_unknown.near(box, 0))]
    near_noise = BoxIndex([box for box, _ in noise])

    def cleaned(text: Text) -> Text:
        held = [noise[n][1] for n in near_noise.near(text.box, 0) if _overlap(noise[n][0], text.box)]
        return _without(text, sorted(held, key=len, reverse=True)) if held else text

    unknown.sort(key=lambda box: (box[1], box[0]))
    return replace(
        graph,
        constituents=tuple(cleaned(each) if isinstance(each, Text) else each for each in graph.constituents),
        warnings=(*graph.warnings, *(ParseWarning(code="unknown-script", message=_MESSAGE, box=b) for b in unknown)),
    )
