"""Greedy search: adds candidates from the best down, and stops where the exit model says the graph is complete."""

import numpy as np

from undiagram.geometry import Array
from undiagram.runtime.features import FeatureMatrix
from undiagram.runtime.scorer import Scorer
from undiagram.selection.partial import PartialGraph
from undiagram.selection.table import CandidateTable

_NOISE = 0.01  # in the exit model's distances
_LIKELY = 0.7


def grow(table: CandidateTable, order: Array) -> tuple[list[int], FeatureMatrix]:
    """The candidates that the rules allow in this order, and the graph's features before the first and after each."""
    graph = PartialGraph(table)
    added, stages = [], [graph.features()]
    for candidate in order.tolist():
        if graph.allows(candidate):
            graph.add(candidate)
            added.append(candidate)
            stages.append(graph.features())
    return added, FeatureMatrix.from_rows(stages)


def select(table: CandidateTable, scorer: Scorer) -> list[int]:
    added, stages = grow(table, np.arange(len(table)))
    distances = scorer("exit", stages, ())[:, 0]
    # The model cannot tell a graph that is nine tenths complete from a whole one, so there the scores decide.
    is_as_good = (distances <= distances.min() + _NOISE) & (np.append(1, table.scores[added]) > _LIKELY)
    return added[: np.flatnonzero(is_as_good).max(initial=distances.argmin())]
