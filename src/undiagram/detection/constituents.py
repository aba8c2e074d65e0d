"""The order in which constituents are found, each kind with the help of those before it."""

from collections.abc import Callable, Iterable

import numpy as np

from undiagram.detection import channels
from undiagram.detection.arrows import find_arrows, heads_of
from undiagram.detection.blobs import described_boxes, find_blobs
from undiagram.detection.blocks import find_blocks
from undiagram.detection.found import Detection, FoundBlob, Line
from undiagram.detection.leaders import find_leaders
from undiagram.detection.maps import Maps
from undiagram.detection.routes import find_routes
from undiagram.detection.runtime import Judge

Refiner = Callable[[list[FoundBlob], list[Line]], tuple[list[FoundBlob], list[Line]]]


def find_constituents(maps: Maps, readings: Iterable[Line], judge: Judge, refine: Refiner | None = None) -> Detection:
    """``refine`` corrects the blobs and the lines from the full-size picture, where there is one."""
    # What needs no text comes first, while other threads are still reading.
    routes, (boxes, features) = find_routes(maps), described_boxes(maps)
    lines = list(readings)
    blobs = find_blobs(maps, boxes, features, lines, judge)
    if refine:
        blobs, lines = refine(blobs, lines)
    texts = find_blocks(maps, lines, blobs, judge)
    arrows = find_arrows(maps, routes, blobs, texts, judge)
    arrows += find_leaders(maps, blobs, texts, arrows, judge)
    ground = np.round(maps.values[: channels.SHAFT + 1] * 255).astype(np.uint8)
    return Detection((maps.pixels.shape[1], maps.pixels.shape[0]), ground, blobs, texts, arrows, heads_of(arrows))
