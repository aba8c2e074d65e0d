"""The lines of a picture. With the tables taken out, they are followed in the pixels from one table to another."""

from collections.abc import Iterator

import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.diagram.relationships import LinkEnd
from undiagram.geometry import Array, Box
from undiagram.kinds.evidence import Pixels
from undiagram.kinds.schema import steps
from undiagram.kinds.schema.choice import choose
from undiagram.kinds.schema.dashes import is_dashed
from undiagram.kinds.schema.ink import Ink, at, ink_between
from undiagram.kinds.schema.lines import Doubt, Line, LineEnd, Lines
from undiagram.kinds.schema.patches import DIRECTION_REACH, MARKERS, patch_at
from undiagram.kinds.schema.routes import COSTLIEST, Port, Route, clusters, find_ports, find_routes
from undiagram.kinds.schema.small_print import multiplicities_beside
from undiagram.kinds.schema.tables import Table
from undiagram.linking.constituents import End, FoundArrow

_MOST_POINTS = 60_000  # 240,000 pixels of line
_SURE_MARKER, _SURE_COST = 0.6, 4.2
_STOPS_SHORT = 7  # pixels of a frame
_LEAST_LEFT_OVER = 9  # points
# The odds of the markers that a kind has few of.
_RARE = {"class": {"one": 0.04, "many": 0.04, "other": 0.2}, "er": {"triangle": 0.15, "filled-diamond": 0.15}}


def _end_of(path: Array, box: Box) -> tuple[Array, Array]:
    """The tip, moved on from the wall to the table, and the direction."""
    outward, nearest = geometry.end_direction(path, DIRECTION_REACH), np.clip(path[-1], box[:2], box[2:])
    sine = max(float(geometry.unit(nearest - path[-1]) @ outward), 0.35)
    return np.clip(path[-1] + outward * np.hypot(*nearest - path[-1]) / sine, box[:2], box[2:]), outward


def _chances(pixels: Pixels, ink: Ink, ends: list[tuple[Array, Box]], shifts: tuple[float, ...]) -> Array:
    """Of each marker, for paths that run to boxes: the mean over patches that are cut a little to each side."""
    patches = []
    for path, box in ends:
        tip, outward = _end_of(path, box)
        if np.hypot(*path[-1] - path[-2]) > _STOPS_SHORT and not at(ink.is_ink, (path[-1] + path[-2]) / 2):
            tip = path[-2] + 2 * outward
        for shift in shifts:
            patch = patch_at(ink.contrast, tip + shift * geometry.perpendicular(outward), outward, box)
            patches += [patch, patch[::-1]]
    chances = pixels.markers(patches)
    means: Array = chances.reshape(len(ends), 2 * len(shifts), chances.shape[1]).mean(1)
    return means


def _ends(route: Route, tables: list[Table]) -> list[tuple[Array, Box]]:
    return [(route.path[::step], tables[port.table].box) for port, step in zip(route.ports, (-1, 1), strict=True)]


def _line_end(table: Table, path: Array, chances: Array, kind: str) -> LineEnd:
    weighted = chances[: len(MARKERS)] * [_RARE[kind].get(marker, 1) for marker in MARKERS]
    marker = MARKERS[weighted.argmax()]
    shows = LinkEnd(marker=marker, is_optional=marker in ("one", "many") and bool(chances[-1] > 0.5))
    return LineEnd(table, *_end_of(path, table.box), shows, bool(weighted.max() > _SURE_MARKER * weighted.sum()))


def _left_over(points: Array, ink: Ink) -> Iterator[Doubt]:
    """Ink that goes round a table is the outline of a package."""
    walls = BoxIndex(ink.walls)
    for members in clusters(points, 16):
        box = geometry.bounds(points[members])
        near = [ink.walls[number] for number in walls.near(box, 8)]
        on_the_rim = geometry.box_distances(points[members], box) > -4
        is_a_package = on_the_rim.mean() > 0.3 and any(geometry.share_inside(wall, box) > 0.95 for wall in near)
        if len(members) >= _LEAST_LEFT_OVER and max(geometry.size(box)) > 28 and not is_a_package:
            touches = any(geometry.box_distances(points[members], wall).min() < 8 for wall in near)
            yield Doubt("loose-end" if touches else "unexplained-ink", box)


def traced_lines(pixels: Pixels, tables: list[Table], texts: list[Box], kind: str) -> Lines:
    """``texts`` are those outside the tables."""
    ink = ink_between(pixels.frame.pixels, [table.box for table in tables], texts)
    if not ink.is_ink.any():
        return Lines([])
    if len(points := steps.points_on(ink)) > _MOST_POINTS:
        return Lines([], [Doubt("unexplained-ink", geometry.bounds(points))])
    ways = steps.steps_between(points, prices := steps.gap_prices(ink), texts)
    routes = find_routes(ways, find_ports(ways, prices, ink.walls))
    best: dict[Port, tuple[Array, Box]] = {}
    for route in sorted(routes, key=lambda route: -route.cost):
        best.update(zip(route.ports, _ends(route, tables), strict=True))
    chosen, claims = choose(routes, dict(zip(best, _chances(pixels, ink, list(best.values()), (0,)), strict=True)), ink)
    chances = iter(_chances(pixels, ink, [end for route, _ in chosen for end in _ends(route, tables)], (-1.5, 0, 1.5)))
    lines, doubts = [], list(_left_over(points[(at(claims.is_claimed, points) == 0) & ~at(ink.is_text, points)], ink))
    for route, cost in chosen:
        start, stop = (
            _line_end(tables[port.table], route.path[::step], next(chances), kind)
            for port, step in zip(route.ports, (-1, 1), strict=True)
        )
        ends = End(start.tip, start.outward, False, 1.0), End(stop.tip, stop.outward, False, 1.0)
        path, score = np.vstack([start.tip, route.path[1:-1], stop.tip]), 1 - 0.7 * (max(cost, 0) / COSTLIEST) ** 2
        lines.append(Line(FoundArrow(path, ends, score, dashed=float(is_dashed(route.path, ink))), (start, stop)))
        if cost > _SURE_COST:
            doubts.append(Doubt("doubtful-link", lines[-1].arrow.box))
    return Lines(lines, doubts, multiplicities_beside(pixels, ink, [route.path for route, _ in chosen]))
