"""A parse graph under construction, and what the exit model knows about it."""

import copy
from typing import Self

import numpy as np

from undiagram.detection.geometry import Array
from undiagram.diagram.relationships import RelationshipKind
from undiagram.selection.board import CONSTITUENT_TYPES, Board

_LARGEST_SCALE = 100  # relationships; few training diagrams have more, and the exit model must not extrapolate


class PartialGraph:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._is_chosen = np.zeros(len(board), bool)
        self._is_marked = np.zeros(board.mark_count, bool)
        self._is_used, self._is_covered = np.zeros((2, len(board.eldest)), bool)
        self._is_used[0] = True
        self._kind_counts = np.zeros(len(RelationshipKind))
        self._coverage = np.zeros(len(CONSTITUENT_TYPES))
        self._count, self._score_sum, self._least_score, self._repeats = 0, 0.0, 1.0, 0
        is_eldest = board.eldest == np.arange(len(board.eldest))
        self._full_coverage = np.bincount(board.types, board.detection_scores * is_eldest, len(CONSTITUENT_TYPES)) + 0.1
        self._expected_size = float(board.scores.sum()) + 1
        self.scale = min(self._expected_size, _LARGEST_SCALE)

    def __copy__(self) -> Self:
        other = object.__new__(type(self))
        vars(other).update(
            {name: value.copy() if isinstance(value, np.ndarray) else value for name, value in vars(self).items()}
        )
        return other

    @property
    def chosen(self) -> list[int]:
        chosen: list[int] = np.flatnonzero(self._is_chosen).tolist()
        return chosen

    def allows(self, candidate: int) -> bool:
        return not self._is_marked[self._board.bars[candidate]].any()

    def add(self, candidate: int) -> None:
        board, score = self._board, float(self._board.scores[candidate])
        self._is_chosen[candidate] = self._is_marked[board.marks[candidate]] = True
        self._is_marked[0] = False
        self._kind_counts[board.kinds[candidate]] += 1
        self._count, self._score_sum = self._count + 1, self._score_sum + score
        self._least_score = min(self._least_score, score)
        for member in board.members[candidate].tolist():
            if not self._is_used[member]:
                eldest = board.eldest[member]
                if self._is_covered[eldest]:
                    self._repeats += 1
                else:
                    self._coverage[board.types[eldest]] += board.detection_scores[eldest]
                self._is_used[member] = self._is_covered[eldest] = True

    def plus(self, candidate: int) -> Self:
        larger = copy.copy(self)
        larger.add(candidate)
        return larger

    def context(self, candidates: list[int]) -> Array:
        """For each candidate, whether a chosen one left each mark that it looks for."""
        return self._is_marked[self._board.sought[candidates]]

    def features(self) -> Array:
        """Quality, coverage, redundancy and structure, as shares so that they hold for any size."""
        count, size = max(self._count, 1), self._expected_size
        gain = (2 * self._score_sum - self._count) / size
        quality = [self._score_sum / count, self._least_score, gain, self._score_sum / size, self._count / size]
        return np.concatenate(
            [
                quality,
                self._coverage / self._full_coverage,
                [self._repeats / count, self.scale],
                self._kind_counts / count,
            ]
        )
