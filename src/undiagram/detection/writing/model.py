"""Tells print, handwriting and an unknown script apart, from what the recogniser makes of a line."""

from functools import cache
from typing import NamedTuple

import numpy as np

from undiagram.geometry import Array
from undiagram.weight_folders import SHIPPED

WRITING_MODEL = SHIPPED / "writing.npz"
# The recogniser's last layer is linear, so the scores of any few hundred characters reveal its inner state.
_CHARACTERS = np.r_[0:96, 96:18_700:128]


class Chances(NamedTuple):
    printed: float
    by_hand: float
    unknown_script: float


def sampled(probabilities: Array) -> Array:
    """The columns that the model needs, which are few enough to keep."""
    return probabilities[:, _CHARACTERS]


def step_features(sample: Array) -> Array:
    """A row for each step along a line."""
    scores = np.log(np.maximum(sample, 1e-35))
    centred: Array = scores - scores.mean(1, keepdims=True)
    return centred


@cache
def _layers() -> dict[str, Array]:
    with np.load(WRITING_MODEL) as stored:
        return dict(stored)


def chances_of(sample: Array) -> Chances:
    layers = _layers()
    # A matrix product of this size wakes BLAS's threads, which then spin on the cores that OCR needs.
    sums = np.einsum("sc,ch->sh", step_features(sample), layers["hidden"])
    hidden = np.maximum(sums + layers["hidden_bias"], 0)
    scores = (hidden @ layers["output"] + layers["output_bias"]).mean(0)
    return Chances(*np.exp(scores - np.logaddexp.reduce(scores)).tolist())
