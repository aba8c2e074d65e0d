"""The order in which constituents are found, each kind with the help of those before it."""

from collections.abc import Callable

import numpy as np

from undiagram.detection import channels
from undiagram.detection.arrows import find_arrows, heads_of
from undiagram.detection.blobs import find_blobs
from undiagram.detection.blocks import find_blocks
from undiagram.detection.found import Detection, FoundBlob, Line
from undiagram.detection.leaders import find_leaders
from undiagram.detection.maps import Maps
from undiagram.detection.runtime import Judge

Refiner = Callable[[list[FoundBlob], list[Line]], tuple[list[FoundBlob], list[Line]]]


def find_constituents(maps: Maps, lines: list[Line], judge: Judge, refine: Refiner | None = None) -> Detection:
    """``refine`` corrects the blobs and the lines from the full-size picture, where there is one."""
    blobs = find_blobs(maps, lines, judge)
    if refine:
        blobs, lines = refine(blobs, lines)
    texts = find_blocks(maps, lines, blobs, judge)
    arrows = find_arrows(maps, blobs, texts, judge)
    arrows += find_leaders(maps, blobs, texts, arrows, judge)
    ground = np.round(maps.values[: channels.SHAFT + 1] * 255).astype(np.uint8)
    return Detection((maps.pixels.shape[1], maps.pixels.shape[0]), ground, blobs, texts, arrows, heads_of(arrows))
