"""Features that the scorers of pairs share: an end with a thing, a text with a blob, a text with an arrow."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from undiagram import geometry
from undiagram.drawing import channels
from undiagram.drawing.parts import FoundBlob, FoundText, Object
from undiagram.geometry import Array
from undiagram.runtime.features import SIZE, FeatureMatrix, Features, Names, named, names_like
from undiagram.runtime.scorer import Scorer

LEAST_SCORE = 0.02


def text_features(text: FoundText) -> Features:
    width, height = geometry.size(text.box)
    roles = named("role_{}", channels.ROLE_NAMES, text.roles.tolist())
    return {"line_height": text.line_height, "width": width, "height": height, **roles}


def blob_features(blob: FoundBlob) -> Features:
    width, height = geometry.size(blob.box)
    return {
        "shape_likeness": blob.likeness[0],
        "picture_likeness": blob.likeness[1],
        "is_container": blob.kind == "container",
        "blob_score": blob.score,
        "line_height": 0,  # says nothing, but trained models take it
        "width": width,
        "height": height,
    }


_ABSENT = dict.fromkeys(("is_text", "shape_likeness", "picture_likeness", "is_container", "blob_score"), 0)
_ABSENT |= dict.fromkeys(("line_height", *SIZE, *names_like("role_{}", channels.ROLE_NAMES)), 0)


def object_features(thing: Object) -> Features:
    """Those of a text and those of a blob, with zero for what it is not."""
    if isinstance(thing, FoundText):
        return {**_ABSENT, "is_text": 1, **text_features(thing)}
    return _ABSENT | blob_features(thing)


def _numbered(keys: Sequence[Hashable]) -> Array:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _sum_of_others(values: Array, groups: Array) -> Array:
    sums: Array = np.maximum(np.bincount(groups, values)[groups] - values, 0)
    return sums


def _best_of_others(values: Array, groups: Array) -> Array:
    best, second = np.zeros((2, groups.max() + 1))
    np.maximum.at(best, groups, values)
    is_best = values == best[groups]
    np.maximum.at(second, groups[~is_best], values[~is_best])
    others: Array = np.where(is_best, second[groups], best[groups])
    return others


def _matching_probabilities(scores: Array, left: Array, right: Array) -> Array:
    """How likely each pair is in a one-to-one matching, by belief propagation."""
    odds, from_right = scores / (1.01 - scores), np.ones(len(scores))
    for _ in range(6):
        from_left = 1 / (1 + _sum_of_others(odds * from_right, left))
        from_right = 1 / (1 + _sum_of_others(odds * from_left, right))
    probabilities: Array = 1 - 1 / (1 + odds * from_left * from_right)
    return probabilities


def with_competitors(
    scorer: Scorer,
    model_name: str,
    features: FeatureMatrix,
    subjects: Sequence[Any],
    groupings: Mapping[str, Sequence[Hashable]],
    outputs: Names = (),
) -> FeatureMatrix:
    """The features of some pairs, with each pair's score alone and the scores of those that share a group with it.

    The first two groupings are the two members of each pair.
    """
    alone = scorer(model_name, features, subjects, outputs)
    groups = {name: _numbered(keys) for name, keys in groupings.items()}
    context = named("{}_score_alone", outputs or ("pair",), alone.T)
    for name, group in groups.items():
        context[f"best_other_with_same_{name}"] = _best_of_others(alone[:, 0], group)
        context[f"sum_of_others_with_same_{name}"] = _sum_of_others(alone[:, 0], group)
    context["matching_probability"] = _matching_probabilities(alone[:, 0], *list(groups.values())[:2])
    return features | FeatureMatrix.from_columns(context)
