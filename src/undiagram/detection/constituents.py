"""The order in which constituents are found, each kind with the help of those before it."""

from undiagram.detection.arrows import find_arrows
from undiagram.detection.blobs import find_blobs
from undiagram.detection.blocks import find_blocks
from undiagram.detection.found import Detection, Line
from undiagram.detection.maps import Maps
from undiagram.detection.runtime import Judge


def find_constituents(maps: Maps, lines: list[Line], judge: Judge) -> Detection:
    blobs = find_blobs(maps, lines, judge)
    texts = find_blocks(maps, lines, blobs, judge)
    return Detection(maps, blobs, texts, find_arrows(maps, blobs, texts, judge))
