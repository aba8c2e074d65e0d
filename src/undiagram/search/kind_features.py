"""The axes for what a kind of diagram adds to names and links: order, markers, rows and lanes."""

from collections.abc import Iterator, Sequence

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import Marker
from undiagram.search.space import Feature, pair_axes, words_of

_NAMES_OF_KINDS = {
    "tree": "tree hierarchy org", "sequence": "sequence", "class": "class UML", "er": "ER ERD entity schema",
    "state": "state machine", "process": "process BPMN swimlane",
}  # fmt: skip
# For the marker at one end: its name, and what the node at the other end is to this one.
_MARKERS: dict[Marker, tuple[str, str, str]] = {
    "triangle": ("inheritance", "inherits", "inherits from"),
    "diamond": ("aggregation", "part", "is part of"),
    "filled-diamond": ("composition", "part", "is part of"),
    "many": ("", "many", "has many"),
}
_NAME_WEIGHT, _MESSAGE_WEIGHT = 0.7, 0.8
_LATER_MESSAGES, _WORDS_OF_A_MESSAGE = 8, 4


def _pairs(name: str, first: Sequence[str], second: Sequence[str], part: str, weight: float = 1) -> Iterator[Feature]:
    value = weight * max(1, len(first) * len(second)) ** -0.1
    return (Feature(axis, value, part) for axis in pair_axes(name, first, second))


def _named(words: str, part: str) -> Iterator[Feature]:
    return (Feature(("word", word), _NAME_WEIGHT, part) for word in words_of(words))


def _of_messages(graph: ParseGraph, labels: dict[str, str]) -> Iterator[Feature]:
    """A message is linked to the next few, and lies between its sender and its receiver."""
    messages = [(edge, words_of(edge.label)[:_WORDS_OF_A_MESSAGE]) for edge in graph.edges if edge.label]
    for place, (edge, words) in enumerate(messages, 1):
        sender, receiver = labels[edge.source], labels[edge.target]
        yield from _pairs("link", words_of(sender), words, f"{sender} sends {edge.label}", _MESSAGE_WEIGHT)
        yield from _pairs("link", words, words_of(receiver), f"{receiver} receives {edge.label}", _MESSAGE_WEIGHT)
        for gap, (later, its_words) in enumerate(messages[place : place + _LATER_MESSAGES]):
            yield from _pairs("link", words, its_words, f"{edge.label}, then {later.label}", 0.95**gap)


def _of_lines(graph: ParseGraph, labels: dict[str, str]) -> Iterator[Feature]:
    for edge in graph.edges:
        source, target = labels[edge.source], labels[edge.target]
        if graph.kind == "tree":
            yield from _pairs("under", words_of(target), words_of(source), f"{target} is under {source}")
        for marker, here, other in zip(edge.markers, (source, target), (target, source), strict=True):
            if marker in _MARKERS:
                name, relation, verb = _MARKERS[marker]
                yield from _named(name, name)
                yield from _pairs(relation, words_of(other), words_of(here), f"{other} {verb} {here}")


def kind_features(graph: ParseGraph) -> Iterator[Feature]:
    """A graph of the kind ``flow`` without rows or markers has none."""
    labels = {node.id: node.label for node in graph.nodes}
    yield from _named(_NAMES_OF_KINDS.get(graph.kind, ""), f"kind: {graph.kind}")
    yield from _of_messages(graph, labels) if graph.kind == "sequence" else _of_lines(graph, labels)
    lanes = {group.id: group.label for group in graph.groups} if graph.kind == "process" else {}
    for node in graph.nodes:
        for row in node.rows:
            yield from _pairs("holds", words_of(node.label), words_of(row), f"{node.label} has {row}")
        if lane := lanes.get(node.group or ""):
            yield from _pairs("holds", words_of(lane), words_of(node.label), f"{node.label} in {lane}")
