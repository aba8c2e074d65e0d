"""A parse graph as a vector."""

import colorsys
import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from undiagram.diagram.constituents import Arrow, Blob, Text
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import RelationshipKind
from undiagram.search.kind_features import kind_features
from undiagram.search.space import Axis, Feature, Vector, link_axes, words_of

_HUES = {15: "red", 42: "orange", 70: "yellow", 170: "green", 255: "blue", 300: "purple", 345: "pink", 361: "red"}
_BY_CORNERS = {3: "triangle", 5: "pentagon"}
_WHEN_AS_WIDE_AS_HIGH = {"rectangle": "square", "rounded": "square", "ellipse": "circle"}
_UNDIRECTED_WEIGHT = 0.7  # of a link, in each direction
_MOST_MATCHES = 5


def colour_name(colour: str) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(*(channel / 255 for channel in bytes.fromhex(colour[1:])))
    if value < 0.2 or saturation < 0.07 + 0.2 * (1 - value):
        return "white" if value > 0.93 else "grey" if value > 0.3 else "black"
    name = list(_HUES.values())[bisect(list(_HUES), 360 * hue)]
    return "brown" if name == "orange" and value < 0.7 else name


def _shape_names(blob: Blob) -> list[str]:
    width, height = blob.box[2] - blob.box[0], blob.box[3] - blob.box[1]
    names = [_BY_CORNERS.get(len(blob.polygon), "other") if blob.shape == "other" else blob.shape]
    if max(width, height) < 1.2 * min(width, height) and blob.shape in _WHEN_AS_WIDE_AS_HIGH:
        names.append(_WHEN_AS_WIDE_AS_HIGH[blob.shape])
    return names + ["rectangle"] * (blob.shape == "rounded")


def _node_appearance(blob: Blob) -> list[Axis]:
    colour, shapes = colour_name(blob.color), _shape_names(blob)
    return [("node", colour), *(("node", shape) for shape in shapes), *(("node", colour, shape) for shape in shapes)]


def _by_share(appearance: Sequence[list[Axis]]) -> Iterator[Feature]:
    """One red node counts for something, and all of them for more."""
    for axis, count in Counter(axis for axes in appearance for axis in axes).items():
        yield Feature(axis, 0.5 + 0.5 * count / len(appearance), " ".join((*axis[1:], axis[0])))


def features(graph: ParseGraph) -> Iterator[Feature]:
    """The words of a longer text count for a little less, so "fox" ranks "Fox" above "Fox cub"."""
    connectors = {r.connector for r in graph.relationships if r.kind is RelationshipKind.LINK}
    arrows = [c for c in graph.constituents if isinstance(c, Arrow) and c.id in connectors]
    yield from _by_share(
        [_node_appearance(c) for c in graph.constituents if isinstance(c, Blob) and not c.is_container]
    )
    yield from _by_share(
        [[("edge", colour_name(a.color)), ("edge", "dashed" if a.dashed else "solid")] for a in arrows]
    )
    caption = graph.origin.caption if graph.origin else ""
    for text in [*(c.text for c in graph.constituents if isinstance(c, Text)), caption]:
        words = words_of(text)
        yield from (Feature(("word", word), len(words) ** -0.1, text) for word in words)
    labels = {node.id: node.label or "(unnamed)" for node in graph.nodes}
    names = {node.id: words_of(node.label) for node in graph.nodes}
    for edge in graph.edges:
        source, target = names[edge.source], names[edge.target]
        link = f"{labels[edge.source]} {'->' if edge.directed else '--'} {labels[edge.target]}"
        strength = (0.8 + 0.2 * edge.confidence) * max(1, len(source) * len(target)) ** -0.1
        value = strength * (1 if edge.directed else _UNDIRECTED_WEIGHT)
        for ends in [(source, target)] if edge.directed else [(source, target), (target, source)]:
            yield from (Feature(axis, value, link) for axis in link_axes(*ends))
        if edge.directed:
            yield from (Feature(("leaves", word), strength / 2, link) for word in source)
            yield from (Feature(("enters", word), strength / 2, link) for word in target)
    yield from kind_features(graph)


def embed_diagram(graph: ParseGraph) -> Vector:
    vector: Vector = {}
    for axis, value, _ in features(graph):
        vector[axis] = max(value, vector.get(axis, 0))
    return vector


def best_matches(diagram: Iterable[Feature], query: Vector) -> tuple[str, ...]:
    """The parts that add most to the score. A name is left out where a link that holds it is shown."""
    gains = defaultdict[str, float](float)
    for axis, value, part in dict.fromkeys(feature for feature in diagram if query.get(feature.axis, 0) > 0):
        gains[part] += value * query[axis]
    shown: list[str] = []
    for part in sorted(gains, key=lambda part: -gains[part]):
        if len(shown) < _MOST_MATCHES and not any(part in re.split(" -[->] ", other) for other in shown):
            shown.append(part)
    return tuple(shown)
