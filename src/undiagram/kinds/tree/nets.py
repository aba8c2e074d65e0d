"""A net is a connected piece of ink between the nodes, with the places where it meets them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from undiagram import geometry
from undiagram.drawing.maps import Maps
from undiagram.drawing.parts import FoundText, Object
from undiagram.geometry import Array, Box
from undiagram.kinds.contrast import BORDER, contrast_of, mask_of, window
from undiagram.kinds.tree.nodes import Place, filled

# Distances are in pixels of a frame.
_FAINTEST, _SURELY_INK = 14, 70  # of 255
_TOUCHING, _REACH, _REACH_OF_TEXT = 2.5, 10, 16
_AROUND_END, _LEAST_PULL = 10, 2.2
_CELL = 3  # of the grid on which a branch is followed


@dataclass(frozen=True, eq=False)
class Contact:
    node: Object
    point: Array
    inward: Array  # a unit vector, from the line into the node


@dataclass(eq=False)
class Net:
    points: Array  # its pixels
    contacts: list[Contact]  # one for each node

    @cached_property
    def _grid(self) -> tuple[Array, sparse.csr_array]:
        """The middle of the ink in each cell, and the steps between cells."""
        width = int(self.points[:, 0].max()) // _CELL + 3
        cells, owners, counts = np.unique(self.points // _CELL @ (1, width), return_inverse=True, return_counts=True)
        middles = np.stack([np.bincount(owners, values) / counts for values in self.points.T], 1)
        wanted = cells[:, None] + (1, width - 1, width, width + 1)
        found = np.searchsorted(cells, wanted).clip(max=len(cells) - 1)
        starts, stops = np.nonzero(cells[found] == wanted)[0], found[cells[found] == wanted]
        # A cell with little ink lies at the line's edge.
        costs = geometry.lengths(middles[starts] - middles[stops]) + 1 / counts[starts] + 1 / counts[stops]
        return middles, sparse.csr_array((costs, (starts, stops)), (len(cells),) * 2)

    def paths_from(self, start: Contact) -> dict[Object, Array]:
        middles, steps = self._grid
        cells = {contact: int(geometry.lengths(middles - contact.point).argmin()) for contact in self.contacts}
        previous = csgraph.dijkstra(steps, False, cells[start], return_predecessors=True)[1].tolist()
        paths = {}
        for contact, cell in cells.items():
            trail = [cell]
            while previous[trail[-1]] >= 0:
                trail.append(previous[trail[-1]])
            ends = [each.point + BORDER * each.inward for each in (start, contact)]
            paths[contact.node] = np.vstack([ends[0], middles[trail[::-1]], ends[1]])
        return paths


def ink_of(maps: Maps, boxes: list[Box]) -> Array:
    """Shadows and grids are far fainter than the lines, which may themselves be faint."""
    contrast = contrast_of(maps.pixels, is_node := mask_of(maps.pixels.shape, boxes, BORDER))
    marked = contrast[(contrast > _FAINTEST) & ~is_node]
    least = np.clip(0.4 * np.quantile(marked, 0.85), _FAINTEST, _SURELY_INK) if marked.size else _FAINTEST
    is_seen = cv2.resize((maps.strokes > 0.2).view(np.uint8), contrast.shape[::-1], interpolation=cv2.INTER_NEAREST)
    is_ink: Array = (contrast > least) | (is_seen.view(bool) & (contrast > least / 2))
    return is_ink


def _contacts(place: Place, labels: Array) -> Iterator[tuple[int, Contact]]:
    """A line that stops short of a node counts, and one that passes by does not."""
    reach = _REACH_OF_TEXT if isinstance(place.node, FoundText) else _REACH
    rows, columns = window(geometry.grown(place.box, reach + _AROUND_END))
    near, origin = labels[rows, columns], np.array([columns.start, rows.start])
    if not near.any() or not (is_wall := filled([place], near.shape, origin)).any():
        return
    gaps = cv2.distanceTransform((~is_wall).view(np.uint8), cv2.DIST_L2, 5)
    walls = np.argwhere(is_wall & (cv2.erode(is_wall.view(np.uint8), np.ones((3, 3), np.uint8)) == 0))[:, ::-1]
    for label in np.unique(near[(gaps < reach) & (near > 0)]).tolist():
        y, x = np.nonzero(near == label)
        points, distances = np.stack([x, y], 1), gaps[y, x]
        closest = points[distances < distances.min() + 1]
        tip = closest[geometry.lengths(closest - np.median(closest, 0)).argmin()]
        around = geometry.lengths(points - tip) < _AROUND_END
        pull = min(distances[around].mean() - distances.min(), geometry.lengths(points[around].mean(0) - tip))
        if distances.min() < _TOUCHING or pull > _LEAST_PULL:
            inward = geometry.unit(walls[geometry.lengths(walls - tip).argmin()] - tip) if len(walls) else np.zeros(2)
            yield label, Contact(place.node, tip + origin + 0.5, inward)


def find_nets(is_ink: Array, places: list[Place], passable: list[Box]) -> list[Net]:
    """A line runs on through what is ``passable``, such as its label."""
    is_wall = filled(places, is_ink.shape, np.zeros(2))
    lines = ((is_ink | mask_of(is_ink.shape, passable, 2)) & ~is_wall).view(np.uint8)
    lines = cv2.morphologyEx(lines, cv2.MORPH_CLOSE, np.ones((4, 4), np.uint8)) & ~is_wall
    _, labels, stats, _ = cv2.connectedComponentsWithStats(lines)
    contacts = defaultdict[int, list[Contact]](list)
    for label, contact in (each for place in places for each in _contacts(place, labels)):
        contacts[label].append(contact)
    y, x = np.nonzero(lines)
    points = np.stack([x, y], 1)[np.argsort(labels[y, x], kind="stable")]
    stops = np.cumsum(stats[:, 4]) - stats[0, 4]
    return [Net(points[stops[label - 1] : stops[label]], each) for label, each in contacts.items() if len(each) > 1]
