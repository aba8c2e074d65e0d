"""Puts together the straight lines that run between lifelines, which labels and bars cut into pieces."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.drawing.parts import Stroke
from undiagram.geometry import Array
from undiagram.kinds.sequence.layout import Layout, y_at
from undiagram.kinds.sequence.lifelines import Lifeline
from undiagram.kinds.sequence.line_ends import Head, LineEnds

REACH = 3.0  # from a lifeline to the end of a message, past nested bars
_SAME_ROW = 0.25
_WIDEST_GAP = 2.5  # that no text fills


@dataclass(frozen=True, eq=False)
class ShaftEnd:
    point: Array
    head: Head
    lifeline: Lifeline | None
    gap: float  # to the lifeline, in ems; negative if the line runs past it


@dataclass(frozen=True, eq=False)
class Shaft:
    """Its pieces and its ends come from the left."""

    pieces: list[Stroke]
    ends: tuple[ShaftEnd, ShaftEnd]

    @cached_property
    def line(self) -> Stroke:
        dashed = sum(piece.length * (1 if piece.dashed else -1) for piece in self.pieces) > 0
        longest = max(self.pieces, key=lambda piece: piece.length)
        return replace(longest, path=np.array([end.point for end in self.ends]), dashed=dashed)


def _bottom(lifelines: list[Lifeline], em: float) -> float:
    """The top of the row of repeated names, or else a little below the longest lifeline."""
    lowest = max(each.box[3] for each in lifelines)
    feet = [each.foot.box[1] - 0.3 * em for each in lifelines if each.foot and each.foot.box[1] > lowest - 6 * em]
    return median(feet or [lowest + 2 * em])


class Shafts:
    def __init__(self, layout: Layout, lifelines: list[Lifeline], line_ends: LineEnds) -> None:
        self._layout, self._em, self._lifelines, self._line_ends = layout, layout.em, lifelines, line_ends
        self._xs = [float(layout.level(np.array([each.x_at(0), 0]))[0]) for each in lifelines]
        self._top = min(each.heading.box[3] for each in lifelines) + 0.3 * layout.em
        self._bottom = _bottom(lifelines, layout.em)

    def is_on_the_lifelines(self, y: float) -> bool:
        """Between the names at the head and at the foot."""
        return self._top < y < self._bottom

    def _edge(self, lifeline: Lifeline, y: float, side: int) -> float | None:
        """Where a line that runs towards that side meets it. A message that creates a participant ends on its name."""
        x0, y0, x1, y1 = lifeline.heading.box
        if y > y1 + 0.2 * self._em:
            return None if lifeline.foot and y > lifeline.foot.box[3] else lifeline.x_at(y)
        is_beside_it = lifeline.is_created and y > y0 - (0.2 if lifeline.heading.is_boxed else 4) * self._em
        return (x0 if side > 0 else x1) if is_beside_it else None

    def nearest(self, point: Array, side: int, reach: float = REACH) -> tuple[Lifeline | None, float]:
        after = bisect(self._xs, self._layout.level(point)[0])
        gaps = [
            (each, side * (edge - point[0]) / self._em)
            for each in self._lifelines[max(0, after - 1) : after + 1]
            if (edge := self._edge(each, point[1], side)) is not None
        ]
        lifeline, gap = min(gaps, key=lambda pair: abs(pair[1]), default=(None, np.inf))
        return lifeline if abs(gap) < reach else None, gap

    def _end(self, piece: Stroke, side: int) -> ShaftEnd:
        start, stop = piece.path[::side]
        outward, (lifeline, gap) = geometry.unit(stop - start), self.nearest(stop, side)
        ahead = np.clip(gap + 0.2, -0.5, 1.6) if lifeline else 0.5
        reach = np.array([min(-0.8, max(gap, -1) - 1.5) if lifeline else -0.8, ahead])[:, None] * self._em
        head = self._line_ends.head(stop + reach[0] * outward, stop + reach[1] * outward, piece.width)
        points_away = lifeline and self.nearest(head.tip, side)[1] < -0.7
        return ShaftEnd(stop, replace(head, score=head.score * 0.5) if points_away else head, lifeline, gap)

    def _part(self, piece: Stroke) -> Shaft:
        """A short one has room for one head only."""
        ends = [self._end(piece, side) for side in (-1, 1)]
        if piece.length < 2 * self._em:
            tail = min(0, 1, key=lambda side: ends[side].head.score)
            ends[tail] = replace(ends[tail], head=replace(ends[tail].head, score=0.0))
        return Shaft([piece], (ends[0], ends[1]))

    def _cut_at_heads(self, piece: Stroke) -> Iterator[Stroke]:
        """Two messages on one row make one line, if a lifeline is all that parts them."""
        (x0, _), (x1, _) = piece.path
        cuts, along = [piece.path[0]], geometry.unit(piece.path[1] - piece.path[0]) * self._em
        for lifeline in self._lifelines[
            bisect(self._xs, x0 + REACH * self._em) : bisect(self._xs, x1 - REACH * self._em)
        ]:
            point = np.array([x := lifeline.x_at(piece.path[0, 1]), y_at(piece, x)])
            heads = (self._line_ends.head(point - 0.7 * way, point + 0.1 * way, piece.width) for way in (along, -along))
            if not self._is_covered(point) and any(head.score > 0.8 for head in heads):
                cuts.append(point)
        for ends in zip(cuts, [*cuts[1:], piece.path[1]], strict=True):
            yield piece if len(cuts) == 1 else replace(piece, path=np.array(ends))

    def _is_covered(self, point: Array) -> bool:
        return bool(self._layout.lines_near(geometry.spot(point)))

    def _stubs(self, pieces: list[Stroke]) -> Iterator[Stroke]:
        """A loop, or a label as long as its line, leaves too little of a line to be found. Its head still shows."""
        index = BoxIndex([piece.box for piece in pieces])
        for tip in self._line_ends.tips():
            near = (pieces[number] for number in index.near(geometry.spot(tip), self._em))
            if not self.is_on_the_lifelines(tip[1]) or any(
                abs(y_at(piece, tip[0]) - tip[1]) < 0.35 * self._em for piece in near
            ):
                continue
            lifeline, gap = self.nearest(tip, 1)
            if lifeline and abs(gap) < 2:
                steps = [np.array([side * self._em, 0]) for side in (1, -1) if side * gap > -0.4]
                heads = [self._line_ends.head(tip - 0.4 * step, tip + 0.4 * step, 1) for step in steps]
                head = max(heads, key=lambda head: head.score)
                if head.is_drawn and (
                    head.score > 0.9 or not self._layout.is_in_text(head.tip - 0.5 * self._em * head.outward)
                ):
                    path = np.array([head.tip - self._em * head.outward, head.tip])
                    yield Stroke(path=path[np.argsort(path[:, 0])])

    def _bare_gap(self, start: Array, stop: Array) -> float:
        """How much of the way between two points no text covers, in ems."""
        lines = self._layout.lines_near(geometry.bounds(np.array([start, stop])), 0.4)
        xs = np.linspace(start[0], stop[0], 50)[:, None]
        x0, _, x1, _ = np.reshape([line.box for line in lines], (-1, 4)).T
        return float((1 - ((x0 <= xs) & (xs <= x1)).any(1).mean()) * (stop[0] - start[0]) / self._em)

    def _level_at(self, shaft: Shaft, x: float) -> float:
        """The slope of a short line says little."""
        return y_at(shaft.line, x) if shaft.line.length > 4 * self._em else float(shaft.line.path[:, 1].mean())

    def _continues(self, left: Shaft, right: Shaft) -> bool:
        stop, start = left.ends[1], right.ends[0]
        longer, shorter = (left, start) if left.line.length > right.line.length else (right, stop)
        if abs(self._level_at(longer, shorter.point[0]) - shorter.point[1]) > _SAME_ROW * self._em:
            return False
        if any(end.lifeline and end.gap < 1.5 and end.head.is_drawn for end in (stop, start)):
            return False
        for part, end, other, far in ((left, stop, right, right.ends[1]), (right, start, left, left.ends[0])):
            is_whole = end.lifeline and abs(end.gap) < 1 and any(each.head.is_drawn for each in part.ends)
            # It goes on only if a bar or a label hid it: not into a note, nor into a message the other way.
            is_a_tail = far.lifeline and abs(far.gap) < 1.5 and self._layout.borders.isdisjoint(other.pieces)
            if is_whole and not (is_a_tail and (not far.head.is_drawn or self._is_covered(end.point))):
                return False
        return self._bare_gap(stop.point, start.point) < _WIDEST_GAP

    def through_label(self, end: ShaftEnd, side: int) -> ShaftEnd:
        """A label may hide all the rest of its line."""
        ahead = geometry.bounds(np.array([end.point, end.point + (1.2 * side * self._em, 0)]))
        if lines := self._layout.lines_near(ahead, 0.15):
            point = np.array([geometry.union(line.box for line in lines)[1 + side], end.point[1]])
            lifeline, gap = self.nearest(point, side, 1.5 * REACH)
            if lifeline and abs(gap) < abs(end.gap):
                return ShaftEnd(point, end.head, lifeline, gap)
        return end

    def found(self) -> list[Shaft]:
        lines = [
            line for line in (*self._layout.horizontal, *self._layout.slanted) if self.is_on_the_lifelines(line.box[1])
        ]
        pieces = [piece for line in lines for piece in self._cut_at_heads(line)]
        pieces = sorted([*pieces, *self._stubs(pieces)], key=lambda piece: piece.box[0])
        parts = list(map(self._part, pieces))
        index, taken, shafts = BoxIndex([geometry.spot(piece.path[0]) for piece in pieces]), set[Shaft](), []
        for shaft in (part for part in parts if part not in taken):
            taken.add(shaft)
            while True:
                stop, x = shaft.ends[1].point, self._layout.evidence.drawing.size[0]
                row = geometry.bounds(np.array([stop, (x, self._level_at(shaft, x))]))
                ahead = (parts[number] for number in index.near(row, 0.5 * self._em))
                following = next((p for p in ahead if p not in taken and self._continues(shaft, p)), None)
                if not following:
                    break
                taken.add(following)
                shaft = Shaft(shaft.pieces + following.pieces, (shaft.ends[0], following.ends[1]))
            shafts.append(shaft)
        return shafts
