"""What may be a node of a hierarchy, and the room that each takes in the picture."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.drawing.parts import FoundBlob, FoundText, Object
from undiagram.geometry import Array, Box
from undiagram.kinds.contrast import wall_of, window
from undiagram.kinds.draft import Draft, with_lines
from undiagram.kinds.symbols import is_a_sign

_LARGEST_BUTTON, _BUTTON_GAP = 1.5, 0.6  # ems
_UNDERLINE = (-0.3, 0.7)  # ems below a text's box
_MARGIN = 4  # pixels, around an outline that the detector traced


@dataclass(eq=False)
class Place:
    """A node with its captions, its border, its shadow and the line that it stands on."""

    node: Object
    walls: list[Array]  # polygons
    is_underlined: bool = False

    @property
    def box(self) -> Box:
        return geometry.bounds(np.vstack(self.walls))


def names_of(draft: Draft) -> dict[Object, list[FoundText]]:
    """Every shape, picture and free text, with the texts that name it."""
    names, roles = defaultdict[object, list[FoundText]](list), draft.roles
    for text, role in roles.items():
        if role.kind is Kind.LABEL and isinstance(role.destination, FoundBlob) and role.destination.kind != "container":
            names[role.destination].append(text)
    blobs = [blob for blob in draft.blobs if blob.kind != "container"]
    index, taken = BoxIndex([blob.box for blob in blobs]), {text for texts in names.values() for text in texts}
    free = [
        text
        for text in draft.texts
        if text not in taken
        and all(geometry.share_inside(text.box, blobs[n].box) < 0.7 for n in index.near(text.box, 0))
    ]
    nodes: list[Object] = [*blobs, *free]
    return {node: names[node] for node in nodes}


def buttons_among(names: dict[Object, list[FoundText]], em: float) -> set[Object]:
    """Editors put a small sign beside a node, which folds its branch away. It is a part of the line."""

    def is_small(node: Object) -> bool:
        texts = [node] if isinstance(node, FoundText) else names[node]
        return max(geometry.size(node.box)) < _LARGEST_BUTTON * em and all(is_a_sign(text.text) for text in texts)

    large = BoxIndex([node.box for node in names if not is_small(node)])
    return {node for node in names if is_small(node) and large.near(node.box, _BUTTON_GAP * em)}


def _underline(is_ink: Array, box: Box, em: float) -> float | None:
    """Its lower edge."""
    rows, columns = window((box[0], box[3] + _UNDERLINE[0] * em, box[2], box[3] + _UNDERLINE[1] * em))
    if not (strip := is_ink[rows, columns]).size or strip.shape[1] < 0.7 * em:
        return None
    full = np.flatnonzero(strip[:, 2:-2].mean(1) > 0.95)
    return rows.start + float(full[0] + np.argmax(np.diff(full, append=np.inf) > 1)) + 1 if len(full) else None


def split_at_underlines(draft: Draft, nodes: list[Object], is_ink: Array) -> None:
    """Names that stand on lines, close under each other, look like one paragraph."""
    for text in [node for node in nodes if isinstance(node, FoundText) and len(node.lines) > 1]:
        stops = [n for n, line in enumerate(text.lines, 1) if _underline(is_ink, line.box, draft.em)]
        if len(stops) > 1:
            parts = pairwise([0, *stops[:-1], len(text.lines)])
            draft.swap({text: None})
            draft.add(with_lines(text, text.lines[start:stop]) for start, stop in parts)


def _wall(is_ink: Array, blob: FoundBlob) -> Array:
    if blob.kind == "picture" or blob.shape in ("rectangle", "rounded"):
        return geometry.corners(wall_of(is_ink, blob.box))
    return np.array(blob.polygon.convex_hull.buffer(_MARGIN + 0.02 * min(geometry.size(blob.box)), 2).exterior.coords)


def place_of(node: Object, names: list[FoundText], is_ink: Array, em: float) -> Place:
    if isinstance(node, FoundBlob):
        captions = (geometry.grown(name.box, 1) for name in names)
        return Place(node, [_wall(is_ink, node), *map(geometry.corners, captions)])
    x0, y0, x1, y1 = geometry.grown(node.box, 1)
    underline = _underline(is_ink, node.box, em)
    return Place(node, [geometry.corners((x0, y0, x1, max(y1, (underline or 0) + 1)))], underline is not None)


def filled(places: list[Place], shape: tuple[int, ...], origin: Array) -> Array:
    mask = np.zeros(shape[:2], np.uint8)
    for wall in (wall for place in places for wall in place.walls):
        cv2.fillConvexPoly(mask, np.round(wall - origin).astype(np.int32), (1,))
    return mask.view(bool)
