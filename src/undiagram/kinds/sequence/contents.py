"""What a sequence diagram holds, and the order in which that is found."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from undiagram import geometry
from undiagram.drawing.parts import FoundBlob, TextLine
from undiagram.kinds.sequence.frames import Frame, Frames
from undiagram.kinds.sequence.ink import Ink
from undiagram.kinds.sequence.labels import Note, find_labels, find_notes
from undiagram.kinds.sequence.layout import Block, Layout
from undiagram.kinds.sequence.lifelines import Lifeline, find_lifelines
from undiagram.kinds.sequence.line_ends import StatedEnds
from undiagram.kinds.sequence.messages import Message, find_messages
from undiagram.kinds.sequence.missed_text import label_above, with_name
from undiagram.kinds.sequence.participants import names_at_the_foot, participant_of
from undiagram.kinds.sequence.shafts import Shaft


@dataclass(frozen=True)
class Contents:
    participants: dict[Lifeline, FoundBlob]
    messages: dict[Message, list[TextLine]]  # in their order, with their labels
    frames: list[Frame]
    notes: list[Note]
    other_texts: list[Block]
    other_lines: list[Shaft]

    @property
    def span(self) -> tuple[float, float]:
        """The levels at which the lifelines start and stop."""
        lifelines = self.participants
        return min(each.heading.box[3] for each in lifelines), max(each.box[3] for each in lifelines)


def _on_lines(layout: Layout, messages: list[Message]) -> Iterator[TextLine]:
    """The step numbers that Mermaid writes in discs, and the heads and dashes that OCR takes for letters."""
    for message in messages:
        ends = message.line.path[[0, -1]]
        for line in layout.lines_near(message.box, 1):
            across, down = np.abs(ends - geometry.centre(line.box)).T / layout.em
            is_at_an_end = ((across < (1.5 if line.text.isdigit() else 0.9)) & (down < 0.45)).any()
            if (is_at_an_end and len(line.text) < (2 if line.text.isalpha() else 4)) or (
                down.max() < 0.3 and line.score < 0.75
            ):
                yield line


def find_contents(layout: Layout) -> Contents | None:
    """None without a message between lifelines. Each step takes its text, and leaves the rest to the next."""
    if not (lifelines := [with_name(layout, each) for each in find_lifelines(layout)]):
        return None
    pixels, maps = layout.evidence.pixels, layout.evidence.drawing.maps
    line_ends = Ink(layout, pixels.frame.pixels, maps) if pixels and maps else StatedEnds(layout)
    messages, other_lines = find_messages(layout, lifelines, line_ends)
    if not messages:
        return None
    participants = {lifeline: participant_of(layout, lifeline) for lifeline in lifelines}
    in_names = (line for each, blob in participants.items() for line in each.heading.lines + layout.lines_in(blob.box))
    free = set(layout.lines).difference(in_names, names_at_the_foot(layout, lifelines), _on_lines(layout, messages))
    frames = Frames(layout, messages, free).found({lifeline: blob.box for lifeline, blob in participants.items()})
    notes = list(find_notes(layout, messages, free))
    labels = find_labels(layout, messages, free)
    labelled = {message: labels.get(message) or label_above(layout, message) for message in messages}
    other_texts = list(layout.blocks(line for line in layout.lines if line in free))
    return Contents(participants, labelled, frames, notes, other_texts, other_lines)
