"""Several checks sample the same few lines of a picture, so each line is read once."""

from undiagram.detection.ocr import Ocr, decoded
from undiagram.detection.writing.model import Chances, chances_of
from undiagram.drawing.parts import TextLine
from undiagram.geometry import Array

# The model learned from readings at full height, so a lower one must leave no doubt.
_SURE, _PLAINLY_PRINTED = 0.97, 0.99


class Readings:
    """A quad is read from its first corner to its second."""

    def __init__(self, ocr: Ocr, pixels: Array) -> None:
        self._ocr, self._pixels = ocr, pixels
        self._done: dict[bytes, tuple[TextLine, Chances]] = {}

    def _read(self, quad: Array) -> tuple[TextLine, Chances]:
        if (key := quad.tobytes()) not in self._done:
            line, chances = self._read_anew(quad, quickly=True)
            is_settled = line.score > _SURE and chances.printed > _PLAINLY_PRINTED
            self._done[key] = (line, chances) if is_settled else self._read_anew(quad, quickly=False)
        return self._done[key]

    def _read_anew(self, quad: Array, quickly: bool) -> tuple[TextLine, Chances]:
        probabilities = self._ocr.probabilities(self._pixels, quad, quickly)
        return decoded(quad, probabilities, self._ocr.characters), chances_of(probabilities)

    def line(self, quad: Array) -> TextLine:
        return self._read(quad)[0]

    def chances(self, quad: Array) -> Chances:
        return self._read(quad)[1]
