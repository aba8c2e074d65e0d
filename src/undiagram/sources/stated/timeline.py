"""Positions for a sequence: participants in a row, and each step below the one before."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from undiagram.diagram.fields import Box, Point
from undiagram.sources.stated.graph import StatedFrame, StatedGraph, StatedLink, StatedNode, StatedRemark, Step
from undiagram.sources.stated.layout import PADDING
from undiagram.sources.stated.sizes import box_around, node_size, text_size

_GAP, _LOOP = 12, 24  # between steps; the size of a message to its own sender
_Span = tuple[float, float]  # from left to right


def _flattened(steps: Sequence[Step]) -> Iterator[StatedLink | StatedRemark]:
    for step in steps:
        yield from _flattened(step.steps) if isinstance(step, StatedFrame) else [step]


def _around(spans: Sequence[_Span], least_width: float) -> _Span:
    left, right = min(span[0] for span in spans) - _GAP, max(span[1] for span in spans) + _GAP
    return left, max(right, left + least_width + 2 * _GAP)


class Timeline:
    """A group holds only the boxes of its participants, so that no message lies in it."""

    def __init__(self, graph: StatedGraph) -> None:
        self.boxes: dict[StatedNode, Box] = {}
        self.paths: dict[StatedLink, list[Point]] = {}
        self.label_centres: dict[StatedLink, Point] = {}
        self.extras: list[StatedNode] = []  # frames and notes
        self._lifelines: dict[StatedNode, float] = {}
        self._bottom = self._place_participants(graph) + _GAP
        spans = [(0, text_size(graph.title)[0]), *(self._place(step) for step in graph.steps)]
        left, right = _around([*spans, *((box[0], box[2]) for box in self.boxes.values())], 0)
        self.size = right - left, self._bottom + PADDING
        self.boxes = {node: (x0 - left, y0, x1 - left, y1) for node, (x0, y0, x1, y1) in self.boxes.items()}
        self.paths = {link: [(x - left, y) for x, y in path] for link, path in self.paths.items()}
        self.label_centres = {link: (x - left, y) for link, (x, y) in self.label_centres.items()}

    def _place_participants(self, graph: StatedGraph) -> float:
        """Returns the bottom of their row."""
        groups = [node for node in graph.nodes if node.is_group]
        sizes = {node: node_size(node) for node in graph.nodes if not node.is_group}
        texts = (step.label if isinstance(step, StatedLink) else step.text for step in _flattened(graph.steps))
        room = max((text_size(text)[0] for text in texts), default=0) + 2 * _LOOP
        heading = max((text_size(group.label)[1] + PADDING for group in groups), default=0)
        top, right = PADDING + text_size(graph.title)[1], 0.0
        height = max((size[1] for size in sizes.values()), default=0)
        bottom = top + heading + height + _GAP
        turns: dict[StatedNode, int] = {}  # a group stands where its first participant does
        for node in sizes:
            turns.setdefault(node.parent or node, len(turns))
        for group, nodes in groupby(sorted(sizes, key=lambda node: turns[node.parent or node]), lambda n: n.parent):
            left = right
            for node in nodes:
                width = max(room, sizes[node][0] + 2 * PADDING)
                self._lifelines[node], right = right + width / 2, right + width
                self.boxes[node] = box_around((self._lifelines[node], top + heading + height / 2), sizes[node])
            if group:
                right = max(right, left + text_size(group.label)[0] + PADDING)
                self.boxes[group] = left + 2, top, right - 2, bottom
        return bottom

    def _place(self, step: Step) -> _Span:
        if isinstance(step, StatedLink):
            span = self._place_message(step)
        else:
            span = self._place_frame(step) if isinstance(step, StatedFrame) else self._place_note(step)
        self._bottom += _GAP
        return span

    def _place_message(self, link: StatedLink) -> _Span:
        (width, height), start, stop = text_size(link.label), self._lifelines[link.source], self._lifelines[link.target]
        middle, y = start + width / 2 if start == stop else (start + stop) / 2, self._bottom + height + 4
        self.label_centres[link] = middle, self._bottom + height / 2
        turn = [(start + _LOOP, y), (start + _LOOP, y + _LOOP)] * (start == stop)
        self._bottom = y + _LOOP * (start == stop)
        self.paths[link] = [(start, y), *turn, (stop, self._bottom)]
        return min(start, stop), max(start, stop, start + max(width, _LOOP) * (start == stop))

    def _add(self, extra: StatedNode, span: _Span, top: float) -> _Span:
        self.extras.append(extra)
        self.boxes[extra] = span[0], top, span[1], self._bottom
        return span

    def _place_note(self, note: StatedRemark) -> _Span:
        (width, height), top = text_size(note.text or " "), self._bottom
        middle = sum(self._lifelines[node] for node in note.about) / len(note.about) + note.side * (width / 2 + _GAP)
        self._bottom += height
        extra = StatedNode(label=note.text, shape="text", is_note=True)
        return self._add(extra, (middle - width / 2, middle + width / 2), top)

    def _place_frame(self, frame: StatedFrame) -> _Span:
        (width, height), top = text_size(frame.label), self._bottom
        self._bottom += height + PADDING
        spans = [self._place(step) for step in frame.steps] or [(0, 0)]
        return self._add(StatedNode(label=frame.label, is_group=True), _around(spans, width), top)
