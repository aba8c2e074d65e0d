"""The ways in which ink can be followed: short steps between points on it, and the cost of one step after another.

A turn or a gap costs only what it adds to the smoothest way through its point. So corners, curves and dashes are
nearly free, and turning off at a crossing is not.
"""

from dataclasses import dataclass

import cv2
import numpy as np
import scipy  # its slow modules load when first used

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.geometry import Array, Box
from undiagram.kinds.contrast import at
from undiagram.kinds.schema.ink import Ink

SPACING = 4  # pixels of a frame between points
_SHORTEST, _LONGEST = 5.5, 21
_NEIGHBOURS = 14
_BESIDE_A_LABEL, _MOST_BESIDE_A_LABEL = 12, 40
RIGHT_ANGLE = 2.0  # its cost at a crossing
_GAP, _HIDDEN_GAP = 0.16, 0.015  # for each pixel
_NOISE = 0.1
_SHARPEST = np.radians(125)


@dataclass(frozen=True)
class Steps:
    """Of 2n steps, number i + n is the reverse of number i."""

    points: Array
    starts: Array
    stops: Array
    directions: Array
    gaps: Array  # the cost of each step's blank stretches

    def reverse(self, steps: Array) -> Array:
        return np.asarray((steps + len(self.starts) // 2) % len(self.starts))


def points_on(ink: Ink) -> Array:
    """Along the middle of each line."""
    ys, xs = np.nonzero(ink.is_ink)
    _, cells = np.unique(ys // SPACING * ink.is_ink.shape[1] + xs // SPACING, return_inverse=True)
    points = np.column_stack([np.bincount(cells, each + 0.5) / np.bincount(cells) for each in (xs, ys)])
    around = np.floor(points)[:, None] + 0.5 + np.mgrid[-2:3, -2:3].reshape(2, -1).T
    weights = at(ink.is_ink, around)[..., None] + 1e-6
    points = (around * weights).sum(1) / weights.sum(1)
    doubles = scipy.spatial.KDTree(points).query_pairs(0.45 * SPACING, output_type="ndarray")
    return np.asarray(np.delete(points, doubles[:, 1], axis=0))


def gap_prices(ink: Ink) -> Array:
    """For each pixel: 0 on ink, 1 where a label may hide a line, and otherwise 2."""
    is_blank = cv2.dilate(ink.is_ink.view(np.uint8), np.ones((2, 2), np.uint8)) == 0
    prices: Array = is_blank.view(np.uint8) + (is_blank & ~ink.is_text)
    return prices


def gap_costs(prices: Array, starts: Array, stops: Array) -> Array:
    shares = (np.arange(12)[:, None, None] + 0.5) / 12
    costs: Array = np.array([0, _HIDDEN_GAP, _GAP])[at(prices, starts + shares * (stops - starts) + 0.5)].mean(0)
    return costs * geometry.lengths(stops - starts)


def _across_labels(tree: "scipy.spatial.KDTree", texts: list[Box]) -> list[Array]:
    touching, pairs = BoxIndex([geometry.grown(box, 6) for box in texts]).touching(), []
    for box in {*texts, *(geometry.union(texts[other] for other in others) for others in touching)}:
        reach = np.hypot(*geometry.size(box)) / 2 + _BESIDE_A_LABEL
        near = np.array(tree.query_ball_point(geometry.centre(box), reach), int)
        distances = geometry.box_distances(tree.data[near], box)
        near = near[np.argsort(distances)[: min(_MOST_BESIDE_A_LABEL, (distances < _BESIDE_A_LABEL).sum())]]
        pairs.append(near[np.column_stack(np.triu_indices(len(near), 1))])
    return pairs


def _leaves_a_line(points: Array, first: Array, second: Array, gaps: Array) -> Array:
    """Whether each step is a jump over a label from a point where the ink goes on."""
    offsets = points[second] - points[first]
    lengths, sectors = geometry.lengths(offsets), np.round(np.arctan2(*offsets.T) / np.pi * 8).astype(int) % 16
    is_inked, goes_on = (gaps == 0) & (lengths > 8) & (lengths <= _LONGEST), np.zeros((len(points), 16), bool)
    for aside in range(-3, 4):
        goes_on[first[is_inked], (sectors[is_inked] + aside) % 16] = True
        goes_on[second[is_inked], (sectors[is_inked] + aside + 8) % 16] = True
    leaves: Array = (lengths > _LONGEST) & (goes_on[first, sectors] | goes_on[second, (sectors + 8) % 16])
    return leaves


def steps_between(points: Array, prices: Array, texts: list[Box]) -> Steps:
    tree = scipy.spatial.KDTree(points)
    distances, others = tree.query(points, _NEIGHBOURS + 1, distance_upper_bound=_LONGEST)
    near = np.column_stack([np.nonzero(np.isfinite(distances))[0], others[np.isfinite(distances)]])
    keys = np.unique(np.sort(np.vstack([near, *_across_labels(tree, texts)])) @ (len(points), 1))
    first, second = np.divmod(keys, len(points))
    gaps = gap_costs(prices, points[first], points[second])
    is_kept = (geometry.lengths(points[first] - points[second]) > _SHORTEST) & (gaps < _GAP * _LONGEST)
    first, second, gaps = first[is_kept], second[is_kept], gaps[is_kept]
    is_kept = ~_leaves_a_line(points, first, second, gaps)
    first, second, gaps = first[is_kept], second[is_kept], gaps[is_kept]
    starts, stops = np.append(first, second), np.append(second, first)
    return Steps(points, starts, stops, geometry.unit(points[stops] - points[starts]), np.tile(gaps, 2))


def passages(steps: Steps) -> tuple[Array, Array, Array]:
    """A step, the next one, and the cost."""
    order = np.argsort(steps.starts, kind="stable")
    counts = np.bincount(steps.starts, minlength=len(steps.points))[steps.stops]
    before = np.repeat(np.arange(len(counts)), counts)
    offsets = np.searchsorted(steps.starts[order], steps.stops) - (counts.cumsum() - counts)
    after = order[np.arange(len(before)) + offsets[before]]
    x, y = steps.directions.T.astype(np.float32)
    cosines = x[before] * x[after] + y[before] * y[after]
    before, after, cosines = (each[cosines > np.cos(_SHARPEST)] for each in (before, after, cosines))
    turns = np.arccos(np.minimum(cosines, 1)) * (RIGHT_ANGLE / (np.pi / 2))
    gaps, point = (steps.gaps[before] + steps.gaps[after]) / 2, steps.stops[before]
    least, least_turn = np.full((2, len(steps.points)), np.inf)
    np.minimum.at(least, point, turns + gaps)
    is_best = turns + gaps <= least[point]
    least_turn[point[is_best]] = turns[is_best]
    usual_turn, usual_gap = least_turn[point], np.minimum(least[point] - least_turn[point], 6 * _GAP)
    at_a_corner = np.interp(usual_turn, (0.25 * RIGHT_ANGLE, 0.5 * RIGHT_ANGLE), (1, 0.25))
    extra = at_a_corner * (turns - usual_turn) + gaps - usual_gap
    return before, after, np.maximum(extra - _NOISE, 0) + 0.05 * turns + 0.02 * gaps + 0.002
