"""What a page says: which shapes hold which, what names them, and what its lines join."""

import math
from collections.abc import Iterator
from functools import cached_property
from xml.etree.ElementTree import Element

import shapely

from undiagram.diagram.fields import Box
from undiagram.diagram.view import holds
from undiagram.sources.drawio.cells import Cell, colour, shown_cells
from undiagram.sources.drawio.labels import label_of_shape, label_on_line
from undiagram.sources.drawio.routes import routes
from undiagram.sources.drawio.shapes import is_drawn, outline

MOST_STACKED = 200
_TOUCHING = 3  # from a loose end to the outline that it is taken to be on
_POINTED = ("classic", "block", "open", "async", "doubleBlock")
_NO_HEAD = ("none", "ER", "dash", "baseDash", "cross")


def heads(line: Cell) -> tuple[bool, bool]:
    """At its start and its end. A dot or a diamond is no head where the other end has a point."""
    if line.style.get("shape") == "link":
        return False, False
    start, end = line.style.get("startArrow") or "none", line.style.get("endArrow", "classic") or "none"
    if start.startswith(_POINTED) or end.startswith(_POINTED):
        return start.startswith(_POINTED), end.startswith(_POINTED)
    return not start.startswith(_NO_HEAD), not end.startswith(_NO_HEAD)


class Page:
    def __init__(self, model: Element) -> None:
        cells = shown_cells(model)
        self.background = colour(model.get("background"), "#ffffff")
        self.paths = routes([cell for cell in cells if cell.is_line])
        bound = {end for line in self.paths for end in line.ends}
        self.outlines = {
            cell: outline(cell)
            for cell in cells
            if cell.is_shape and (is_drawn(cell) or (cell in bound and not cell.lines))
        }
        self.labels = {cell: label_of_shape(cell) for cell in cells if cell.is_shape and cell.lines}
        self._things = list(self.outlines | self.labels)
        self._boxes = {thing: shapely.MultiPoint(outline(thing)).bounds for thing in self._things}
        self._tree = shapely.STRtree([shapely.box(*box) for box in self._boxes.values()])
        self.names = dict(self._names(bound))  # a bare text, and the shape that it names
        self.joins = {line: (self._joined(line, 0), self._joined(line, 1)) for line in self.paths}
        joined = {end for ends in self.joins.values() for end in ends}
        self.containers = {
            around
            for thing in self._things
            if thing not in self.names and (thing in joined or thing in self.labels)
            for around in self._around(self._boxes[thing])
        }
        for line, path in self.paths.items():
            self.labels |= {cell: label_on_line(cell, path) for cell in (line, *line.children) if cell.lines}

    def _near(self, x: float, y: float, distance: float = 0) -> list[Cell]:
        """The smallest first."""
        near = self._tree.query(shapely.box(x - distance, y - distance, x + distance, y + distance))
        if len(near) > MOST_STACKED:
            raise ValueError(f"more than the limit of {MOST_STACKED} shapes lie on top of each other")
        return sorted((self._things[index] for index in sorted(near)), key=lambda cell: math.prod(cell.size))

    def _around(self, box: Box) -> list[Cell]:
        near = self._near((box[0] + box[2]) / 2, (box[1] + box[3]) / 2)
        return [cell for cell in near if cell in self.outlines and holds(self._boxes[cell], box)]

    def _tied_to(self, text: Cell) -> list[Cell]:
        """The one shape that it is grouped with, or that it is the caption of."""
        parent = text.parent
        if not parent or not parent.is_shape or len(parent.children) > 2:
            return []
        tied = [parent] * (len(parent.children) == 1) if is_drawn(parent) else parent.children
        return [cell for cell in tied if cell in self.outlines]

    def _names(self, bound: set[Cell | None]) -> Iterator[tuple[Cell, Cell]]:
        """People put a text on a shape that has none, or group the two, where they could have typed it in."""
        texts: dict[Cell, list[Cell]] = {}
        for text in (cell for cell in self.labels if cell not in self.outlines):
            for shape in (self._tied_to(text) or self._around(self.labels[text]))[:1]:
                texts.setdefault(shape, []).append(text)
        for shape, found in texts.items():
            if not shape.lines and len(found) == 1 and not (found[0] in bound and shape in bound):
                yield found[0], shape

    def _joined(self, line: Cell, side: int) -> Cell | None:
        """A line that branches from another one joins what that one does, on the same side."""
        for _ in range(MOST_STACKED):  # lines may end on each other in a ring
            if not (end := line.ends[side]) or end not in self.paths:
                break
            line = end
        if end:
            return self.names.get(end, end) if end in self._boxes else None
        tip = shapely.Point(point := self.paths[line][-side])
        for cell in self._near(*point, _TOUCHING):
            if shapely.LinearRing(outline(cell)).distance(tip) <= _TOUCHING:
                return self.names.get(cell, cell)
        return None

    @cached_property
    def extent(self) -> Box:
        """Of all that is drawn."""
        points = [point for points in (*self.outlines.values(), *self.paths.values()) for point in points]
        points += [corner for box in (*self.labels.values(), *self._boxes.values()) for corner in (box[:2], box[2:])]
        bounds: Box = shapely.MultiPoint(points or [(0, 0)]).bounds
        return bounds
