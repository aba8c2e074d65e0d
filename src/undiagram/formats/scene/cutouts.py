"""The pictures in a diagram, cut out of its preview."""

import base64
import io
import math

import cv2
import numpy as np
from PIL import Image

from undiagram.diagram.canvas import coverage
from undiagram.diagram.constituents import Arrow, ArrowHead, Blob, Text
from undiagram.diagram.fields import Box
from undiagram.diagram.parse_graph import ParseGraph

_MARGIN = 9  # traced outlines cut corners


class Cutouts:
    def __init__(self, graph: ParseGraph, jpeg: bytes) -> None:
        preview = Image.open(io.BytesIO(jpeg)).convert("RGB")
        self._scale = preview.width / graph.canvas.width
        redrawn = [c for c in graph.constituents if isinstance(c, Text | Arrow | ArrowHead)]
        self._redrawn = coverage(graph.canvas, redrawn, self._scale)
        self._pixels = np.array(preview.resize(self._redrawn.shape[::-1]))

    def _window(self, box: Box) -> tuple[slice, slice]:
        def span(low: float, high: float, limit: int) -> slice:
            start = min(max(0, round(low * self._scale)), limit - 1)
            return slice(start, max(start + 1, math.ceil(high * self._scale)))

        return span(box[1], box[3], self._pixels.shape[0]), span(box[0], box[2], self._pixels.shape[1])

    def colour_in(self, box: Box) -> str:
        return "#" + np.median(self._pixels[self._window(box)], axis=(0, 1)).astype(np.uint8).tobytes().hex()

    def png(self, blob: Blob) -> str:
        """In base64. Texts and lines are painted out, or they would show twice."""
        window = self._window(blob.box)
        pixels = cv2.inpaint(self._pixels[window], self._redrawn[window], 3, cv2.INPAINT_NS)
        inside = np.zeros(pixels.shape[:2], np.uint8)
        outline = np.array(blob.polygon) * self._scale - (window[1].start, window[0].start)
        cv2.fillPoly(inside, [outline.round().astype(np.int32)], (255,))
        alpha = cv2.dilate(inside, np.ones((_MARGIN, _MARGIN), np.uint8))
        png = io.BytesIO()
        Image.fromarray(np.dstack([pixels, alpha])).save(png, "PNG")
        return base64.b64encode(png.getvalue()).decode()
