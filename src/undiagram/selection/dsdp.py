"""DSDP-Net: an LSTM reads the candidates from the best down, and says of each whether to add it."""

import numpy as np

from undiagram.detection.geometry import Array
from undiagram.detection.runtime import Judge
from undiagram.selection.board import Board
from undiagram.selection.partial import PartialGraph

_LEAST_BELIEF = 0.35


def sequence_features(board: Board, order: Array) -> Array:
    """One row per step: the candidate, what earlier steps presented, and what later ones will."""
    earlier, later = board.best_before(order, board.scores), board.best_before(order[::-1], board.scores)[::-1]
    return np.hstack([board.features[order], earlier, later])


def select(board: Board, judge: Judge) -> list[int]:
    beliefs = judge("dsdp", sequence_features(board, np.arange(len(board))), ())[:, 1]
    graph = PartialGraph(board)
    for candidate in np.argsort(-beliefs, kind="stable")[: (beliefs > _LEAST_BELIEF).sum()].tolist():
        if graph.allows(candidate):
            graph.add(candidate)
    return graph.chosen
