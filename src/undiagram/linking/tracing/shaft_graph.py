"""The ways a line can be followed: a graph whose states are a cell and a heading.

A heading lets a route go straight through a crossing and pay for every turn.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy import sparse

from undiagram import geometry
from undiagram.drawing import channels
from undiagram.drawing.channels import STRIDE
from undiagram.drawing.maps import Maps, cell_centres
from undiagram.geometry import Array
from undiagram.linking.constituents import End
from undiagram.linking.tracing.strokes import connector_strokes

_QUARTER = np.array([(1, 0), (2, 1), (1, 1), (1, 2)])
_STEPS = np.vstack([_QUARTER, _QUARTER[:, ::-1] * (-1, 1), -_QUARTER, _QUARTER[:, ::-1] * (1, -1)])
_HEADINGS = len(_STEPS)
_DIRECTIONS = geometry.unit(_STEPS)
_STEP_LENGTHS = np.linalg.norm(_STEPS, axis=1)
_AROUND = geometry.AROUND * STRIDE
_LONGEST_JUMP = 40  # cells

_Edges = tuple[Array, Array, Array]  # from, to, cost


@dataclass
class ShaftGraph:
    """Nodes are the states, then a way out of each end, then a way into each end."""

    costs: sparse.csr_array
    points: Array  # of the states
    departures: Array
    arrivals: Array


class _States:
    def __init__(self, maps: Maps, ends: list[End]) -> None:
        self._maps = maps
        shaft = self._lines = connector_strokes(maps)
        at_end = np.zeros(shaft.shape, bool)
        at_end[maps.cells(np.array([end.point for end in ends])[:, None] + _AROUND)] = True
        rows, columns = np.nonzero((shaft > 0.07) | at_end)
        self._cell_numbers = np.full(shaft.shape, -1, np.int32)
        self._cell_numbers[rows, columns] = np.arange(len(rows))
        aligned = np.tile(maps.values[channels.ORIENTATIONS][:, rows, columns].T, 2)
        cell, self.heading = np.nonzero(aligned > 0.07)
        # The last row answers for cells that have no states.
        self._numbers = np.full((len(rows) + 1, _HEADINGS), -1, np.int32)
        self._numbers[cell, self.heading] = np.arange(len(cell))
        self.rows, self.columns = rows[cell], columns[cell]
        self.points = cell_centres(self.rows, self.columns)
        self._shaft, self._aligned = shaft[self.rows, self.columns], aligned[cell, self.heading]
        self._cost = (
            0.03 - 0.45 * np.log(np.clip(self._shaft / 0.7, 0.04, 1)) - 0.5 * np.log(np.minimum(self._aligned / 0.6, 1))
        )

    def _find(self, points: Array, heading: Array) -> Array:
        numbers: Array = self._numbers[self._cell_numbers[self._maps.cells(points)], heading % _HEADINGS]
        return numbers

    def moves(self, drift: int) -> _Edges:
        """One step ahead, or slightly aside for a line that runs between two headings."""
        step = (self.heading + drift) % _HEADINGS
        to = self._find(self.points + _STEPS[step] * STRIDE, self.heading)
        return np.arange(len(to)), to, (self._cost + self._cost[to]) / 2 * _STEP_LENGTHS[step] + 0.04 * abs(drift)

    def turns(self, by: int, bends: Array) -> _Edges:
        to = self._find(self.points, self.heading + by)
        price = 0.3 if abs(by) == 1 else 0.45 * abs(by)
        return np.arange(len(to)), to, price * (1.1 - np.minimum(2 * bends[self.rows, self.columns], 1))

    def jumps(self) -> _Edges:
        """Straight over a gap in the line, cheaply where text fills it and never through a shape."""
        maps, shaft = self._maps, self._lines
        ahead = shaft[maps.cells(self.points + _STEPS[self.heading] * STRIDE)]
        start = np.flatnonzero((self._shaft > 0.25) & (self._aligned > 0.5) & (ahead <= 0.25))
        heading = self.heading[start, None]
        rays = self.points[start, None] + _DIRECTIONS[heading] * np.arange(2, _LONGEST_JUMP)[:, None] * STRIDE
        cells = maps.cells(rays)
        text = cv2.dilate(maps.values[channels.TEXT_BLOCK], np.ones((3, 3), np.uint8))[cells]
        costs = 1.5 + np.cumsum(
            np.where(text > 0.4, 0.12, 1.1) + 3 * (maps.values[channels.SHAPE][cells] > 0.6), axis=1
        )
        landings = self._find(rays, heading)
        lands = (landings >= 0) & (shaft[cells] > 0.25) & (costs < 11)
        first = np.arange(len(start)), lands.argmax(1)
        return start, np.where(lands[first], landings[first], -1), costs[first]

    def beside(self, ends: list[End], sign: int) -> _Edges:
        """From each end's number to the states near it that head outwards (1) or inwards (-1)."""
        points, outwards = np.array([end.point for end in ends]), np.array([end.outward for end in ends])
        to = self._find((points[:, None] + _AROUND)[:, :, None], np.arange(_HEADINGS))
        astray = 1 - sign * outwards @ _DIRECTIONS.T
        to = np.where(astray[:, None] < 1, to, -1)
        costs = 0.05 + 3 * astray[:, None] + 0.08 * np.linalg.norm(self.points[to] - points[:, None, None], axis=-1)
        return np.repeat(np.arange(len(ends)), to[0].size), to.ravel(), costs.ravel()


def _existing(edges: _Edges) -> _Edges:
    origin, to, cost = edges
    return origin[to >= 0], to[to >= 0], cost[to >= 0]


def build_graph(maps: Maps, ends: list[End]) -> ShaftGraph | None:
    states = _States(maps, ends)
    if not (count := len(states.points)):
        return None
    bends = maps.widened(channels.BEND)
    edges = [_existing(states.moves(drift)) for drift in (-1, 0, 1)] + [_existing(states.jumps())]
    edges += [_existing(states.turns(by, bends)) for by in (-5, -4, -3, -2, -1, 1, 2, 3, 4, 5)]
    departures, arrivals = count + np.arange(2 * len(ends)).reshape(2, -1)
    end, state, cost = _existing(states.beside(ends, -1))
    edges.append((departures[end], state, cost))
    end, state, cost = _existing(states.beside(ends, 1))
    edges.append((state, arrivals[end], cost))
    origin, to, cost = (np.concatenate(column) for column in zip(*edges, strict=True))
    size = count + 2 * len(ends)
    costs = sparse.csr_array((cost.astype(float), (origin.astype(np.int32), to.astype(np.int32))), shape=(size, size))
    return ShaftGraph(costs, states.points, departures, arrivals)
