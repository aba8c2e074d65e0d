"""What each step of a parse gives, drawn over a faint copy of the picture."""

import io
from collections.abc import Iterable, Iterator

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from undiagram import geometry
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.drawing import channels
from undiagram.drawing.maps import Maps
from undiagram.drawing.parts import FoundBlob, FoundText, Stroke
from undiagram.geometry import Array
from undiagram.linking.constituents import FoundArrow
from undiagram.linking.joining.joiner import join
from undiagram.linking.linker import link
from undiagram.picture import Picture
from undiagram.pipeline import loaded_parser
from undiagram.relations.candidates import Candidate
from undiagram.relations.proposal import propose
from undiagram.sources.figure import Figure
from undiagram.vector_pipeline import with_text
from undiagram.weight_folders import Weights

_SIDES = (1200, 2400)  # the least and the most pixels along the longer side
_BLOB_COLOURS = {"outline": "#888888", "shape": "#0060df", "picture": "#9030c0", "container": "#00a0a0"}
_TEXT, _LINE, _LOOSE, _HEAD = "#008000", "#e06000", "#ff00ff", "#d00000"


class _Sheet:
    def __init__(self, size: tuple[int, int], pixels: Array | None) -> None:
        self._zoom = float(np.clip(max(size), *_SIDES)) / max(size)
        shown = max(1, round(size[0] * self._zoom)), max(1, round(size[1] * self._zoom))
        self._image = Image.new("RGB", shown, "white")
        if pixels is not None:
            self._image = Image.blend(self._image, Image.fromarray(pixels).resize(shown), 0.3)
        self._pen, self._font = ImageDraw.Draw(self._image), ImageFont.load_default(12)

    def line(self, points: Array, colour: str, note: str = "", is_closed: bool = False) -> None:
        path = np.vstack([points, points[:1]]) if is_closed else points
        self._pen.line((path * self._zoom).ravel().tolist(), colour, 2)
        x, y = (
            points.min(0) if is_closed else path[:2].mean(0) if len(path) == 2 else path[len(path) // 2]
        ) * self._zoom
        self._pen.text((x + 3, y - 14 * is_closed), note[:40], colour, self._font)

    def dot(self, point: Array, colour: str) -> None:
        self._pen.circle((point * self._zoom).tolist(), 4, colour)

    def parts(self, blobs: Iterable[FoundBlob], texts: Iterable[FoundText]) -> "_Sheet":
        for blob in blobs:
            self.line(blob.outline, _BLOB_COLOURS[blob.kind], f"{blob.score:.2f}" * (blob.score < 1), is_closed=True)
        for text in texts:
            self.line(text.outline, _TEXT, text.text, is_closed=True)
        return self

    def strokes(self, strokes: Iterable[Stroke], colour: str) -> "_Sheet":
        for stroke in strokes:
            self.line(stroke.path, colour)
            for point, mark in zip(stroke.path[[0, -1]], stroke.marks, strict=True):
                if mark != "none":
                    self.dot(point, _HEAD if mark == "arrow" else "black")
        return self

    def arrows(self, arrows: Iterable[FoundArrow]) -> "_Sheet":
        for arrow in arrows:
            self.line(arrow.path, _LINE, f"{arrow.score:.2f}")
            for end in arrow.ends:
                self.dot(end.point, _HEAD if end.is_head else _LINE)
        return self

    def candidates(self, candidates: Iterable[Candidate]) -> "_Sheet":
        for candidate in (c for c in candidates if c.kind != "head"):
            members = [member for member in candidate.members if member] * (1 if candidate.destination else 2)
            places = [
                m.path[len(m.path) // 2] if isinstance(m, FoundArrow) else geometry.centre(m.box) for m in members
            ]
            self.line(
                np.array(places), _HEAD if candidate.connector else _TEXT, f"{candidate.kind} {candidate.score:.2f}"
            )
        return self

    def png(self) -> bytes:
        self._image.save(content := io.BytesIO(), "PNG")
        return content.getvalue()


def _coloured(maps: Maps, red_green_blue: list[int]) -> bytes:
    planes = np.moveaxis(np.clip(maps.values[red_green_blue], 0, 1) * 255, 0, -1).astype(np.uint8)
    size = maps.pixels.shape[1], maps.pixels.shape[0]
    image = Image.blend(Image.fromarray(planes).resize(size), Image.fromarray(255 - maps.pixels), 0.2)
    image.save(content := io.BytesIO(), "PNG")
    return content.getvalue()


def pixel_steps(picture: Picture, weights: Weights) -> Iterator[tuple[str, bytes]]:
    parser = loaded_parser(weights)
    with parser.detector.start(parser.detector.straight_view(picture)) as detection:
        drawing, maps = detection.finish(), detection.maps
    yield "areas", _coloured(maps, [channels.CONTAINER, channels.PICTURE, channels.SHAPE])
    yield "lines", _coloured(maps, [channels.HEAD, channels.TAIL, channels.SHAFT])
    yield "drawing", _Sheet(drawing.size, maps.pixels).parts(drawing.blobs, drawing.texts).png()
    constituents = link(drawing, parser.constituent_scorer)
    yield "arrows", _Sheet(drawing.size, maps.pixels).arrows(constituents.arrows).png()
    yield (
        "candidates",
        _Sheet(drawing.size, maps.pixels).candidates(propose(constituents, parser.scorer).candidates).png(),
    )


def geometry_steps(figure: Figure, picture: Picture | None, weights: Weights) -> Iterator[tuple[str, bytes]]:
    assert figure.drawing
    drawing, pixels = (
        with_text(figure.drawing, figure.lacks_text, figure.draw, weights.device),
        picture.pixels if picture else None,
    )
    yield (
        "drawing",
        _Sheet(drawing.size, pixels).parts(drawing.blobs, drawing.texts).strokes(drawing.strokes, _LINE).png(),
    )
    joined = join(drawing)
    sheet = _Sheet(drawing.size, pixels).parts(joined.page.blobs, joined.page.texts).strokes(joined.loose, _LOOSE)
    yield "arrows", sheet.arrows(link.arrow for link in joined.links).png()


def graph_step(graph: ParseGraph, picture: Picture | None) -> bytes:
    """Each edge is a straight line from the middle of its source to the middle of its target."""
    sheet = _Sheet((graph.canvas.width, graph.canvas.height), picture.pixels if picture else None)
    for group in graph.groups:
        sheet.line(geometry.corners(group.box), _BLOB_COLOURS["container"], group.label, is_closed=True)
    for node in graph.nodes:
        sheet.line(geometry.corners(node.box), _BLOB_COLOURS["shape"], node.label, is_closed=True)
    middles = {node.id: geometry.centre(node.box) for node in graph.nodes}
    for edge in graph.edges:
        sheet.line(ends := np.array([middles[edge.source], middles[edge.target]]), _LINE, edge.label)
        if edge.directed:
            sheet.dot(0.2 * ends[0] + 0.8 * ends[1], _HEAD)
    return sheet.png()
