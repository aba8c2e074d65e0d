"""An event breaks the border of its task, and the detector may then take that border for a line."""

from collections.abc import Collection

import cv2
import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.drawing.parts import FoundBlob, FoundText
from undiagram.geometry import Array, Box
from undiagram.kinds.contrast import window
from undiagram.kinds.draft import Draft
from undiagram.relations.candidates import Candidate

_REACH = 8  # ems, from a task's name to its border
_TOLERANCE = (25,) * 3  # of the colour inside a task
_LEAST_SHARE = 0.75  # of its box that the inside of a task fills
_SCORE = 0.8


def _box_around(pixels: Array, text: FoundText, em: float) -> Box | None:
    """The closed, plain area that the text stands in."""
    rows, columns = window(geometry.grown(text.box, _REACH * em))
    patch, origin = pixels[rows, columns].copy(), np.array([columns.start, rows.start])
    seed = (int(text.box[0]) - 2 - columns.start, int(geometry.centre(text.box)[1]) - rows.start)
    if min(seed) < 0:
        return None
    area, _, _, (x, y, width, height) = cv2.floodFill(
        patch, None, seed, (0, 0, 0), _TOLERANCE, _TOLERANCE, cv2.FLOODFILL_FIXED_RANGE
    )
    is_closed = min(x, y) > 0 and x + width < patch.shape[1] and y + height < patch.shape[0]
    box = geometry.bounds(origin + np.array([(x - 1, y - 1), (x + width + 1, y + height + 1)]))
    return box if is_closed and area > _LEAST_SHARE * width * height else None


def add_hidden_tasks(draft: Draft, pixels: Array, symbols: Collection[FoundBlob]) -> None:
    leaves = [blob for blob in draft.blobs if blob.kind != "container"]
    index, names = BoxIndex([blob.box for blob in leaves]), dict[FoundBlob, FoundText]()

    def near(box: Box, reach: float) -> list[FoundBlob]:
        return [leaves[number] for number in index.near(box, reach)]

    for text in draft.texts:
        is_by_a_symbol = any(blob in symbols for blob in near(text.box, _REACH * draft.em))
        if near(text.box, 0) or not is_by_a_symbol or not (box := _box_around(pixels, text, draft.em)):
            continue
        # An area between flows touches more than one node.
        if len(touched := near(box, draft.em / 2)) == 1 and touched[0] in symbols:
            is_on_border = abs(geometry.box_distances(geometry.centre(touched[0].box), box)) < draft.em / 2
            if is_on_border and all(task.box != box for task in names):
                names[FoundBlob(box, geometry.corners(box), "shape", "rectangle", _SCORE, (1, 0))] = text
    draft.add(names)
    draft.set_roles([Candidate(Kind.LABEL, text, task, _SCORE) for task, text in names.items()])
