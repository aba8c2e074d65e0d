"""The steps from a picture to its straight view. A clean, upright picture passes through them unchanged."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from undiagram import geometry
from undiagram.detection.frame import background_colour, on_light_background
from undiagram.detection.ink import without_wide_margins
from undiagram.detection.ocr import Ocr
from undiagram.detection.photos.paper import Paper, has_flat_background, with_long_side
from undiagram.detection.photos.perspective import levelling, slants
from undiagram.detection.photos.ruling import looks_squared, without_ruling
from undiagram.detection.photos.way_up import quarter_turns
from undiagram.detection.writing import handwriting
from undiagram.detection.writing.readings import Readings
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.projection import as_photographed, projected
from undiagram.geometry import Array
from undiagram.picture import Picture

_LONGEST_PHOTO = 3000  # a camera's further pixels hold little but noise
_MOST_PIXELS = 12_000_000
_SLANTED = np.radians(1)


@dataclass(frozen=True)
class View(Picture):
    """A picture as it is parsed."""

    original: Picture
    matrix: Array | None = None  # from the original's full size, where the two have different coordinates
    quads: list[Array] | None = None  # around its text, where that has been looked for
    readings: Readings | None = None  # of some of those
    is_by_hand: bool = False

    def restored(self, graph: ParseGraph) -> ParseGraph:
        """A graph of this view, in the coordinates of the original."""
        return graph if self.matrix is None else as_photographed(graph, self.matrix, self.original.size)

    def moved(self, pixels: Array, matrix: Array) -> "View":
        """``matrix`` leads from this view's pixels to the new ones."""
        matrix = matrix @ np.diag([*self.reduction, 1]) @ (np.eye(3) if self.matrix is None else self.matrix)
        return View(pixels, (pixels.shape[1], pixels.shape[0]), self.original, matrix)


def _warped(view: View, matrix: Array, wanted: Array) -> View:
    """Cut to the ``wanted`` points."""
    x0, y0, x1, y1 = geometry.bounds(projected(matrix, wanted))
    scale = min(1, (_MOST_PIXELS / ((x1 - x0) * (y1 - y0))) ** 0.5)
    matrix = np.array([[1, 0, -x0], [0, 1, -y0], [0, 0, 1 / scale]]) @ matrix
    half = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])  # OpenCV counts from a pixel's middle
    pixels = cv2.warpPerspective(
        view.pixels,
        np.linalg.inv(half) @ matrix @ half,
        (max(1, round((x1 - x0) * scale)), max(1, round((y1 - y0) * scale))),
        flags=cv2.INTER_CUBIC,
        borderValue=background_colour(view.pixels).tolist(),
    )
    return view.moved(pixels, matrix)


def _corners(pixels: Array) -> Array:
    return geometry.corners((0, 0, pixels.shape[1], pixels.shape[0]))


def _of_photo(view: View, paper: Paper) -> View:
    pixels = with_long_side(view.pixels, _LONGEST_PHOTO)
    view = replace(view, pixels=paper.evenly_lit(pixels))
    outline = paper.outline * pixels.shape[1::-1]
    # The sheet's own edges help, and they are gone once it lies on white.
    if (matrix := levelling(pixels, sheet=outline)) is not None:
        view = _warped(view, matrix, outline)
    return replace(view, pixels=paper.with_dark_ink(without_ruling(view.pixels)))


def _with_quads(
    view: View, ocr: Ocr, line_finder: Callable[[Array], list[Array]]
) -> tuple[View, list[Array], Readings]:
    drawn, origin = without_wide_margins(pixels := on_light_background(view.pixels))
    quads, readings = [quad + origin for quad in line_finder(drawn)], Readings(ocr, pixels)
    return replace(view, quads=quads, readings=readings), quads, readings


def _levelling_of_text(pixels: Array, quads: list[Array]) -> Array | None:
    """For a scan, whose lines are looked at only if its text is slanted."""
    sized = [(quad, *geometry.quad_size(quad)) for quad in quads]
    lines = np.array([q[[0, 1] if w > h else [0, 3]] for q, w, h in sized if max(w, h) > 2.5 * min(w, h)])
    if len(lines) < 2 or (slant := np.quantile(np.abs(slants(lines)), 0.6)) < _SLANTED:
        return None
    matrix = levelling(pixels, text_lines=lines)
    return matrix if matrix is not None and np.median(np.abs(slants(projected(matrix, lines)))) < slant else None


def _turned(view: View, turns: int) -> View:
    for _ in range(turns):
        view = view.moved(np.rot90(view.pixels), np.array([[0, 1, 0], [-1, 0, view.pixels.shape[1]], [0, 0, 1]]))
    return replace(view, pixels=np.ascontiguousarray(view.pixels))


def straight_view(picture: Picture, ocr: Ocr) -> View:
    view = View(picture.pixels, picture.size, picture)
    if paper := None if has_flat_background(view.pixels) else Paper.find(view.pixels):
        view = _of_photo(view, paper)
    elif looks_squared(view.pixels):
        view = replace(view, pixels=without_ruling(view.pixels))
    view, quads, readings = _with_quads(view, ocr, ocr.find)
    if not paper and (matrix := _levelling_of_text(view.pixels, quads)) is not None:
        view, quads, readings = _with_quads(_warped(view, matrix, _corners(view.pixels)), ocr, ocr.find)
    if turns := quarter_turns(quads, readings.line):
        view, quads, readings = _with_quads(_turned(view, turns), ocr, ocr.find)
    if handwriting.looks_handwritten(readings, quads):
        view = _with_quads(
            replace(view, is_by_hand=True), ocr, lambda drawn: handwriting.find_again(ocr, drawn, quads)
        )[0]
    return view
