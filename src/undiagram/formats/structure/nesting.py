"""Nodes as lines of text, indented inside their groups."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from undiagram.diagram.constituents import Blob
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.view import Group, Node

INDENT = "    "


def as_node(group: Group) -> Node:
    """For a language that has no empty groups."""
    return Node(
        id=group.id, label=group.label, box=group.box, shape="rectangle", color=None, group=group.parent, part_of=None
    )


def rounded_groups(graph: ParseGraph) -> set[str]:
    """In a process these are no pools or lanes, whose corners are square."""
    return {c.id for c in graph.constituents if isinstance(c, Blob) and c.is_container and c.shape == "rounded"}


def from_top_left(groups: Iterable[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: group.box[0] + group.box[1])


def nested_lines(
    graph: ParseGraph,
    node_lines: Callable[[Node], Iterable[str]],
    group_lines: Callable[[Group, list[str]], Iterable[str]],
) -> list[str]:
    """``group_lines`` gets the lines of a group's contents, indented."""
    nodes, groups = defaultdict(list), defaultdict(list)
    group_ids = {group.id for group in graph.groups}
    for node in graph.nodes:
        if node.id not in group_ids:
            nodes[node.group].append(node)
    for group in from_top_left(graph.groups):
        groups[group.parent].append(group)

    def inside(parent: str | None) -> Iterator[str]:
        for node in nodes[parent]:
            yield from node_lines(node)
        for group in groups[parent]:
            yield from group_lines(group, [INDENT + line for line in inside(group.id)])

    return list(inside(None))
