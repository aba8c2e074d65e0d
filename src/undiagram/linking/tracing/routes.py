"""The routes that might join two ends of lines."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csgraph

from undiagram import geometry
from undiagram.drawing import channels
from undiagram.drawing.channels import STRIDE
from undiagram.drawing.maps import Maps
from undiagram.geometry import Array
from undiagram.linking.constituents import End, FoundArrow
from undiagram.linking.tracing.line_ends import STRONG_PEAK, find_ends
from undiagram.linking.tracing.shaft_graph import ShaftGraph, build_graph

_NEAR_COST, _COSTLIEST_ROUTE = 12.0, 40.0
_END_COST = -2.5  # times the logarithm of its score
_STRONG_END_COST = _END_COST * np.log(STRONG_PEAK)
_SMALL_COMPONENT = 15_000  # states; one search of it all costs less than several short ones
_PARTNERS = {True: 4, False: 2}  # per end: of the other kind, of its own kind
_MOST_BRANCHES = 12  # further partners, which a line reaches with hardly a doubt
_CLEAR_COST, _CLEAR_COST_PER_PIXEL = 2.5, 0.015
_SEARCHES_AT_ONCE = 8
_MOST_VISITS = 5_000_000  # per component; in a larger one, the weaker ends get only straight routes


@dataclass
class Route:
    arrow: FoundArrow
    cost: float  # of following the line; zero for a straight guess


def _smoothed(path: Array) -> Array:
    path = geometry.resampled(path, STRIDE)
    path[1:-1] = (path[:-2] + 2 * path[1:-1] + path[2:]) / 4
    return path


class _Component:
    """One connected component of the graph."""

    def __init__(self, graph: ShaftGraph, ends: list[End], nodes: Array, stops: Array) -> None:
        self._graph, self._ends, self._nodes, self._stops = graph, ends, nodes, stops
        self._costs = graph.costs[nodes][:, nodes]
        self._arrivals = np.searchsorted(nodes, graph.arrivals[stops])
        self._points = np.array([ends[stop].point for stop in stops])
        self._is_head = np.array([ends[stop].is_head for stop in stops])
        self._outwards = np.array([ends[stop].outward for stop in stops])
        self._end_costs = _END_COST * np.log([ends[stop].score for stop in stops])

    def _partners(self, start: End, distances: Array) -> tuple[Array, float]:
        """The best stops, and the cost within which a better one would have to lie."""
        ranks = distances + self._end_costs
        ranked = np.argsort(ranks, kind="stable")[: np.isfinite(ranks).sum()]
        ranked = ranked[geometry.lengths(self._points[ranked] - start.point) > 5]
        differs = self._is_head[ranked] != start.is_head
        best = np.concatenate([ranked[differs == kind][:count] for kind, count in _PARTNERS.items()])
        needed = ranks[best].max() if len(best) == sum(_PARTNERS.values()) else np.inf
        # On a trunk the nearest ends are siblings, which face the same way, and the parent may be far off.
        is_sibling = ~differs & (self._outwards[ranked] @ start.outward > 0.7)
        spans = np.abs(self._points[ranked] - start.point).sum(1)
        is_clear = distances[ranked] < _CLEAR_COST + _CLEAR_COST_PER_PIXEL * spans
        branches = ranked[is_clear & ~is_sibling & (self._end_costs[ranked] < _STRONG_END_COST)]
        return np.union1d(best, np.append(branches[:_MOST_BRANCHES], ranked[~is_sibling][:1])), needed

    def _route(self, start: int, choice: int, cost: float, previous: Array) -> Route:
        stop, trail = self._stops[choice], [previous[self._arrivals[choice]]]
        while (node := previous[trail[-1]]) >= 0:
            trail.append(node)
        between = self._graph.points[self._nodes[trail[:-1]]][::-1][1:-1]
        path = np.vstack([self._ends[start].point, between, self._ends[stop].point])
        ends = self._ends[min(start, stop)], self._ends[max(start, stop)]
        return Route(FoundArrow(_smoothed(path[:: 1 if start < stop else -1]), ends), cost)

    def trace(self, starts: Array, routes: dict[tuple[int, int], Route]) -> None:
        """Most ends find their partners nearby, so a search goes further only where it must."""
        limit = _NEAR_COST if len(self._nodes) > _SMALL_COMPONENT else _COSTLIEST_ROUTE
        while len(starts):
            unsettled = []
            for batch in np.array_split(starts, -(-len(starts) // _SEARCHES_AT_ONCE)):
                local = np.searchsorted(self._nodes, self._graph.departures[batch])
                found = csgraph.dijkstra(self._costs, indices=local, return_predecessors=True, limit=limit)
                for start, distances, previous in zip(batch, found[0][:, self._arrivals], found[1], strict=True):
                    partners, needed = self._partners(self._ends[start], distances)
                    if min(needed, _COSTLIEST_ROUTE) > limit:
                        unsettled.append(start)
                        continue
                    for choice, stop in zip(partners, self._stops[partners], strict=True):
                        if (key := (min(start, stop), max(start, stop))) not in routes:
                            routes[key] = self._route(start, choice, float(distances[choice]), previous)
            starts, limit = np.array(unsettled), min(2.2 * limit, _COSTLIEST_ROUTE)


def _traced(graph: ShaftGraph, ends: list[End]) -> dict[tuple[int, int], Route]:
    scores, routes = np.array([end.score for end in ends]), dict[tuple[int, int], Route]()
    is_strong = scores > STRONG_PEAK
    _, parts = csgraph.connected_components(graph.costs, directed=False)
    # A line's two directions may lie in separate parts; each is searched from its own start.
    order = np.argsort(parts, kind="stable")
    bounds = np.searchsorted(parts[order], np.arange(parts.max() + 2))
    for part in np.intersect1d(parts[graph.departures[is_strong]], parts[graph.arrivals]):
        nodes = order[bounds[part] : bounds[part + 1]]
        starts = np.flatnonzero((parts[graph.departures] == part) & is_strong)
        starts = starts[np.argsort(-scores[starts], kind="stable")[: 1 + _MOST_VISITS // len(nodes)]]
        _Component(graph, ends, nodes, np.flatnonzero(parts[graph.arrivals] == part)).trace(starts, routes)
    return routes


def _straight(maps: Maps, ends: list[End]) -> Iterator[tuple[int, int]]:
    """Ends that face away from each other along a line, which tracing can lose among crossings."""
    points, outwards = np.array([end.point for end in ends]), np.array([end.outward for end in ends])
    shaft, shares = maps.widened(channels.SHAFT), np.linspace(0.05, 0.95, 24)[:, None, None]
    for start in range(len(ends)):
        chords = points[start + 1 :] - points[start]
        directions = geometry.unit(chords)
        facing = np.minimum(-directions @ outwards[start], (directions * outwards[start + 1 :]).sum(1))
        stops = np.flatnonzero((facing > 0.85) & (np.linalg.norm(chords, axis=1) > 6))
        support = shaft[maps.cells(points[start] + shares * chords[stops])].mean(0)
        for choice in np.argsort(-support, kind="stable")[:3]:
            if support[choice] > 0.4:
                yield start, start + 1 + stops[choice]


def find_routes(maps: Maps) -> list[Route]:
    """Tails are numbered before heads, so a route with one head ends in it."""
    if len(ends := find_ends(maps)) < 2:
        return []
    graph = build_graph(maps, ends)
    traced = _traced(graph, ends) if graph else {}
    routes = list(traced.values())
    for start, stop in _straight(maps, ends):
        path = geometry.resampled(np.array([ends[start].point, ends[stop].point]), STRIDE)
        known = traced.get((start, stop))
        across = geometry.perpendicular(geometry.unit(path[-1] - path[0]))
        if max(ends[start].score, ends[stop].score) <= STRONG_PEAK:
            continue
        if known is None or np.abs((known.arrow.path - path[0]) @ across).max() > 5:
            routes.append(Route(FoundArrow(path, (ends[start], ends[stop])), 0))
    return routes
