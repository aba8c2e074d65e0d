"""Puts what is nearly in line into line, along one axis, and makes room without changing the order of anything."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

import numpy as np

from undiagram.box_index import BoxIndex
from undiagram.diagram.fields import Box
from undiagram.formats.tidy.pieces import Piece
from undiagram.geometry import Array

_GAP, _GAP_AT_A_SIDE = 36, 14
_SAME_SIDE = 16  # containers' sides that are nearer than this become one line
_IN_LINE, _IN_LINE_IF_LINKED = 0.35, 0.55  # as a share of the larger thing's size
_REACH = 200

Gaps = dict[frozenset[Piece], Array]  # between linked pieces: the room that their line's label needs, in x and y


@dataclass(frozen=True, eq=False)
class _Mark:
    """The middle of a piece, or a side of a container."""

    place: float
    box: Box  # as it was drawn
    before: float  # the room that it takes
    after: float
    piece: Piece | None = None


@dataclass(frozen=True)
class Axis:
    """Takes any coordinate to its new place."""

    old: Array
    new: Array

    def __call__(self, places: Array) -> Array:
        moved: Array = places + np.interp(places, self.old, self.new - self.old)
        return moved


def _can_share_a_line(marks: list[_Mark], axis: int, tolerance: float) -> bool:
    spans = sorted(mark.box[1 - axis :: 2] for mark in marks)
    is_clear = all(first[1] <= second[0] for first, second in pairwise(spans))
    return is_clear and np.ptp([mark.place for mark in marks]) <= tolerance * max(
        m.piece.size[axis] for m in marks if m.piece
    )


def _lines_of_pieces(marks: list[_Mark], gaps: Gaps, axis: int) -> list[list[_Mark]]:
    lines, by_piece = {mark: [mark] for mark in marks}, {mark.piece: mark for mark in marks}
    linked = [sorted((by_piece[piece] for piece in pair), key=lambda mark: mark.box) for pair in gaps if len(pair) == 2]
    neighbours = [list(pair) for pair in pairwise(sorted(marks, key=lambda mark: mark.place))]
    for pairs, tolerance in ((linked, _IN_LINE_IF_LINKED), (neighbours, _IN_LINE)):
        for first, second in sorted(pairs, key=lambda pair: abs(pair[0].place - pair[1].place)):
            if lines[first] is not lines[second] and _can_share_a_line(
                both := lines[first] + lines[second], axis, tolerance
            ):
                lines.update(dict.fromkeys(both, both))
    return list({line[0]: line for line in lines.values()}.values())


def _lines_of_sides(marks: list[_Mark]) -> list[list[_Mark]]:
    lines: list[list[_Mark]] = []
    for mark in sorted(marks, key=lambda mark: mark.place):
        if lines and mark.place - lines[-1][0].place < _SAME_SIDE:
            lines[-1].append(mark)
        else:
            lines.append([mark])
    return lines


def _room_between(first: _Mark, second: _Mark, gaps: Gaps, axis: int) -> float:
    """From one to the next. None is needed where they lie further apart on the other axis."""
    apart = np.maximum(np.subtract(first.box[:2], second.box[2:]), np.subtract(second.box[:2], first.box[2:]))
    if not (first.piece and second.piece):
        return (
            first.after + second.before + _GAP_AT_A_SIDE * bool(first.piece or second.piece)
            if apart[1 - axis] < 0
            else 0
        )
    if apart[axis] < apart[1 - axis]:
        return 0
    label = gaps.get(frozenset((first.piece, second.piece)), np.zeros(2))
    return first.after + second.before + _GAP + float(label[axis])


def align(pieces: list[Piece], containers: list[tuple[Box, float]], gaps: Gaps, axis: int) -> tuple[Axis, list[Array]]:
    """Moves the pieces. A container comes with the height of its title, and gets the new places of its two sides."""
    middles, sides = [], []
    for piece in pieces:
        low, high = np.subtract(piece.bounds[axis::2], place := float(piece.middle[axis]))
        middles.append(_Mark(place, piece.thing.box, -low, high, piece))
    for box, title in containers:
        for place, room in zip(box[axis::2], (title * axis, 0), strict=True):
            side = (box[0], place, box[2], place) if axis else (place, box[1], place, box[3])
            sides.append(_Mark(place, side, 0, room))
    lines = _lines_of_pieces(middles, gaps, axis) + _lines_of_sides(sides)
    lines.sort(key=lambda line: fmean(mark.place for mark in line))
    marks, old = middles + sides, np.array([fmean(mark.place for mark in line) for line in lines])
    nearby, placed, shift = BoxIndex([mark.box for mark in marks]), dict[_Mark, float](), 0.0
    for line, place in zip(lines, old.tolist(), strict=True):
        for mark in line:
            for earlier in (marks[n] for n in nearby.near(mark.box, _REACH + mark.before) if marks[n] in placed):
                shift = max(shift, placed[earlier] + _room_between(earlier, mark, gaps, axis) - place)
        placed.update(dict.fromkeys(line, round(place + shift)))
    for piece, mark in zip(pieces, middles, strict=True):
        piece.middle[axis] = placed[mark]
    new = np.array([placed[line[0]] for line in lines], float)
    return Axis(old, new), list(np.reshape([placed[mark] for mark in sides], (-1, 2)))
