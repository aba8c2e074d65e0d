"""Drops the letters that OCR makes of a task's icon, and of a flow's dashes and rings."""

import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.drawing.parts import FoundBlob, FoundText, TextLine
from undiagram.geometry import Array, Box
from undiagram.kinds.draft import Draft, with_lines
from undiagram.kinds.evidence import Pixels
from undiagram.kinds.symbols import is_a_sign

_CORNER = 0.3  # of a task's width; its icon lies within that of its top left corner
_LIKE_A_DASH = "iIl1|!¦:;'"


def _is_an_icon(line: TextLine, task: Box) -> bool:
    """The type is shown at the top left, and a loop or a subprocess in the middle of the foot."""
    x, y = (geometry.centre(line.box) - task[:2]) / geometry.size(task)
    is_at_the_foot = y > 0.8 and abs(x - 0.5) < 0.2 and (is_a_sign(line.text) or set(line.text) <= set(_LIKE_A_DASH))
    return (len(line.text) < 3 and x < _CORNER - 0.05 and y < _CORNER + 0.05) or is_at_the_foot


def drop_icons(draft: Draft) -> None:
    changes: dict[FoundText, FoundText | None] = {}
    for text, role in draft.roles.items():
        if role.kind is Kind.LABEL and isinstance(task := role.destination, FoundBlob) and task.kind == "shape":
            is_inside = geometry.share_inside(text.box, task.box) > 0.5
            lines = [line for line in text.lines if not (is_inside and _is_an_icon(line, task.box))]
            if len(lines) < len(text.lines):
                changes[text] = with_lines(text, lines) if lines else None
    draft.swap(changes)


def _past(line: TextLine, crossing: Array, pixels: Pixels, em: float) -> TextLine:
    """A label that begins at a dashed flow often begins with one of its dashes."""
    x0, y0, x1, y1 = line.box
    if line.text[0] not in _LIKE_A_DASH or not len(crossing) or (start := crossing[:, 0].max() + 0.2 * em) > x0 + em:
        return line
    rest = pixels.recognise(geometry.corners((start, y0 - 2, x1 + 2, y1 + 2)))
    return rest if rest.text and rest.text == line.text[1:].strip() else line


def drop_dashes(draft: Draft, pixels: Pixels) -> None:
    em, roles, linked = draft.em, draft.roles, draft.linked
    arrows = [link.connector for link in draft.links if link.connector]
    points = [point for arrow in arrows for point in geometry.resampled(arrow.path, em / 3)]
    on_flows = BoxIndex(list(map(geometry.spot, points)))
    at_ends = BoxIndex([geometry.spot(end.point) for arrow in arrows for end in arrow.ends])
    changes: dict[FoundText, FoundText | None] = {}
    for text in draft.texts:
        role = roles.get(text)
        if text in linked or not (near := on_flows.near(text.box, 0.4 * em)):
            continue
        is_inside = (
            role
            and role.destination
            and role.kind is Kind.LABEL
            and geometry.share_inside(text.box, role.destination.box) > 0.9
        )
        if len(text.text) == 1 and not is_inside and (is_a_sign(text.text) or at_ends.near(text.box, 0.5 * em)):
            changes[text] = None
        elif (first := _past(text.lines[0], np.array([points[n] for n in near]), pixels, em)) is not text.lines[0]:
            changes[text] = with_lines(text, [first, *text.lines[1:]])
    draft.swap(changes)
