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
    """The picture's size, and the colour of what no constituent covers."""

    width: Annotated[int, Field(gt=0)]
    height: Annotated[int, Field(gt=0)]
    color: Color = "#ffffff"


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
