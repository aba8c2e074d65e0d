"""A spatial index of boxes."""

from functools import cached_property

import numpy as np
import shapely

from undiagram import geometry
from undiagram.geometry import Array, Box

_FEW = 64  # boxes; to look at them all is quicker than to ask a tree


class BoxIndex:
    """Finds the boxes near a box without looking at all of them."""

    def __init__(self, boxes: list[Box]) -> None:
        self._boxes = np.sort(np.reshape(boxes, (-1, 2, 2)), axis=1).reshape(-1, 4)
        self._few: list[Box] | None = self._boxes.tolist() if len(self._boxes) <= _FEW else None

    @cached_property
    def _tree(self) -> shapely.STRtree:
        return shapely.STRtree(shapely.box(*self._boxes.T))

    def near(self, box: Box, reach: float) -> list[int]:
        x0, y0, x1, y1 = map(float, geometry.grown(box, reach))
        if self._few is None:
            return sorted(self._tree.query(shapely.box(x0, y0, x1, y1)).tolist())
        x0, x1, y0, y1 = min(x0, x1), max(x0, x1), min(y0, y1), max(y0, y1)
        return [n for n, (a, b, c, d) in enumerate(self._few) if a <= x1 and c >= x0 and b <= y1 and d >= y0]

    def meeting(self, boxes: Array) -> Array:
        """Two rows of numbers: one of these boxes, and one of ours that it meets."""
        pairs: Array = self._tree.query(shapely.box(*boxes.T))
        return pairs

    def touching(self) -> list[list[int]]:
        """For each of the boxes, those that it meets, itself included."""
        found: list[list[int]] = [[] for _ in self._tree.geometries]
        for box, other in zip(*self._tree.query(self._tree.geometries).tolist(), strict=True):
            found[box].append(other)
        return [sorted(others) for others in found]
