"""Warns of what reading a sequence left unexplained."""

from collections.abc import Iterator

from undiagram import geometry
from undiagram.drawing.parts import Stroke
from undiagram.geometry import Box
from undiagram.kinds.sequence.layout import Block, Layout
from undiagram.kinds.sequence.lifelines import Lifeline
from undiagram.kinds.sequence.messages import Message
from undiagram.kinds.sequence.shafts import Shaft

Doubt = tuple[str, str, Box]  # a warning's code, message and box, in the drawing's coordinates


def about_participants(lifelines: list[Lifeline], messages: list[Message]) -> Iterator[Doubt]:
    taking_part = {end for message in messages for end in (message.source, message.target)}
    for lifeline in lifelines:
        if not lifeline.heading.lines:
            yield "unread-text", "The name of a participant could not be read.", lifeline.heading.box
        elif lifeline not in taking_part:
            yield "unlinked-node", "A participant neither sends nor receives a message.", lifeline.heading.box


def about_messages(messages: list[Message]) -> Iterator[Doubt]:
    for message in messages:
        if not message.heads:
            yield "doubtful-link", "A line between two lifelines has no head to give its direction.", message.box
        elif not message.heads[0].is_drawn:
            yield "doubtful-link", "The head of a message is unclear, so it may run the other way.", message.box


def about_lines(layout: Layout, shafts: list[Shaft], borders: set[Stroke], boxes: list[Box]) -> Iterator[Doubt]:
    """``shafts`` are no messages. ``boxes`` are those of notes and participants."""
    em = layout.em
    for shaft in (each for each in shafts if borders.isdisjoint(each.pieces)):
        box = geometry.with_area(shaft.line.box)
        if any(geometry.share_inside(box, geometry.grown(each, 0.6 * em)) > 0.7 for each in boxes):
            continue
        is_on_a_lifeline = any(end.lifeline and abs(end.gap) < 1 for end in shaft.ends)
        if any(end.head.score > 0.7 for end in shaft.ends) and is_on_a_lifeline:
            if shaft.line.length < 2 * em:
                yield "lone-head", "An arrowhead on a lifeline belongs to no message.", box
            else:
                yield "loose-end", "An arrow has a participant at only one of its ends.", box
        elif (
            is_on_a_lifeline
            and shaft.line.length > 4 * em
            and shaft.line.width
            and all(end.gap > -1 for end in shaft.ends)
        ):
            yield "unexplained-ink", "A line from a lifeline is no message, frame or note.", box


def about_text(blocks: list[Block]) -> Iterator[Doubt]:
    for block in blocks:
        yield "unexplained-ink", "A text between the lifelines belongs to no message. It is kept as a note.", block.box
