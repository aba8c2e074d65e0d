"""The parse drawn over the picture. Hovering over a mark shows what was read."""

import base64
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from undiagram import geometry
from undiagram.diagram.constituents import Arrow, Blob, Text
from undiagram.diagram.fields import Box, Point
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import LinkEnd, RelationshipKind
from undiagram.errors import one_line
from undiagram.formats.scene.lettering import LINE_HEIGHT, Lettering, fitting_size, ink_on, lettered
from undiagram.formats.scene.multiplicities import beside_end
from undiagram.formats.structure.links import from_first

_BLOB, _CONTAINER, _TEXT, _LINK, _POINTER, _LOOSE = "#0072b2", "#8e44ad", "#009e73", "#d55e00", "#b8860b", "#888888"
_WARNING = "#e6001a"
# Each points right, with its tip at the origin, in widths of the line.
_MARKERS = {
    "arrow": "M-4,-2 L0,0 L-4,2", "triangle": "M-5,-3 L0,0 L-5,3 z", "diamond": "M-7,0 L-3.5,-2 L0,0 L-3.5,2 z",
    "one": "M-3,-3 V3", "many": "M0,-3 L-5,0 L0,3", "other": "M-4,-2 H0 V2 H-4 z",
}  # fmt: skip
_RING = " M-6,0 a1.5,1.5 0 1 0 -3,0 a1.5,1.5 0 1 0 3,0 z"


def corners(box: Box) -> list[Point]:
    return [(box[0], box[1]), (box[2], box[1]), (box[2], box[3]), (box[0], box[3])]


def middle(box: Box) -> Point:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def mark(parent: Element, tag: str, points: Iterable[Point], colour: str, hint: str) -> Element:
    drawn = SubElement(parent, tag, points=" ".join(f"{x:g},{y:g}" for x, y in points), stroke=colour)
    SubElement(drawn, "title").text = one_line(hint)
    return drawn


def _draw_objects(marks: Element, graph: ParseGraph) -> None:
    boxes = {c.id: c.box for c in graph.constituents if isinstance(c, Blob | Text)}
    labels = {group.id: group.label for group in graph.groups} | {node.id: node.label for node in graph.nodes}
    roles = {relationship.origin: f" ({relationship.kind})" for relationship in graph.relationships}
    roles |= {c.id: " (row)" for c in graph.constituents if isinstance(c, Text) and c.is_row}
    for c in graph.constituents:
        if isinstance(c, Blob):
            drawn = mark(
                marks,
                "polygon",
                c.polygon,
                _CONTAINER if c.is_container else _BLOB,
                f"{c.id} {c.shape}: {labels.get(c.id, '')}",
            )
            drawn.set("pointer-events", "stroke" if c.is_container else "all")
    for c in graph.constituents:
        if isinstance(c, Text):
            mark(marks, "polygon", corners(c.box), _TEXT, f"{c.id}{roles.get(c.id, '')}: {c.text}").set(
                "pointer-events", "all"
            )
    for label in graph.relationships:
        if label.kind is RelationshipKind.LABEL and label.destination:
            (x, y), blob = middle(boxes[label.origin]), boxes[label.destination]
            if not (blob[0] <= x <= blob[2] and blob[1] <= y <= blob[3]):
                mark(marks, "polyline", [(x, y), middle(blob)], _TEXT, f"{label.origin} names {label.destination}")


def _marker(svg: Element, end: LinkEnd, defined: set[str]) -> str:
    """Its address, once it is defined."""
    if (id_ := end.marker + "-optional" * end.is_optional) not in defined:
        defined.add(id_)
        marker = SubElement(svg, "marker", id=id_, orient="auto-start-reverse", overflow="visible")
        outline = _MARKERS[end.marker.removeprefix("filled-")] + _RING * end.is_optional
        fill = _LINK if end.marker == "filled-diamond" else "#ffffff" if outline.endswith("z") else "none"
        SubElement(marker, "path", {"stroke-width": "0.7"}, d=outline, fill=fill, stroke=_LINK)
    return f"url(#{id_})"


def _end_in_words(end: LinkEnd) -> str:
    words = "optional " * end.is_optional + end.marker, end.multiplicity, end.row and f"on {end.row}"
    return " ".join(filter(None, words))


def _draw_arrows(svg: Element, marks: Element, graph: ParseGraph, pen_width: float) -> None:
    boxes: dict[str | None, Box] = {c.id: c.box for c in graph.constituents if isinstance(c, Blob | Text)}
    numbers, defined = [], set[str]()
    names = {node.id: node.label or node.id for node in graph.nodes}
    uses = {relationship.connector: relationship for relationship in graph.relationships if relationship.connector}
    heads: dict[str, int] = {}
    for relationship in graph.relationships:
        heads[relationship.origin] = heads.get(relationship.origin, 0) + (relationship.kind is RelationshipKind.HEAD)
    for arrow in graph.constituents:
        if isinstance(arrow, Arrow):
            colour, hint = _LOOSE, f"{arrow.id}: joins nothing"
            if use := uses.get(arrow.id):
                colour = _LINK if use.kind is RelationshipKind.LINK else _POINTER
                origin, destination = (names.get(str(end), end) for end in (use.origin, use.destination))
                hint = f"{arrow.id}: {origin} to {destination} ({use.confidence:.2f})"
            path, ends = arrow.path, use.ends if use else None
            if use and ends:
                path = tuple(from_first(path, boxes[use.origin], boxes[use.destination]))
                hint += f", from {' to '.join(map(_end_in_words, ends))}"
            drawn = mark(marks, "polyline", path, colour, hint)
            drawn.set("stroke-width", f"{1.5 * pen_width:g}")
            for place in ("marker-end", "marker-start")[: 0 if ends else heads.get(arrow.id, 0)]:
                drawn.set(place, f"url(#head-{colour[1:]})")
            for side, end in enumerate(ends or ()):
                if end.marker != "none":
                    drawn.set(("marker-start", "marker-end")[side], _marker(svg, end, defined))
                if end.multiplicity:
                    numbers.append(beside_end(arrow.id, path, side, end.multiplicity, round(8 * pen_width), _LINK))
    if numbers:
        _write(svg, numbers, _LINK)


def _draw_warnings(marks: Element, graph: ParseGraph, pen_width: float) -> None:
    for warning in graph.warnings:
        outline = corners(geometry.grown(warning.box, 2 * pen_width))
        drawn = mark(marks, "polygon", outline, _WARNING, f"Warning: {warning.message} ({warning.code})")
        drawn.attrib |= {"stroke-width": f"{2 * pen_width:g}", "stroke-dasharray": f"{4 * pen_width:g}"}


def _write(svg: Element, texts: Iterable[Lettering], colour: str) -> None:
    style = {"font-family": "Helvetica, Arial, sans-serif", "text-anchor": "middle", "pointer-events": "none"}
    words = SubElement(svg, "g", style, fill=colour)
    for text in texts:
        for number, line in enumerate(text.lines):
            y = text.box[1] + text.size * (LINE_HEIGHT * number + 0.9)
            SubElement(words, "text", {"font-size": str(text.size)}, x=f"{text.centre[0]:g}", y=f"{y:g}").text = line


def write_texts(svg: Element, graph: ParseGraph) -> None:
    """Without a picture, nothing else shows them."""
    paper, texts = graph.canvas.color, (c for c in graph.constituents if isinstance(c, Text))
    _write(svg, (lettered(text, fitting_size(text), paper) for text in texts), ink_on(paper))


def blank_page(graph: ParseGraph, jpeg: bytes | None, opacity: float) -> tuple[Element, float]:
    """The picture to draw on, and the width of pen that suits it."""
    width, height = str(graph.canvas.width), str(graph.canvas.height)
    svg = Element(
        "svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}", width=width, height=height
    )
    SubElement(svg, "title").text = one_line(graph.title) or "Parsed diagram"
    SubElement(svg, "rect", width=width, height=height, fill=graph.canvas.color)
    if jpeg:
        address = f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
        SubElement(
            svg, "image", width=width, height=height, preserveAspectRatio="none", opacity=f"{opacity:g}", href=address
        )
    return svg, round(max(1, graph.canvas.width / 450, graph.canvas.height / 450), 1)


def define_head(svg: Element, colour: str) -> None:
    shape = {"markerWidth": "4", "markerHeight": "4", "refX": "3.2", "refY": "2", "orient": "auto-start-reverse"}
    marker = SubElement(svg, "marker", {"id": f"head-{colour[1:]}"} | shape)
    SubElement(marker, "path", d="M0,0 L4,2 L0,4 z", fill=colour)


def as_text(svg: Element) -> str:
    indent(svg)
    return tostring(svg, encoding="unicode") + "\n"


def render(graph: ParseGraph, jpeg: bytes | None) -> str:
    svg, pen_width = blank_page(graph, jpeg, opacity=0.6)
    for colour in (_LINK, _POINTER, _LOOSE):
        define_head(svg, colour)
    marks = SubElement(svg, "g", {"fill": "none", "stroke-width": f"{pen_width:g}", "stroke-linejoin": "round"})
    _draw_objects(marks, graph)
    _draw_arrows(svg, marks, graph, pen_width)
    _draw_warnings(marks, graph, pen_width)
    if not jpeg:
        write_texts(svg, graph)
    return as_text(svg)
