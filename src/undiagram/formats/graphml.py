"""GraphML, whose attributes hold only single values."""

import io
from collections import Counter
from typing import Any

import networkx

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.errors import one_line
from undiagram.formats.common import xml_comments

_PAIRS = {"markers": "marker", "optional": "optional", "multiplicities": "multiplicity", "rows": "row"}


def _flatten(attributes: dict[str, Any]) -> None:
    attributes |= zip(("x0", "y0", "x1", "y1"), attributes.pop("box", ()), strict=False)
    for name, value in list(attributes.items()):
        if value is None:
            del attributes[name]
        elif isinstance(value, str):
            attributes[name] = one_line(value)


def render(graph: ParseGraph) -> str:
    network, group_labels = graph.to_networkx(), {group.id: group.label for group in graph.groups}
    _flatten(network.graph)
    for _, attributes in network.nodes(data=True):
        attributes["group_label"] = group_labels.get(attributes["group"])
        attributes["rows"] = "; ".join(attributes["rows"]) or None
        _flatten(attributes)
    parallel = Counter[tuple[str, str]]()
    for number, edge in enumerate(graph.edges):  # the file groups edges by source, so only the ids keep their order
        attributes = network.edges[edge.source, edge.target, parallel[edge.source, edge.target]]
        parallel[edge.source, edge.target] += 1
        attributes["id"] = f"e{number}"
        for pair, name in _PAIRS.items():
            for end, value in zip(("source", "target"), attributes.pop(pair), strict=True):
                attributes[f"{end}_{name}"] = value or None
        _flatten(attributes)
    xml = io.BytesIO()
    networkx.write_graphml_xml(network, xml, edge_id_from_attribute="id")
    return xml.getvalue().decode() + xml_comments(graph)
