"""What a diagram is made of. Coordinates are pixels of the upright picture, with y pointing down."""

from typing import Annotated, Literal

from pydantic import Field
from pydantic.dataclasses import dataclass

from undiagram.diagram.fields import STRICT, Box, Color, Confidence, Id, Point, Words

Shape = Literal[
    "rectangle", "rounded", "ellipse", "diamond", "parallelogram", "hexagon", "cylinder", "document", "other", "picture"
]


@dataclass(frozen=True, kw_only=True, config=STRICT)
class Canvas:
    """The picture's size, and the colour of what no constituent covers.

    A picture that was turned or slanted has a ``straightening``: the rows of the 3 by 3 matrix that takes its points
    to the level, upright view in which it was read.
    """

    width: Annotated[int, Field(gt=0)]
    height: Annotated[int, Field(gt=0)]
    color: Color = "#ffffff"
    straightening: Annotated[tuple[float, ...], Field(min_length=9, max_length=9)] | None = None

    def __post_init__(self) -> None:
        if self.straightening:
            a, b, c, d, e, f, g, h, i = self.straightening
            depths = [g * x + h * y + i for x in (0, self.width) for y in (0, self.height)]
            growth = a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)
            if not (min(depths) > 0.01 and growth > 1e-6 and max(map(abs, self.straightening)) < 1e9):
                raise ValueError("a straightening must keep the whole picture in view, and not mirror it")


@dataclass(frozen=True, kw_only=True, config=STRICT)
class Blob:
    """A shape, a picture, or a container that is drawn around other things."""

    type: Literal["blob"] = "blob"
    id: Id
    box: Box
    polygon: Annotated[tuple[Point, ...], Field(min_length=3)]
    shape: Shape = "rectangle"
    is_container: bool = False
    color: Color = "#ffffff"
    confidence: Confidence = 1.0


@dataclass(frozen=True, kw_only=True, config=STRICT)
class Text:
    """A block of text, with its lines joined. A row labels its blob from below the name, as in a class or a table."""

    type: Literal["text"] = "text"
    id: Id
    box: Box
    text: Words
    confidence: Confidence = 1.0
    is_row: bool = False


@dataclass(frozen=True, kw_only=True, config=STRICT)
class Arrow:
    """The line of an arrow or a leader. With one head, the path ends in it."""

    type: Literal["arrow"] = "arrow"
    id: Id
    path: Annotated[tuple[Point, ...], Field(min_length=2)]
    width: Annotated[float, Field(gt=0)] = 1.0
    color: Color = "#000000"
    dashed: bool = False
    confidence: Confidence = 1.0


@dataclass(frozen=True, kw_only=True, config=STRICT)
class ArrowHead:
    """``angle`` is the way it points, in degrees clockwise from the right."""

    type: Literal["head"] = "head"
    id: Id
    box: Box
    angle: Annotated[float, Field(ge=0, lt=360)]
    confidence: Confidence = 1.0


Constituent = Annotated[Blob | Text | Arrow | ArrowHead, Field(discriminator="type")]
