"""A picture to its parse graph, step by step."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import lru_cache

from undiagram.detection.constituents import find_constituents
from undiagram.detection.cores import cores
from undiagram.detection.flat_shapes import with_flat_shapes
from undiagram.detection.found import Detection, FoundBlob, Line
from undiagram.detection.frame import Frame, on_light_paper
from undiagram.detection.geometry import Array
from undiagram.detection.lines import read_lines
from undiagram.detection.maps import Maps
from undiagram.detection.neighbouring_names import cut_between_shapes
from undiagram.detection.ocr import Ocr, typical_height
from undiagram.detection.runtime import Model, Models
from undiagram.relations.proposal import propose
from undiagram.result import Diagram
from undiagram.selection import DEFAULT_SELECTOR, SelectorName
from undiagram.selection.assembly import Assembly
from undiagram.selection.selectors import select
from undiagram.sources.images import Picture
from undiagram.weight_folders import PARSER, SCORERS, Weights

_MOST_HELPERS = 7


class Parser:
    def __init__(self, weights: Weights) -> None:
        self._ocr = Ocr(weights.device)
        self._detector = Model(weights.detector, device=weights.device)
        self._scorers = Models(*weights.folders(SCORERS))
        self.judge = Models(*weights.folders(PARSER))

    def detect(self, picture: Picture) -> tuple[Frame, Detection]:
        pixels = on_light_paper(picture.pixels)
        quads = self._ocr.find(pixels)
        frame = Frame.around(pixels, typical_height(quads))
        maps = Maps.detect(self._detector, frame.pixels)

        def read_at_full_size(quad: Array) -> Line:
            line = self._ocr.read(pixels, frame.to_picture(quad))
            return replace(line, quad=frame.from_picture(line.quad))

        def refine(blobs: list[FoundBlob], lines: list[Line]) -> tuple[list[FoundBlob], list[Line]]:
            lines = cut_between_shapes(blobs, lines, read_at_full_size)
            return with_flat_shapes(pixels, frame, self._ocr.read, blobs, lines)

        with ThreadPoolExecutor(min(max(1, cores() - 1), _MOST_HELPERS)) as helpers:
            lines = read_lines(maps, list(map(frame.from_picture, quads)), read_at_full_size, helpers)
            return frame, find_constituents(maps, lines, self._scorers, refine)

    def parse(self, picture: Picture, selector: SelectorName = DEFAULT_SELECTOR) -> Diagram:
        frame, detection = self.detect(picture)
        found, chosen = select(propose(detection, self.judge), selector, self.judge)
        return Assembly(picture, frame, found, chosen).diagram._shown_on(picture.pixels)


@lru_cache(maxsize=2)
def _parser(weights: Weights, _times: tuple[int, ...]) -> Parser:
    return Parser(weights)


def loaded_parser(weights: Weights) -> Parser:
    """The models load once, and again only if a folder's files have changed."""
    return _parser(weights, tuple(path.stat().st_mtime_ns for path in weights.files))
