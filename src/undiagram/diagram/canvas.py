"""The canvas as pixels."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from undiagram.diagram.constituents import Arrow, Blob, Canvas, Constituent


def coverage(canvas: Canvas, constituents: Sequence[Constituent], scale: float = 1) -> NDArray[np.uint8]:
    """The highest confidence that covers each pixel, from 1 to 255, or 0. A container covers only its border."""

    def scaled(points: Iterable[tuple[float, float]]) -> list[tuple[float, float]]:
        return [(x * scale, y * scale) for x, y in points]

    image = Image.new("L", (max(1, round(canvas.width * scale)), max(1, round(canvas.height * scale))))
    pen = ImageDraw.Draw(image)
    for constituent in sorted(constituents, key=lambda constituent: constituent.confidence):
        level = max(1, round(255 * constituent.confidence))
        if isinstance(constituent, Arrow):
            pen.line(scaled(constituent.path), level, round(constituent.width * scale) + 2, "curve")
        elif isinstance(constituent, Blob):
            pen.polygon(scaled(constituent.polygon), None if constituent.is_container else level, level)
        else:
            pen.rectangle([value * scale for value in constituent.box], level)
    return np.array(image)
