"""The rectangles around other things: frames such as loop and alt, with their branches, and boxes of participants."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.drawing.parts import Stroke, TextLine
from undiagram.geometry import Box
from undiagram.kinds.sequence.layout import Layout, Rectangle
from undiagram.kinds.sequence.lifelines import Lifeline
from undiagram.kinds.sequence.messages import Message

_KEYWORD = re.compile(r"(loop|alt|opt|par|critical|break|neg|assert|seq|strict)\b", re.IGNORECASE)
_BRANCH_WORDS = {"par": "and", "critical": "option"}
_FIRST_ROW, _FARTHEST_CONDITION = 1.4, 3.5


@dataclass(frozen=True, eq=False)
class Frame:
    box: Box
    lines: list[TextLine]  # its tab and its condition
    borders: list[Stroke]
    branch_word: str = ""  # which the diagram leaves unwritten


class Frames:
    def __init__(self, layout: Layout, messages: list[Message], free: set[TextLine]) -> None:
        self._layout, self._em, self._free = layout, layout.em, free
        self._messages, self._index = messages, BoxIndex([message.box for message in messages])
        self._drawn = {piece for message in messages for piece in message.pieces}

    def _is_a_label(self, line: TextLine) -> bool:
        x0, _, x1, y1 = line.box
        return bool(self._index.near((x0, y1, x1, y1 + 0.7 * self._em), 0))

    def _heading(self, box: Box, has_tab: bool) -> list[TextLine]:
        """The first row, and a condition in brackets that begins near it and may run over several lines."""
        x0, y0, x1, y1 = box
        near = self._layout.lines_in((x0 - self._em, y0 - 0.3 * self._em, x1 + self._em, min(y1, y0 + 6 * self._em)))
        lines: list[TextLine] = []
        for line in sorted((line for line in near if line in self._free), key=lambda line: line.box[1]):
            depth, written = (geometry.centre(line.box)[1] - y0) / self._em, "".join(each.text for each in lines)
            is_tab = has_tab and line.box[0] < x0 + 2 * self._em
            is_in_first_row = depth < _FIRST_ROW and (is_tab or "]" in line.text or not self._is_a_label(line))
            opens = line.text.startswith("[") and "[" not in written and depth < _FARTHEST_CONDITION
            closes = written.count("[") > written.count("]") and line.box[1] < lines[-1].box[3] + 0.6 * self._em
            if is_in_first_row or (opens and depth < _FIRST_ROW) or ((opens or closes) and not self._is_a_label(line)):
                lines.append(line)
        return lines

    def _dividers(self, rectangle: Rectangle) -> list[Stroke]:
        """A condition may hide a part of one."""
        (x0, y0, x1, y1), em = rectangle.box, self._em
        dividers: list[Stroke] = []
        for line in sorted(self._layout.horizontal_near((x0, y0 + em, x1, y1 - em)), key=lambda line: line.box[1]):
            left, right = (line.box[0] - x0) / em, (x1 - line.box[2]) / em
            spans_it = min(left, right) > -0.5 and min(left, right) < 0.5 and line.length > 0.6 * (x1 - x0)
            is_new = not dividers or line.box[1] > dividers[-1].box[1] + em
            if spans_it and is_new and line.dashed and line not in self._drawn:
                dividers.append(line)
        return dividers

    def _with_branches(self, rectangle: Rectangle) -> Iterator[Frame]:
        (x0, _, x1, y1), lines = rectangle.box, self._heading(rectangle.box, has_tab=True)
        tab = min(lines, key=lambda line: line.box[0], default=None)
        keyword = _KEYWORD.match(tab.text) if tab else None
        holds_messages = any(
            geometry.share_inside(geometry.with_area(self._messages[number].box), rectangle.box) > 0.8
            for number in self._index.near(rectangle.box, 0)
        )
        is_tall = geometry.size(rectangle.box)[1] > 3 * self._em
        if not holds_messages and not (keyword and keyword[0] == keyword.string and is_tall):
            return
        self._free.difference_update(lines)
        yield Frame(rectangle.box, lines, [rectangle.top, rectangle.bottom])
        dividers, word = self._dividers(rectangle), _BRANCH_WORDS.get(keyword[0].lower() if keyword else "", "else")
        for divider, (top, bottom) in zip(dividers, pairwise([*(d.box[1] for d in dividers), y1]), strict=True):
            self._free.difference_update(lines := self._heading(box := (x0, top, x1, bottom), has_tab=False))
            yield Frame(box, lines, [divider], word)

    def _around_names(self, rectangle: Rectangle, names: list[Box]) -> Frame:
        """It is cut off below the names, so that it holds no messages or frames."""
        (x0, y0, x1, _), (_, top, _, bottom) = rectangle.box, geometry.union(names)
        lines = [line for line in self._layout.lines_in((x0, y0, x1, top)) if line in self._free]
        self._free.difference_update(lines)
        return Frame((x0, y0, x1, bottom + 0.3 * self._em), lines, [rectangle.top, rectangle.bottom])

    def found(self, participants: dict[Lifeline, Box]) -> list[Frame]:
        """Their text is taken from the free text."""
        frames: list[Frame] = []
        names = [box for lifeline, box in participants.items() if not lifeline.is_created]
        for rectangle in self._layout.rectangles:
            box = rectangle.box
            is_a_shadow = any(
                geometry.iou(box, frame.box) > 0.8 and frame.box[1] - box[1] < self._em for frame in frames
            )
            if is_a_shadow or not self._drawn.isdisjoint((rectangle.top, rectangle.bottom)):
                continue
            inside = [name for name in names if geometry.share_inside(name, box) > 0.7]
            if not inside:
                frames += self._with_branches(rectangle)
            elif len(inside) < len(names) and box[3] > max(name[3] for name in inside) + 3 * self._em:
                frames.append(self._around_names(rectangle, inside))
        return frames
