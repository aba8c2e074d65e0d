"""Fits the box of a table to the pixels."""

import numpy as np

from undiagram.geometry import Array, Box

# In pixels of a frame.
_OUTSIDE = 8  # past a border and most of its shadow
_LEAST_GAIN = 8  # less is a shadow
_WIDEST_BREAK = 3
_FIRST_LOOK = 64
_DEEPEST, _OUTWARD = 16, (4, 12)  # that a side moves in, and out
_FILL, _BORDER = 3, 20  # of 255


def _differences(first: Array, second: Array) -> Array:
    largest: Array = np.abs(first - second).max(-1)
    return largest


def _rows_of_a_table(rows: Array, left: int, right: int) -> tuple[Array, Array]:
    """Which rows are filled from side to side, and which have both borders."""
    last = rows.shape[1] - 1
    beside = [rows[:, np.clip(x, 0, last)].astype(np.float32) for x in (left - _OUTSIDE, right + _OUTSIDE)]
    across = rows[:, np.linspace(left + 4, right - 4, 15).astype(int).clip(0, last)].astype(np.float32)
    differs = np.minimum(*(_differences(across, colour[:, None]) for colour in beside)) >= _FILL
    borders = [
        _differences(rows[:, np.arange(x - 3, x + 4).clip(0, last)], colour[:, None]).max(1) > _BORDER
        for x, colour in zip((left, right), beside, strict=True)
    ]
    return differs.mean(1) > 0.85, borders[0] & borders[1]


def _gain(rows: Array, left: int, right: int) -> int:
    """How many of the rows, from the first, continue the table. The last must close it."""
    look = _FIRST_LOOK
    while True:
        is_filled, has_borders = _rows_of_a_table(rows[:look], left, right)
        places = np.append(0, np.flatnonzero(is_filled | has_borders) + 1)
        # A line that meets a side hides it for a few rows, and rounded corners leave it before the last.
        widest = np.where(is_filled[places[1:] - 1], 3 * _WIDEST_BREAK, _WIDEST_BREAK + 1)
        widest[:1] = _WIDEST_BREAK + 1
        stop = places[np.argmax(np.append(np.diff(places) > widest, True))]
        if stop < look - 3 * _WIDEST_BREAK:
            break
        look *= 4
    closing = np.flatnonzero(is_filled[:stop])
    return int(closing[-1]) if len(closing) and closing[-1] >= _LEAST_GAIN else 0


def full_height(pixels: Array, box: Box) -> Box:
    """Often only some of its compartments were found."""
    left, top, right, bottom = (max(0, round(side)) for side in box)
    return box[0], box[1] - _gain(pixels[:top][::-1], left, right), box[2], box[3] + _gain(pixels[bottom:], left, right)


def _edge(strips: Array, across: Array, along: Array) -> float | None:
    """The middle of the first of these strips that has a clear edge along most of its length."""
    across = across.clip(0, len(strips) - 1)
    band = strips[across[:, None], along.clip(0, strips.shape[1] - 1)].astype(np.float32)
    edges = np.quantile(_differences(band[2:], band[:-2]), 0.25, axis=1)
    return (
        float(across[1 + np.argmax(edges > max(0.4 * edges.max(), _BORDER))] + 0.5) if edges.max() > _BORDER else None
    )


def snapped(pixels: Array, box: Box) -> Box:
    """Each side moves to the outermost clear edge near it, since a found box may take in a marker or a shadow."""
    sides = list(box)
    for side, inward in enumerate((1, 1, -1, -1)):
        axis, strips = side % 2, pixels if side % 2 else pixels.swapaxes(0, 1)
        start, stop = box[1 - axis], box[3 - axis]
        along = np.linspace(0.85 * start + 0.15 * stop, 0.15 * start + 0.85 * stop, 24).astype(int)
        depth = min(_DEEPEST, round(0.35 * (box[axis + 2] - box[axis])))
        # Further out there may be a neighbour, so that is looked at last.
        looks = (_edge(strips, round(box[side]) + inward * np.arange(-out, depth + 2), along) for out in _OUTWARD)
        if (edge := next(filter(None, looks), None)) and abs(edge + inward - box[side]) > 2:
            sides[side] = edge + inward
    return sides[0], sides[1], sides[2], sides[3]
