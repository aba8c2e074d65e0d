"""The drawing of one figure, from what its page paints."""

import re

from undiagram import geometry
from undiagram.drawing.drawing import Drawing
from undiagram.drawing.parts import Stroke, TextLine
from undiagram.drawing.stated import stated_blob, stated_text
from undiagram.geometry import Box
from undiagram.sources.painting import contains
from undiagram.sources.pdf.canvas import Canvas
from undiagram.sources.pdf.characters import UNKNOWN
from undiagram.sources.pdf.paths import Color, Painted
from undiagram.sources.pdf.text import Run

_SUBCAPTION = re.compile(r"\([a-z]\)( |$)")
_WHITE = 255, 255, 255, 1.0
_SHARE_INSIDE = 0.6
_FEWEST_PATHS = 6  # that make a drawing of a figure which is mostly bitmap
_MOST_UNKNOWN = 0.1  # of a figure's characters; bullets and symbols often have no name


def _blended(color: Color, ground: Color) -> Color:
    red, green, blue = (
        round(own * color[3] + under * (1 - color[3])) for own, under in zip(color[:3], ground[:3], strict=True)
    )
    return red, green, blue, 1.0


def _hex(color: Color, ground: Color) -> str:
    return "#{:02x}{:02x}{:02x}".format(*_blended(color, ground))


def lies_in(part: Box, figure: Box) -> bool:
    return geometry.share_inside(geometry.grown(part, 0.1), geometry.grown(figure, 1)) > _SHARE_INSIDE


def _is_ground(part: Painted, figure: Box) -> bool:
    """A rectangle that fills the figure, or a panel that reaches beyond it."""
    is_plain = len(part.points) == 4 and part.stroke in (None, part.fill)
    covers = part.is_closed and contains(geometry.grown(part.box, 1), figure)
    return covers and (is_plain or not lies_in(part.box, figure))


def is_bitmap(parts: list[Painted], runs: list[Run], figure: Box) -> bool:
    """Whether the figure is a scan, or a pasted picture with at most a few marks on it."""
    paths = sum(not part.is_image and lies_in(part.box, figure) and not _is_ground(part, figure) for part in parts)
    covered = sum(geometry.shared_area(part.box, figure) for part in parts if part.is_image)
    return not paths or (covered > 0.5 * geometry.area(figure) and (paths < _FEWEST_PATHS or not runs))


def is_junk(runs: list[Run]) -> bool:
    text = "".join(run.text for run in runs).replace(" ", "")
    return text.count(UNKNOWN) > _MOST_UNKNOWN * len(text)


def _role(run: Run, parts: list[Painted], figure: Box) -> str:
    """The caption of a part of a figure, such as "(a) Before", labels nothing in it."""
    if not _SUBCAPTION.match(run.text):
        return ""
    is_below = all(part.box[3] <= run.box[1] or _is_ground(part, figure) for part in parts)
    return "other" if is_below else ""


def drawing_of(parts: list[Painted], runs: list[Run], canvas: Canvas) -> Drawing:
    ground: Color = _WHITE
    first = 0  # the lowest layer that shows
    for part in parts:
        if part.fill and _is_ground(part, canvas.box):
            ground, first = _blended(part.fill, ground), part.layer if part.fill[3] == 1 else first
    blobs, strokes = [], []
    for part in parts:
        if part.layer < first or not lies_in(part.box, canvas.box) or _is_ground(part, canvas.box):
            continue
        points = canvas.placed(part.points)
        fill, border = (color and _hex(color, ground) for color in (part.fill, part.stroke))
        if part.is_image:
            blobs.append(stated_blob(points, "picture", layer=part.layer))
        elif border and not part.is_closed and fill in (None, _hex(ground, ground)):
            width = max(1, part.width * canvas.zoom)
            strokes.append(Stroke(path=points, width=width, color=border, dashed=part.dashed, layer=part.layer))
        else:
            blobs.append(stated_blob(points, fill=fill, border=border, layer=part.layer))
    texts = [
        stated_text([TextLine(canvas.placed(run.quad), run.known_text, 1.0)], role=_role(run, parts, canvas.box))
        for run in runs
        if run.layer >= first and run.known_text
    ]
    return Drawing(size=canvas.size, blobs=blobs, texts=texts, strokes=strokes, background=_hex(ground, ground))
