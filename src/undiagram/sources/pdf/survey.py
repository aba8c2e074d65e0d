"""Finds a page's figures, from a small rendering of it without its text."""

import re
from contextlib import closing

import numpy as np

from undiagram import geometry
from undiagram.geometry import Box
from undiagram.sources.pdf import layout
from undiagram.sources.pdf.library import pdfium, raw
from undiagram.sources.pdf.objects import Placed, as_shown, bounds_of, hiding
from undiagram.words import FIGURE

_SIDE = 1100  # pixels along a page's longer side
_RULE = 3  # points; a page with nothing higher has only rules
_CAPTION = re.compile(rf"^({FIGURE}|Table)\.? ?[A-Z]?\.?\d", re.IGNORECASE | re.MULTILINE)


def _is_drawn(each: Placed) -> bool:
    _, top, _, bottom = bounds_of(each)
    return bottom - top > _RULE or each.kind == raw.FPDF_PAGEOBJ_IMAGE


def has_drawing(objects: list[Placed]) -> bool:
    return any(_is_drawn(each) for each in objects if each.kind != raw.FPDF_PAGEOBJ_TEXT)


def _window(box: Box, zoom: float) -> layout.Window:
    x0, y0, x1, y1 = (round(min(max(0, side * zoom), _SIDE)) for side in box)
    return x0, y0, x1 + 1, y1 + 1


def _transposed(windows: list[layout.Window]) -> list[layout.Window]:
    return [(y0, x0, y1, x1) for x0, y0, x1, y1 in windows]


def _is_sideways(runs: list[layout.Window]) -> bool:
    """Only long runs tell: a single letter is higher than it is wide."""
    sizes = [geometry.size(run) for run in runs]
    return sum(height - width for width, height in sizes if max(width, height) > 4 * min(width, height)) > 0


def figure_boxes(page: pdfium.PdfPage, objects: list[Placed]) -> list[Box]:
    if not has_drawing(objects):
        return []
    zoom, shown = _SIDE / max(page.get_size()), as_shown(page)
    with hiding([each for each in objects if each.kind == raw.FPDF_PAGEOBJ_TEXT]):
        ink = layout.ink_of(page.render(zoom, grayscale=True, draw_annots=False, may_draw_forms=False).to_numpy())
    if not layout.may_hold_figure(ink):
        return []
    with closing(page.get_textpage()) as text:
        runs = [_window(shown.on_rect(*text.get_rect(index)), zoom) for index in range(text.count_rects())]
        starts = (caption.start() for caption in _CAPTION.finditer(text.get_text_range()))
        indices = (raw.FPDFText_GetCharIndexFromTextIndex(text, start) for start in starts)
        captions = [_window(shown.on_rect(*text.get_charbox(index)), zoom) for index in indices if index >= 0]
    images = [_window(bounds_of(each), zoom) for each in objects if each.kind == raw.FPDF_PAGEOBJ_IMAGE]
    if _is_sideways(runs):
        turned = layout.find_figures(np.ascontiguousarray(ink.T), *map(_transposed, (runs, captions, images)))
        windows = np.reshape(_transposed(turned), (-1, 4))
    else:
        windows = np.reshape(layout.find_figures(ink, runs, captions, images), (-1, 4))
    return list(map(tuple, np.minimum(windows / zoom, page.get_size() * 2).round(1).tolist()))
