"""What the earlier steps know of a diagram."""

from collections.abc import Callable
from dataclasses import dataclass

from undiagram.detection.frame import Frame
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.drawing.drawing import Drawing
from undiagram.drawing.parts import TextLine
from undiagram.geometry import Array
from undiagram.linking.constituents import Found
from undiagram.picture import Picture
from undiagram.relations.candidates import Candidate
from undiagram.selection.graph_builder import GraphBuilder


@dataclass(frozen=True)
class Pixels:
    """Where a drawing was detected. It has the frame's coordinates."""

    picture: Picture
    frame: Frame
    recognise: Callable[[Array], TextLine]  # the line of text in a quad, read at the picture's full size


@dataclass(frozen=True)
class Evidence:
    """``found`` and ``chosen`` read the drawing as boxes and arrows. A kind revises them, and calls ``build``."""

    drawing: Drawing
    found: list[Found]
    chosen: list[Candidate]
    build: Callable[[list[Found], list[Candidate]], GraphBuilder]
    pixels: Pixels | None = None  # none for a vector file

    @property
    def graph(self) -> ParseGraph:
        return self.build(self.found, self.chosen).diagram
