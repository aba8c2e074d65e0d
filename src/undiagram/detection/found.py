"""What detection finds, in the coordinates of the detector's input."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from undiagram.detection import geometry
from undiagram.detection.geometry import Array, Box
from undiagram.detection.maps import Maps


@dataclass(eq=False)
class Line:
    """One line of text."""

    quad: Array  # clockwise from the start of its top
    text: str
    score: float

    @cached_property
    def box(self) -> Box:
        return geometry.bounds(self.quad)

    @cached_property
    def size(self) -> tuple[float, float]:
        return geometry.quad_size(self.quad)


@dataclass(eq=False)
class FoundText:
    lines: list[Line]
    text: str
    box: Box
    score: float
    roles: Array  # the detector's belief in each of ``channels.ROLE_NAMES``

    @cached_property
    def outline(self) -> Array:
        return self.lines[0].quad if len(self.lines) == 1 else geometry.corners(self.box)

    @cached_property
    def line_height(self) -> float:
        return sum(line.size[1] for line in self.lines) / len(self.lines)


@dataclass(eq=False)
class FoundBlob:
    box: Box
    outline: Array
    kind: str  # shape, picture or container
    shape: str
    score: float
    likeness: tuple[float, float]  # to a shape, to a picture


@dataclass(eq=False)
class End:
    point: Array
    outward: Array
    is_head: bool
    score: float


@dataclass(eq=False)
class FoundArrow:
    path: Array
    ends: tuple[End, End]  # a lone head comes last
    score: float = 0.0
    leader: float = 0.0
    dashed: float = 0.0
    width: float = 1.0

    @cached_property
    def length(self) -> float:
        return geometry.length(self.path)

    @property
    def straightness(self) -> float:
        return float(np.hypot(*(self.path[-1] - self.path[0]))) / max(self.length, 1)

    @property
    def head_count(self) -> int:
        return self.ends[0].is_head + self.ends[1].is_head


Object = FoundBlob | FoundText
Found = FoundBlob | FoundText | FoundArrow


@dataclass
class Detection:
    maps: Maps
    blobs: list[FoundBlob]
    texts: list[FoundText]
    arrows: list[FoundArrow]


class Neighbourhood:
    """Finds the boxes near a box without looking at all of them."""

    def __init__(self, boxes: list[Box]) -> None:
        self._tree = shapely.STRtree(shapely.box(*np.reshape(boxes, (-1, 4)).T))

    def near(self, box: Box, reach: float) -> list[int]:
        return sorted(self._tree.query(shapely.box(*geometry.grown(box, reach))).tolist())
