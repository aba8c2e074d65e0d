"""Mermaid's class and entity-relationship diagrams."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import LinkEnd
from undiagram.diagram.view import Group, Node
from undiagram.errors import one_line
from undiagram.formats.mermaid.escaping import after_colon, in_class, label, quoted
from undiagram.formats.mermaid.flowchart import fill_style
from undiagram.formats.structure.classes import marks_of, relation, rows_in_words
from undiagram.formats.structure.links import Link, as_placed, crows_feet, direction_of, multiplicity
from undiagram.formats.structure.nesting import INDENT, as_node, nested_lines
from undiagram.formats.structure.paint import fills_of

_METHOD = re.compile(r"([^()]*\w ?\(.*\))(?: ?: ?| (?=\w)|$)([^()]*)")
_STEREOTYPE = re.compile(r"(?:<<|«)(\w+)(?:>>|»)")
_IN_BODY = r"[{}]|[$*]$|^\[(?=\*)"  # a last $ or * means static or abstract
_KEY = re.compile(r"(?:[PFU]K\d?,?)+")  # draw.io numbers its foreign keys
_WORD = re.compile(r"(?!(?i:[PFU]K)\b)[A-Za-z_\u00c0-\ufaff][-\w\[\]()]*")
_NUMBER = re.compile(r"(?:(\d+) ?(?:\.\.|,) ?)?(\d+|[*nm])", re.I)


def _member(row: str) -> str:
    row = one_line(row).strip()
    if stereotype := _STEREOTYPE.fullmatch(row):
        return f"<<{stereotype[1]}>>"
    visibility = row[:1] if row.startswith(("+", "-", "#", "~")) and not re.match(r"#\w+;", row) else ""
    row = row.removeprefix(visibility)
    if method := _METHOD.fullmatch(row):  # Mermaid writes the colon before its type
        return visibility + in_class(" ".join(filter(None, method.groups())), _IN_BODY)
    return visibility + in_class(row, rf"{_IN_BODY}|\)")


def _with_rows(heading: str, rows: Iterator[str]) -> list[str]:
    body = [INDENT + row for row in rows if row]
    return [f"{heading} {{", *body, "}"] if body else [heading]


def _class(node: Node) -> list[str]:
    return _with_rows(f'class {node.id}["{in_class(node.label) or " "}"]', map(_member, node.rows))


def _attribute(row: str) -> str:
    """Mermaid's columns are type, name, keys and comment. Words keep their order, except in ``name: type``."""
    words = one_line(row).split()
    keys = [key for word in words if _KEY.fullmatch(word) for key in re.findall(".K", word)]
    if not (others := [word for word in words if not _KEY.fullmatch(word)]):
        keys, others = [], words
    if typed := re.fullmatch(r"([^\s:]+) ?: (\S+)(.*)", " ".join(others)):
        others = [typed[2], typed[1], *typed[3].split()]
    columns = [word if _WORD.fullmatch(word) and label(word) == word else f"`{label(word)}`" for word in others[:2]]
    comment = quoted(" ".join(others[2:])) if others[2:] else ""
    return " ".join(filter(None, ["` `" * (len(columns) == 1), *columns, ", ".join(keys), comment]))


def _entity(node: Node) -> list[str]:
    return _with_rows(f"{node.id}[{quoted(node.label, '%')}]", map(_attribute, node.rows))


def _boxes(graph: ParseGraph, box: Callable[[Node], list[str]], opening: str, closing: str) -> Iterator[str]:
    """A line cannot end on a group, so a linked group holds a box with its name."""
    nodes, boxes = {node.id: node for node in graph.nodes}, set()

    def listed(node: Node) -> list[str]:
        boxes.add(node.id)
        return box(node)

    def grouped(group: Group, inside: list[str]) -> list[str]:
        if not inside:
            return listed(nodes.get(group.id) or as_node(group))
        own = [INDENT + line for line in listed(nodes[group.id])] if group.id in nodes else []
        return [opening.format(f"{group.id}_group[{quoted(group.label, '%')}]"), *own, *inside, closing]

    if direction_of(graph) in ("LR", "RL"):
        yield "direction LR"
    yield from nested_lines(graph, listed, grouped)
    yield from (f"style {id_} {fill_style(fill)}" for id_, fill in fills_of(graph).items() if id_ in boxes)


def _comments(*sentences: str) -> Iterator[str]:
    return (f"%% {sentence}" for sentence in sentences if sentence)


def class_lines(graph: ParseGraph) -> Iterator[str]:
    yield "classDiagram"
    yield from _boxes(graph, _class, "namespace {} {{", "}")
    for link in as_placed(graph):
        numbers = [each and quoted(each) for each in map(multiplicity, link.ends)]
        line = (".." if link.edge.dashed else "--").join(marks_of(link))
        yield from _comments(rows_in_words(link, quoted))
        yield relation(link, line, numbers, after_colon(link.edge.label))


def _with_foot(end: LinkEnd) -> LinkEnd:
    """A written multiplicity as the nearest crow's foot."""
    if end.marker in ("one", "many") or not (number := _NUMBER.fullmatch(end.multiplicity.strip("()"))):
        return end
    least, most = number.groups()
    is_optional = least == "0" or (not least and not most.isdigit())
    return replace(end, marker="one" if most == "1" else "many", is_optional=is_optional)


def _undrawn(link: Link) -> Iterator[str]:
    """Mermaid needs a cardinality at each end, and has no place for anything else."""
    for id_, end in zip((link.edge.source, link.edge.target), link.ends, strict=True):
        if end.multiplicity:
            yield f"The next line has {quoted(end.multiplicity)} at {id_}."
        if end.marker not in ("one", "many"):
            yield f"The next line shows no cardinality at {id_}; its marker there is {end.marker}."


def entity_lines(graph: ParseGraph) -> Iterator[str]:
    yield "erDiagram"
    yield from _boxes(graph, _entity, "subgraph {}", "end")
    for link in as_placed(graph):
        link = replace(link, ends=(_with_foot(link.ends[0]), _with_foot(link.ends[1])))
        line = (".." if link.edge.dashed else "--").join(crows_feet(link, "||"))
        yield from _comments(rows_in_words(link, quoted), *_undrawn(link))
        yield relation(link, line, ["", ""], f'"{label(link.edge.label)}"')
