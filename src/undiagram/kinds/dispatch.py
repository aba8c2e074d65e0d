"""Tells a drawing's kind, and hands it to the reader of that kind."""

from collections.abc import Callable
from functools import partial

from undiagram.diagram.kind import Kind
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.kinds import state
from undiagram.kinds.classifier.choice import choose
from undiagram.kinds.classifier.drawings import chances_of
from undiagram.kinds.doubt import is_kind_doubted, with_kind_doubted
from undiagram.kinds.draft import Draft
from undiagram.kinds.evidence import Evidence
from undiagram.kinds.flow import reader as flow
from undiagram.kinds.process import reader as process
from undiagram.kinds.revision import as_kind
from undiagram.kinds.schema import reader as schema
from undiagram.kinds.sequence import reader as sequence
from undiagram.kinds.tree.reader import with_branches
from undiagram.kinds.tree.roots import is_a_tree
from undiagram.weight_folders import Weights

# A kind without a reader keeps the boxes and arrows of the evidence.
_READERS: dict[Kind, Callable[[Evidence], ParseGraph]] = {
    "class": partial(schema.read, kind="class"),
    "er": partial(schema.read, kind="er"),
    "flow": flow.read,
    "process": process.read,
    "sequence": sequence.read,
    "state": state.read,
    "tree": lambda evidence: with_branches(evidence).graph,
}
_POSSIBLE_TREE = 0.03
_READ_ANEW: tuple[Kind, ...] = ("sequence", "class", "er")  # their readers set the boxes and arrows aside


def _read_as(evidence: Evidence, kind: Kind) -> ParseGraph:
    return as_kind(_READERS[kind](evidence) if kind in _READERS else evidence.graph, kind)


def _has_failed(graph: ParseGraph, evidence: Evidence) -> bool:
    return is_kind_doubted(graph) or (not graph.edges and len(evidence.graph.edges) > 1)


def _hidden_tree(evidence: Evidence, chances: dict[Kind, float], weights: Weights) -> ParseGraph | None:
    """The classifier cannot see a tree whose lines were traced badly."""
    if not evidence.pixels or chances["tree"] < _POSSIBLE_TREE:
        return None
    revised = with_branches(evidence)
    links = [(c, c.connector.head_count) for c in Draft(revised).links if c.connector]
    # A line with two heads is two edges.
    is_whole = is_a_tree([(c.origin, c.destination, heads > 0) for c, heads in links for _ in range(max(1, heads))])
    return as_kind(revised.graph, "tree") if is_whole and choose(chances_of(revised, weights)).kind == "tree" else None


def read(evidence: Evidence, kind: Kind | None, weights: Weights) -> ParseGraph:
    """Without a ``kind``, a reader that finds nothing overrules the classifier."""
    if kind:
        return _read_as(evidence, kind)
    choice = choose(chances := chances_of(evidence, weights))
    if choice.kind in ("flow", "labelled") and (tree := _hidden_tree(evidence, chances, weights)):
        return tree
    graph, rival = _read_as(evidence, choice.kind), choice.rival
    if choice.kind in _READ_ANEW and _has_failed(graph, evidence):
        second = choose({each: chance for each, chance in chances.items() if each not in _READ_ANEW})
        graph, rival = _read_as(evidence, second.kind), choice.kind
    message = f"It was read as the kind {graph.kind}, but may be of the kind {rival}."
    return with_kind_doubted(graph, message) if rival else graph
