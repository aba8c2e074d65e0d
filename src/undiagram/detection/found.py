"""What detection finds, in the coordinates of the detector's input."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from undiagram.detection import geometry
from undiagram.detection.channels import STRIDE
from undiagram.detection.geometry import Array, Box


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
    def box(self) -> Box:
        return geometry.grown(geometry.bounds(self.path), self.width / 2)

    @cached_property
    def length(self) -> float:
        return geometry.length(self.path)

    @property
    def straightness(self) -> float:
        return float(np.hypot(*(self.path[-1] - self.path[0]))) / max(self.length, 1)

    @property
    def head_count(self) -> int:
        return self.ends[0].is_head + self.ends[1].is_head


@dataclass(eq=False)
class FoundHead:
    box: Box
    tip: Array
    direction: Array  # a unit vector
    score: float


Object = FoundBlob | FoundText
Found = FoundBlob | FoundText | FoundArrow | FoundHead


@dataclass
class Detection:
    size: tuple[int, int]  # width, height
    ground: Array  # the detector's channels up to ``SHAFT``, as bytes: (channels, rows, columns)
    blobs: list[FoundBlob]
    texts: list[FoundText]
    arrows: list[FoundArrow]
    heads: list[FoundHead]

    @property
    def constituents(self) -> list[Found]:
        return [*self.blobs, *self.texts, *self.arrows, *self.heads]

    def ground_at(self, points: Array) -> Array:
        """Those channels at each point, from 0 to 1, channels first."""
        columns, rows = np.clip(points // STRIDE, 0, np.array(self.ground.shape[:0:-1]) - 1).astype(int).T
        sampled: Array = self.ground[:, rows, columns] / 255
        return sampled


class Neighbourhood:
    """Finds the boxes near a box without looking at all of them."""

    def __init__(self, boxes: list[Box]) -> None:
        self._tree = shapely.STRtree(shapely.box(*np.reshape(boxes, (-1, 4)).T))

    def near(self, box: Box, reach: float) -> list[int]:
        return sorted(self._tree.query(shapely.box(*geometry.grown(box, reach))).tolist())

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
