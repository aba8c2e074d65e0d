"""Collects what is painted, in the canvas's coordinates, and makes a drawing of it."""

import math
from dataclasses import dataclass, field

import numpy as np

from undiagram import geometry
from undiagram.drawing.drawing import MOST_PARTS, Drawing
from undiagram.drawing.parts import FoundBlob, Stroke
from undiagram.drawing.stated import stated_blob
from undiagram.geometry import Array, Box
from undiagram.sources.painting import Clip, contains, holes_among, signed_area
from undiagram.sources.svg.colors import BLACK, WHITE, Color, color_of, hex_on, mixed
from undiagram.sources.svg.limits import Budget, TooMuchGeometry
from undiagram.sources.svg.paths import Subpath
from undiagram.sources.svg.runs import Line, texts_of
from undiagram.sources.svg.values import FARTHEST

_LIGHT = 0.75  # the least of red, green and blue, in an ink that needs a dark page


@dataclass(frozen=True)
class Paint:
    fill: Color | None
    stroke: Color | None = None
    width: float = 0
    dashes: tuple[float, ...] = ()
    is_even_odd: bool = False
    is_picture: bool = False  # it is filled with one
    is_sketched: bool = False


def _shows(clip: Clip, box: Box) -> bool:
    """Not what is infinite, or no number."""
    return all(abs(side) < FARTHEST for side in box) and not clip.hides(box)


def _is_dashed(dashes: tuple[float, ...], path: Array) -> bool:
    """Mermaid hides a solid line's ends under its heads with one long dash."""
    pattern = dashes * 2
    return sum(pattern[1::2]) > 0 and max(pattern[::2]) < 0.6 * geometry.length(path)


def _clipped_line(path: Array, clip: Clip, margin: float) -> list[Array]:
    """One that only bulges out stays whole, and so still joins its ends."""
    if contains(geometry.grown(clip.box, margin), geometry.bounds(path[[0, -1]])):
        return [path]
    return clip.lines(path, margin)


def _clipped_area(outline: Array, box: Box, paint: Paint, clip: Clip) -> Array | None:
    is_plain = len(outline) == 4 and not paint.stroke
    if is_plain and clip.outline is not None and contains(geometry.grown(box, 0.1), clip.box):
        return clip.outline  # a gradient is often a large rectangle, clipped to the shape
    return clip.area(outline, paint.width + 1)


@dataclass
class Canvas:
    size: tuple[int, int] | None  # none, where a marker or a clip is measured
    budget: Budget
    background: Color | None = None
    blobs: list[FoundBlob] = field(default_factory=list)
    strokes: list[Stroke] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    _layer: int = 0
    _shades: list[Color] = field(default_factory=list)  # the first and the last of a gradient
    _inks: list[Color] = field(default_factory=list)  # of the strokes and the letters

    def next_layer(self) -> int:
        if len(self.blobs) + len(self.strokes) + len(self.lines) > MOST_PARTS:
            raise TooMuchGeometry(f"it has more than the limit of {MOST_PARTS:,} shapes, lines and texts")
        self._layer += 1
        return self._layer

    def outlines(self) -> list[Array]:
        return [blob.outline for blob in self.blobs] + [stroke.path for stroke in self.strokes]

    def _hex(self, color: Color | None) -> str | None:
        return hex_on(color, self.background or WHITE) if color else None

    def _is_background(self, outline: Array, paint: Paint) -> bool:
        """The first thing painted, if it fills the page."""
        if not self.size or self.blobs or self.strokes or self.lines or paint.stroke not in (None, paint.fill):
            return False
        return abs(signed_area(outline)) > 0.97 * self.size[0] * self.size[1]

    def _is_next_shade(self, paint: Paint, clip: Clip) -> bool:
        """LibreOffice paints a gradient as bands, which are clipped to the shape."""
        if not (self._shades and self.blobs and self.blobs[-1].outline is clip.outline and paint.fill) or paint.stroke:
            return False
        self._shades[1:], previous = [paint.fill], self._shades[-1]
        return math.dist(previous, paint.fill) < 0.1

    def add_path(self, subpaths: list[Subpath], paint: Paint, clip: Clip) -> list[Stroke]:
        """Returns the strokes that it makes."""
        layer, outlines = self.next_layer(), []
        if self._is_next_shade(paint, clip):
            self.blobs[-1].fill = self._hex(mixed([self._shades[0], self._shades[-1]], [1, 1]))
            return []
        self._shades = [paint.fill] if paint.fill else []
        fill, border, strokes = self._hex(paint.fill), self._hex(paint.stroke), list[Stroke]()
        for subpath in subpaths:
            box = geometry.bounds(points := subpath.points)
            if not _shows(clip, geometry.grown(box, paint.width / 2)):
                continue
            is_filled = bool(fill) and len(points) > 2 and abs(signed_area(points)) > 1e-3 * max(geometry.size(box))
            if border and not subpath.is_closed and (not is_filled or fill == self._hex(self.background or WHITE)):
                is_dashed = _is_dashed(paint.dashes, points)
                for path in _clipped_line(points, clip, paint.width + 1):
                    strokes.append(Stroke(path=path, width=paint.width, color=border, dashed=is_dashed, layer=layer))
            elif (is_filled or border) and (outline := _clipped_area(points, box, paint, clip)) is not None:
                outlines.append(outline)
        if paint.is_picture:
            self.blobs += [stated_blob(outline, "picture", layer=layer) for outline in outlines]
        elif fill and len(outlines) == 1 and self._is_background(outlines[0], paint):
            self.background = color_of(fill)
        else:
            self._add_outlines(outlines, paint, fill, border)
        self.strokes += strokes
        self._inks += [paint.stroke] if strokes and paint.stroke else []
        return strokes

    def _add_outlines(self, outlines: list[Array], paint: Paint, fill: str | None, border: str | None) -> None:
        last = self.blobs[-1] if self.blobs and self.blobs[-1].layer == self._layer - 1 else None
        # Many programs fill a shape, and then stroke it as a path of its own.
        if last and last.fill and not last.border and not fill and len(outlines) == 1:
            is_alike = paint.is_sketched or abs(len(last.outline) - len(outlines[0])) < 2
            if is_alike and geometry.iou(last.box, geometry.bounds(outlines[0])) > (0.6 if paint.is_sketched else 0.99):
                fill = self.blobs.pop().fill
        holes = holes_among(outlines, paint.is_even_odd, self.budget.spend) if fill else [True] * len(outlines)
        for outline, is_hole in zip(outlines, holes, strict=True):
            self.blobs.append(stated_blob(outline, fill=None if is_hole else fill, border=border, layer=self._layer))

    def add_line(self, line: Line, ink: Color, clip: Clip) -> None:
        if line.em > 0 and line.width > 0 and line.text.strip() and _shows(clip, geometry.bounds(line.quad)):
            self.lines.append(line)
            self._inks.append(ink)

    def drawing(self) -> Drawing:
        """A page that states no colour is white, unless nearly all its ink is light."""
        assert self.size
        self.next_layer()
        is_dark = bool(self.strokes) and np.mean([min(ink[:3]) > _LIGHT for ink in self._inks]) > 0.9
        background = hex_on(self.background or (BLACK if is_dark else WHITE), WHITE)
        texts = list(texts_of(self.lines))
        return Drawing(size=self.size, blobs=self.blobs, texts=texts, strokes=self.strokes, background=background)
