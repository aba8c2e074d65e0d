"""The rectangles around other things: frames such as loop and alt, with their branches, and boxes of participants."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.drawing.parts import Stroke, TextLine
from undiagram.geometry import Box
from undiagram.kinds.sequence.layout import Layout, in_rows
from undiagram.kinds.sequence.lifelines import Lifeline
from undiagram.kinds.sequence.messages import Message

_KEYWORD = re.compile(r"(loop|alt|opt|par|critical|break|neg|assert|seq|strict)\b", re.IGNORECASE)
_FIRST_ROW, _FARTHEST_CONDITION = 1.4, 3.5


@dataclass(frozen=True, eq=False)
class Frame:
    box: Box
    lines: list[TextLine]  # its tab and its condition
    divides: str = ""  # for a later branch, the text of the frame's tab


def _from_its_corner(layout: Layout, top: Stroke) -> Box | None:
    """A shadow may hide a frame's bottom and its right side. Text and notes may cut its left side."""
    (x, y), em, bottom = top.path[0], layout.em, None
    column = layout.vertical_near((x - 0.3 * em, y, x + 0.3 * em, layout.evidence.drawing.size[1]))
    for piece in sorted(column, key=lambda piece: piece.box[1]):
        if bottom is None:
            if not -0.5 * em < piece.box[1] - y < 2 * em:
                return None
        elif piece.box[1] - bottom > 2 * em or not layout.lines_near((x, bottom, x, max(bottom, piece.box[1])), 0.4):
            break
        bottom = piece.box[3]
    return None if bottom is None else (x, y, top.box[2], bottom)


def _outlines(layout: Layout, drawn: set[Stroke]) -> list[Box]:
    """From the smallest."""
    closed = {
        each.top: each.box
        for each in layout.rectangles
        if each.bottom not in drawn and (each.top.dashed or not each.bottom.dashed)
    }
    tops = (line for line in layout.horizontal if line not in drawn and line.length > 4 * layout.em)
    return sorted(filter(None, (closed.get(top) or _from_its_corner(layout, top) for top in tops)), key=geometry.area)


class Frames:
    def __init__(self, layout: Layout, messages: list[Message], free: set[TextLine]) -> None:
        self._layout, self._em, self._free = layout, layout.em, free
        self._messages, self._index = messages, BoxIndex([message.box for message in messages])
        self._drawn = {piece for message in messages for piece in message.pieces}

    def _is_a_label(self, line: TextLine) -> bool:
        x0, _, x1, y1 = line.box
        is_by_a_loop = any(self._messages[number].is_loop for number in self._index.near(line.box, 0.7 * self._em))
        return is_by_a_loop or bool(self._index.near((x0, y1, x1, y1 + 0.7 * self._em), 0))

    def _is_in_a_note(self, line: TextLine, frame: Box) -> bool:
        """The box of a tab is narrower than its frame, or lower than a note."""
        width, height = geometry.size(frame)
        return any(
            blob.kind == "shape"
            and geometry.size(blob.box)[0] > 0.9 * width
            and geometry.size(blob.box)[1] < 0.6 * height
            and not self._index.near(blob.box, -0.6 * self._em)
            for blob in self._layout.blobs_near(geometry.spot(geometry.centre(line.box)))
        )

    def _heading(self, box: Box, has_tab: bool) -> list[TextLine]:
        """The first row, and a condition in brackets that begins near it and may run over several lines."""
        x0, y0, x1, y1 = box
        near = self._layout.lines_in((x0 - self._em, y0 - 0.3 * self._em, x1 + self._em, min(y1, y0 + 6 * self._em)))
        depths = {line: (geometry.centre(line.box)[1] - y0) / self._em for line in in_rows(near) if line in self._free}
        tabs = (line for line, depth in depths.items() if depth < _FIRST_ROW + 0.4 and line.box[0] < x0 + 2 * self._em)
        lines = sorted(tabs, key=lambda line: not _KEYWORD.match(line.text))[:has_tab]
        for line, depth in depths.items():
            written = "".join(each.text for each in lines)
            opens = line.text.startswith("[") and "[" not in written and depth < _FARTHEST_CONDITION
            closes = written.count("[") > written.count("]") and line.box[1] < lines[-1].box[3] + 0.6 * self._em
            is_bracketed = (opens or line.text.endswith("]")) and depth < _FIRST_ROW
            if is_bracketed or ((opens or closes or depth < _FIRST_ROW) and not self._is_a_label(line)):
                lines += [line] * (line not in lines)
        return lines

    def _dividers(self, box: Box, inner: list[Frame]) -> list[float]:
        """Their levels. A condition may hide a part of one, and faint dots may pass for a solid line."""
        (x0, y0, x1, y1), em = box, self._em
        levels: list[float] = []
        for line in sorted(
            self._layout.horizontal_near((x0, y0 + 2 * em, x1, y1 - 1.5 * em)), key=lambda line: line.box[1]
        ):
            (start, y), (stop, _) = line.path.tolist()
            least, most = sorted((abs(start - x0) / em, abs(stop - x1) / em))
            spans_it = (least < 0.5 and line.length > 0.6 * (x1 - x0)) if line.dashed else most < 0.4
            is_inner = any(
                each.box[1] - 0.2 * em < y < each.box[3] + 0.4 * em
                and abs(start - each.box[0]) + abs(stop - each.box[2]) < (least + most) * em + 1
                for each in inner
            )
            has_a_tab = any(
                _KEYWORD.fullmatch(each.text)
                for each in self._layout.lines_near((start, y + 0.5 * em, start + 2 * em, y + em))
            )
            if (
                spans_it
                and not is_inner
                and not has_a_tab
                and line not in self._drawn
                and (not levels or y > levels[-1] + em)
            ):
                levels.append(y)
        return levels

    def _with_branches(self, box: Box, others: list[Frame], needs_tab: bool) -> Iterator[Frame]:
        (x0, y0, x1, y1), lines = box, self._heading(box, has_tab=True)
        if not lines or self._is_in_a_note(lines[0], box):
            return
        keyword, has_tab = _KEYWORD.match(lines[0].text), lines[0].box[0] < x0 + 2 * self._em
        if needs_tab and (
            not has_tab or lines[0].text.startswith("[") or (lines[0].text.endswith("]") and not keyword)
        ):
            return
        holds_messages = any(
            geometry.share_inside(geometry.with_area(self._messages[number].box), box) > 0.8
            for number in self._index.near(box, 0)
        )
        if not holds_messages and not (keyword and keyword[0] == keyword.string and y1 - y0 > 3 * self._em):
            return
        self._free.difference_update(lines)
        yield Frame(box, lines)
        tab = lines[0].text
        levels = self._dividers(box, [each for each in others if geometry.share_inside(each.box, box) > 0.9])
        for top, bottom in pairwise([*levels, y1]):
            self._free.difference_update(lines := self._heading(branch := (x0, top, x1, bottom), has_tab=False))
            yield Frame(branch, lines, tab)

    def _around_names(self, box: Box, names: list[Box]) -> Iterator[Frame]:
        """It is cut off below the names, so that it holds no messages or frames."""
        (x0, y0, x1, y1), (_, top, _, bottom) = box, geometry.union(names)
        lines = [line for line in self._layout.lines_in((x0, y0 - 0.3 * self._em, x1, top)) if line in self._free]
        if lines and y1 > bottom + 3 * self._em:
            self._free.difference_update(lines)
            yield Frame((x0, y0, x1, bottom + 0.3 * self._em), lines)

    def found(self, participants: dict[Lifeline, Box]) -> list[Frame]:
        """Their text is taken from the free text."""
        frames: list[Frame] = []
        names = [box for lifeline, box in participants.items() if not lifeline.is_created]
        # A divider with its condition looks like a frame whose tab OCR missed, so those with tabs come first.
        for needs_tab, box in product((True, False), _outlines(self._layout, self._drawn)):
            if inside := [name for name in names if geometry.share_inside(name, box) > 0.7]:
                frames += self._around_names(box, inside) if len(inside) < len(names) else ()
            elif all(np.abs(np.subtract(each.box, box)[:3]).max() > 0.4 * self._em for each in frames):
                frames += list(self._with_branches(box, frames, needs_tab))
        return frames
