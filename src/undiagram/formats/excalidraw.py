"""An Excalidraw scene. What must move together is a group, since frames do not nest."""

import hashlib
import math
from collections.abc import Sequence
from typing import Any

import shapely
from shapely.affinity import scale

from undiagram.diagram.constituents import Blob
from undiagram.diagram.fields import Box, Point
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.formats.common import as_json
from undiagram.formats.scene.connectors import Connector
from undiagram.formats.scene.lettering import LINE_HEIGHT, Lettering, ink_on
from undiagram.formats.scene.outlines import size_of, strokes
from undiagram.formats.scene.tree import Figure, Item, Scene

_Element = dict[str, Any]
_TYPES = {"rectangle": "rectangle", "rounded": "rectangle", "ellipse": "ellipse", "diamond": "diamond"}
_NUNITO = 6  # the plain font that Excalidraw brings along, about as wide as Helvetica
_CURVED, _ROUNDED = {"type": 2}, {"type": 3}
_WIDEST_LINE = 6  # heads have one size, and a wider line would swallow them
_LEAST_SHOWN = 40  # pixels of an arrow beside its label: a head and a bit of line
_DEEP = 6  # pixels inside an outline


def _element(id_: str, type_: str, box: Box, groups: list[str], **fields: object) -> _Element:
    width, height = size_of(box)
    place = {"x": box[0], "y": box[1], "width": width, "height": height}
    return {
        "id": id_, "type": type_, **{name: round(value, 1) for name, value in place.items()}, "angle": 0,
        "strokeColor": "transparent", "backgroundColor": "transparent", "fillStyle": "solid", "strokeWidth": 1,
        "strokeStyle": "solid", "roughness": 0, "opacity": 100, "roundness": None, "seed": 1, "version": 1,
        "groupIds": groups, "boundElements": [], **fields,
    }  # fmt: skip


def _line(id_: str, type_: str, path: Sequence[Point], groups: list[str], **fields: object) -> _Element:
    x0, y0 = path[0]
    points = [(round(x - x0, 1), round(y - y0, 1)) for x, y in path]
    bounds = shapely.LineString(path).bounds
    return _element(id_, type_, bounds, groups, x=round(x0, 1), y=round(y0, 1), points=points, **fields)


def _text(label: Lettering, groups: list[str], container: _Element | None = None) -> _Element:
    if container:
        container["boundElements"].append({"id": label.id, "type": "text"})
    return _element(
        label.id, "text", label.box, groups, strokeColor=ink_on(label.ground), text="\n".join(label.lines),
        originalText=label.text, fontSize=label.size, fontFamily=_NUNITO, lineHeight=LINE_HEIGHT,
        textAlign="center", verticalAlign="middle", containerId=container["id"] if container else None,
        autoResize=bool(container) or len(label.lines) == 1,
    )  # fmt: skip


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


def _sits_midway(label: Lettering, path: Sequence[Point]) -> bool:
    """Excalidraw draws an arrow's own label over its middle point, which must not move it far or hide the arrow."""
    middle = shapely.MultiPoint([path[len(path) // 2], path[(len(path) - 1) // 2]]).centroid
    line, (x, y) = shapely.LineString(path), middle.coords[0]
    width, height = size_of(label.box)
    hidden = line.intersection(shapely.box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)).length
    is_near = math.dist((x, y), label.centre) <= max(line.length / 4, width / 2 + height)
    return bool(is_near and line.length - hidden >= _LEAST_SHOWN)


class _Drawing:
    def __init__(self) -> None:
        self.elements: list[_Element] = []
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

    def _put(self, element: _Element, after: _Element | None = None) -> _Element:
        self.elements.insert(self.elements.index(after) + 1 if after else len(self.elements), element)
        self._by_id[element["id"]] = element
        return element

    def _figure(self, figure: Figure, groups: list[str]) -> None:
        blob = figure.blob
        middle = scale(shapely.box(*blob.box), 0.3, 0.3)
        own = [name for name in figure.names[:1] if not figure.png and middle.contains(shapely.Point(name.centre))]
        if figure.contents or figure.names != own or not (figure.png or blob.shape in _TYPES):
            groups = [f"{blob.id}-group", *groups]
        paint: _Element = {"strokeColor": figure.border, "backgroundColor": blob.color}
        if figure.png:
            file = hashlib.sha256(figure.png.encode()).hexdigest()[:40]  # browsers keep files by id across scenes
            self.files[file] = {"id": file, "mimeType": "image/png", "dataURL": f"data:image/png;base64,{figure.png}"}
            body = _element(blob.id, "image", blob.box, groups, fileId=file, status="saved", scale=[1, 1])
        elif blob.shape in _TYPES:
            corners = _ROUNDED if blob.shape == "rounded" else None
            body = _element(blob.id, _TYPES[blob.shape], blob.box, groups, roundness=corners, **paint)
        else:  # nothing binds to a drawn outline, so an unseen box takes its text and arrows
            width, height = size_of(blob.box)
            for number, stroke in enumerate(strokes(blob)):
                path = [(blob.box[0] + x * width, blob.box[1] + y * height) for x, y in stroke]
                self._put(_line(f"{blob.id}-stroke-{number}", "line", path, groups, **paint))
            body = _element(blob.id, "rectangle", blob.box, groups)
        self._put(body)
        for name in own:
            self._put(_text(name, groups, body))
        self.add([*figure.contents, *figure.names[len(own) :]], groups)

    def _pin(self, body: _Element, id_: str, point: Point) -> _Element:
        """An unseen dot that moves with a shape, since a bound end always slides out to the outline."""
        group = f"{body['id']}-group"
        members = [body, *(self._by_id[bound["id"]] for bound in body["boundElements"] if bound["type"] == "text")]
        for member in members:
            member["groupIds"] = list(dict.fromkeys([group, *member["groupIds"]]))
        x, y = point
        return self._put(_element(id_, "ellipse", (x - 1, y - 1, x + 1, y + 1), body["groupIds"]), after=members[-1])

    def _binding(self, line: Connector, at: int) -> dict[str, object] | None:
        if not line.ends:
            return None
        target, tip, bend = self._by_id[line.ends[at].id], line.path[at], line.path[-2 if at else 1]
        outline, point = _outline(target), shapely.Point(tip)
        gap, focus = max(1, round(outline.distance(point), 1)), _focus(target, bend, tip)
        is_irregular = isinstance(end := line.ends[at], Blob) and end.shape not in _TYPES
        if (line.is_leader and at) or (is_irregular and outline.buffer(-_DEEP).contains(point)):
            target, gap, focus = self._pin(target, f"{line.id}-{'end' if at else 'start'}", tip), 0, 0
        if (entry := {"id": line.id, "type": "arrow"}) not in target["boundElements"]:
            target["boundElements"].append(entry)
        return {"elementId": target["id"], "focus": focus, "gap": gap}

    def _connector(self, line: Connector, groups: list[str]) -> None:
        has_own_label = len(line.labels) == 1 and _sits_midway(line.labels[0], line.path)
        if line.labels and not has_own_label:
            groups = [f"{line.id}-group", *groups]
        start, end = ("triangle" if has_head else None for has_head in line.heads)
        arrow = _line(
            line.id, "arrow", line.path, groups, strokeColor=line.arrow.color,
            strokeWidth=min(line.arrow.width, _WIDEST_LINE), strokeStyle="dashed" if line.arrow.dashed else "solid",
            roundness=_CURVED if line.is_curved else None, startArrowhead=start, endArrowhead=end,
            startBinding=self._binding(line, 0), endBinding=self._binding(line, -1),
        )  # fmt: skip
        self._put(arrow)
        for label in line.labels:
            if not has_own_label and line.runs_through(label):
                self._put(_element(f"{label.id}-ground", "rectangle", label.box, groups, backgroundColor=label.ground))
            self._put(_text(label, groups, arrow if has_own_label else None))


def render(graph: ParseGraph, jpeg: bytes | None) -> str:
    drawing = _Drawing()
    drawing.add(Scene(graph, jpeg).items, [])
    return as_json(
        {
            "type": "excalidraw",
            "version": 2,
            "source": "undiagram",
            "elements": drawing.elements,
            "appState": {"viewBackgroundColor": graph.canvas.color},
            "files": drawing.files,
        }
    )
