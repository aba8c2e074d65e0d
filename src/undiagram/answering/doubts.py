"""The warnings about the parts of a parse that an answer rests on."""

from dataclasses import replace
from statistics import median

import shapely

from undiagram.answering.answer import Answer
from undiagram.diagram.constituents import Text
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.view import Edge
from undiagram.diagram.warning import ParseWarning
from undiagram.formats.structure.links import links_of

_REACH = 1.5  # heights of a text; a line that was lost ends about this near to its box
_MOST_TOLD = 3


def _warnings(graph: ParseGraph, answer: Answer) -> tuple[ParseWarning, ...]:
    """Without evidence it rests on all of the parse, as the order of a sequence does."""
    if not answer.evidence or graph.kind == "sequence":
        return graph.warnings
    edges = {each for each in answer.evidence if isinstance(each, Edge)}
    used = shapely.STRtree(
        [
            *(shapely.box(*each.box) for each in answer.evidence if not isinstance(each, Edge)),
            *(shapely.LineString(link.arrow.path) for link in links_of(graph) if link.edge in edges),
        ]
    )
    sizes = [min(c.box[2] - c.box[0], c.box[3] - c.box[1]) for c in graph.constituents if isinstance(c, Text)]
    reach = _REACH * median(sizes or [10])
    return tuple(
        warning
        for warning in graph.warnings
        if used.query(shapely.box(*warning.box).buffer(reach, join_style="mitre"), "intersects").size
    )


def with_warnings(graph: ParseGraph, answer: Answer) -> Answer:
    if not (warnings := graph.warnings and _warnings(graph, answer)):
        return answer
    messages = list(dict.fromkeys(warning.message.rstrip(".") for warning in warnings))
    told = "; ".join(messages[:_MOST_TOLD]) + f"; and {len(messages) - _MOST_TOLD} more" * (len(messages) > _MOST_TOLD)
    reason = f"{answer.reason} Warning: this rests on a part of the parse that may be wrong ({told})."
    return replace(answer, reason=reason, warnings=warnings)
