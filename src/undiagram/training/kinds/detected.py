"""Summaries of what the detector and the parser really make of a picture. Only its OCR is simulated."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from undiagram.detection.detector import drawing_of, predict_maps, quickest_network
from undiagram.detection.frame import on_light_background
from undiagram.detection.straight_lines import find_straight_lines
from undiagram.diagram.constituents import Canvas
from undiagram.diagram.kind import Kind
from undiagram.geometry import Array
from undiagram.kinds.classifier.drawings import rules_of, summary_of
from undiagram.kinds.classifier.summary import Summary
from undiagram.kinds.evidence import Evidence
from undiagram.kinds.schema.markers import MarkerModel
from undiagram.kinds.tree.roots import is_a_tree
from undiagram.linking.linker import link
from undiagram.relations.proposal import propose
from undiagram.runtime.models import Model, Models
from undiagram.selection.graph_builder import GraphBuilder
from undiagram.selection.selectors import select
from undiagram.training.generator import block_diagrams, drawings, graphs, hierarchies, labelled, no_diagrams
from undiagram.training.generator.assets import Assets
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.generator.rendering import Layout, generate
from undiagram.training.generator.scene import Scene
from undiagram.training.ground_truth.parts import GroundTruth
from undiagram.training.kinds.truths import Example, line_height
from undiagram.training.rendered.loading import rendered_picture
from undiagram.training.rendered.sample import Sample
from undiagram.training.scorers.matcher import simulated_lines
from undiagram.weight_folders import PARSER, SCORERS, Weights

_MOST_PIXELS = 800_000  # a larger picture costs more than it teaches
_NO_DIAGRAMS: dict[Layout, float] = {
    no_diagrams.photo: 4, no_diagrams.logo: 1.5, no_diagrams.listing: 2.5, no_diagrams.matrix: 2.5,
    no_diagrams.plots: 4, no_diagrams.dialog: 3, drawings.document: 1.5,
}  # fmt: skip
_DIAGRAMS: dict[Layout, float] = {
    labelled.labelled_drawing: 8, drawings.gallery: 1.5, drawings.stages: 1, graphs.web: 2, graphs.cycle: 2.5,
    graphs.grid: 2, hierarchies.hierarchy: 4, block_diagrams.block_diagram: 2,
}  # fmt: skip

_assets = cache(Assets)


@cache
def _loaded(weights: Weights) -> tuple[Model, Models, Models, MarkerModel]:
    scorers, parser = (Models(*weights.folders(part)) for part in (SCORERS, PARSER))
    return quickest_network(weights), scorers, parser, MarkerModel(weights.markers)


def _detected(pixels: Array, truth: GroundTruth, weights: Weights, rng: RandomGenerator) -> Summary:
    detector, scorers, parser, markers = _loaded(weights)
    drawing = drawing_of(predict_maps(detector, pixels), simulated_lines(truth, rng), scorers)
    found, chosen = select(propose(link(drawing, scorers), parser), "greedy", parser)
    evidence = Evidence(
        drawing, found, chosen, partial(GraphBuilder, Canvas(width=drawing.size[0], height=drawing.size[1]))
    )
    lines = find_straight_lines(pixels, [line.box for text in drawing.texts for line in text.lines])
    return replace(summary_of(evidence, markers), rules=rules_of(lines))


def is_small(sample: Sample) -> bool:
    """At the scale at which the detector sees it."""
    return sample.size[0] * sample.size[1] * (15 / line_height(sample)) ** 2 < _MOST_PIXELS


def rendered(weights: Weights, path: Path, kind: Kind) -> Example:
    pixels, truth = rendered_picture(path, rng := RandomGenerator(path.name))
    return _detected(pixels, truth, weights, rng), kind


def _kind_of(scene: Scene) -> Kind | None:
    links = [(a.source, a.target, any(a.heads)) for a in scene.arrows if a.source and a.target and not a.leader]
    if links:
        return "tree" if is_a_tree(links) else "flow"
    return "labelled" if sum(text.role in ("pointer", "region", "caption") for text in scene.texts) > 2 else None


def generated(weights: Weights, pack: Path, seed: str) -> Example | None:
    rng = RandomGenerator(f"{seed} kind")
    layout = rng.weighted(_NO_DIAGRAMS | _DIAGRAMS)
    rendering = generate(_assets(pack), seed, layout=layout)
    kind = "none" if layout in _NO_DIAGRAMS else _kind_of(rendering.scene)
    if not kind or rendering.pixels[..., 0].size > _MOST_PIXELS:
        return None
    return _detected(on_light_background(rendering.pixels), rendering.scene, weights, rng), kind
