"""The rectangles that a drawing's straight lines form, with the dividers in them."""

from dataclasses import dataclass

import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.drawing.parts import Stroke
from undiagram.drawing.straight import StraightLines
from undiagram.geometry import Box
from undiagram.linking.joining.nearby import components

# In ems.
_BESIDE, _GAP = 0.14, 0.4  # between two pieces of one line
_CORNER = 1.2  # how far short of each other two sides may stop, for a rounded corner
_OVERSHOOT = 0.5
_FOLDS = 0.3, 2.2  # the smallest and the largest
_MOST_SIDES = 3  # tried at each end of a line


@dataclass(frozen=True)
class _Rule:
    place: float  # across its direction
    start: float
    stop: float
    is_inked: bool  # and not just the edge of a fill or a shadow

    def reaches(self, place: float, slack: float) -> bool:
        return self.start - slack <= place <= self.stop + slack


def _rules(strokes: list[Stroke], axis: int, em: float) -> list[_Rule]:
    """A side is often in pieces, one for each compartment."""
    strokes = [stroke for stroke in strokes if not stroke.dashed]
    spans = [(s.path[0, axis], place := s.path[:, 1 - axis].mean(), s.path[-1, axis], place) for s in strokes]
    reach = np.array([-_GAP, -_BESIDE, _GAP, _BESIDE]) * em / 2
    touching = BoxIndex([tuple(reach + span) for span in spans]).touching()
    rules = []
    for members in components(range(len(spans)), ((a, b) for a, others in enumerate(touching) for b in others)):
        longest = max(members, key=lambda number: strokes[number].length)
        start, _, stop, _ = geometry.union(spans[number] for number in members)
        rules.append(_Rule(float(spans[longest][1]), float(start), float(stop), strokes[longest].width > 0))
    return rules


class Rules:
    def __init__(self, lines: StraightLines, em: float) -> None:
        self._em, self._level, self._upright = em, _rules(lines.horizontal, 0, em), _rules(lines.vertical, 1, em)
        self._level_index = BoxIndex([(rule.start, rule.place, rule.stop, rule.place) for rule in self._level])
        self._upright_index = BoxIndex([(rule.place, rule.start, rule.place, rule.stop) for rule in self._upright])

    def _sides_at(self, x: float, y: float) -> list[_Rule]:
        near = (self._upright[number] for number in self._upright_index.near((x, y, x, y), _CORNER * self._em))
        return sorted(near, key=lambda rule: abs(rule.place - x))[:_MOST_SIDES]

    def _across(self, box: Box, slack: float) -> list[_Rule]:
        """From the top."""
        near = (self._level[number] for number in self._level_index.near(box, slack))
        spanning = (rule for rule in near if rule.reaches(box[0], slack) and rule.reaches(box[2], slack))
        return sorted(spanning, key=lambda rule: rule.place)

    def _closed(self, left: _Rule, right: _Rule) -> tuple[Box, int] | None:
        """With its number of inked sides. Where connectors enclose an area, the lines run on past its corners."""
        em, start, stop = self._em, max(left.start, right.start), min(left.stop, right.stop)
        if right.place - left.place < 1.5 * em or stop - start < 0.8 * em:
            return None
        across = self._across((left.place, start, right.place, stop), _CORNER * em)
        tops = [rule for rule in across if rule.place < start + _OVERSHOOT * em]
        bottoms = [rule for rule in across if rule.place > stop - _OVERSHOOT * em]
        # Text that touches the last line can hide it. A divider and two sides of one length still show the box.
        is_even = abs(left.start - right.start) + abs(left.stop - right.stop) < _OVERSHOOT * em
        if tops and not bottoms and is_even and across[-1].place > start + em:
            bottoms = [_Rule(stop, left.place, right.place, False)]
        if not tops or not bottoms:
            return None

        def nearest(rules: list[_Rule], end: float) -> _Rule:
            return min(rules, key=lambda rule: abs(rule.place - end) + abs(rule.start - left.place))

        top, bottom = nearest(tops, start - 0.3 * em), nearest(bottoms, stop + 0.3 * em)
        overshoots = [
            max(left.place - top.start, top.place - left.start),
            max(top.stop - right.place, top.place - right.start),
            max(left.place - bottom.start, left.stop - bottom.place),
            max(bottom.stop - right.place, right.stop - bottom.place),
        ]
        if top.place >= bottom.place or sorted(overshoots)[-2] > _OVERSHOOT * em:
            return None
        return (left.place, top.place, right.place, bottom.place), sum(r.is_inked for r in (left, top, right, bottom))

    def rectangles(self) -> list[Box]:
        """Of a border and its shadow or second line, the border comes first."""
        pairs = {
            (left, right): None
            for rule in self._level
            for left in self._sides_at(rule.start, rule.place)
            for right in self._sides_at(rule.stop, rule.place)
        }
        closed = filter(None, (self._closed(*pair) for pair in pairs))
        return [box for box, _ in sorted(closed, key=lambda each: (-each[1], -geometry.area(each[0])))]

    def is_folded(self, box: Box, text: Box) -> bool:
        """The top stops short of the bottom, and only on the right. A note's pointer may lie in its box."""
        em, middle = self._em, geometry.centre(text)[1]
        near = [self._level[number] for number in self._level_index.near(box, _GAP * em)]
        near = [rule for rule in near if box[0] < (rule.start + rule.stop) / 2 < box[2]]
        spans = []
        for side in ([rule for rule in near if rule.place < middle], [rule for rule in near if rule.place > middle]):
            if not (beside := [rule for rule in side if rule.start < text[2] and rule.stop > text[0]]):
                return False
            place = max(beside, key=lambda rule: rule.stop - rule.start).place
            pieces = [rule for rule in side if abs(rule.place - place) < _BESIDE * em]
            spans.append((min(rule.start for rule in pieces), max(rule.stop for rule in pieces)))
        left, right = np.subtract(spans[1], spans[0]) / em
        return bool(abs(left) < _GAP / 2 and _FOLDS[0] < right < _FOLDS[1])

    def dividers(self, box: Box) -> list[float]:
        margin = _OVERSHOOT * self._em
        return [rule.place for rule in self._across(box, margin) if box[1] + margin < rule.place < box[3] - margin / 2]
