"""The lines, rectangles and text of a drawing, in the form in which the steps of reading a sequence share them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.drawing.parts import FoundBlob, Stroke, TextLine
from undiagram.geometry import Array, Box
from undiagram.kinds.evidence import Evidence
from undiagram.linking.joining.nearby import components

# Distances here and in the other steps are in ems: heights of a line of text.
_CORNER = 1.0  # how much of a side a rounded or folded corner may take
_LINE_GAP, _WORD_GAP = 0.7, 1.0  # OCR may lose a letter that a lifeline runs through


@dataclass(frozen=True, eq=False)
class Rectangle:
    box: Box
    top: Stroke
    bottom: Stroke
    sides: list[Stroke]


@dataclass(frozen=True, eq=False)
class Block:
    """Lines of text that belong together."""

    lines: list[TextLine]

    @cached_property
    def box(self) -> Box:
        return geometry.union(line.box for line in self.lines)


def y_at(line: Stroke, x: float) -> float:
    (x0, y0), (x1, y1) = line.path[[0, -1]]
    return float(y0 + (x - x0) * (y1 - y0) / max(x1 - x0, 1e-6))


def overlap(a: Box, b: Box, axis: int) -> float:
    """Negative for a gap."""
    return min(a[axis + 2], b[axis + 2]) - max(a[axis], b[axis])


def in_rows(lines: list[TextLine]) -> list[TextLine]:
    """In reading order."""
    rows: list[list[TextLine]] = []
    for line in sorted(lines, key=lambda line: line.box[1] + line.box[3]):
        if rows and overlap(line.box, rows[-1][0].box, 1) > 0.6 * min(line.size[1], rows[-1][0].size[1]):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [line for row in rows for line in sorted(row, key=lambda line: line.box[0])]


def covered_height(lines: list[Stroke]) -> float:
    tops, bottoms = np.reshape(sorted(line.box[1::2] for line in lines), (-1, 2)).T
    reached = np.maximum.accumulate(np.append(-np.inf, bottoms))[:-1]
    return float(np.maximum(bottoms - np.maximum(tops, reached), 0).sum())


class Layout:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.em = evidence, evidence.line_height
        straight = evidence.straight_lines
        self.horizontal, self.vertical, self.slanted = straight.horizontal, straight.vertical, straight.slanted
        self.lines = [line for text in evidence.drawing.texts for line in text.lines if line.text.strip()]
        self._lines, self._horizontal, self._vertical, self._blobs = (
            BoxIndex([part.box for part in parts])
            for parts in (self.lines, self.horizontal, self.vertical, evidence.drawing.blobs)
        )
        long = [line.path[1] - line.path[0] for line in self.vertical if line.length > 8 * self.em]
        self.skew = float(np.median([-dx / dy for dx, dy in long] or [0]))

    def level(self, points: Array) -> Array:
        """Where points would lie if the picture were not skewed."""
        levelled: Array = points @ np.array([(1, -self.skew), (self.skew, 1)])
        return levelled

    def lines_near(self, box: Box, reach: float = 0) -> list[TextLine]:
        return [self.lines[index] for index in self._lines.near(box, reach * self.em)]

    def lines_in(self, box: Box) -> list[TextLine]:
        return [line for line in self.lines_near(box) if geometry.share_inside(line.box, box) > 0.6]

    def is_in_text(self, point: Array) -> bool:
        """Among the letters: the box of a text may take in a line at its edge."""
        boxes = (line.box for line in self.lines_near(geometry.spot(point)))
        return any(abs(point[1] - (y0 + y1) / 2) < 0.3 * (y1 - y0) for _, y0, _, y1 in boxes)

    def horizontal_near(self, box: Box, reach: float = 0) -> list[Stroke]:
        return [self.horizontal[index] for index in self._horizontal.near(box, reach * self.em)]

    def vertical_near(self, box: Box, reach: float = 0) -> list[Stroke]:
        return [self.vertical[index] for index in self._vertical.near(box, reach * self.em)]

    def blobs_near(self, box: Box, reach: float = 0) -> list[FoundBlob]:
        return [self.evidence.drawing.blobs[index] for index in self._blobs.near(box, reach * self.em)]

    def _corners(self, line: Stroke, end: int) -> int:
        """At how many of its ends a vertical line starts (``end`` 0) or stops (1)."""
        return sum(
            any(
                np.abs(side.path[end] - point).max() < _CORNER * self.em
                for side in self.vertical_near(geometry.spot(point), _CORNER)
            )
            for point in line.path
        )

    def _side(self, start: Array, stop: Array) -> list[Stroke]:
        near, reach = self.vertical_near(geometry.bounds(np.array([start, stop])), 0.45), 0.6 * self.em
        return [line for line in near if start[1] - reach < line.box[1] and line.box[3] < stop[1] + reach]

    def _rectangle_under(self, top: Stroke) -> Rectangle | None:
        (x0, y0), (x1, _) = top.path
        reach, upper = _CORNER * self.em, self._corners(top, 0)
        blobs = [b.box for b in self.blobs_near(top.box, 0.4) if abs(b.box[1] - y0) < 0.4 * self.em]
        if not upper and not blobs:
            return None
        below = self.horizontal_near((x0, y0 + 0.9 * self.em, x0 + reach, self.evidence.drawing.size[1]))
        misfits = {line: float(np.abs(self.level(line.path - top.path)[:, 0]).max()) for line in below}
        alike = sorted((line for line in below if misfits[line] < 1.3 * reach), key=lambda line: line.box[1])
        found = None
        for bottom, following in pairwise([*alike, None]):
            assert bottom
            is_followed = following is not None and following.box[1] - bottom.box[1] < 1.2 * self.em
            if following and is_followed and misfits[following] < misfits[bottom] - 0.25 * self.em:
                continue  # a message just above it
            box = geometry.union([top.box, bottom.box])
            sides = [self._side(start, stop) for start, stop in zip(top.path, bottom.path, strict=True)]
            has_sides = min(map(covered_height, sides)) > 0.3 * (box[3] - box[1])
            if any(geometry.iou(box, blob) > 0.7 for blob in blobs) or (
                has_sides and upper + self._corners(bottom, 1) > 2
            ):
                found = Rectangle(box, top, bottom, sides[0] + sides[1])
                is_back_to_back = (
                    is_followed and misfits[bottom] < 0.3 * self.em and misfits[following or bottom] < 0.3 * self.em
                )
                if (
                    is_back_to_back
                    or top.length < 6 * self.em
                    or not self._goes_on_below(top.path + (0, box[3] - box[1]))
                ):
                    break
        return found

    def _goes_on_below(self, corners: Array) -> bool:
        """Whether there are sides below both, as where a line only divides a frame."""
        spots = (geometry.around(x, y + 0.8 * self.em, 0.6 * self.em, 0.6 * self.em) for x, y in corners)
        return all(map(self.vertical_near, spots))

    @cached_property
    def rectangles(self) -> list[Rectangle]:
        """From the smallest. They are known by their corners, since text and notes may hide their sides."""
        found = (self._rectangle_under(top) for top in self.horizontal if top.length > 1.2 * self.em)
        return sorted(filter(None, found), key=lambda rectangle: geometry.area(rectangle.box))

    @cached_property
    def borders(self) -> set[Stroke]:
        """The tops and bottoms of the rectangles."""
        return {side for each in self.rectangles for side in (each.top, each.bottom)}

    def _continues(self, first: TextLine, second: TextLine, centred: bool) -> bool:
        a, b = first.box, second.box
        across, down = overlap(a, b, 0), overlap(a, b, 1)
        if centred and abs(a[0] + a[2] - b[0] - b[2]) > 1.5 * self.em:
            return False
        if down > 0.5 * min(a[3] - a[1], b[3] - b[1]):
            return across > -_WORD_GAP * self.em
        if across <= 0 or down < -_LINE_GAP * self.em:
            return False
        x = max(a[0], b[0]) + across / 2
        return not self.horizontal_near(geometry.bounds(np.array([(x, a[1] + a[3]), (x, b[1] + b[3])]) / (1, 2)))

    def blocks(self, lines: Iterable[TextLine], centred: bool = False) -> Iterator[Block]:
        """A drawn line between two lines of text parts them, however close they stand."""
        among = dict.fromkeys(lines)
        pairs = [
            (line, other)
            for line in among
            for other in self.lines_near(line.box, max(_LINE_GAP, _WORD_GAP))
            if other is not line and other in among and self._continues(line, other, centred)
        ]
        return map(Block, components(among, pairs))
