"""Ends of lines, and the routes that might join two of them."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.sparse import csgraph

from undiagram.detection import channels, geometry
from undiagram.detection.channels import STRIDE
from undiagram.detection.found import End, FoundArrow
from undiagram.detection.geometry import Array
from undiagram.detection.maps import Maps, cell_centres
from undiagram.detection.shaft_graph import ShaftGraph, build_graph

_LEAST_PEAK = 0.15
_SURE_PEAK = 0.27  # a route needs one end this sure
_COSTLIEST_ROUTE = 110.0
_PARTNERS = {True: 4, False: 2}  # per end: of the other kind, of its own kind
_SEARCHES_AT_ONCE = 8
_MOST_VISITS = 5_000_000  # per tangle of lines; in a worse one, the less sure ends get only straight routes


@dataclass
class Route:
    arrow: FoundArrow
    cost: float  # of following the line; zero for a straight guess


def _inferred_tails(maps: Maps) -> list[End]:
    """Where a flowing line comes out of a text, a blob or nothing, though the detector marked no tail."""
    shaft, tails = maps.values[channels.SHAFT], maps.values[channels.TAIL]
    rows, columns = np.nonzero(shaft > 0.25)
    flow = maps.values[channels.FLOW][:, rows, columns].T
    behind = maps.cells(cell_centres(rows, columns) - geometry.unit(flow) * 2 * STRIDE)
    solid = np.maximum(maps.covered, maps.values[channels.TEXT_BLOCK])
    emerges = np.maximum(
        solid[behind] - solid[rows, columns], 1 - maps.widened(channels.SHAFT)[behind] / shaft[rows, columns]
    )
    belief = np.zeros_like(shaft)
    belief[rows, columns] = shaft[rows, columns] * np.linalg.norm(flow, axis=1) * emerges
    points, _ = maps.peaks(belief, 0.1)
    is_marked = (tails > _LEAST_PEAK) & (tails >= maps.widened(channels.TAIL))
    points = points[cv2.dilate(is_marked.astype(np.uint8), np.ones((5, 5), np.uint8))[maps.cells(points)] == 0]
    seen = maps.at(points).T
    return [
        End(
            point,
            -geometry.unit(values[channels.FLOW]),
            False,
            float(np.clip(values[channels.TAIL], 0.05, _LEAST_PEAK)),
        )
        for point, values in zip(points, seen, strict=True)
    ]


def find_ends(maps: Maps) -> list[End]:
    """Tails, then heads."""
    ends = _inferred_tails(maps)
    for channel, other in ((channels.TAIL, channels.HEAD), (channels.HEAD, channels.TAIL)):
        points, scores = maps.peaks(maps.values[channel], _LEAST_PEAK)
        # A peak of one kind casts a faint one of the other kind.
        is_real = (scores > _SURE_PEAK + 0.05) | (scores > 0.55 * maps.widened(other)[maps.cells(points)])
        outwards = geometry.unit(maps.at(points[is_real])[channels.OUTWARD].T)
        for point, outward, score in zip(points[is_real], outwards, scores[is_real].tolist(), strict=True):
            ends.append(End(point, outward, channel == channels.HEAD, score))
    return ends


def _smoothed(path: Array) -> Array:
    path = geometry.resampled(path, STRIDE)
    path[1:-1] = (path[:-2] + 2 * path[1:-1] + path[2:]) / 4
    return path


def _searches(graph: ShaftGraph, scores: Array) -> Iterator[tuple[int, Array, Array, Array, Array]]:
    """Per sure end: its number, the nodes connected to it, the ends among them, and costs and predecessors."""
    is_sure = scores > _SURE_PEAK
    _, parts = csgraph.connected_components(graph.costs, directed=False)
    # A line's two directions may lie in separate parts; each is searched from its own start.
    order = np.argsort(parts, kind="stable")
    bounds = np.searchsorted(parts[order], np.arange(parts.max() + 2))
    for part in np.intersect1d(parts[graph.departures[is_sure]], parts[graph.arrivals]):
        nodes = order[bounds[part] : bounds[part + 1]]
        costs, reachable = graph.costs[nodes][:, nodes], np.flatnonzero(parts[graph.arrivals] == part)
        starts = np.flatnonzero((parts[graph.departures] == part) & is_sure)
        starts = starts[np.argsort(-scores[starts], kind="stable")[: 1 + _MOST_VISITS // len(nodes)]]
        for batch in np.array_split(starts, -(-len(starts) // _SEARCHES_AT_ONCE)):
            local = np.searchsorted(nodes, graph.departures[batch])
            found = csgraph.dijkstra(costs, indices=local, return_predecessors=True, limit=_COSTLIEST_ROUTE)
            for start, distances, previous in zip(batch, *found, strict=True):
                yield start, nodes, reachable, distances, previous


def _traced(graph: ShaftGraph, ends: list[End]) -> dict[tuple[int, int], Route]:
    points, is_head = np.array([end.point for end in ends]), np.array([end.is_head for end in ends])
    scores = np.array([end.score for end in ends])
    routes: dict[tuple[int, int], Route] = {}
    for start, nodes, reachable, distances, previous in _searches(graph, scores):
        local = np.searchsorted(nodes, graph.arrivals[reachable])
        usable = np.isfinite(distances[local]) & (np.linalg.norm(points[reachable] - points[start], axis=1) > 5)
        ranked = np.argsort(distances[local] - 2.5 * np.log(scores[reachable]), kind="stable")
        for differs, count in _PARTNERS.items():
            for choice in ranked[(usable & ((is_head[reachable] != is_head[start]) == differs))[ranked]][:count]:
                stop = reachable[choice]
                if (key := (min(start, stop), max(start, stop))) in routes:
                    continue
                trail = [previous[local[choice]]]
                while (node := previous[trail[-1]]) >= 0:
                    trail.append(node)
                path = np.vstack([points[start], graph.points[nodes[trail[:-1]]][::-1][1:-1], points[stop]])
                arrow = FoundArrow(_smoothed(path[:: 1 if start < stop else -1]), (ends[key[0]], ends[key[1]]))
                routes[key] = Route(arrow, float(distances[local[choice]]))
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
        if max(ends[start].score, ends[stop].score) <= _SURE_PEAK:
            continue
        if known is None or np.abs((known.arrow.path - path[0]) @ across).max() > 5:
            routes.append(Route(FoundArrow(path, (ends[start], ends[stop])), 0))
    return routes
