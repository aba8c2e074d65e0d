"""Tells which lines are messages, who sends them to whom, and in what order."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.drawing.parts import Stroke
from undiagram.geometry import Box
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
    pieces: list[Stroke]
    is_doubtful: bool = False

    @cached_property
    def box(self) -> Box:
        return self.line.box

    @property
    def is_loop(self) -> bool:
        return self.source is self.target

    @property
    def score(self) -> float:
        return 0.5 + 0.5 * min((head.score for head in self.heads), default=0)


def _straight(shaft: Shaft, tail: ShaftEnd, tip: ShaftEnd, layout: Layout) -> Message | None:
    if not tail.lifeline or not tip.lifeline or tail.lifeline is tip.lifeline:
        return None
    lead, middle = tip.head.score - tail.head.score, geometry.spot(shaft.line.path.mean(0))
    is_by_a_border = not layout.borders.isdisjoint(layout.horizontal_near(middle, 0.6))
    has_a_faint_head = lead > _FAINT_HEAD + 0.1 * is_by_a_border
    is_bare_line = not is_by_a_border and all(end.gap > -0.5 for end in shaft.ends)
    if tip.head.is_drawn:
        heads = [tip.head, *[tail.head] * (tail.head.score > max(0.7, 0.8 * tip.head.score))]
    elif all(abs(end.gap) < _CLOSE for end in shaft.ends) and shaft.line.width and (has_a_faint_head or is_bare_line):
        heads = [tip.head] * has_a_faint_head
    else:
        return None
    is_doubtful = (lead < 0.4 and tail.head.score < 0.85) or max(abs(tail.gap), abs(tip.gap)) > 2
    start, stop = (end.head.tip if end.head in heads else end.point for end in (tail, tip))
    line = replace(shaft.line, path=np.array([start, stop]))
    return Message(tail.lifeline, tip.lifeline, line, heads, shaft.pieces, is_doubtful)


def _is_a_fold(shaft: Shaft, head: Head, layout: Layout) -> bool:
    """The folded corner of a note looks like a head."""
    em, boxes = layout.em, (each.box for each in layout.rectangles)
    if shaft.line.length > 1.1 * em or head.score > 0.8:
        return False
    return any(np.abs(head.tip - (x1 - em / 2, y0 + em / 2)).max() < 0.7 * em for _, y0, x1, _ in boxes)


def _with_twin(shaft: Shaft, tail: ShaftEnd, tip: ShaftEnd, layout: Layout) -> Iterator[Stroke]:
    """A short line with another like it just above is a loop, though too few dashes show of its bend."""
    (x0, y, x1, _), em = shaft.line.box, layout.em
    for arm in sorted(layout.horizontal_near((x0, y - 2.5 * em, x1, y - 0.6 * em)), key=lambda arm: -arm.box[1]):
        if tip.head.is_drawn and x1 - x0 < 5 * em and max(abs(arm.box[0] - x0), abs(arm.box[2] - x1)) < em:
            start = np.array([tip.head.tip[0], arm.path[:, 1].mean()])
            yield replace(shaft.line, path=np.array([start, (tail.point[0], start[1]), tail.point, tip.head.tip]))


def _loop(shaft: Shaft, tip: ShaftEnd, loop: Stroke, layout: Layout, straight: BoxIndex) -> Message | None:
    """Its arms are no part of another message, and no frame's side or note's."""
    em, longest = layout.em, shaft.line.length + (6 if tip.head.score > 0.9 else 3) * layout.em
    spots = [
        geometry.spot(point) for point in geometry.points_at(loop.path, np.array([0.6 * em, loop.length - 0.6 * em]))
    ]
    arms = layout.horizontal_near(spots[0], 0.25)
    is_too_long = max([np.ptp(loop.path[:, 0]), *(arm.length for arm in arms)]) > longest
    if not tip.lifeline or is_too_long or any(straight.near(spot, 0.3 * em) for spot in spots):
        return None
    has_both_arms = any(abs(arm.length - shaft.line.length) < em for arm in arms) and np.ptp(loop.path[:, 0]) > max(
        1.5 * em, shaft.line.length - 2 * em
    )
    if not tip.head.is_drawn and (not has_both_arms or layout.lines_in(loop.box) or not shaft.line.width):
        return None
    line = replace(loop, dashed=any(each.dashed for each in (loop, shaft.line, *arms)))
    return Message(tip.lifeline, tip.lifeline, line, [tip.head], shaft.pieces + arms, tip.head.score < 0.4)


def _once_each(messages: list[Message], em: float) -> list[Message]:
    """A shadow or a double line is found again beside its message, and a loop from each of its arms."""
    messages = sorted(messages, key=lambda message: -message.score)
    index = BoxIndex([geometry.spot(point) for message in messages for point in message.line.path[[0, -1]]])
    kept: set[int] = set()
    for number, message in enumerate(messages):
        x, y = message.line.path[-1]
        near = {end // 2 for end in index.near(geometry.around(x, y, 2.5 * em, 0.7 * em), 0)}
        if all({messages[n].source, messages[n].target} != {message.source, message.target} for n in near & kept):
            kept.add(number)
    return [messages[number] for number in sorted(kept)]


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
    head = max(end.head.score for end in shaft.ends)
    return covered > (0.4 if head < _FAINT_HEAD else 0.7) and head < (0.65 if shaft.line.dashed else 0.5)


def find_messages(layout: Layout, lifelines: list[Lifeline], line_ends: LineEnds) -> tuple[list[Message], list[Shaft]]:
    """With the other lines."""
    shafts, found, rest = Shafts(layout, lifelines, line_ends), [], []
    for shaft in (each for each in shafts.found() if not _is_lettering(each, layout)):
        tail, tip = sorted(shaft.ends, key=lambda end: end.head.score)
        if abs(tail.gap) < _CLOSE and (message := _straight(shaft, tail, tip, layout)):
            found.append(message)
        else:
            rest.append((shaft, tail, tip))
    straight, others = BoxIndex([message.box for message in found]), []
    for shaft, tail, tip in rest:
        message = None
        if _is_a_fold(shaft, tip.head, layout):
            continue
        if tip.head.score > _FAINT_HEAD and tip.lifeline:
            paths = chain(line_ends.loops(tip.head), _with_twin(shaft, tail, tip, layout))
            loops = (each for each in paths if shafts.is_on_the_lifelines(each.path[0, 1]))
            message = next(filter(None, (_loop(shaft, tip, each, layout, straight) for each in loops)), None)
        if not message and tip.head.is_drawn:
            message = _straight(shaft, shafts.through_label(tail, 1 if tail is shaft.ends[1] else -1), tip, layout)
        if message:
            found.append(message)
        else:
            others.append(shaft)
    found = _once_each(found, layout.em)
    used, ends = {piece for message in found for piece in message.pieces}, BoxIndex([each.box for each in found])
    others = [
        each
        for each in others
        if used.isdisjoint(each.pieces)
        and (each.line.length > 3 * layout.em or not ends.near(each.line.box, 0.5 * layout.em))
    ]
    return _in_order(found, layout), others
