"""Matches the nodes of two graphs: by name, and among equal names by their links."""

from collections.abc import Callable, Sequence

import numpy as np
import scipy  # its slow modules load when first used
from scipy import sparse

from undiagram.search.plain_graphs import PlainGraph
from undiagram.search.spellings import Name, Scores, codes
from undiagram.search.spellings import spelling as spelling

Similarity = Callable[[Sequence[Name], Sequence[Name]], Scores]  # 1 for the same name, and 0 for another

_ROUNDS, _DEPTH = 4, 12


def _adjacency(graph: PlainGraph) -> sparse.csr_array:
    numbers = {node.id: number for number, node in enumerate(graph.nodes)}
    pairs = [(numbers[edge.source], numbers[edge.target]) for edge in graph.edges]
    pairs += [(b, a) for (a, b), edge in zip(pairs, graph.edges, strict=True) if not edge.directed]
    return sparse.csr_array((np.ones(len(pairs)), tuple(np.array(pairs, int).reshape(-1, 2).T)), (len(numbers),) * 2)


def _neighbourhood_similarity(graphs: Sequence[PlainGraph], links: Sequence[sparse.csr_array]) -> Scores:
    """From 0 to 1: how many arrows away two nodes still look the same, by Weisfeiler and Leman's refinement."""
    colours = codes(*([spelling(node.name) for node in graph.nodes] for graph in graphs))
    rng, similarity = np.random.default_rng(0), np.zeros([len(graph.nodes) for graph in graphs])
    for _ in range(_DEPTH):
        tokens = rng.integers(1 << 30, size=sum(map(len, colours))).astype(float)
        sides = zip(colours, links, strict=True)
        colours = codes(*(list(zip(own, out @ tokens[own], out.T @ tokens[own], strict=True)) for own, out in sides))
        similarity += np.equal.outer(*colours) / _DEPTH
    return similarity


def _greedy_matching(base: Scores, first: sparse.csr_array, second: sparse.csr_array) -> dict[int, int]:
    """Pairs the node with the most paired neighbours next, so that identical branches are not mixed up."""
    gains, pairs, priority = base.copy(), {}, 1 / np.maximum((base > 0).sum(axis=1), 1) + 1e-3 * base.max(axis=1)
    priority[(base > 0).sum(axis=1) == 1] += len(base)
    ways = ((first, second), (first.T.tocsr(), second.T.tocsr()))
    for _ in range(len(base)):
        node = int(priority.argmax())
        priority[node] = -np.inf
        if (options := np.where(base[node] > 0, gains[node], 0)).max() > 0:
            pairs[node] = partner = int(options.argmax())
            gains[:, partner] = -np.inf
            for ours, theirs in ways:
                near, far = (m.indices[m.indptr[n] : m.indptr[n + 1]] for m, n in ((ours, node), (theirs, partner)))
                gains[np.ix_(near, far)] += 1
                priority[near] += 1
    return pairs


def correspond(first: PlainGraph, second: PlainGraph, similarity: Similarity) -> dict[int, int]:
    """The nodes of the first that the second has, each with its index there."""
    if not first.nodes or not second.nodes:
        return {}
    names = similarity(*([graph.name(node.name) for node in graph.nodes] for graph in (first, second)))
    # Two names that both graphs have are distinct, however similar: otherwise a swap would look like two typos.
    is_exact = names == 1
    names[~is_exact & (is_exact.any(axis=1)[:, None] | is_exact.any(axis=0))] = 0
    ours, theirs = _adjacency(first), _adjacency(second)
    base = np.where(names > 0, names + 0.5 * _neighbourhood_similarity((first, second), (ours, theirs)), 0)
    pairs = _greedy_matching(base, ours, theirs)
    tried = []
    for _ in range(_ROUNDS):  # an early pair may have been chosen before its neighbours could tell
        paired = sparse.csr_array((np.ones(len(pairs)), (list(pairs), list(pairs.values()))), base.shape)
        tried.append((len(pairs), (ours @ paired).minimum(paired @ theirs).sum(), pairs))
        gains = np.where(base > 0, base + (ours @ paired @ theirs.T + ours.T @ paired @ theirs).toarray(), 0)
        assigned = zip(*scipy.optimize.linear_sum_assignment(gains, maximize=True), strict=True)
        if (pairs := {int(a): int(b) for a, b in assigned if base[a, b]}) == tried[-1][2]:
            break
    return max(tried, key=lambda attempt: attempt[:2])[2]
