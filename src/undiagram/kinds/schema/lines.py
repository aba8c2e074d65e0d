"""A line between two tables, however it was found."""

from dataclasses import dataclass, field

from undiagram.diagram.relationships import LinkEnd
from undiagram.drawing.parts import TextLine
from undiagram.geometry import Array, Box
from undiagram.kinds.schema.tables import Table
from undiagram.linking.constituents import FoundArrow


@dataclass(eq=False)
class LineEnd:
    table: Table
    tip: Array
    outward: Array
    shows: LinkEnd
    is_sure: bool = True  # of its marker


@dataclass(eq=False)
class Line:
    arrow: FoundArrow
    ends: tuple[LineEnd, LineEnd]  # at the start and the stop of its path


@dataclass(frozen=True)
class Doubt:
    """A warning, in the drawing's coordinates."""

    reason: str  # a key of ``WARNINGS``
    box: Box


@dataclass(frozen=True)
class Lines:
    """All that was found between the tables."""

    lines: list[Line]
    doubts: list[Doubt] = field(default_factory=list)
    multiplicities: list[TextLine] = field(default_factory=list)  # read anew


WARNINGS = {
    "loose-end": ("loose-end", "A line leaves a box here, and could not be followed to another."),
    "unexplained-ink": ("unexplained-ink", "Something is drawn here that is neither a box nor a line between two."),
    "doubtful-link": ("doubtful-link", "This line was hard to follow, and may join other boxes."),
    "doubtful-marker": ("doubtful-link", "The marker at this end of a line is unclear."),
    "no-tables": ("doubtful-kind", "No class or entity was found, so it was read as boxes and arrows."),
}
