"""The shapes that draw.io builds from several cells: tables, lists and lifelines."""

from collections.abc import Iterator

from undiagram import geometry
from undiagram.diagram.fields import Box
from undiagram.sources.drawio.cells import Cell

_ROWS = {"text", "line", "partialRectangle", "tableRow"}
_WIDEST_BAR = 30
_AXIS = 3  # half the width of a lifeline's dashes, for the ends that are not glued to it


def _shapes_in(cell: Cell) -> list[Cell]:
    return [child for child in cell.children if child.is_shape]


def rows_of(cell: Cell) -> list[list[Cell]]:
    """Of an entity, a class or a list: each row, then its cells. Empty for a table that is a grid of lanes."""
    if cell.style.get("childLayout") not in ("tableLayout", "stackLayout") and cell.style.get("shape") != "table":
        return []
    rows = [[row, *sorted(_shapes_in(row), key=lambda each: each.box[0])] for row in _shapes_in(cell)]
    is_plain = all(
        (each.style.get("shape") in _ROWS or each.style.get("portConstraint") == "eastwest")
        and (each is row[0] or not each.children)
        for row in rows
        for each in row
    )
    return sorted(rows, key=lambda row: row[0].box[1]) if is_plain else []


def is_lifeline(cell: Cell) -> bool:
    return cell.is_shape and cell.style.get("shape") == "umlLifeline"


def heading(lifeline: Cell) -> Box:
    x0, y0, x1, y1 = lifeline.box
    return x0, y0, x1, min(y1, y0 + max(0, lifeline.setting("size", 40)))


def axis(lifeline: Cell) -> Box:
    return lifeline.centre[0] - _AXIS, heading(lifeline)[3], lifeline.centre[0] + _AXIS, lifeline.box[3]


def has_dashes(cell: Cell) -> bool:
    """A lifeline that is cut down to its heading is only a box."""
    return is_lifeline(cell) and cell.box[3] - heading(cell)[3] > _WIDEST_BAR


def bars_on(lifeline: Cell, near: list[Cell]) -> Iterator[Cell]:
    """The nameless bars and crosses on its dashes, whether they were dropped into it or only lie there."""
    for cell in near:
        is_on_it = cell.parent is lifeline or geometry.box_gap(cell.box, axis(lifeline)) <= cell.size[0]
        if is_on_it and not cell.lines and not is_lifeline(cell) and cell.size[0] <= _WIDEST_BAR:
            yield cell
