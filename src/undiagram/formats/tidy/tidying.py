"""The steps of tidying. Only places, sizes and nearly neutral colours change."""

import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from statistics import median_low

import numpy as np
import shapely
from PIL import Image

from undiagram import geometry
from undiagram.diagram.constituents import Arrow, ArrowHead, Blob, Canvas, Constituent, Text
from undiagram.diagram.fields import Box
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.projection import moved
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.formats.scene.lettering import fitting_size
from undiagram.formats.scene.outlines import strokes
from undiagram.formats.tidy.alignment import Gaps, align
from undiagram.formats.tidy.lines import Move, as_points, linked_by, tidy_lines
from undiagram.formats.tidy.pieces import FONT, Piece, pieces_of, text_size
from undiagram.picture import PREVIEW_SIDE, preview

_PLACES_MEAN_MORE = ("sequence", "labelled", "none")
_MARGIN, _TITLE_GAP, _WIDEST_TITLE = 30, 6, 600
_PALE, _NEUTRAL = 200, 20
_BOX_LIKE = 0.85  # the share of its box that an outline fills
_TURN = np.linspace(0, 2 * np.pi, 32, endpoint=False)
_OUTLINES = {  # in shares of the box
    **dict.fromkeys(("rectangle", "rounded"), geometry.corners((0, 0, 1, 1))),
    "diamond": np.array([(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)]),
    "ellipse": (np.stack([np.cos(_TURN), np.sin(_TURN)], 1) + 1) / 2,
}


def _whitened(colour: str) -> str:
    levels = bytes.fromhex(colour[1:])
    return "#ffffff" if min(levels) > _PALE and max(levels) - min(levels) < _NEUTRAL else colour


def _with_plain_shapes(graph: ParseGraph) -> ParseGraph:
    def plain(blob: Blob) -> Blob:
        is_box = blob.shape == "other" and shapely.Polygon(blob.polygon).area > _BOX_LIKE * geometry.area(blob.box)
        return replace(blob, shape="rectangle" if is_box else blob.shape, color=_whitened(blob.color))

    constituents = tuple(plain(c) if isinstance(c, Blob) else c for c in graph.constituents)
    return replace(graph, canvas=replace(graph.canvas, color=_whitened(graph.canvas.color)), constituents=constituents)


def _at(thing: Blob | Text, box: Box) -> Blob | Text:
    if isinstance(thing, Text):
        return replace(thing, box=box)
    shares = _OUTLINES[thing.shape] if thing.shape in _OUTLINES else np.array(strokes(thing)[0][:-1])
    return replace(thing, box=box, polygon=as_points(box[:2] + shares * geometry.size(box)))


def _gaps(graph: ParseGraph, pieces: list[Piece]) -> Gaps:
    homes = {thing.id: piece for piece in pieces for thing in (piece.thing, *piece.riders)}
    texts = {c.id: c for c in graph.constituents if isinstance(c, Text)}
    labels = {r.destination: text_size(texts[r.origin]) for r in graph.relationships if r.kind is Kind.DESCRIPTOR}
    gaps: Gaps = {}
    for arrow, ends in linked_by(graph).items():
        pair = frozenset(homes[end] for end in ends if end in homes)
        gaps[pair] = np.maximum(gaps.get(pair, 0), labels.get(arrow, np.zeros(2)))
    return gaps


def _titles(graph: ParseGraph) -> dict[str | None, list[Text]]:
    texts, titles = {c.id: c for c in graph.constituents if isinstance(c, Text)}, defaultdict(list)
    for r in graph.relationships:
        if r.kind is Kind.LABEL:
            titles[r.destination].append(texts[r.origin])
    return titles


def _titled(box: Box, titles: list[Text], is_centred: bool) -> Iterator[Blob | Text]:
    top = box[1] + _TITLE_GAP
    for title in titles:
        width, height = text_size(title, _WIDEST_TITLE)
        left = (box[0] + box[2] - width) / 2 if is_centred else box[0] + _TITLE_GAP
        yield _at(title, (left, top, left + width, top := top + height))


def _placed(graph: ParseGraph, pieces: list[Piece]) -> tuple[dict[str, Blob | Text], Move]:
    containers = [c for c in graph.constituents if isinstance(c, Blob) and c.is_container]
    titles, gaps, parents = _titles(graph), _gaps(graph, pieces), {group.parent for group in graph.groups}
    frames = [(c.box, sum(float(text_size(text, _WIDEST_TITLE)[1]) for text in titles[c.id])) for c in containers]
    (across, sides), (down, ends) = (align(pieces, frames, gaps, axis) for axis in (0, 1))
    things = [_at(piece.thing, piece.box) for piece in pieces]
    things += [_at(rider, piece.box_of(rider)) for piece in pieces for rider in piece.riders]
    for container, (left, right), (top, bottom) in zip(containers, sides, ends, strict=True):
        box = geometry.with_area((left, top, max(left, right), max(top, bottom)))
        # A pool and its first lane may share their corner.
        things += [_at(container, box), *_titled(box, titles[container.id], container.id in parents)]
    return {thing.id: thing for thing in things}, lambda at: np.stack([across(at[..., 0]), down(at[..., 1])], -1)


def _on_a_fitting_canvas(graph: ParseGraph) -> ParseGraph:
    points = np.vstack(
        [np.array(c.path) if isinstance(c, Arrow) else geometry.corners(c.box) for c in graph.constituents]
    )
    (x, y), (width, height) = np.floor(points.min(0)) - _MARGIN, np.ceil(np.ptp(points, axis=0)) + 2 * _MARGIN + 1
    return moved(graph, np.array([[1, 0, -x], [0, 1, -y], [0, 0, 1]]), (int(width), int(height)))


def tidied(graph: ParseGraph) -> ParseGraph:
    if graph.kind in _PLACES_MEAN_MORE or not graph.nodes:
        return graph
    scale = FONT / median_low([fitting_size(c) for c in graph.constituents if isinstance(c, Text) and c.text] or [FONT])
    size = int(graph.canvas.width * scale) + 1, int(graph.canvas.height * scale) + 1
    scaled = _with_plain_shapes(moved(graph, np.diag([scale, scale, 1]), size))
    if not (pieces := pieces_of(scaled)):
        return graph
    placed, move = _placed(scaled, pieces)
    done: dict[str, Constituent] = {c.id: c for c in (*tidy_lines(scaled, placed, move), *placed.values())}

    def elsewhere(c: Constituent) -> Constituent:
        assert isinstance(c, Text | ArrowHead)
        size = text_size(c, 1.3 * geometry.size(c.box)[0]) if isinstance(c, Text) else np.array(geometry.size(c.box))
        return replace(c, box=geometry.around(*move(geometry.centre(c.box)), *size))

    warnings = tuple(replace(each, box=geometry.bounds(move(geometry.corners(each.box)))) for each in scaled.warnings)
    constituents = tuple(done.get(c.id) or elsewhere(c) for c in scaled.constituents)
    return _on_a_fitting_canvas(replace(scaled, constituents=constituents, warnings=warnings))


def _window(box: Box, canvas: Canvas, image: Image.Image) -> tuple[int, int, int, int]:
    x0, y0, x1, y1 = (round(place * image.width / canvas.width) for place in box)
    return x0, y0, max(x1, x0 + 1), max(y1, y0 + 1)


def tidied_preview(jpeg: bytes, before: ParseGraph, after: ParseGraph) -> bytes:
    """The diagram's pictures, each in its new place."""
    old, scale = Image.open(io.BytesIO(jpeg)), min(2, PREVIEW_SIDE / max(after.canvas.width, after.canvas.height))
    size = max(1, round(after.canvas.width * scale)), max(1, round(after.canvas.height * scale))
    new = Image.new("RGB", size, after.canvas.color)
    for was, now in zip(before.constituents, after.constituents, strict=True):
        if isinstance(was, Blob) and isinstance(now, Blob) and now.shape == "picture":
            x0, y0, x1, y1 = _window(now.box, after.canvas, new)
            new.paste(old.crop(_window(was.box, before.canvas, old)).resize((x1 - x0, y1 - y0)), (x0, y0))
    return preview(np.asarray(new))
