"""A renderer's SVG, with what each of its elements stands for, and the geometry that those elements paint."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal
from xml.etree.ElementTree import Element

import numpy as np

from undiagram import geometry
from undiagram.diagram.kind import Kind
from undiagram.diagram.relationships import Marker
from undiagram.drawing.parts import FoundBlob, Stroke, TextLine
from undiagram.sources.markup import read_xml
from undiagram.sources.painting import Clip
from undiagram.sources.svg import values
from undiagram.sources.svg.canvas import Canvas
from undiagram.sources.svg.document import page_of, tidy
from undiagram.sources.svg.painter import Painter
from undiagram.sources.svg.place import Place
from undiagram.sources.svg.styles import Style
from undiagram.training.rendered.grammar import Graph

Role = Literal["node", "note", "container", "pool", "lane", "lifeline", "link", "title", "other"]
_PART = "data-part"


class Dropped(Exception):
    """A source gives no sample. The message is the reason, in words that are the same for all that share it."""


@dataclass(eq=False)
class Part:
    role: Role
    key: str = ""  # a lifeline has its participant's
    ends: tuple[str, str] | None = None  # the keys of a link's source and target
    markers: tuple[Marker, Marker] | None = None  # where the source states them
    has_crows_feet: bool = False
    blobs: list[FoundBlob] = field(default_factory=list)
    strokes: list[Stroke] = field(default_factory=list)
    lines: list[TextLine] = field(default_factory=list)


def classes(element: Element) -> list[str]:
    return element.get("class", "").split()


class Tagged:
    def __init__(self, svg: bytes | str, kind: Kind | None) -> None:
        self.svg, self.kind = read_xml(svg), kind
        self.parts = [Part("other")]  # the first takes all that is not tagged
        self.is_freehand = False  # whether only their places tell containers from nodes, and loose texts from either
        tidy(self.svg)
        self.svg.set("preserveAspectRatio", "none")  # so that it fills a picture of whole pixels exactly

    def tag(self, part: Part, *elements: Element) -> Part:
        if part not in self.parts:
            self.parts.append(part)
        for element in elements:
            element.set(_PART, str(self.parts.index(part)))
        return part

    def of_class(self, *names: str) -> Iterator[Element]:
        return (element for element in self.svg.iter() if not set(names).isdisjoint(classes(element)))

    def expect(self, graph: Graph) -> None:
        """Gives each link the markers of its edge in the seeded graph, all of whose edges must have been drawn."""
        links = defaultdict(list)
        for part in self.parts:
            if part.role == "link":
                links[part.ends].append(part)
        for edge in graph.edges:
            ends = edge.source.key, edge.target.key
            if not (drawn := links[ends] or links[ends[1], ends[0]]):
                raise Dropped("a link is not drawn")
            link = drawn.pop(0)
            link.ends, link.markers = ends, edge.markers


class _PartPainter(Painter):
    """Notes which layers each part paints."""

    def __init__(self, svg: Element, size: tuple[int, int]) -> None:
        super().__init__(svg, size)
        self.owners: dict[int, int] = {}

    def element(self, element: Element, parent: Style, place: Place, use: Element | None = None) -> None:
        if (number := element.get(_PART)) is None:
            return super().element(element, parent, place, use)
        first = place.canvas.next_layer()
        super().element(element, parent, place, use)
        for layer in range(first, place.canvas.next_layer()):
            self.owners.setdefault(layer, int(number))  # the innermost part comes first


def read_geometry(tagged: Tagged, size: tuple[int, int], lines: list[dict[str, Any]]) -> None:
    """Fills the parts, in the pixels of a picture of this size. ``lines`` are the texts, as the browser set them."""
    width, height, _ = page_of(tagged.svg)
    painter = _PartPainter(tagged.svg, size)
    canvas, (fit, view) = Canvas(size, painter.budget), values.viewport(tagged.svg, width, height)
    place = Place(canvas, values.matrix(a=size[0] / width, d=size[1] / height) @ fit, view, Clip((0, 0, *size)))
    painter.children(tagged.svg, painter.styles.in_place(tagged.svg), place)
    for blob in canvas.blobs:
        tagged.parts[painter.owners.get(blob.layer, 0)].blobs.append(blob)
    for stroke in canvas.strokes:
        if stroke.length > 0:
            tagged.parts[painter.owners.get(stroke.layer, 0)].strokes.append(stroke)
    for line in lines:
        tagged.parts[line["part"]].lines.append(TextLine(np.array(line["quad"]), line["text"], 1.0))
    # Mermaid's hand-drawn entities are painted twice, once outside their groups.
    owned = np.reshape([line.box for part in tagged.parts[1:] for line in part.lines], (-1, 4))
    rest = tagged.parts[0]
    rest.lines = [line for line in rest.lines if not (geometry.ious(owned, np.array(line.box)) > 0.8).any()]
