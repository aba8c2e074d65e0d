"""Parses scenes with the finished models, and learns at which suspects their graphs are wrong."""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor
from tqdm import tqdm

from undiagram.checking.outline import Outline
from undiagram.checking.survey import Survey
from undiagram.checking.traced import MODEL_NAMES, scored_suspects
from undiagram.detection.detector import drawing_of, predict_maps, quickest_network
from undiagram.diagram.constituents import Canvas
from undiagram.geometry import Array
from undiagram.linking.linker import link
from undiagram.relations.proposal import Proposal, propose
from undiagram.runtime.features import FeatureMatrix, Names
from undiagram.runtime.models import Model, Models
from undiagram.selection import DEFAULT_SELECTOR
from undiagram.selection.graph_builder import GraphBuilder
from undiagram.selection.selectors import select
from undiagram.training.doubts.faults import Faults
from undiagram.training.doubts.lessons import Lesson, lessons_from
from undiagram.training.feature_sets import FeatureSet, merged_by_model, workers
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.ground_truth.graphs import as_graph
from undiagram.training.ground_truth.parts import GroundTruth
from undiagram.training.parser.forests import fit_and_save
from undiagram.training.scenes import Scenes
from undiagram.training.scorers.matcher import simulated_lines
from undiagram.weight_folders import PARSER, SCORERS, WARNINGS, Weights

_FEWEST_FAULTS = 10
_TREES, _MOST_LEAVES = 40, 128


@cache
def _loaded(weights: Weights) -> tuple[Model, Models]:
    return quickest_network(weights), Models(*weights.folders(SCORERS), *weights.folders(PARSER))


def _parsed(pixels: Array, truth: GroundTruth, weights: Weights, rng: RandomGenerator) -> tuple[Survey, Proposal]:
    detector, models = _loaded(weights)
    drawing = drawing_of(maps := predict_maps(detector, pixels), simulated_lines(truth, rng), models)
    proposal, canvas = propose(link(drawing, models), models), Canvas(width=drawing.size[0], height=drawing.size[1])
    graph = GraphBuilder(canvas, *select(proposal, DEFAULT_SELECTOR, models)).diagram
    return Survey(Outline(graph), maps, lambda points: points), proposal


def _examples(survey: Survey, proposal: Proposal, truth: GroundTruth, rng: RandomGenerator) -> list[FeatureSet]:
    graph, recorded = survey.outline.graph, list[FeatureSet]()
    faults = Faults(graph, as_graph(truth, graph.canvas.width, graph.canvas.height))

    def record(model_name: str, features: FeatureMatrix, subjects: Sequence[Any], outputs: Names = ()) -> Array:
        targets = np.array([[faults.are_at(suspect)] for suspect in subjects], np.float32)
        recorded.append(FeatureSet(model_name, features, targets).sampled(rng.arrays()))
        return targets

    scored_suspects(survey, proposal, record)
    return recorded


def _collect(weights: Weights, lesson: Lesson) -> list[FeatureSet]:
    (pixels, truth), rng = lesson.draw(), RandomGenerator(f"{lesson.seed} reading")
    return _examples(*_parsed(pixels, truth, weights, rng), truth, rng)


def write_models(examples: Iterable[FeatureSet], seed: int, folder: Path) -> list[str]:
    """Faults are few, and trees that split at random do not learn them by heart."""
    merged = [each for each in merged_by_model(examples) if each.targets.sum() >= _FEWEST_FAULTS]
    folder.mkdir(parents=True, exist_ok=True)
    for each in merged:
        forest = ExtraTreesRegressor(
            _TREES, max_features=0.3, min_samples_leaf=2, max_leaf_nodes=_MOST_LEAVES, random_state=seed % 2**32
        )
        fit_and_save(forest, each, folder)
    return sorted(set(MODEL_NAMES) - {each.model_name for each in merged})


def train_doubts(scenes: Scenes, folder: Path, count: int, seed: int, processes: int) -> list[str]:
    """Returns the names of the models that had too few faults to learn from."""
    lessons = lessons_from(scenes, count, seed)
    with workers(processes) as pool:
        results = tqdm(pool.map(partial(_collect, Weights(folder)), lessons), total=count, unit="scene", disable=None)
        return write_models(chain.from_iterable(results), seed, folder / WARNINGS)
