"""Which blob or text each end of an arrow points at."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.diagram.view import holds
from undiagram.drawing.parts import FoundBlob, Object, outline_distances
from undiagram.linking.constituents import Constituents, End, FoundArrow
from undiagram.linking.names import Names
from undiagram.linking.pair_features import LEAST_SCORE, object_features, with_competitors
from undiagram.runtime.features import FeatureMatrix, Features, named
from undiagram.runtime.scorer import Scorer

_REACH = 90
_OBJECTS_PER_END = 7
_ON_BORDER = 5  # pixels
_RAY_STEPS = (0, -12, 5, 12, 24, 45, 80)  # pixels past an end
_ALONG_RAY = np.array(_RAY_STEPS)[:, None]


@dataclass(frozen=True)
class Attachment:
    thing: Object
    score: float
    distance: float
    is_inherited: bool = False  # from the line that this end runs into


Attachments = dict[tuple[FoundArrow, End], list[Attachment]]


def _remoteness(thing: Object, distances: list[float]) -> float:
    if isinstance(thing, FoundBlob) and thing.kind == "container":
        return abs(distances[0])
    return (max(distances[0], 0) + max(min(distances[2:]), 0)) / 2


def _pair_features(arrow: FoundArrow, end: End, thing: Object) -> Features:
    far = arrow.other_end(end)
    (x, y), (out_x, out_y) = end.point.tolist(), end.outward.tolist()
    to_x, to_y = (thing.box[0] + thing.box[2]) / 2 - x, (thing.box[1] + thing.box[3]) / 2 - y
    ahead, sideways = to_x * out_x + to_y * out_y, ((thing.outline - end.point) @ (-out_y, out_x)).tolist()
    along_path = geometry.box_distances(arrow.path, thing.box)
    return {
        "end_is_head": end.is_head,
        "end_score": end.score,
        "far_end_is_head": far.is_head,
        "arrow_score": arrow.score,
        "arrow_leader": arrow.leader,
        "arrow_width": arrow.width,
        "arrow_length": arrow.length,
        "outward_along_an_axis": max(abs(out_x), abs(out_y)),
        "outward_y": out_y,
        **object_features(thing),
        "cosine_to_middle": ahead / max(math.hypot(to_x, to_y), 1e-6),
        "middle_ahead": ahead,
        "middle_aside": abs(to_y * out_x - to_x * out_y),
        "ray_misses_by": max(min(sideways), -max(sideways)),
        "box_distance": geometry.box_distance(x, y, thing.box),
        "far_end_distance": outline_distances(thing, far.point[None])[0],
        "share_of_path_inside": np.count_nonzero(along_path < 0) / len(along_path),
        "mean_path_distance": np.maximum(along_path, 0).sum() / len(along_path),
    }


def attach_ends(constituents: Constituents, names: Names, scorer: Scorer) -> Attachments:
    """For each end of each arrow, what it may point at, best first."""
    objects: list[Object] = [*constituents.blobs, *constituents.texts]
    nearby = BoxIndex([thing.box for thing in objects])

    @cache  # rival arrows share their ends
    def distances_from(end: End) -> dict[Object, list[float]]:
        ray, near = end.point + _ALONG_RAY * end.outward, nearby.near(geometry.spot(end.point), _REACH)
        return {objects[index]: outline_distances(objects[index], ray) for index in near}

    subjects, rows = [], []
    for arrow in constituents.arrows:
        for end in arrow.ends:
            distances = distances_from(end)
            remoteness = {thing: _remoteness(thing, each) for thing, each in distances.items()}
            near = sorted(distances, key=remoteness.__getitem__)
            for rank, thing in enumerate(near[:_OBJECTS_PER_END]):
                subjects.append((arrow, end, thing))
                rows.append({
                    **named("distance_at_{}", _RAY_STEPS, distances[thing]),
                    "rank": rank,
                    "further_than_nearest": remoteness[thing] - remoteness[near[0]],
                    "shares_owner_with_nearest": names.owner(thing) is names.owner(near[0]),
                    "name_confidence": names.confidence(thing),
                    **_pair_features(arrow, end, thing),
                })  # fmt: skip
    attachments: Attachments = defaultdict(list)
    if not subjects:
        return attachments
    groupings: dict[str, Sequence[Hashable]] = {
        "end": [(arrow, end) for arrow, end, _ in subjects],
        "arrow_and_owner": [(arrow, names.owner(thing)) for arrow, _, thing in subjects],
        "end_and_owner": [(arrow, end, names.owner(thing)) for arrow, end, thing in subjects],
        "owner": [names.owner(thing) for _, _, thing in subjects],
        "owner_and_kind_of_end": [(names.owner(thing), end.is_head) for _, end, thing in subjects],
    }
    features = with_competitors(scorer, "end_alone", FeatureMatrix.from_rows(rows), subjects, groupings)
    scores = scorer("end", features, subjects)[:, 0]
    for index in np.argsort(-scores, kind="stable")[: (scores > LEAST_SCORE).sum()]:
        arrow, end, thing = subjects[index]
        attachments[arrow, end].append(Attachment(thing, float(scores[index]), rows[index]["distance_at_0"]))
    for (arrow, end), options in attachments.items():
        _stop_at_container(arrow, end, options, distances_from(end))
    _inherit_at_junctions(constituents.arrows, attachments)
    return attachments


def _stop_at_container(
    arrow: FoundArrow, end: End, options: list[Attachment], distances: dict[Object, list[float]]
) -> None:
    """A line that comes from outside and ends on a container's border does not point at what lies behind that."""
    best, far = options[0], arrow.other_end(end).point[None]
    for thing, (distance, *_) in distances.items():
        if not (isinstance(thing, FoundBlob) and thing.kind == "container" and abs(distance) < _ON_BORDER):
            continue
        held = {other: abs(each[0]) for other, each in distances.items() if holds(thing.box, other.box)}
        is_behind = best.thing in held and min(held.values()) > abs(distance) + _ON_BORDER
        if is_behind and outline_distances(thing, far)[0] > 0:
            options[:] = [Attachment(thing, best.score, distance)]
            return


def _inherit_at_junctions(arrows: list[FoundArrow], attachments: Attachments) -> None:
    """A head that meets another line goes where that line goes; a tail comes from where it comes."""
    trunks = [arrow for arrow in arrows if arrow.score > 0.2 and arrow.head_count == 1]
    nearby = BoxIndex([geometry.bounds(trunk.path) for trunk in trunks])
    for arrow in arrows:
        for end in arrow.ends:
            own = attachments[arrow, end]
            if own and own[0].score > 0.7 and own[0].distance < 6:
                continue
            for trunk in (trunks[index] for index in nearby.near(geometry.spot(end.point), 9)):
                is_met = (
                    not set(trunk.ends) & set(arrow.ends) and np.linalg.norm(trunk.path - end.point, axis=1).min() < 9
                )
                if is_met and (theirs := attachments[trunk, trunk.ends[end.is_head]]):
                    # A trunk that itself ends on a line scores low, so its score counts only in part.
                    own.append(Attachment(theirs[0].thing, theirs[0].score * trunk.score**0.5 * 0.9, 0, True))
            own.sort(key=lambda attachment: -attachment.score)
