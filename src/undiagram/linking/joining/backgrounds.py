"""Removes what is painted only to stand behind something else."""

import numpy as np
import shapely

from undiagram import geometry
from undiagram.diagram.view import holds
from undiagram.drawing.parts import FoundBlob, FoundText, Stroke
from undiagram.linking.joining.page import Page
from undiagram.linking.joining.things import names_on

_LABEL_MARGIN, _SHADOW_MARGIN = 0.8, 1.5
_SHARE_OF_THE_PAGE = 0.93


def drop_soft_shadows(page: Page) -> None:
    """A blurred shadow is a bitmap a little larger than what is painted next."""
    first_in: dict[int, FoundBlob | Stroke] = {}
    for part in list[FoundBlob | Stroke]((*page.blobs, *page.strokes)):
        first_in.setdefault(part.layer, part)

    def is_a_shadow(blob: FoundBlob) -> bool:
        if blob.kind != "picture" or not blob.layer or page.is_referred_to(blob):
            return False
        above = [part for step in (1, 2, 3) if (part := first_in.get(blob.layer + step))]
        drawn = [part for part in above if isinstance(part, Stroke) or (part.kind == "outline" and part.fill)]
        margins = [np.subtract(part.box, blob.box) * (1, 1, -1, -1) for part in drawn]
        return any(each.max() < _SHADOW_MARGIN * page.em and each.min() > -0.3 * page.em for each in margins)

    page.blobs = [blob for blob in page.blobs if not is_a_shadow(blob)]


def _ends_on(stroke: Stroke, blob: FoundBlob, em: float) -> bool:
    """From outside, and not just in passing under it to a shape close by."""
    distances = shapely.distance(blob.polygon, shapely.points(stroke.path[[0, -1]]))
    return bool(distances.min() < 0.3 * em < distances.max())


class _Backgrounds:
    def __init__(self, page: Page) -> None:
        self._page, self._names = page, names_on(page)
        self._blobs, self._strokes = page.blob_index(), page.stroke_index()

    def _is_unseen(self, blob: FoundBlob) -> bool:
        around = self._blobs.within(shapely.Point(geometry.centre(blob.box)))
        behind = [other for other in around if other.layer < blob.layer and other.fill and holds(other.box, blob.box)]
        return blob.fill == (max(behind, key=lambda b: b.layer).fill if behind else self._page.background)

    def _is_behind_a_label(self, blob: FoundBlob, texts: list[FoundText], has_border: bool) -> bool:
        em = self._page.em
        words = geometry.grown(geometry.union(text.box for text in texts), _LABEL_MARGIN * em)
        is_tight, near = geometry.share_inside(blob.box, words) > 0.9, self._strokes.within(blob.polygon, 0.5 * em)
        if not has_border and self._is_unseen(blob):
            return is_tight or not any(_ends_on(stroke, blob, em) for stroke in near)
        if not is_tight or any(_ends_on(stroke, blob, em) for stroke in near):
            return False
        # A line may pass a small node, but not under its very middle.
        crossed = blob.polygon.centroid.buffer(0.3 * em) if has_border else blob.polygon
        return any(stroke.layer <= blob.layer and stroke.line.intersects(crossed) for stroke in near)

    def __contains__(self, blob: FoundBlob) -> bool:
        page, has_border = self._page, blob.border not in (None, blob.fill)
        if not page.is_plain_outline(blob):
            return False
        if not has_border and blob.polygon.area > _SHARE_OF_THE_PAGE * page.size[0] * page.size[1]:
            page.background = blob.fill or page.background
            return True
        if blob in self._names:
            return self._is_behind_a_label(blob, self._names[blob], has_border)
        return not has_border and self._is_unseen(blob)


def drop_backgrounds(page: Page) -> None:
    """The page's own, what has the colour of that behind it, and the patch that hides a line behind its label."""
    backgrounds = _Backgrounds(page)
    dropped = {blob for blob in sorted(page.blobs, key=lambda blob: -geometry.area(blob.box)) if blob in backgrounds}
    page.blobs = [blob for blob in page.blobs if blob not in dropped]
