"""The plain view as node-link JSON."""

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.formats.common import as_json


def render(graph: ParseGraph) -> str:
    return as_json(
        {
            "title": graph.title,
            "nodes": list(map(vars, graph.nodes)),
            "edges": list(map(vars, graph.edges)),
            "groups": list(map(vars, graph.groups)),
            **({"origin": vars(graph.origin)} if graph.origin else {}),
        }
    )
