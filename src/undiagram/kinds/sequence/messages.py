"""Tells which lines are messages, who sends them to whom, and in what order."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.drawing.parts import Stroke
from undiagram.geometry import Array, Box
from undiagram.kinds.sequence.layout import Layout
from undiagram.kinds.sequence.lifelines import Lifeline
from undiagram.kinds.sequence.line_ends import Head, LineEnds
from undiagram.kinds.sequence.shafts import Shaft, ShaftEnd, Shafts

_FAINT_HEAD = 0.25  # by which one end must outdo the other, where neither has a clear head
_CLOSE = 1.2  # from a lifeline to the end of a line that has no head to vouch for it


@dataclass(frozen=True, eq=False)
class Message:
    source: Lifeline
    target: Lifeline
    line: Stroke  # from the source
    heads: list[Head]  # the target's, then the source's
    pieces: list[Stroke] = field(default_factory=list)

    @cached_property
    def box(self) -> Box:
        return self.line.box

    @property
    def is_loop(self) -> bool:
        return self.source is self.target

    @property
    def score(self) -> float:
        return 0.5 + 0.5 * min((head.score for head in self.heads), default=0)


def _straight(shaft: Shaft, tail: ShaftEnd, tip: ShaftEnd) -> Message | None:
    if not tail.lifeline or not tip.lifeline or tail.lifeline is tip.lifeline:
        return None
    if tip.head.is_drawn:
        heads = [tip.head, *[tail.head] * (tail.head.is_drawn and tail.head.score > 0.8 * tip.head.score)]
    elif all(-0.6 < end.gap < _CLOSE for end in shaft.ends) and shaft.line.width:
        heads = [tip.head] * (tip.head.score - tail.head.score > _FAINT_HEAD)
    else:
        return None
    start, stop = (end.head.tip if end.head in heads else end.point for end in (tail, tip))
    line = Stroke(path=np.array([start, stop]), width=shaft.line.width, dashed=shaft.line.dashed)
    return Message(tail.lifeline, tip.lifeline, line, heads, shaft.pieces)


def _loop(shaft: Shaft, tip: ShaftEnd, path: Array, layout: Layout, straight: BoxIndex) -> Message | None:
    """Its other arm is no part of another message, and no frame's side or note's."""
    em, middle = layout.em, geometry.spot(geometry.points_at(path, np.array([0.6 * layout.em]))[0])
    arms = layout.horizontal_near(middle, 0.2)
    longest = shaft.line.length + 3 * em
    if np.ptp(path[:, 0]) > longest:
        return None
    if not tip.lifeline or straight.near(middle, 0.2 * em) or any(arm.length > longest for arm in arms):
        return None
    line = Stroke(path=path, width=shaft.line.width, dashed=(arms[0] if arms else shaft.line).dashed)
    return Message(tip.lifeline, tip.lifeline, line, [tip.head], shaft.pieces + arms)


def _once_each(messages: list[Message], em: float) -> list[Message]:
    """A shadow or a double line is found again beside its message."""
    messages = sorted(messages, key=lambda message: -message.score)
    index = BoxIndex([geometry.spot(message.line.path[-1]) for message in messages])
    return [
        message
        for number, message in enumerate(messages)
        if not any(
            other < number and {messages[other].source, messages[other].target} == {message.source, message.target}
            for end in message.line.path[[0, -1]]
            for other in index.near(geometry.around(*end, 2 * em, 0.7 * em), 0)
        )
    ]


def _in_order(messages: list[Message], layout: Layout) -> list[Message]:
    """From the top. On one row, a message comes after the one that its sender receives."""
    levels = {message: layout.level(message.line.path[[0, -1]])[:, 1].min() / layout.em for message in messages}
    rows: list[list[Message]] = []
    for message in sorted(messages, key=levels.__getitem__):
        if rows and levels[message] - levels[rows[-1][0]] < 0.25:
            rows[-1].append(message)
        else:
            rows.append([message])

    def turn(message: Message) -> float:
        start, stop = message.line.path[[0, -1], 0]
        return float(start if start <= stop else 2 * layout.evidence.drawing.size[0] - start)

    return [message for row in rows for message in sorted(row, key=turn)]


def _is_lettering(shaft: Shaft, layout: Layout) -> bool:
    """The feet of letters, or text that OCR missed, may look like a dashed line."""
    box = geometry.with_area(shaft.line.box)
    covered = sum(
        geometry.share_inside(box, geometry.grown(line.box, 0.1 * layout.em)) for line in layout.lines_near(box, 0.1)
    )
    return covered > 0.7 and max(end.head.score for end in shaft.ends) < 0.65


def find_messages(layout: Layout, lifelines: list[Lifeline], line_ends: LineEnds) -> tuple[list[Message], list[Shaft]]:
    """With the other lines."""
    shafts, found, rest = Shafts(layout, lifelines, line_ends), [], []
    for shaft in (each for each in shafts.found() if not _is_lettering(each, layout)):
        tail, tip = sorted(shaft.ends, key=lambda end: end.head.score)
        is_clear = tip.head.is_drawn or layout.borders.isdisjoint(shaft.pieces)
        if is_clear and abs(tail.gap) < _CLOSE and (message := _straight(shaft, tail, tip)):
            found.append(message)
        else:
            rest.append((shaft, tail, tip))
    straight, others = BoxIndex([message.box for message in found]), []
    for shaft, tail, tip in rest:
        message = None
        if tip.head.is_drawn and tip.lifeline:
            loops = (_loop(shaft, tip, path, layout, straight) for path in line_ends.loops(tip.head))
            farther = shafts.through_label(tail, 1 if tail is shaft.ends[1] else -1)
            message = next(filter(None, loops), None) or _straight(shaft, farther, tip)
        if message:
            found.append(message)
        else:
            others.append(shaft)
    found = _once_each(found, layout.em)
    used = {piece for message in found for piece in message.pieces}
    return _in_order(found, layout), [each for each in others if used.isdisjoint(each.pieces)]
