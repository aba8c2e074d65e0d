"""A box that is drawn as several cells, such as a header with its body or a table, is one node."""

from dataclasses import replace

import numpy as np
import shapely

from undiagram import geometry
from undiagram.diagram.view import holds
from undiagram.drawing.parts import FoundBlob, FoundText
from undiagram.linking.joining.nearby import Nearby, components
from undiagram.linking.joining.page import Page
from undiagram.linking.joining.things import names_on

_FLUSH = 0.3
_TALLEST_HEADER = 2.6


def _is_a_cell(blob: FoundBlob) -> bool:
    return blob.kind == "outline" and blob.polygon.area > 0.9 * geometry.area(blob.box)


def _merge_cells_of_frames(page: Page) -> None:
    names, index, ends = names_on(page), page.blob_index(), page.end_index()
    for frame in sorted(filter(_is_a_cell, page.blobs), key=lambda blob: geometry.area(blob.box)):
        held = [b for b in index.within(frame.polygon) if holds(frame.box, b.box) and page.current(b) is b]
        if not (cells := [blob for blob in held if blob in names]):
            continue
        are_bands = all(np.abs(np.subtract(cell.box, frame.box)[::2]).max() < _FLUSH * page.em for cell in cells)
        fill_it = sum(geometry.area(cell.box) for cell in held) > 0.7 * geometry.area(frame.box) and len(cells) > 1
        lines = (stroke for stroke in ends.within(frame.polygon) if not stroke.is_bare)
        has_links_inside = any(geometry.share_inside(geometry.with_area(s.box), frame.box) > 0.9 for s in lines)
        if (are_bands or fill_it) and not has_links_inside and all(map(page.is_plain_outline, cells)):
            page.merge(cells, frame)
            names.setdefault(frame, [])
    page.drop_merged()


def _share_a_side(a: FoundBlob, b: FoundBlob, em: float) -> bool:
    overlaps = sorted(min(a.box[axis + 2], b.box[axis + 2]) - max(a.box[axis], b.box[axis]) for axis in (0, 1))
    return abs(overlaps[0]) < 0.5 * _FLUSH * em and overlaps[1] > 0.5 * em


def _is_a_table(cells: list[FoundBlob], page: Page) -> bool:
    """A low header over a body or over rows. The layers of a stack are alike, and so are the fields of a packet."""
    header, *rest = sorted(cells, key=lambda cell: cell.box[1])
    box, heights = geometry.union(cell.box for cell in cells), [geometry.size(cell.box)[1] for cell in cells]
    width, height = geometry.size(header.box)
    is_whole = sum(geometry.area(cell.box) for cell in cells) > 0.9 * geometry.area(box)
    if not (rest and is_whole and height < _TALLEST_HEADER * page.em and width > 0.95 * geometry.size(box)[0]):
        return False
    has_body = len(rest) < 3 and max(heights) > 1.5 * min(heights)
    has_columns = any(geometry.size(cell.box)[0] < 0.9 * width for cell in rest) and page.is_plain_outline(header)
    has_rows = len({cell.fill for cell in rest} - {header.fill}) == 1 and header.fill not in {c.fill for c in rest}
    return has_body or has_columns or (has_rows and max(heights) < _TALLEST_HEADER * page.em)


def _is_a_queue(cells: list[FoundBlob], names: dict[FoundBlob, list[FoundText]], texts: Nearby[FoundText]) -> bool:
    """A short row of numbered slots with a caption is the icon of a queue or a log."""
    words = [text for cell in cells for text in names.get(cell, [])]
    if not 2 < len(cells) < 7 or not words or not all(text.text.isdecimal() and len(text.text) < 2 for text in words):
        return False
    row = shapely.box(*geometry.union(cell.box for cell in cells))
    return any(text not in words for text in texts.within(row, 1.5 * words[0].line_height))


def _merge_tables(page: Page) -> None:
    names, cells, texts = names_on(page), list(filter(_is_a_cell, page.blobs)), page.text_index()
    index = Nearby(cells, [cell.polygon for cell in cells])
    pairs = [(a, b) for a in cells for b in index.within(a.polygon, _FLUSH * page.em) if _share_a_side(a, b, page.em)]
    for table in components(cells, pairs):
        header, box = min(table, key=lambda cell: cell.box[1]), geometry.union(cell.box for cell in table)
        if _is_a_queue(table, names, texts):
            for text in (text for cell in table for text in names.get(cell, [])):
                page.set_aside(text)
        elif header not in names or not _is_a_table(table, page):
            continue
        page.merge(table, whole := replace(header, box=box, outline=geometry.corners(box)))
        page.blobs.append(whole)
    page.drop_merged()


def merge_compartments(page: Page) -> None:
    _merge_cells_of_frames(page)
    _merge_tables(page)
