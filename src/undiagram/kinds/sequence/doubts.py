"""Warns of what reading a sequence left unexplained."""

from collections.abc import Iterator

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.geometry import Box
from undiagram.kinds.sequence.contents import Contents
from undiagram.kinds.sequence.layout import Layout
from undiagram.kinds.sequence.shafts import Shaft

Doubt = tuple[str, str, Box]  # a warning's code, message and box, in the drawing's coordinates


def _about_participants(contents: Contents) -> Iterator[Doubt]:
    taking_part = {end for message in contents.messages for end in (message.source, message.target)}
    for lifeline, blob in contents.participants.items():
        if not lifeline.heading.lines:
            yield "unread-text", "The name of a participant could not be read.", blob.box
        elif lifeline not in taking_part:
            yield "unlinked-node", "A participant neither sends nor receives a message.", blob.box


def _about_messages(contents: Contents) -> Iterator[Doubt]:
    for message in contents.messages:
        if not message.heads:
            yield "doubtful-link", "A line between two lifelines has no head to give its direction.", message.box
        elif message.is_doubtful:
            yield "doubtful-link", "An end of a message is unclear.", message.box


def _stray_lines(layout: Layout, contents: Contents) -> Iterator[Shaft]:
    """Those that belong to no participant, note or frame."""
    em, boxes = layout.em, [blob.box for blob in contents.participants.values()]
    boxes += [note.box for note in contents.notes]
    for x0, y0, x1, y1 in (frame.box for frame in contents.frames):
        boxes += [(x0, y0, x1, y0 + 1.3 * em), (x0, y1, x1, y1)]
    index, (_, bottom) = BoxIndex(boxes), contents.span
    for shaft in contents.other_lines:
        box = geometry.with_area(shaft.line.box)
        around = (geometry.grown(boxes[number], 0.6 * em) for number in index.near(box, 0.6 * em))
        is_explained = any(geometry.share_inside(box, each) > 0.7 for each in around)
        is_a_border = not layout.borders.isdisjoint(shaft.pieces) and not any(end.head.is_drawn for end in shaft.ends)
        if not is_explained and not is_a_border and box[1] < bottom - 0.5 * em:
            yield shaft


def _about_lines(layout: Layout, contents: Contents) -> Iterator[Doubt]:
    for shaft in _stray_lines(layout, contents):
        line, has_head = shaft.line, any(end.head.score > 0.7 for end in shaft.ends)
        if not any(end.lifeline and abs(end.gap) < 1 for end in shaft.ends):
            continue
        if has_head and line.length < 2 * layout.em:
            yield "lone-head", "An arrowhead on a lifeline belongs to no message.", line.box
        elif has_head:
            yield "loose-end", "An arrow has a participant at only one of its ends.", line.box
        elif line.length > 4 * layout.em and line.width and all(end.gap > -1 for end in shaft.ends):
            yield "unexplained-ink", "A line from a lifeline is no message, frame or note.", line.box


def _about_text(contents: Contents) -> Iterator[Doubt]:
    top, bottom = contents.span
    for block in (each for each in contents.other_texts if top <= geometry.centre(each.box)[1] <= bottom):
        yield "unexplained-ink", "A text among the lifelines belongs to no message. It is kept as a note.", block.box


def doubts_about(layout: Layout, contents: Contents) -> list[Doubt]:
    lines = _about_lines(layout, contents)
    return [*_about_participants(contents), *_about_messages(contents), *lines, *_about_text(contents)]
