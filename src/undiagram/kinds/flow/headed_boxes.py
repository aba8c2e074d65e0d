"""A box with a rule across it is named by what stands above the rule. The lines below are its rows."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from undiagram import geometry
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.drawing.parts import FoundBlob, FoundText, TextLine
from undiagram.geometry import Array
from undiagram.kinds.contrast import window
from undiagram.kinds.draft import Draft, with_lines
from undiagram.relations.candidates import Candidate

_LEAST_STEP = 14  # in any colour, between rows of pixels
_LEAST_SHARE = 0.95  # of the box's width
_INSET = 6  # pixels


def _has_rule(pixels: Array, blob: FoundBlob, above: TextLine, below: TextLine) -> bool:
    """A line or a change of colour, from side to side."""
    gap = blob.box[0] + _INSET, above.box[3] - 1, blob.box[2] - _INSET, below.box[1] + 2
    band = pixels[window(gap)].astype(np.int16)
    if min(band.shape[:2]) < 4:
        return False
    steps = band[2:] - band[:-2]
    return any((sign * steps > _LEAST_STEP).mean(1).max() > _LEAST_SHARE for sign in (1, -1))


def _heading(pixels: Array, blob: FoundBlob, texts: list[FoundText]) -> list[TextLine]:
    lines = sorted((line for text in texts for line in text.lines), key=lambda line: line.box[1])
    if geometry.size(blob.box)[0] < max(line.size[0] for line in lines) + _INSET / 2:
        return []
    return next((lines[:n] for n in range(1, len(lines)) if _has_rule(pixels, blob, lines[n - 1], lines[n])), [])


def split_headed_boxes(draft: Draft, pixels: Array) -> None:
    labels = defaultdict[FoundBlob, list[FoundText]](list)
    for text, role in draft.roles.items():
        if role.kind is Kind.LABEL and isinstance(blob := role.destination, FoundBlob):
            is_a_box = blob.kind == "shape" and blob.shape in ("rectangle", "rounded")
            if is_a_box and geometry.share_inside(text.box, blob.box) > 0.9:
                labels[blob].append(text)
    changes: dict[FoundText, FoundText | None] = {}
    rows: list[Candidate] = []
    for blob, texts in labels.items():
        for text in texts if (heading := _heading(pixels, blob, texts)) else ():
            above = [line for line in text.lines if line in heading]
            changes[text] = with_lines(text, above) if above else None
            below = (replace(with_lines(text, [line]), is_row=True) for line in text.lines if line not in heading)
            rows += (Candidate(Kind.LABEL, row, blob, text.score) for row in below)
    draft.swap(changes)
    draft.add(row.origin for row in rows if isinstance(row.origin, FoundText))
    draft.set_roles(rows)
