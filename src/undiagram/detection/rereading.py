"""A second reading of a doubtful line: set level, and without the drawn lines that OCR takes for characters."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from undiagram import geometry
from undiagram.drawing.parts import TextLine
from undiagram.geometry import Array
from undiagram.medians import median

Recogniser = Callable[[Array, Array], TextLine]  # takes pixels and a quad in them

_HOPELESS, _GOOD, _SURE = 0.5, 0.88, 0.97  # scores
_STRAY_MARK = re.compile(r"^[-–—_|/\\()\[\]<>←-↓]|[-–—_|/\\()\[\]<>←-↓]$|[←-↓]|[À-ž]")
_HEIGHT, _AROUND = 32, 14  # pixels in a cut-out: of the line, and on every side of it
_CLOSE = 6  # a letter may reach this far out of its quad
_LONGEST = 60  # heights
_LEAST_CONTRAST = 40


def _ruler(slope: float) -> Array:
    """A steep line that is taller than any letter."""
    height = _HEIGHT + _AROUND + 1
    width = round(abs(slope) * height) | 1
    top = width - 1 if slope > 0 else 0
    return cv2.line(np.zeros((height, width), np.uint8), (top, 0), (width - 1 - top, height - 1), 1)


_RULERS = [_ruler(slope) for slope in np.linspace(-0.9, 0.9, 19)]


def _levelled(line: TextLine) -> Array | None:
    """The text finder often tilts the quad of a short word."""
    (width, height), along = line.size, line.axes[:, 0]
    if not 0.04 * height < np.abs(along).min() * width < 0.5 * height:
        return None
    level = np.round(along)
    sides = geometry.corners((-width / 2, -height / 2, width / 2, height / 2))
    quad: Array = line.quad.mean(0) + sides @ np.array([level, geometry.perpendicular(level)])
    return quad if np.abs(level).sum() == 1 else None


def _cut_out(pixels: Array, line: TextLine) -> tuple[Array, Array]:
    """The line upright with its surroundings, and its quad in that."""
    width = max(2, round(_HEIGHT * line.size[0] / line.size[1]))
    quad = geometry.corners((_AROUND, _AROUND, _AROUND + width, _AROUND + _HEIGHT))
    to_picture = cv2.getAffineTransform(*(each[:3].astype(np.float32) - 0.5 for each in (quad, line.quad)))
    size, flags = (width + 2 * _AROUND, _HEIGHT + 2 * _AROUND), cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(pixels, to_picture, size, flags=flags, borderMode=cv2.BORDER_REPLICATE), quad


def _crossing(ink: Array) -> Array:
    """The ink of straight lines that run right through the text."""
    crossing = np.zeros(ink.shape, bool)
    if ink.any(1).sum() < len(_RULERS[0]):
        return crossing
    for ruler in _RULERS:
        if (fits := cv2.erode(ink, ruler, borderValue=0)).any():
            crossing |= cv2.dilate(fits, ruler, borderValue=0) > 0
    return crossing


def _intruding(ink: Array) -> Array:
    """The patches of ink that go on outside the text."""
    _, patches = cv2.connectedComponents(ink)
    outside, edge = patches.copy(), _AROUND - _CLOSE
    outside[edge:-edge, edge:-edge] = 0
    return np.isin(patches, outside[outside > 0])


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", text)))


def _without_colours(cutout: Array, background: Array, quad: Array, recognise: Recogniser) -> TextLine | None:
    """For black or grey letters under coloured lines."""
    darkness = background - cutout.astype(np.float32)
    is_coloured, is_dark = np.ptp(darkness, axis=2) > _LEAST_CONTRAST / 2, darkness.min(2) > _LEAST_CONTRAST
    if min(is_coloured.sum(), (is_dark & ~is_coloured).sum()) < 2 * _HEIGHT:
        return None
    line = recognise(cv2.inpaint(cutout, is_coloured.view(np.uint8), 2, cv2.INPAINT_TELEA), quad)
    return line if line.score > _GOOD and len(line.text) > 1 else None


def _without_lines(pixels: Array, line: TextLine, recognise: Recogniser) -> TextLine:
    cutout, quad = _cut_out(pixels, line)
    inside = (slice(_AROUND, -_AROUND),) * 2
    background = median(cutout[inside][::4, ::4].reshape(-1, 3))
    contrast = np.max([np.abs(plane - level) for plane, level in zip(cv2.split(cutout), background, strict=True)], 0)
    ink = (contrast > max(_LEAST_CONTRAST, 0.3 * contrast[inside].max())).view(np.uint8)

    def without(stray: Array) -> TextLine | None:
        if stray[inside].sum() < _HEIGHT / 4:
            return None
        cutout[cv2.dilate(stray.view(np.uint8), np.ones((3, 3), np.uint8)) > 0] = background
        return replace(recognise(cutout, quad), quad=line.quad)

    if line.score < _GOOD and (cleaned := _without_colours(cutout, background, quad, recognise)):
        line = replace(cleaned, quad=line.quad)
    crossing = _crossing(ink)
    if (cleaned := without(crossing)) and cleaned.score > max(line.score, _GOOD):
        line = cleaned
    # A patch may touch a letter and take it along, so only marks may go with it.
    if _STRAY_MARK.search(line.text) and (cleaned := without(_intruding(ink & ~crossing))):
        has_fewer_marks = len(_STRAY_MARK.findall(cleaned.text)) < len(_STRAY_MARK.findall(line.text))
        if has_fewer_marks and _letters(cleaned.text) == _letters(line.text) and cleaned.score > line.score - 0.02:
            line = cleaned
    return line


def _is_doubtful(line: TextLine) -> bool:
    return line.score < _SURE or bool(_STRAY_MARK.search(line.text))


def reread(pixels: Array, line: TextLine, recognise: Recogniser) -> TextLine:
    """The best reading. One character or none is more often an arrowhead than a text, and is left alone."""
    is_a_text = len(line.text) > 1 and _letters(line.text) and line.score > _HOPELESS
    if not is_a_text or line.size[0] > _LONGEST * line.size[1]:
        return line
    if line.score < _SURE and (quad := _levelled(line)) is not None:
        level = recognise(pixels, quad)
        line = level if level.score > max(line.score, _GOOD) and len(level.text) >= len(line.text) else line
    return _without_lines(pixels, line, recognise) if _is_doubtful(line) else line
