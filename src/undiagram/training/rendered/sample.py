"""What is stored beside each picture. Points are in its pixels, and parts name each other by their place in a list."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from pydantic import BaseModel

from undiagram.diagram.kind import Kind
from undiagram.diagram.relationships import Marker
from undiagram.geometry import Array

StrokeRole = Literal["connector", "outline", "lane rule", "lifeline", "divider", "leader", "decoration"]
TextRole = Literal["inside", "row", "caption", "node", "descriptor", "heading", "title", "note", "misc"]
Point = tuple[float, float]


def stored(points: Array) -> list[Point]:
    return [(x, y) for x, y in np.round(points, 2).tolist()]


class Shape(BaseModel):
    kind: Literal["shape", "picture", "container", "text", "badge"]  # a text stands alone; a badge is no node
    form: str = "other"  # one of the detector's names for shapes
    outline: list[Point]


class Text(BaseModel):
    lines: list[str]
    quads: list[list[Point]]  # for each line, clockwise from the start of its top
    role: TextRole
    shape: int | None = None
    stroke: int | None = None


class Stroke(BaseModel):
    role: StrokeRole
    path: list[Point]  # to the tips of its markers; a closed one repeats its first point
    width: float = 1
    dashed: bool = False
    markers: tuple[Marker, Marker] = ("none", "none")
    marker_size: Point = (0, 0)  # length and width


class Link(BaseModel):
    source: int
    target: int
    stroke: int  # runs the whole way from the source, so links that share a trunk overlap there


class Origin(BaseModel):
    renderer: str
    name: str  # the seed, or the repository and path, or the sketch's file
    licence: str


class Heading(BaseModel):
    version: Literal[1] = 1
    origin: Origin
    kind: Kind | None  # None, where the source does not tell


class Sample(Heading):
    size: tuple[int, int]
    is_exact: bool = True  # people's annotations give boxes and a few points, and leave some ink out
    shapes: list[Shape] = []
    texts: list[Text] = []
    strokes: list[Stroke] = []
    links: list[Link] = []
    forks: list[Point] = []
    crossings: list[Point] = []

    def move(self, to: Callable[[Array], Array], zoom: float = 1) -> None:
        """``zoom`` widens the lines."""

        def moved(points: list[Point]) -> list[Point]:
            return stored(to(np.reshape(points, (-1, 2))))

        for shape in self.shapes:
            shape.outline = moved(shape.outline)
        for text in self.texts:
            text.quads = [moved(quad) for quad in text.quads]
        for stroke in self.strokes:
            stroke.path, stroke.width = moved(stroke.path), round(stroke.width * zoom, 2)
            stroke.marker_size = stored(np.array([stroke.marker_size]) * zoom)[0]
        self.forks, self.crossings = moved(self.forks), moved(self.crossings)


class Drop(Heading):
    """Stored in place of a sample, so that its source is not tried again."""

    reason: str = ""
