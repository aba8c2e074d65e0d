"""What a kind changes in a graph without its drawing, which is all that it can do where a source states the graph."""

from collections.abc import Callable
from dataclasses import replace

from undiagram.diagram.kind import Kind
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.kinds import none
from undiagram.kinds.tree.roots import parents_first

_REVISIONS: dict[Kind, Callable[[ParseGraph], ParseGraph]] = {"none": none.without_links, "tree": parents_first}


def as_kind(graph: ParseGraph, kind: Kind) -> ParseGraph:
    graph = _REVISIONS[kind](graph) if kind in _REVISIONS else graph
    return graph if graph.kind == kind else replace(graph, kind=kind)
