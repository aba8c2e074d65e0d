"""Moves a graph between a photo and its straight view, by a projection: a matrix of 3 by 3."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from undiagram.diagram.constituents import Arrow, ArrowHead, Blob, Constituent
from undiagram.diagram.fields import Box, Point

if TYPE_CHECKING:
    from undiagram.diagram.parse_graph import ParseGraph

_Array = NDArray[Any]
_CORNERS = [(0, 1), (2, 1), (2, 3), (0, 3)]


def projected(matrix: _Array, points: _Array) -> _Array:
    moved = points @ matrix[:, :2].T + matrix[:, 2]
    on_plane: _Array = moved[..., :2] / moved[..., 2:]
    return on_plane


def _bounds(points: _Array) -> Box:
    (x0, y0), (x1, y1) = points.min(0).tolist(), points.max(0).tolist()
    return x0, y0, x1, y1


class _Move:
    def __init__(self, matrix: _Array, size: tuple[int, int]) -> None:
        self._matrix, self._size = matrix, size

    def _placed(self, points: _Array) -> _Array:
        placed: _Array = np.clip(points, 0, self._size).round(1)
        return placed

    def _points(self, points: tuple[Point, ...]) -> tuple[Point, ...]:
        return tuple((x, y) for x, y in self._placed(projected(self._matrix, np.array(points))).tolist())

    def _slope(self, point: _Array) -> _Array:
        """The linear map that the projection is, near a point."""
        slope: _Array = (projected(self._matrix, point + np.eye(2)) - projected(self._matrix, point)).T
        return slope

    def box(self, box: Box) -> Box:
        return _bounds(self._placed(projected(self._matrix, np.array(box)[_CORNERS])))

    def constituent(self, c: Constituent) -> Constituent:
        if isinstance(c, Blob):
            return replace(c, polygon=(polygon := self._points(c.polygon)), box=_bounds(np.array(polygon)))
        if isinstance(c, Arrow):
            scale = float(np.linalg.norm(self._slope(np.array(c.path[0])))) / 2**0.5
            return replace(c, path=self._points(c.path), width=max(0.1, round(c.width * scale, 1)))
        if isinstance(c, ArrowHead):
            x, y = self._slope(np.array(c.box[:2])) @ (np.cos(np.radians(c.angle)), np.sin(np.radians(c.angle)))
            return replace(c, box=self.box(c.box), angle=round(np.degrees(np.arctan2(y, x))) % 360)
        return replace(c, box=self.box(c.box))

    def graph(self, graph: "ParseGraph", straightening: tuple[float, ...] | None) -> "ParseGraph":
        return replace(
            graph,
            canvas=replace(graph.canvas, width=self._size[0], height=self._size[1], straightening=straightening),
            constituents=tuple(map(self.constituent, graph.constituents)),
            warnings=tuple(replace(warning, box=self.box(warning.box)) for warning in graph.warnings),
        )


class _MoveBack(_Move):
    def box(self, box: Box) -> Box:
        """A box in a photo lies around a slanted one. This is the slanted one, and not a larger box around both."""
        low, high = np.reshape(box, (2, 2))
        growth = np.abs(np.linalg.pinv(self._slope(middle := (low + high) / 2)))
        half = np.abs(np.linalg.pinv(growth, rtol=0.05) @ (high - low)) / 2
        return _bounds(self._placed(projected(self._matrix, middle) + np.array([-half, half])))


def moved(graph: "ParseGraph", matrix: _Array, size: tuple[int, int]) -> "ParseGraph":
    """Onto a canvas of that ``size``."""
    return _Move(matrix, size).graph(graph, None)


def as_photographed(graph: "ParseGraph", matrix: _Array, size: tuple[int, int]) -> "ParseGraph":
    """``graph`` is of the view that ``matrix`` makes of a picture of that ``size``."""
    terms = tuple(float(f"{term:.7g}") for term in (matrix / matrix[2, 2]).flat)
    return _Move(np.linalg.inv(matrix), size).graph(graph, terms)


def straightened(graph: "ParseGraph") -> "ParseGraph":
    """The graph as it was read: level and upright."""
    if not (canvas := graph.canvas).straightening:
        return graph
    matrix = np.reshape(canvas.straightening, (3, 3))
    width, height = projected(matrix, np.array([0, 0, canvas.width, canvas.height])[_CORNERS]).max(0)
    return _MoveBack(matrix, (max(1, round(width)), max(1, round(height)))).graph(graph, None)
