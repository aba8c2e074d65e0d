"""Whether a picture is lettered by hand, and how its lines are then found and read."""

from unicodedata import east_asian_width

from undiagram.detection.ink import affordable_scale
from undiagram.detection.ocr import Ocr, aspect, typical_height, typical_words_first
from undiagram.detection.writing.hand_recogniser import read_by_hand
from undiagram.detection.writing.readings import Readings
from undiagram.drawing.parts import TextLine
from undiagram.geometry import Array

_WORD, _MOST_READ = 1.3, 7  # the least ratio of sides; a count of lines
_LEAD = 1.5  # of the chances of handwriting over the others, summed over the lines
_PLAINLY_NOT = 0.02
_LINE_HEIGHT = 26  # pixels; at the size that suits print, the finder runs neighbouring lines together
_SURE, _SHORT = 0.9, 3  # a score; a number of characters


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


def recognise_by_hand(ocr: Ocr, pixels: Array, quad: Array, is_english: bool) -> TextLine:
    """The usual recogniser keeps what it knows better: signs that are no word, Chinese and Japanese."""
    line = read_by_hand(pixels, quad, is_english)
    if line.score > _SURE and len(line.text) >= _SHORT:
        return line
    usual = ocr.recognise(pixels, quad)
    is_a_sign = len(usual.text) < 2 and len(line.text) < _SHORT
    is_east_asian = sum(east_asian_width(character) == "W" for character in usual.text) > max(1, len(usual.text) / 2)
    return usual if is_a_sign or (is_east_asian and usual.score > line.score) else line
