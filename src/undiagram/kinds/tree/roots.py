"""A hierarchy: each line without a head runs from the parent to the child."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from undiagram import geometry
from undiagram.diagram.constituents import Arrow, Blob, Text
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import RelationshipKind
from undiagram.geometry import Box
from undiagram.linking.joining.nearby import components

_T = TypeVar("_T", bound=Hashable)
_FEWEST_NODES = 6
_NEARLY_ALL = 0.95
# The ways in which a tree grows, the commonest first, each with the share of its lines that must run that way.
_DIRECTIONS = {(0, 1): 0.8, (1, 0): 0.8, (0, -1): _NEARLY_ALL, (-1, 0): _NEARLY_ALL}


def neighbours_in(pairs: Iterable[tuple[_T, _T]]) -> dict[_T, list[_T]]:
    neighbours = defaultdict(list)
    for first, second in pairs:
        neighbours[first].append(second)
        neighbours[second].append(first)
    return dict(neighbours)


def depths_from(root: _T, neighbours: dict[_T, list[_T]]) -> dict[_T, int]:
    """In order of depth."""
    depths = {root: 0}
    for here in (queue := [root]):
        for there in neighbours[here]:
            if there not in depths:
                depths[there] = depths[here] + 1
                queue.append(there)
    return depths


def is_a_tree(links: Sequence[tuple[Hashable, Hashable, bool]]) -> bool:
    """It is all joined up, it branches well, and no node has two arrows into it. The flags tell the arrows."""
    neighbours = neighbours_in(pairs := [link[:2] for link in links])
    leaves = sum(len(others) == 1 for others in neighbours.values())
    parents = Counter(target for _, target, is_arrow in links if is_arrow)
    is_joined_once = len(links) == len(neighbours) - 1 and len(components(neighbours, pairs)) == 1
    is_bushy = len(neighbours) >= _FEWEST_NODES and leaves >= 0.4 * len(neighbours)
    return is_joined_once and is_bushy and max(parents.values(), default=0) < 2


def _middle(members: list[_T], neighbours: dict[_T, list[_T]]) -> _T:
    """The deepest node that has more than half of the tree at or below it, so that no branch of it has."""
    depths, sizes = depths_from(members[0], neighbours), dict.fromkeys(members, 1)
    for node in reversed(depths):
        if 2 * sizes[node] > len(members):
            break
        sizes[next(other for other in neighbours[node] if depths[other] < depths[node])] += sizes[node]
    return node


def root_of(members: list[_T], neighbours: dict[_T, list[_T]], boxes: dict[_T, Box]) -> tuple[_T, float]:
    """From where the nodes stand, with the share of the lines that then lead away from it."""
    centres = {node: geometry.centre(boxes[node]).tolist() for node in members}

    def fit(root: _T, places: dict[_T, float], least_step: float = 0) -> tuple[float, int]:
        depths = depths_from(root, neighbours)
        steps = [places[b] - places[a] for a in members for b in neighbours[a] if depths[b] > depths[a]]
        return sum(step > least_step for step in steps) / max(1, len(steps)), -sum(depths.values())

    least_step, fits = float(np.median([min(geometry.size(boxes[node])) for node in members])) / 2, []
    for (across, down), least in _DIRECTIONS.items():
        places = {node: x * across + y * down for node, (x, y) in centres.items()}
        found = fit(root := min(members, key=places.__getitem__), places, least_step)
        if found[0] >= (least if len(neighbours[root]) > 1 else _NEARLY_ALL):  # any leaf of a mind map fits fairly
            fits.append((found, root))
    if not fits:  # a mind map grows every way, from its middle or its largest node
        forks = [node for node in members if len(neighbours[node]) > 1] or members
        for root in (_middle(members, neighbours), max(forks, key=lambda node: geometry.area(boxes[node]))):
            x0, y0 = centres[root]
            fits.append((fit(root, {node: np.hypot(x - x0, y - y0) for node, (x, y) in centres.items()}), root))
    (share, _), root = max(fits, key=lambda each: each[0])
    return root, share


def parents_first(graph: ParseGraph) -> ParseGraph:
    """An arrow keeps its direction, and tells which node is no root."""
    links = [r for r in graph.relationships if r.kind is RelationshipKind.LINK]
    if all(link.directed for link in links):
        return graph
    boxes = {c.id: c.box for c in graph.constituents if isinstance(c, Blob | Text)}
    neighbours = neighbours_in(pairs := [(link.origin, str(link.destination)) for link in links])
    targets, depths = {link.destination for link in links if link.directed}, dict[str | None, int]()
    for members in components(neighbours, pairs):
        if (root := root_of(members, neighbours, boxes)[0]) in targets:
            root = next((node for node in depths_from(root, neighbours) if node not in targets), root)
        depths.update(depths_from(root, neighbours).items())
    turned = {link for link in links if not link.directed and depths[link.origin] > depths[link.destination]}
    lines = {link.connector for link in turned}
    return replace(
        graph,
        constituents=tuple(
            replace(c, path=c.path[::-1]) if isinstance(c, Arrow) and c.id in lines else c for c in graph.constituents
        ),
        relationships=tuple(
            replace(r, origin=str(r.destination), destination=r.origin, ends=r.ends and (r.ends[1], r.ends[0]))
            if r in turned
            else r
            for r in graph.relationships
        ),
    )
