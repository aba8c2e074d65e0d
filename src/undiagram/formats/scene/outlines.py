"""Clean outlines for the shapes that an editor may lack. Traced ones are rough."""

import math

import shapely

from undiagram.diagram.constituents import Blob
from undiagram.diagram.fields import Box, Point

WAVE = 0.2  # of a document's height
_STEPS = [step / 16 for step in range(17)]


def size_of(box: Box) -> tuple[float, float]:
    """At least a pixel each way: an editor drops a shape without a size."""
    return max(1, box[2] - box[0]), max(1, box[3] - box[1])


def slant(blob: Blob) -> float:
    """The share of its width that a slanted side of a hexagon or parallelogram takes, from the area it cuts off."""
    cut_off = 1 - shapely.Polygon(blob.polygon).area / math.prod(size_of(blob.box))
    return round(float(min(max(cut_off, 0.08), 0.4)), 2)


def leans_left(blob: Blob) -> bool:
    outline = shapely.Polygon(blob.polygon)
    left, right = (outline.distance(shapely.Point(x, blob.box[1])) for x in blob.box[::2])
    return bool(left < right)


def strokes(blob: Blob) -> list[list[Point]]:
    """The outline, then any line across it, in shares of the box."""
    (width, height), side = size_of(blob.box), slant(blob)
    match blob.shape:
        case "hexagon":
            outline = [(side, 0), (1 - side, 0), (1, 0.5), (1 - side, 1), (side, 1), (0, 0.5)]
        case "parallelogram":
            outline = [(side, 0), (1, 0), (1 - side, 1), (0, 1)]
            outline = [(1 - x, y) for x, y in outline] if leans_left(blob) else outline
        case "document":
            outline = [(1, 0), (0, 0), *((x, 1 - WAVE / 2 * (1 - math.sin(math.tau * x))) for x in _STEPS)]
        case "cylinder":
            rise = min(1, width / height) / 6
            arc = [((1 - math.cos(math.pi * step)) / 2, rise * math.sin(math.pi * step)) for step in _STEPS]
            outline = [(x, rise - dip) for x, dip in arc] + [(x, 1 - rise + dip) for x, dip in reversed(arc)]
            return [[*outline, outline[0]], [(x, rise + dip) for x, dip in arc]]
        case _:
            outline = [((x - blob.box[0]) / width, (y - blob.box[1]) / height) for x, y in blob.polygon]
    return [[*outline, outline[0]]]
