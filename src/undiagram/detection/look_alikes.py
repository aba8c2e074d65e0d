"""Settles characters that look alike, such as I and 1, from their ink and from the diagram's other texts."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

import cv2
import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.detection.frame import Frame
from undiagram.drawing.parts import FoundBlob, TextLine
from undiagram.geometry import Array

BARS, RINGS = frozenset("1Il|"), frozenset("0Oo")
_WIDEST_ZERO = 0.78  # of its height
_LEAST_SYMMETRY = 0.8
_NUMBERED = re.compile(r"\b([A-Za-z]+)\d\b")
_ENDS_IN_O = re.compile(r"\b(?![DdGgNnSsTt][oO]\b)([A-Za-z]+)[oO]\b")  # but is no word, such as "No"
_CAPITAL_I = re.compile(r"(?<=[AUP])l\b")  # as in AI, UI and API


def _glyph(pixels: Array, quad: Array) -> Array:
    """The ink of the patch that is nearest to the middle of a quad, cropped."""
    x0, y0, x1, y1 = np.maximum(geometry.bounds(quad), 0).astype(int)
    if not (crop := pixels[y0 : y1 + 1, x0 : x1 + 1]).size:
        return np.ones((1, 1), bool)
    grey = cv2.resize(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), None, fx=4, fy=4, interpolation=cv2.INTER_CUBIC)
    contrast = np.abs(grey - np.median(grey))
    count, patches, stats, middles = cv2.connectedComponentsWithStats((contrast > contrast.max() / 2).view(np.uint8))
    if count < 2:
        return np.ones((1, 1), bool)
    nearest = 1 + geometry.lengths(middles[1:] - np.array(grey.shape[::-1]) / 2).argmin()
    x, y, width, height, _ = stats[nearest]
    glyph: Array = patches[y : y + height, x : x + width] == nearest
    return glyph


def _settled(text: str, glyph: Array, others: Counter[str], holder: FoundBlob | None) -> str:
    """What a lone bar or ring is, among ``others`` of its sort. Empty for a ring that is no character."""
    is_round = glyph.shape[1] > _WIDEST_ZERO * glyph.shape[0]
    if text in RINGS and is_round and not holder and not others["letter"]:
        return ""
    if others["digit"] > max(1, 2 * others["letter"]):
        return "1" if text in BARS else "0"
    if others["digit"]:
        return text
    if text in RINGS:
        return ("o" if others["small"] > others["letter"] / 2 else "O") if is_round else text
    is_symmetric = (glyph & glyph[:, ::-1]).sum() > _LEAST_SYMMETRY * glyph.sum()  # unlike a 1 with its flag
    return ("l" if others["small"] > others["letter"] / 2 else "I") if is_symmetric else text


def _sorts(text: str) -> list[str]:
    if text in BARS | RINGS or not text.isascii():
        return []
    if text.isdigit():
        return ["digit"]
    return ["letter", *["small"] * text.islower()] if len(text) == 1 and text.isalpha() else []


def _in_words(text: str, stems: set[str]) -> str:
    """Beside "eth1", "etho" is "eth0"."""
    text = _ENDS_IN_O.sub(lambda word: f"{word[1]}0" if word[1] in stems else word[0], text)
    return _CAPITAL_I.sub("I", text) if len(text) > 2 else text


def with_look_alikes_settled(
    pixels: Array, frame: Frame, blobs: list[FoundBlob], lines: list[TextLine]
) -> list[TextLine]:
    """Names in shapes are compared with one another, and so are the texts outside, which may be weights on links."""
    leaves = [blob for blob in blobs if blob.kind != "container"]
    nearby, holders, sorts = BoxIndex([blob.box for blob in leaves]), {}, defaultdict[bool, Counter[str]](Counter)
    for line in lines:
        near = (leaves[index] for index in nearby.near(line.box, 0))
        holders[line] = next((blob for blob in near if geometry.share_inside(line.box, blob.box) > 0.5), None)
        sorts[bool(holders[line])].update(_sorts(line.text))
    stems = {stem for line in lines for stem in _NUMBERED.findall(line.text)}
    settled = []
    for line, holder in holders.items():
        if line.text in BARS | RINGS:
            text = _settled(line.text, _glyph(pixels, frame.to_picture(line.quad)), sorts[bool(holder)], holder)
        else:
            text = _in_words(line.text, stems)
        settled += [replace(line, text=text)] if text else []
    return settled
