"""A draw.io drawing. Labels are plain text (``html=0``), and no text of the diagram reaches a style."""

import json
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import shapely

from undiagram.diagram.constituents import Text
from undiagram.diagram.fields import Box, Point
from undiagram.diagram.notes import KEY, LABEL_KEY, Note
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import LinkEnd
from undiagram.errors import one_line
from undiagram.formats.common import xml_comments
from undiagram.formats.scene.connectors import Connector
from undiagram.formats.scene.lettering import Lettering, ink_on
from undiagram.formats.scene.multiplicities import beside_end
from undiagram.formats.scene.outlines import WAVE, leans_left, size_of, slant, strokes
from undiagram.formats.scene.tree import Figure, Item, Scene

_Style = dict[str, object]
_SHAPES: dict[str, _Style] = {
    "rectangle": {"rounded": 0},
    "rounded": {"rounded": 1, "absoluteArcSize": 1, "arcSize": 24},
    "ellipse": {"shape": "ellipse", "perimeter": "ellipsePerimeter"},
    "diamond": {"shape": "rhombus", "perimeter": "rhombusPerimeter"},
    "cylinder": {"shape": "cylinder"},
    "document": {"shape": "document", "size": WAVE},
}
_MARKS = {
    "none": "none", "arrow": "open", "triangle": "block", "diamond": "diamondThin", "filled-diamond": "diamondThin",
    "one": "ERmandOne", "many": "ERoneToMany", "other": "oval",
}  # fmt: skip
_OPTIONAL_MARKS = _MARKS | {"one": "ERzeroToOne", "many": "ERzeroToMany"}
_WIDEST_LINE = 10  # a head grows with its line, until it covers a short arrow
_BARE: _Style = {"fillColor": "none", "strokeColor": "none"}


def _numbers(**values: float) -> dict[str, str]:
    return {name: f"{round(value, 1):.10g}" for name, value in values.items()}


def _share(point: Point, box: Box) -> Point:
    width, height = size_of(box)
    return round((point[0] - box[0]) / width, 4), round((point[1] - box[1]) / height, 4)


def _point(parent: Element, point: Point, origin: Point, role: str = "") -> None:
    SubElement(
        parent, "mxPoint", _numbers(x=point[0] - origin[0], y=point[1] - origin[1]) | ({"as": role} if role else {})
    )


def _noted(note: Note) -> str:
    return json.dumps(note.record(), separators=(",", ":"))


def _shape(figure: Figure) -> _Style:
    blob = figure.blob
    if figure.png:  # a semicolon would end the value, so draw.io adds ";base64" itself
        return {"shape": "image", "imageAspect": 0, "image": f"data:image/png,{figure.png}"}
    if blob.shape in _SHAPES:
        style = _SHAPES[blob.shape]
    elif blob.shape == "hexagon" or (blob.shape == "parallelogram" and not leans_left(blob)):
        style = {"shape": blob.shape, "size": slant(blob)}
    else:
        corners = ",".join(f"[{x:.3f},{y:.3f}]" for x, y in strokes(blob)[0][:-1])
        style = {"shape": "mxgraph.basic.polygon", "polyCoords": f"[{corners}]", "polyline": 0}
    style = style | {"fillColor": blob.color, "strokeColor": figure.border}
    return style | {"container": 1, "collapsible": 0} if blob.is_container else style


def _mark(side: str, end: LinkEnd) -> _Style:
    name = (_OPTIONAL_MARKS if end.is_optional else _MARKS)[end.marker]
    return {f"{side}Arrow": name, f"{side}Fill": int(end.marker == "filled-diamond"), f"{side}Size": 12}


class _Page:
    def __init__(self, root: Element, font_size: int, paper: str) -> None:
        self._root, self._font_size, self._paper = root, font_size, paper
        self._boxes: dict[str, Box] = {}

    def add(self, items: list[Item], parent: str, origin: Point) -> None:
        for item in items:
            if isinstance(item, Figure):
                self._figure(item, parent, origin)
            elif isinstance(item, Lettering):
                self._vertex(item.id, parent, origin, item.box, _BARE, item)
            else:
                self._connector(item, parent, origin)

    def _cell(self, id_: str, parent: str, style: _Style, label: Lettering | None, **attributes: str) -> Element:
        """Returns the cell's geometry."""
        if label:
            style = style | {"fontFamily": "Helvetica", "fontSize": label.size, "fontColor": ink_on(label.ground)}
            style[LABEL_KEY] = _noted(label.note)
        value = "\n".join(label.lines) if label else ""
        styles = "".join(f"{key}={setting};" for key, setting in ({"html": 0} | style).items())
        cell = SubElement(self._root, "mxCell", dict(id=id_, value=value, style=styles, parent=parent, **attributes))
        return SubElement(cell, "mxGeometry", {"as": "geometry"})

    def _vertex(self, id_: str, parent: str, origin: Point, box: Box, style: _Style, label: Lettering | None) -> None:
        self._boxes[id_] = box
        width, height = size_of(box)
        geometry = self._cell(id_, parent, style, label, vertex="1")
        geometry.attrib |= _numbers(x=box[0] - origin[0], y=box[1] - origin[1], width=width, height=height)
        if label and label.id != id_:
            _point(geometry, label.centre, (box[0] + width / 2, box[1] + height / 2), "offset")

    def _figure(self, figure: Figure, parent: str, origin: Point) -> None:
        blob, style = figure.blob, _shape(figure) | {KEY: _noted(figure.note)}
        self._vertex(blob.id, parent, origin, blob.box, style, next(iter(figure.names), None))
        self.add([*figure.contents, *figure.names[1:]], blob.id, blob.box[:2])

    def _connector(self, line: Connector, parent: str, origin: Point) -> None:
        arrow, path = line.arrow, shapely.LineString(line.path)
        style: _Style = {"strokeColor": arrow.color, "strokeWidth": min(arrow.width, _WIDEST_LINE)}
        style |= {"dashed": int(arrow.dashed), "rounded": int(line.is_curved), "arcSize": 60, KEY: _noted(line.note)}
        for side, has_head in zip(("start", "end"), line.heads, strict=True):
            style[f"{side}Arrow"] = "block" if has_head else "none"
        for side, mark in zip(("start", "end"), line.marks or (), strict=False):
            style |= _mark(side, mark)
        for side, end, at in zip(("exit", "entry"), line.ends or (), (0, -1), strict=False):
            x, y = _share(line.path[at], self._boxes[end.id] if isinstance(end, Text) else end.box)
            style |= {f"{side}X": x, f"{side}Y": y, f"{side}Perimeter": 0}
        ends = {side: end.id for side, end in zip(("source", "target"), line.ends or (), strict=False)}
        first = next(iter(line.labels), None)
        geometry = self._cell(line.id, parent, style | _backing(first, line), first, edge="1", **ends)
        _along(geometry, first, path)
        _point(geometry, line.path[0], origin, "sourcePoint")
        _point(geometry, line.path[-1], origin, "targetPoint")
        bends = SubElement(geometry, "Array", {"as": "points"})
        for bend in line.path[1:-1]:
            _point(bends, bend, origin)
        numbers = [
            beside_end(line.id, line.path, at, mark.multiplicity, self._font_size, self._paper)
            for at, mark in enumerate(line.marks or ())
            if mark.multiplicity
        ]
        for label in (*line.labels[1:], *numbers):
            _along(self._cell(label.id, line.id, _BARE | _backing(label, line), label, vertex="1"), label, path)


def _backing(label: Lettering | None, line: Connector) -> _Style:
    """A label that lies on its line hides that stretch."""
    return {"labelBackgroundColor": label.ground if label and line.runs_through(label) else "none"}


def _along(geometry: Element, label: Lettering | None, path: shapely.LineString) -> None:
    """Place a label from -1 at its line's start to 1 at the end."""
    geometry.set("relative", "1")
    if label:
        distance = path.project(shapely.Point(label.centre))
        geometry.set("x", f"{2 * distance / (path.length or 1) - 1:.4f}")
        _point(geometry, label.centre, path.interpolate(distance).coords[0], "offset")


def render(graph: ParseGraph, jpeg: bytes | None) -> str:
    file = Element("mxfile", host="undiagram", compressed="false")
    model = SubElement(
        SubElement(file, "diagram", id="diagram", name=one_line(graph.title) or "Diagram"),
        "mxGraphModel",
        _numbers(pageWidth=graph.canvas.width, pageHeight=graph.canvas.height, page=1, grid=0, math=0),
        background=graph.canvas.color,
    )
    root = SubElement(model, "root")
    SubElement(root, "mxCell", id="0")
    SubElement(root, "mxCell", {"id": "1", "parent": "0"})
    scene = Scene(graph, jpeg)
    _Page(root, scene.usual_size, graph.canvas.color).add(scene.items, "1", (0, 0))
    indent(file)
    return tostring(file, encoding="unicode") + "\n" + xml_comments(graph)
