"""What lies behind a diagram, and is neither a node nor a line."""

import numpy as np

from undiagram import geometry
from undiagram.geometry import Array, Box
from undiagram.training.generator import paint, pictures
from undiagram.training.generator.scene import Layer, Scene


def _horizon(scene: Scene, box: Box, level: float) -> Array:
    """Hills, waves or a straight edge, at a share of the box's height."""
    rng, x = scene.rng, np.linspace(box[0], box[2], 120)
    hills = rng.choice((0, rng.uniform(0, 0.1), rng.uniform(0, 0.1))) * np.sin(x / rng.uniform(30, 150))
    waves = rng.choice((0, rng.uniform(2, 10))) * np.abs(np.sin(x / rng.uniform(8, 30)))
    return np.stack([x, box[1] + (box[3] - box[1]) * (level + hills) + waves], 1)


def _add_blades(scene: Scene, horizon: Array, colour: paint.Colour) -> None:
    """Grass, reeds or roots."""
    rng, length = scene.rng, scene.rng.scale(6, 45)
    pen = paint.stroke(paint.mixed(colour, paint.BLACK, rng.uniform(0.1, 0.45)), rng.scale(0.6, 3))
    for tuft in rng.choices(list(horizon), k=rng.randint(2, 14)):
        for _ in range(rng.randint(3, 9)):
            rise = np.linspace(0, rng.uniform(0.4, 1), 6)[:, None]
            blade = tuft + length * rise * (0, -1) + length * rise**2 * (rng.uniform(-0.7, 0.7), 0.2)
            scene.layers[Layer.BACKDROP].drawPath(paint.polyline(blade), pen)


def add_scenery(scene: Scene, box: Box) -> None:
    """A sky over layers of land or water."""
    rng, canvas = scene.rng, scene.layers[Layer.BACKDROP]
    sky, land = (paint.mixed(paint.any_colour(rng), scene.theme.background, rng.uniform(0.05, 0.8)) for _ in range(2))
    below = rng.choice((sky := scene.theme.as_backdrop(sky), scene.theme.background))
    canvas.drawRect(paint.rect(box), paint.gradient(sky, below, (0, box[1], 0, box[3])))
    is_outlined, is_overgrown = rng.chance(0.25), rng.chance(0.35)
    for level in sorted(rng.uniform(0.02, 0.9) for _ in range(rng.randint(0, 4))):
        horizon = _horizon(scene, box, level)
        colour = scene.theme.as_backdrop(paint.mixed(land, paint.any_colour(rng), rng.uniform(0.1, 0.4)))
        layer = paint.polyline(np.vstack([horizon, geometry.corners(box)[2:]]), closed=True)
        canvas.drawPath(layer, paint.fill(colour))
        if is_outlined:
            canvas.drawPath(layer, paint.stroke(paint.mixed(colour, paint.BLACK, 0.4), rng.scale(0.6, 2)))
        if is_overgrown:
            _add_blades(scene, horizon, colour)
    if rng.chance(0.5):
        texture = pictures.to_bytes(128 + pictures.noise(rng, 120, 160, rng.uniform(0.5, 1.1)) * 50)
        pictures.draw_picture(
            scene, np.dstack([texture, np.full((120, 160), rng.randint(15, 65), np.uint8)]), box, Layer.BACKDROP
        )


def add_grid(scene: Scene, box: Box) -> None:
    canvas, pitch = scene.layers[Layer.BACKDROP], scene.rng.uniform(8, 20)
    pen = paint.stroke(paint.mixed(scene.theme.background, scene.theme.ink, scene.rng.uniform(0.04, 0.14)), 0.8)
    for x in np.arange(box[0], box[2], pitch):
        canvas.drawLine(x, box[1], x, box[3], pen)
    for y in np.arange(box[1], box[3], pitch):
        canvas.drawLine(box[0], y, box[2], y, pen)
