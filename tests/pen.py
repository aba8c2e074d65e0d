"""Handwriting for tests: joined-up letters, drawn as unsteady curves."""

import cv2
import numpy as np
from scipy.interpolate import splev, splprep

# Points of a letter's one stroke, each two digits: across, then up. Small letters stand on 2 and reach 5.
_LETTERS = {
    "a": "35 15 03 12 33 35 33 42",
    "c": "35 15 03 12 32",
    "d": "35 15 03 12 33 39 34 42",
    "e": "03 24 25 15 03 12 32",
    "h": "03 27 19 06 02 14 35 33 42",
    "l": "03 27 19 06 03 22",
    "m": "05 02 14 25 22 34 45 43 52",
    "n": "05 02 14 35 33 42",
    "o": "25 04 02 22 34 25 45",
    "r": "05 13 12 14 25 35",
    "s": "25 05 04 23 22 02",
}
NAMES = ["send order", "load hold", "close deal", "read more"]


def _write(pixels, text, x, y, random):
    for letter in text:
        if letter in _LETTERS:
            points = np.array([list(map(float, point)) for point in _LETTERS[letter].split()])
            points += random.normal(0, 0.17, points.shape)
            across, up = splev(np.linspace(0, 1, 40), splprep(points.T, s=0, k=2)[0])
            curve = np.stack([x + 4 * across + 0.8 * up, y - 4.5 * up + random.normal(0, 0.7)], 1)
            cv2.polylines(pixels, [(curve * 16).astype(np.int32)], False, (40, 40, 90), 2, cv2.LINE_AA, 4)
        x += 4 * points[:, 0].max() + 3 if letter in _LETTERS else 22


def handwritten_chain():
    pixels, random = np.full((660, 400, 3), 255, np.uint8), np.random.default_rng(0)
    for number, name in enumerate(NAMES):
        top = 30 + 160 * number
        cv2.rectangle(pixels, (60, top), (340, top + 100), (40, 40, 90), 2)
        _write(pixels, name, 100, top + 72, random)
        if number:
            cv2.arrowedLine(pixels, (200, top - 60), (200, top - 2), (40, 40, 90), 2, cv2.LINE_AA, tipLength=0.25)
    return pixels
