"""What is asked about the ends of lines, and the answers that a vector file states."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.drawing.parts import Stroke
from undiagram.geometry import Array
from undiagram.kinds.sequence.layout import Layout
from undiagram.linking.joining.joiner import with_heads

TALLEST_LOOP = 12.0


@dataclass(frozen=True, eq=False)
class Head:
    tip: Array
    outward: Array
    score: float

    @property
    def is_drawn(self) -> bool:
        return self.score > 0.5


class LineEnds(Protocol):
    def tips(self) -> Array:
        """Where there may be a head."""

    def head(self, start: Array, stop: Array, line_width: float) -> Head:
        """The likeliest head that points from one place to the other, with its tip between them."""

    def loops(self, head: Head) -> Iterator[Stroke]:
        """The paths that may leave a lifeline above or below a head and turn back to it, from the likeliest."""


class StatedEnds:
    def __init__(self, layout: Layout) -> None:
        self._em, strokes = layout.em, with_heads(layout.evidence.drawing).strokes
        self._ends = [(stroke, side) for stroke in strokes for side in (0, 1)]
        self._index = BoxIndex([geometry.spot(stroke.path[-side]) for stroke, side in self._ends])

    def _pointing(self, points: Array, reach: float, outward: Array) -> list[tuple[Stroke, int]]:
        near = (self._ends[number] for number in self._index.near(geometry.bounds(points), reach * self._em))
        return [
            (s, side) for s, side in near if geometry.end_direction(s.towards(side), 0.3 * self._em) @ outward > 0.6
        ]

    def tips(self) -> Array:
        return np.reshape([stroke.path[-side] for stroke, side in self._ends if _is_head(stroke, side)], (-1, 2))

    def head(self, start: Array, stop: Array, line_width: float) -> Head:
        outward = geometry.unit(stop - start)
        tips = [
            s.path[-side] for s, side in self._pointing(np.array([start, stop]), 0.25, outward) if _is_head(s, side)
        ]
        return Head(tips[0] if tips else stop, outward, float(bool(tips)))

    def loops(self, head: Head) -> Iterator[Stroke]:
        """It may be one stroke, or one for each of its three sides."""
        column = head.tip + np.array([(0, -1), (0, 1)]) * TALLEST_LOOP * self._em
        arms = [replace(stroke, path=stroke.towards(side)) for stroke, side in self._pointing(column, 1, head.outward)]
        arms.sort(key=lambda arm: abs(arm.path[-1, 1] - head.tip[1]))
        if arms and abs(arms[0].path[0, 0] - head.tip[0]) < 1.5 * self._em < arms[0].length:
            yield arms[0]
        for arm in arms[1:]:
            turns = len(self._index.near(geometry.spot(arm.path[0]), 0.1 * self._em)) > 1
            if turns and abs(arm.path[0, 0] - arms[0].path[0, 0]) < 0.3 * self._em:
                yield replace(arm, path=np.vstack([arm.path[::-1], arms[0].path]))


def _is_head(stroke: Stroke, side: int) -> bool:
    """A dot marks where a message starts, or holds its number."""
    return stroke.marks[side] not in ("none", "dot")
