"""Drawn inputs, from which the range of each layer's values is measured."""

import string

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from undiagram.geometry import Array

_ALPHABETS = string.ascii_lowercase + "    ", string.ascii_uppercase + "  ", string.printable[:95]


def _words(rng: np.random.Generator, length: int) -> str:
    return "".join(rng.choice(list(rng.choice(_ALPHABETS, p=(0.6, 0.2, 0.2))), length)).strip() or "a"


def _colours(rng: np.random.Generator) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Of paper and ink: mostly dark on light, and often black on white."""
    strength = rng.choice([0, 0, 60, 130])
    light, dark = (tuple(map(int, each)) for each in (255 - rng.random(3) * strength, rng.random(3) * strength))
    return (light, dark) if rng.random() < 0.85 else (dark, light)


def _worn(rng: np.random.Generator, picture: Image.Image) -> Array:
    quality = int(rng.choice([40, 80, 100]))
    return np.asarray(
        cv2.imdecode(cv2.imencode(".jpg", np.asarray(picture), (cv2.IMWRITE_JPEG_QUALITY, quality))[1], 1)
    )


def page(rng: np.random.Generator, side: int = 320) -> Array:
    """Labelled shapes and lines, on plain paper or on patches of colour."""
    paper, ink = _colours(rng)
    patches = Image.fromarray(rng.integers(60, 256, (12, 12, 3), np.uint8)).resize((side, side))
    picture = patches if rng.random() < 0.2 else Image.new("RGB", (side, side), paper)
    draw = ImageDraw.Draw(picture)
    for _ in range(rng.integers(3, 14)):
        draw.line(rng.integers(0, side, 4).tolist(), ink, int(rng.integers(1, 3)))
        fill, colour = _colours(rng)
        place, font = rng.integers(0, side - 30, 2).tolist(), ImageFont.load_default(int(rng.choice([9, 11, 13, 22])))
        text = "\n".join(_words(rng, int(rng.integers(1, 16))) for _ in range(rng.integers(1, 4)))
        box = np.add(draw.textbbox(place, text, font), np.array([-1, -1, 1, 1]) * rng.integers(3, 16)).tolist()
        (draw.ellipse if rng.random() < 0.3 else draw.rectangle)(box, fill, ink)
        draw.text(place, text, colour, font)
    return _worn(rng, picture)


def line(rng: np.random.Generator, height: int) -> Array:
    """A crop of a line of text."""
    (paper, ink), size = _colours(rng), int(rng.choice([10, 13, 18, 36]))
    text, font = _words(rng, int(rng.integers(1, 24))), ImageFont.load_default(size)
    picture = Image.new("RGB", (int(font.getlength(text)) + size, round(size * rng.uniform(1.1, 1.6))), paper)
    middle = picture.width / 2, picture.height / 2
    ImageDraw.Draw(picture).text(middle, text, ink, font, "mm", stroke_width=rng.choice([0, 0, size / 30]))
    width = max(height, picture.width * height // picture.height)
    return cv2.resize(_worn(rng, picture), (width, height), interpolation=cv2.INTER_CUBIC)
