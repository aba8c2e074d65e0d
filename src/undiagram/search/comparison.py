"""How two diagrams differ, whatever their layout and style."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace

import scipy  # its slow modules load when first used

from undiagram.errors import InputError
from undiagram.search import details, meanings
from undiagram.search.correspondence import Similarity, correspond
from undiagram.search.plain_graphs import PlainGraph
from undiagram.search.spellings import by_spelling, spelling

MOST_NODES = 2000


@dataclass(frozen=True, kw_only=True)
class Link:
    """An edge, by the names at its ends. ``source_end`` is what is drawn there besides a plain head, as in "many"."""

    source: str
    target: str
    label: str
    directed: bool
    source_end: str = ""
    target_end: str = ""


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """Missing is what only the first diagram has, and extra what only the second has."""

    node_f1: float
    link_f1: float
    missing: tuple[Link, ...]
    extra: tuple[Link, ...]
    reversed: tuple[Link, ...]  # as the first has them
    relabelled: tuple[tuple[Link, Link], ...]
    missing_nodes: tuple[str, ...]
    extra_nodes: tuple[str, ...]
    respelled: tuple[tuple[str, str], ...]  # names that were matched despite different spelling
    remarked: tuple[tuple[Link, Link], ...] = ()  # links with other markers or multiplicities
    reordered: tuple[Link, ...] = ()  # messages that the second has at another place in the order
    missing_rows: tuple[tuple[str, str], ...] = ()  # each is a node that both have, and a row of it
    extra_rows: tuple[tuple[str, str], ...] = ()
    moved: tuple[tuple[str, str, str], ...] = ()  # a node, its lane in the first, and its lane in the second


@dataclass(frozen=True, eq=False)
class NumberedLink:
    ends: tuple[int, int]  # a node has the same number in both graphs
    link: Link

    def endpoints(self) -> Hashable:
        marked = (self.ends[0], self.link.source_end), (self.ends[1], self.link.target_end)
        return marked if self.link.directed else frozenset(marked)

    def key(self) -> Hashable:
        return self.endpoints(), spelling(self.link.label)

    @property
    def is_marked(self) -> bool:
        return bool(self.link.source_end or self.link.target_end)


Pairs = list[tuple[NumberedLink, NumberedLink]]


def _numbered_links(graph: PlainGraph, numbers: Sequence[int], end_fields: frozenset[str]) -> list[NumberedLink]:
    nodes = {node.id: (number, node.name) for node, number in zip(graph.nodes, numbers, strict=True)}
    numbered = []
    for edge in graph.edges:
        (start, source), (end, target) = nodes[edge.source], nodes[edge.target]
        at_source, at_target = details.end_words(edge, graph.kind, end_fields)
        link = Link(
            source=source, target=target, label=edge.label or "", directed=details.leads(edge, graph.kind),
            source_end=at_source, target_end=at_target,
        )  # fmt: skip
        numbered.append(NumberedLink((start, end), link))
    return numbered


def _taken(pairs: Pairs, *sides: list[NumberedLink]) -> Pairs:
    taken = {numbered for pair in pairs for numbered in pair}
    for side in sides:
        side[:] = [numbered for numbered in side if numbered not in taken]
    return pairs


def _take_matching(
    ours: list[NumberedLink],
    theirs: list[NumberedLink],
    key: Callable[[NumberedLink], Hashable],
    is_reversed: bool = False,
) -> Pairs:
    """The links with equal keys, which are taken out of both lists."""
    waiting, pairs = defaultdict[Hashable, deque[NumberedLink]](deque), {}
    for other in theirs:
        waiting[key(replace(other, ends=other.ends[::-1]) if is_reversed else other)].append(other)
    for own in ours:
        if others := waiting[key(own)]:
            pairs[own] = others.popleft()
    return _taken(list(pairs.items()), ours, theirs)


def _take_remarked(ours: list[NumberedLink], theirs: list[NumberedLink]) -> Pairs:
    """The links between the same two nodes, of which at least one has a marker."""
    pairs = Pairs()
    for are_marked in ((True, True), (True, False), (False, True)):
        sides = (
            [each for each in side if each.is_marked == is_]
            for side, is_ in zip((ours, theirs), are_marked, strict=True)
        )
        pairs += _taken(_take_matching(next(sides), next(sides), lambda each: frozenset(each.ends)), ours, theirs)
    return pairs


def _reordered(ours: Sequence[NumberedLink], theirs: Sequence[NumberedLink], pairs: Pairs) -> list[NumberedLink]:
    """Any of several equal messages may stand for another, so the order is that of their keys."""
    as_ours = {other.key(): own.key() for own, other in pairs}
    keys = {other: as_ours.get(other.key()) for other in theirs} | {other: own.key() for own, other in pairs}
    return [ours[place] for place in details.out_of_order([own.key() for own in ours], list(keys.values()))]


def _f1(shared: int, total: int) -> float:
    return 2 * shared / total if total else 1.0


def _leaves_labels_open(expected: PlainGraph, drawn: PlainGraph) -> bool:
    """A graph that was typed with ends alone says nothing of labels, and OCR may take any text near a line for one."""
    labels = {edge.label for edge in expected.edges}
    is_against_ocr = not expected.recognised and all(e.label in drawn.recognised for e in drawn.edges if e.label)
    return labels == {None} or (not any(labels) and is_against_ocr)


class Alignment:
    """Which nodes and links of the first graph are which of the second."""

    def __init__(self, first: PlainGraph, second: PlainGraph, by_meaning: bool = False) -> None:
        if (most := max(len(first.nodes), len(second.nodes))) > MOST_NODES:
            raise InputError(f"a diagram has {most:,} nodes, and the limit for a comparison is {MOST_NODES:,}")
        similarity = meanings.by_meaning if by_meaning else by_spelling
        self.first, self.second, self.nodes = first, second, correspond(first, second, similarity)
        partners = {theirs: ours for ours, theirs in self.nodes.items()}
        self.numbers = [partners.get(number, -1 - number) for number in range(len(second.nodes))]  # of the second's
        fields = details.stated_end_fields(first)
        ours = _numbered_links(first, range(len(first.nodes)), fields)
        theirs = _numbered_links(second, self.numbers, fields)
        sides = list(ours), list(theirs)
        self.same = _take_matching(*sides, NumberedLink.key)
        self.same += _taken(self._similarly_labelled(*sides, similarity), *sides)
        self.relabelled = _take_matching(*sides, NumberedLink.endpoints)
        self.reversed = _take_matching(*sides, NumberedLink.endpoints, is_reversed=True)
        self.remarked = _take_remarked(*sides)
        self.missing, self.extra = sides
        self._matching = self.same + self.relabelled * _leaves_labels_open(first, second)
        has_an_order = (first.kind or second.kind) == "sequence"
        self.reordered = _reordered(ours, theirs, self._matching) if has_an_order else []
        self._details = details.NodeDetails(first, second, self.nodes, similarity)
        self.rows, self.lanes = self._details.rows(), self._details.lanes()

    def _similarly_labelled(
        self, ours: list[NumberedLink], theirs: list[NumberedLink], similarity: Similarity
    ) -> Pairs:
        parallel, pairs = defaultdict[Hashable, tuple[list[NumberedLink], ...]](lambda: ([], [])), Pairs()
        for side, links in enumerate((ours, theirs)):
            for numbered in (numbered for numbered in links if numbered.link.label):
                parallel[numbered.endpoints()][side].append(numbered)
        for own, others in filter(all, parallel.values()):
            own, others = own[:MOST_NODES], others[:MOST_NODES]  # which bounds the table of scores
            scores = similarity(
                [self.first.name(each.link.label) for each in own],
                [self.second.name(each.link.label) for each in others],
            )
            best = zip(*scipy.optimize.linear_sum_assignment(scores, maximize=True), strict=True)
            pairs += [(own[row], others[column]) for row, column in best if scores[row, column]]
        return pairs

    def _node_f1(self) -> float:
        """A row counts as much as a node. A node in another lane does not match."""
        nodes = [*self.first.nodes, *self.second.nodes]
        rows = sum(len(node.rows or ()) for node in nodes) * self._details.has_rows
        shared = sum(len(self.first.nodes[own].rows or ()) - len(missing) for own, (missing, _) in self.rows.items())
        return _f1(len(self.nodes) - len(self.lanes) + shared, len(nodes) + rows)

    def _named_rows(self, side: int) -> tuple[tuple[str, str], ...]:
        return tuple((self.first.nodes[own].name, row) for own, rows in self.rows.items() for row in rows[side])

    def comparison(self) -> Comparison:
        first, second = self.first, self.second
        names = [(first.nodes[a].name, second.nodes[b].name) for a, b in sorted(self.nodes.items())]
        return Comparison(
            node_f1=self._node_f1(),
            link_f1=_f1(len(self._matching) - len(self.reordered), len(first.edges) + len(second.edges)),
            missing=tuple(numbered.link for numbered in self.missing),
            extra=tuple(numbered.link for numbered in self.extra),
            reversed=tuple(own.link for own, _ in self.reversed),
            relabelled=tuple((own.link, other.link) for own, other in self.relabelled),
            missing_nodes=tuple(node.name for number, node in enumerate(first.nodes) if number not in self.nodes),
            extra_nodes=tuple(node.name for node, number in zip(second.nodes, self.numbers, strict=True) if number < 0),
            respelled=tuple((a, b) for a, b in names if spelling(a) != spelling(b)),
            remarked=tuple((own.link, other.link) for own, other in self.remarked),
            reordered=tuple(own.link for own in self.reordered),
            missing_rows=self._named_rows(0),
            extra_rows=self._named_rows(1),
            moved=tuple((first.nodes[own].name, *lanes) for own, lanes in self.lanes.items()),
        )


def compare_graphs(first: PlainGraph, second: PlainGraph, *, by_meaning: bool = False) -> Comparison:
    return Alignment(first, second, by_meaning).comparison()
