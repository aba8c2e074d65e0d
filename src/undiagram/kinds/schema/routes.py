"""The routes along ink that might join two tables."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import scipy  # its slow modules load when first used
from scipy import sparse
from scipy.sparse import csgraph

from undiagram import geometry
from undiagram.geometry import Array, Box
from undiagram.kinds.schema.steps import Steps, gap_costs, passages

# In pixels of a frame.
_FURTHEST_END = 48  # from its table, where a multiplicity hides the rest
_ONE_END = 6.5  # points that are nearer to each other belong to one end
_TOUCHING = 4
_WIDEST_FOOT = 22
_FLATTEST = 0.2  # the sine of a line's angle with the side that it meets
COSTLIEST = 8.0
_COSTLIEST_ARRIVAL = 3.5
_PASSING = 2.5
_PARTNERS = 6


@dataclass(eq=False)
class Port:
    """A place where ink comes nearest to a table."""

    table: int
    steps: Array  # that may be the last of a line
    costs: Array  # of ending with each
    tips: Array  # on the table's wall, for each


@dataclass(eq=False)
class Route:
    ports: tuple[Port, Port]
    path: Array  # from wall to wall
    cost: float

    @property
    def tables(self) -> frozenset[int]:
        return frozenset(port.table for port in self.ports)


def _groups(labels: Array) -> list[Array]:
    """The positions of each label, in its order."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if len(labels) else []


def _joined(count: int, first: Array, second: Array) -> Array:
    graph = sparse.coo_array((np.ones(len(first), bool), (first, second)), shape=(count, count))
    labels: Array = csgraph.connected_components(graph, directed=False)[1]
    return labels


def clusters(points: Array, reach: float) -> list[Array]:
    first, second = scipy.spatial.KDTree(points).query_pairs(reach, output_type="ndarray").T
    return _groups(_joined(len(points), first, second))


def _nearest_points(tree: "scipy.spatial.KDTree", wall: Box) -> list[Array]:
    """In groups, those that have no neighbour nearer to the wall."""
    reach = np.hypot(*geometry.size(wall)) / 2 + _FURTHEST_END
    near = np.array(tree.query_ball_point(geometry.centre(wall), reach), int)
    near = near[geometry.box_distances(tree.data[near], wall) < _FURTHEST_END]
    distances = geometry.box_distances(tree.data[near], wall)
    pairs = scipy.spatial.KDTree(tree.data[near]).query_pairs(_ONE_END, output_type="ndarray")
    first, second = np.vstack([pairs, pairs[:, ::-1]]).T
    near = np.delete(near, first[distances[first] > distances[second] + 2])
    return [near[members] for members in clusters(tree.data[near], _ONE_END)]


def _goes_on(steps: Steps, last: Array) -> Array:
    """Whether ink leaves each step's end in directions far apart, as at a corner and not at the end of a line."""
    is_long = geometry.lengths(steps.points[steps.stops[last]] - steps.points[steps.starts[last]]) > 11
    goes_on = np.zeros(len(last), bool)
    for group in _groups(steps.stops[last]):
        directions = steps.directions[last[group[is_long[group] & (steps.gaps[last[group]] < 0.1)]]]
        goes_on[group] = (directions @ directions.T < 0.3).any()
    return goes_on


def _port(steps: Steps, last: Array, prices: Array, table: int, wall: Box) -> Port | None:
    ends, directions = steps.points[steps.stops[last]], steps.directions[last]
    nearest = np.clip(ends, wall[:2], wall[2:])
    distances = geometry.lengths(nearest - ends)
    sines = (geometry.unit(nearest - ends) * directions).sum(1)
    ahead = ends + directions * (distances / np.maximum(sines, _FLATTEST))[:, None]
    tips = np.clip(ahead, wall[:2], wall[2:])
    is_near = distances < _TOUCHING
    if is_near.all() and np.ptp(ends, axis=0).max() < _WIDEST_FOOT:
        tips = (tips + np.clip(geometry.centre(geometry.bounds(nearest)), wall[:2], wall[2:])) / 2
    costs = gap_costs(prices, ends, ahead) + 0.3 * geometry.lengths(ahead - tips) + 0.03 * distances
    costs += 0.5 * steps.gaps[last] + (1 - sines) ** 2 * np.where(is_near, 1.5, 3)
    costs += _PASSING * (distances > 1.5 * _TOUCHING) * _goes_on(steps, last)
    is_kept = (sines > _FLATTEST) & (costs < _COSTLIEST_ARRIVAL)
    return Port(table, last[is_kept], costs[is_kept] + 0.001, tips[is_kept]) if is_kept.any() else None


def find_ports(steps: Steps, prices: Array, walls: list[Box]) -> list[Port]:
    tree, order = scipy.spatial.KDTree(steps.points), np.argsort(steps.stops, kind="stable")
    bounds, ports = np.searchsorted(steps.stops[order], np.arange(len(steps.points) + 1)), []
    for table, wall in enumerate(walls):
        for points in _nearest_points(tree, wall):
            last = np.concatenate([order[bounds[point] : bounds[point + 1]] for point in points])
            ports.append(_port(steps, last, prices, table, wall) if len(last) else None)
    return [port for port in ports if port]


def _routes_among(ports: list[Port], steps: Steps, members: Array, moves: tuple[Array, ...]) -> Iterator[Route]:
    """``members`` are the steps of one connected piece of ink. After them, the graph has a node for each port."""
    size, tables = len(members) + len(ports), np.array([port.table for port in ports])
    owners = np.repeat(np.arange(len(ports)), [len(port.steps) for port in ports])
    last, ending, tips = (
        np.concatenate(each) for each in zip(*((p.steps, p.costs, p.tips) for p in ports), strict=True)
    )
    arrivals, departures = np.searchsorted(members, last), np.searchsorted(members, steps.reverse(last))
    origins = np.append(np.searchsorted(members, moves[0]), len(members) + owners).astype(np.int32)
    targets = np.append(np.searchsorted(members, moves[1]), departures).astype(np.int32)
    graph = sparse.csr_array((np.append(moves[2], ending), (origins, targets)), shape=(size, size))
    firsts, seen = np.searchsorted(owners, np.arange(len(ports))), set()
    for start, port in enumerate(ports):
        costs, previous = csgraph.dijkstra(
            graph, indices=len(members) + start, return_predecessors=True, limit=COSTLIEST
        )
        totals = costs[arrivals] + ending
        is_same_end = (tables[owners] == port.table) & (geometry.lengths(tips - port.tips[port.costs.argmin()]) < 10)
        totals[is_same_end] = np.inf
        best = np.lexsort((totals, owners))[firsts]
        for arrival in best[np.argsort(totals[best], kind="stable")[:_PARTNERS]]:
            if totals[arrival] > COSTLIEST or (pair := frozenset((start, owners[arrival]))) in seen:
                continue
            seen.add(pair)
            trail = [arrivals[arrival]]
            while (step := previous[trail[-1]]) < len(members):
                trail.append(step)
            taken = members[trail[::-1]]
            tip = port.tips[np.argmax(steps.reverse(port.steps) == taken[0])]
            path = np.vstack(
                [tip, steps.points[steps.starts[taken]], steps.points[steps.stops[taken[-1]]], tips[arrival]]
            )
            yield Route((port, ports[owners[arrival]]), path, float(totals[arrival]))


def find_routes(steps: Steps, ports: list[Port]) -> list[Route]:
    """From each port to the few that are cheapest to reach."""
    moves, pieces = passages(steps), _joined(len(steps.points), steps.starts, steps.stops)[steps.starts]
    members = {pieces[group[0]]: group for group in _groups(pieces)}
    inner = {pieces[moves[0][group[0]]]: group for group in _groups(pieces[moves[0]])}
    touching: dict[int, list[Port]] = {}
    for port in ports:
        for piece in np.unique(pieces[port.steps]):
            own = pieces[port.steps] == piece
            touching.setdefault(piece, []).append(Port(port.table, port.steps[own], port.costs[own], port.tips[own]))
    return [
        route
        for piece, ends in touching.items()
        if len(ends) > 1
        for route in _routes_among(ends, steps, members[piece], tuple(each[inner.get(piece, [])] for each in moves))
    ]
