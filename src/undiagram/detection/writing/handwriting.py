"""Whether a picture is lettered by hand, and how its lines are then found and read."""

from dataclasses import replace

from undiagram.detection.ink import affordable_scale
from undiagram.detection.ocr import Ocr, aspect, typical_height, typical_words_first
from undiagram.detection.writing.decoding import likeliest_text, likely_characters
from undiagram.detection.writing.readings import Readings
from undiagram.detection.writing.word_list import is_listed
from undiagram.drawing.parts import TextLine
from undiagram.geometry import Array

_WORD, _MOST_READ = 1.3, 7  # the least ratio of sides; a count of lines
_LEAD = 1.5  # of the chances of handwriting over the others, summed over the lines
_PLAINLY_NOT = 0.02
_LINE_HEIGHT = 26  # pixels; at the size that suits print, the finder runs neighbouring lines together
_TRUST_IN_WORDS = 0.4  # the share of the recogniser's doubt that listed words remove


def looks_handwritten(readings: Readings, quads: list[Array]) -> bool:
    """Print is mostly told by the line that showed which way is up."""
    lead = 0.0
    for quad in typical_words_first([quad for quad in quads if aspect(quad) > _WORD])[:_MOST_READ]:
        chance = readings.chances(quad).by_hand
        if abs(lead := lead + 2 * chance - 1) > _LEAD or (lead < 0 and chance < _PLAINLY_NOT):
            break
    return lead > _LEAD / 2


def find_again(ocr: Ocr, pixels: Array, quads: list[Array]) -> list[Array]:
    return ocr.find_at(pixels, affordable_scale(pixels, _LINE_HEIGHT / (typical_height(quads) or _LINE_HEIGHT)))


def recognise_by_hand(ocr: Ocr, pixels: Array, quad: Array) -> TextLine:
    if aspect(quad) < 1:  # it may be turned
        if len((line := ocr.recognise(pixels, quad)).text) < 2:
            return line
        quad = line.quad
    line = ocr.decoded(quad, probabilities := ocr.probabilities(pixels, quad))
    is_latin = 2 * sum(letter.isascii() and letter.isalpha() for letter in line.text) > len(line.text)
    if len(line.text) < 2 or not is_latin:
        return line
    text = likeliest_text(likely_characters(probabilities, ocr.characters))
    listed = sum(len(word) for word in text.lower().split() if len(word) > 2 and is_listed(word)) / max(len(text), 1)
    return replace(line, text=text, score=line.score + (1 - line.score) * _TRUST_IN_WORDS * listed)
