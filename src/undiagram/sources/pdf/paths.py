"""What a page's paths, shadings and images paint."""

import ctypes
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from undiagram import geometry
from undiagram.geometry import Array, Box
from undiagram.sources.painting import Clip, contains, holes_among
from undiagram.sources.pdf.library import raw
from undiagram.sources.pdf.objects import Placed, Subpath, TooIntricate, own_matrix, subpaths_of, transformed

Color = tuple[int, int, int, float]  # red, green and blue to 255, and opacity to 1

_FAINTEST = 0.02
_MOST_HOLE_WORK = 30_000  # about 2,000 subpaths in one filled path, as each is compared with the others


@dataclass(frozen=True, kw_only=True)
class Painted:
    """A subpath, or the corners of an image."""

    points: Array
    is_closed: bool = True
    is_image: bool = False
    fill: Color | None = None
    stroke: Color | None = None
    width: float = 0
    dashed: bool = False
    clip: Array | None = None  # its outline
    layer: int

    @cached_property
    def box(self) -> Box:
        return geometry.bounds(self.points)


def _stated_color(handle: Any, is_stroke: bool) -> Color:
    red, green, blue, alpha = channels = [ctypes.c_uint(value) for value in (0, 0, 0, 255)]
    (raw.FPDFPageObj_GetStrokeColor if is_stroke else raw.FPDFPageObj_GetFillColor)(handle, *channels)
    return red.value, green.value, blue.value, alpha.value / 255


def color_of(each: Placed, is_stroke: bool = False) -> Color | None:
    """None where it is clear."""
    red, green, blue, opacity = _stated_color(each.handle, is_stroke)
    form = each.form
    while form:
        opacity, form = opacity * _stated_color(form.handle, False)[3], form.form
    return (red, green, blue, opacity) if opacity > _FAINTEST else None


def _holes(subpaths: list[Subpath], is_even_odd: bool) -> list[bool]:
    allowance = _MOST_HOLE_WORK

    def spend(work: int) -> None:
        nonlocal allowance
        if (allowance := allowance - work) < 0:
            raise TooIntricate

    return holes_among([each.points for each in subpaths], is_even_odd, spend)


def _is_dashed(handle: Any) -> bool:
    if (count := raw.FPDFPageObj_GetDashCount(handle)) < 1:
        return False
    raw.FPDFPageObj_GetDashArray(handle, lengths := (ctypes.c_float * count)(), count)
    return any(gap > 0 for gap in (list(lengths) * 2)[1::2])


def _in_path(path: Placed, layer: int) -> Iterator[Painted]:
    rule, is_stroked, stated_width = ctypes.c_int(), ctypes.c_int(), ctypes.c_float()
    raw.FPDFPath_GetDrawMode(path.handle, rule, is_stroked)
    fill = color_of(path) if rule.value else None
    stroke = color_of(path, is_stroke=True) if is_stroked.value else None
    if not (fill or stroke) or not (subpaths := subpaths_of(path)):
        return
    raw.FPDFPageObj_GetStrokeWidth(path.handle, stated_width)
    matrix, dashed = own_matrix(path), bool(stroke) and _is_dashed(path.handle)
    width = abs(stated_width.value) * math.sqrt(abs(matrix.a * matrix.d - matrix.b * matrix.c)) if stroke else 0
    is_even_odd = rule.value == raw.FPDF_FILLMODE_ALTERNATE
    holes = _holes(subpaths, is_even_odd) if fill else [False] * len(subpaths)
    for (points, is_closed), is_hole in zip(subpaths, holes, strict=True):
        part = Painted(points=points, is_closed=is_closed, stroke=stroke, width=width, dashed=dashed, layer=layer)
        if (
            (fill or is_closed)
            and len(points) > 2
            and cv2.contourArea(cv2.convexHull(points.astype(np.float32))) > 1e-3
        ):
            yield part if is_hole else replace(part, fill=fill, is_closed=is_closed or not stroke)
        elif stroke:
            yield replace(part, is_closed=False)


def _clipped(part: Painted, clip: Clip) -> Iterator[Painted]:
    margin = part.width + 1
    fills_clip = not part.stroke and len(part.points) == 4 and contains(geometry.grown(part.box, 0.1), clip.box)
    if fills_clip and clip.outline is not None:
        part = replace(part, points=clip.outline)
    if contains(geometry.grown(clip.box, margin), part.box):
        yield from [] if clip.hides(geometry.grown(part.box, part.width / 2)) else [part]
    elif not part.is_closed:
        yield from (replace(part, points=piece, fill=None) for piece in clip.lines(part.points, margin))
    elif (left := clip.area(part.points, margin)) is not None:
        yield replace(part, points=left)


def painted_by(each: Placed, layer: int, clip: Clip) -> Iterator[Painted]:
    """A shading is white, as PDFium says of a path that is filled with one."""
    if each.kind == raw.FPDF_PAGEOBJ_PATH:
        parts = list(_in_path(each, layer))
    elif each.kind == raw.FPDF_PAGEOBJ_IMAGE:
        corners = transformed(geometry.corners((0, 0, 1, 1)), own_matrix(each))
        parts = [Painted(points=corners, is_image=True, layer=layer)] if np.isfinite(corners).all() else []
    else:
        parts = [Painted(points=geometry.corners(clip.box), fill=(255, 255, 255, 1), layer=layer)]
    for part in parts:
        yield from _clipped(replace(part, clip=clip.outline), clip)
