"""Runs the networks that tell a diagram's kind."""

from functools import lru_cache

from undiagram.diagram.kind import KINDS, Kind
from undiagram.runtime.features import FeatureMatrix, Features
from undiagram.runtime.scorer import Scorer
from undiagram.weight_folders import CLASSIFIER, Weights

WITHOUT_RULES, WITH_RULES = "kind_alone", "kind"


@lru_cache(maxsize=2)
def _models(weights: Weights, _times: tuple[int, ...]) -> Scorer:
    from undiagram.runtime.models import Models  # slow to import

    return Models(*weights.folders(CLASSIFIER))


def chances_from(features: Features, model_name: str, weights: Weights) -> dict[Kind, float]:
    """The models load once, and again only if their files have changed."""
    times = tuple(path.stat().st_mtime_ns for path in sorted((weights.folder / CLASSIFIER).glob("*.onnx")))
    scores = _models(weights, times)(model_name, FeatureMatrix.from_rows([features]), (), KINDS)
    return dict(zip(KINDS, scores[0].tolist(), strict=True))
