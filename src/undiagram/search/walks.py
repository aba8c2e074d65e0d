"""Exact queries on one diagram: the links around a node, and the paths between two."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import pairwise, product

import networkx

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.errors import InputError
from undiagram.search.comparison import Link
from undiagram.search.details import end_words
from undiagram.search.spellings import spelling

_END = ("end",)  # no node's id


@dataclass(frozen=True, kw_only=True)
class Step(Link):
    """A link, in the direction in which it was followed. The ids tell apart nodes that share a name."""

    source_id: str
    target_id: str


class Walks:
    def __init__(self, graph: ParseGraph) -> None:
        self._names = names = {node.id: node.label for node in graph.nodes}
        self._network = networkx.MultiDiGraph()
        self._network.add_nodes_from(names)
        for number, edge in enumerate(graph.edges):
            for a, b in [(edge.source, edge.target), (edge.target, edge.source)][: 1 if edge.directed else 2]:
                at_a, at_b = end_words(edge, graph.kind)[:: 1 if a == edge.source else -1]
                step = Step(
                    source=names[a], target=names[b], label=edge.label, directed=edge.directed,
                    source_id=a, target_id=b, source_end=at_a, target_end=at_b,
                )  # fmt: skip
                self._network.add_edge(a, b, number, step=step)

    def _id(self, name: str) -> str:
        """A name comes before an id, since a node may be called B1."""
        named = [id_ for id_, label in self._names.items() if label == name]
        if not named and name in self._names:
            return name
        named = named or [id_ for id_, label in self._names.items() if spelling(label) == spelling(name)]
        if len(named) > 1:
            raise InputError(f"{len(named)} nodes are named {name}; give one of the ids {', '.join(named[:20])}")
        if not named:
            nearest = "; ".join(get_close_matches(name[:200], set(self._names.values()), cutoff=0.4))
            raise InputError(f"no node is named {name[:200]}" + f"; the nearest are: {nearest}" * bool(nearest))
        return named[0]

    def around(self, name: str, steps: int, backwards: bool) -> list[Step]:
        """Each link once, the nearest first."""
        network = self._network.reverse(copy=False) if backwards else self._network
        found: dict[int, Step] = {}
        for node in networkx.single_source_shortest_path_length(network, self._id(name), steps - 1):
            for *_, number, step in network.out_edges(node, keys=True, data="step"):
                found.setdefault(number, step)
        return list(found.values())

    def paths(self, source: str, target: str) -> Iterator[list[Step]]:
        """The shortest first. The links into the target are moved to a new end, so that a loop is a path too."""
        start, end = self._id(source), self._id(target)
        simple = networkx.DiGraph((a, _END if b == end else b) for a, b in self._network.edges())
        with suppress(networkx.NetworkXNoPath, networkx.NodeNotFound):
            for *before, _ in networkx.shortest_simple_paths(simple, start, _END):
                for links in product(*(self._network[a][b].items() for a, b in pairwise([*before, end]))):
                    if len(dict(links)) == len(links):  # to and fro on one line is no loop
                        yield [link["step"] for _, link in links]
