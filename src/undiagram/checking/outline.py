"""What a graph says, in the form that the checks look it up."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from undiagram.diagram.constituents import Arrow, Blob, Text
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.linking.joining.nearby import components


@dataclass(frozen=True)
class Line:
    """One drawn link or leader line. Its path runs from ``source`` to ``target``."""

    arrow: Arrow
    source: str
    target: str
    heads: int
    confidence: float
    is_pointer: bool


class Outline:
    def __init__(self, graph: ParseGraph) -> None:
        self.graph = graph
        self.things = {c.id: c for c in graph.constituents if isinstance(c, Blob | Text)}
        self.owners = {r.origin: r.destination for r in graph.relationships if r.kind is Kind.LABEL and r.destination}
        self.named = {node.id for node in graph.nodes if node.label} | set(self.owners.values())
        self.incoming = Counter(edge.target for edge in graph.edges)
        self.outgoing = Counter(edge.source for edge in graph.edges)
        self.degrees = self.incoming + self.outgoing
        self.pairs = Counter((edge.source, edge.target) for edge in graph.edges)

    def owner(self, id_: str) -> str:
        return self.owners.get(id_, id_)

    def are_linked(self, first: str, second: str) -> bool:
        return (first, second) in self.pairs or (second, first) in self.pairs

    @cached_property
    def lines(self) -> list[Line]:
        arrows = {c.id: c for c in self.graph.constituents if isinstance(c, Arrow)}
        drawn = [r for r in self.graph.relationships if r.connector]
        uses = Counter(r.connector for r in drawn)
        return [
            Line(
                arrows[str(r.connector)], self.owner(r.origin), self.owner(str(r.destination)),
                min(uses[r.connector], 2) * r.directed, r.confidence, r.kind is Kind.POINTER,
            )
            for r in {r.connector: r for r in drawn}.values()
        ]  # fmt: skip

    @cached_property
    def reach(self) -> dict[str, int]:
        """For each linked node, how many nodes its links connect."""
        return {node: len(members) for members in components(self.degrees, self.pairs) for node in members}
