"""A sequence diagram as its steps, from the top."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import merge
from itertools import groupby

from undiagram.diagram.constituents import Blob, Text
from undiagram.diagram.fields import Box
from undiagram.diagram.frame_words import BRANCHES
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import RelationshipKind
from undiagram.diagram.view import Group, Node, innermost
from undiagram.formats.structure.links import Link, links_of

_HEADING = re.compile(r"(?:(loop|alt|opt|par|critical|break|else|and|option|group)\b)?\s*(.*)", re.I | re.S)


@dataclass(frozen=True)
class Note:
    text: str
    side: str  # "over", "left of" or "right of"
    participants: tuple[str, ...]  # the first and the last that it is over, or one


@dataclass(frozen=True)
class Frame:
    """Where one begins. ``keyword`` is UML's, or "group"; a later branch has that of the frame that it divides."""

    keyword: str
    condition: str
    is_branch: bool = False


@dataclass(frozen=True)
class End:
    keyword: str


Step = Link | Note | Frame | End


def _around(link: Link) -> Box:
    xs, ys = zip(*link.arrow.path, strict=True)
    return min(xs), min(ys) - 0.5, max(xs) + 1, max(ys) + 0.5  # a level arrow needs an area


def _frame(label: str, outer: Frame | None) -> Frame:
    heading = _HEADING.match(label)
    assert heading
    keyword, rest = (heading[1] or "").lower(), heading[2]
    is_bracketed = rest.startswith("[") and rest.endswith("]")
    condition = rest[1:-1] if is_bracketed else rest
    if keyword in BRANCHES.values() or (is_bracketed and not keyword):
        is_branch = bool(outer and outer.keyword in BRANCHES)
        return Frame(outer.keyword, condition, True) if outer and is_branch else Frame("group", label)
    return Frame(keyword or "group", condition)


class Script:
    def __init__(self, graph: ParseGraph) -> None:
        self._graph = graph
        linked = {end for edge in graph.edges for end in (edge.source, edge.target)}
        taking_part = [node for node in graph.nodes if node.shape != "text" or node.id in linked] or graph.nodes
        self.participants = sorted(taking_part, key=lambda node: node.box[0] + node.box[2])
        self._lifelines = [(node.box[0] + node.box[2]) / 2 for node in self.participants]
        self._groups = {group.id: group for group in graph.groups}
        not_frames = {each for node in self.participants for each in (node.id, node.group)}
        for group in reversed(graph.groups):  # from the smallest
            not_frames |= {group.parent} if group.id in not_frames else set()
        self._frames: dict[str | None, Frame] = {}
        for group in graph.groups:
            if group.id not in not_frames:
                self._frames[group.id] = _frame(group.label, self._frames.get(group.parent))

    def boxes(self) -> Iterator[tuple[Group | None, list[Node]]]:
        """The participants, in runs that share a container."""
        for id_, run in groupby(self.participants, lambda node: node.group):
            yield self._groups.get(id_ or ""), list(run)

    def _note(self, text: str, box: Box) -> Note:
        first, after = bisect_left(self._lifelines, box[0]), bisect_right(self._lifelines, box[2])
        if first < after:
            return Note(text, "over", tuple(self.participants[at].id for at in sorted({first, after - 1})))
        xs = self._lifelines
        is_right = first == len(xs) or (first > 0 and box[0] - xs[first - 1] <= xs[first] - box[2])
        return Note(text, "right of" if is_right else "left of", (self.participants[first - is_right].id,))

    def _holders(self, boxes: list[Box]) -> list[str | None]:
        blobs = {c.id: c for c in self._graph.constituents if isinstance(c, Blob)}
        frames = [blobs[str(id_)] for id_ in reversed(self._frames)]
        return [blob.id if blob else None for blob in innermost(frames, boxes)]

    def _events(self) -> Iterator[tuple[Box, Link | Note, str | None]]:
        """Each with its innermost frame. A frame with nothing in it is a note."""
        graph, taking_part = self._graph, {node.id for node in self.participants}
        misc = {r.origin for r in graph.relationships if r.kind is RelationshipKind.MISC}
        texts = [(c.box, c.text) for c in graph.constituents if isinstance(c, Text) and c.id in misc]
        texts += [(node.box, node.label) for node in graph.nodes if node.id not in taking_part]
        links = links_of(graph)
        boxes = list(map(_around, links))
        of_links, of_texts = self._holders(boxes), self._holders([box for box, _ in texts])
        filled = {*of_links, *of_texts, *(group.parent for group in graph.groups)}
        notes = [(box, text, frame) for (box, text), frame in zip(texts, of_texts, strict=True)]
        notes += [(g.box, g.label, g.parent) for g in graph.groups if g.id in self._frames and g.id not in filled]
        notes.sort(key=lambda note: note[0][1])
        placed = [(box, self._note(text, box), frame) for box, text, frame in notes if text and self.participants]
        return merge(zip(boxes, links, of_links, strict=True), placed, key=lambda event: event[0][1])

    def _lineage(self, id_: str | None) -> list[str]:
        return [*self._lineage(self._groups[id_].parent), id_] if id_ and id_ in self._frames else []

    def steps(self) -> Iterator[tuple[int, Step]]:
        """Each with the number of frames around it."""
        inside: list[str] = []
        depth = 0
        for _, event, holder in [*self._events(), (None, None, None)]:
            wanted = self._lineage(holder)
            while inside != wanted[: len(inside)]:
                if not (frame := self._frames[inside.pop()]).is_branch:
                    depth -= 1
                    yield depth, End(frame.keyword)
            for frame in (self._frames[id_] for id_ in wanted[len(inside) :]):
                depth += not frame.is_branch
                yield depth - 1, frame
            inside = wanted
            if event:
                yield depth, event
