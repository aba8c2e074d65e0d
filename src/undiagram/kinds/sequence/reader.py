"""A sequence diagram's evidence to its parse graph."""

from collections.abc import Iterator
from dataclasses import replace

from undiagram import geometry
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.diagram.warning import ParseWarning
from undiagram.drawing.parts import FoundBlob, FoundText, TextLine
from undiagram.drawing.stated import stated_blob, stated_text
from undiagram.geometry import Box
from undiagram.kinds.evidence import Evidence
from undiagram.kinds.sequence import doubts
from undiagram.kinds.sequence.frames import Frame, Frames
from undiagram.kinds.sequence.ink import Ink
from undiagram.kinds.sequence.labels import find_labels, find_notes
from undiagram.kinds.sequence.layout import Block, Layout, in_rows
from undiagram.kinds.sequence.lifelines import Lifeline, find_lifelines
from undiagram.kinds.sequence.line_ends import LineEnds, StatedEnds
from undiagram.kinds.sequence.messages import Message, find_messages
from undiagram.kinds.sequence.participants import names_at_the_foot, participant_of, shape_at
from undiagram.linking.constituents import End, Found, FoundArrow, FoundHead
from undiagram.relations.candidates import Candidate


def _text(lines: list[TextLine]) -> FoundText:
    return stated_text(in_rows(lines))


def _about(kind: Kind, lines: list[TextLine], thing: Found | None = None) -> list[Candidate]:
    return [Candidate(kind, _text(lines), thing, 1.0)] if lines else []


def _arrow(message: Message) -> FoundArrow:
    line, count = message.line, len(message.heads)
    start, stop = (
        End(line.path[-side], geometry.end_direction(line.towards(side), 1), count > 1 - side, message.score)
        for side in (0, 1)
    )
    color = message.pieces[0].color
    return FoundArrow(line.path, (start, stop), message.score, dashed=line.dashed, width=line.width, color=color)


def _heads(message: Message, arrow: FoundArrow, em: float) -> Iterator[Candidate]:
    for head in message.heads:
        x, y = head.tip - 0.3 * em * head.outward
        found = FoundHead(geometry.around(x, y, 0.6 * em, 0.6 * em), head.tip, head.outward, message.score)
        yield Candidate(Kind.HEAD, arrow, found, message.score)


def _heading(frame: Frame, container: FoundBlob, em: float) -> list[Candidate]:
    """A later branch is named as Mermaid and PlantUML write it, such as ``else [no stock]``."""
    x, y = frame.box[:2]
    corner = TextLine(geometry.corners((x, y, x + 2 * em, y + em)), frame.branch_word, 1.0)
    if not frame.branch_word:
        return _about(Kind.LABEL, frame.lines, container)
    text = _text(frame.lines or [corner])
    condition = text.text.strip("[] ")
    words = frame.branch_word if condition.lower() == frame.branch_word else f"{frame.branch_word} [{condition}]"
    return [Candidate(Kind.LABEL, replace(text, text=words), container, 1.0)]


def _step_numbers(layout: Layout, messages: list[Message]) -> Iterator[TextLine]:
    """Mermaid writes one in a disc where a message starts. The order of the edges says the same."""
    for message in messages:
        for line in layout.lines_near(geometry.spot(message.line.path[0]), 0.5):
            if len(line.text) < 4 and abs(geometry.centre(line.box)[1] - message.line.path[0, 1]) < 0.3 * layout.em:
                yield line


def _role(block: Block, names: Box, bottom: float) -> Kind:
    y = geometry.centre(block.box)[1]
    return Kind.TITLE if y < names[1] else Kind.CAPTION if y > bottom else Kind.MISC


def _read(layout: Layout, lifelines: list[Lifeline], line_ends: LineEnds) -> ParseGraph | None:
    em, (messages, other_lines) = layout.em, find_messages(layout, lifelines, line_ends)
    if not messages:
        return None
    blobs = {lifeline: participant_of(layout, lifeline) for lifeline in lifelines}
    repeated = names_at_the_foot(layout, lifelines)
    in_names = (line for each in lifelines for line in (*each.heading.lines, *layout.lines_in(blobs[each].box)))
    free = set(layout.lines).difference(in_names, repeated, _step_numbers(layout, messages))
    frames = Frames(layout, messages, free).found({lifeline: blob.box for lifeline, blob in blobs.items()})
    notes = list(find_notes(layout, messages, free))
    labels = find_labels(layout, messages, free)
    names, bottom = geometry.union(blob.box for blob in blobs.values()), max(each.box[3] for each in lifelines)
    roles = {
        block: _role(block, names, bottom) for block in layout.blocks(line for line in layout.lines if line in free)
    }

    arrows = {message: _arrow(message) for message in messages}
    containers = {frame: stated_blob(geometry.corners(frame.box), "container", shape="rectangle") for frame in frames}
    chosen = [c for lifeline, blob in blobs.items() for c in _about(Kind.LABEL, lifeline.heading.lines, blob)]
    for message, arrow in arrows.items():
        chosen.append(Candidate(Kind.LINK, blobs[message.source], blobs[message.target], message.score, arrow))
        chosen += [*_heads(message, arrow, em), *_about(Kind.DESCRIPTOR, labels.get(message, []), arrow)]
    chosen += [candidate for frame, container in containers.items() for candidate in _heading(frame, container, em)]
    chosen += [candidate for note in notes for candidate in _about(Kind.MISC, note.lines)]
    chosen += [candidate for block, role in roles.items() for candidate in _about(role, block.lines)]
    shapes: list[Found] = [*blobs.values(), *containers.values(), *(shape_at(layout, note.box) for note in notes)]
    found = dict.fromkeys([*shapes, *(member for candidate in chosen for member in candidate.members if member)])
    builder = layout.evidence.build(list(found), chosen)

    borders = layout.borders.union(*(frame.borders for frame in frames))
    boxes = [*(blob.box for blob in blobs.values()), *(note.box for note in notes)]
    unexplained = [
        *doubts.about_participants(lifelines, messages),
        *doubts.about_messages(messages),
        *doubts.about_lines(
            layout, [each for each in other_lines if each.line.box[1] < bottom - 0.5 * em], borders, boxes
        ),
        *doubts.about_text(
            [block for block, role in roles.items() if role is Kind.MISC and block.box[1] > names[1] + 3 * em]
        ),
    ]
    warnings = (builder.warning(*doubt) for doubt in unexplained)
    turns = {builder.id_of(arrow): turn for turn, arrow in enumerate(arrows.values())}
    relationships = builder.diagram.relationships
    links = iter(sorted((r for r in relationships if r.kind is Kind.LINK), key=lambda r: turns[r.connector or ""]))
    in_order = tuple(next(links) if r.kind is Kind.LINK else r for r in relationships)
    return replace(builder.diagram, kind="sequence", relationships=in_order, warnings=tuple(warnings))


def read(evidence: Evidence) -> ParseGraph:
    """A drawing without messages between lifelines keeps its boxes and arrows, and says so."""
    layout, maps = Layout(evidence), evidence.drawing.maps
    if lifelines := find_lifelines(layout):
        line_ends = Ink(layout, evidence.pixels.frame.pixels, maps) if evidence.pixels and maps else StatedEnds(layout)
        if graph := _read(layout, lifelines, line_ends):
            return graph
    graph = evidence.graph
    message = "No messages between lifelines were found, so it was read as boxes and arrows."
    warning = ParseWarning(code="doubtful-kind", message=message, box=(0, 0, graph.canvas.width, graph.canvas.height))
    return replace(graph, warnings=(*graph.warnings, warning))
