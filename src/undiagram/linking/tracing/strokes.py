"""Where a route may run. The detector often takes the middle of a long connector for a container's side."""

import cv2
import numpy as np

from undiagram.drawing import channels
from undiagram.drawing.maps import Maps
from undiagram.geometry import Array

_STROKE_WEIGHT = 0.7  # so that a route keeps to the shafts where it can
_MOST_GAIN = 3  # elsewhere; with every container in the graph, the search takes twice as long
_LEAST_SHAFT_CELLS = 5


def _runs_with_a_shaft(maps: Maps, orientation: int) -> Array:
    """The cells of the straight strokes that are clearly a shaft somewhere along their length."""
    on_run = (maps.strokes > 0.15) & (maps.values[channels.ORIENTATIONS.start + orientation] > 0.3)
    count, runs = cv2.connectedComponents(on_run.view(np.uint8))
    clear_cells = np.bincount(runs[on_run & (maps.values[channels.SHAFT] > 0.5)], minlength=count)
    has_shaft: Array = (clear_cells >= _LEAST_SHAFT_CELLS)[runs]
    return has_shaft


def connector_strokes(maps: Maps) -> Array:
    """The shafts, and the rest of each horizontal or vertical stroke that one is part of."""
    shaft, strokes = maps.values[channels.SHAFT], _STROKE_WEIGHT * maps.strokes
    is_on_run = _runs_with_a_shaft(maps, 0) | _runs_with_a_shaft(maps, channels.ORIENTATION_COUNT // 2)
    lines: Array = np.maximum(shaft, np.where(is_on_run, strokes, np.minimum(strokes, _MOST_GAIN * shaft)))
    return lines
