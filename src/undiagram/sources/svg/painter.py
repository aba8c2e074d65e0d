"""Walks an SVG in painting order, and puts what a browser would show on a canvas."""

import math
from collections.abc import Iterable
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

from undiagram import geometry
from undiagram.drawing.drawing import Drawing
from undiagram.geometry import Array
from undiagram.sources.markup import SVG
from undiagram.sources.painting import Clip
from undiagram.sources.svg import values
from undiagram.sources.svg.canvas import Canvas, Paint
from undiagram.sources.svg.colors import BLACK, color_of
from undiagram.sources.svg.document import chosen_in_switch
from undiagram.sources.svg.fonts import Fonts
from undiagram.sources.svg.html import Layout
from undiagram.sources.svg.limits import Budget
from undiagram.sources.svg.markers import add_markers
from undiagram.sources.svg.paths import SHAPES, Subpath, subpaths_of
from undiagram.sources.svg.place import Place
from undiagram.sources.svg.runs import Line, Run
from undiagram.sources.svg.sketches import as_meant, may_be_sketched
from undiagram.sources.svg.styles import Style, Styles
from undiagram.sources.svg.text import Typesetter
from undiagram.sources.svg.values import FARTHEST, address, length, lengths, moved, shift, zoom_of

_LEAST_SIDE = 500  # curves on a smaller page are flattened as finely as on one of this size
_HATCHED_SHARE = 0.3  # of an area, that the ink covers
_PAINTED = SHAPES | {"g", "a", "switch", "svg", "use", "image", "text", "foreignObject", "flowRoot"}


class Painter:
    def __init__(self, svg: Element, size: tuple[int, int]) -> None:
        self.budget = Budget()
        self._detail = max(1, _LEAST_SIDE / max(size))
        self.styles, self.fonts = Styles(svg, self.budget), Fonts(svg)
        self._flattened: dict[object, tuple[list[Subpath], bool]] = {}

    def children(self, parent: Iterable[Element], style: Style, place: Place) -> None:
        for child in parent:
            self.element(child, style, place)

    def element(self, element: Element, parent: Style, place: Place, use: Element | None = None) -> None:
        self.budget.spend(5)
        tag = element.tag.removeprefix(SVG)
        if tag not in _PAINTED and (tag != "symbol" or use is None):
            return
        style = self.styles.of(element, parent)
        if style.get("display") == "none" or not (place := self._entered(style, place)).opacity:
            return
        if tag in SHAPES:
            self._shape(tag, element, style, place)
        elif tag == "text":
            runs = Typesetter(self.styles, self.fonts, place.view).runs(element, style, self._path_under)
            self._text(runs, place)
        elif tag == "foreignObject":
            self._text(Layout(self.styles, self.fonts).of_foreign_object(element, style, place.view), place, "color")
        elif tag == "flowRoot":
            self._text(Layout(self.styles, self.fonts).of_flow_root(element, style), place)
        elif tag == "image":
            self._image(element, style, place)
        elif tag == "use":
            if (target := self.styles.target(element)) is not None and target not in place.references:
                x, y, _, _ = self._frame(element, style, place)
                self.element(target, style, place.then(shift(x, y)).following(target), element)
        elif tag in ("svg", "symbol"):
            self.children(element, style, self._in_viewport(element, style, place, use))
        else:
            self.children(chosen_in_switch(element) if tag == "switch" else element, style, place)

    def _entered(self, style: Style, place: Place) -> Place:
        if stated := style.get("transform"):
            origin = style.get("transform-origin").replace("center", "50% 50%").split() + ["0", "0"]
            x, y = (length(origin[axis], style.em, place.view[axis]) for axis in (0, 1))
            matrix = values.transform(stated)
            place = place.then(shift(x, y) @ matrix @ shift(-x, -y) if x or y else matrix)
        if stated := style.get("opacity"):
            place = replace(place, opacity=place.opacity * values.share(stated))
        clip = self.styles.by_id.get(address(style.get("clip-path")))
        if clip is None or clip.get("clipPathUnits") == "objectBoundingBox" or clip in place.references:
            return place
        aside, clip_style = place.aside(clip, is_clip=True), self.styles.in_place(clip)
        self.children(clip, clip_style, aside.then(values.transform(clip_style.get("transform"))))
        outlines = aside.canvas.outlines() + [line.quad for line in aside.canvas.lines]
        return replace(place, clip=place.clip.within(outlines))

    def _frame(self, element: Element, style: Style, place: Place, usual: str = "0") -> list[float]:
        stated = element.get("x"), element.get("y"), element.get("width", usual), element.get("height", usual)
        return [length(text, style.em, place.view[axis % 2]) for axis, text in enumerate(stated)]

    def _in_viewport(self, element: Element, style: Style, place: Place, use: Element | None) -> Place:
        x, y, width, height = self._frame(element, style, place, "100%")
        if use is not None:
            _, _, wanted_width, wanted_height = self._frame(use, style, place)
            width, height = wanted_width or width, wanted_height or height
        if style.get("overflow") not in ("visible", "auto"):
            corners = moved(geometry.corners((x, y, x + width, y + height)), place.matrix)
            place = replace(place, clip=place.clip.within([corners]))
        fit, view = values.viewport(element, width, height)
        return replace(place.then(shift(x, y) @ fit), view=view)

    def _image(self, element: Element, style: Style, place: Place) -> None:
        x, y, width, height = self._frame(element, style, place)
        if min(width, height) > 0 and style.is_visible and values.href(element):
            corners = moved(geometry.corners((x, y, x + width, y + height)), place.matrix)
            place.canvas.add_path([Subpath(corners, True)], Paint(BLACK, is_picture=True), place.clip)

    def _text(self, runs: Iterable[Run], place: Place, ink_from: str = "fill") -> None:
        number = place.canvas.next_layer()
        for run in runs:
            self.budget.spend(20)
            ink = self.styles.paint(run.style, ink_from, place.opacity)
            if run.style.is_visible and (ink := ink or self.styles.paint(run.style, "stroke", place.opacity)):
                place.canvas.add_line(Line.of(run, place.matrix, number), ink, place.clip)

    def _path_under(self, text_path: Element) -> Array | None:
        if (path := self.styles.target(text_path)) is None or (tag := path.tag.removeprefix(SVG)) not in SHAPES:
            return None
        style = self.styles.in_place(path)
        points = [subpath.points for subpath in subpaths_of(tag, path, style, (0, 0), 1, self.budget)]
        return moved(np.vstack(points), values.transform(style.get("transform"))) if points else None

    def _paint(self, style: Style, place: Place, zoom: float) -> Paint:
        if place.is_clip:
            return Paint(BLACK)
        zoom = 1 if style.get("vector-effect") == "non-scaling-stroke" else zoom
        width = style.length("stroke-width", math.hypot(*place.view) / math.sqrt(2), 1) * zoom
        stroke = self.styles.paint(style, "stroke", place.opacity) if width > 0 else None
        dashes = tuple(dash * zoom for dash in lengths(style.get("stroke-dasharray")[:200], style.em))
        fill, is_picture = self.styles.paint(style, "fill", place.opacity), self.styles.is_filled_with_a_picture(style)
        return Paint(fill, stroke, width if stroke else 0, dashes, style.get("fill-rule") == "evenodd", is_picture)

    def _shape(self, tag: str, element: Element, style: Style, place: Place) -> None:
        if not style.is_visible or not 0 < (zoom := zoom_of(place.matrix)) < FARTHEST:
            return
        paint = self._paint(style, place, zoom)
        self.budget.spend(len(element.get("d", "")) // 100)
        is_sketched = (not paint.fill or element.get("fill") == "none") and may_be_sketched(element.get("d", ""))
        if is_sketched:  # Mermaid's style sheet gives its separate curves a fill, which does not show
            paint = replace(paint, fill=None, is_sketched=True)
        if (key := (element, round(math.log2(zoom)), place.view, is_sketched)) not in self._flattened:
            own = subpaths_of(tag, element, style, place.view, zoom * self._detail, self.budget)
            self._flattened[key] = as_meant(own) if own and is_sketched else (own, False)  # a glyph is used many times
        own, is_hatched = self._flattened[key]
        if not own:
            return
        if is_hatched and paint.stroke:
            paint = replace(paint, fill=(*paint.stroke[:3], paint.stroke[3] * _HATCHED_SHARE), stroke=None, width=0)
        self.budget.spend(sum(30 + len(subpath.points) for subpath in own))
        subpaths = [Subpath(moved(subpath.points, place.matrix), subpath.is_closed) for subpath in own]
        strokes = place.canvas.add_path(subpaths, paint, place.clip)
        if tag in ("path", "line", "polyline", "polygon") and not place.is_clip:
            add_markers(own, strokes, style, place, self.styles, self.children)


def drawing_of(svg: Element, width: float, height: float, size: tuple[int, int]) -> Drawing:
    """The page is ``width`` by ``height`` in a browser, and ``size`` is that in whole pixels."""
    painter = Painter(svg, size)
    style = painter.styles.in_place(svg)
    background = color_of(style.get("background-color"))
    canvas = Canvas(size, painter.budget, background if background and background[3] == 1 else None)
    fit, view = values.viewport(svg, width, height)
    matrix = values.matrix(a=size[0] / width, d=size[1] / height) @ fit
    with np.errstate(all="ignore"):  # what overflows is left out
        painter.children(svg, style, Place(canvas, matrix, view, Clip((0, 0, *size))))
        return canvas.drawing()
