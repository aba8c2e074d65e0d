"""A diagram under construction: the layers drawn so far and the truth about them."""

from dataclasses import dataclass, field
from enum import IntEnum

import shapely
import skia

from undiagram.detection import geometry
from undiagram.detection.geometry import Array, Box
from undiagram.training.generator.assets import Assets
from undiagram.training.generator.dice import Dice
from undiagram.training.generator.paint import Colour
from undiagram.training.generator.theme import Theme


class Layer(IntEnum):
    BACKDROP = 0
    GROUPS = 1
    NODES = 2
    ARROWS = 3
    TEXT = 4


@dataclass(eq=False)
class TrueBlob:
    kind: str  # shape, picture or container
    shape: str
    outline: Array

    @property
    def box(self) -> Box:
        return geometry.bounds(self.outline)


@dataclass(eq=False)
class TrueText:
    """A block of text. With its owner, the role gives the relationship.

    inside, caption and heading are R1; region R2; pointer R3; descriptor R6;
    title R7; section R8; note R9; misc R10. A node is text that stands for itself.
    """

    lines: list[str]
    quads: Array  # (lines, 4, 2), clockwise from the start of each line's top
    role: str
    owner: "TrueBlob | TrueArrow | None" = None

    @property
    def box(self) -> Box:
        return geometry.bounds(self.quads.reshape(-1, 2))


@dataclass(eq=False)
class Thing:
    """Whatever an arrow can end on: a blob, a text, or a blob with the text that names it."""

    blob: TrueBlob | None
    text: TrueText | None
    region: shapely.Polygon  # arrows stop here
    box: Box  # elbow connectors attach to the sides of this

    @property
    def is_container(self) -> bool:
        return self.blob is not None and self.blob.kind == "container"


@dataclass(eq=False)
class TrueArrow:
    """A link (R4) or a leader line (R3), with its heads (R5)."""

    path: Array
    heads: tuple[bool, bool]  # at the start, at the end
    source: Thing | None
    target: Thing | None
    width: float
    head_size: tuple[float, float]  # length, width
    dashed: bool
    leader: bool = False


@dataclass
class Scene:
    dice: Dice
    assets: Assets
    theme: Theme
    blobs: list[TrueBlob] = field(default_factory=list)
    texts: list[TrueText] = field(default_factory=list)
    arrows: list[TrueArrow] = field(default_factory=list)
    things: list[Thing] = field(default_factory=list)
    occupied: list[Box] = field(default_factory=list)  # where further text and arrows must not go
    grounds: list[tuple[Box, Colour]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.typeface = self.assets.typeface(self.dice)
        self.script = self.dice.weighted({"lower": 5, "title": 5, "upper": 1.6, "letters": 1.0, "cjk": 0.4})
        self._recorders = [skia.PictureRecorder() for _ in Layer]
        self.layers = [recorder.beginRecording(skia.Rect(-1e5, -1e5, 1e5, 1e5)) for recorder in self._recorders]

    def add_thing(self, blob: TrueBlob | None, text: TrueText | None) -> Thing:
        outline = blob.outline if blob else geometry.corners(geometry.grown(text.box, 2))  # type: ignore[union-attr]
        thing = Thing(blob, text, shapely.Polygon(outline).convex_hull, geometry.bounds(outline))
        self.things.append(thing)
        if blob:
            self.blobs.append(blob)
        if not thing.is_container:
            self.occupied.append(thing.box)
        return thing

    def is_free(self, box: Box) -> bool:
        return not any(geometry.shared_area(box, taken) for taken in self.occupied)

    def ground_at(self, point: Array) -> Colour:
        for (x0, y0, x1, y1), colour in reversed(self.grounds):
            if x0 <= point[0] <= x1 and y0 <= point[1] <= y1:
                return colour
        return self.theme.paper

    def extent(self) -> Box:
        boxes = self.occupied + [blob.box for blob in self.blobs] + [geometry.bounds(a.path) for a in self.arrows]
        return geometry.union(boxes or [(0, 0, 100, 100)])

    def finish(self) -> list[skia.Picture]:
        """End the drawing and return its layers, back to front."""
        return [recorder.finishRecordingAsPicture() for recorder in self._recorders]
