"""The figures in a PDF, whether drawn, pasted in or scanned."""

import ctypes
import math
import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, BinaryIO

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from undiagram.diagram.fields import Box
from undiagram.sources import layout
from undiagram.sources.figure import Figure
from undiagram.sources.images import Picture
from undiagram.sources.pages import Pages, chosen

_LOCK = threading.RLock()  # PDFium may not be called from two threads at once
_SURVEY_SIDE = 1100  # pixels along a page's longer side, as its figures are looked for
_USUAL_EM = _SURVEY_SIDE / 85
_FIGURE_SIDES = (1600, 3400)  # the least and the most pixels along a figure's longer side
_ZOOMS = (3, 6)  # the same in pixels to a point
_RULE = 3  # points; nothing thinner makes a figure by itself
_PAGES_PER_OPENING = 20  # PDFium keeps what it has read until the file is closed
_CAPTION = re.compile(r"^(Fig(ure|ura)?|Table|Abb(ildung)?|图|図)\.? ?[A-Z]?\.?\d", re.IGNORECASE | re.MULTILINE)
_REFUSALS = {
    raw.FPDF_ERR_PASSWORD: "the PDF is encrypted; save a copy without its password",
    raw.FPDF_ERR_SECURITY: "the PDF is encrypted in a way that cannot be read",
}


@contextmanager
def _using_pdfium(what: str) -> Iterator[None]:
    try:
        with _LOCK:
            yield
    except pdfium.PdfiumError as error:
        raise ValueError(_REFUSALS.get(error.err_code, f"{what} is cut short or damaged")) from error


class _Contents:
    """What a page is made of, down through its forms. The wrappers of pypdfium2 would cost more than the page."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.texts: list[Any] = []
        self.has_drawing = self.has_large_image = False
        waiting = [raw.FPDFPage_GetObject(page, index) for index in range(raw.FPDFPage_CountObjects(page))]
        left, bottom, right, top = sides = [ctypes.c_float() for _ in range(4)]
        area = math.prod(page.get_size())
        while waiting:
            kind = raw.FPDFPageObj_GetType(each := waiting.pop())
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self.texts.append(each)
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                waiting += [raw.FPDFFormObj_GetObject(each, at) for at in range(raw.FPDFFormObj_CountObjects(each))]
            elif raw.FPDFPageObj_GetBounds(each, *sides):
                width, height = right.value - left.value, top.value - bottom.value
                self.has_drawing |= min(width, height) > _RULE or kind == raw.FPDF_PAGEOBJ_IMAGE
                self.has_large_image |= kind == raw.FPDF_PAGEOBJ_IMAGE and width * height > area / 2

    def show_text(self, is_shown: bool) -> None:
        for text in self.texts:
            raw.FPDFPageObj_SetIsActive(text, is_shown)


def _text_runs(page: pdfium.PdfPage, shape: tuple[int, ...]) -> tuple[list[layout.Window], list[layout.Window]]:
    """Where its text is on the survey, and where its captions start."""
    x, y = ctypes.c_int(), ctypes.c_int()

    def on_survey(left: float, bottom: float, right: float, top: float) -> layout.Window:
        corners = []
        for corner in ((left, top), (right, bottom)):
            raw.FPDF_PageToDevice(page, 0, 0, shape[1], shape[0], 0, *corner, x, y)
            corners.append((x.value, y.value))
        (x0, x1), (y0, y1) = map(sorted, zip(*corners, strict=True))
        return x0, y0, x1 + 1, y1 + 1

    with closing(page.get_textpage()) as text:
        runs = [on_survey(*text.get_rect(index)) for index in range(text.count_rects())]
        starts = (caption.start() for caption in _CAPTION.finditer(text.get_text_range()))
        indices = (raw.FPDFText_GetCharIndexFromTextIndex(text, start) for start in starts)
        return runs, [on_survey(*text.get_charbox(index)) for index in indices if index >= 0]


def _boxes(page: pdfium.PdfPage) -> list[Box]:
    if not (contents := _Contents(page)).has_drawing:
        return []
    zoom = _SURVEY_SIDE / max(page.get_size())
    contents.show_text(False)
    ink = layout.ink_of(page.render(zoom, grayscale=True, draw_annots=False, may_draw_forms=False).to_numpy())
    contents.show_text(True)
    if not layout.may_hold_figure(ink, _USUAL_EM):
        return []
    runs, captions = _text_runs(page, ink.shape)
    text, em = layout.filled(ink.shape, runs), _USUAL_EM
    if runs:
        sides = np.sort([(x1 - x0, y1 - y0) for x0, y0, x1, y1 in runs])
        em = float(np.quantile(sides[:, 0], 0.6, weights=sides[:, 1], method="inverted_cdf"))
    if contents.has_large_image or not runs:
        letters, em = layout.letters_in(ink, em)
        ink, text = ink & (1 - letters), text | letters
    windows = layout.find_figures(ink, text, layout.filled(ink.shape, captions), min(max(em, 4), _SURVEY_SIDE / 20))
    boxes = np.minimum(np.reshape(windows, (-1, 4)) / zoom, page.get_size() * 2)
    return list(map(tuple, boxes.round(1).tolist()))


def _picture(page: pdfium.PdfPage, box: Box) -> Picture:
    longest, (width, height) = max(box[2] - box[0], box[3] - box[1]), page.get_size()
    zoom = min(max(_FIGURE_SIDES[0] / longest, _ZOOMS[0]), _ZOOMS[1], _FIGURE_SIDES[1] / longest)
    cut = box[0], max(0, height - box[3]), max(0, width - box[2]), box[1]
    pixels = page.render(zoom, crop=cut, rev_byteorder=True, draw_annots=False, may_draw_forms=False).to_numpy()
    return Picture(np.array(pixels[..., :3]), (pixels.shape[1], pixels.shape[0]))


@contextmanager
def _closed_after(opened: Any) -> Iterator[Any]:
    try:
        yield opened
    finally:
        with _LOCK:
            opened.close()


def _on_pages(file: BinaryIO, numbers: list[int]) -> Iterator[Figure]:
    with _using_pdfium("the PDF"):
        document = pdfium.PdfDocument(file)
    with _closed_after(document):
        for number in numbers:
            with _using_pdfium(f"page {number}"):
                boxes = _boxes(page := document[number - 1])
            with _closed_after(page):
                for box in boxes:
                    with _using_pdfium(f"page {number}"):
                        picture = _picture(page, box)
                    yield Figure(picture=picture, page=number, box=box)


def figures_in_pdf(file: BinaryIO, pages: Pages | None) -> Iterator[Figure]:
    with _using_pdfium("the PDF"), closing(pdfium.PdfDocument(file)) as document:
        numbers = chosen(pages, len(document))
    for start in range(0, len(numbers), _PAGES_PER_OPENING):
        yield from _on_pages(file, numbers[start : start + _PAGES_PER_OPENING])
