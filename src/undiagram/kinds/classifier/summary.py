"""All that the classifier knows of a diagram. It is plain enough for training to make without a picture."""

from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

import numpy as np

from undiagram import geometry
from undiagram.diagram.constituents import Arrow, Blob, Text
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import RelationshipKind
from undiagram.geometry import Array, Box

# The markers that a flowchart seldom has, and what each counts as.
TELLING = {"triangle": "triangle", "diamond": "diamond", "filled-diamond": "diamond", "one": "foot", "many": "foot"}


class Words(NamedTuple):
    """One line of text."""

    box: Box
    text: str
    role: str = ""  # the kind of its relationship


class Thing(NamedTuple):
    box: Box
    form: str  # a shape's name, "picture", "container", or "text" for one that is linked
    symbol: str = ""  # "ellipse", "diamond" or "dot", if it is small and holds no name


class Link(NamedTuple):
    source: int
    target: int
    heads: int = 1
    is_dashed: bool = False
    is_labelled: bool = False
    confidence: float = 1.0
    marker: str = ""  # a value of ``TELLING``; only pixels give one


class Rule(NamedTuple):
    """A horizontal or vertical line, whatever its role."""

    box: Box
    is_dashed: bool = False


@dataclass(frozen=True)
class Summary:
    em: float  # the height of a usual line of text
    words: list[Words]
    things: list[Thing]
    links: list[Link]
    rules: list[Rule] = field(default_factory=list)

    def boxes(self, parts: list[Words] | list[Thing] | list[Rule]) -> Array:
        """In ems."""
        boxes: Array = np.array([part.box for part in parts], float).reshape(-1, 4) / self.em
        return boxes


def summary_of_graph(graph: ParseGraph) -> Summary:
    """For a source, which has neither lines of text nor rules."""
    texts = [c for c in graph.constituents if isinstance(c, Text)]
    em = median([side for text in texts if (side := min(geometry.size(text.box))) > 0] or [15.0])
    roles = {r.origin: str(r.kind) for r in graph.relationships if r.kind is not RelationshipKind.LINK}
    named = {
        r.destination for r in graph.relationships if r.kind in (RelationshipKind.LABEL, RelationshipKind.DESCRIPTOR)
    }
    links = [r for r in graph.relationships if r.kind is RelationshipKind.LINK]
    things = {text.id: Thing(text.box, "text") for text in texts if text.id not in roles}
    for blob in (c for c in graph.constituents if isinstance(c, Blob)):
        symbol = blob.shape if blob.shape in ("ellipse", "diamond") and blob.id not in named else ""
        is_dot = symbol == "ellipse" and max(bytes.fromhex(blob.color[1:] or "ff")) < 110
        things[blob.id] = Thing(blob.box, "container" if blob.is_container else blob.shape, "dot" if is_dot else symbol)
    numbers = {id_: number for number, id_ in enumerate(things)}
    dashed = {c.id for c in graph.constituents if isinstance(c, Arrow) and c.dashed}
    return Summary(
        em,
        [Words(text.box, text.text, roles.get(text.id, "")) for text in texts],
        list(things.values()),
        [
            Link(numbers[r.origin], numbers[r.destination], r.directed, r.connector in dashed, r.connector in named)
            for r in links
            if r.origin in numbers and r.destination in numbers
        ],
    )
