"""A drawing that a file states to its parse graph. Only OCR sees pixels, for text that is only outlines."""

import math
import string
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import shapely

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.checking.stated import checked
from undiagram.diagram.constituents import Canvas
from undiagram.diagram.kind import Kind
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.drawing.drawing import Drawing
from undiagram.drawing.parts import TextLine
from undiagram.kinds import dispatch
from undiagram.kinds.doubt import is_kind_doubted
from undiagram.kinds.evidence import Evidence
from undiagram.linking.joining import glyphs
from undiagram.linking.joining.joiner import Joined, join
from undiagram.picture import Picture
from undiagram.relations.from_layout import relate
from undiagram.selection.graph_builder import GraphBuilder
from undiagram.weight_folders import Device, Weights

_LEAST_TEXT_SCORE = 0.7
_LEAST_EXPLAINED = 0.5  # of the lines that have a head
_MOSTLY_BITMAP = 0.5


@dataclass(frozen=True)
class Result:
    graph: ParseGraph
    is_exact: bool  # the file states both ends of every line
    explains_the_page: bool


def _is_legible(line: TextLine) -> bool:
    """A lone letter scores low, since OCR cannot tell its case from its size."""
    is_one_letter = len(line.text) == 1 and line.text in string.ascii_letters
    return line.score > _LEAST_TEXT_SCORE * (0.6 if is_one_letter else 1)


def with_text(drawing: Drawing, lacks_text: bool, draw: Callable[[], Picture] | None, device: Device) -> Drawing:
    """Adds the text that is only outlines, or whose text layer is junk. Without ``draw`` it is an editor's file."""
    if not draw or not (lacks_text or (outlined := glyphs.outlined_lines(drawing))):
        return drawing
    from undiagram.detection import lettering  # slow to import

    if lacks_text:
        stated = BoxIndex([text.box for text in drawing.texts])
        lines = [
            line for line in lettering.lines_in(draw(), device) if not stated.near(geometry.spot(line.quad.mean(0)), 0)
        ]
    else:
        recognised = lettering.recognise_each([line.pixels for line in outlined], device)
        lines = [replace(line, quad=place.quad) for line, place in zip(recognised, outlined, strict=True)]
    return glyphs.with_recognised_text(drawing, list(filter(_is_legible, lines)))


def _explains_the_page(drawing: Drawing, joined: Joined) -> bool:
    bitmaps = max((geometry.area(blob.box) for blob in drawing.blobs if blob.kind == "picture"), default=0)
    if not joined.links:
        return joined.page.has_axes or not joined.loose and not bitmaps and bool(joined.homes)
    if bitmaps > _MOSTLY_BITMAP * math.prod(drawing.size) and len(joined.links) < 2:
        return False
    loose = [stroke for stroke in joined.loose if "arrow" in stroke.marks]
    return len(joined.links) >= _LEAST_EXPLAINED * (len(joined.links) + len(loose))


def parse_drawing(drawing: Drawing, kind: Kind | None = None, weights: Weights | None = None) -> Result:
    """Raises a ValueError for geometry that is too tangled."""
    try:
        joined = join(drawing)
        found, chosen = relate(joined)
    except shapely.errors.GEOSException as error:
        raise ValueError(f"its outlines are too tangled to be read ({error})") from error
    canvas = Canvas(width=drawing.size[0], height=drawing.size[1], color=joined.page.background)
    is_exact = bool(joined.links) and all(link.is_glued for link in joined.links) and not joined.loose
    evidence = Evidence(drawing, found, chosen, partial(GraphBuilder, canvas))
    graph = checked(dispatch.read(evidence, kind, weights or Weights()), joined)
    has_messages = graph.kind == "sequence" and not is_kind_doubted(graph)
    return Result(graph, is_exact and not has_messages, has_messages or _explains_the_page(drawing, joined))
