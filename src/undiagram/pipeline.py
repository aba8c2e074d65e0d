"""A picture to its parse graph, step by step."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from undiagram.detection.constituents import find_constituents
from undiagram.detection.found import Detection, Line
from undiagram.detection.frame import Frame, on_light_paper
from undiagram.detection.geometry import Array
from undiagram.detection.lines import read_lines
from undiagram.detection.maps import Maps
from undiagram.detection.ocr import Ocr, typical_height
from undiagram.detection.runtime import SHIPPED_WEIGHTS, Model, Scorers
from undiagram.relations.proposal import propose
from undiagram.result import Diagram
from undiagram.selection.assembly import Assembly
from undiagram.selection.greedy import select_greedily
from undiagram.sources.images import Picture


class Parser:
    def __init__(self, weights: Path) -> None:
        self._ocr = Ocr()
        self._detector = Model(weights / "detector.onnx")
        self._scorers = Scorers(weights / "scorers")

    def detect(self, picture: Picture) -> tuple[Frame, Detection]:
        pixels = on_light_paper(picture.pixels)
        quads = self._ocr.find(pixels)
        frame = Frame.around(pixels, typical_height(quads))
        maps = Maps.detect(self._detector, frame.pixels)

        def read_at_full_size(quad: Array) -> Line:
            line = self._ocr.read(pixels, frame.to_picture(quad))
            return replace(line, quad=frame.from_picture(line.quad))

        lines = read_lines(maps, list(map(frame.from_picture, quads)), read_at_full_size)
        return frame, find_constituents(maps, lines, self._scorers)

    def parse(self, picture: Picture) -> Diagram:
        frame, detection = self.detect(picture)
        parts = Assembly(picture, frame, detection, select_greedily(propose(detection, self._scorers)))
        diagram = Diagram(canvas=parts.canvas, constituents=parts.constituents, relationships=parts.relationships)
        return diagram._shown_on(picture.pixels)


@cache
def shipped_parser() -> Parser:
    return Parser(SHIPPED_WEIGHTS)
