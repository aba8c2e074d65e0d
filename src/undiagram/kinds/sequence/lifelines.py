"""Finds the lifelines: vertical lines that hang from a name, most of them from one row of names."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from rapidfuzz import fuzz

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.drawing.parts import Stroke, TextLine
from undiagram.geometry import Box
from undiagram.kinds.sequence.layout import Layout, covered_height, in_rows

WIDEST_BAR = 1.8
_COLLINEAR, _CENTRED = 0.25, 0.6
_LEAST_INK = 3.0  # more than the body of a stick figure
_TALLEST_HEADING, _FARTHEST_NAME = 9.0, 5.0
_ROW = 1.8  # how far above or below the others a name may stand


@dataclass(frozen=True, eq=False)
class Heading:
    lines: list[TextLine]
    box: Box
    is_boxed: bool = False

    @cached_property
    def text(self) -> str:
        return " ".join(line.text for line in in_rows(self.lines))


@dataclass(frozen=True, eq=False)
class Lifeline:
    """Text, notes and activation bars cut it into pieces, which come from the top."""

    pieces: list[Stroke]
    heading: Heading
    slope: float  # to the right, as the picture is skewed
    is_created: bool = False  # below the row of names
    foot: Heading | None = None  # where its name is repeated

    @cached_property
    def box(self) -> Box:
        return geometry.union(piece.box for piece in self.pieces)

    @cached_property
    def ink(self) -> float:
        return covered_height(self.pieces)

    @property
    def is_dashed(self) -> bool:
        return any(piece.dashed for piece in self.pieces)

    def x_at(self, y: float) -> float:
        (x0, y0), (x1, y1) = max(self.pieces, key=lambda piece: piece.length).path
        return float((x0 + x1) / 2 + (y - (y0 + y1) / 2) * self.slope)


def _bar_axes(layout: Layout, sides: set[Stroke]) -> Iterator[Stroke]:
    """An activation bar may hide all of its lifeline."""
    for left in (line for line in layout.vertical if not line.dashed and line not in sides):
        for right in layout.vertical_near(geometry.spot(left.path[0]), WIDEST_BAR):
            across, down = ((right.path - left.path) / layout.em).T
            if not right.dashed and right not in sides and across.min() > _COLLINEAR and np.abs(down).max() < 1:
                yield Stroke(path=(left.path + right.path) / 2, width=0)


def _columns(layout: Layout) -> list[list[Stroke]]:
    sides = {
        side
        for each in layout.rectangles
        if layout.lines_in(each.box)
        for side in each.sides
        if side.dashed == each.top.dashed
    }
    pieces = sorted(
        [*(line for line in layout.vertical if line not in sides), *_bar_axes(layout, sides)],
        key=lambda piece: -piece.length,
    )
    xs = np.array([layout.level(piece.path.mean(0))[0] for piece in pieces])
    order, is_free, columns = np.argsort(xs), np.ones(len(pieces), bool), []
    starts, stops = (np.searchsorted(xs[order], xs + side * _COLLINEAR * layout.em) for side in (-1, 1))
    for number in range(len(pieces)):
        if is_free[number]:
            near = order[starts[number] : stops[number]]
            columns.append(sorted((pieces[each] for each in near[is_free[near]]), key=lambda piece: piece.box[1]))
            is_free[near] = False
    return columns


def _headings(layout: Layout) -> list[Heading]:
    """Every text that could be a name."""
    low = (r.box for r in layout.rectangles if geometry.size(r.box)[1] < _TALLEST_HEADING * layout.em)
    headings, boxed = [], set[TextLine]()
    for box in low:
        if (lines := layout.lines_in(box)) and boxed.isdisjoint(lines):
            headings.append(Heading(lines, box, is_boxed=True))
            boxed.update(lines)
    return headings + [Heading(block.lines, block.box) for block in layout.blocks(layout.lines, centred=True)]


def _hanging_from(heading: Heading, column: list[Stroke], layout: Layout) -> Lifeline | None:
    em = layout.em
    pieces = [piece for piece in column if piece.box[3] > heading.box[3] + 0.6 * em]
    is_under = pieces and pieces[0].box[1] - heading.box[3] > -1.5 * em
    return Lifeline(pieces, heading, -layout.skew) if is_under else None


def _is_direct(lifeline: Lifeline, rivals: list[Lifeline], em: float) -> bool:
    """Whether its line starts just under its name, with no other text between them."""
    heading = lifeline.heading
    return lifeline.box[1] - heading.box[3] < _FARTHEST_NAME * em and not any(
        heading.box[3] < geometry.centre(other.box)[1] < lifeline.box[1] and other.is_boxed >= heading.is_boxed
        for other in (each.heading for each in rivals)
    )


def _starts_there(lifeline: Lifeline, column: list[Stroke], em: float) -> bool:
    """Above its name there is at most a stick figure."""
    top = lifeline.heading.box[1]
    return covered_height([piece for piece in column if piece.box[1] < top - 0.5 * em]) < _LEAST_INK * em


def _is_created(layout: Layout, lifeline: Lifeline, column: list[Stroke], bottom: float) -> bool:
    """Whether it starts at its name, and either a message leads to that or it ends where the others do."""
    em, (x0, y0, x1, y1) = layout.em, lifeline.heading.box
    if lifeline.box[1] - y1 > 2 * em or not _starts_there(lifeline, column, em):
        return False
    beside = layout.horizontal_near((x0 - 2 * em, y0 - 3 * em * (not lifeline.heading.is_boxed), x1 + 2 * em, y1))
    is_led_to = any(
        (line.box[0] < x0 - 2 * em and line.box[2] < (x0 + x1) / 2)
        or (line.box[2] > x1 + 2 * em and line.box[0] > (x0 + x1) / 2)
        for line in beside
    )
    is_long, reaches_the_end = lifeline.ink > _LEAST_INK * em, abs(lifeline.box[3] - bottom) < 1.5 * em
    return is_led_to + is_long + reaches_the_end + lifeline.heading.is_boxed > 2


def _row_of_names(layout: Layout, named: list[list[Lifeline]]) -> float | None:
    """The level of the first row that names most columns. Titles, notes and the names at the foot name some too."""
    levels = [
        (_level(layout, each), number)
        for number, column in enumerate(named)
        for each in column
        if each.ink > _LEAST_INK * layout.em
    ]
    if not levels:
        return None
    ys, numbers = np.array(sorted(levels)).T
    stops = np.searchsorted(ys, ys + 2 * _ROW * layout.em)
    counts = np.array([len(set(numbers[start:stop])) for start, stop in enumerate(stops)])
    first = int(np.argmax(counts > 0.6 * counts.max()))
    best = first + int(counts[first : stops[first]].argmax())
    return float(np.median(ys[best : stops[best]]))


def _level(layout: Layout, lifeline: Lifeline) -> float:
    return float(layout.level(np.array(lifeline.heading.box[2:]))[1])


def _apart(lifelines: list[Lifeline], em: float) -> list[Lifeline]:
    """The sides of bars and frames run beside a lifeline, and hang from the same name. The first is kept."""
    kept: list[Lifeline] = []
    for each in lifelines:
        y = each.box[1]
        if all(abs(each.x_at(y) - other.x_at(y)) > WIDEST_BAR * em for other in kept):
            kept.append(each)
    return sorted(kept, key=lambda each: each.x_at(0))


def _off_centre(lifeline: Lifeline) -> float:
    x, y = geometry.centre(lifeline.heading.box)
    return float(abs(lifeline.x_at(y) - x))


def _like_the_others(layout: Layout, column: list[Stroke], others: list[Lifeline]) -> Lifeline | None:
    """Its name may be off centre, or OCR may have missed that or joined it to its neighbour."""
    em, (top, bottom) = layout.em, np.median([each.box[1::2] for each in others], axis=0)
    pieces = [piece for piece in column if piece.box[3] > top + em and piece.box[1] < bottom - em]
    if not pieces or abs(pieces[0].box[1] - top) > 1.5 * em or covered_height(pieces) < 0.6 * (bottom - top):
        return None
    x, y = pieces[0].path[0]
    above = geometry.around(x, y - 1.5 * em, 0, 3 * em)
    boxes = [
        each.box
        for each in layout.rectangles
        if geometry.box_gap(each.box, above) == 0 and each.box[3] < y + em and each.box[0] + em < x < each.box[2] - em
    ]
    lines = layout.lines_in(boxes[0]) if boxes else layout.lines_near(above)
    box = boxes[0] if boxes else geometry.union([line.box for line in lines] or [geometry.grown(above, 0.5 * em)])
    lifeline = Lifeline(pieces, Heading(lines, box, bool(boxes)), -layout.skew)
    is_alike = lifeline.is_dashed == any(each.is_dashed for each in others) and any(piece.width for piece in pieces)
    return lifeline if is_alike and (lines or boxes or lifeline.is_dashed) else None


def _between_twins(layout: Layout, headings: list[Heading], row: float) -> Iterator[Lifeline]:
    """A name that is repeated at the foot has a lifeline, however much of it notes and labels hide."""
    by_text = defaultdict(list)
    for heading in headings:
        by_text[heading.is_boxed, heading.text].append(heading)
    for alike in by_text.values():
        head, foot = min(alike, key=lambda each: each.box[1]), max(alike, key=lambda each: each.box[1])
        path = np.array([(geometry.centre(head.box)[0], head.box[3]), (geometry.centre(foot.box)[0], foot.box[1])])
        (x0, y0), (x1, y1) = layout.level(path) / layout.em
        if abs(y0 - row / layout.em) < 1 and abs(x1 - x0) < _CENTRED and y1 - y0 > _LEAST_INK:
            yield Lifeline([Stroke(path=path)], head, -layout.skew)


def _named(layout: Layout, columns: list[list[Stroke]], headings: list[Heading]) -> Iterator[list[Lifeline]]:
    index = BoxIndex([geometry.spot(layout.level(geometry.centre(heading.box)) * (1, 0)) for heading in headings])
    for column in columns:
        x = layout.level(max(column, key=lambda piece: piece.length).path[0]) * (1, 0)
        centred = [headings[each] for each in index.near(geometry.spot(x), _CENTRED * layout.em)]
        boxed = {line for heading in centred if heading.is_boxed for line in heading.lines}
        whole = (heading for heading in centred if heading.is_boxed or heading.lines[0] not in boxed)
        yield [each for heading in whole if (each := _hanging_from(heading, column, layout))]


def _ending_at_its_foot(lifeline: Lifeline, headings: list[Heading], em: float) -> Lifeline:
    """Below a repeated name there is at most a stick figure or an icon."""
    for foot in sorted(headings, key=lambda each: each.box[1]):
        x, y = geometry.centre(foot.box)
        is_at_its_end = y > lifeline.heading.box[3] + 2 * em and abs(lifeline.x_at(y) - x) < em
        if is_at_its_end and fuzz.ratio(foot.text, lifeline.heading.text) > 70:
            above = [piece for piece in lifeline.pieces if piece.box[1] < foot.box[1] - 0.5 * em]
            if above and lifeline.ink - covered_height(above) < 4 * em:
                return replace(lifeline, pieces=above, foot=foot)
    return lifeline


def find_lifelines(layout: Layout) -> list[Lifeline]:
    """From the left."""
    em, headings = layout.em, _headings(layout)
    columns = [column for column in _columns(layout) if covered_height(column) > em]
    centred = list(_named(layout, columns, headings))
    named = [[each for each in rivals if _is_direct(each, rivals, em)] for rivals in centred]
    if (row := _row_of_names(layout, named)) is None:
        return []
    found = []
    for column, candidates, direct in zip(columns, centred, named, strict=True):
        if nearest := min(candidates, key=lambda each: abs(_level(layout, each) - row), default=None):
            off_row = abs(_level(layout, nearest) - row) / em
            is_in_row = off_row < 1 or (off_row < 2 * _ROW and nearest in direct and _starts_there(nearest, column, em))
            found += [nearest] * (is_in_row and nearest.ink > _LEAST_INK * em)
    if not found:
        return []
    top, bottom = np.median([each.box[1::2] for each in found], axis=0)
    found.sort(key=lambda each: _off_centre(each) / em - each.ink / (bottom - top))
    alike = [each for column in columns if (each := _like_the_others(layout, column, found))]
    created = [
        replace(each, is_created=True)
        for column, candidates in zip(columns, named, strict=True)
        for each in candidates
        if _level(layout, each) > row and _is_created(layout, each, column, bottom)
    ]
    lifelines = _apart([*found, *_between_twins(layout, headings, row), *created, *alike], em)
    return [_ending_at_its_foot(each, headings, em) for each in lifelines]
