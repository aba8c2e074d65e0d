"""Which text names which blob (R1), or a region of it (R2)."""

import math
from collections.abc import Hashable, Sequence
from functools import cache
from itertools import product

import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.diagram.relationships import RelationshipKind
from undiagram.drawing import channels
from undiagram.drawing.parts import FoundBlob, FoundText, Object, outline_distances
from undiagram.linking.constituents import Constituents
from undiagram.linking.pair_features import (
    blob_features,
    text_features,
    with_competitors,
)
from undiagram.relations.candidates import Candidate, scored
from undiagram.runtime.features import BOX_SIDES, FeatureMatrix, Features, named, prefixed
from undiagram.runtime.scorer import Scorer

_REACH = 70
_BLOBS_PER_TEXT = 6
_SIDES = ("inside", "left", "above", "right", "below")
_ONE_HOT = np.eye(len(_SIDES)).tolist()
_SHARES = np.linspace(0, 1, 10)[:, None]
_FURTHEST_END = 60


def _side(text: FoundText, blob: FoundBlob) -> int:
    """Where the text lies, as an index into ``_SIDES``."""
    if geometry.share_inside(text.box, blob.box) > 0.7:
        return 0
    gaps = [blob.box[0] - text.box[2], blob.box[1] - text.box[3], text.box[0] - blob.box[2], text.box[1] - blob.box[3]]
    return 1 + gaps.index(max(gaps))


def _remoteness(text: FoundText, blob: FoundBlob) -> float:
    return geometry.box_gap(text.box, blob.box) + math.sqrt(geometry.area(blob.box)) / 50


def _pair_features(constituents: Constituents, text: FoundText, blob: FoundBlob) -> Features:
    (x0, y0, x1, y1), (width, height) = text.box, geometry.size(blob.box)
    middle = x, y = (x0 + x1) / 2, (y0 + y1) / 2
    offset = x - (blob.box[0] + blob.box[2]) / 2, y - (blob.box[1] + blob.box[3]) / 2
    distances = outline_distances(blob, np.array(list(product((x, x0, x1), (y, y0, y1)))))
    to_blob = min(max(x, blob.box[0]), blob.box[2]) - x, min(max(y, blob.box[1]), blob.box[3]) - y
    between = constituents.areas_at(middle + _SHARES * to_blob)
    return {
        **prefixed("text", text_features(text)),
        "line_count": len(text.lines),
        "character_count": len(text.text),
        **blob_features(blob),
        **named("lies_{}", _SIDES, _ONE_HOT[_side(text, blob)]),
        **named("shift_{}", BOX_SIDES, np.subtract(text.box, blob.box).tolist()),
        "distance_x": abs(offset[0]),
        "distance_y": abs(offset[1]),
        "relative_offset_x": offset[0] / width,
        "relative_offset_y": offset[1] / height,
        "box_gap": geometry.box_gap(text.box, blob.box),
        "outline_distance_of_middle": distances[0],
        "outline_distance_min": min(distances),
        "outline_distance_max": max(distances),
        "share_inside": geometry.share_inside(text.box, blob.box),
        "area_ratio": geometry.area(text.box) / geometry.area(blob.box),
        "shaft_between_max": between[channels.SHAFT].max(),
        "outline_between_max": between[channels.OUTLINE].max(),
        "shape_under_text": between[channels.SHAPE, 0],
        "picture_under_text": between[channels.PICTURE, 0],
    }


def label_candidates(constituents: Constituents, scorer: Scorer) -> list[Candidate]:
    blobs, nearby = constituents.blobs, BoxIndex([blob.box for blob in constituents.blobs])
    tips = [end.point.tolist() for arrow in constituents.arrows if arrow.score > 0.5 for end in arrow.ends]
    nearby_tips = BoxIndex([(x, y, x, y) for x, y in tips])

    @cache
    def to_arrow_end(thing: Object) -> float:
        near = (tips[index] for index in nearby_tips.near(thing.box, _FURTHEST_END))
        return min([_FURTHEST_END, *(abs(geometry.box_distance(x, y, thing.box)) for x, y in near)])

    pairs, rows = [], []
    for text in constituents.texts:
        near = sorted(
            (blobs[index] for index in nearby.near(text.box, _REACH)), key=lambda blob: _remoteness(text, blob)
        )
        for rank, blob in enumerate(near[:_BLOBS_PER_TEXT]):
            pairs.append((text, blob))
            order = {"rank": rank, "further_than_nearest": _remoteness(text, blob) - _remoteness(text, near[0])}
            ends = {"arrow_end_to_text": to_arrow_end(text), "arrow_end_to_blob": to_arrow_end(blob)}
            rows.append(_pair_features(constituents, text, blob) | ends | order)
    if not pairs:
        return []
    groupings: dict[str, Sequence[Hashable]] = {
        "text": [text for text, _ in pairs],
        "blob": [blob for _, blob in pairs],
        # A diagram tends to put all its captions on one side.
        "side_and_blob_kind": [(_side(text, blob), blob.kind) for text, blob in pairs],
        "blob_kind": [blob.kind for _, blob in pairs],
    }
    kinds = (RelationshipKind.LABEL, RelationshipKind.REGION_LABEL)
    features = with_competitors(scorer, "label_alone", FeatureMatrix.from_rows(rows), pairs, groupings, kinds)
    return [candidate for kind in kinds for candidate in scored(scorer, kind, features, pairs)]
