"""Chooses the routes that are lines: the cheapest first, and each must account for ink that no other has."""

import heapq
import math
from collections import defaultdict

import cv2
import numpy as np
import shapely

from undiagram import geometry
from undiagram.geometry import Array
from undiagram.kinds.contrast import at
from undiagram.kinds.schema.ink import Ink
from undiagram.kinds.schema.patches import CLASSES
from undiagram.kinds.schema.routes import COSTLIEST, Port, Route
from undiagram.kinds.schema.steps import RIGHT_ANGLE

# In pixels of a frame.
_LINE_WIDTH, _MARKER_WIDTH, _MARKER_LENGTH = 7, 17, 18
_SAME_TIP = 7
_TWINS = 22  # two routes that share an end, and whose other ends are this near, are one line
_OWN_END = 14
_SMALLEST_LOOP = 12
_LEAST_NEW_INK = (5, 10, 40)  # by the number of ends that it shares with other lines
_UNLIKELY = 2.5  # the cost of a loop, or of sharing both ends
# What it costs for both ends to have a marker, and for a second line to end in it.
_ALIKE = {"triangle": 4.0, "diamond": 1.0, "filled-diamond": 2.0, "arrow": 1.0, "many": 1.0, "none": 0.5}
_SHARED = {"triangle": 0.3, "none": 1.5, "many": 1.5}


def _loops_out(route: Route, ink: Ink) -> bool:
    """Not just from one barb of a marker to the other."""
    distances = geometry.box_distances(route.path, ink.walls[route.ports[0].table])
    return bool(distances.max() > _SMALLEST_LOOP and geometry.length(route.path) > 3.5 * _SMALLEST_LOOP)


def _oddness(route: Route, chances: dict[Port, Array]) -> float:
    first, second = (chances[port][: len(CLASSES)] for port in route.ports)
    alike = first * second
    cost = sum(alike[CLASSES.index(marker)] * price for marker, price in _ALIKE.items())
    cost -= sum(math.log(1.02 - each[-1]) for each in (first, second))
    if len(route.tables) == 1:
        return float(cost + _UNLIKELY)
    leaving, arriving = (geometry.end_direction(route.path[::step], 12) for step in (-1, 1))
    if leaving @ arriving > 0.9:
        cost += 2 * RIGHT_ANGLE * alike.sum()  # more often two branches of a trunk than a line
    return float(cost)


class Claims:
    """The ink that the lines so far account for."""

    def __init__(self, ink: Ink) -> None:
        self._ink, self._tips = ink, defaultdict[frozenset[int], list[Array]](list)  # by the pair of tables
        self.is_claimed, self._is_tip = (np.zeros(ink.is_ink.shape, np.uint8) for _ in range(2))

    def add(self, route: Route) -> None:
        cv2.polylines(self.is_claimed, [route.path.astype(np.int32)], False, 1, _LINE_WIDTH)
        for way in (route.path, route.path[::-1]):
            marker = geometry.points_at(way, np.array([0.0, _MARKER_LENGTH])).astype(np.int32)
            cv2.polylines(self.is_claimed, [marker], False, 1, _MARKER_WIDTH)
            cv2.circle(self._is_tip, marker[0].tolist(), _SAME_TIP, 1, -1)
        self._tips[route.tables].append(route.path[[0, -1]])

    def surcharge(self, route: Route, markers: list[str]) -> float:
        """For what it has in common with those lines."""
        tips, points = route.path[[0, -1]], geometry.resampled(route.path, 1)
        is_shared, is_new = at(self._is_tip, tips) > 0, at(self.is_claimed, points) == 0
        new_ink = (is_new & at(self._ink.is_ink, points) & ~at(self._ink.is_text, points)).sum()
        if new_ink < _LEAST_NEW_INK[is_shared.sum()] and not is_new.all():
            return math.inf
        if not is_shared.any():
            return 8 * max(0, 0.7 - float(is_new.mean()))
        if any(geometry.distances_to_nearest(tips, twin).max() < _TWINS for twin in self._tips[route.tables]):
            return math.inf
        cost = sum(_SHARED.get(marker, 0.7) for marker, shared in zip(markers, is_shared, strict=True) if shared)
        if is_shared.all() or len(route.tables) == 1:
            return cost + _UNLIKELY
        # A branch needs a clear end of its own, or any corner of a package would be one.
        own_end = points[-_OWN_END:] if is_shared[0] else points[:_OWN_END]
        return cost + 2 * _UNLIKELY * float(at(self._ink.is_ink, own_end).mean() < 0.35)


def _without_parts(chosen: list[tuple[Route, float]]) -> list[tuple[Route, float]]:
    """Where a line grazes a table, its part up to there is cheaper than the whole, and was chosen first."""
    paths = [shapely.LineString(route.path) for route, _ in chosen]
    tree = shapely.STRtree(shapely.buffer(paths, _LINE_WIDTH))
    parts = {part for part, whole in tree.query(paths, "within").T if paths[part].length < paths[whole].length}
    return [each for number, each in enumerate(chosen) if number not in parts]


def choose(routes: list[Route], chances: dict[Port, Array], ink: Ink) -> tuple[list[tuple[Route, float]], Claims]:
    """Each with its cost. ``chances`` are the marker network's outputs."""
    routes = [route for route in routes if len(route.tables) == 2 or _loops_out(route, ink)]
    costs = [route.cost + _oddness(route, chances) for route in routes]
    queue, claims, chosen = sorted((cost, number) for number, cost in enumerate(costs)), Claims(ink), []
    while queue and queue[0][0] < COSTLIEST:
        queued, number = heapq.heappop(queue)
        route = routes[number]
        markers: list[str] = [CLASSES[chances[port][: len(CLASSES)].argmax()] for port in route.ports]
        if (cost := costs[number] + claims.surcharge(route, markers)) > queued:
            heapq.heappush(queue, (cost, number))
        else:
            chosen.append((route, cost))
            claims.add(route)
    return _without_parts(chosen) if chosen else [], claims
