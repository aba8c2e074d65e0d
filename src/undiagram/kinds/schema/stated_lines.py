"""The lines of a vector file. Their markers are taken off first, so that joining sees only tables and bare lines."""

from dataclasses import replace

import numpy as np
import shapely

from undiagram import geometry
from undiagram.diagram.relationships import LinkEnd, Marker
from undiagram.drawing.drawing import Drawing
from undiagram.drawing.parts import FoundBlob, Mark, Stroke
from undiagram.drawing.stated import stated_text
from undiagram.geometry import Array
from undiagram.kinds.schema.lines import Doubt, Line, LineEnd, Lines
from undiagram.kinds.schema.signs import Sign, end_drawn_by, points_of
from undiagram.kinds.schema.tables import Table
from undiagram.linking.constituents import End
from undiagram.linking.joining.joiner import join
from undiagram.linking.joining.nearby import Nearby

# In ems.
_LARGEST_SIGN, _LONGEST_MARKER, _TOUCH = 2.2, 3.0, 0.3
_NAMED: dict[Mark, Marker] = {"none": "none", "arrow": "arrow", "diamond": "filled-diamond"}
_POINTING = ("arrow", "triangle", "diamond", "filled-diamond")


class _Ends:
    def __init__(self, drawing: Drawing, tables: list[Table], em: float) -> None:
        self._em, self._background = em, drawing.background
        self._tables = Nearby(tables, [shapely.box(*table.box) for table in tables])
        self.outside = [part for part in list[Sign]((*drawing.blobs, *drawing.strokes)) if not self._is_inside(part)]
        small = [p for p in self.outside if max(geometry.size(p.box)) < _LARGEST_SIGN * em and not self._has_marks(p)]
        self._signs = Nearby(small, [shapely.MultiPoint(points_of(sign)).convex_hull for sign in small])
        self.used: set[Sign] = set()
        self.shown: dict[tuple[float, ...], LinkEnd] = {}  # by the tip

    @staticmethod
    def _has_marks(part: Sign) -> bool:
        return isinstance(part, Stroke) and not part.is_bare

    def _is_inside(self, part: Sign) -> bool:
        near = self._tables.within(shapely.Point(geometry.centre(part.box)), _TOUCH * self._em)
        return any(geometry.box_distances(points_of(part), t.box).max() < 0.5 * _TOUCH * self._em for t in near)

    def _table_ahead(self, end: Array, outward: Array) -> tuple[Table, Array] | None:
        """With the point on its border."""
        ray = end + outward * np.arange(-1, _LONGEST_MARKER, 0.02)[:, None] * self._em
        hits = []
        for table in self._tables.within(shapely.LineString(ray[[0, -1]]), _TOUCH * self._em):
            distances = geometry.box_distances(ray, table.box)
            if distances[0] > 0:
                hits.append((int(np.maximum(distances, 0).argmin()), table))
        step, nearest = min(hits, key=lambda hit: hit[0], default=(0, None))
        return (nearest, ray[step]) if nearest else None

    def _far_tip(self, path: Array) -> Array:
        ahead = self._table_ahead(path[0], geometry.end_direction(path[::-1], 0.15 * self._em))
        return ahead[1] if ahead else path[0]

    def _signs_at(self, stroke: Stroke, tip: Array, outward: Array, far_tip: Array) -> list[Sign]:
        """Of the markers that overlap there, a line's own is painted next to it."""
        axis, signs = shapely.LineString([tip, tip - _LONGEST_MARKER * self._em * outward]), []
        for sign in self._signs.within(axis, 0.1 * self._em):
            aside = (points_of(sign) - tip) @ geometry.perpendicular(outward)
            is_centred = abs(aside.min() + aside.max()) < 0.5 * np.ptp(aside) or np.abs(aside).min() < 0.1 * self._em
            here, there = geometry.distances_to_nearest(np.array([tip, far_tip]), points_of(sign))
            if is_centred and here <= there and sign is not stroke and np.ptp(aside) < _LARGEST_SIGN * self._em:
                signs.append(sign)
        own = [sign for sign in signs if abs(sign.layer - stroke.layer) <= 9]
        return [sign for sign in own if sign not in self.used and sign.layer >= stroke.layer] or own or signs

    def marked(self, stroke: Stroke, side: int) -> Stroke:
        """The stroke, lengthened to the table at that end and glued to it."""
        path = stroke.towards(side)
        outward = geometry.end_direction(path, 0.15 * self._em)
        if not (ahead := self._table_ahead(path[-1], outward)):
            return stroke
        table, tip = ahead
        signs = list(stroke.mark_parts[side]) or self._signs_at(stroke, tip, outward, self._far_tip(path))
        shows = end_drawn_by(signs, tip, outward, self._background)
        if shows.marker == "none":
            shows = LinkEnd(marker=_NAMED.get(stroke.marks[side], "other"))
        if shows.marker == "none" and np.hypot(*tip - path[-1]) > self._em:
            return stroke
        self.used.update(signs)
        self.shown[tuple(tip)] = shows
        marks, anchors = list(stroke.marks), list(stroke.anchors)
        marks[side], anchors[side] = "arrow" if shows.marker in _POINTING else "none", table.blob
        path = np.vstack([path if (tip - path[-1]) @ outward > 0 else path[:-1], tip])
        return replace(
            stroke, path=path[:: 1 if side else -1], marks=(marks[0], marks[1]), anchors=(anchors[0], anchors[1])
        )


def stated_lines(drawing: Drawing, tables: list[Table], em: float) -> Lines:
    ends, strokes = _Ends(drawing, tables, em), {}
    # A line comes before its markers: it is longer than their strokes, or else is painted first.
    drawn = (part for part in ends.outside if isinstance(part, Stroke))
    for stroke in sorted(drawn, key=lambda each: (-max(each.length, em), each.layer)):
        if stroke not in ends.used and stroke.length > 0:
            strokes[stroke] = ends.marked(ends.marked(replace(stroke, anchors=(None, None)), 0), 1)
            ends.used.add(stroke)
    homes: dict[object, Table] = {table.blob: table for table in tables}
    # Small outlines may be the dashes of a line, or a dot at a junction.
    specks = [b for b in ends.outside if isinstance(b, FoundBlob) and b not in ends.used and b.polygon.area < em**2]
    bare = Drawing(
        size=drawing.size,
        blobs=[*(table.blob for table in tables), *specks],
        texts=[stated_text(table.lines[:1], table.blob) for table in tables],
        strokes=list(strokes.values()),
    )

    def line_end(table: Table, end: End) -> LineEnd:
        shows = ends.shown.get(tuple(end.point)) or LinkEnd(marker="arrow" if end.is_head else "none")
        return LineEnd(table, end.point, end.outward, shows)

    joined = join(bare)
    lines = [
        Line(link.arrow, (line_end(source, link.arrow.ends[0]), line_end(target, link.arrow.ends[1])))
        for link in joined.links
        if (source := homes.get(link.source)) and (target := homes.get(link.target))
    ]
    return Lines(lines, [Doubt("loose-end", stroke.box) for stroke in joined.loose if any(stroke.anchors)])
