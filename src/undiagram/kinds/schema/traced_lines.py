"""The lines of a picture. With the tables taken out, they are followed in the pixels from one table to another."""

from collections.abc import Iterator

import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.geometry import Array, Box
from undiagram.kinds.contrast import at
from undiagram.kinds.evidence import Pixels
from undiagram.kinds.schema import steps
from undiagram.kinds.schema.choice import choose
from undiagram.kinds.schema.dashes import is_dashed
from undiagram.kinds.schema.hidden import joined_behind_tables
from undiagram.kinds.schema.ink import Ink, ink_between
from undiagram.kinds.schema.line_ends import chances_of, line_end
from undiagram.kinds.schema.lines import Doubt, Line, Lines
from undiagram.kinds.schema.routes import COSTLIEST, Port, Route, clusters, find_ports, find_routes
from undiagram.kinds.schema.small_print import multiplicities_beside
from undiagram.kinds.schema.tables import Table
from undiagram.linking.constituents import End, FoundArrow

_MOST_POINTS = 60_000  # 240,000 pixels of line
_SURE_COST = 4.2
_LEAST_LEFT_OVER = 9  # points


def _ends(route: Route, tables: list[Table]) -> list[tuple[Array, Box]]:
    return [(route.path[::step], tables[port.table].box) for port, step in zip(route.ports, (-1, 1), strict=True)]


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
    first_look = chances_of(pixels, ink, list(best.values()), (0,))
    chosen, claims = choose(routes, dict(zip(best, first_look, strict=True)), ink)
    chosen_ends = [end for route, _ in chosen for end in _ends(route, tables)]
    chances = iter(chances_of(pixels, ink, chosen_ends, (-1.5, 0, 1.5)))
    lines, doubts = [], list(_left_over(points[(at(claims.is_claimed, points) == 0) & ~at(ink.is_text, points)], ink))
    for route, cost in chosen:
        start, stop = (
            line_end(tables[port.table], route.path[::step], next(chances), kind)
            for port, step in zip(route.ports, (-1, 1), strict=True)
        )
        ends = End(start.tip, start.outward, False, 1.0), End(stop.tip, stop.outward, False, 1.0)
        path, score = np.vstack([start.tip, route.path[1:-1], stop.tip]), 1 - 0.7 * (max(cost, 0) / COSTLIEST) ** 2
        lines.append(Line(FoundArrow(path, ends, score, dashed=float(is_dashed(route.path, ink))), (start, stop)))
        if cost > _SURE_COST:
            doubts.append(Doubt("doubtful-link", lines[-1].arrow.box))
    return Lines(
        joined_behind_tables(lines), doubts, multiplicities_beside(pixels, ink, [route.path for route, _ in chosen])
    )
