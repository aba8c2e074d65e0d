"""Tells a dashed line from a solid one."""

import cv2
import numpy as np

from undiagram import geometry
from undiagram.geometry import Array
from undiagram.kinds.contrast import at
from undiagram.kinds.schema.ink import Ink

_MARKER_LENGTH, _LONGEST_SAMPLE = 14, 2000  # pixels of a frame
_ACROSS = np.arange(-4, 5)[:, None, None]


def is_dashed(path: Array, ink: Ink) -> bool:
    """Small gaps blur, so it counts the dips in the ink, however shallow."""
    margin = min(_MARKER_LENGTH, geometry.length(path) / 4)
    points = geometry.resampled(geometry.trimmed(path, margin, margin), 1)[:_LONGEST_SAMPLE]
    places = (points + geometry.normals(points) * _ACROSS - 0.5).astype(np.float32)
    sections = cv2.remap(ink.contrast, places, None, cv2.INTER_LINEAR).astype(np.float32)
    inking = (sections[:-2] + sections[1:-1] + sections[2:]).max(0, keepdims=True)
    filled = cv2.morphologyEx(inking, cv2.MORPH_CLOSE, np.ones((1, 15), np.uint8))[0]
    is_clear = ~at(ink.is_text, points)
    is_clear |= is_clear.sum() < 20
    is_gap = inking[0] < 0.66 * np.minimum(filled, np.quantile(inking[0, is_clear], 0.8))
    return bool((np.diff(is_gap.astype(int), prepend=0) > 0)[is_clear].sum() >= max(2, is_clear.sum() / 32))
