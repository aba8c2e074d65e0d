"""Checks a graph that was read from a file's geometry. That is exact, so rules tell what is left over."""

import math
from collections.abc import Iterator

import numpy as np

from undiagram import geometry
from undiagram.checking.nodes import left_out
from undiagram.checking.outline import Outline
from undiagram.checking.suspects import OWN_CHECKS, Rated, Suspect, with_warnings
from undiagram.checking.texts import misread_texts
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.linking.joining.joiner import Joined

_LEAST_SURE = 0.85  # a link's score falls with the gaps at its ends
_LARGE_BITMAP = 0.25  # of the page


def _loose_lines(joined: Joined) -> Iterator[Suspect]:
    """Without a head, a line that reaches nothing is a rule or an ornament."""
    em = joined.page.em
    for stroke in joined.loose:
        reached = [end.thing for end in joined.ends[stroke] if end.thing and end.thing not in joined.containers]
        if "arrow" in stroke.marks:
            reason = "line" if len(reached) == 2 else "head" if stroke.length < 2 * em else "loose line"
            yield Suspect(reason, geometry.grown(stroke.box, em / 2))
        elif joined.links and (any(stroke.anchors) or (reached and stroke.length > 2 * em)):
            yield Suspect("line" if len(reached) == 2 else "loose line", geometry.grown(stroke.box, em / 2))


def _suspects(graph: ParseGraph, joined: Joined) -> Iterator[Suspect]:
    outline, page = Outline(graph), joined.page
    if not page.has_axes:  # a chart's arrows point at its data
        yield from _loose_lines(joined)
    yield from left_out(outline)
    for line in outline.lines:
        if line.arrow.confidence < _LEAST_SURE and not line.is_pointer:
            yield Suspect("link", geometry.grown(geometry.bounds(np.array(line.arrow.path)), page.em / 2))
    for blob in page.blobs:
        if blob.kind == "picture" and graph.edges and geometry.area(blob.box) > _LARGE_BITMAP * math.prod(page.size):
            yield Suspect("bitmap", blob.box)


def checked(graph: ParseGraph, joined: Joined) -> ParseGraph:
    if graph.kind == "none":
        return graph
    rated: list[Rated] = [] if graph.kind in OWN_CHECKS else [(suspect, 1) for suspect in _suspects(graph, joined)]
    return with_warnings(graph, [*rated, *misread_texts(graph)])
