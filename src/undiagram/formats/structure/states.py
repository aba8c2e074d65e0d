"""A state diagram in the syntax that Mermaid and PlantUML share."""

from collections import defaultdict
from collections.abc import Callable

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.view import Group, Node
from undiagram.formats.structure.nesting import INDENT, as_node, nested_lines


def starts_and_ends(graph: ParseGraph) -> tuple[set[str], set[str]]:
    """The nameless ellipses that have links only out, and only in."""
    dots = {node.id for node in graph.nodes if node.shape == "ellipse" and not node.label and not node.rows}
    sources, targets = {edge.source for edge in graph.edges}, {edge.target for edge in graph.edges}
    return dots & sources - targets, dots & targets - sources


def terminals(graph: ParseGraph) -> set[str]:
    """The starts and ends that can be written as ``[*]``, which is that of the state whose block it stands in."""
    around = {node.id: node.group for node in graph.nodes}
    dots = set.union(*starts_and_ends(graph))
    for edge in graph.edges:
        if around[edge.source] != around[edge.target]:  # naming a state in a block would move it there
            dots -= {end for end in (edge.source, edge.target) if around[end]}
    return dots


def state_lines(graph: ParseGraph, quoted: Callable[[str], str], bare: Callable[[str], str]) -> list[str]:
    """``quoted`` writes a name, and ``bare`` what follows a colon."""
    dots, around = terminals(graph), {node.id: node.group for node in graph.nodes}
    transitions = defaultdict[str | None, list[str]](list)
    for edge in graph.edges:
        source, target = ("[*]" if end in dots else end for end in (edge.source, edge.target))
        block = next((around[end] for end in (edge.source, edge.target) if end in dots), None)
        transitions[block].append(f"{source} --> {target}" + (f" : {bare(edge.label)}" if edge.label else ""))

    def state(node: Node) -> list[str]:
        if node.id in dots:
            return []
        if node.shape == "diamond" and not node.label and not node.rows:
            return [f"state {node.id} <<choice>>"]
        return [f"state {quoted(node.label)} as {node.id}", *(f"{node.id} : {bare(row)}" for row in node.rows if row)]

    def composite(group: Group, inside: list[str]) -> list[str]:
        inside += [INDENT + line for line in transitions[group.id]]
        return [f"state {quoted(group.label)} as {group.id} {{", *inside, "}"] if inside else state(as_node(group))

    return nested_lines(graph, state, composite) + transitions[None]
