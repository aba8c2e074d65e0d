"""A sequence diagram's evidence to its parse graph."""

import re
from collections.abc import Iterator
from dataclasses import replace

from undiagram import geometry
from undiagram.diagram.frame_words import branch_name
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.drawing.parts import FoundBlob, TextLine
from undiagram.drawing.stated import stated_blob, stated_text
from undiagram.kinds.doubt import with_kind_doubted
from undiagram.kinds.evidence import Evidence
from undiagram.kinds.sequence.contents import Contents, find_contents
from undiagram.kinds.sequence.doubts import doubts_about
from undiagram.kinds.sequence.frames import Frame
from undiagram.kinds.sequence.labels import STEP_NUMBER
from undiagram.kinds.sequence.layout import Layout, in_rows
from undiagram.kinds.sequence.messages import Message
from undiagram.kinds.sequence.missed_text import rejoined, without_lifeline
from undiagram.kinds.sequence.participants import shape_at
from undiagram.linking.constituents import End, Found, FoundArrow, FoundHead
from undiagram.relations.candidates import Candidate


def _about(layout: Layout, kind: Kind, lines: list[TextLine], thing: Found | None = None) -> Iterator[Candidate]:
    """A step number comes first, though it stands beside the middle of a label of several lines."""
    if lines:
        first = min(lines, key=lambda line: line.box[0])
        number = [first] * bool(kind is Kind.DESCRIPTOR and STEP_NUMBER.fullmatch(first.text))
        rest = rejoined(layout, in_rows([without_lifeline(layout, line) for line in lines if line not in number]))
        yield Candidate(kind, stated_text(number + rest), thing, 1.0)


def _arrow(message: Message) -> FoundArrow:
    line, count = message.line, len(message.heads)
    start, stop = (
        End(line.path[-side], geometry.end_direction(line.towards(side), 1), count > 1 - side, message.score)
        for side in (0, 1)
    )
    return FoundArrow(line.path, (start, stop), message.score, dashed=line.dashed, width=line.width, color=line.color)


def _messages(layout: Layout, contents: Contents) -> Iterator[Candidate]:
    size = 0.6 * layout.em
    for message, label in contents.messages.items():
        source, target = (contents.participants[end] for end in (message.source, message.target))
        yield Candidate(Kind.LINK, source, target, message.score, arrow := _arrow(message))
        yield from _about(layout, Kind.DESCRIPTOR, label, arrow)
        for head in message.heads:
            x, y = head.tip - size / 2 * head.outward
            found = FoundHead(geometry.around(x, y, size, size), head.tip, head.outward, message.score)
            yield Candidate(Kind.HEAD, arrow, found, message.score)


def _frame(layout: Layout, frame: Frame) -> Candidate:
    x, y, _, _ = frame.box
    unwritten = TextLine(geometry.corners((x, y, x + 2 * layout.em, y + layout.em)), "", 1.0)
    text = stated_text(rejoined(layout, frame.lines) or [unwritten])
    name = branch_name(frame.divides, text.text) if frame.divides else re.sub(r"^(\w+)\[", r"\1 [", text.text)
    container = stated_blob(geometry.corners(frame.box), "container", shape="rectangle")
    return Candidate(Kind.LABEL, replace(text, text=name), container, 1.0)


def _candidates(layout: Layout, contents: Contents) -> Iterator[Candidate]:
    for lifeline, blob in contents.participants.items():
        yield from _about(layout, Kind.LABEL, lifeline.heading.lines, blob)
    yield from _messages(layout, contents)
    yield from (_frame(layout, frame) for frame in contents.frames)
    top, bottom = contents.span
    for block in contents.other_texts:
        y = geometry.centre(block.box)[1]
        yield from _about(layout, Kind.TITLE if y < top else Kind.CAPTION if y > bottom else Kind.MISC, block.lines)
    for note in contents.notes:
        y = geometry.centre(note.box)[1]
        yield from _about(layout, Kind.TITLE if y < top else Kind.MISC, note.lines)


def _graph(layout: Layout, contents: Contents) -> ParseGraph:
    chosen = list(_candidates(layout, contents))
    shapes: list[FoundBlob] = [*contents.participants.values(), *(shape_at(layout, n.box) for n in contents.notes)]
    members = (member for candidate in chosen for member in candidate.members if member)
    builder = layout.evidence.build(list(dict.fromkeys([*shapes, *members])), chosen)
    turns = {builder.id_of(each.connector): turn for turn, each in enumerate(chosen) if each.connector}
    relationships = sorted(builder.diagram.relationships, key=lambda each: turns.get(each.connector or "", -1))
    warnings = (builder.warning(*doubt) for doubt in doubts_about(layout, contents))
    return replace(builder.diagram, kind="sequence", relationships=tuple(relationships), warnings=tuple(warnings))


def read(evidence: Evidence) -> ParseGraph:
    """A drawing without messages between lifelines keeps its boxes and arrows, and says so."""
    if contents := find_contents(layout := Layout(evidence)):
        return _graph(layout, contents)
    message = "No messages between lifelines were found, so it was read as boxes and arrows."
    return with_kind_doubted(evidence.graph, message)
