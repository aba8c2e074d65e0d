"""What the marker network takes and gives, for training and inference alike."""

from typing import get_args

import cv2
import numpy as np

from undiagram import geometry
from undiagram.diagram.relationships import Marker
from undiagram.geometry import Array, Box

MARKERS: tuple[Marker, ...] = get_args(Marker)
CLASSES = (*MARKERS, "no_line")  # one of these holds
OUTPUTS = (*CLASSES, "ring")
ROWS, COLUMNS = 32, 48  # pixels of a frame
DIRECTION_REACH = 18  # from how far back a line's direction is taken
_PAST_THE_TIP = 4
_FAINTEST = 40  # of 255; less is noise, and is not raised to full ink

_GRID = np.stack(np.meshgrid(np.arange(COLUMNS) + 0.5 + _PAST_THE_TIP - COLUMNS, np.arange(ROWS) + 0.5 - ROWS / 2), -1)


def patch_at(pixels: Array, tip: Array, outward: Array, box: Box) -> Array:
    """The ink where a line meets a box, as bytes, turned so that the line runs to the right. The box is left blank."""
    places = (tip + _GRID @ np.stack([outward, geometry.perpendicular(outward)])).astype(np.float32)
    cut = cv2.remap(pixels, places - 0.5, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE).reshape(ROWS, COLUMNS, -1)
    is_outside = geometry.box_distances(places, box) > 0
    if not is_outside.any():
        return np.zeros((ROWS, COLUMNS), np.uint8)
    ink = np.abs(cut.astype(np.float32) - np.median(cut[is_outside], axis=0)).max(-1) * is_outside
    full = max(ink[ROWS // 4 : -ROWS // 4, : -_PAST_THE_TIP - 2].max(), _FAINTEST)
    patch: Array = np.minimum(ink * (255 / full), 255).astype(np.uint8)
    return patch
