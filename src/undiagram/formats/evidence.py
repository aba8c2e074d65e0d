"""The picture with what an answer rests on picked out."""

from collections import defaultdict
from collections.abc import Iterable
from xml.etree.ElementTree import SubElement

from undiagram.diagram.constituents import Arrow, Text
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.view import Edge, Group, Node
from undiagram.errors import one_line
from undiagram.formats import svg
from undiagram.formats.structure.links import links_of

_MARKED, _PLAIN = "#e6007e", "#999999"


def render(graph: ParseGraph, jpeg: bytes | None, evidence: Iterable[Node | Edge | Group | Text]) -> str:
    """A diagram that has no picture is sketched from its parse."""
    page, pen_width = svg.blank_page(graph, jpeg, opacity=0.85)
    names, arrows_of = {node.id: node.label or node.id for node in graph.nodes}, defaultdict(list)
    for link in links_of(graph):
        arrows_of[link.edge].append(link.arrow)
    if not jpeg:
        sketch = SubElement(page, "g", fill="none")
        for c in graph.constituents:
            if isinstance(c, Arrow):
                svg.mark(sketch, "polyline", c.path, _PLAIN, c.id)
            elif isinstance(c, Text):
                (x, y), width, height = svg.middle(c.box), c.box[2] - c.box[0], c.box[3] - c.box[1]
                size = f"{min(height, 1.8 * width / max(1, len(c.text))):.1f}"
                style = {
                    "font-size": size,
                    "font-family": "sans-serif",
                    "text-anchor": "middle",
                    "dominant-baseline": "central",
                }
                SubElement(sketch, "text", style, x=f"{x:g}", y=f"{y:g}", fill="#555555").text = one_line(c.text)
            else:
                svg.mark(sketch, "polygon", svg.corners(c.box), _PLAIN, c.id)
    style = {"id": "evidence", "fill": "none", "stroke-width": f"{2 * pen_width:g}", "stroke-linejoin": "round"}
    marks = SubElement(page, "g", style)
    for each in evidence:
        if isinstance(each, Edge):
            for arrow in arrows_of[each]:
                line = svg.mark(marks, "polyline", arrow.path, _MARKED, f"{names[each.source]} to {names[each.target]}")
                line.attrib |= {
                    "stroke-width": f"{4 * pen_width:g}",
                    "stroke-opacity": "0.55",
                    "stroke-linecap": "round",
                }
        else:
            words = each.text if isinstance(each, Text) else each.label
            box = svg.mark(marks, "polygon", svg.corners(each.box), _MARKED, f"{each.id}: {words}")
            box.attrib |= {"fill": _MARKED, "fill-opacity": "0.12"}
    return svg.as_text(page)
