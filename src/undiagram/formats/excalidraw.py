"""An Excalidraw scene. What must move together is a group, since frames do not nest."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import shapely
from shapely.affinity import scale

from undiagram.diagram.constituents import Blob
from undiagram.diagram.fields import Box, Point
from undiagram.diagram.notes import KEY, Note
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.formats.common import as_json
from undiagram.formats.scene.bound_labels import with_label_midway
from undiagram.formats.scene.connectors import Connector
from undiagram.formats.scene.lettering import LINE_HEIGHT, Lettering, ink_on
from undiagram.formats.scene.multiplicities import beside_end
from undiagram.formats.scene.outlines import size_of, strokes
from undiagram.formats.scene.tree import Figure, Item, Scene
from undiagram.formats.structure.links import multiplicity

_Element = dict[str, Any]
_TYPES = {"rectangle": "rectangle", "rounded": "rectangle", "ellipse": "ellipse", "diamond": "diamond"}
_MARKS = {
    "none": None, "arrow": "arrow", "triangle": "triangle_outline", "diamond": "diamond_outline",
    "filled-diamond": "diamond", "one": "crowfoot_one", "many": "crowfoot_many", "other": "circle_outline",
}  # fmt: skip
_NUNITO = 6  # the plain font that Excalidraw brings along, about as wide as Helvetica
_CURVED, _ROUNDED = {"type": 2}, {"type": 3}
_WIDEST_LINE = 6  # heads have one size, and a wider line would swallow them
_DEEP = 6  # pixels inside an outline


def _element(id_: str, type_: str, box: Box, groups: list[str], note: Note, **fields: object) -> _Element:
    width, height = size_of(box)
    place = {"x": box[0], "y": box[1], "width": width, "height": height}
    return {
        "id": id_, "type": type_, **{name: round(value, 1) for name, value in place.items()}, "angle": 0,
        "strokeColor": "transparent", "backgroundColor": "transparent", "fillStyle": "solid", "strokeWidth": 1,
        "strokeStyle": "solid", "roughness": 0, "opacity": 100, "roundness": None, "seed": 1, "version": 1,
        "groupIds": groups, "boundElements": [], "customData": {KEY: note.record()}, **fields,
    }  # fmt: skip


def _line(id_: str, type_: str, path: Sequence[Point], groups: list[str], note: Note, **fields: object) -> _Element:
    x0, y0 = path[0]
    points = [(round(x - x0, 1), round(y - y0, 1)) for x, y in path]
    bounds = shapely.LineString(path).bounds
    return _element(id_, type_, bounds, groups, note, x=round(x0, 1), y=round(y0, 1), points=points, **fields)


def _text(label: Lettering, groups: list[str], container: _Element | None = None) -> _Element:
    if container:
        container["boundElements"].append({"id": label.id, "type": "text"})
    return _element(
        label.id, "text", label.box, groups, label.note, strokeColor=ink_on(label.ground), text="\n".join(label.lines),
        originalText=label.text, fontSize=label.size, fontFamily=_NUNITO, lineHeight=LINE_HEIGHT,
        textAlign="center", verticalAlign="middle", containerId=container["id"] if container else None,
        autoResize=bool(container) or len(label.lines) == 1,
    )  # fmt: skip


def _part_of(id_: str, box: Box) -> Note:
    return Note(box=box, role="part", of=id_)


def _outline(element: _Element) -> shapely.Polygon:
    x, y, across, down = element["x"], element["y"], element["width"] / 2, element["height"] / 2
    if element["type"] not in ("ellipse", "diamond"):
        return shapely.box(x, y, x + 2 * across, y + 2 * down)
    circle = shapely.Point(x + across, y + down).buffer(1, quad_segs=1 if element["type"] == "diamond" else 16)
    return scale(circle, across, down)


def _focus(element: _Element, bend: Point, tip: Point) -> float:
    """How far the line passes from the centre: the signed scale at which the shape's corners just touch it."""
    across, down = element["width"] / 2, element["height"] / 2
    dx, dy = tip[0] - bend[0], tip[1] - bend[1]
    miss = dx * (element["y"] + down - tip[1]) - dy * (element["x"] + across - tip[0])
    reaches = abs(dx * down), abs(dy * across)
    reach = max(reaches) if element["type"] == "diamond" else sum(reaches)
    # Excalidraw picks the wrong corner for a line that runs exactly along a side, as a level one would.
    return round(float(1.002 * miss / reach), 5) if reach else 0


class _Drawing:
    def __init__(self, font_size: int, paper: str) -> None:
        self._font_size, self._paper = font_size, paper
        self._in_order: list[_Element] = []
        self._pins = defaultdict[str, list[_Element]](list)  # by the element that they follow
        self._names: dict[str, _Element] = {}
        self.files: dict[str, object] = {}
        self._by_id: dict[str, _Element] = {}

    def add(self, items: list[Item], groups: list[str]) -> None:
        for item in items:
            if isinstance(item, Figure):
                self._figure(item, groups)
            elif isinstance(item, Lettering):
                self._put(_text(item, groups))
            else:
                self._connector(item, groups)

    def elements(self) -> list[_Element]:
        return [each for element in self._in_order for each in (element, *self._pins[element["id"]])]

    def _put(self, element: _Element) -> _Element:
        self._in_order.append(element)
        self._by_id[element["id"]] = element
        return element

    def _figure(self, figure: Figure, groups: list[str]) -> None:
        blob, note = figure.blob, figure.note
        middle = scale(shapely.box(*blob.box), 0.3, 0.3)
        can_bind = not figure.png and not any(name.note.role == "row" for name in figure.names)
        own = [name for name in figure.names[:1] if can_bind and middle.contains(shapely.Point(name.centre))]
        if figure.contents or figure.names != own or not (figure.png or blob.shape in _TYPES):
            groups = [f"{blob.id}-group", *groups]
        paint: _Element = {"strokeColor": figure.border, "backgroundColor": blob.color}
        if figure.png:
            file = hashlib.sha256(figure.png.encode()).hexdigest()[:40]  # browsers keep files by id across scenes
            self.files[file] = {"id": file, "mimeType": "image/png", "dataURL": f"data:image/png;base64,{figure.png}"}
            body = _element(blob.id, "image", blob.box, groups, note, fileId=file, status="saved", scale=[1, 1])
        elif blob.shape in _TYPES:
            corners = _ROUNDED if blob.shape == "rounded" else None
            body = _element(blob.id, _TYPES[blob.shape], blob.box, groups, note, roundness=corners, **paint)
        else:  # nothing binds to a drawn outline, so an unseen box takes its text and arrows
            (width, height), part = size_of(blob.box), _part_of(blob.id, blob.box)
            for number, stroke in enumerate(strokes(blob)):
                path = [(blob.box[0] + x * width, blob.box[1] + y * height) for x, y in stroke]
                self._put(_line(f"{blob.id}-stroke-{number}", "line", path, groups, part, **paint))
            body = _element(blob.id, "rectangle", blob.box, groups, note)
        self._put(body)
        for name in own:
            self._names[blob.id] = self._put(_text(name, groups, body))
        self.add([*figure.contents, *figure.names[len(own) :]], groups)

    def _pin(self, body: _Element, id_: str, point: Point) -> _Element:
        """An unseen dot that moves with a shape, since a bound end always slides out to the outline."""
        group = f"{body['id']}-group"
        members = [body, *filter(None, [self._names.get(body["id"])])]
        for member in members:
            member["groupIds"] = list(dict.fromkeys([group, *member["groupIds"]]))
        box = point[0] - 1, point[1] - 1, point[0] + 1, point[1] + 1
        pin = _element(id_, "ellipse", box, body["groupIds"], _part_of(body["id"], box))
        self._pins[members[-1]["id"]].append(pin)
        return pin

    def _binding(self, line: Connector, at: int) -> dict[str, object] | None:
        if not line.ends:
            return None
        target, tip, bend = self._by_id[line.ends[at].id], line.path[at], line.path[-2 if at else 1]
        outline, point = _outline(target), shapely.Point(tip)
        gap, focus = max(1, round(outline.distance(point), 1)), _focus(target, bend, tip)
        is_irregular = isinstance(end := line.ends[at], Blob) and end.shape not in _TYPES
        if (line.is_leader and at) or (is_irregular and outline.buffer(-_DEEP).contains(point)):
            target, gap, focus = self._pin(target, f"{line.id}-{'end' if at else 'start'}", tip), 0, 0
        if (entry := {"id": line.id, "type": "arrow"}) not in target["boundElements"][-1:]:
            target["boundElements"].append(entry)
        return {"elementId": target["id"], "focus": focus, "gap": gap}

    def _connector(self, line: Connector, groups: list[str]) -> None:
        line, label = with_label_midway(line)
        start, end = ("triangle" if has_head else None for has_head in line.heads)
        if line.marks:
            start, end = (_MARKS[mark.marker] for mark in line.marks)
        arrow = _line(
            line.id, "arrow", line.path, groups, line.note, strokeColor=line.arrow.color,
            strokeWidth=min(line.arrow.width, _WIDEST_LINE), strokeStyle="dashed" if line.arrow.dashed else "solid",
            roundness=_CURVED if line.is_curved else None, startArrowhead=start, endArrowhead=end,
            startBinding=self._binding(line, 0), endBinding=self._binding(line, -1),
        )  # fmt: skip
        self._put(arrow)
        if label:
            self._put(_text(label, groups, arrow))
        for at, mark in enumerate(line.marks or ()):
            if mark.multiplicity or mark.is_optional:  # no crow's foot of Excalidraw's has a ring
                number = beside_end(line.id, line.path, at, multiplicity(mark), self._font_size, self._paper)
                self._put(_text(number, groups))


def render(graph: ParseGraph, jpeg: bytes | None) -> str:
    scene = Scene(graph, jpeg)
    drawing = _Drawing(scene.usual_size, graph.canvas.color)
    drawing.add(scene.items, [])
    return as_json(
        {
            "type": "excalidraw",
            "version": 2,
            "source": "undiagram",
            "elements": drawing.elements(),
            "appState": {"viewBackgroundColor": graph.canvas.color},
            "files": drawing.files,
        }
    )
