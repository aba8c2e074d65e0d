"""A BPMN model as its diagram shows it."""

import math
from xml.etree.ElementTree import Element

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.diagram.fields import Box, Point
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.diagram.view import holds
from undiagram.sources.bpmn.model import CONTAINERS, Model, kind_of, shape_of
from undiagram.sources.drawio.cells import colour
from undiagram.sources.editors.assembly import graph_of
from undiagram.sources.editors.sheet import MOST_ELEMENTS, MOST_POINTS, Label, Line, Outline, Sheet, check_limit
from undiagram.sources.markup import local_name, number
from undiagram.sources.stated.graph import MOST_GROUPS
from undiagram.sources.stated.sizes import outline as polygon_of

_LETTER, _LINE = 6.2, 14  # pixels, in the font of most modellers
_LABEL_WIDTH, _HEADING = 90, 30
_NAMED_BELOW = ("ellipse", "diamond", "document", "cylinder", "hexagon")


def _bounds(element: Element | None) -> Box | None:
    if element is None or (bounds := element.find("{*}Bounds")) is None:
        return None
    x, y, width, height = (number(bounds.get(name)) for name in ("x", "y", "width", "height"))
    return x, y, x + max(0, width), y + max(0, height)


def _text_size(lines: list[str], room: float) -> Point:
    widths, room = [_LETTER * len(line) for line in lines], max(room, _LINE)
    return min(max(widths), room), _LINE * sum(math.ceil(width / room) for width in widths)


def _label_box(lines: list[str], kind: str, outline: Outline, is_upright: bool) -> Box:
    x0, y0, x1, y1 = outline.box
    x, y = (x0 + x1) / 2, (y0 + y1) / 2
    if outline.shape in _NAMED_BELOW:
        width, height = _text_size(lines, _LABEL_WIDTH)
        return geometry.around(x, y1 + 5 + height / 2, width, height)
    if outline.is_container and kind in ("participant", "lane") and not is_upright:
        return geometry.around(x0 + _HEADING / 2, y, *_text_size(lines, y1 - y0)[::-1])
    return geometry.around(x, y0 + _HEADING / 2 if outline.is_container else y, *_text_size(lines, x1 - x0))


def _stated_label_box(drawn: Element, outline: Outline | None = None) -> Box | None:
    """Modellers disagree on what the bounds of a label inside a shape are relative to, so those are not used."""
    box = _bounds(drawn.find("{*}BPMNLabel"))
    is_outside = not outline or outline.shape in _NAMED_BELOW
    return box if box and is_outside and geometry.area(box) and any(box[:2]) else None


def _colour(drawn: Element, names: tuple[str, str], default: str) -> str:
    return colour(next((value for name, value in drawn.items() if local_name(name) in names), None), default)


class _Diagram:
    def __init__(self, model: Model, plane: Element) -> None:
        check_limit(len(plane), MOST_ELEMENTS, "shapes and lines")
        check_limit(len(plane.findall("*/{*}waypoint")), MOST_POINTS, "points on lines")
        self.sheet, self._model = Sheet(kind="process"), model
        drawn = {element: each for each in plane if (element := model.find(each.get("bpmnElement"))) is not None}
        self._outlines: dict[Element | None, Outline] = {}
        for element, each in drawn.items():
            if (shape := shape_of(element)) and (box := _bounds(each)):
                fill = _colour(each, ("fill", "background-color"), "#ffffff")
                self._outlines[element] = Outline(polygon=polygon_of(shape, box), shape=shape, color=fill)
        self.sheet.outlines = list(self._outlines.values())
        check_limit(sum(kind_of(each) in CONTAINERS for each in drawn), MOST_GROUPS, "pools, lanes and subprocesses")
        self._index = BoxIndex([outline.box for outline in self.sheet.outlines])
        for element, each in drawn.items():
            if element in self._outlines:
                self._name(element, each)
            else:
                self._add_line(element, each)
        if not self.sheet.lines:  # some programs place only the shapes
            for element in (flow for shape in drawn for flow in model.flows_from.get(shape, ())):
                self._add_line(element, Element("BPMNEdge"))

    def _name(self, element: Element, drawn: Element) -> None:
        """An empty pool and a collapsed subprocess are nodes."""
        outline, kind = self._outlines[element], kind_of(element)
        outline.is_container = kind in ("lane", "group") or (
            kind in CONTAINERS
            and any(holds(outline.box, self.sheet.outlines[near].box) for near in self._index.near(outline.box, 0))
        )
        if lines := self._model.lines_of(element):
            is_upright = drawn.get("isHorizontal") == "false"
            box = _stated_label_box(drawn, outline) or _label_box(lines, kind, outline, is_upright)
            self.sheet.labels.append(Label(text=" ".join(lines), box=box, relations=[(Kind.LABEL, outline)]))

    def _add_line(self, element: Element, drawn: Element) -> None:
        if not (flow := self._model.flows.get(element)):
            return
        source, target = self._outlines.get(flow.source), self._outlines.get(flow.target)
        path = [(number(point.get("x")), number(point.get("y"))) for point in drawn.iterfind("{*}waypoint")]
        if len(path) < 2:
            if not (source and target):
                return
            path = [(x, y) for x, y in (geometry.centre(end.box).tolist() for end in (source, target))]
        stroke = _colour(drawn, ("stroke", "border-color"), "#000000")
        line = Line(path=path, heads=flow.heads, ends=(source, target), dashed=flow.dashed, color=stroke)
        self.sheet.lines.append(line)
        if lines := self._model.lines_of(element):
            (x0, y0), (x1, y1) = path[len(path) // 2 - 1 :][:2]
            beside = geometry.around((x0 + x1) / 2, (y0 + y1) / 2 - _LINE, *_text_size(lines, _LABEL_WIDTH))
            box = _stated_label_box(drawn) or beside
            self.sheet.labels.append(Label(text=" ".join(lines), box=box, relations=[(Kind.DESCRIPTOR, line)]))


def as_drawn(model: Model, plane: Element) -> ParseGraph:
    return graph_of(_Diagram(model, plane).sheet)
