"""Constituents paired with their ground truth: what the relationship models and the selectors learn from."""

from dataclasses import dataclass
from functools import cache

from undiagram.detection.detector import drawing_of, predict_maps, quickest_network
from undiagram.detection.frame import on_light_background
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.evaluation.dataset import Sample
from undiagram.evaluation.simulation import simulate
from undiagram.linking.constituents import Constituents
from undiagram.linking.linker import link
from undiagram.pipeline import loaded_parser
from undiagram.runtime.models import Model, Models
from undiagram.sources.images import read_picture
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.ground_truth.graphs import as_graph, as_truth
from undiagram.training.ground_truth.parts import GroundTruth
from undiagram.training.scenes import MOST_PARSED_PIXELS, Scenes
from undiagram.training.scorers.matcher import simulated_lines
from undiagram.weight_folders import SCORERS, Weights

_DRAWS_PER_ANNOTATION = 8
_SIMULATED_SHARE = 0.06  # of scenes, so that the models also serve where there are no pixels


@dataclass
class Example:
    constituents: Constituents
    truth: GroundTruth


def _simulated(graph: ParseGraph, seed: str) -> Example:
    picture, frame, constituents = simulate(graph, seed)
    return Example(constituents, as_truth(graph, picture, frame))


@cache
def _loaded(weights: Weights) -> tuple[Model, Models]:
    return quickest_network(weights, threads=1), Models(*weights.folders(SCORERS))


def scene_examples(scenes: Scenes, weights: Weights, seed: str) -> list[Example]:
    detector, scorers = _loaded(weights)
    pixels, truth = scenes.draw(seed)
    height, width = pixels.shape[:2]
    if height * width > MOST_PARSED_PIXELS:
        return []
    if RandomGenerator(f"{seed} source").chance(_SIMULATED_SHARE):
        return [_simulated(as_graph(truth, width, height), seed)]
    lines = simulated_lines(truth, RandomGenerator(f"{seed} reading"))
    maps = predict_maps(detector, on_light_background(pixels))
    return [Example(link(drawing_of(maps, lines, scorers), scorers), truth)]


def annotated_examples(weights: Weights, seed: str, use_pixels: bool, sample: Sample) -> list[Example]:
    if not (use_pixels and sample.image):
        graph = sample.graph()
        return [_simulated(graph, f"{seed} {sample.name} {draw}") for draw in range(_DRAWS_PER_ANNOTATION)]
    picture = read_picture(sample.image)
    frame, constituents = loaded_parser(weights).detect(picture)
    return [Example(constituents, as_truth(sample.graph(picture.size), picture, frame))]
