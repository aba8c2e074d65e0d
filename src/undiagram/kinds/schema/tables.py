"""Finds the classes or entities. Either is a table here: a box with a name, and rows below it."""

from dataclasses import dataclass, replace

import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.drawing.parts import FoundBlob, TextLine
from undiagram.drawing.stated import stated_blob
from undiagram.geometry import Array, Box
from undiagram.kinds.evidence import Evidence
from undiagram.kinds.schema.extent import full_height, snapped
from undiagram.kinds.schema.rectangles import Rules
from undiagram.linking.joining.nearby import components

_FLUSH = 0.8  # ems between two sides that are one box's
_WIDEST_COLUMN = 6  # ems; what is wider is a table of its own
_LEAST_SCORE = 0.5
_MOST_LABELS = 4


@dataclass(eq=False)
class Table:
    blob: FoundBlob
    lines: list[TextLine]
    dividers: list[float]  # from the top
    is_ruled: bool  # straight lines confirm its sides
    is_folded: bool  # at its top right corner, as a note is

    @property
    def box(self) -> Box:
        return self.blob.box


def _merged(blobs: list[FoundBlob], em: float) -> list[FoundBlob]:
    """Compartments or columns that were found one by one, as wholes."""
    near = BoxIndex([geometry.grown(blob.box, 0.15 * em) for blob in blobs]).touching()
    pairs = [
        (blob, blobs[other])
        for blob, others in zip(blobs, near, strict=True)
        for other in others
        if _are_flush(blob.box, blobs[other].box, em)
    ]
    wholes = []
    for first, *rest in components(blobs, pairs):
        box = geometry.union(blob.box for blob in (first, *rest))
        wholes.append(replace(first, box=box, outline=geometry.corners(box)) if rest else first)
    return sorted(wholes, key=lambda blob: -geometry.area(blob.box))


def _are_flush(first: Box, second: Box, em: float) -> bool:
    offsets = np.abs(np.subtract(first, second))
    is_beside = offsets[1::2].max() < 0.25 * em and geometry.box_gap(first, second) < 0.1 * em
    is_narrow = min(geometry.size(first)[0], geometry.size(second)[0]) < _WIDEST_COLUMN * em
    return bool(offsets[::2].max() < _FLUSH * em or (is_beside and is_narrow))


def _is_a_package(outer: Table, neighbours: list[Table], em: float) -> bool:
    """Little of a package's text lies outside its classes."""
    held = {line for inner in neighbours if _surrounds(outer, inner, em) for line in inner.lines}
    return bool(held) and len(outer.lines) < 4 * len(held) + _MOST_LABELS


def _surrounds(outer: Table, inner: Table, em: float) -> bool:
    """As a package does a class, and not as a table does its cells."""
    if geometry.share_inside(inner.box, outer.box) < 0.9 or (outer.dividers and not inner.is_ruled):
        return False
    left, right = inner.box[0] - outer.box[0], outer.box[2] - inner.box[2]
    is_named = any(len(line.text) > 1 for line in inner.lines)
    return is_named and min(left, right) > 0.5 * em and max(left, right) > _FLUSH * em


class _Filler:
    """Makes a table of an outline, with the text and the dividers in it."""

    def __init__(self, evidence: Evidence) -> None:
        self._lines = [line for text in evidence.drawing.texts for line in text.lines]
        self._index = BoxIndex([line.box for line in self._lines])
        self.rules = Rules(evidence.straight_lines, evidence.line_height)

    def __call__(self, blob: FoundBlob, is_ruled: bool) -> Table:
        near = (self._lines[each] for each in self._index.near(blob.box, 0))
        held = [line for line in near if geometry.share_inside(line.box, blob.box) > 0.6]
        is_folded = bool(held) and self.rules.is_folded(blob.box, geometry.union(line.box for line in held))
        return Table(blob, held, self.rules.dividers(blob.box), is_ruled, is_folded)


def _rectangle(box: Box) -> FoundBlob:
    return stated_blob(geometry.corners(box), "shape", shape="rectangle")


def _candidates(evidence: Evidence, fill: _Filler) -> list[Table]:
    """The surest first."""
    blobs = [blob for blob in evidence.found if isinstance(blob, FoundBlob) and blob.score > _LEAST_SCORE]
    shapes = _merged([blob for blob in blobs if blob.kind == "shape"], evidence.line_height)
    tables = [*(fill(_rectangle(box), True) for box in fill.rules.rectangles()), *(fill(s, False) for s in shapes)]
    return [table for table in tables if any(map(str.isalpha, "".join(line.text for line in table.lines)))]


def _fitted(blob: FoundBlob, box: Box) -> FoundBlob:
    return blob if box == blob.box else _rectangle(box)


def _whole(part: FoundBlob, pixels: Array, fill: _Filler) -> Table:
    box = full_height(pixels, part.box)
    whole = fill(part if box == part.box else _rectangle(snapped(pixels, box)), True)
    whole.dividers = sorted([*whole.dividers, *(y for y in part.box[1::2] if whole.box[1] + 8 < y < whole.box[3] - 8)])
    return whole


def _without_overlaps(candidates: list[Table], em: float) -> list[Table]:
    near = BoxIndex([table.box for table in candidates]).touching()
    neighbours = {table: [candidates[n] for n in others] for table, others in zip(candidates, near, strict=True)}
    leaves = {a: None for a in candidates if not _is_a_package(a, neighbours[a], em)}
    kept: dict[Table, None] = {}
    for table in leaves:
        rivals = [other for other in neighbours[table] if other in leaves and other is not table]
        is_a_part = any(
            len(other.lines) > len(table.lines) and geometry.share_inside(table.box, other.box) > 0.85
            for other in rivals
            if other.is_ruled
        )
        smaller = [min(geometry.area(table.box), geometry.area(other.box)) for other in rivals]
        is_taken = any(
            other in kept and geometry.shared_area(table.box, other.box) > 0.3 * area
            for other, area in zip(rivals, smaller, strict=True)
        )
        if not is_a_part and not is_taken:
            kept[table] = None
    return list(kept)


def find_tables(evidence: Evidence) -> list[Table]:
    """Straight lines give exact sides. The shapes that were found serve where those are rounded, rough or broken."""
    fill, em = _Filler(evidence), evidence.line_height
    tables = _without_overlaps(_candidates(evidence, fill), em)
    if not evidence.pixels:
        return tables
    pixels = evidence.pixels.frame.pixels
    parts = _merged([_fitted(table.blob, snapped(pixels, table.box)) for table in tables], em)
    wholes = [table for part in parts if (table := _whole(part, pixels, fill)).lines]
    return _without_overlaps(sorted(wholes, key=lambda table: -geometry.area(table.box)), em)
