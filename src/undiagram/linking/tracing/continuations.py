"""Lines that go on past what the detector took for their end: a wide label, or a head in the middle."""

import itertools
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.drawing import channels
from undiagram.drawing.parts import FoundBlob, FoundText
from undiagram.geometry import Array
from undiagram.linking.constituents import End, FoundArrow
from undiagram.linking.tracing.routes import Route

_LIKELY, _POSSIBLE_HEAD = 0.4, 0.25
_REACH, _TOUCH = 14, 6  # pixels
_FACING = 0.85  # a cosine
_CLEAR_COST, _CLEAR_COST_PER_PIXEL = 2.0, 0.01  # of following the rest of a line
_NODE, _DESCRIPTOR = map(channels.ROLE_NAMES.index, ("node", "descriptor"))

_Half = tuple[FoundArrow, End]  # with its end at the text


def _towards(arrow: FoundArrow, end: End) -> Array:
    return arrow.path if end is arrow.ends[1] else arrow.path[::-1]


def _is_one_line(first: _Half, second: _Half, text: FoundText) -> bool:
    """A text with an arrow to either side, or in a chain of plain lines, may well be a node."""
    (one, one_end), (other, other_end) = first, second
    chord = geometry.unit(other_end.point - one_end.point)
    if one is other or min(one_end.outward @ chord, -other_end.outward @ chord) < _FACING:
        return False
    return one.head_count + other.head_count == 1 or text.roles[_DESCRIPTOR] > text.roles[_NODE]


def _joined(first: _Half, second: _Half) -> FoundArrow:
    path = geometry.resampled(np.vstack([_towards(*first), _towards(*second)[::-1]]), channels.STRIDE)
    start, stop = (arrow.other_end(end) for arrow, end in (first, second))
    return FoundArrow(path, (start, stop), max(first[0].score, second[0].score))


def _replaced(arrows: list[FoundArrow], parts: set[FoundArrow], wholes: list[FoundArrow]) -> list[FoundArrow]:
    routes = {frozenset(arrow.ends) for arrow in wholes}
    return [arrow for arrow in arrows if arrow not in parts and frozenset(arrow.ends) not in routes] + wholes


def _across_labels(arrows: list[FoundArrow], leaves: BoxIndex, texts: list[FoundText]) -> list[FoundArrow]:
    halves = [(arrow, end) for arrow in arrows if arrow.score > _LIKELY for end in arrow.ends]
    near_ends, parts, wholes = BoxIndex([geometry.spot(end.point) for _, end in halves]), set[FoundArrow](), []
    for text in texts:
        near = sorted((halves[number] for number in near_ends.near(text.box, _REACH)), key=lambda h: h[0].head_count)
        if any(end.is_head for _, end in near) or leaves.near(text.box, _TOUCH):
            continue
        for first, second in itertools.combinations(near, 2):
            if parts.isdisjoint((first[0], second[0])) and _is_one_line(first, second, text):
                parts |= {first[0], second[0]}
                wholes.append(_joined(first, second))
    return _replaced(arrows, parts, wholes)


def _runs_on(path: Array, head: End) -> bool:
    gaps = geometry.lengths(path - head.point)
    at = int(gaps.argmin())
    is_passed = gaps[at] < _TOUCH and 0 < at < len(path) - 4
    return bool(is_passed and geometry.unit(path[at + 3] - path[at]) @ head.outward > _FACING)


def _is_clear(route: Route, known_cost: float = 0) -> bool:
    """Whether it follows a line with hardly a doubt, apart from a piece that costs ``known_cost``."""
    return 0 < route.cost < known_cost + _CLEAR_COST + _CLEAR_COST_PER_PIXEL * route.arrow.length


def _whole_line(arrow: FoundArrow, from_tail: list[Route], leaves: BoxIndex) -> FoundArrow | None:
    """The cheapest clear route that passes the arrow's head and reaches a blob."""
    tail, head = arrow.ends
    own_cost = next((route.cost for route in from_tail if route.arrow is arrow), 0)
    for route in sorted(from_tail, key=lambda route: route.cost):
        stop = route.arrow.other_end(tail)
        is_clear = _is_clear(route, own_cost)
        if is_clear and leaves.near(geometry.spot(stop.point), _TOUCH) and _runs_on(_towards(route.arrow, stop), head):
            return route.arrow
    return None


def _loose_heads(routes: list[Route], leaves: BoxIndex, texts: BoxIndex) -> list[End]:
    heads = dict.fromkeys(end for route in routes for end in route.arrow.ends if end.is_head)
    ahead = {head: geometry.bounds(head.point + np.outer((0, _REACH), head.outward)) for head in heads}
    return [head for head, box in ahead.items() if not leaves.near(box, _TOUCH) and not texts.near(box, 2)]


def _with_head_at(stop: End, line: FoundArrow, score: float) -> FoundArrow:
    ends = line.other_end(stop), stop if stop.is_head else replace(stop, is_head=True)
    return FoundArrow(_towards(line, stop), ends, score)


def _directed(line: FoundArrow, heads: list[End]) -> FoundArrow:
    """A line without heads at its ends, by those on its way."""
    heads = [head for head in heads if head.score > _POSSIBLE_HEAD]
    stops = [end for end in line.ends if any(_runs_on(_towards(line, end), head) for head in heads)]
    return _with_head_at(stops[0], line, line.score) if len(stops) == 1 else line


def _past_heads(arrows: list[FoundArrow], routes: list[Route], leaves: BoxIndex, loose: set[End]) -> list[FoundArrow]:
    """A head that points at nothing belongs at the far end of the line that runs on from it."""
    routes_at, parts, wholes = defaultdict(list), set[FoundArrow](), []
    for route in routes:
        for end in route.arrow.ends:
            routes_at[end].append(route)
    for arrow in (arrow for arrow in arrows if arrow.score > _LIKELY and arrow.head_count == 1):
        tail, head = arrow.ends
        if head in loose and (whole := _whole_line(arrow, routes_at[tail], leaves)):
            parts |= {arrow, whole}
            wholes.append(_with_head_at(whole.other_end(tail), whole, arrow.score))
    return _replaced(arrows, parts, wholes)


def _with_unclaimed_lines(
    arrows: list[FoundArrow], routes: list[Route], leaves: BoxIndex, heads_on: Callable[[FoundArrow], list[End]]
) -> list[FoundArrow]:
    """A head in the middle splits a line's score between the half and the whole, so that both may be lost."""
    claimed = {end for arrow in arrows if arrow.score > _LIKELY for end in arrow.ends}
    taken, wholes = set[End](), []
    for route in sorted(routes, key=lambda route: route.cost):
        line, score = route.arrow, min(end.score for end in route.arrow.ends)
        if line.head_count or score < _LIKELY or any(end in claimed or end in taken for end in line.ends):
            continue
        joins_blobs = _is_clear(route) and all(leaves.near(geometry.spot(end.point), _TOUCH) for end in line.ends)
        if joins_blobs and (whole := _directed(replace(line, score=score), heads_on(line))).head_count:
            taken.update(line.ends)
            wholes.append(whole)
    return [arrow for arrow in arrows if taken.isdisjoint(arrow.ends)] + wholes


def continued(
    arrows: list[FoundArrow], routes: list[Route], blobs: list[FoundBlob], texts: list[FoundText]
) -> list[FoundArrow]:
    leaves = BoxIndex([blob.box for blob in blobs if blob.kind != "container"])
    loose = _loose_heads(routes, leaves, BoxIndex([text.box for text in texts]))
    arrows = _past_heads(_across_labels(arrows, leaves, texts), routes, leaves, set(loose))
    nearby = BoxIndex([geometry.spot(head.point) for head in loose])

    def heads_on(line: FoundArrow) -> list[End]:
        return [loose[number] for number in nearby.near(geometry.bounds(line.path), _TOUCH)]

    arrows = _with_unclaimed_lines(arrows, routes, leaves, heads_on)
    return [arrow if arrow.head_count else _directed(arrow, heads_on(arrow)) for arrow in arrows]
