"""Trains the scorers of constituents on what the detector really reports for generated and rendered scenes.

Each scorer's input depends on the scorers before it. So scenes come in rounds: a round is parsed
with the scorers so far (with the ground truth, where one is missing), and then all of them are fitted again.
"""

import math
from collections import deque
from collections.abc import Sequence
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

from tqdm import tqdm

from undiagram.detection.detector import drawing_of, predict_maps, quickest_network
from undiagram.detection.frame import on_light_background
from undiagram.geometry import Array
from undiagram.linking.linker import link
from undiagram.runtime.features import FeatureMatrix, Names
from undiagram.runtime.models import Model, Models
from undiagram.training.feature_sets import FeatureSet, merged_by_model, workers
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.scenes import MOST_PARSED_PIXELS, Scenes
from undiagram.training.scorers.matcher import Matcher, simulated_lines
from undiagram.training.scorers.network import write_scorer
from undiagram.weight_folders import SCORERS, Weights

_ROUND_ENDS = (0.02, 0.06, 0.2, 1.0)  # as shares of all scenes
_ROUNDS_REMEMBERED = 2
_MEMBERS, _SCENES_FOR_AN_ENSEMBLE = 3, 1000


class _RecordingScorer:
    def __init__(self, matcher: Matcher, scorers: Models, rng: RandomGenerator) -> None:
        self._matcher, self._scorers, self._rng = matcher, scorers, rng
        self.feature_sets: list[FeatureSet] = []

    def __call__(self, model_name: str, features: FeatureMatrix, subjects: Sequence[Any], outputs: Names = ()) -> Array:
        targets = self._matcher.targets(model_name, subjects)
        self.feature_sets.append(FeatureSet(model_name, features, targets, outputs).sampled(self._rng.arrays()))
        return self._scorers(model_name, features, subjects, outputs) if model_name in self._scorers else targets


@cache
def _loaded(folder: Path, round_number: int) -> tuple[Model, Models]:
    return quickest_network(Weights(folder), threads=1), Models(folder / SCORERS)


def _collect(scenes: Scenes, folder: Path, round_number: int, seed: str) -> list[FeatureSet]:
    detector, scorers = _loaded(folder, round_number)
    (pixels, truth), rng = scenes.draw(seed), RandomGenerator(f"{seed} reading")
    if pixels[..., 0].size > MOST_PARSED_PIXELS:
        return []
    lines = simulated_lines(truth, rng)
    scorer = _RecordingScorer(Matcher(truth, lines), scorers, rng)
    link(drawing_of(predict_maps(detector, on_light_background(pixels)), lines, scorer), scorer)
    return scorer.feature_sets


def train_scorers(scenes: Scenes, folder: Path, count: int, seed: int, processes: int) -> None:
    """Fit scorers to ``folder/detector.onnx`` and write them to ``folder/scorers``, starting from any there."""
    (folder / SCORERS).mkdir(exist_ok=True)
    remembered: deque[list[FeatureSet]] = deque(maxlen=_ROUNDS_REMEMBERED)
    stops = [math.ceil(share * count) for share in _ROUND_ENDS]
    with (
        workers(processes) as pool,
        tqdm(total=count, unit="scene", mininterval=2) as progress,
    ):
        for round_number, (start, stop) in enumerate(zip([0, *stops], stops, strict=False)):
            seeds = [f"scorers {seed} {number}" for number in range(start, stop)]
            remembered.append([])
            for feature_sets in pool.map(partial(_collect, scenes, folder, round_number), seeds):
                remembered[-1] += feature_sets
                progress.update()
            merged = merged_by_model(chain.from_iterable(remembered))
            members = _MEMBERS if stop >= _SCENES_FOR_AN_ENSEMBLE and stop == count else 1
            list(pool.map(partial(write_scorer, seed=seed, folder=folder / SCORERS, members=members), merged))
