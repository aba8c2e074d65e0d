"""Puts a transparent image on a ground that its ink shows against."""

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

_LIGHT_INK, _DARK_INK = 200, 80


def _has_light_ink(rgba: NDArray[np.uint8]) -> bool:
    """Only thin marks count as ink: lines and letters, and not the fills of shapes.

    Pale hatching is thin too, so a picture with many dark strokes on nothing is never taken for a light one.
    """
    marked = (rgba[..., 3] > 64).view(np.uint8)
    extent = max(cv2.boundingRect(marked)[2:])  # of the drawing, which may be small on its page
    side = max(5, extent // 150) | 1
    thin = cv2.morphologyEx(marked, cv2.MORPH_TOPHAT, np.ones((side, side), np.uint8)) > 0
    lightness = cv2.cvtColor(rgba, cv2.COLOR_RGBA2GRAY)[thin]
    has_dark_strokes = (lightness < _DARK_INK).sum() > extent / 2
    return bool(len(lightness) > side**2 and not has_dark_strokes and (lightness > _LIGHT_INK).mean() > 0.6)


def flattened(rgba: NDArray[np.uint8]) -> NDArray[np.uint8]:
    if rgba[..., 3].min() == 255:
        return np.asarray(cv2.cvtColor(rgba, cv2.COLOR_RGBA2RGB), np.uint8)
    image = Image.fromarray(rgba)
    ground = Image.new("RGB", image.size, "black" if _has_light_ink(rgba) else "white")
    ground.paste(image, mask=image)
    return np.asarray(ground)
