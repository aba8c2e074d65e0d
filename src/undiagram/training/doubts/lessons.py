"""The scenes from which warnings are learned: small ones of boxes and arrows."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from undiagram import geometry
from undiagram.detection.frame import on_light_background
from undiagram.errors import InputError
from undiagram.geometry import Array
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.ground_truth.parts import GroundTruth
from undiagram.training.rendered.folder import read_sample, samples_in
from undiagram.training.rendered.loading import rendered_picture
from undiagram.training.rendered.sample import Sample
from undiagram.training.scenes import Scenes

# A larger scene is nearly always wrong somewhere, so it costs more than it teaches.
_MOST_PIXELS, _MOST_ARROWS = 900_000, 30
_LINE_HEIGHT = 16  # as the detector sees it
_RENDERED_SHARE = 0.55
_MOST_DRAWS = 5


@dataclass(frozen=True)
class Lesson:
    seed: str
    source: Path | Scenes  # a rendered sample, or the generator

    def draw(self) -> tuple[Array, GroundTruth]:
        if isinstance(self.source, Path):
            return rendered_picture(self.source, RandomGenerator(self.seed))
        for attempt in range(_MOST_DRAWS):
            pixels, truth = self.source.draw(f"{self.seed} {attempt}")
            if pixels[..., 0].size <= _MOST_PIXELS and len(truth.arrows) <= _MOST_ARROWS:
                break
        return on_light_background(pixels), truth


def _is_suitable(sample: Sample) -> bool:
    """The other kinds have readers of their own, and a sketch's truth leaves some ink out."""
    if not sample.is_exact or sample.kind in ("sequence", "class", "er", "none") or len(sample.links) > _MOST_ARROWS:
        return False
    heights = [geometry.quad_size(np.array(quad))[1] for text in sample.texts for quad in text.quads] or [_LINE_HEIGHT]
    return bool(sample.size[0] * sample.size[1] * _LINE_HEIGHT**2 <= _MOST_PIXELS * np.median(heights) ** 2)


def lessons_from(scenes: Scenes, count: int, seed: int) -> list[Lesson]:
    """Without an asset pack, a sample may come again, with other wear."""
    paths = list(samples_in(scenes.rendered)) if scenes.rendered else []
    RandomGenerator(f"warnings {seed}").shuffle(paths)
    suitable = (path for path in paths if _is_suitable(read_sample(path)))
    sources = list[Path | Scenes](islice(suitable, round(count * _RENDERED_SHARE) if scenes.pack else count))
    if scenes.pack:
        sources += [Scenes(scenes.pack)] * (count - len(sources))
    if not sources:
        raise InputError(f"{scenes.rendered}: it holds no small diagram of boxes and arrows")
    return [Lesson(f"warnings {seed} {number}", sources[number % len(sources)]) for number in range(count)]
