"""Scores the routes, first alone and then among their rivals, and keeps the arrows."""

from collections import defaultdict

import cv2
import numpy as np

from undiagram.detection import channels, geometry
from undiagram.detection.channels import STRIDE
from undiagram.detection.found import End, FoundArrow, FoundBlob, FoundHead, FoundText
from undiagram.detection.geometry import Array
from undiagram.detection.maps import Maps
from undiagram.detection.routes import Route, find_routes
from undiagram.detection.runtime import Features, Judge
from undiagram.detection.strokes import measure_strokes

_LEAST_ALONE = 0.02
_LEAST_SCORE = 0.12
_DESCRIPTOR = channels.ROLES.start + channels.ROLE_NAMES.index("descriptor")
_UNDERFOOT = [
    channels.SHAPE, channels.PICTURE, channels.OUTLINE, channels.CONTAINER, channels.TEXT_BLOCK, channels.ARROW_INK,
    channels.LEADER, channels.DASHED,
]  # fmt: skip


class _Describer:
    """Turns a route into the features that it is scored on."""

    def __init__(self, maps: Maps, blobs: list[FoundBlob], texts: list[FoundText]) -> None:
        self._maps = maps
        self._widened = np.stack(
            [maps.widened(channel) for channel in (channels.BEND, channels.HEAD, channels.TAIL, channels.SHAFT)]
        )
        self._clearances = np.stack([self._clearance([o.outline for o in objects]) for objects in (blobs, texts)])
        self._ends: dict[End, list[float]] = {}

    def _clearance(self, outlines: list[Array]) -> Array:
        free = np.ones((self._maps.rows, self._maps.columns), np.uint8)
        cv2.polylines(free, [(outline / STRIDE).astype(np.int32) for outline in outlines], True, 0)
        clearance: Array = np.minimum(cv2.distanceTransform(free, cv2.DIST_L2, 3), 25)
        return clearance

    def _end(self, end: End) -> Features:
        if end not in self._ends:
            rows, columns = self._maps.cells(end.point + np.outer([0, 7, 14], end.outward))
            beyond = self._maps.values[:, rows[1:], columns[1:]].mean(1)
            self._ends[end] = [
                end.is_head, end.score, *self._widened[:3, rows[0], columns[0]],
                *self._clearances[:, rows[0], columns[0]], *beyond[[channels.SHAFT, channels.SHAPE, channels.PICTURE]],
            ]  # fmt: skip
        return self._ends[end]

    def __call__(self, route: Route) -> Features:
        arrow, path = route.arrow, route.arrow.path
        rows, columns = self._maps.cells(path)
        seen, (bends, heads, tails, nearby_shaft) = self._maps.values[:, rows, columns], self._widened[:, rows, columns]
        steps = np.arange(count := len(path))
        ahead, behind = path[np.minimum(steps + 3, count - 1)] - path, path - path[np.maximum(steps - 3, 0)]
        tangents = geometry.unit(ahead + behind)
        turning = 1 - (geometry.unit(ahead) * geometry.unit(behind)).sum(1)
        turning[[0, -1]] = 0
        unexplained = turning * (1 - np.minimum(2 * bends, 1))
        bins = np.round(np.arctan2(tangents[:, 1], tangents[:, 0]) / np.pi * channels.ORIENTATION_COUNT).astype(int)
        aligned = seen[channels.ORIENTATIONS.start + bins % channels.ORIENTATION_COUNT, steps]
        flow = (seen[channels.FLOW].T * tangents).sum(1)
        gaps = np.maximum(0.5 - nearby_shaft, 0)
        middle, third = slice(3, -3) if count > 6 else slice(0), max(1, count // 3)
        underfoot = seen[_UNDERFOOT]
        under_text, is_descriptor = seen[channels.TEXT_BLOCK, middle], seen[_DESCRIPTOR, middle]
        inks = self._maps.darkest[rows, columns]
        first_outward, last_outward = (end.outward for end in arrow.ends)
        return [
            arrow.length, arrow.straightness,
            route.cost, route.cost / count, route.cost == 0,
            turning.sum(), turning.max(), unexplained.sum(), unexplained.max(), (bends * (turning < 0.1)).max(),
            seen[channels.SHAFT].mean(), nearby_shaft.mean(), nearby_shaft.min(),
            gaps.sum(), gaps @ (1 - seen[channels.TEXT_BLOCK]),
            aligned.mean(), aligned.min(), np.maximum(0.5 - aligned, 0).sum(),
            flow.mean(), flow.min(), flow.max(), flow[:third].mean(), flow[-third:].mean(), np.maximum(-flow, 0).sum(),
            heads[middle].max(initial=0), tails[middle].max(initial=0), seen[channels.SHAPE, middle].sum(),
            seen[channels.PICTURE, middle].sum(), under_text @ is_descriptor, under_text @ (1 - is_descriptor),
            (heads * np.maximum((seen[channels.OUTWARD].T * tangents).sum(1), 0))[middle].max(initial=0),
            *underfoot.mean(1), *np.abs(underfoot[-3:, :third].mean(1) - underfoot[-3:, -third:].mean(1)),
            np.abs(inks[:third].mean(0) - inks[-third:].mean(0)).max(), inks.std(0).max(),
            -first_outward @ tangents[0], last_outward @ tangents[-1], first_outward @ last_outward,
            *self._end(arrow.ends[0]), *self._end(arrow.ends[1]),
        ]  # fmt: skip


def _is_same_place(a: End, b: End) -> bool:
    return bool(abs(a.point[0] - b.point[0]) + abs(a.point[1] - b.point[1]) < 12)


def _rivalry(maps: Maps, arrows: list[FoundArrow], scores: Array) -> Array:
    """For arrows sorted best first: who else wants their ends, and how much of their ink is explained."""
    users = defaultdict(list)
    for number, arrow in enumerate(arrows):
        for end in arrow.ends:
            users[end].append(number)
    # Some cells more than the map has, so that marking around a path never leaves the array.
    explained = np.zeros((maps.rows + 2, maps.columns + 2), np.float32)
    claims = {end: np.zeros((maps.rows + 2, maps.columns + 2), np.float32) for end in (False, True)}
    around_rows, around_columns = np.indices((3, 3)).reshape(2, 9, 1)
    rows = []
    for number, (arrow, score) in enumerate(zip(arrows, scores, strict=True)):
        path_rows, path_columns = maps.cells(arrow.path)
        known = explained[path_rows + 1, path_columns + 1]
        row = [score, known.mean(), known.min(), (1 - known).sum(), known[:4].mean(), known[-4:].mean()]
        for end, index in zip(arrow.ends, (0, -1), strict=True):
            better = [scores[other] for other in users[end] if other < number]
            worse = [scores[other] for other in users[end] if other > number]
            row += [max(better, default=0), sum(better), max(worse, default=0), sum(worse)]
            row += [
                claims[kind][path_rows[index] + 1, path_columns[index] + 1] for kind in (end.is_head, not end.is_head)
            ]
        rows.append(row)
        band = path_rows + around_rows, path_columns + around_columns
        explained[band] = np.maximum(explained[band], score)
        for end, index in zip(arrow.ends, (0, -1), strict=True):
            spot = band[0][:, index], band[1][:, index]
            claims[end.is_head][spot] = np.maximum(claims[end.is_head][spot], score)
    return np.array(rows)


def find_arrows(maps: Maps, blobs: list[FoundBlob], texts: list[FoundText], judge: Judge) -> list[FoundArrow]:
    if not (routes := find_routes(maps)):
        return []
    features = np.array(list(map(_Describer(maps, blobs, texts), routes)))
    alone = judge("route", features, [route.arrow for route in routes])[:, 0]
    order = np.argsort(-alone, kind="stable")[: (alone > _LEAST_ALONE).sum()]
    if not (arrows := [routes[index].arrow for index in order]):
        return []
    scores = judge("arrow", np.hstack([features[order], _rivalry(maps, arrows, alone[order])]), arrows)[:, 0]
    kept: list[FoundArrow] = []
    for index in np.argsort(-scores, kind="stable")[: (scores > _LEAST_SCORE).sum()]:
        arrow = arrows[index]
        if not any(_is_twin(arrow, other) for other in kept):
            arrow.score = float(scores[index])
            kept.append(arrow)
    measure_strokes(maps, kept, judge)
    return kept


def heads_of(arrows: list[FoundArrow]) -> list[FoundHead]:
    """One head for each tip. The detector marks only that, so the size follows from the surest line to it."""
    lines = {end: arrow for arrow in sorted(arrows, key=lambda arrow: arrow.score) for end in arrow.ends if end.is_head}
    heads = []
    for end, arrow in lines.items():
        size = 7 + 1.5 * arrow.width
        x, y = end.point - end.outward * size / 2
        heads.append(FoundHead(geometry.around(x, y, size, size), end.point, end.outward, arrow.score))
    return heads


def _is_twin(arrow: FoundArrow, other: FoundArrow) -> bool:
    """Whether two arrows are readings of one line, whatever they say about its heads."""
    if abs(arrow.length - other.length) > 20:
        return False
    for direction in (1, -1):
        if all(map(_is_same_place, arrow.ends, other.ends[::direction])):
            middles = [path[len(path) // 2] for path in (arrow.path, other.path)]
            across = geometry.perpendicular(geometry.unit(arrow.path[-1] - arrow.path[0]))
            return bool(abs((middles[0] - middles[1]) @ across) < 6)
    return False
