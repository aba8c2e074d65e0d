"""Makes a shape or a picture of each lifeline's heading, and finds where its name is repeated."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import median

from undiagram import geometry
from undiagram.drawing.parts import FoundBlob, TextLine
from undiagram.drawing.stated import stated_blob
from undiagram.geometry import Box
from undiagram.kinds.sequence.layout import Layout
from undiagram.kinds.sequence.lifelines import Lifeline
from undiagram.linking.joining.shapes import shape_of

_LARGEST_ICON = 6.0


def shape_at(layout: Layout, box: Box) -> FoundBlob:
    """The drawing's shape with about that box, or else a rectangle."""
    near = [blob for blob in layout.blobs_near(box) if blob.kind != "picture" and geometry.iou(blob.box, box) > 0.7]
    if not near:
        return stated_blob(geometry.corners(box), "shape", shape="rectangle")
    blob = max(near, key=lambda blob: (blob.score, blob.layer))
    is_untold = blob.kind == "outline" and blob.shape == "other"
    return replace(blob, kind="shape", shape=shape_of(blob) if is_untold else blob.shape, score=1.0)


def participant_of(layout: Layout, lifeline: Lifeline) -> FoundBlob:
    """An actor or an icon makes one picture with its caption."""
    em, box = layout.em, lifeline.heading.box
    if lifeline.heading.is_boxed:
        return shape_at(layout, box)
    x, y = geometry.centre(box)
    near = [
        blob
        for blob in layout.blobs_near(geometry.around(x, y, em, box[3] - box[1] + 2 * _LARGEST_ICON * em))
        if geometry.size(blob.box)[1] < (_LARGEST_ICON + 2) * em
        and abs(geometry.centre(blob.box)[0] - x) < em
        and blob.box[3] < max(box[3], lifeline.box[1]) + 3 * em
    ]
    if around := [blob.box for blob in near if blob.kind != "picture" and geometry.share_inside(box, blob.box) > 0.8]:
        return shape_at(layout, min(around, key=geometry.area))
    icons = [
        blob.box
        for blob in near
        if geometry.size(blob.box)[0] < _LARGEST_ICON * em
        and geometry.box_gap(blob.box, box) < 3 * em
        and (blob.box[1] < box[1] or not layout.lines_in(blob.box))
    ]
    outline = geometry.corners(geometry.union([geometry.grown(box, 0.1 * em), *icons]))
    return stated_blob(outline, "picture" if icons else "shape", shape="rectangle")


def names_at_the_foot(layout: Layout, lifelines: list[Lifeline]) -> Iterator[TextLine]:
    """Also those that OCR read differently there, which stand in a row with the others."""
    feet = [each.foot for each in lifelines if each.foot]
    yield from (line for foot in feet for line in foot.lines)
    if len(feet) > len(lifelines) / 3:
        top = median(foot.box[1] for foot in feet) - 0.5 * layout.em
        for each in lifelines:
            x0, y0, x1, y1 = geometry.grown(each.heading.box, layout.em)
            yield from layout.lines_in((x0, top, x1, top + y1 - y0 + 3 * layout.em))
