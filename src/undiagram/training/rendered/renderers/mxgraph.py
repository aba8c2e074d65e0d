"""mxGraph, the library under draw.io. Seeded icons stand in for the stencils and bitmaps that it lacks."""

import re
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, tostring

from undiagram import geometry
from undiagram.diagram.relationships import Marker
from undiagram.geometry import Box
from undiagram.sources.markup import read_xml
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.rendered import grammar, words
from undiagram.training.rendered.grammar import Graph
from undiagram.training.rendered.parts import Dropped, Part, Tagged
from undiagram.training.rendered.placing import place
from undiagram.training.rendered.renderers.renderer import Renderer
from undiagram.training.rendered.tools import Tools

_SHAPES = {
    "rounded": "rounded=1",
    "ellipse": "ellipse",
    "diamond": "rhombus",
    "cylinder": "shape=cylinder",
    "hexagon": "shape=hexagon",
}
_UNDRAWN = re.compile(
    r"shape=(uml(Lifeline|Frame)|table|partialRectangle|flexArrow|link|arrow|waypoint|curlyBracket)|Arrow=ER"
)
_ICON = re.compile(r"(^|shape=)image;|shape=(stencil|umlActor|mxgraph\.(?!flowchart|basic|\w+\.group))")
_HEADS: dict[str, Marker] = {
    "none": "none",
    "classic": "arrow",
    "open": "arrow",
    "block": "arrow",
    "diamond": "filled-diamond",
}
_HOLLOW: dict[str, Marker] = {"block": "triangle", "diamond": "diamond"}


def _icon(rng: RandomGenerator) -> str:
    """The style of a tile with a few signs on it."""
    tile, signs = words.colour(rng, 0.45, 0.8), ""
    for _ in range(rng.randint(2, 5)):
        x, y, side = rng.randint(6, 20), rng.randint(6, 20), rng.randint(5, 14)
        signs += rng.choice((
            f'<rect x="{x}" y="{y}" width="{side}" height="{rng.randint(4, 14)}"/>',
            f'<circle cx="{x + 7}" cy="{y + 7}" r="{side / 2}"/>', f'<path d="M{x} {y}l{side} 7l-{side} 7"/>',
        ))  # fmt: skip
    ground, pen = (tile, "#ffffff") if rng.chance(0.7) else ("#ffffff", tile)
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 40" preserveAspectRatio="none" fill="none">'
        f'<rect x="1" y="1" width="38" height="38" rx="{rng.choice((0, 0, 6, 19))}" fill="{ground}" stroke="{tile}" '
        f'stroke-width="2"/><g stroke="{pen}" stroke-width="1.6">{signs}</g></svg>'
    )
    return f"shape=image;imageAspect=0;image=data:image/svg+xml,{quote(svg, safe='')}"


def _write(rng: RandomGenerator, graph: Graph) -> str:
    placed, look = place(rng, graph), words.Look.of(rng)
    root = SubElement(model := Element("mxGraphModel", background=look.background), "root")
    root.extend([Element("mxCell", id="0"), Element("mxCell", id="1", parent="0")])
    pen = f"strokeColor={look.ink};strokeWidth={look.width};fontColor={look.ink};fontSize=14"

    def vertex(key: str, label: str, style: str, box: Box) -> None:
        cell = SubElement(root, "mxCell", {"parent": "1"}, id=key, value=label, style=style, vertex="1")
        frame = zip(("x", "y", "width", "height"), (*box[:2], *geometry.size(box)), strict=True)
        SubElement(cell, "mxGeometry", {name: str(value) for name, value in frame} | {"as": "geometry"})

    has_icons, shift = rng.chance(0.6 if graph.containers else 0.1), rng.choice((0, 10))
    for node in graph.containers:
        x, y, _, _ = box = placed.boxes[node]
        style = f"{pen};fillColor={look.panel};dashed={rng.randint(0, 1)};verticalAlign=top;align=left;spacingLeft=26"
        vertex(node.key, node.label, style, box)
        if has_icons:
            vertex(f"{node.key}-icon", "", "shape=image;", (x - shift, y - shift, x - shift + 22, y - shift + 22))
    icons = {node for node in graph.nodes if has_icons and rng.chance(0.6)}
    for node in graph.nodes:
        box, style = placed.boxes[node], f"{_SHAPES.get(node.shape, 'rounded=0')};{pen};fontColor={look.lettering}"
        if node in icons:
            caption = f"verticalLabelPosition=bottom;verticalAlign=top;labelBackgroundColor={look.panel};fontSize=12"
            box = geometry.around(*geometry.centre(box), *[min(44, *geometry.size(box))] * 2)
            vertex(node.key, node.label.replace("\n", " "), f"shape=image;{pen};{caption}", box)
        else:
            vertex(node.key, node.label, f"{style};fillColor={rng.choice(look.fills)}", box)
    head, corners = rng.choice(("classic", "classic", "block", "open")), f"rounded={int(rng.chance(0.4))}"
    for number, (edge, route) in enumerate(placed.routes):
        start, end = (head if marker == "arrow" else "none" for marker in edge.markers)
        style = f"{pen};fontSize=12;{corners};startArrow={start};endArrow={end};dashed={int(edge.dashed)}"
        style += f";labelBackgroundColor={look.background}"
        cell = SubElement(root, "mxCell", {"parent": "1"}, id=f"e{number}", value=edge.label, style=style, edge="1")
        cell.attrib |= {"source": edge.source.key, "target": edge.target.key}
        along = 1 - geometry.length(route[-2:]) / geometry.length(route)  # the middle of its last leg, from -1 to 1
        way = SubElement(SubElement(cell, "mxGeometry", {"x": str(along), "relative": "1", "as": "geometry"}), "Array")
        way.set("as", "points")
        way.extend([Element("mxPoint", x=str(x), y=str(y)) for x, y in route[1:-1]])
    return tostring(model, encoding="unicode")


def _marker(style: dict[str, str], side: str, usual: str) -> Marker:
    name = style.get(f"{side}Arrow", usual).removesuffix("Thin")
    return (_HOLLOW.get(name) if style.get(f"{side}Fill") == "0" else None) or _HEADS.get(name, "other")


def _cells(rng: RandomGenerator, model: Element) -> dict[str, Element]:
    """Each is changed to what plain mxGraph can draw."""
    for holder in model.iter("root"):
        for number, wrapper in enumerate(holder):
            if (cell := wrapper.find("mxCell")) is not None:
                cell.attrib |= {"id": wrapper.get("id", ""), "value": wrapper.get("label", "")}
                holder[number] = cell
    for cell in model.iter("mxCell"):
        style = re.sub(r"\w+Color=(default|inherit|light-dark[^;]*)|(shadow|sketch)=1", "", cell.get("style", ""))
        if _UNDRAWN.search(style):
            raise Dropped("it has shapes that only draw.io can draw")
        has_room = not cell.get("value") or re.search(r"[lL]abelPosition=(bottom|top|left|right)", style)
        if _ICON.search(style) and has_room:
            style += ";" + _icon(rng)
        else:
            style = re.sub(r"(^|shape=)image;", "", style)
        cell.set("style", style.replace("shape=cylinder3", "shape=cylinder").strip(";"))
    return {cell.get("id", ""): cell for cell in model.iter("mxCell")}


def _draw(rng: RandomGenerator, source: str, tools: Tools) -> Tagged:
    cells = _cells(rng, model := read_xml(source))
    svg = tools.in_browser("mxgraph", source=tostring(model, encoding="unicode"), font=words.Look.of(rng).font)
    tagged = Tagged(svg, None)
    tagged.svg.set("style", f"background-color: {model.get('background', '#ffffff')}")
    tagged.is_freehand, parts = True, dict[str, Part]()

    def owner(key: str) -> str:
        """A label belongs to its line, and a row to its list."""
        parent = cells.get(cells[key].get("parent", "")) if key in cells else None
        is_row = key in cells and re.match("text|line", cells[key].get("style", ""))
        is_held = parent is not None and (parent.get("edge") or (is_row and "stackLayout" in parent.get("style", "")))
        return cells[key].get("parent", "") if is_held and not cells[key].get("edge") else key

    for group in tagged.svg.iterfind("*[@data-cell]"):
        if (cell := cells.get(key := owner(group.get("data-cell", "")))) is None:
            continue
        if key not in parts and cell.get("edge"):
            style = dict(entry.partition("=")[::2] for entry in cell.get("style", "").split(";"))
            start, end = cell.get("source"), cell.get("target")
            ends = (owner(start), owner(end)) if start and end else None
            parts[key] = Part(
                "link", ends=ends, markers=(_marker(style, "start", "none"), _marker(style, "end", "classic"))
            )
        tagged.tag(parts.setdefault(key, Part("node", key)), group)
    return tagged


MXGRAPH = Renderer(("mxgraph",), (grammar.flow, _write), _draw, "drawio")
