"""The small circles and diamonds that have a meaning in place of a name: events, gateways, starts and ends."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.drawing.parts import FoundBlob, FoundText
from undiagram.geometry import Array
from undiagram.kinds.draft import Draft
from undiagram.kinds.evidence import Evidence

FORMS = ("ellipse", "diamond")
_LARGEST = 5.5  # ems
_SIDE, _MARGIN = 48, 8  # pixels, of the square in which a blob is looked at
_FAINTEST = 20
_LEAST_FIT = 0.89  # a circle fits a diamond or a square by 0.83
_THICKER_THAN_A_LINE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))
_SIGNS = set("xX×+十*#Oo0〇Q◎●•@©®C8 ")  # what OCR takes a gateway's sign or a ring for


@dataclass(frozen=True)
class Symbol:
    form: str  # one of ``FORMS``
    is_solid: bool = False  # its middle is inked, as in the start and the end of a state diagram


def _form_of(area: Array) -> str | None:
    """Compares it with the ellipse and the diamond that have its middle and its spread."""
    points = np.argwhere(area)
    if len(points) < 0.3 * _SIDE**2:
        return None
    x, y = np.abs(np.indices(area.shape) - points.mean(0)[:, None, None]) / points.std(0)[:, None, None]
    ideals = {"ellipse": np.hypot(x, y) <= 2, "diamond": x + y <= 6**0.5}
    fit, form = max(((ideal & area).sum() / (ideal | area).sum(), form) for form, ideal in ideals.items())
    return form if fit > _LEAST_FIT else None


def _seen(pixels: Array, blob: FoundBlob) -> Symbol | None:
    """The detector takes a ring with an icon in it for a picture, so its outline is traced anew."""
    (width, height), side = geometry.size(blob.box), _SIDE + 2 * _MARGIN
    size = max(2, round(width * side / _SIDE)), max(2, round(height * side / _SIDE))
    patch = cv2.resize(cv2.getRectSubPix(pixels, size, geometry.centre(blob.box).tolist()), (side, side))
    paper = np.median(np.vstack([patch[0], patch[-1], patch[:, 0], patch[:, -1]]), axis=0)
    contrast = np.abs(patch - paper).max(-1)
    ink = (contrast > max(_FAINTEST, 0.2 * contrast.max())).view(np.uint8)
    outlines = cv2.findContours(ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    filled = cv2.morphologyEx(cv2.drawContours(ink, outlines, -1, 1, cv2.FILLED), cv2.MORPH_OPEN, _THICKER_THAN_A_LINE)
    parts = cv2.connectedComponents(filled)[1]
    middle = slice(side // 2 - _MARGIN, side // 2 + _MARGIN)
    form = _form_of((parts == parts[side // 2, side // 2]) & (filled > 0))
    is_solid = np.quantile(contrast[middle, middle], 0.1) > max(110, 0.6 * contrast.max())
    return Symbol(form, bool(is_solid)) if form else None


def _stated(blob: FoundBlob) -> Symbol | None:
    points = (blob.outline - blob.box[:2]) / geometry.size(blob.box) * _SIDE
    area = cv2.fillPoly(np.zeros((_SIDE + 1, _SIDE + 1), np.uint8), [np.round(points).astype(np.int32)], 1)
    form = blob.shape if blob.shape in FORMS else _form_of(area > 0)
    return Symbol(form, bool(blob.fill and max(bytes.fromhex(blob.fill[1:])) < 110)) if form else None


def is_a_sign(text: str) -> bool:
    is_no_word = not any(map(str.isalnum, text)) or (len(text) == 1 and not text.isascii())
    return len(text) < 3 and (set(text) <= _SIGNS or is_no_word)


def find_symbols(evidence: Evidence) -> dict[FoundBlob, Symbol]:
    texts = [each for each in evidence.found if isinstance(each, FoundText) and not is_a_sign(each.text)]
    index, symbols = BoxIndex([text.box for text in texts]), {}
    for blob in (each for each in evidence.found if isinstance(each, FoundBlob) and each.kind != "container"):
        short, long = sorted(geometry.size(blob.box))
        largest = _LARGEST * (1.5 if blob.shape == "diamond" else 1) * evidence.line_height
        if not 0 < long < min(1.7 * short, largest):
            continue
        if any(geometry.share_inside(texts[number].box, blob.box) > 0.7 for number in index.near(blob.box, 0)):
            continue
        symbol = _seen(maps.pixels, blob) if (maps := evidence.drawing.maps) else _stated(blob)
        if symbol or (blob.kind == "shape" and blob.shape in FORMS):
            symbols[blob] = symbol or Symbol(blob.shape)
    return symbols


def _outline(blob: FoundBlob, form: str) -> Array:
    angles = np.linspace(0, 2 * np.pi, 4 if form == "diamond" else 24, endpoint=False)
    points: Array = (
        geometry.centre(blob.box) + np.stack([np.cos(angles), np.sin(angles)], 1) * geometry.size(blob.box) / 2
    )
    return points


def settle_symbols(draft: Draft) -> dict[FoundBlob, Symbol]:
    """Gives each its form, and drops the letters that OCR saw in it."""
    symbols, texts, linked = find_symbols(draft.evidence), draft.texts, draft.linked
    index, settled = BoxIndex([text.box for text in texts]), {}
    changes: dict[object, FoundBlob | None] = {}
    for blob, symbol in symbols.items():
        changes[blob] = shaped = replace(blob, kind="shape", shape=symbol.form, outline=_outline(blob, symbol.form))
        settled[shaped] = symbol
        for text in (texts[number] for number in index.near(blob.box, 0)):
            if geometry.share_inside(text.box, blob.box) > 0.7 and text not in linked:
                changes[text] = None
    draft.swap(changes)
    return settled
