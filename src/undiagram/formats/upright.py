"""A slanted or turned photo as it was read, for the formats that draw the diagram anew."""

import io

import numpy as np
from PIL import Image

from undiagram.diagram.constituents import Canvas
from undiagram.picture import PREVIEW_SIDE, preview


def straightened_preview(jpeg: bytes, before: Canvas, after: Canvas) -> bytes:
    image = Image.open(io.BytesIO(jpeg)).convert("RGB")
    scale = min(1, PREVIEW_SIDE / max(after.width, after.height))
    to_photo = np.linalg.inv(np.reshape(before.straightening or np.eye(3), (3, 3)))
    matrix = np.diag([image.width / before.width, image.height / before.height, 1]) @ to_photo @ np.diag([1, 1, scale])
    size = max(1, round(after.width * scale)), max(1, round(after.height * scale))
    terms = (matrix / matrix[2, 2]).ravel()[:8].tolist()
    upright = image.transform(size, Image.Transform.PERSPECTIVE, terms, Image.Resampling.BICUBIC, fillcolor=after.color)
    return preview(np.asarray(upright))
