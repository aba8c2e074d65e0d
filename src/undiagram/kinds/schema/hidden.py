"""Joins the two halves of a line that passes behind the corner of a table."""

from collections import defaultdict
from dataclasses import replace
from itertools import combinations

import numpy as np

from undiagram import geometry
from undiagram.kinds.schema.lines import Line, LineEnd
from undiagram.kinds.schema.tables import Table

_IN_LINE = 0.95  # a cosine
_SAME_PLACE = 4  # pixels
_OFF_CENTRE = 0.4  # as a share of the way to the rim; many programs aim every line at the centre


def _is_on_a_side(end: LineEnd) -> bool:
    """And not on the top or the bottom."""
    return int(np.abs(np.tile(end.tip, 2) - end.table.box).argmin()) % 2 == 0


def _are_halves(first: LineEnd, second: LineEnd) -> bool:
    if geometry.lengths(second.tip - first.tip) < _SAME_PLACE:  # it only touches the corner
        return bool(-first.outward @ second.outward > _IN_LINE)
    box, across = first.table.box, geometry.unit(second.tip - first.tip)
    offset = np.abs(first.tip + second.tip - 2 * geometry.centre(box)) / geometry.size(box)
    is_straight = min(first.outward @ across, -second.outward @ across) > _IN_LINE
    return bool(is_straight and offset.max() > _OFF_CENTRE and _is_on_a_side(first) != _is_on_a_side(second))


def _towards(line: Line, end: LineEnd) -> Line:
    if line.ends[1] is end:
        return line
    return Line(replace(line.arrow, path=line.arrow.path[::-1], ends=line.arrow.ends[::-1]), line.ends[::-1])


def joined_behind_tables(lines: list[Line]) -> list[Line]:
    owners, bare = {end: line for line in lines for end in line.ends}, defaultdict[Table, list[LineEnd]](list)
    for end in owners:
        if end.shows.marker == "none":
            bare[end.table].append(end)
    for pair in (pair for ends in bare.values() for pair in combinations(ends, 2)):
        if all(end in owners for end in pair) and owners[pair[0]] is not owners[pair[1]] and _are_halves(*pair):
            first, second = (_towards(owners.pop(end), end) for end in pair)
            path, ends = np.vstack([first.arrow.path, second.arrow.path[::-1]]), (first.ends[0], second.ends[0])
            longer = max(first.arrow, second.arrow, key=lambda arrow: arrow.length)
            whole = Line(replace(longer, path=path, ends=(first.arrow.ends[0], second.arrow.ends[0])), ends)
            owners.update(dict.fromkeys(ends, whole))
    return list(dict.fromkeys(owners.values()))
