"""What several formats need."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.view import Group, Node

_T = TypeVar("_T")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")


def one_line(text: str) -> str:
    """Control characters as spaces: XML cannot hold them, and terminals obey them."""
    return _UNPRINTABLE.sub(" ", text)


def read_json(content: bytes) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"not JSON ({error})") from error


def validated(target: type[_T], document: object) -> _T:
    """Raises a ValueError of one line, about the first fault."""
    try:
        return TypeAdapter(target).validate_python(document)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "diagram"
        raise ValueError(one_line(f"{place}: {first['msg'].removeprefix('Value error, ')}")) from error


def as_json(document: dict[str, object]) -> str:
    """JSON with one record to a line, which keeps it readable and its diffs short."""

    def compact(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    def laid_out(value: object) -> str:
        if value and isinstance(value, list):
            return "[\n  " + ",\n  ".join(map(compact, value)) + "\n ]"
        if value and isinstance(value, dict) and all(isinstance(record, dict) for record in value.values()):
            return (
                "{\n  " + ",\n  ".join(f"{compact(key)}: {compact(record)}" for key, record in value.items()) + "\n }"
            )
        return compact(value)

    return "{\n" + ",\n".join(f" {compact(key)}: {laid_out(value)}" for key, value in document.items()) + "\n}\n"


def origin_in_words(graph: ParseGraph) -> Iterator[str]:
    if graph.origin and graph.origin.page:
        yield f"Found on page {graph.origin.page}."
    if graph.origin and graph.origin.exact:
        yield "Read exactly from its draw.io source."


def nested_lines(
    graph: ParseGraph, node_line: Callable[[Node], str], opening: Callable[[Group], str], closing: str
) -> Iterator[str]:
    """The nodes, indented inside their groups."""
    nodes, groups = defaultdict(list), defaultdict(list)
    group_ids = {group.id for group in graph.groups}
    for node in graph.nodes:
        if node.id not in group_ids:
            nodes[node.group].append(node)
    for group in graph.groups:
        groups[group.parent].append(group)

    def inside(parent: str | None, indent: str) -> Iterator[str]:
        yield from (indent + node_line(node) for node in nodes[parent])
        for group in groups[parent]:
            yield indent + opening(group)
            yield from inside(group.id, indent + "    ")
            yield indent + closing

    return inside(None, "    ")


def runs_sideways(graph: ParseGraph) -> bool:
    """Whether the edges mostly run across the picture rather than down it."""
    boxes = {node.id: node.box for node in graph.nodes}
    across, down = (
        sum(abs(sum(boxes[edge.source][axis::2]) - sum(boxes[edge.target][axis::2])) for edge in graph.edges)
        for axis in (0, 1)
    )
    return across > down
