"""Which true constituent a found one stands for."""

import numpy as np

from undiagram import geometry
from undiagram.drawing.parts import FoundBlob, FoundText
from undiagram.linking.constituents import End, FoundArrow
from undiagram.training.ground_truth.parts import GroundTruth, TrueArrow, TrueBlob, TrueText


class Identities:
    def __init__(self, truth: GroundTruth) -> None:
        self._truth = truth
        self._blob_boxes = np.reshape([blob.box for blob in truth.blobs], (-1, 4))
        self._text_boxes = np.reshape([text.box for text in truth.texts], (-1, 4))
        self._arrows_at: dict[End, list[tuple[TrueArrow, int]]] = {}

    def blob(self, found: FoundBlob) -> TrueBlob | None:
        overlaps = geometry.ious(self._blob_boxes, np.array(found.box))
        if not overlaps.any():
            return None
        blob = self._truth.blobs[int(overlaps.argmax())]
        is_piece = blob.kind != "container" and geometry.share_inside(found.box, blob.box) > 0.8
        return blob if is_piece or overlaps.max() > (0.65 if blob.kind == "container" else 0.35) else None

    def text(self, found: FoundText) -> TrueText | None:
        overlaps = geometry.ious(self._text_boxes, np.array(found.box))
        if not overlaps.any():
            return None
        text = self._truth.texts[int(overlaps.argmax())]
        nesting = geometry.nesting(found.box, text.box)
        return text if nesting > 0.65 else None

    def ending_at(self, end: End) -> list[tuple[TrueArrow, int]]:
        """The true arrows that start (0) or finish (-1) where a found one ends."""
        if end not in self._arrows_at:
            self._arrows_at[end] = [
                (arrow, index)
                for arrow in self._truth.arrows
                for index in (0, -1)
                if arrow.has_end_at(end.point, index)
            ]
        return self._arrows_at[end]

    def along(self, found: FoundArrow) -> list[tuple[TrueArrow, int]]:
        """The true arrows between the same ends by the same way, each with the end at which the found one starts."""
        start, finish = found.ends
        matches = []
        for arrow, index in self.ending_at(start):
            if (arrow, ~index) in self.ending_at(finish):
                strays = geometry.distances_to_nearest(found.path[::3], geometry.resampled(arrow.path, 4))
                is_forwards = (found.path[-1] - found.path[0]) @ (arrow.path[~index] - arrow.path[index]) >= 0
                if is_forwards and strays.mean() < 6 + arrow.width / 3:
                    matches.append((arrow, index))
        return matches

    def arrow(self, found: FoundArrow) -> TrueArrow | None:
        """The true arrow along it that has the same heads."""
        heads = tuple(end.is_head for end in found.ends)
        return next((a for a, index in self.along(found) if heads == (a.heads[index], a.heads[~index])), None)

    def leader(self, found: FoundArrow) -> TrueArrow | None:
        """The true leader line that a found line follows from its start, even if not to its end."""
        for arrow, index in self.ending_at(found.ends[0]):
            if arrow.leader and index == 0:
                strays = geometry.distances_to_nearest(found.path, geometry.resampled(arrow.path, 2))
                if np.median(strays) < 3:
                    return arrow
        return None
