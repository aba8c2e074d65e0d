"""Draws a line that ends on the side of a box, among the things that stand near such ends."""

import math

import cv2
import numpy as np

from undiagram import geometry
from undiagram.diagram.relationships import Marker
from undiagram.geometry import Array, Box
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.markers.styles import STYLES, Style

_SIZE = 64, 96
_FINER = 3  # it is drawn this much larger, which smooths it
_TIP = np.array([54.0, 48.0])
_WORDS = ("1", "*", "0..1", "1..*", "0..N", "n", "{0,1}", "items", "<<use>>", "owner", "has")


class _Pen:
    def __init__(self, rng: RandomGenerator) -> None:
        self._rng, self.paper = rng, rng.randint(200, 255) if rng.chance(0.3) else 255
        self.pixels = np.full(np.multiply(_SIZE[::-1], _FINER), self.paper, np.uint8)
        self.ink, self.width = rng.randint(0, 150 if rng.chance(0.3) else 50), rng.weighted({2: 4, 3: 5, 4: 2, 6: 1})
        self._hollow = rng.choice((self.paper, self.paper, 255, self.paper - rng.randint(0, 35)))

    def line(self, points: Array, dash: float = 0) -> None:
        pieces = [points]
        if dash:
            stops = geometry.resampled(points, dash)[self._rng.randint(0, 1) :]
            pieces = list(stops[: len(stops) // 2 * 2].reshape(-1, 2, 2))
        cv2.polylines(self.pixels, [_fine(piece) for piece in pieces], False, self.ink, self.width - 1)

    def area(self, points: Array, colour: int) -> None:
        cv2.fillPoly(self.pixels, [_fine(points)], colour)

    def connector(self, tip: Array, angle: float, style: Style) -> Array:
        """Returns its path, which may curve or turn a corner."""
        rng, back = self._rng, np.arange(0.0, 72, 3)
        clear = _reach(style)
        bend = np.maximum(back - clear, 0) * rng.gauss(0, 0.02) * rng.chance(0.4)
        bend += (back > clear + rng.uniform(3, 30)) * rng.sign() * rng.chance(0.15) * np.pi / 2
        path = np.vstack([tip, tip - 3 * np.column_stack([np.cos(angle + bend), np.sin(angle + bend)]).cumsum(0)])
        self.line(geometry.trimmed(path, style.covered, 0), rng.scale(2, 9) * rng.chance(0.35))
        self.signs(tip, angle, style)
        return path

    def signs(self, tip: Array, angle: float, style: Style) -> None:
        outward = np.array([math.cos(angle), math.sin(angle)])
        for points, fill in style.signs:
            placed = tip + points @ np.stack([outward, geometry.perpendicular(outward)])
            if fill != "open":
                self.area(placed, self.ink if fill == "solid" else self._hollow)
            self.line(placed if fill == "open" else np.vstack([placed, placed[:1]]))

    def word(self, near: Array, is_turned: bool) -> None:
        rng, layer = self._rng, np.full((16 * _FINER, 40 * _FINER), 255, np.uint8)
        cv2.putText(layer, rng.choice(_WORDS), (0, 12 * _FINER), 0, _FINER * rng.uniform(0.3, 0.5), 0, _FINER)
        layer = np.rot90(layer, -is_turned)
        x, y, width, height = cv2.boundingRect(~layer)
        above = rng.chance(0.5) * (height + 2 * _FINER * (gap := rng.uniform(3, 12)))
        left, top = np.maximum((near + (0, gap)) * _FINER - (width, above), 0).astype(int)
        place = self.pixels[top : top + height, left : left + width]
        np.minimum(place, layer[y : y + place.shape[0], x : x + place.shape[1]], out=place)


def _reach(style: Style) -> float:
    return max((-float(points[:, 0].min()) for points, _ in style.signs), default=4)


def _fine(points: Array) -> Array:
    fine: Array = np.round(points * _FINER - 0.5).astype(np.int32)
    return fine


def _worn(rng: RandomGenerator, pixels: Array) -> Array:
    zoom = rng.uniform(0.55, 1) if rng.chance(0.4) else 1  # small originals reach the frame enlarged
    pixels = cv2.resize(pixels, _SIZE, interpolation=cv2.INTER_AREA if rng.chance(0.93) else cv2.INTER_NEAREST_EXACT)
    small = cv2.resize(pixels, None, None, zoom, zoom, cv2.INTER_AREA)
    if rng.chance(0.2):
        small = np.asarray(
            cv2.imdecode(cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(35, 90)])[1], 0)
        )
    return cv2.resize(small, _SIZE, interpolation=cv2.INTER_CUBIC)


def draw_end(rng: RandomGenerator, marker: Marker | None) -> tuple[Array, Array, Box, bool]:
    """The pixels, the line's path to the box, that box, and whether there is a ring. Without a marker, no line."""
    pen, top = _Pen(rng), _TIP[1] - (rng.uniform(0, 12) if rng.chance(0.12) else 99)
    box = float(_TIP[0]), float(top), 200.0, 200.0
    if rng.chance(0.15):
        pen.area(geometry.corners(box) - (rng.uniform(2, 5), -3), pen.paper - rng.randint(15, 90))  # a shadow
    angle = 0.0 if rng.chance(0.45) else float(np.clip(rng.gauss(0, 0.7), -1.3, 1.3))
    for _ in range(rng.weighted({0: 6, 1: 2, 2: 1})):
        side = rng.sign()
        neighbour = STYLES[marker if marker and rng.chance(0.5) else rng.choice(list(STYLES))](rng)
        pen.connector(_TIP + (0, side * rng.uniform(8, 28)), angle - side * rng.uniform(0, 0.6), neighbour)
    if rng.chance(0.15):
        x = _TIP[0] - rng.uniform(16 if marker else 3, 44)
        pen.line(np.array([(x, 0), (x + rng.gauss(0, 12) * rng.chance(0.3), _SIZE[1])]))  # a line that passes
    style, outward = STYLES[marker or "none"](rng), np.array([math.cos(angle), math.sin(angle)])
    tip = _TIP - outward * (rng.uniform(0, 5) if rng.chance(0.25) else rng.uniform(-1, 1))
    path = pen.connector(tip, angle, style) if marker else np.array([tip, tip - 40 * outward])
    if marker and rng.chance(0.12):  # so short a line that its other end shows
        far = tip - outward * (_reach(style) + rng.uniform(0, 14))
        other = STYLES[rng.choice(("none", "arrow", "diamond", "filled-diamond", "one", "many"))](rng)
        pen.signs(far := far - outward * max(_reach(other), 8), angle + np.pi, other)
        pen.area(wall := geometry.corners((-50, -50, float(far[0]), 200)), pen.paper - rng.randint(0, 60))
        pen.line(wall[1:3])
    for _ in range(rng.weighted({0: 6, 1: 3, 2: 1})):
        pen.word(tip - outward * rng.uniform(1, 16), rng.chance(0.5))
    pen.area(geometry.corners(box), rng.randint(0, 255) if rng.chance(0.3) else pen.paper - rng.randint(0, 25))
    if rng.chance(0.9):
        pen.ink, pen.width = rng.choice((pen.ink, rng.randint(0, 180))), rng.choice((pen.width, rng.randint(2, 7)))
        pen.line(geometry.corners(box)[[1, 0, 3]])
    return _worn(rng, pen.pixels), np.vstack([path[:0:-1], _TIP]), box, style.has_ring
