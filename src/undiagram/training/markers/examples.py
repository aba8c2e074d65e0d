"""Patches with their markers, from drawn ends and from rendered diagrams."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from undiagram import geometry
from undiagram.detection.frame import Frame
from undiagram.diagram.relationships import Marker
from undiagram.geometry import Array, Box
from undiagram.kinds.schema.patches import CLASSES, DIRECTION_REACH, MARKERS, patch_at
from undiagram.sources.images import read_picture
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.markers.scenes import draw_end
from undiagram.training.rendered.folder import read_sample

Example = tuple[Array, int, float]  # a patch, its class, and whether it has a ring: NaN where that is unknown
_CUTS_OF_A_REAL_END = 8


def _jittered(rng: RandomGenerator, pixels: Array, path: Array, box: Box) -> Array:
    """Cut as loosely as a detected line and box would have it."""
    x, y = geometry.end_direction(path, DIRECTION_REACH)
    angle, spread = math.atan2(y, x) + rng.gauss(0, 0.15), rng.choice((0.8, 1.5, 2.6))
    tip = path[-1] + (rng.gauss(0, spread), rng.gauss(0, spread))
    outward = np.array([math.cos(angle), math.sin(angle)])
    return patch_at(pixels, tip, outward, geometry.grown(box, rng.gauss(0, 0.6 * spread)))


def drawn_examples(rng: RandomGenerator, count: int) -> Iterator[Example]:
    choices: tuple[Marker | None, ...] = (*MARKERS, "none", "arrow", "one", "many", None)
    for _ in range(count):
        pixels, path, box, has_ring = draw_end(rng, marker := rng.choice(choices))
        yield _jittered(rng, pixels, path, box), CLASSES.index(marker or "no_line"), has_ring


def rendered_examples(rng: RandomGenerator, paths: Sequence[Path]) -> Iterator[Example]:
    """From the class and ER diagrams among them."""
    for path in paths:
        sample = read_sample(path)
        heights = [geometry.quad_size(np.array(quad))[1] for text in sample.texts for quad in text.quads]
        if sample.kind not in ("class", "er") or not sample.links or not heights:
            continue
        pixels = read_picture(path.with_suffix(".png")).pixels
        frame = Frame.around(pixels, float(np.median(heights)) * rng.scale(0.9, 1.3))
        for link in sample.links:
            line = sample.strokes[link.stroke]
            for shape, marker, step in zip((link.source, link.target), line.markers, (-1, 1), strict=True):
                way = frame.from_picture(np.array(line.path[::step]))
                box = geometry.bounds(frame.from_picture(np.array(sample.shapes[shape].outline)))
                way = geometry.resampled(way, 1)
                way = way[: max(2, len(way) - int((geometry.box_distances(way, box)[::-1] > 0).argmax()))]
                for _ in range(_CUTS_OF_A_REAL_END * (sample.shapes[shape].kind == "shape")):
                    has_ring = math.nan if marker in ("one", "many") else 0
                    yield _jittered(rng, frame.pixels, way, box), CLASSES.index(marker), has_ring
