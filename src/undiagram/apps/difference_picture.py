"""Two diagrams drawn as one, with their differences in colour and in words."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, SubElement

from undiagram.diagram.constituents import Arrow, Blob, Text
from undiagram.diagram.fields import Point
from undiagram.diagram.relationships import RelationshipKind
from undiagram.formats import svg
from undiagram.search.comparison import Alignment, Link, NumberedLink
from undiagram.search.spellings import spelling
from undiagram.sources.stated.assembly import laid_out
from undiagram.sources.stated.graph import StatedGraph, StatedLink, StatedNode

_SAME, _MISSING, _EXTRA, _CHANGED = "#777777", "#d55e00", "#009e73", "#0072b2"


def _changes_inside(found: Alignment, number: int) -> list[str]:
    missing, extra = found.rows.get(number, ((), ()))
    lanes = [" → ".join(lane or "(no lane)" for lane in found.lanes[number])] if number in found.lanes else []
    return [*(f"missing: {row}" for row in missing), *(f"extra: {row}" for row in extra), *lanes]


def _nodes(found: Alignment) -> Iterator[tuple[int, StatedNode]]:
    for number, node in enumerate(found.first.nodes):
        rows = _changes_inside(found, number)
        if number not in found.nodes:
            yield number, StatedNode(label=f"missing: {node.name}", color=_MISSING)
        elif spelling(other := found.second.nodes[found.nodes[number]].name) != spelling(node.name):
            yield number, StatedNode(label=f"{node.name} → {other}", rows=rows, color=_CHANGED)
        else:
            yield number, StatedNode(label=node.name, rows=rows, color=_CHANGED if rows else _SAME)
    for number, node in zip(found.numbers, found.second.nodes, strict=True):
        if number < 0:
            yield number, StatedNode(label=f"extra: {node.name}", color=_EXTRA)


def _ends(link: Link, is_turned: bool = False) -> str:
    ends = [link.source_end or "none", link.target_end or ("arrow" if link.directed else "none")]
    return "/".join(ends[::-1] if is_turned else ends)


def _links(found: Alignment) -> Iterator[tuple[NumberedLink, str, str]]:
    """Each with its text and its colour. A reversed link is drawn as the second diagram has it."""
    reordered = set(found.reordered)
    yield from ((own, own.link.label, _SAME) for own, _ in found.same if own not in reordered)
    for own, other in found.remarked:
        yield own, f"{_ends(own.link)} → {_ends(other.link, own.ends != other.ends)}", _CHANGED
    for own, other in found.relabelled:
        yield own, f"{own.link.label or '(no label)'} → {other.link.label or '(no label)'}", _CHANGED
    turned = [other for _, other in found.reversed]
    kinds = (
        ("reversed", turned, _CHANGED),
        ("reordered", found.reordered, _CHANGED),
        ("missing", found.missing, _MISSING),
        ("extra", found.extra, _EXTRA),
    )
    for kind, links, colour in kinds:
        yield from ((each, ": ".join(filter(None, (kind, each.link.label))), colour) for each in links)


def render(found: Alignment) -> str:
    """In a layout of its own, since a typed graph has none. Raises a ValueError for one that is too large."""
    nodes = dict(_nodes(found))
    links = [
        StatedLink(
            source=nodes[each.ends[0]], target=nodes[each.ends[1]], heads=(False, each.link.directed),
            label=text, color=colour,
        )
        for each, text, colour in _links(found)
    ]  # fmt: skip
    graph = laid_out(StatedGraph(nodes=list(nodes.values()), links=links))
    page, _ = svg.blank_page(graph, None, opacity=1)
    page[0].text = "The differences between two diagrams"
    for colour in (_SAME, _MISSING, _EXTRA, _CHANGED):
        svg.define_head(page, colour)
    for blob in (c for c in graph.constituents if isinstance(c, Blob)):
        _outline(page, "polygon", blob.polygon, blob.color).attrib |= {"fill": blob.color, "fill-opacity": "0.12"}
    for arrow, link in zip((c for c in graph.constituents if isinstance(c, Arrow)), links, strict=True):
        line = _outline(page, "polyline", arrow.path, arrow.color)
        if link.heads[1]:
            line.set("marker-end", f"url(#head-{arrow.color[1:]})")
    on_lines = {each.origin for each in graph.relationships if each.kind is RelationshipKind.DESCRIPTOR}
    for text in (c for c in graph.constituents if isinstance(c, Text) and c.id in on_lines):
        _outline(page, "polygon", svg.corners(text.box), "none").set("fill", graph.canvas.color)
    svg.write_texts(page, graph)
    return svg.as_text(page)


def _outline(page: Element, tag: str, points: Iterable[Point], colour: str) -> Element:
    style = {"stroke": colour, "fill": "none", "stroke-width": "1.5" if colour == _SAME else "2.5"}
    dashes = {"stroke-dasharray": "6 4"} if colour == _MISSING else {}
    return SubElement(page, tag, style | dashes, points=" ".join(f"{x:g},{y:g}" for x, y in points))
