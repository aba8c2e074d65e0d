"""Scores the routes, first alone and then among their competitors, and keeps the arrows."""

from collections import defaultdict

import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.drawing.maps import Maps
from undiagram.drawing.parts import FoundBlob, FoundText
from undiagram.geometry import Array
from undiagram.linking.constituents import End, FoundArrow, FoundHead
from undiagram.linking.tracing.continuations import continued
from undiagram.linking.tracing.line_style import measure_strokes
from undiagram.linking.tracing.net_features import net_features
from undiagram.linking.tracing.route_features import route_features
from undiagram.linking.tracing.routes import Route
from undiagram.runtime.features import FeatureMatrix, prefixed
from undiagram.runtime.scorer import Scorer

_LEAST_ALONE = 0.02
_LEAST_SCORE = 0.12
_SAME_PLACE = 12  # pixels


def _is_same_place(a: End, b: End) -> bool:
    return bool(abs(a.point[0] - b.point[0]) + abs(a.point[1] - b.point[1]) < _SAME_PLACE)


def _competition_features(maps: Maps, arrows: list[FoundArrow], scores: Array) -> FeatureMatrix:
    """For arrows sorted best first: which others use their ends, and how much of their ink is explained."""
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
        row = {
            "score_alone": score,
            "explained_mean": known.mean(),
            "explained_min": known.min(),
            "unexplained_sum": (1 - known).sum(),
            "explained_at_start": known[:4].mean(),
            "explained_at_stop": known[-4:].mean(),
        }
        for side, end, index in zip(("start", "stop"), arrow.ends, (0, -1), strict=True):
            better = [scores[other] for other in users[end] if other < number]
            worse = [scores[other] for other in users[end] if other > number]
            cell = path_rows[index] + 1, path_columns[index] + 1
            row |= prefixed(side, {
                "better_users_max": max(better, default=0),
                "better_users_sum": sum(better),
                "worse_users_max": max(worse, default=0),
                "worse_users_sum": sum(worse),
                "claimed_as_same_kind": claims[end.is_head][cell],
                "claimed_as_other_kind": claims[not end.is_head][cell],
            })  # fmt: skip
        rows.append(row)
        band = path_rows + around_rows, path_columns + around_columns
        explained[band] = np.maximum(explained[band], score)
        for end, index in zip(arrow.ends, (0, -1), strict=True):
            spot = band[0][:, index], band[1][:, index]
            claims[end.is_head][spot] = np.maximum(claims[end.is_head][spot], score)
    return FeatureMatrix.from_rows(rows)


def _distinct(arrows: list[FoundArrow], scores: list[float]) -> list[FoundArrow]:
    """Of arrows sorted best first, one for each line, with its score."""
    starts, kept = BoxIndex([geometry.spot(arrow.ends[0].point) for arrow in arrows]), dict[int, FoundArrow]()
    for number, (arrow, score) in enumerate(zip(arrows, scores, strict=True)):
        near = (other for end in arrow.ends for other in starts.near(geometry.spot(end.point), _SAME_PLACE))
        if not any(_is_duplicate(arrow, kept[other]) for other in near if other in kept):
            arrow.score, kept[number] = score, arrow
    return list(kept.values())


def find_arrows(
    maps: Maps, routes: list[Route], blobs: list[FoundBlob], texts: list[FoundText], scorer: Scorer
) -> list[FoundArrow]:
    if not routes:
        return []
    features = route_features(maps, routes, blobs, texts)
    alone = scorer("route", features, [route.arrow for route in routes])[:, 0]
    order = np.argsort(-alone, kind="stable")[: (alone > _LEAST_ALONE).sum()]
    if not (arrows := [routes[index].arrow for index in order]):
        return []
    context = _competition_features(maps, arrows, alone[order]) | net_features(arrows, alone[order])
    scores = scorer("arrow", features.rows(order) | context, arrows)[:, 0]
    best_first = np.argsort(-scores, kind="stable")[: (scores > _LEAST_SCORE).sum()]
    kept = _distinct([arrows[index] for index in best_first], scores[best_first].tolist())
    kept = continued(kept, routes, blobs, texts)
    measure_strokes(maps, kept, scorer)
    return kept


def heads_of(arrows: list[FoundArrow]) -> list[FoundHead]:
    """One head for each tip. The detector marks only that, so the size follows from the best line to it."""
    lines = {end: arrow for arrow in sorted(arrows, key=lambda arrow: arrow.score) for end in arrow.ends if end.is_head}
    heads = []
    for end, arrow in lines.items():
        size = 7 + 1.5 * arrow.width
        x, y = end.point - end.outward * size / 2
        heads.append(FoundHead(geometry.around(x, y, size, size), end.point, end.outward, arrow.score))
    return heads


def _is_duplicate(arrow: FoundArrow, other: FoundArrow) -> bool:
    """Whether two arrows follow one line, whatever they say about its heads."""
    if abs(arrow.length - other.length) > 20:
        return False
    for direction in (1, -1):
        if all(map(_is_same_place, arrow.ends, other.ends[::direction])):
            middles = [path[len(path) // 2] for path in (arrow.path, other.path)]
            across = geometry.perpendicular(geometry.unit(arrow.path[-1] - arrow.path[0]))
            return bool(abs((middles[0] - middles[1]) @ across) < 6)
    return False
