"""The warning that a diagram may be of another kind."""

from dataclasses import replace

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.warning import ParseWarning

DOUBTFUL_KIND = "doubtful-kind"


def with_kind_doubted(graph: ParseGraph, message: str) -> ParseGraph:
    warning = ParseWarning(code=DOUBTFUL_KIND, message=message, box=(0, 0, graph.canvas.width, graph.canvas.height))
    return replace(graph, warnings=(*graph.warnings, warning))


def is_kind_doubted(graph: ParseGraph) -> bool:
    return any(warning.code == DOUBTFUL_KIND for warning in graph.warnings)
