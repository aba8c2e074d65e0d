"""The constituents that relationships are sought between: a drawing's blobs and texts, with its arrows and heads."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from undiagram import geometry
from undiagram.drawing.channels import STRIDE
from undiagram.drawing.parts import FoundBlob, FoundText
from undiagram.geometry import Array, Box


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
    color: str | None = None  # where a file states it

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

    def other_end(self, end: End) -> End:
        return self.ends[end is self.ends[0]]


@dataclass(eq=False)
class FoundHead:
    box: Box
    tip: Array
    direction: Array  # a unit vector
    score: float


Found = FoundBlob | FoundText | FoundArrow | FoundHead


@dataclass
class Constituents:
    size: tuple[int, int]  # width, height
    areas: Array  # the detector's channels up to ``SHAFT``, as bytes: (channels, rows, columns)
    blobs: list[FoundBlob]
    texts: list[FoundText]
    arrows: list[FoundArrow]
    heads: list[FoundHead]

    @property
    def constituents(self) -> list[Found]:
        return [*self.blobs, *self.texts, *self.arrows, *self.heads]

    def areas_at(self, points: Array) -> Array:
        """Those channels at each point, from 0 to 1, channels first."""
        columns, rows = np.clip(points // STRIDE, 0, np.array(self.areas.shape[:0:-1]) - 1).astype(int).T
        sampled: Array = self.areas[:, rows, columns] / 255
        return sampled
