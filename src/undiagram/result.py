"""The parse graph as users hold it: able to export and save itself."""

import io
import os
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from pydantic.dataclasses import dataclass

from undiagram import formats
from undiagram.diagram.canvas import coverage
from undiagram.diagram.fields import STRICT
from undiagram.diagram.parse_graph import ParseGraph

_PREVIEW_SIDE = 2000


@dataclass(frozen=True, kw_only=True, config=STRICT)
class Diagram(ParseGraph):
    """An immutable Diagram Parse Graph.

    ``nodes``, ``edges``, ``groups`` and ``title`` are the plain view of its ``constituents`` and ``relationships``.
    """

    def export(self, format: str = "mermaid") -> str:
        """The diagram as mermaid, dot, graphml, graph, dpg, ai2d, text or svg."""
        if format == "ai2d" and (annotation := vars(self).get("_annotation")):
            return str(annotation)
        return formats.render(format, self, vars(self).get("_preview"))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the format that the name's ending stands for. Only ``.dpg.json`` keeps all of it."""
        formats.write_file(Path(path), self.export(formats.format_of(Path(path))))

    def canvas_mask(self) -> NDArray[np.bool_]:
        """An array of shape (height, width) that is true where no constituent covers the picture."""
        mask: NDArray[np.bool_] = coverage(self.canvas, self.constituents) == 0
        return mask

    def _read_from(self, annotation: str) -> Self:
        """Keep an AI2D annotation, which holds what the graph has no field for, such as the outlines of arrows."""
        vars(self)["_annotation"] = annotation
        return self

    def _shown_on(self, pixels: NDArray[np.uint8]) -> Self:
        """Keep a small copy of the picture for the overlay. It is no part of the graph's value."""
        image, jpeg = Image.fromarray(pixels), io.BytesIO()
        image.reduce(-(-max(image.size) // _PREVIEW_SIDE)).save(jpeg, "JPEG", quality=88)
        vars(self)["_preview"] = jpeg.getvalue()
        return self
