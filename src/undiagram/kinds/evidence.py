"""What the earlier steps know of a diagram."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from undiagram.detection.frame import Frame
from undiagram.detection.straight_lines import find_straight_lines
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.drawing.drawing import Drawing
from undiagram.drawing.parts import TextLine
from undiagram.drawing.straight import StraightLines, stated_straight_lines
from undiagram.geometry import Array
from undiagram.linking.constituents import Found
from undiagram.picture import Picture
from undiagram.relations.candidates import Candidate
from undiagram.relations.proposal import Proposal
from undiagram.selection.graph_builder import GraphBuilder

_USUAL_LINE_HEIGHT = 15.0


@dataclass(frozen=True)
class Pixels:
    """Where a drawing was detected. It has the frame's coordinates."""

    picture: Picture
    frame: Frame
    recognise: Callable[[Array], TextLine]  # the line of text in a quad, read at the picture's full size
    markers: Callable[[Sequence[Array]], Array]  # the network that tells the markers of lines apart


@dataclass(frozen=True)
class Evidence:
    """``found`` and ``chosen`` read the drawing as boxes and arrows. A kind revises them, and calls ``build``."""

    drawing: Drawing
    found: list[Found]
    chosen: list[Candidate]
    build: Callable[[list[Found], list[Candidate]], GraphBuilder]
    pixels: Pixels | None = None  # none for a vector file
    proposal: Proposal | None = None  # all that the selector chose from; none for a vector file

    @property
    def graph(self) -> ParseGraph:
        return self.build(self.found, self.chosen).diagram

    @cached_property
    def line_height(self) -> float:
        """Of a typical line of text: the unit for distances, since a vector file may have any scale."""
        heights = [line.size[1] for text in self.drawing.texts for line in text.lines if line.size[1] > 0]
        return median(heights or [_USUAL_LINE_HEIGHT])

    @cached_property
    def straight_lines(self) -> StraightLines:
        """Every horizontal or vertical line that is longer than text is high, the sides of shapes included."""
        if not self.pixels:
            return stated_straight_lines(self.drawing, self.line_height)
        texts = [line.box for text in self.drawing.texts for line in text.lines]
        return find_straight_lines(self.pixels.frame.pixels, texts)
