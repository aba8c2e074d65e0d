"""The whole parse graph as versioned JSON."""

from itertools import product
from typing import Any, TypeVar

from pydantic import TypeAdapter

from undiagram.diagram.parse_graph import FORMAT_VERSION, ParseGraph
from undiagram.formats.common import ORIGIN_DETAILS, as_json, origin_record
from undiagram.validation import read_json, validated

_Graph = TypeVar("_Graph", bound=ParseGraph)
_ADAPTER = TypeAdapter(ParseGraph)
# New in version 2, and left out where they have these values.
_DETAILS: dict[str, object] = {"kind": "flow", "warnings": [], "is_row": False, "ends": None, "straightening": None}


def render(graph: ParseGraph) -> str:
    """A graph that was loaded from version 1 is written as version 1 again, if that can still hold it."""
    document = _ADAPTER.dump_python(graph, mode="json", exclude={"origin"})
    has_details = False
    for names, records in (
        (("kind", "warnings"), [document]),
        (("straightening",), [document["canvas"]]),
        (("is_row",), document["constituents"]),
        (("ends",), document["relationships"]),
    ):
        for record, name in product(records, names):
            if record.get(name, _DETAILS[name]) == _DETAILS[name]:
                record.pop(name, None)
            else:
                has_details = True
    if graph.origin:
        document["origin"] = origin_record(graph.origin)
    if has_details or document.get("origin", {}).keys() & ORIGIN_DETAILS:
        document["format_version"] = FORMAT_VERSION
    return as_json(document)


def read(content: bytes, graph_type: type[_Graph]) -> _Graph:
    """Raises a ValueError of one line."""
    return from_document(read_json(content), graph_type)


def from_document(document: object, graph_type: type[_Graph]) -> _Graph:
    version = document.get("format_version") if isinstance(document, dict) else None
    if version is None:
        raise ValueError("not a saved diagram; only the dpg format can be loaded")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise ValueError(f"format version {version} needs a newer release of undiagram")
    return validated(graph_type, document)


def schema() -> dict[str, Any]:
    described = _ADAPTER.json_schema()
    described["required"].append("format_version")
    for name in ("Blob", "Text", "Arrow", "ArrowHead"):
        described["$defs"][name]["required"].append("type")
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **described}
