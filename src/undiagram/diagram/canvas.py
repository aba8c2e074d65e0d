"""The canvas as pixels."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from undiagram.diagram.constituents import Arrow, Blob, Canvas, Constituent


def canvas_mask(canvas: Canvas, constituents: Sequence[Constituent]) -> NDArray[np.bool_]:
    """True where no constituent lies. A container covers only its border."""
    mask = Image.new("1", (canvas.width, canvas.height), 1)
    pen = ImageDraw.Draw(mask)
    for constituent in constituents:
        if isinstance(constituent, Arrow):
            pen.line(constituent.path, 0, round(constituent.width) + 2, "curve")
        elif isinstance(constituent, Blob):
            pen.polygon(constituent.polygon, None if constituent.is_container else 0, 0)
        else:
            pen.rectangle(constituent.box, 0)
    return np.array(mask)
