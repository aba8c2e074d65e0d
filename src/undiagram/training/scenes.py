"""Pictures with their ground truth, by seed: from our generator, or from a folder of rendered diagrams."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from undiagram.geometry import Array
from undiagram.training.generator.assets import Assets
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.generator.rendering import generate
from undiagram.training.ground_truth.parts import GroundTruth
from undiagram.training.rendered.folder import samples_in
from undiagram.training.rendered.loading import rendered_picture

MOST_PARSED_PIXELS = 1_800_000  # parsing a larger scene costs more than it teaches
_RENDERED_SHARE = 0.45

# Opened once, in the process that draws.
_assets, _samples = cache(Assets), cache(samples_in)


@dataclass(frozen=True)
class Scenes:
    """At least one of the two is given."""

    pack: Path | None
    rendered: Path | None = None

    def draw(self, seed: str) -> tuple[Array, GroundTruth]:
        rng = RandomGenerator(f"{seed} renderer")
        if self.rendered and (not self.pack or rng.chance(_RENDERED_SHARE)):
            return rendered_picture(rng.choice(_samples(self.rendered)), rng)
        assert self.pack
        rendering = generate(_assets(self.pack), seed)
        scene = rendering.scene
        return rendering.pixels, GroundTruth(blobs=scene.blobs, texts=scene.texts, arrows=scene.arrows)
