"""A picture to its parse graph, step by step."""

from dataclasses import replace
from functools import lru_cache, partial

from undiagram.checking.traced import checked
from undiagram.detection.detector import Detector
from undiagram.detection.frame import Frame
from undiagram.detection.writing.unknown_script import with_unknown_script_told
from undiagram.diagram.kind import Kind
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.drawing.drawing import Drawing
from undiagram.kinds import dispatch
from undiagram.kinds.evidence import Evidence, Pixels
from undiagram.kinds.schema.markers import MarkerModel
from undiagram.linking.constituents import Constituents
from undiagram.linking.linker import link
from undiagram.linking.tracing.routes import find_routes
from undiagram.picture import Picture
from undiagram.relations.proposal import propose
from undiagram.runtime.models import Models
from undiagram.selection import DEFAULT_SELECTOR, SelectorName
from undiagram.selection.assembly import Assembly
from undiagram.selection.selectors import select
from undiagram.weight_folders import PARSER, SCORERS, WARNINGS, Weights


class Parser:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self.constituent_scorer = Models(*weights.folders(SCORERS))
        self.detector = Detector(weights, self.constituent_scorer)
        self.scorer = Models(*weights.folders(PARSER))
        self.markers = MarkerModel(weights.markers)
        self._doubts = Models(*weights.folders(WARNINGS))

    def _detect(self, picture: Picture) -> tuple[Pixels, Drawing, Constituents]:
        with self.detector.start(picture) as detection:
            routes = find_routes(detection.maps)
            drawing = detection.finish()
        pixels = Pixels(picture, detection.frame, detection.recognise, self.markers)
        return pixels, drawing, link(drawing, self.constituent_scorer, routes)

    def detect(self, picture: Picture) -> tuple[Frame, Constituents]:
        pixels, _, constituents = self._detect(picture)
        return pixels.frame, constituents

    def evidence(self, picture: Picture, selector: SelectorName = DEFAULT_SELECTOR) -> Evidence:
        pixels, drawing, constituents = self._detect(picture)
        found, chosen = select(proposal := propose(constituents, self.scorer), selector, self.scorer)
        return Evidence(drawing, found, chosen, partial(Assembly, picture, pixels.frame), pixels, proposal)

    def parse(
        self, picture: Picture, selector: SelectorName = DEFAULT_SELECTOR, kind: Kind | None = None
    ) -> ParseGraph:
        view = self.detector.straight_view(picture)
        evidence = self.evidence(view, selector)
        graph = dispatch.read(evidence, kind, self._weights)
        if evidence.pixels and not self._weights.language:
            texts, to_picture = evidence.drawing.texts, evidence.pixels.frame.to_picture
            lines = [replace(line, quad=to_picture(line.quad)) for text in texts for line in text.lines]
            graph = with_unknown_script_told(graph, view, lines)
        return view.restored(checked(graph, evidence, self._doubts))


@lru_cache(maxsize=2)
def _parser(weights: Weights, _times: tuple[int, ...]) -> Parser:
    return Parser(weights)


def loaded_parser(weights: Weights) -> Parser:
    """The models load once, and again only if a folder's files have changed."""
    return _parser(weights, tuple(path.stat().st_mtime_ns for path in weights.files))
