"""Several checks sample the same few lines of a picture, so each line is read once."""

from undiagram.detection.ocr import Ocr, decoded
from undiagram.detection.writing.model import Chances, chances_of
from undiagram.drawing.parts import TextLine
from undiagram.geometry import Array


class Readings:
    """A quad is read from its first corner to its second."""

    def __init__(self, ocr: Ocr, pixels: Array) -> None:
        self._ocr, self._pixels = ocr, pixels
        self._done: dict[bytes, tuple[TextLine, Chances]] = {}

    def _read(self, quad: Array) -> tuple[TextLine, Chances]:
        if (key := quad.tobytes()) not in self._done:
            probabilities = self._ocr.probabilities(self._pixels, quad)
            self._done[key] = decoded(quad, probabilities, self._ocr.characters), chances_of(probabilities)
        return self._done[key]

    def line(self, quad: Array) -> TextLine:
        return self._read(quad)[0]

    def chances(self, quad: Array) -> Chances:
        return self._read(quad)[1]
