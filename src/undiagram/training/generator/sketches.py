"""Textbook subjects drawn from scratch: cells, orbits, strata, plants, insects and grains.

They are full of thin lines and closed outlines that are neither arrows nor nodes.
"""

import numpy as np
import skia

from undiagram.geometry import Array
from undiagram.training.generator import paint
from undiagram.training.generator.scene import Scene
from undiagram.training.generator.shapes import arc


class _Sketcher:
    """A square drawing surface whose coordinates run from -1 to 1."""

    def __init__(self, scene: Scene, pixels: int) -> None:
        self.rng = rng = scene.rng
        self.pixels = np.zeros((pixels, pixels, 4), np.uint8)
        self.canvas = skia.Canvas(self.pixels, skia.kRGBA_8888_ColorType)
        self._radius = pixels / 2
        self.letter_radius = min(0.2, 10 / pixels)
        self._background = scene.theme.background if rng.chance(0.3) else None
        self._pen = paint.stroke(scene.theme.ink if rng.chance(0.7) else paint.any_colour(rng), rng.scale(0.7, 2.6))
        self._outlined = self._background is not None or rng.chance(0.6)
        self._colour = paint.pastel if rng.chance(0.35) else paint.any_colour

    def line(self, points: Array) -> None:
        self.canvas.drawPath(paint.polyline((points + 1) * self._radius), self._pen)

    def patch(self, points: Array, colour: paint.Colour | None = None) -> None:
        colour = self._background or colour or self._colour(self.rng)
        path = paint.polyline((points + 1) * self._radius, closed=True)
        shade = colour if self._background else paint.mixed(colour, paint.BLACK, self.rng.choice((0, 0, 0.5)))
        self.canvas.drawPath(path, paint.gradient(colour, shade, tuple(path.getBounds())))
        if self._outlined:
            self.canvas.drawPath(path, self._pen)

    def lump(self, x: float, y: float, x_radius: float, y_radius: float, wobble: float = 0.1) -> Array:
        turn = np.linspace(0, 2 * np.pi, 48)
        waves = sum(np.sin(k * turn + self.rng.uniform(0, 7)) * self.rng.random() / k for k in (2, 3, 5, 8))
        radius = 1 + wobble * waves
        return np.stack([x + x_radius * radius * np.cos(turn), y + y_radius * radius * np.sin(turn)], 1)

    def strand(self, start: Array, angle: float, reach: float) -> Array:
        angles = angle + np.linspace(0, self.rng.uniform(-1, 1), 8)
        steps = np.stack([np.cos(angles), np.sin(angles)], 1) * reach / 8
        return np.vstack([start, start + np.cumsum(steps, 0)])


def _cell(sketcher: _Sketcher) -> None:
    rng, height = sketcher.rng, sketcher.rng.uniform(0.35, 0.88)
    wall = sketcher.lump(0, 0, 0.88, height, rng.uniform(0, 0.25))
    sketcher.patch(wall)
    sketcher.patch(wall * rng.uniform(0.8, 0.95))
    for _ in range(rng.randint(1, 12)):
        radius = rng.scale(0.04, 0.3)
        x, y = rng.uniform(-0.55, 0.55), rng.uniform(-0.55, 0.55) * height
        sketcher.patch(sketcher.lump(x, y, radius, radius * rng.uniform(0.4, 1) * height, 0.3))
        sketcher.line(sketcher.strand(np.array([y, x * height]), rng.uniform(0, 7), radius))


def _rings(sketcher: _Sketcher) -> None:
    rng = sketcher.rng
    squash, solid = rng.choice((1, 1, rng.uniform(0.3, 1))), rng.chance(0.5)
    for radius in np.linspace(0.92, 0.15, rng.randint(1, 6)):
        ring = arc(0, 0, radius, radius * squash, 0, 360, 64)
        if solid:
            sketcher.patch(ring)
            continue
        sketcher.line(ring)
        for x, y in rng.sample(list(ring), rng.randint(0, 3)):
            sketcher.patch(sketcher.lump(x, y, 0.06, 0.06, 0))
    sketcher.patch(sketcher.lump(0, 0, 0.1, 0.1, 0))


def _strata(sketcher: _Sketcher) -> None:
    rng, x = sketcher.rng, np.linspace(-0.99, 0.99, 40)
    peak = np.exp(-(np.abs(x / rng.uniform(0.3, 0.7)) ** 1.4)) * rng.choice((0, 1)) + x * rng.uniform(-0.15, 0.15)
    for level in np.linspace(1, 0.12, rng.randint(3, 9)):
        ripple = rng.uniform(0, 0.04) * np.sin(x * rng.uniform(2, 9) + rng.uniform(0, 7))
        top = 0.8 - level * (1.3 - 0.8 * peak.max() + 1.1 * peak) + ripple
        sketcher.patch(np.vstack([np.stack([x, top], 1), [(0.99, 0.8), (-0.99, 0.8)]]))
    if rng.chance(0.5):
        sketcher.patch(sketcher.lump(0, 0.1, 0.05, 0.65, 0.3))
        sketcher.patch(sketcher.lump(0, 0.6, 0.3, 0.15, 0.3))


def _plant(sketcher: _Sketcher) -> None:
    rng, green = sketcher.rng, paint.from_hsv(sketcher.rng.uniform(0.15, 0.4), 0.7, sketcher.rng.uniform(0.4, 0.8))
    stem = sketcher.strand(np.array([0, 0.5]), -np.pi / 2, 1.2)
    sketcher.line(stem)
    for joint in rng.choices(list(stem[2:]), k=rng.randint(3, 12)):
        rib = sketcher.strand(joint, -np.pi / 2 + rng.sign() * rng.uniform(0.4, 1.5), rng.uniform(0.25, 0.6))
        blade = (
            np.gradient(rib, axis=0)[:, ::-1]
            * (-1, 1)
            * np.sin(np.linspace(0, np.pi, 9))[:, None]
            * rng.uniform(0.3, 2)
        )
        sketcher.patch(np.vstack([rib + blade, (rib - blade)[::-1]]), green)
        sketcher.line(rib)
    for _ in range(rng.randint(0, 12)):
        sketcher.line(sketcher.strand(stem[0], rng.uniform(0.3, 2.8), rng.uniform(0.2, 0.5)))


def _insect(sketcher: _Sketcher) -> None:
    rng, colour = sketcher.rng, paint.any_colour(sketcher.rng)
    sketcher.canvas.rotate(rng.uniform(0, 360), len(sketcher.pixels) / 2, len(sketcher.pixels) / 2)
    legs = rng.choice((0, 3, 3, 4))
    for _ in range(legs):
        leg = sketcher.strand(np.array([rng.uniform(-0.4, 0.1), 0]), rng.uniform(0.6, 2.8), rng.uniform(0.4, 0.75))
        sketcher.line(leg)
        sketcher.line(leg * (1, -1))
    segments, girth, curl = rng.randint(3, 12), rng.uniform(0.08, 0.25), 0 if legs else rng.uniform(-0.7, 0.7)
    for x in np.linspace(0.7, -0.6, segments):
        sketcher.patch(sketcher.lump(x, curl * x * x, 0.9 / segments, girth * (1.2 - abs(x))), colour)
    if legs and rng.chance(0.5):
        wing = sketcher.lump(-0.1, 0.45, rng.uniform(0.1, 0.35), 0.42, 0.2)
        sketcher.patch(wing, colour)
        sketcher.patch(wing * (1, -1), colour)


def _tool(sketcher: _Sketcher) -> None:
    """Long and thin, like an arrow."""
    rng, left = sketcher.rng, -0.95
    sketcher.canvas.rotate(rng.uniform(0, 360), len(sketcher.pixels) / 2, len(sketcher.pixels) / 2)
    for right in [*sorted(rng.uniform(-0.7, 0.7) for _ in range(rng.randint(1, 3))), 0.95]:
        girth = rng.scale(0.03, 0.16)
        sketcher.patch(sketcher.lump((left + right) / 2, 0, (right - left) / 2 + 0.03, girth).clip(-0.97, 0.97))
        sketcher.line(np.array([(left + 0.05, girth / 3), (right - 0.05, girth / 3)]))
        left = right


def _grains(sketcher: _Sketcher) -> None:
    """Craters, spores or eggs, each about as large as a letter O."""
    rng = sketcher.rng
    if rng.chance(0.6):
        sketcher.patch(sketcher.lump(0, 0, 0.9, rng.uniform(0.6, 0.9), rng.uniform(0, 0.1)))
    radius, wobble, colour = sketcher.letter_radius * rng.scale(0.6, 1.5), rng.uniform(0, 0.5), paint.any_colour(rng)
    for _ in range(min(40, 3 + int(rng.uniform(0.02, 0.08) / radius**2))):
        x, y = rng.uniform(-0.6, 0.6), rng.uniform(-0.5, 0.5)
        sketcher.patch(
            sketcher.lump(x, y, radius * rng.uniform(0.5, 1.2), radius * rng.uniform(0.6, 1.3), wobble), colour
        )


def _actor(sketcher: _Sketcher) -> None:
    sketcher.line(arc(0, -0.7, 0.25, 0.25, 0, 360, 20))
    for limb in ([(0, -0.45), (0, 0.3)], [(-0.5, -0.25), (0.5, -0.25)], [(-0.5, 0.95), (0, 0.3), (0.5, 0.95)]):
        sketcher.line(np.array(limb))


_SUBJECTS = {_cell: 2, _rings: 1, _strata: 1.4, _plant: 1, _insect: 1, _tool: 0.4, _grains: 1.3}
_NAMED = {"actor": _actor, "strata": _strata}


def sketch(scene: Scene, pixels: int, name: str | None = None) -> Array:
    """RGBA pixels of the named subject, or of any, cropped to its ink."""
    sketcher = _Sketcher(scene, pixels)
    subject = _NAMED[name] if name else scene.rng.weighted(_SUBJECTS)
    subject(sketcher)
    rows, columns = np.nonzero(sketcher.pixels[..., 3])
    return sketcher.pixels[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1].copy()
