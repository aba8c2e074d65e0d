"""Nodes and edges alone, from any saved form that has them. A field is None where the form does not state it."""

import io
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError, WrapValidator, model_validator

from undiagram.diagram.fields import Words
from undiagram.diagram.kind import KINDS
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import Marker
from undiagram.search.spellings import Name
from undiagram.validation import read_json, validated

_PARTS = ("nodes", "edges", "groups", "kind")
_AT_EACH_END = (("markers", "marker", "none"), ("optional", "optional", False), ("multiplicities", "multiplicity", ""))


class _Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, from_attributes=True)


def _or_none(value: object, validate: Callable[[object], object]) -> object:
    try:
        return validate(value)
    except ValidationError:
        return None


_IF_OURS = WrapValidator(_or_none)  # other programs' files use these keys for things of their own


class PlainGroup(_Record):
    id: Words
    label: Words = ""


class PlainNode(_Record):
    id: Words
    label: Words | None = None
    rows: tuple[Words, ...] | None = None
    group: Annotated[Words | None, _IF_OURS] = None

    @property
    def name(self) -> str:
        """A graph that is typed in may have ids alone."""
        return self.id if self.label is None else self.label


class PlainEdge(_Record):
    source: Words
    target: Words
    label: Words | None = None
    directed: bool = True
    markers: tuple[Marker, Marker] | None = None
    optional: Annotated[tuple[bool, bool] | None, _IF_OURS] = None
    multiplicities: tuple[Words, Words] | None = None


def _method(origin: Mapping[str, object]) -> object:
    """A plain picture has no origin, and one that release 0.1.0 saved has no method."""
    return origin.get("method") or ("source" if origin.get("exact") else "pixels")


class PlainGraph(_Record):
    nodes: list[PlainNode]
    edges: list[PlainEdge]
    groups: Annotated[list[PlainGroup] | None, _IF_OURS] = None
    kind: Annotated[Words | None, _IF_OURS] = None
    recognised: frozenset[str] = frozenset()  # the texts that OCR read

    def name(self, text: str | None) -> Name:
        return Name(text or "", text in self.recognised)

    @model_validator(mode="before")
    @classmethod
    def _of_a_parse(cls, graph: object) -> object:
        if not isinstance(graph, ParseGraph):
            return graph
        labels = _texts(graph)
        method = _method(vars(graph.origin) if graph.origin else {})
        if method == "geometry":  # a text that the file states is certain; one that was only outlines is not
            read = {c.text for c in graph.constituents if c.type == "text" and c.confidence < 1}
            labels = {label for label in labels if label in read or any(text in label for text in read)}
        return {part: getattr(graph, part) for part in _PARTS} | {"recognised": () if method == "source" else labels}

    @model_validator(mode="after")
    def _ends_exist(self) -> Self:
        ids = Counter(node.id for node in self.nodes)
        for id_ in (id_ for id_, count in ids.items() if count > 1):
            raise ValueError(f"{ids[id_]} nodes have the id {id_}")
        for end in (end for edge in self.edges for end in (edge.source, edge.target) if end not in ids):
            raise ValueError(f"an edge ends at {end}, which is no node's id")
        return self


def _texts(graph: ParseGraph | PlainGraph) -> set[str]:
    return {
        *(node.label or "" for node in graph.nodes),
        *(edge.label or "" for edge in graph.edges),
        *(group.label for group in graph.groups or ()),
        *(row for node in graph.nodes for row in node.rows or ()),
    }


def _unflattened(nodes: list[dict[str, Any]], edges: list[dict[str, Any]]) -> dict[str, Any]:
    """Our GraphML has an attribute for each end of an edge, and its order in its id."""
    for node in nodes:
        node["rows"] = str(node["rows"]).split("; ") if "rows" in node else []
    for edge in edges:
        for field, name, default in _AT_EACH_END:
            edge[field] = [edge.get(f"{end}_{name}", default) for end in ("source", "target")]
    groups = {node["group"]: node.get("group_label", "") for node in nodes if "group" in node}
    return {
        "edges": sorted(edges, key=lambda edge: (len(id_ := str(edge.get("id", edge.get("key")))), id_)),
        "groups": [{"id": id_, "label": label} for id_, label in groups.items()],
    }


def _from_graphml(content: bytes) -> object:
    import networkx

    try:
        network = networkx.read_graphml(io.BytesIO(content))
    except Exception as error:  # it lets many kinds through
        raise ValueError(f"not GraphML ({error})") from error
    edges = networkx.node_link_data(network, edges="edges")["edges"]
    is_ours = network.graph.get("kind") in KINDS
    nodes = [
        (rest if is_ours else {}) | {"id": id_, "label": rest.get("label")} for id_, rest in network.nodes(data=True)
    ]
    # networkx drops an empty label, which must not become the id where other nodes have one.
    unnamed = {"label": ""} if any(node["label"] for node in nodes) else {}
    confidences = [edge["confidence"] for edge in edges if isinstance(edge.get("confidence"), float)]
    edges = [{"directed": network.is_directed(), "label": "" if confidences else None} | edge for edge in edges]
    details = {"kind": network.graph["kind"]} | _unflattened(nodes, edges) if is_ours else {}
    return {
        # GraphML keeps no origin, but a source leaves no doubt about a link.
        "origin": {"method": "pixels" if min(confidences, default=1) < 1 else "source"},
        "nodes": [node if node["label"] else node | unnamed for node in nodes],
        "edges": edges,
    } | details


def _is_from_pixels(document: dict[str, Any]) -> bool:
    """Of a valid graph. One that was typed has no origin either, but it lacks the fields that we write."""
    if isinstance(origin := document.get("origin"), dict):
        return _method(origin) == "pixels"
    return all({"box", "part_of"} <= node.keys() for node in document["nodes"])


def read_plain_graph(content: bytes, is_json: bool) -> PlainGraph | Literal["dpg", "ai2d", "excalidraw"]:
    """From GraphML or node-link JSON. For JSON that holds more, the name of its format. Raises a ValueError."""
    document = read_json(content) if is_json else _from_graphml(content)
    if not isinstance(document, dict):
        raise ValueError("not a graph: expected an object with nodes and edges")
    if {"constituents", "format_version", "blobs"} & document.keys():
        return "ai2d" if "blobs" in document else "dpg"
    if "elements" in document and str(document.get("type")).startswith("excalidraw"):
        return "excalidraw"
    parts = {part: document.get(part) for part in _PARTS}
    graph = validated(PlainGraph, parts | {"edges": document.get("edges", document.get("links"))})
    return graph.model_copy(update={"recognised": frozenset(_texts(graph))}) if _is_from_pixels(document) else graph
