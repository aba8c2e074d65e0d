"""Finds the sheet or board in a photo, and evens out the light on it."""

from dataclasses import dataclass

import cv2
import numpy as np

from undiagram.detection.ocr import resized
from undiagram.geometry import Array

_SIDE = 640  # of the small copy in which the paper is found
_THICKEST_INK = np.ones((9, 9), np.uint8)
_FLAT_SHARE = 0.25  # of one exact colour, which no camera gives
_STEEPEST_SHADOW = 0.05  # a change in the logarithm of brightness, over two pixels; an object's edge is steeper
_INK = 0.12  # darkness, as a share of the paper's brightness
_LEAST_PART, _LEAST_PAPER = 0.03, 0.15  # of the picture
_MOST_SATURATION, _DIMMEST, _LEAST_UNEVENNESS = 0.42, 80, 0.03
_MOST_BLUE, _ONE_TINT, _MOSTLY_BARE = 0.2, 0.1, 0.83
_INK_DARKNESS, _MOST_GAIN = 0.75, 3.0


def has_flat_background(pixels: Array) -> bool:
    """Or a drawn gradient, which is flat in one direction."""
    grid = cv2.resize(pixels, (64, 64), interpolation=cv2.INTER_NEAREST_EXACT)
    if any((each[:16] == each[48:]).all(2).mean() > _FLAT_SHARE for each in (grid, grid.swapaxes(0, 1))):
        return True
    sample = grid.reshape(-1, 3).astype(np.int32)
    _, first, counts = np.unique(sample @ (1 << 16, 1 << 8, 1), return_index=True, return_counts=True)
    return bool((np.abs(sample - sample[first[counts.argmax()]]).max(1) <= 1).mean() > _FLAT_SHARE)


def with_long_side(pixels: Array, side: int) -> Array:
    """No larger than it was."""
    if (scale := side / max(pixels.shape[:2])) >= 1:
        return pixels
    return resized(pixels, max(1, round(pixels.shape[1] * scale)), max(1, round(pixels.shape[0] * scale)))


def _grey(pixels: Array) -> Array:
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32) + 4


def _hull(mask: Array) -> Array:
    outlines = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return cv2.fillConvexPoly(np.zeros(mask.shape, np.uint8), cv2.convexHull(np.vstack(outlines)), 1).view(bool)


def _is_pale(colours: Array) -> bool:
    """Unlike a wooden desk or a dark one."""
    saturation = 1 - (colours.min(1) + 1.0) / (colours.max(1) + 1.0)
    return bool(np.quantile(saturation, 0.9) < _MOST_SATURATION and np.quantile(colours.mean(1), 0.95) > _DIMMEST)


def _bare_paper(without_ink: Array, darkness: Array) -> Array:
    """The large, smooth, pale regions with ink. A hard shadow makes two; one within another is a filled shape."""
    slope = cv2.morphologyEx(np.log(_grey(without_ink)), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    count, regions = cv2.connectedComponents((slope < _STEEPEST_SHADOW).view(np.uint8), connectivity=4)
    areas, inks = (np.bincount(each.ravel(), minlength=count) for each in (regions, regions[darkness > _INK]))
    paper = np.zeros(regions.shape, bool)
    large = [n for n in np.flatnonzero(areas > _LEAST_PART * regions.size) if n and inks[n] > 0.003 * areas[n]]
    pale = [n for n in large if _is_pale(without_ink[regions == n][::7])]
    for number in sorted(pale, key=lambda n: -_hull(regions == n).sum()):
        if not paper.any() or _hull(paper)[regions == number].mean() < 0.9:
            paper |= regions == number
    return paper


def _is_artwork(colours: Array, bare_share: float) -> bool:
    """A drawn sky or sea is pale and smooth too. But it is blue, or of several tints and partly covered."""
    coldest, usual, warmest = np.quantile((colours[:, 0] - colours[:, 2]) / colours.max(1), (0.03, 0.5, 0.97))
    return bool(usual < -_MOST_BLUE or (warmest - coldest > _ONE_TINT and bare_share < _MOSTLY_BARE))


def _spread(values: Array, known: Array) -> Array:
    """The gaps filled in smoothly, from ever wider surroundings."""
    if known.all() or min(known.shape) < 2:
        return np.where(known[..., None], values, values[known].mean(0))
    weights = cv2.pyrDown(known.astype(np.float32))
    coarse = cv2.pyrDown(values * known[..., None]) / np.maximum(weights, 1e-6)[..., None]
    return np.where(known[..., None], values, cv2.resize(_spread(coarse, weights > 1e-3), known.shape[::-1]))


@dataclass(frozen=True)
class Paper:
    light: Array  # the colour of bare paper everywhere, in a small copy of the picture
    sheet: Array  # where the paper is, in that copy
    ink: float  # how dark the darker ink is

    @classmethod
    def find(cls, pixels: Array) -> "Paper | None":
        """None where the picture is no photo of dark lines on something pale, or where the light is even."""
        small = with_long_side(pixels, _SIDE)
        without_ink = cv2.blur(cv2.morphologyEx(cv2.blur(small, (2, 2)), cv2.MORPH_CLOSE, _THICKEST_INK), (3, 3))
        darkness = 1 - _grey(small) / _grey(without_ink)
        if min(small.shape[:2]) < 100 or (bare := _bare_paper(without_ink, darkness)).mean() < _LEAST_PAPER:
            return None
        colours, hull = without_ink[bare][::7] + 1.0, _hull(bare)
        dim, bright = np.quantile(colours.mean(1), (0.05, 0.95))
        if dim > (1 - _LEAST_UNEVENNESS) * bright or _is_artwork(colours, bare.sum() / hull.sum()):
            return None
        light = _spread(without_ink.astype(np.float32), bare)
        # Closing takes the brightest grain. What is brighter than the paper, such as a sheet on a mat, is paper too.
        light = np.maximum(light, without_ink) * (1 - max(0.0, float(np.median(darkness[bare]))) - 0.02)
        sheet = cv2.erode(hull.view(np.uint8), np.ones((3, 3), np.uint8))
        ink = float(np.quantile(darkness[bare & (darkness > _INK)], 0.97))
        return cls(np.clip(light, 1, 255).astype(np.uint8), sheet, ink)

    @property
    def outline(self) -> Array:
        """Of the sheet, in shares of the picture's width and height."""
        points: Array = (cv2.convexHull(cv2.findNonZero(self.sheet)).reshape(-1, 2) + 0.5) / self.sheet.shape[::-1]
        return points

    def evenly_lit(self, pixels: Array) -> Array:
        """With white paper, and white all round it."""
        size = pixels.shape[1::-1]
        outside = cv2.resize(255 - 255 * self.sheet, size)
        even = cv2.divide(pixels, cv2.resize(self.light, size), scale=255)
        return cv2.max(even, cv2.cvtColor(outside, cv2.COLOR_GRAY2RGB))

    def with_dark_ink(self, even: Array) -> Array:
        gain = np.clip(_INK_DARKNESS / self.ink, 1, _MOST_GAIN)
        return cv2.LUT(even, (255 * np.linspace(0, 1, 256) ** gain).round().astype(np.uint8))
