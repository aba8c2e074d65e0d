"""What counts in a comparison besides names and directions: the ends of lines, rows, lanes and order."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import scipy  # its slow modules load when first used
from rapidfuzz.distance import LCSseq

from undiagram.diagram.view import Edge
from undiagram.search.correspondence import Similarity
from undiagram.search.plain_graphs import PlainEdge, PlainGraph
from undiagram.search.spellings import codes, spelling

END_FIELDS = frozenset(("markers", "optional", "multiplicities"))
_MOST_ROWS = 500  # of one node that differ, which bounds the table of scores
_FEET = {"one", "many"}


def stated_end_fields(expected: PlainGraph) -> frozenset[str]:
    """A typed graph may leave some open."""
    return frozenset(field for field in END_FIELDS if any(getattr(edge, field) for edge in expected.edges))


def _is_symmetric(edge: PlainEdge | Edge, kind: str | None) -> bool:
    """Between classes, a line with two heads is one edge, which may run either way."""
    return kind in ("class", "er") and edge.markers == ("arrow", "arrow")


def leads(edge: PlainEdge | Edge, kind: str | None) -> bool:
    """A typed edge is directed unless it says otherwise, but a crow's foot is no head."""
    return edge.directed and not _is_symmetric(edge, kind) and _FEET.isdisjoint(edge.markers or ())


def end_words(edge: PlainEdge | Edge, kind: str | None, fields: frozenset[str] = END_FIELDS) -> tuple[str, str]:
    """What is drawn at the source and at the target, such as "optional many". A plain head goes without saying."""
    unsaid = ("none",) if _is_symmetric(edge, kind) else ("none", "arrow")

    def words(side: int) -> Iterator[str]:
        if "optional" in fields and edge.optional and edge.optional[side]:
            yield "optional"
        if "markers" in fields and edge.markers and edge.markers[side] not in unsaid:
            yield edge.markers[side]
        if "multiplicities" in fields and edge.multiplicities:
            yield from filter(None, ["".join(edge.multiplicities[side].split())])

    return " ".join(words(0)), " ".join(words(1))


def out_of_order(ours: Sequence[Hashable], theirs: Sequence[Hashable]) -> list[int]:
    """The places in the first list of the fewest items that both have, and that must move for the orders to agree."""
    first, second = (side.tolist() for side in codes(ours, theirs))
    dropped = [edit.src_pos for edit in LCSseq.editops(first, second) if edit.tag == "delete"]
    only_ours, moved = Counter(first) - Counter(second), []
    for place in dropped:
        only_ours[first[place]] -= 1
        moved += [place] * (only_ours[first[place]] < 0)
    return moved


def _without(rows: Sequence[str], others: Sequence[str]) -> list[str]:
    waiting, left = Counter(map(spelling, others)), []
    for row in rows:
        waiting[spelling(row)] -= 1
        left += [row] * (waiting[spelling(row)] < 0)
    return left


@dataclass(frozen=True)
class NodeDetails:
    """How the paired nodes differ. The keys are their numbers in the first graph."""

    first: PlainGraph
    second: PlainGraph
    pairs: Mapping[int, int]
    similarity: Similarity

    @property
    def has_rows(self) -> bool:
        """A typed graph may leave them open."""
        return any(node.rows is not None for node in self.first.nodes)

    def _different_rows(self, ours: Sequence[str], theirs: Sequence[str]) -> tuple[list[str], list[str]]:
        missing, extra = _without(ours, theirs), _without(theirs, ours)
        if not (missing and extra):
            return missing, extra
        scores = self.similarity(
            list(map(self.first.name, missing[:_MOST_ROWS])), list(map(self.second.name, extra[:_MOST_ROWS]))
        )
        best = zip(*scipy.optimize.linear_sum_assignment(scores, maximize=True), strict=True)
        paired = {a: b for a, b in best if scores[a, b]}
        taken = set(paired.values())
        return [r for n, r in enumerate(missing) if n not in paired], [r for n, r in enumerate(extra) if n not in taken]

    def rows(self) -> dict[int, tuple[list[str], list[str]]]:
        """The missing rows and the extra ones, in any order."""
        return {
            own: self._different_rows(self.first.nodes[own].rows or (), self.second.nodes[other].rows or ())
            for own, other in (sorted(self.pairs.items()) if self.has_rows else ())
        }

    def lanes(self) -> dict[int, tuple[str, str]]:
        """For each node of a process that has moved, its lane before and after."""
        first, second = self.first, self.second
        if "process" not in (first.kind, second.kind) or not first.groups:
            return {}
        ours, theirs = ({group.id: group.label for group in graph.groups or ()} for graph in (first, second))
        lanes = {
            own: (ours.get(first.nodes[own].group or "", ""), theirs.get(second.nodes[other].group or "", ""))
            for own, other in sorted(self.pairs.items())
        }
        changed = {
            (a, b)
            for a, b in set(lanes.values())
            if spelling(a) != spelling(b) and not self.similarity([first.name(a)], [second.name(b)]).any()
        }
        return {own: pair for own, pair in lanes.items() if pair in changed}
