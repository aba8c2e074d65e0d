"""Routes that share ends form a net. These features tell its branches from the ways between two of them."""

from collections import defaultdict

import numpy as np

from undiagram.geometry import Array
from undiagram.linking.constituents import End, FoundArrow
from undiagram.runtime.features import FeatureMatrix, Features, prefixed

_ALIKE = 0.7  # the cosine between two ends that face the same way

_Partners = dict[End, dict[End, float]]  # the best score of a route between two ends


def _end_features(end: End, far: End, partners: _Partners) -> Features:
    """What else the far end reaches. A parent reaches many ends like this one, and a child reaches none."""
    others = {other: score for other, score in partners[far].items() if other is not end}
    alike = [s for other, s in others.items() if other.is_head == end.is_head and other.outward @ end.outward > _ALIKE]
    return {
        "siblings_sum": sum(alike),
        "siblings_max": max(alike, default=0),
        "other_rivals_sum": sum(others.values()) - sum(alike),
        "rival_heads_max": max((score for other, score in others.items() if other.is_head), default=0),
    }


def net_features(arrows: list[FoundArrow], scores: Array) -> FeatureMatrix:
    partners: _Partners = defaultdict(dict)
    for index in np.argsort(scores, kind="stable"):
        start, stop = arrows[index].ends
        partners[start][stop] = partners[stop][start] = float(scores[index])
    rows = []
    for start, stop in (arrow.ends for arrow in arrows):
        shared = partners[start].keys() & partners[stop].keys()
        rows.append({
            "shared_partner_max": max((min(partners[start][end], partners[stop][end]) for end in shared), default=0),
            **prefixed("start", _end_features(start, stop, partners)),
            **prefixed("stop", _end_features(stop, start, partners)),
        })  # fmt: skip
    return FeatureMatrix.from_rows(rows)
