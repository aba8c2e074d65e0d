"""The way up, the kind of writing and the text itself come from the same lines, so each line is read once."""

from undiagram.detection.ocr import Ocr, Reading
from undiagram.detection.writing.model import Chances
from undiagram.drawing.parts import TextLine
from undiagram.geometry import Array

# The model of writing learned from readings at full height, so a lower one must leave no doubt.
_SURE, _PLAINLY_PRINTED = 0.97, 0.99


class Readings:
    """Of one picture. A quad is read from its first corner to its second."""

    def __init__(self, ocr: Ocr, pixels: Array) -> None:
        self._ocr, self.pixels = ocr, pixels
        self._done: dict[tuple[float, ...], Reading] = {}

    def _read(self, quad: Array, quickly: bool) -> Reading:
        # Rounded, since a quad comes back from the detector's frame with a tiny error.
        if (key := (quickly, *quad.astype(float).round(3).ravel().tolist())) not in self._done:
            self._done[key] = self._ocr.read(self.pixels, quad, quickly)
        return self._done[key]

    def _settled(self, quad: Array) -> Reading:
        quick = self._read(quad, quickly=True)
        is_settled = quick.line.score > _SURE and quick.chances.printed > _PLAINLY_PRINTED
        return quick if is_settled else self._read(quad, quickly=False)

    def line(self, quad: Array) -> TextLine:
        return self._settled(quad).line

    def chances(self, quad: Array) -> Chances:
        return self._settled(quad).chances

    def recognise(self, quad: Array) -> TextLine:
        """As ``Ocr.recognise`` does, so a tall quad is also read turned."""
        return self._ocr.best_line(quad, self._read)
