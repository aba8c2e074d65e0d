"""Which head belongs to which arrow (R5)."""

import math
from dataclasses import replace

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.diagram.relationships import RelationshipKind
from undiagram.linking.constituents import Constituents, End, Found, FoundArrow, FoundHead
from undiagram.relations.candidates import Candidate, scored
from undiagram.runtime.features import FeatureMatrix, Features
from undiagram.runtime.scorer import Scorer

_REACH = 10
_LEAST_SCORE_TO_TURN = 0.4


def end_under(arrow: FoundArrow, head: FoundHead) -> End:
    return min(arrow.ends, key=lambda end: math.dist(end.point, head.tip))


def headed_end(candidate: Candidate) -> tuple[FoundArrow, End] | None:
    """The end that a candidate of R5 puts a head on."""
    arrow, head = candidate.origin, candidate.destination
    return (arrow, end_under(arrow, head)) if isinstance(arrow, FoundArrow) and isinstance(head, FoundHead) else None


def _pair_features(arrow: FoundArrow, head: FoundHead) -> Features:
    end = end_under(arrow, head)
    far, offset = arrow.other_end(end), geometry.centre(head.box) - end.point
    return {
        "tip_distance": math.dist(end.point, head.tip),
        "cosine": end.outward @ head.direction,
        "end_is_head": end.is_head,
        "end_score": end.score,
        "far_end_is_head": far.is_head,
        "far_end_score": far.score,
        "offset_ahead": offset @ end.outward,
        "offset_aside": abs(offset @ geometry.perpendicular(end.outward)),
        "head_size": max(geometry.size(head.box)),
        "head_score": head.score,
        "arrow_score": arrow.score,
        "arrow_leader": arrow.leader,
        "arrow_width": arrow.width,
        "arrow_length": arrow.length,
        "arrow_straightness": arrow.straightness,
    }


def head_candidates(constituents: Constituents, scorer: Scorer) -> list[Candidate]:
    nearby = BoxIndex([head.box for head in constituents.heads])
    pairs = [
        (arrow, constituents.heads[index])
        for arrow in constituents.arrows
        for index in sorted({index for end in arrow.ends for index in nearby.near(geometry.spot(end.point), _REACH)})
    ]
    return scored(
        scorer, RelationshipKind.HEAD, FeatureMatrix.from_rows([_pair_features(*pair) for pair in pairs]), pairs
    )


def _with_heads(arrow: FoundArrow, headed: set[End]) -> FoundArrow:
    start, finish = (replace(end, is_head=True) if end in headed and not end.is_head else end for end in arrow.ends)
    if start.is_head and not finish.is_head:
        return replace(arrow, path=arrow.path[::-1], ends=(finish, start))
    return replace(arrow, ends=(start, finish))


def turned_by_heads(constituents: Constituents, heads: list[Candidate]) -> tuple[Constituents, list[Candidate]]:
    """Let each arrow point to its likely heads, and keep the candidates that agree with how it then points."""
    pairs = [
        (c, c.origin, c.destination)
        for c in heads
        if isinstance(c.origin, FoundArrow) and isinstance(c.destination, FoundHead)
    ]
    headed: dict[Found, set[End]] = {arrow: set() for arrow in constituents.arrows}
    for candidate, arrow, head in pairs:
        if candidate.score > _LEAST_SCORE_TO_TURN:
            headed[arrow].add(end_under(arrow, head))
    turned = {arrow: _with_heads(arrow, headed[arrow]) for arrow in constituents.arrows}
    return replace(constituents, arrows=list(turned.values())), [
        replace(candidate, origin=turned[arrow])
        for candidate, arrow, head in pairs
        if end_under(turned[arrow], head).is_head
    ]
