"""One page of an editor's file, in its own coordinates."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from undiagram import geometry
from undiagram.diagram.constituents import Shape
from undiagram.diagram.fields import Box, Point
from undiagram.diagram.kind import Kind
from undiagram.diagram.notes import Note
from undiagram.diagram.relationships import LinkEnd, RelationshipKind

MOST_ELEMENTS = 10_000
MOST_CHARACTERS = 1_000_000
MOST_POINTS = 500_000
_MARGIN = 10


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise ValueError(f"a page has more than the limit of {limit:,} {what}")


def bounds(points: Iterable[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def corners(box: Box) -> list[Point]:
    return [(x, y) for x, y in geometry.corners(box).tolist()]


def heads_of(marks: tuple[str, str], pointed: tuple[str, ...], no_head: tuple[str, ...]) -> tuple[bool, bool]:
    """From the names of a line's two marks. A dot or a diamond is no head where the other end has a point."""
    start, end = marks
    if start.startswith(pointed) or end.startswith(pointed):
        return start.startswith(pointed), end.startswith(pointed)
    return not start.startswith(no_head), not end.startswith(no_head)


@dataclass(eq=False, kw_only=True)
class Outline:
    polygon: list[Point]
    shape: Shape = "rectangle"
    color: str = "#ffffff"
    is_container: bool = False
    is_drawn: bool = True
    whole: "Outline | None" = None  # which takes its labels and its lines
    id: str = ""
    note: Note | None = None

    @cached_property
    def box(self) -> Box:
        return bounds(self.polygon)


@dataclass(eq=False, kw_only=True)
class Label:
    text: str
    box: Box
    relations: "list[tuple[RelationshipKind, Outline | Line | None]]" = field(default_factory=list)
    lines: list[str] = field(default_factory=list)  # as they are shown, where the file tells
    frame: Outline | None = None  # the unseen box that it is set in
    tied_to: Outline | None = None  # the one shape that it is grouped with
    note: Note | None = None
    is_row: bool = False

    @property
    def named(self) -> Outline | None:
        named = (to for kind, to in self.relations if kind is RelationshipKind.LABEL and isinstance(to, Outline))
        return next(named, None)


@dataclass(eq=False, kw_only=True)
class Line:
    """Its pairs are for the start and the end of its path."""

    path: list[Point]
    heads: tuple[bool, bool]
    ends: "tuple[End, End]" = (None, None)
    width: float = 1
    color: str = "#000000"
    dashed: bool = False
    is_pointer: bool = False
    marks: tuple[LinkEnd, LinkEnd] | None = None  # where its ends show more than a direction
    id: str = ""
    note: Note | None = None

    @cached_property
    def box(self) -> Box:
        return bounds(self.path)


End = Outline | Label | Line | None


@dataclass(frozen=True)
class Placing:
    """Where a sheet lies on the result's canvas."""

    size: tuple[int, int]
    shift: Point
    zoom: float = 1
    likeness: float = 0

    def points(self, points: Iterable[Point]) -> tuple[Point, ...]:
        (dx, dy), zoom = self.shift, self.zoom
        return tuple((round(x * zoom + dx, 1), round(y * zoom + dy, 1)) for x, y in points)

    def box(self, box: Box) -> Box:
        low, high = self.points([box[:2], box[2:]])
        return (*low, *high)


@dataclass(kw_only=True)
class Sheet:
    outlines: list[Outline] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    background: str = "#ffffff"
    kind: Kind = "flow"

    @cached_property
    def extent(self) -> Box:
        """Of all that is drawn."""
        frames = [label.frame for label in self.labels if label.frame]
        parts: list[Outline | Label | Line] = [*self.outlines, *self.labels, *self.lines, *frames]
        return geometry.union([part.box for part in parts] or [(0, 0, 0, 0)])

    def on_its_own(self) -> Placing:
        x0, y0, x1, y1 = self.extent
        size = math.ceil(x1 - x0) + 2 * _MARGIN, math.ceil(y1 - y0) + 2 * _MARGIN
        return Placing(size, (_MARGIN - math.floor(x0), _MARGIN - math.floor(y0)))
