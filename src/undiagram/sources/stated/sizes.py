"""How much room labels and shapes take, and the shapes' outlines."""

import math
import textwrap
from unicodedata import east_asian_width

from undiagram.diagram.fields import Box, Point
from undiagram.sources.stated.graph import NodeShape, StatedNode

Size = tuple[float, float]

INDENT = 10  # around a name and its rows
_EM, _LINE_HEIGHT, _USUAL_LINE = 14, 16.5, 26  # pixels, pixels, characters
# How much wider and higher than its padded label a shape must be to hold it.
_GROWTH: dict[NodeShape, Size] = {
    "ellipse": (1.25, 1.25),
    "diamond": (1.6, 1.8),
    "parallelogram": (1.25, 1),
    "hexagon": (1.25, 1),
    "cylinder": (1, 1.7),
    "document": (1, 1.3),
}
_CORNERS: dict[NodeShape, list[Point]] = {
    "diamond": [(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)],
    "parallelogram": [(0.12, 0), (1, 0), (0.88, 1), (0, 1)],
    "hexagon": [(0.12, 0), (0.88, 0), (1, 0.5), (0.88, 1), (0.12, 1), (0, 0.5)],
    "ellipse": [((1 + math.cos(n * math.tau / 24)) / 2, (1 + math.sin(n * math.tau / 24)) / 2) for n in range(24)],
}


def _ems(line: str) -> float:
    return sum(1 if east_asian_width(c) in "WF" else 0.85 if c.isupper() or c in "mw%@" else 0.56 for c in line)


def text_size(text: str) -> Size:
    """Wrapped, and generous, since no font is known."""
    if not text:
        return 0, 0
    lines = textwrap.wrap(text, max(_USUAL_LINE, math.isqrt(6 * len(text))), break_on_hyphens=False) or [" "]
    longest_word = max(text.split(" "), key=len)[: 3 * _USUAL_LINE]
    return math.ceil(_EM * max(map(_ems, [*lines, longest_word]))), _LINE_HEIGHT * len(lines)


def row_size(row: str) -> Size:
    return math.ceil(_EM * _ems(row or " ")), _LINE_HEIGHT


def node_size(node: StatedNode) -> Size:
    if node.rows:
        widths, heights = zip(text_size(node.label), *map(row_size, node.rows), strict=True)
        return max(widths) + 2 * INDENT, sum(heights) + 3 * INDENT
    if not node.label:
        return 24, 24
    (width, height), (wider, higher) = text_size(node.label), _GROWTH.get(node.shape, (1, 1))
    return (width, height) if node.shape == "text" else (max(48, width + 24) * wider, (height + 20) * higher)


def box_around(centre: Point, size: Size) -> Box:
    return centre[0] - size[0] / 2, centre[1] - size[1] / 2, centre[0] + size[0] / 2, centre[1] + size[1] / 2


def outline(shape: NodeShape, box: Box) -> list[Point]:
    corners = _CORNERS.get(shape, [(0, 0), (1, 0), (1, 1), (0, 1)])
    return [(box[0] + x * (box[2] - box[0]), box[1] + y * (box[3] - box[1])) for x, y in corners]
