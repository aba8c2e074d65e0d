"""PlantUML's classes and entities, and its plain shapes for every other kind."""

import re
from collections.abc import Iterator

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.view import Group, Node
from undiagram.errors import one_line
from undiagram.formats.plantuml.escaping import escaped, on_line, quoted
from undiagram.formats.structure.classes import marks_of, relation, rows_in_words
from undiagram.formats.structure.links import as_placed, crows_feet, direction_of, links_of
from undiagram.formats.structure.nesting import INDENT, as_node, nested_lines
from undiagram.formats.structure.paint import light_fills_of, line_colours_of

_ELEMENTS = {"rounded": "storage", "ellipse": "usecase", "cylinder": "database", "document": "file"}


def _row(row: str) -> str:
    row = one_line(row).strip()
    visibility = row[:1] if re.match(r"[#~] ?\w", row) else ""
    return visibility + escaped(row.removeprefix(visibility), r"[{}]|\[(?=\[)")


class _Boxes:
    def __init__(self, graph: ParseGraph) -> None:
        self._fills, self._kind = light_fills_of(graph), graph.kind

    def _fill(self, id_: str) -> str:
        return f" {self._fills[id_]}" if id_ in self._fills else ""

    def node(self, node: Node) -> list[str]:
        if self._kind in ("class", "er"):
            name = re.sub('>"$', '> "', quoted(node.label))  # or a last escape would be taken for type arguments
            heading = f"{'class' if self._kind == 'class' else 'entity'} {name} as {node.id}"
            return [f"{heading}{self._fill(node.id)} {{", *(INDENT + _row(row) for row in node.rows), "}"]
        words = "\\n".join(map(escaped, (node.label, *node.rows))) or " "
        stereotype = " <<decision>>" * (node.shape == "diamond")  # no diamond of PlantUML's holds a name
        return [f'{_ELEMENTS.get(node.shape, "rectangle")} "{words}" as {node.id}{stereotype}{self._fill(node.id)}']

    def group(self, group: Group, inside: list[str]) -> list[str]:
        if not inside:
            return self.node(as_node(group))
        keyword = "package" if self._kind in ("class", "er") else "rectangle"
        return [f"{keyword} {quoted(group.label)} as {group.id}{self._fill(group.id)} {{", *inside, "}"]


def lines(graph: ParseGraph) -> Iterator[str]:
    is_schema, direction, colours = graph.kind in ("class", "er"), direction_of(graph), line_colours_of(graph)
    if direction in ("LR", "RL"):
        yield "left to right direction"
    if is_schema:
        yield from ("hide circle", "hide empty members", "skinparam classAttributeIconSize 0")
    boxes = _Boxes(graph)
    yield from nested_lines(graph, boxes.node, boxes.group)
    for link in as_placed(graph) if is_schema or direction in ("BT", "RL") else links_of(graph):
        feet = crows_feet(link, "") if is_schema else ("", "")
        left, right = (foot or mark for foot, mark in zip(feet, marks_of(link), strict=True))
        stroke, colour = "." if link.edge.dashed else "-", colours.get(link.arrow.id)
        line = f"{left}{stroke}{f'[{colour}]' if colour else ''}{stroke}{right}"
        if rows := rows_in_words(link, quoted):
            yield f"' {rows}"
        numbers = [end.multiplicity and quoted(end.multiplicity) for end in link.ends]
        yield relation(link, line, numbers, on_line(link.edge.label))
