"""The square crops that the detector learns from: of generated scenes, and of annotated and rendered pictures."""

import hashlib
import json
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import Dataset

from undiagram import geometry
from undiagram.detection.frame import Frame, background_colour, on_light_background
from undiagram.evaluation.dataset import Sample
from undiagram.evaluation.text_lines import usual_line_height
from undiagram.geometry import Array
from undiagram.sources.images import read_picture
from undiagram.training.detector.targets import paint_targets
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.generator.rendering import degraded
from undiagram.training.ground_truth.graphs import as_truth
from undiagram.training.ground_truth.parts import GroundTruth
from undiagram.training.scenes import Scenes

# A picture costs more to make than a crop costs to learn from, so each gives several, some steps apart.
_CROPS_PER_PICTURE, _PICTURES_AT_ONCE = 3, 96


@dataclass(frozen=True)
class TrainingData:
    scenes: Scenes | None
    samples: tuple[Sample, ...] = ()  # each with a picture and an annotation

    @property
    def fingerprint(self) -> str:
        """Tells one set of annotated pictures from another. Empty where there are none."""
        names = json.dumps([sample.name for sample in self.samples])
        return hashlib.sha256(names.encode()).hexdigest() if self.samples else ""


def annotated_picture(sample: Sample, rng: RandomGenerator) -> tuple[Array, GroundTruth]:
    assert sample.image
    picture = read_picture(sample.image)
    graph, pixels = sample.graph(picture.size), on_light_background(picture.pixels)
    line_height = usual_line_height(graph)
    frame = Frame.around(pixels, line_height and line_height * len(pixels) / picture.size[1] * rng.scale(0.8, 1.25))
    return degraded(rng, frame.pixels), as_truth(graph, picture, frame)


def cropped(pixels: Array, truth: GroundTruth, rng: RandomGenerator, side: int) -> tuple[Array, Array]:
    """A square around some part with its targets, at times mirrored or in other colours."""
    spots = [arrow.path[rng.randrange(len(arrow.path))] for arrow in truth.arrows]
    spots += [geometry.centre(part.box) for part in (truth.texts or truth.blobs)]
    focus = rng.choice(spots or [np.zeros(2)]) + np.array((rng.uniform(-100, 100), rng.uniform(-100, 100)))
    slack = np.array(pixels.shape[1::-1]) - side
    left, top = np.clip(np.round(focus - side / 2), np.minimum(slack, 0) - 8, np.maximum(slack, 0) + 8).astype(int)
    crop = np.full((side, side, 3), background_colour(pixels), np.uint8)
    part = pixels[max(top, 0) : top + side, max(left, 0) : left + side]
    crop[max(-top, 0) :, max(-left, 0) :][: part.shape[0], : part.shape[1]] = part
    sign = -1 if rng.chance(0.25) else 1
    linear, origin = np.diag([sign, 1.0]), np.array([left if sign > 0 else -left - side, top])
    truth.move(linear, origin, 1)
    targets = paint_targets(truth, side, side)
    truth.move(linear, -origin @ linear, 1)
    return np.ascontiguousarray(crop[:, ::sign, rng.sample(range(3), 3) if rng.chance(0.3) else slice(None)]), targets


class Crops(Dataset[tuple[Tensor, Tensor]]):
    """Sample number N is the same in every run with the same seed."""

    def __init__(self, data: TrainingData, side: int, seed: int) -> None:
        self._data, self._side, self._seed = data, side, seed
        self._group, self._pictures = 0, dict[int, tuple[Array, GroundTruth]]()

    def _picture(self, seed: str) -> tuple[Array, GroundTruth]:
        scenes, samples, rng = self._data.scenes, self._data.samples, RandomGenerator(f"{seed} source")
        if scenes and (not samples or rng.chance(0.5)):
            return scenes.draw(seed)
        return annotated_picture(rng.choice(samples), rng)

    def __getitem__(self, number: int) -> tuple[Tensor, Tensor]:
        group, place = number // (_CROPS_PER_PICTURE * _PICTURES_AT_ONCE), number % _PICTURES_AT_ONCE
        if group != self._group:
            self._group, self._pictures = group, {}
        if place not in self._pictures:
            self._pictures[place] = self._picture(f"detector {self._seed} {group} {place}")
        pixels, targets = cropped(*self._pictures[place], RandomGenerator(f"crop {self._seed} {number}"), self._side)
        return torch.from_numpy(pixels), torch.from_numpy(targets)
