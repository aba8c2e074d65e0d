"""Finds pools and lanes, from a name at the head of a band between two long rules.

Everything here speaks of lanes that run to the right. Those that run down are found with x and y exchanged.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.drawing.parts import FoundText, Stroke
from undiagram.drawing.straight import StraightLines
from undiagram.geometry import Box

# In ems.
_ALIGNED = 0.4
_WIDEST_GAP = 5.0  # in a rule, where a shape or a label lies on it
_SHORTEST, _THINNEST = 10.0, 2.5
_HEAD = 4.0  # from the start of a lane to its name, and from there to the line that ends its head


@dataclass(frozen=True)
class Lane:
    box: Box
    names: list[FoundText]
    is_empty: bool


def _exchanged(box: Box) -> Box:
    return box[1], box[0], box[3], box[2]


class _Bands:
    def __init__(self, rules: list[Box], sides: list[Box], nodes: list[Box], em: float) -> None:
        self._rules, self._sides, self._nodes, self._em = rules, sides, nodes, em
        self._rule_index, self._side_index, self._node_index = map(BoxIndex, (rules, sides, nodes))
        self._extent = geometry.union([*rules, *sides, *nodes, (0, 0, 0, 0)])

    def _rules_in(self, box: Box) -> list[Box]:
        return [self._rules[number] for number in self._rule_index.near(box, 0)]

    def _sides_in(self, box: Box) -> list[Box]:
        return [self._sides[number] for number in self._side_index.near(box, 0)]

    def _reach(self, x: float, y: float) -> float:
        """How far the rule at this height goes on from ``x``."""
        slack = _ALIGNED * self._em
        for start, _, stop, _ in sorted(self._rules_in((x, y - slack, self._extent[2], y + slack))):
            if start < x + _WIDEST_GAP * self._em:
                x = max(x, stop)
        return x

    def _head(self, name: Box) -> tuple[float, float, float] | None:
        """The left, top and bottom of the cell around a name. Its side may stand in for a faint rule."""
        (x, y), em = geometry.centre(name), self._em
        crossing = self._rules_in((x, self._extent[1], x, self._extent[3]))
        cuts = [(rule[1] + rule[3]) / 2 for rule in crossing]
        side = max(self._sides_in((name[0] - _HEAD * em, y, name[0] + _ALIGNED * em, y)), default=None)
        if side and side[1] < name[1] + em and side[3] > name[3] - em:
            cuts += [end for end in side[1::2] if all(abs(end - cut) > _ALIGNED * em for cut in cuts)]
        above, below = [cut for cut in cuts if cut < y], [cut for cut in cuts if cut >= y]
        if not above or not below:
            return None
        top, bottom = max(above), min(below)
        starts = [rule[0] for rule in crossing if top - _ALIGNED * em < rule[1] < bottom + _ALIGNED * em]
        left = max([*starts, side[0]] if side else starts)
        is_uncut = top < name[1] + em and bottom > name[3] - em
        return (left, top, bottom) if is_uncut and name[0] - left < _HEAD * em else None

    def _is_divided(self, name: Box, top: float, bottom: float) -> bool:
        y, em = (top + bottom) / 2, self._em
        return any(
            s[1] < top + em and s[3] > bottom - em for s in self._sides_in((name[2] - 2, y, name[2] + _HEAD * em, y))
        )

    def lane_of(self, name: Box, runs_across: bool) -> tuple[Box, bool] | None:
        """With whether it is empty. A name that does not run across its lane must have a cell of its own."""
        if not (head := self._head(name)):
            return None
        (left, top, bottom), em = head, self._em
        box = left, top, max(self._reach(name[0], top), self._reach(name[0], bottom)), bottom
        if box[2] - left < _SHORTEST * em or bottom - top < _THINNEST * em:
            return None
        near = (self._nodes[number] for number in self._node_index.near(box, 0))
        starts = [node[0] for node in near if geometry.share_inside(node, box) > 0.5]
        is_centred = abs(name[1] + name[3] - top - bottom) / 2 < em + 0.15 * (bottom - top)
        signs = is_centred + runs_across + self._is_divided(name, top, bottom)
        return (box, not starts) if signs > 1 and min(starts, default=np.inf) > name[2] - em else None


def _runs_down(text: FoundText) -> bool:
    return bool(abs(text.lines[0].axes[1, 0]) > 0.7)


def _lanes(lines: StraightLines, names: Sequence[FoundText], nodes: list[Box], em: float, axis: int) -> Iterator[Lane]:
    def seen(box: Box) -> Box:
        return _exchanged(box) if axis else box

    def solid(strokes: list[Stroke]) -> list[Box]:
        return [seen(stroke.box) for stroke in strokes if not stroke.dashed and stroke.length > 1.5 * em]

    rules, sides = (lines.horizontal, lines.vertical)[:: -1 if axis else 1]
    bands, lanes = _Bands(solid(rules), solid(sides), list(map(seen, nodes)), em), dict[Box, Lane]()
    for name in names:
        if found := bands.lane_of(seen(name.box), _runs_down(name) != bool(axis)):
            x0, y0, x1, y1 = np.round(np.divide(found[0], em / 2)).tolist()
            lanes.setdefault((x0, y0, x1, y1), Lane(seen(found[0]), [], found[1])).names.append(name)
    return iter(lanes.values())


def find_lanes(lines: StraightLines, names: Sequence[FoundText], nodes: list[Box], em: float) -> list[Lane]:
    """``names`` are the texts that could be one. A diagram's lanes all run the same way."""
    across, down = (list(_lanes(lines, names, nodes, em, axis)) for axis in (0, 1))
    has_turned_names = any(_runs_down(name) for lane in across for name in lane.names)
    lanes = across if has_turned_names or len(across) >= len(down) else down
    return lanes if not all(lane.is_empty for lane in lanes) else []
