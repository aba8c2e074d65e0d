"""Tells the text of notes from the labels of messages, and gives each label to its message."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.drawing.parts import TextLine
from undiagram.geometry import Box
from undiagram.kinds.sequence.layout import Layout, overlap
from undiagram.kinds.sequence.messages import Message

STEP_NUMBER = re.compile(r"\W?\d+(\.\d+)*\W?")
_ABOVE, _BELOW, _BESIDE = 1.8, 0.8, 2.5  # how far a label may be from its line
_CLOSE = 0.6


@dataclass(frozen=True, eq=False)
class Note:
    box: Box
    lines: list[TextLine]


def find_notes(layout: Layout, messages: list[Message], free: set[TextLine]) -> Iterator[Note]:
    """The boxes of text that no message runs through or along. Their text is taken from the free text."""
    em, index = layout.em, BoxIndex([message.box for message in messages])
    blobs = sorted((blob.box for blob in layout.evidence.drawing.blobs if blob.kind != "picture"), key=geometry.area)
    for box in [*(rectangle.box for rectangle in layout.rectangles), *blobs]:
        inner = box[0] + 0.6 * em, box[1] - 0.15 * em, box[2] - 0.6 * em, box[3] + 0.15 * em
        lines = [line for line in layout.lines_in(box) if line in free]
        is_only_a_background = len(lines) == 1 and box[3] - box[1] < 1.25 * em
        is_tight = (
            bool(lines) and box[3] - box[1] < geometry.size(geometry.union(line.box for line in lines))[1] + 4.5 * em
        )
        near = (messages[number].line.path for number in index.near(inner, 0))
        if is_tight and not is_only_a_background and not any(geometry.crosses(path, inner) for path in near):
            free.difference_update(lines)
            yield Note(box, lines)


def _offset(line: TextLine, message: Message, em: float) -> float | None:
    """From a text down to a straight message, in ems: 0 if it lies on it, and negative if it stands below."""
    shared = overlap(line.box, message.box, 0)
    if shared < 0.4 * min(geometry.size(line.box)[0], geometry.size(message.box)[0]):
        return None
    x, y = geometry.centre(line.box)
    start, stop = sorted(message.line.path.tolist())
    down = (start[1] + (x - start[0]) * (stop[1] - start[1]) / max(stop[0] - start[0], 1e-6) - y) / em
    half = min(line.size) / em / 2
    return float(max(down - half, 1e-3) if down > 0.5 * half else min(down + half, -1e-3) if down < -0.5 * half else 0)


def _cost_at_loop(line: TextLine, loop: Message, em: float) -> float | None:
    across, down = (overlap(line.box, loop.box, axis) / em for axis in (0, 1))
    if down > 0.3:
        is_behind = (geometry.centre(line.box)[0] < loop.box[0]) != (
            loop.line.path[-1, 0] > geometry.centre(loop.box)[0]
        )
        return max(-across, 0) * 0.3 + is_behind if across > -_BESIDE else None
    is_above = line.box[1] < loop.box[1] and down > -_ABOVE and across > -1
    return max(-down, 0) + max(-across, 0) if is_above else None


def _options(
    layout: Layout, messages: list[Message], lines: list[TextLine]
) -> Iterator[tuple[float, TextLine, Message]]:
    """Each with a cost. Labels stand above their lines, unless most of this diagram's stand below."""
    em, index = layout.em, BoxIndex([message.box for message in messages])
    pairs = [(line, messages[number]) for line in lines for number in index.near(line.box, _BESIDE * em)]
    offsets = {(line, each): _offset(line, each, em) for line, each in pairs if not each.is_loop}
    close = [offset for offset in offsets.values() if offset and abs(offset) < 0.5]
    usual = -1 if sum(offset < 0 for offset in close) > 0.7 * len(close) + 1 else 1
    for line, message in pairs:
        if message.is_loop:
            if (cost := _cost_at_loop(line, message, em)) is not None:
                yield cost, line, message
        elif (offset := offsets[line, message]) is not None and -_BELOW < usual * offset < _ABOVE:
            yield abs(offset) + _ABOVE * (usual * offset < 0), line, message


def find_labels(layout: Layout, messages: list[Message], free: set[TextLine]) -> dict[Message, list[TextLine]]:
    """Their text is taken from the free text. A block goes whole to the message that one of its lines fits best."""
    lines = [line for line in layout.lines if line in free]
    blocks = {line: block for block in layout.blocks(lines) for line in block.lines}
    options = sorted(_options(layout, messages, lines), key=lambda option: option[0])
    close = {line: message for cost, line, message in reversed(options) if cost < _CLOSE}
    labels: dict[Message, list[TextLine]] = {}
    for cost, line, message in options:
        # A label may go on just below its line.
        if line in free and (message not in labels or cost < _CLOSE or _ABOVE < cost < _ABOVE + 0.25):
            block = [each for each in blocks[line].lines if each in free and close.get(each, message) is message]
            block = [each for each in block if message.is_loop or each.box[2] > min(line.box[0], message.box[0])]
            labels.setdefault(message, []).extend(taken := dict.fromkeys([line, *block]))
            free.difference_update(taken)
    for label in labels.values():
        x0, y0, _, y1 = geometry.union(line.box for line in label)
        before = layout.lines_near((x0 - 1.5 * layout.em, y0, x0, y1), -0.2)
        label += (numbers := [line for line in before if line in free and STEP_NUMBER.fullmatch(line.text)])
        free.difference_update(numbers)
    return labels
