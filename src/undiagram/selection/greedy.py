"""Greedy search: adds candidates from the best down, and stops where the exit model says the graph is complete."""

import numpy as np

from undiagram.detection.geometry import Array
from undiagram.detection.runtime import Judge
from undiagram.selection.board import Board
from undiagram.selection.partial import PartialGraph


def grow(board: Board, order: Array) -> tuple[list[int], Array]:
    """The candidates that the rules allow in this order, and the graph's features before the first and after each."""
    graph = PartialGraph(board)
    added, stages = [], [graph.features()]
    for candidate in order.tolist():
        if graph.allows(candidate):
            graph.add(candidate)
            added.append(candidate)
            stages.append(graph.features())
    return added, np.array(stages)


def select(board: Board, judge: Judge) -> list[int]:
    added, stages = grow(board, np.arange(len(board)))
    return added[: judge("exit", stages, ())[:, 0].argmin()]
