"""The ways in which programs draw each marker. Its tip is at the origin, and its line runs to the right."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from undiagram.diagram.relationships import Marker
from undiagram.geometry import Array
from undiagram.training.generator.randomness import RandomGenerator

Fill = Literal["open", "hollow", "solid"]
Sign = tuple[Array, Fill]


@dataclass(frozen=True)
class Style:
    signs: list[Sign]
    covered: float = 0  # how much of the line it replaces
    has_ring: bool = False


def _sign(fill: Fill, *points: tuple[float, float]) -> Sign:
    return np.array(points, float), fill


def _circle(x: float, radius: float, fill: Fill = "hollow", share: float = 1) -> Sign:
    angles = np.pi + np.linspace(-np.pi, np.pi, 17) * share
    return np.column_stack([x + radius * np.cos(angles), radius * np.sin(angles)]), fill


def _bar(x: float, half: float, thickness: float = 0) -> Sign:
    if not thickness:
        return _sign("open", (x, -half), (x, half))
    return _sign("solid", (x, -half), (x, half), (x - thickness, half), (x - thickness, -half))


def _arrow(rng: RandomGenerator) -> Style:
    length = rng.scale(5.5, 21)
    half = length * rng.uniform(0.28, 0.6)
    barbs = (-length, -half), (0, 0), (-length, half)
    notch = (-length * rng.uniform(0.5, 0.8), 0)
    return Style([rng.choice((_sign("open", *barbs), _sign("solid", *barbs), _sign("solid", *barbs, notch)))])


def _triangle(rng: RandomGenerator) -> Style:
    length = rng.scale(7, 28)
    half = min(length * rng.uniform(0.3, 0.62), 14)
    return Style([_sign("hollow", (-length, -half), (0, 0), (-length, half))], length)


def _diamond(rng: RandomGenerator, fill: Fill) -> Style:
    length = rng.scale(8, 28)
    half = max(2.6, min(length * rng.uniform(0.2, 0.5), 9))
    return Style([_sign(fill, (-length / 2, -half), (0, 0), (-length / 2, half), (-length, 0))], length)


def _with_second_sign(rng: RandomGenerator, signs: list[Sign], behind: float, half: float, thickness: float) -> Style:
    """A ring, a bar or nothing stands behind a crow's foot or a bar."""
    second, radius = rng.weighted({"ring": 3, "bar": 3, "nothing": 3}), max(2.5, half * rng.uniform(0.5, 0.9))
    if second == "ring":
        signs.append(_circle(-behind - radius - rng.uniform(0, radius), radius))
    elif second == "bar":
        signs.append(_bar(-behind - rng.uniform(0, 0.6 * half), half, thickness))
    return Style(signs, has_ring=second == "ring")


def _one(rng: RandomGenerator) -> Style:
    half, thickness = rng.scale(3, 10), rng.uniform(1, 2) * rng.chance(0.25)
    gap = rng.uniform(1.5, 3) if thickness else max(3, half * rng.uniform(0.5, 1.6))
    return _with_second_sign(rng, [_bar(-gap, half, thickness)], gap + thickness + 2.5, half, thickness)


def _many(rng: RandomGenerator) -> Style:
    length = rng.scale(5.5, 20)
    half, form = min(length * rng.uniform(0.4, 0.8), 10), rng.weighted({"toes": 6, "solid": 2, "curved": 2})
    if form == "solid":
        notch = -length * rng.uniform(0.3, 0.55)
        foot = _sign("solid", (0, -half), (-length, 0), (0, half), (notch, 0))
    else:
        across = np.linspace(-1, 1, 13)
        back = 1 - np.abs(across) if form == "toes" else np.sqrt(1 - np.abs(across))
        foot = np.column_stack([-length * back, half * across]), "open"
    return _with_second_sign(rng, [foot], length, half, rng.uniform(1, 2) * (form == "solid"))


def _other(rng: RandomGenerator) -> Style:
    radius = rng.scale(3, 8)
    ring, side = _circle(-radius, radius), 2 * radius
    square = (0, -radius), (0, radius), (-side, radius), (-side, -radius)
    cross = [_sign("open", (-radius, way * radius), (-radius - side, -way * radius)) for way in (1, -1)]
    looks = (
        [ring], [_circle(-radius, radius, "solid")], [ring, _bar(-radius, radius), _sign("open", (0, 0), (-side, 0))],
        [ring, _circle(-3 * radius, radius)], [_sign(rng.choice(("hollow", "solid")), *square)], cross,
        [_circle(0, 1.5 * radius, "open", 0.5)], [_circle(-3 * radius, radius), _bar(-radius, radius / 2, radius)],
    )  # fmt: skip
    return Style(rng.choice(looks))


STYLES: dict[Marker, Callable[[RandomGenerator], Style]] = {
    "none": lambda _: Style([]),
    "arrow": _arrow,
    "triangle": _triangle,
    "diamond": lambda rng: _diamond(rng, "hollow"),
    "filled-diamond": lambda rng: _diamond(rng, "solid"),
    "one": _one,
    "many": _many,
    "other": _other,
}
