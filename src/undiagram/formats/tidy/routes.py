"""A straight or right-angled course for each link, as near as may be to the one that was drawn."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product

import numpy as np
import shapely

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.diagram.fields import Box
from undiagram.geometry import Array

_DIRECTIONS = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)], float)
_STUB, _BESIDE = 18, 14  # a line leaves its shape this far before it bends, and runs this far from another
_STRAIGHT, _SLANTED = 1.08, 0.3  # a drawn line's length over the distance of its ends; the lesser slope
_BEND_COST, _ASIDE_COST, _LENGTH_COST, _OVERLAP_COST, _HIT_COST = 25, 20, 0.1, 150, 10_000


@dataclass(frozen=True)
class End:
    """A shape, or a point on a container's side."""

    id: str
    outline: Array

    @property
    def box(self) -> Box:
        return geometry.bounds(self.outline)

    def reached_from(self, outside: Array, inside: Array) -> Array:
        if len(self.outline) < 3:
            return inside
        met = shapely.get_coordinates(shapely.LineString([outside, inside]) & shapely.LinearRing(self.outline))
        point: Array = met[geometry.lengths(met - outside).argmin()] if len(met) else inside
        return point


def _ports(box: Box, aside: float) -> Array:
    """For each side, a point within the shape and the end of the stub that leads out from there."""
    middles = geometry.centre(box) + aside * np.abs(_DIRECTIONS[:, ::-1])
    return np.stack([middles, middles + _DIRECTIONS * (np.array(geometry.size(box)) / 2 + _STUB)], 1)


def _courses(start: Box, stop: Box, drawn: Array, aside: float) -> Array:
    """Of six points each: both stubs, and a level or upright stretch between them."""
    bends = drawn[1:-1][:: len(drawn) // 4 + 1].round()
    courses = []
    for (first, out), (last, back) in product(_ports(start, aside), _ports(stop, aside)):
        for x, y in (out, back, (out + back) / 2, *bends) if (out != back).any() or (first != last).any() else ():
            courses.append([first, out, (x, out[1]), (x, back[1]), back, last])
            courses.append([first, out, (out[0], y), (back[0], y), back, last])
    return np.array(courses)


def _turning_costs(courses: Array) -> Array:
    costs, heading = np.zeros(len(courses)), np.sign(courses[:, 1] - courses[:, 0])
    for step in np.sign(np.diff(courses, axis=1)).swapaxes(0, 1)[1:]:
        agreement, moves = (step * heading).sum(1), step.any(1)
        costs += moves * np.where(agreement < 0, _HIT_COST, _BEND_COST * (agreement == 0))
        heading = np.where(moves[:, None], step, heading)
    return costs


def _shared(courses: Array, boxes: Array) -> Array:
    """How far each stretch and each box overlap in x and in y, of shape (courses, stretches, boxes, 2)."""
    low, high = (pick(courses[:, :-1], courses[:, 1:])[:, :, None] for pick in (np.minimum, np.maximum))
    shared: Array = np.minimum(high, boxes[:, 2:]) - np.maximum(low, boxes[:, :2])
    return shared


def _without_straight_on(path: Array) -> Array:
    points: Array = shapely.get_coordinates(shapely.LineString(path).simplify(0.01))
    return points


class Router:
    def __init__(self, obstacles: list[Box]) -> None:
        self._boxes, self._nearby = np.reshape(obstacles, (-1, 4)), BoxIndex(obstacles)
        self._taken = defaultdict[str, list[tuple[str, str, Array]]](list)  # the lines at each thing

    def _are_apart(self, near: list[int], end: End) -> Array:
        """A line starts in the middle of its shape, so it cannot avoid the shape or what lies on it."""
        return ~np.isin(near, self._nearby.near(end.box, 0))

    def _costs(self, courses: Array, start: End, stop: End, drawn: Array) -> Array:
        near = self._nearby.near(geometry.bounds(courses.reshape(-1, 2)), 0)
        hits: Array = _shared(courses, self._boxes[near]).min(3) >= 0
        hits[:, 0] &= self._are_apart(near, start)
        hits[:, -1] &= self._are_apart(near, stop)
        lines = shapely.linestrings(courses)
        costs: Array = _HIT_COST * hits.sum((1, 2)) + _turning_costs(courses) + _LENGTH_COST * shapely.length(lines)
        costs += 0.5 * shapely.hausdorff_distance(lines, shapely.LineString(drawn))
        # Lines may share a trunk where they fork or merge, but not where they run against each other.
        for source, target, path in self._taken[start.id][-8:] + self._taken[stop.id][-8:]:
            if (source == start.id) == (target == stop.id):
                shared = _shared(courses, np.hstack([np.minimum(path[:-1], path[1:]), np.maximum(path[:-1], path[1:])]))
                costs += _OVERLAP_COST * ((shared.min(3) > -3) & (shared.max(3) > 3)).any((1, 2))
        return costs

    def _diagonal(self, start: End, stop: End, drawn: Array) -> Array | None:
        across, middles = np.abs(drawn[-1] - drawn[0]), np.array([geometry.centre(end.box) for end in (start, stop)])
        is_straight = geometry.length(drawn) < _STRAIGHT * geometry.lengths(across)
        if not is_straight or across.min() < _SLANTED * across.max() or (middles[0] == middles[1]).any():
            return None
        near = self._nearby.near(geometry.bounds(middles), 0)
        others = self._boxes[near][self._are_apart(near, start) & self._are_apart(near, stop)]
        is_blocked = shapely.intersects(shapely.LineString(middles), shapely.box(*others.T)).any()
        is_taken = any({source, target} == {start.id, stop.id} for source, target, _ in self._taken[start.id][-8:])
        return None if is_blocked else middles + is_taken * _BESIDE * geometry.normals(middles)

    def _right_angled(self, start: End, stop: End, drawn: Array) -> Array | None:
        options: list[tuple[float, Array]] = []
        has_room = min(*geometry.size(start.box), *geometry.size(stop.box)) > 2 * _BESIDE
        for aside in (0, _BESIDE, -_BESIDE) if has_room and (self._taken[start.id] or self._taken[stop.id]) else (0,):
            costs = self._costs(courses := _courses(start.box, stop.box, drawn, aside), start, stop, drawn)
            options.append((costs.min() + _ASIDE_COST * bool(aside), courses[costs.argmin()]))
        cost, course = min(options, key=lambda option: option[0])
        return _without_straight_on(course) if cost < _HIT_COST else None

    def route(self, start: End, stop: End, drawn: Array) -> Array:
        """Where every simple course is blocked, it is the drawn one without its wobble."""
        drawn = shapely.get_coordinates(shapely.LineString(drawn).simplify(_BESIDE))
        path = self._diagonal(start, stop, drawn)
        path = self._right_angled(start, stop, drawn) if path is None else path
        path = np.vstack([geometry.centre(start.box), drawn[1:-1], geometry.centre(stop.box)]) if path is None else path
        path = np.vstack([start.reached_from(path[1], path[0]), path[1:-1], stop.reached_from(path[-2], path[-1])])
        for end in {start.id, stop.id}:
            self._taken[end].append((start.id, stop.id, path))
        return path
