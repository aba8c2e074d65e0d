"""The true kind and the flawless summary of a rendered diagram."""

import numpy as np

from undiagram import geometry
from undiagram.diagram.kind import Kind
from undiagram.drawing.drawing import Drawing
from undiagram.drawing.parts import Stroke
from undiagram.drawing.straight import stated_straight_lines
from undiagram.kinds.classifier.drawings import rules_of
from undiagram.kinds.classifier.summary import TELLING, Link, Summary, Thing, Words
from undiagram.kinds.tree.roots import is_a_tree
from undiagram.training.ground_truth.parts import KINDS_OF_ROLES
from undiagram.training.rendered.sample import Sample

Example = tuple[Summary, Kind]


def kind_of(sample: Sample) -> Kind | None:
    """A source's flowchart may be a tree. One that states no kind is a flowchart, unless it has signs of another."""
    if sample.kind not in (None, "flow"):
        return sample.kind
    marks = {marker for stroke in sample.strokes for marker in stroke.markers}
    roles = {text.role for text in sample.texts} | {stroke.role for stroke in sample.strokes}
    has_signs = marks & {"triangle", "diamond", "filled-diamond", "one", "many"} or roles & {"row", "lifeline"}
    if not sample.kind and (has_signs or len(sample.links) < 2):
        return None
    links = [(k.source, k.target, sample.strokes[k.stroke].markers != ("none", "none")) for k in sample.links]
    labelled = sum(text.role == "descriptor" for text in sample.texts)
    is_plain = 3 * labelled < len(links) and not any(shape.kind == "container" for shape in sample.shapes)
    return "tree" if is_plain and is_a_tree(links) else "flow"


def line_height(sample: Sample) -> float:
    return float(np.median([geometry.quad_size(np.array(q))[1] for t in sample.texts for q in t.quads] or [15])) or 15


def summary_of_sample(sample: Sample) -> Summary:
    em, things = line_height(sample), []
    named = {text.shape for text in sample.texts if text.role in ("inside", "row")}
    for number, shape in enumerate(sample.shapes):
        box = geometry.bounds(np.array(shape.outline))
        is_symbol = shape.form in ("ellipse", "diamond") and number not in named and max(geometry.size(box)) < 6 * em
        symbol = "dot" if sample.kind == "state" and shape.form == "ellipse" else shape.form
        form = {"shape": shape.form, "badge": "picture"}.get(shape.kind, shape.kind)
        things.append(Thing(box, form, symbol if is_symbol else ""))
    words = [
        Words(geometry.bounds(np.array(quad)), line, KINDS_OF_ROLES.get(text.role.replace("row", "inside"), ""))
        for text in sample.texts
        for line, quad in zip(text.lines, text.quads, strict=True)
    ]
    labelled = {text.stroke for text in sample.texts}
    links = [
        Link(
            link.source, link.target, sum(marker in ("arrow", "triangle") for marker in line.markers), line.dashed,
            link.stroke in labelled, marker=max(TELLING.get(marker, "") for marker in line.markers),
        )
        for link in sample.links
        if (line := sample.strokes[link.stroke])
    ]  # fmt: skip
    strokes = [Stroke(path=np.array(line.path), dashed=line.dashed) for line in sample.strokes if len(line.path) > 1]
    lines = stated_straight_lines(Drawing(size=sample.size, blobs=[], texts=[], strokes=strokes), 1.2 * em)
    return Summary(em, words, things, links, list(dict.fromkeys(rules_of(lines))))
