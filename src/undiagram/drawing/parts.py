"""The parts of a drawing, in its coordinates. A score is 1 where a file states the part."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import cv2
import numpy as np
import shapely

from undiagram import geometry
from undiagram.drawing.channels import ROLE_NAMES
from undiagram.geometry import Array, Box

# "outline" is any closed path in a file: linking decides whether it is a shape, a container, a head or an arrow.
BlobKind = Literal["shape", "picture", "container", "outline"]
Mark = Literal["none", "arrow", "dot", "diamond", "other"]


@dataclass(eq=False)
class TextLine:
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

    @cached_property
    def axes(self) -> Array:
        """Columns that turn points into distances along and down the line."""
        along = geometry.unit(self.quad[1] - self.quad[0])
        return np.stack([along, geometry.perpendicular(along)], 1)


@dataclass(eq=False)
class FoundText:
    lines: list[TextLine]
    text: str
    box: Box
    score: float
    roles: Array  # how likely each of ``channels.ROLE_NAMES`` is
    holder: "FoundBlob | Stroke | None" = None  # what a file says that it is the text of
    is_row: bool = False

    @cached_property
    def outline(self) -> Array:
        return self.lines[0].quad if len(self.lines) == 1 else geometry.corners(self.box)

    @cached_property
    def polygon(self) -> shapely.Polygon:
        return shapely.Polygon(self.outline)

    @property
    def role(self) -> str:
        """Where it is certain, and otherwise empty."""
        return ROLE_NAMES[int(self.roles.argmax())] if self.roles.max() == 1 else ""

    @cached_property
    def line_height(self) -> float:
        return sum(line.size[1] for line in self.lines) / len(self.lines)


@dataclass(eq=False)
class FoundBlob:
    box: Box
    outline: Array
    kind: BlobKind
    shape: str
    score: float
    likeness: tuple[float, float]  # to a shape, to a picture
    fill: str | None = None  # as #rrggbb, where a file states one; so too the border
    border: str | None = None
    layer: int = 0  # what is painted later has a higher one

    @cached_property
    def polygon(self) -> shapely.Polygon:
        return shapely.Polygon(self.outline)


Object = FoundBlob | FoundText


def outline_distances(thing: Object, points: Array) -> list[float]:
    """Distance from each point to the outline: positive outside, negative inside."""
    outline = thing.outline.astype(np.float32)
    return [-cv2.pointPolygonTest(outline, point, True) for point in points.tolist()]


@dataclass(eq=False, kw_only=True)
class Stroke:
    """An open path that a file states. Its pairs are for its start and its end."""

    path: Array
    width: float = 1.0
    color: str = "#000000"
    dashed: bool = False
    marks: tuple[Mark, Mark] = ("none", "none")  # the path runs to their tips
    mark_parts: tuple[tuple["FoundBlob | Stroke", ...], ...] = ((), ())  # what draws each mark, if a file says so
    anchors: tuple[Object | None, Object | None] = (None, None)  # what the file says that each end is glued to
    layer: int = 0

    @cached_property
    def line(self) -> shapely.LineString:
        return shapely.LineString(self.path)

    @cached_property
    def length(self) -> float:
        return float(self.line.length)

    @cached_property
    def box(self) -> Box:
        return geometry.bounds(self.path)

    @property
    def is_bare(self) -> bool:
        return self.marks == ("none", "none") and self.anchors == (None, None)

    def towards(self, side: int) -> Array:
        """The path, running to its start (0) or its end (1)."""
        return self.path if side else self.path[::-1]
