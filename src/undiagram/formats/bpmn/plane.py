"""The layout of a BPMN file."""

from collections.abc import Sequence
from statistics import median_low
from xml.etree.ElementTree import Element, SubElement

from undiagram import geometry
from undiagram.diagram.constituents import Text
from undiagram.diagram.fields import Box, Point
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.formats.scene.lettering import fitting_size

_FONT = 12  # pixels, in most modellers


class Plane:
    """It takes the picture's coordinates, and scales them to suit a modeller's one size of font."""

    def __init__(self, graph: ParseGraph, element: Element) -> None:
        size = median_low([fitting_size(c) for c in graph.constituents if isinstance(c, Text)] or [_FONT])
        self._scale, self._element = 1 if 10 <= size <= 16 else _FONT / size, element

    def _numbers(self, **values: float) -> dict[str, str]:
        return {name: f"{round(value * self._scale, 1):.10g}" for name, value in values.items()}

    def _bounds(self, parent: Element, box: Box) -> None:
        width, height = geometry.size(geometry.with_area(box))
        SubElement(parent, "dc:Bounds", self._numbers(x=box[0], y=box[1], width=width, height=height))

    def _label(self, drawn: Element, box: Box | None) -> None:
        if box:
            self._bounds(SubElement(drawn, "bpmndi:BPMNLabel"), box)

    def add_shape(self, id_: str, box: Box, label: Box | None = None, settings: dict[str, str] | None = None) -> None:
        drawn = SubElement(self._element, "bpmndi:BPMNShape", settings or {}, id=f"{id_}_shape", bpmnElement=id_)
        self._bounds(drawn, box)
        self._label(drawn, label)

    def add_line(self, id_: str, path: Sequence[Point], label: Box | None, colour: str | None) -> None:
        settings = {"color:border-color": colour} if colour else {}
        drawn = SubElement(self._element, "bpmndi:BPMNEdge", settings, id=f"{id_}_line", bpmnElement=id_)
        for x, y in path:
            SubElement(drawn, "di:waypoint", self._numbers(x=x, y=y))
        self._label(drawn, label)
