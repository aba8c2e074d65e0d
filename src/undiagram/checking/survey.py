"""A graph laid over the detector's maps: which cells it accounts for."""

from collections.abc import Callable
from functools import cached_property

import cv2
import numpy as np

from undiagram import geometry
from undiagram.checking.outline import Outline
from undiagram.diagram.constituents import Blob, Text
from undiagram.drawing.channels import STRIDE
from undiagram.drawing.maps import Maps
from undiagram.geometry import Array, Box
from undiagram.runtime.features import Features

_SHIFT = 2  # OpenCV draws to a quarter of a cell


def widened(cells: Array, reach: int) -> Array:
    return cv2.dilate(cells, np.ones((2 * reach + 1, 2 * reach + 1), np.uint8))


def _fine(points: Array) -> Array:
    fine: Array = np.round((points / STRIDE - 0.5) * 2**_SHIFT).astype(np.int32)
    return fine


class Survey:
    """``to_maps`` moves and scales the canvas's points. Things are numbered from 1, since 0 is an empty cell."""

    def __init__(self, outline: Outline, maps: Maps, to_maps: Callable[[Array], Array]) -> None:
        self.outline, self.maps = outline, maps
        self._origin = to_maps(np.zeros(2))
        self._scale = to_maps(np.ones(2)) - self._origin
        self.ids = ["", *outline.things]
        self.numbers = {id_: number for number, id_ in enumerate(self.ids)}
        self.outlines = {
            c.id: self.placed(np.array(c.polygon) if isinstance(c, Blob) else geometry.corners(c.box))
            for c in outline.things.values()
        }
        self.paths = [self.placed(np.array(line.arrow.path)) for line in outline.lines]
        self.widths = [line.arrow.width * float(self._scale[0]) for line in outline.lines]

    def placed(self, points: Array) -> Array:
        moved: Array = points * self._scale + self._origin
        return moved

    def on_canvas(self, box: Box) -> Box:
        return geometry.bounds((np.reshape(box, (2, 2)) - self._origin) / self._scale)

    def _blank(self, dtype: type = np.uint8) -> Array:
        return np.zeros((self.maps.rows, self.maps.columns), dtype)

    def _filled(self, wanted: Callable[[Blob | Text], bool]) -> Array:
        """Each cell has the number of the smallest such thing on it, or of what that thing names."""
        cells = self._blank(np.uint16)
        for thing in sorted(filter(wanted, self.outline.things.values()), key=lambda c: -geometry.area(c.box)):
            number = self.numbers[self.outline.owner(thing.id)]
            cv2.fillPoly(cells, [_fine(self.outlines[thing.id])], (number,), shift=_SHIFT)
        return cells

    @cached_property
    def blobs(self) -> Array:
        return self._filled(lambda c: isinstance(c, Blob) and not c.is_container)

    @cached_property
    def texts(self) -> Array:
        return self._filled(lambda c: isinstance(c, Text))

    @cached_property
    def beside(self) -> Array:
        """The number of a blob or a text that stands for itself, at or near each cell."""
        is_node = np.zeros(len(self.ids), bool)
        is_node[[self.numbers[node.id] for node in self.outline.graph.nodes]] = True
        return widened(np.where(self.blobs > 0, self.blobs, self.texts * is_node[self.texts]), 3)

    @cached_property
    def borders(self) -> Array:
        """Of containers."""
        containers = (c for c in self.outline.things.values() if isinstance(c, Blob) and c.is_container)
        paths = [_fine(self.outlines[c.id]) for c in containers]
        return cv2.polylines(self._blank(), paths, True, (1,), 3, shift=_SHIFT)

    @cached_property
    def lines(self) -> Array:
        cells = self._blank()
        for path, width in zip(self.paths, self.widths, strict=True):
            cv2.polylines(cells, [_fine(path)], False, (1,), 2 + round(width / STRIDE), shift=_SHIFT)
        return cells

    def _ends(self, are_heads: bool) -> Array:
        cells = self._blank()
        for line, path in zip(self.outline.lines, self.paths, strict=True):
            for point, is_head in ((path[0], line.heads > 1), (path[-1], line.heads > 0)):
                if is_head == are_heads:
                    cv2.circle(cells, _fine(point).tolist(), 9, (1,), cv2.FILLED, shift=_SHIFT)
        return cells

    @cached_property
    def heads(self) -> Array:
        return self._ends(True)

    @cached_property
    def tails(self) -> Array:
        return self._ends(False)

    @cached_property
    def context(self) -> Features:
        """What sort of diagram it is: a stray mark means more among clear arrows than in a drawing."""
        lines, things = self.outline.lines, self.outline.things.values()
        links, blobs = [line for line in lines if not line.is_pointer], [c for c in things if isinstance(c, Blob)]
        return {
            "has_links": bool(links),
            "mean_confidence": sum(line.confidence for line in links) / max(1, len(links)),
            "directed_share": sum(line.heads > 0 for line in links) / max(1, len(links)),
            "pointer_share": 1 - len(links) / len(lines) if lines else 0,
            "picture_share": sum(blob.shape == "picture" for blob in blobs) / max(1, len(blobs)),
            "linked_share": len(self.outline.degrees) / max(1, len(self.outline.graph.nodes)),
        }
