"""Composes a scene from a seed, and turns it into degraded pixels with the truth moved to match."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
import skia

from undiagram import geometry
from undiagram.geometry import Array, Box
from undiagram.training.generator import (
    block_diagrams,
    decorations,
    drawings,
    flowcharts,
    graphs,
    hierarchies,
    labelled,
    pages,
    paint,
)
from undiagram.training.generator.assets import Assets
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.generator.scene import Scene
from undiagram.training.generator.theme import Theme

Layout = Callable[[Scene], None]

# layout: (weight, how often it takes a textbook's look); the kinds that real pictures fail on weigh more
_LAYOUTS: dict[Layout, tuple[float, float]] = {
    graphs.grid: (19, 0.36),
    flowcharts.flowchart: (11, 0),
    graphs.tree: (5, 0.35),
    hierarchies.hierarchy: (16, 0.1),
    block_diagrams.block_diagram: (14, 0),
    graphs.cycle: (19, 0.9),
    graphs.web: (30, 0.8),
    graphs.nested: (18, 0.03),
    pages.page: (8, 0),
    labelled.labelled_drawing: (24, 1),
    drawings.stages: (6, 1),
    drawings.gallery: (2, 1),
    drawings.document: (1.2, 0.5),
}


@dataclass
class Rendering:
    pixels: Array  # RGB
    scene: Scene  # its truth is in the coordinates of the pixels


def compose(assets: Assets, rng: RandomGenerator, layout: Layout | None = None) -> tuple[Scene, Box]:
    layout = layout or rng.weighted(
        {layout: weight for layout, (weight, _) in _LAYOUTS.items() if assets.has_pages or layout is not pages.page}
    )
    scene = Scene(rng, assets, Theme(rng, illustrated=rng.chance(_LAYOUTS[layout][1] if layout in _LAYOUTS else 0.3)))
    layout(scene)
    if layout not in _LAYOUTS:  # it is no diagram, and gets none of a diagram's titles and legends
        return scene, geometry.grown(scene.extent(), rng.uniform(2, 40))
    if scene.theme.illustrated and rng.chance(0.1):
        labelled.annotate_nodes(scene)
    return scene, decorations.decorate(scene)


def generate(assets: Assets, seed: str, layout: Layout | None = None) -> Rendering:
    rng = RandomGenerator(seed)
    scene, page = compose(assets, rng, layout)
    zoom = rng.scale(0.8, 1.3) if rng.chance(0.8) else rng.scale(0.6, 1.8)
    stretch = rng.scale(0.8, 1.25) if rng.chance(0.12) else 1
    skew = math.radians(rng.uniform(-1.5, 1.5)) if rng.chance(0.05) else 0
    linear = np.array([[math.cos(skew), math.sin(skew)], [-math.sin(skew), math.cos(skew)]]) * (zoom * stretch, zoom)
    window = geometry.bounds(geometry.corners(page) @ linear)
    width, height = (max(32, round(extent)) for extent in geometry.size(window))
    origin = np.array(window[:2])
    # Small originals reach the detector enlarged, and so blurred.
    resolution = rng.uniform(0.55, 1) if rng.chance(0.35) and zoom > 0.85 else 1
    pixels = np.zeros((round(height * resolution), round(width * resolution), 4), np.uint8)
    canvas = skia.Canvas(pixels, skia.kRGBA_8888_ColorType)
    canvas.drawPaint(paint.fill(scene.theme.background))
    canvas.scale(pixels.shape[1] / width, pixels.shape[0] / height)
    canvas.concat(skia.Matrix.MakeAll(*linear[:, 0], -origin[0], *linear[:, 1], -origin[1], 0, 0, 1))
    for layer in scene.finish():
        canvas.drawPicture(layer)
    scene.move(linear, origin, zoom)
    pixels = degraded(rng, cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB))
    return Rendering(cv2.resize(pixels, (width, height), interpolation=cv2.INTER_CUBIC), scene)


def degraded(rng: RandomGenerator, pixels: Array) -> Array:
    if rng.chance(0.08):
        pixels = cv2.cvtColor(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    if rng.chance(0.05):  # drawn without anti-aliasing
        grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
        is_ink = (grey < np.minimum(cv2.blur(grey, (7, 7)) * 0.85, 190))[..., None]
        pixels = np.where(is_ink, cv2.erode(pixels, np.ones((3, 3))), cv2.medianBlur(pixels, 3))
    if rng.chance(0.15):
        pixels = cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.4, 0.9))
    elif rng.chance(0.2):
        pixels = cv2.addWeighted(pixels, 1.7, cv2.GaussianBlur(pixels, (0, 0), 1), -0.7, 0)
    if rng.chance(0.15):
        contrast = rng.uniform(0.6, 1)
        pixels = cv2.convertScaleAbs(pixels, alpha=contrast, beta=255 * (1 - contrast) * rng.uniform(0.5, 1))
    if rng.chance(0.07):
        grain = rng.arrays().standard_normal((*pixels.shape[:2], 1), np.float32) * rng.uniform(2, 10)
        pixels = np.clip(pixels + grain, 0, 255).astype(np.uint8)
    if rng.chance(0.4):
        _, encoded = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(30, 92)])
        pixels = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))
    return pixels
