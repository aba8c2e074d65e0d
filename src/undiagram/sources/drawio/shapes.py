"""What a cell's style looks like. draw.io's thousands of icons are all pictures."""

import math

import shapely

from undiagram.diagram.constituents import Shape
from undiagram.diagram.fields import Point
from undiagram.sources.drawio.cells import Cell

_NAMES: dict[Shape, str] = {
    "rectangle": "rect rectangle label text swimlane group process partialRectangle table tableRow note note2 card "
    "folder umlFrame umlLifeline ext internalStorage component module plain-blue plain-green plain-orange "
    "plain-purple plain-red plain-yellow plain-gray predefined_process",
    "rounded": "terminator",
    "ellipse": "ellipse doubleEllipse orEllipse sumEllipse startState endState waypoint start_1 start_2 "
    "on-page_reference",
    "diamond": "rhombus decision",
    "parallelogram": "parallelogram data",
    "hexagon": "hexagon preparation",
    "cylinder": "cylinder cylinder2 cylinder3 datastore database",
    "document": "document document2 multi-document",
}
_SHAPES = {name: shape for shape, names in _NAMES.items() for name in names.split()}
_PICTURES = ("image", "icon", "umlActor", "actor")
_CIRCLE = [(0.5 + math.cos(step * math.tau / 24) / 2, 0.5 + math.sin(step * math.tau / 24) / 2) for step in range(24)]


def shape_of(cell: Cell) -> Shape:
    name = cell.style.get("shape", "rectangle").removeprefix("mxgraph.flowchart.")
    if (shape := _SHAPES.get(name)) == "rectangle" and cell.setting("rounded"):
        return "rounded"
    is_icon = name.startswith("mxgraph.") and not name.startswith(("mxgraph.basic.", "mxgraph.arrows"))
    return shape or ("picture" if is_icon or name in _PICTURES else "other")


def is_drawn(cell: Cell) -> bool:
    """A text or a group has no border and no fill, unless it is given one."""
    if cell.style.get("shape") == "image":
        return True
    unset = "none" if cell.style.keys() & {"text", "group", "edgeLabel"} else "default"
    return any(cell.style.get(paint, unset) != "none" for paint in ("strokeColor", "fillColor"))


def _slant(cell: Cell, share: float) -> float:
    return min(1, cell.setting("size", 20) / max(1, cell.size[0]) if cell.setting("fixedSize") else share)


def outline(cell: Cell) -> list[Point]:
    shares: list[Point] = [(0, 0), (1, 0), (1, 1), (0, 1)]
    match shape_of(cell):
        case "ellipse":
            shares = _CIRCLE
        case "diamond":
            shares = [(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)]
        case "parallelogram":
            side = _slant(cell, cell.setting("size", 0.2))
            shares = [(side, 0), (1, 0), (1 - side, 1), (0, 1)]
        case "hexagon":
            side = _slant(cell, cell.setting("size", 0.25))
            shares = [(side, 0), (1 - side, 0), (1, 0.5), (1 - side, 1), (side, 1), (0, 0.5)]
        case "other" if cell.style.get("shape") == "triangle":
            shares = [(0, 0), (1, 0.5), (0, 1)]
    return [cell.at(*share) for share in shares]


def on_outline(cell: Cell, inside: Point, outside: Point) -> Point:
    """Where the way from one point towards the other leaves the shape."""
    if not (length := math.dist(inside, outside)):
        return inside
    stretch = max(1, sum(cell.size) / length)
    far = [start + (stop - start) * stretch for start, stop in zip(inside, outside, strict=True)]
    crossings = shapely.LineString([inside, far]).intersection(shapely.LinearRing(outline(cell)))
    points = [(x, y) for x, y in shapely.get_coordinates(crossings).tolist()]
    return min(points, key=lambda point: math.dist(point, outside), default=inside)
