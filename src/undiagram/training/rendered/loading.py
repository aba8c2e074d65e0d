"""A sample as the trainers take it."""

from pathlib import Path

import numpy as np
import shapely

from undiagram import geometry
from undiagram.detection.frame import Frame, on_light_background
from undiagram.geometry import Array
from undiagram.sources.images import read_picture
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.generator.rendering import degraded
from undiagram.training.ground_truth.parts import GroundTruth, Thing, TrueArrow, TrueBlob, TrueText
from undiagram.training.rendered.folder import read_sample
from undiagram.training.rendered.sample import Sample

_HEADS = ("arrow", "triangle")  # the detector knows no other marker
_TOUCH = 10  # pixels
_TEXT_ROLES = {"row": "inside", "note": "inside"}


def _touched(things: list[Thing], point: Array) -> Thing | None:
    """The smallest thing whose border is at a point."""
    near = (t for t in things if (t.blob or t.text) and abs(geometry.box_distances(point, t.box)) < _TOUCH)
    return min(near, key=lambda thing: geometry.area(thing.box), default=None)


def as_ground_truth(sample: Sample) -> GroundTruth:
    blobs = {
        number: TrueBlob(shape.kind, shape.form, np.array(shape.outline))
        for number, shape in enumerate(sample.shapes)
        if shape.kind not in ("text", "badge")
    }
    arrows = {
        number: TrueArrow(
            np.array(line.path), (line.markers[0] in _HEADS, line.markers[1] in _HEADS), None, None, line.width,
            line.marker_size, line.dashed, line.role == "leader",
        )
        for number, line in enumerate(sample.strokes)
        if line.role in ("connector", "leader")
    }  # fmt: skip
    texts = [
        TrueText(
            text.lines, np.array(text.quads), _TEXT_ROLES.get(text.role, text.role),
            blobs.get(text.shape) if text.shape is not None else arrows.get(-1 if text.stroke is None else text.stroke),
        )
        for text in sample.texts
    ]  # fmt: skip
    names = {stored.shape: text for stored, text in reversed(list(zip(sample.texts, texts, strict=True)))}
    boxes = (geometry.bounds(np.array(shape.outline)) for shape in sample.shapes)
    things = [Thing(blobs.get(number), names.get(number), shapely.box(*box), box) for number, box in enumerate(boxes)]
    for arrow in arrows.values():  # a connector that is not glued still reads as a link
        arrow.source, arrow.target = (_touched(things, point) for point in arrow.path[[0, -1]])
    for link in sample.links if sample.kind != "sequence" else ():  # a message ends far from its participant
        if link.stroke in arrows:
            arrow = arrows[link.stroke]
            arrow.source, arrow.target = things[link.source], things[link.target]
    return GroundTruth(blobs=list(blobs.values()), texts=texts, arrows=list(arrows.values()))


def rendered_picture(path: Path, rng: RandomGenerator) -> tuple[Array, GroundTruth]:
    """Worn, and at about the scale at which the detector would see it."""
    truth = as_ground_truth(read_sample(path))
    pixels = on_light_background(read_picture(path.with_suffix(".png")).pixels)
    heights = [geometry.quad_size(quad)[1] for text in truth.texts for quad in text.quads]
    frame = Frame.around(pixels, float(np.median(heights)) * rng.scale(0.9, 1.6) if heights else None)
    truth.move(np.diag(frame.scale), -frame.from_picture(np.zeros(2)), float(frame.scale.mean()))
    return degraded(rng, frame.pixels), truth
