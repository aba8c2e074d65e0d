"""Lines that meet in a point, such as a draw.io waypoint, as lines from one thing to another."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import replace

from undiagram.sources.editors.sheet import MOST_POINTS, End, Line, Outline, Sheet, check_limit

_Step = tuple[Line, int]  # a line, and the side from which it is followed


class _Net:
    """Lines that hang together through junctions."""

    def __init__(self, lines: list[Line], meeting: dict[End, list[_Step]]) -> None:
        self._meeting = meeting
        self._starts = [(line, side) for line in lines for side in (0, 1) if line.ends[side] not in meeting]
        self._has_heads = any(any(line.heads) for line in lines)

    def _may_follow(self, line: Line, side: int) -> bool:
        """Not against a head. Where there is none at all, the way in which each line was drawn counts."""
        return line.heads[1 - side] or not line.heads[side] if self._has_heads else side == 0

    def _routes_from(self, start: _Step, is_free: bool = False) -> Iterator[list[_Step]]:
        before: dict[Line, _Step | None] = {start[0]: None}
        waiting, seen = deque([start]), set()
        while waiting:
            line, side = last = waiting.popleft()
            if not (is_free or self._may_follow(line, side)):
                continue
            if (end := line.ends[1 - side]) not in self._meeting:
                route = [last]
                while step := before[route[-1][0]]:
                    route.append(step)
                yield route[::-1]
            elif end not in seen:
                seen.add(end)
                for step in self._meeting[end]:
                    if step[0] not in before:
                        before[step[0]] = last
                        waiting.append(step)

    def routes(self) -> Iterator[tuple[list[_Step], tuple[bool, bool]]]:
        """Each with its heads. One that can be followed both ways comes once."""
        check_limit(len(self._starts) * sum(map(len, self._meeting.values())), MOST_POINTS, "ways through junctions")
        found: dict[tuple[Line, Line], tuple[list[_Step], tuple[bool, bool]]] = {}
        steps = 0
        for start in self._starts:
            for route in self._routes_from(start):
                check_limit(steps := steps + sum(len(line.path) for line, _ in route), MOST_POINTS, "points on lines")
                if not self._has_heads or any(line.heads[1 - side] for line, side in route):
                    if back := found.get((route[-1][0], start[0])):
                        found[route[-1][0], start[0]] = back[0], (True, True)
                    else:
                        found[start[0], route[-1][0]] = route, (False, self._has_heads)
        yield from found.values()
        if self._has_heads and (found or len(self._starts) != 2):
            return
        # What is left has no direction to go by: a line with a head at each end, or lines drawn against the others.
        reached = {line for pair in found for line in pair}
        for start in [route[0] for route, _ in found.values()][:1] or self._starts[:1]:
            for route in self._routes_from(start, is_free=True):
                if (last := route[-1][0]) not in reached:
                    yield route, (start[0].heads[start[1]], last.heads[1 - route[-1][1]])


def _nets(meeting: dict[End, list[_Step]]) -> Iterator[_Net]:
    left = dict(meeting)
    for junction in meeting:
        waiting, own = [junction], {}
        while waiting:
            if steps := left.pop(end := waiting.pop(), None):
                own[end] = steps
                waiting += [line.ends[1 - side] for line, side in steps]
        if own:
            yield _Net(list(dict.fromkeys(line for steps in own.values() for line, _ in steps)), own)


def _cut(line: Line, side: int, end: End) -> None:
    line.ends = (line.ends[0], end) if side else (end, line.ends[1])


def join_through_junctions(sheet: Sheet, junctions: set[Outline]) -> None:
    """A line that leads nowhere stays as it is, with a loose end."""
    meeting = defaultdict[End, list[_Step]](list)
    for line in sheet.lines:
        for side, end in enumerate(line.ends):
            if end in junctions:
                meeting[end].append((line, side))
    for end in [end for end, steps in meeting.items() if len(steps) == 1]:
        _cut(*meeting.pop(end)[0], None)
    through, ending = defaultdict[Line | Outline | None, list[Line]](list), defaultdict[Line, list[Line]](list)
    for net in _nets(meeting):
        for route, heads in net.routes():
            (first, start), (last, stop) = route[0], route[-1]
            path = [point for line, side in route for point in line.path[:: -1 if side else 1]]
            marks = (first.marks[start], last.marks[1 - stop]) if first.marks and last.marks else None
            whole = replace(last, path=path, heads=heads, ends=(first.ends[start], last.ends[1 - stop]), marks=marks)
            ending[last].append(whole)
            for line, _ in route:
                through[line].append(whole)
    for line, side in (step for steps in meeting.values() for step in steps):
        _cut(line, side, through[line][0] if line in through else None)  # other lines may branch from this one
    sheet.lines = [each for line in sheet.lines for each in (ending[line] if line in through else [line])]
    for label in sheet.labels:
        relations, label.relations = label.relations, []
        for kind, to in relations:
            label.relations += [(kind, whole) for whole in through[to]] if to in through else [(kind, to)]
