"""The plain view as node-link JSON."""

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.formats.common import as_json, origin_record


def render(graph: ParseGraph) -> str:
    return as_json(
        {
            "title": graph.title,
            "kind": graph.kind,
            "warnings": list(map(vars, graph.warnings)),
            "nodes": list(map(vars, graph.nodes)),
            "edges": list(map(vars, graph.edges)),
            "groups": list(map(vars, graph.groups)),
            **({"origin": origin_record(graph.origin)} if graph.origin else {}),
        }
    )
