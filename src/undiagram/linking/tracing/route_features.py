"""The features that routes are scored on. A dense diagram has thousands of routes, so all are described at once."""

import cv2
import numpy as np

from undiagram import geometry
from undiagram.drawing import channels
from undiagram.drawing.channels import STRIDE
from undiagram.drawing.maps import Maps
from undiagram.drawing.parts import FoundBlob, FoundText
from undiagram.geometry import Array
from undiagram.linking.constituents import End
from undiagram.linking.tracing.routes import Route
from undiagram.runtime.features import FeatureMatrix, Features, named, prefixed

_DESCRIPTOR = channels.ROLES.start + channels.ROLE_NAMES.index("descriptor")
_STYLE = ("arrow_ink", "leader", "dashed")
_SAMPLED = ("shape", "picture", "outline", "container", "text_block", *_STYLE)
_ROUTES_AT_ONCE = 500


class _Paths:
    """Paths laid end to end. Each method reduces a value for every point, on the last axis, to one for every path."""

    def __init__(self, paths: list[Array]) -> None:
        self.points, self.counts = np.vstack(paths), np.array(list(map(len, paths)))
        self.lasts = np.cumsum(self.counts) - 1
        self.firsts = self.lasts + 1 - self.counts
        self.steps = np.arange(len(self.points))
        self.before = self.steps - np.repeat(self.firsts, self.counts)
        self.after = np.repeat(self.lasts, self.counts) - self.steps
        self.is_middle = np.minimum(self.before, self.after) >= 3

    def sum(self, values: Array) -> Array:
        return np.add.reduceat(values, self.firsts, axis=-1, dtype=float)

    def mean(self, values: Array) -> Array:
        means: Array = self.sum(values) / self.counts
        return means

    def min(self, values: Array) -> Array:
        return np.minimum.reduceat(values, self.firsts, axis=-1)

    def max(self, values: Array) -> Array:
        return np.maximum.reduceat(values, self.firsts, axis=-1)

    def thirds(self, values: Array) -> Array:
        """The means over the first third and over the last."""
        third = np.maximum(1, self.counts // 3)
        return np.array(
            [self.sum(values * (steps < np.repeat(third, self.counts))) / third for steps in (self.before, self.after)]
        )

    def drift(self, values: Array) -> Array:
        first, last = self.thirds(values)
        difference: Array = np.abs(first - last)
        return difference


def _along(maps: Maps, routes: list[Route], strokes: Array, borders: Array) -> FeatureMatrix:
    paths = _Paths([route.arrow.path for route in routes])
    points, steps, middle = paths.points, paths.steps, paths.is_middle
    rows, columns = maps.cells(points)
    seen, inks = maps.values[:, rows, columns], maps.darkest[rows, columns].T
    bends, heads, tails, nearby_shaft = (
        maps.widened(channel)[rows, columns]
        for channel in (channels.BEND, channels.HEAD, channels.TAIL, channels.SHAFT)
    )
    ahead = points[steps + np.minimum(paths.after, 3)] - points
    behind = points - points[steps - np.minimum(paths.before, 3)]
    tangents = geometry.unit(ahead + behind)
    turning = (1 - (geometry.unit(ahead) * geometry.unit(behind)).sum(1)) * (paths.before > 0) * (paths.after > 0)
    unexplained = turning * (1 - np.minimum(2 * bends, 1))
    bins = np.round(np.arctan2(tangents[:, 1], tangents[:, 0]) / np.pi * channels.ORIENTATION_COUNT).astype(int)
    aligned = seen[channels.ORIENTATIONS.start + bins % channels.ORIENTATION_COUNT, steps]
    flow, outward = ((seen[channel].T * tangents).sum(1) for channel in (channels.FLOW, channels.OUTWARD))
    gaps, under_text = np.maximum(0.5 - nearby_shaft, 0), seen[channels.TEXT_BLOCK] * middle
    breaks = np.maximum(0.5 - strokes[rows, columns], 0) * (1 - seen[channels.TEXT_BLOCK])
    is_on_border = (borders[rows, columns] < 1.5) & middle
    costs = np.array([route.cost for route in routes])
    lengths = paths.sum(geometry.lengths(points - points[steps - 1]) * (paths.before > 0))
    first_outward, last_outward = np.array([[end.outward for end in r.arrow.ends] for r in routes]).swapaxes(0, 1)
    ink_spread = np.sqrt(paths.mean((inks - np.repeat(paths.mean(inks), paths.counts, axis=1)) ** 2))
    return FeatureMatrix.from_columns({
        "length": lengths,
        "straightness": geometry.lengths(points[paths.lasts] - points[paths.firsts]) / np.maximum(lengths, 1),
        "cost": costs,
        "cost_per_step": costs / paths.counts,
        "is_straight_guess": costs == 0,
        "turning_sum": paths.sum(turning),
        "turning_max": paths.max(turning),
        "turning_without_bend_sum": paths.sum(unexplained),
        "turning_without_bend_max": paths.max(unexplained),
        "bend_without_turning_max": paths.max(bends * (turning < 0.1)),
        "shaft_mean": paths.mean(seen[channels.SHAFT]),
        "nearby_shaft_mean": paths.mean(nearby_shaft),
        "nearby_shaft_min": paths.min(nearby_shaft),
        "gaps_sum": paths.sum(gaps),
        "gaps_outside_text_sum": paths.sum(gaps * (1 - seen[channels.TEXT_BLOCK])),
        "stroke_mean": paths.mean(strokes[rows, columns]),
        "stroke_breaks_sum": paths.sum(breaks),
        "stroke_breaks_max": paths.max(breaks),
        "on_container_border_sum": paths.sum(is_on_border),
        "aligned_mean": paths.mean(aligned),
        "aligned_min": paths.min(aligned),
        "misaligned_sum": paths.sum(np.maximum(0.5 - aligned, 0)),
        "flow_mean": paths.mean(flow),
        "flow_min": paths.min(flow),
        "flow_max": paths.max(flow),
        **named("flow_in_{}_third", ("first", "last"), paths.thirds(flow)),
        "reverse_flow_sum": paths.sum(np.maximum(-flow, 0)),
        "head_in_middle_max": paths.max(heads * middle),
        "tail_in_middle_max": paths.max(tails * middle),
        "shape_in_middle_sum": paths.sum(seen[channels.SHAPE] * middle),
        "picture_in_middle_sum": paths.sum(seen[channels.PICTURE] * middle),
        "under_descriptor_sum": paths.sum(under_text * seen[_DESCRIPTOR]),
        "under_other_text_sum": paths.sum(under_text * (1 - seen[_DESCRIPTOR])),
        "forward_head_in_middle_max": paths.max(heads * np.maximum(outward, 0) * middle),
        **named("{}_mean", _SAMPLED, paths.mean(seen[channels.numbers(*_SAMPLED)])),
        **named("{}_drift", _STYLE, paths.drift(seen[channels.numbers(*_STYLE)])),
        "colour_drift": paths.drift(inks).max(0),
        "colour_spread": ink_spread.max(0),
        "start_cosine": -(first_outward * tangents[paths.firsts]).sum(1),
        "stop_cosine": (last_outward * tangents[paths.lasts]).sum(1),
        "cosine_between_ends": (first_outward * last_outward).sum(1),
    })  # fmt: skip


def _clearance(maps: Maps, outlines: list[Array]) -> Array:
    free = np.ones((maps.rows, maps.columns), np.uint8)
    cv2.polylines(free, [(outline / STRIDE).astype(np.int32) for outline in outlines], True, 0)
    clearance: Array = np.minimum(cv2.distanceTransform(free, cv2.DIST_L2, 3), 25)
    return clearance


def _at_ends(maps: Maps, ends: list[End], blobs: list[FoundBlob], texts: list[FoundText]) -> Features:
    points, outwards = np.array([end.point for end in ends]), np.array([end.outward for end in ends])
    cells, beyond = maps.cells(points), maps.cells(points + np.array([7, 14])[:, None, None] * outwards)
    nearby, ahead = ("bend", "head", "tail"), ("shaft", "shape", "picture")
    return {
        "is_head": [end.is_head for end in ends],
        "score": [end.score for end in ends],
        **named("{}_nearby", nearby, (maps.widened(channel)[cells] for channel in channels.numbers(*nearby))),
        "blob_distance": _clearance(maps, [blob.outline for blob in blobs])[cells],
        "text_distance": _clearance(maps, [text.outline for text in texts])[cells],
        **named("{}_beyond", ahead, (maps.values[channel][beyond].mean(0) for channel in channels.numbers(*ahead))),
    }


def route_features(maps: Maps, routes: list[Route], blobs: list[FoundBlob], texts: list[FoundText]) -> FeatureMatrix:
    strokes = cv2.dilate(maps.strokes, np.ones((3, 3), np.uint8))
    borders = _clearance(maps, [blob.outline for blob in blobs if blob.kind == "container"])
    batches = (routes[start : start + _ROUTES_AT_ONCE] for start in range(0, len(routes), _ROUTES_AT_ONCE))
    along = [_along(maps, batch, strokes, borders) for batch in batches]
    at_ends = _at_ends(maps, [end for route in routes for end in route.arrow.ends], blobs, texts)
    starts, stops = ({name: column[first::2] for name, column in at_ends.items()} for first in (0, 1))
    return FeatureMatrix.stacked(along) | FeatureMatrix.from_columns(
        prefixed("start", starts) | prefixed("stop", stops)
    )
