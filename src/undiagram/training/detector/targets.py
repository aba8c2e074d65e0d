"""A picture's truth as the maps that the detector should predict."""

import cv2
import numpy as np

from undiagram import geometry
from undiagram.drawing import channels
from undiagram.drawing.channels import STRIDE
from undiagram.geometry import Array
from undiagram.training.generator.arrows import head_outline
from undiagram.training.ground_truth.parts import GroundTruth, TrueArrow, TrueBlob, TrueText

# After the detector's channels come the weights that say where each group of them is defined.
SHAFT_WEIGHT, END_WEIGHT, BOX_WEIGHT, SHAPE_WEIGHT, ROLE_WEIGHT = range(channels.COUNT, channels.COUNT + 5)

_RIDGE_SIGMA = 0.7  # cells
_PEAK_SIGMA = 0.9
_BIN_ANGLES = np.arange(channels.ORIENTATION_COUNT) * np.pi / channels.ORIENTATION_COUNT


def role_index(role: str) -> int:
    name = "caption" if role == "region" else role if role in channels.ROLE_NAMES else "other"
    return channels.ROLE_NAMES.index(name)


def _fixed(points: Array) -> Array:
    """Pixel coordinates in the form that OpenCV draws with ``shift=2``."""
    fixed: Array = np.round((points - 0.5) * 4).astype(np.int32)
    return fixed


def _shrunk(quad: Array) -> Array:
    """The core of a run of text, which leaves a gap between neighbours."""
    along, down = geometry.unit(quad[1] - quad[0]), geometry.unit(quad[3] - quad[0])
    inset = min(3.0, 0.2 * float(np.linalg.norm(quad[3] - quad[0])))
    core: Array = quad + np.array([down, down, -down, -down]) * inset + np.array([along, -along, -along, along]) * 0.5
    return core


class _Painter:
    def __init__(self, height: int, width: int) -> None:
        self._rows, self._columns = height // STRIDE, width // STRIDE
        self.maps = np.zeros((self._rows, self._columns, ROLE_WEIGHT + 1), np.float32)
        covers = (channels.SHAPE, channels.PICTURE, channels.ARROW_INK, channels.TEXT_LINE, channels.TEXT_BLOCK)
        self._covers = {channel: np.zeros((height, width), np.uint8) for channel in covers}
        self._view = (-8.0, -8.0, width + 8.0, height + 8.0)

    def is_visible(self, box: geometry.Box) -> bool:
        return geometry.shared_area(geometry.grown(box, 2), self._view) > 0

    def finish(self) -> Array:
        for channel, cover in self._covers.items():
            self.maps[..., channel] = cv2.resize(cover, (self._columns, self._rows), interpolation=cv2.INTER_AREA) / 255
        self.maps[..., SHAFT_WEIGHT] = self.maps[..., channels.SHAFT] * (self.maps[..., channels.SHAFT] > 0.15)
        return self.maps

    def _cover(self, channel: int, outline: Array) -> None:
        cv2.fillPoly(self._covers[channel], [_fixed(outline)], 255, shift=2)

    def _cells_in(self, outline: Array) -> tuple[Array, Array]:
        mask = np.zeros((self._rows, self._columns), np.uint8)
        cv2.fillPoly(mask, [_fixed(outline / STRIDE)], 1, shift=2)
        rows, columns = np.nonzero(mask)
        return rows, columns

    def _near(self, points: Array) -> tuple[Array, Array, Array, Array]:
        """Rows and columns of the cells around some points, their closeness, and which point each is near."""
        exact = points / STRIDE - 0.5
        cells = np.round(exact).astype(int)[:, None] + geometry.AROUND
        closeness = np.exp(-((cells - exact[:, None]) ** 2).sum(-1) / (2 * _RIDGE_SIGMA**2))
        valid = (cells >= 0).all(-1) & (cells < (self._columns, self._rows)).all(-1)
        order = np.argsort(closeness[valid])  # so that, on assignment, the closest point wins
        return cells[valid][order, 1], cells[valid][order, 0], closeness[valid][order], np.nonzero(valid)[0][order]

    def _raise_to(self, rows: Array, columns: Array, channel: int | slice, values: Array) -> None:
        self.maps[rows, columns, channel] = np.maximum(self.maps[rows, columns, channel], values)

    def _orient(self, rows: Array, columns: Array, tangents: Array, index: Array) -> None:
        """A cell at a corner gets the orientations of both arms, so that a route can turn there."""
        apart = np.sin(np.arctan2(tangents[:, 1], tangents[:, 0])[:, None] - _BIN_ANGLES)
        fits = np.exp(-((apart / 0.36) ** 2)).astype(np.float32)[index]
        first = np.ravel_multi_index((rows, columns, channels.ORIENTATIONS.start), self.maps.shape)
        places = first[:, None] + np.arange(channels.ORIENTATION_COUNT)
        np.maximum.at(self.maps.reshape(-1), places.ravel(), fits.ravel())

    def _peak(self, channel: int, point: Array, sigma: float = _PEAK_SIGMA, outward: Array | None = None) -> None:
        x, y = point / STRIDE - 0.5
        rows = np.arange(max(0, round(y) - 4), min(self._rows, round(y) + 5))[:, None]
        columns = np.arange(max(0, round(x) - 4), min(self._columns, round(x) + 5))[None]
        bell = np.exp(-((rows - y) ** 2 + (columns - x) ** 2) / (2 * sigma**2))
        self._raise_to(rows, columns, channel, bell)
        if outward is not None:
            nearest = (bell > np.maximum(0.2, self.maps[rows, columns, END_WEIGHT]))[..., None]
            self.maps[rows, columns, channels.OUTWARD] = np.where(
                nearest, outward, self.maps[rows, columns, channels.OUTWARD]
            )
            self._raise_to(rows, columns, END_WEIGHT, bell * (bell > 0.2))

    def blob(self, blob: TrueBlob) -> None:
        box = blob.box
        if blob.kind != "picture":
            rows, columns, closeness, _ = self._near(geometry.resampled(np.vstack([blob.outline, blob.outline[:1]]), 2))
            self._raise_to(rows, columns, channels.OUTLINE, closeness)
            if blob.kind == "container":
                self._raise_to(rows, columns, channels.CONTAINER, closeness)
            if cv2.contourArea(blob.outline.astype(np.float32)) > 0.88 * geometry.area(box):
                for offset, corner in enumerate(geometry.corners(box)):
                    self._peak(channels.CORNERS.start + offset, corner)
        if blob.kind == "container":
            return
        self._cover(channels.PICTURE if blob.kind == "picture" else channels.SHAPE, blob.outline)
        rows, columns = self._cells_in(blob.outline)
        x, y = (columns + 0.5) * STRIDE, (rows + 0.5) * STRIDE
        sides = np.maximum(np.stack([x - box[0], y - box[1], box[2] - x, box[3] - y], 1), 0.5)
        balance = np.minimum(sides[:, :2], sides[:, 2:]) / np.maximum(sides[:, :2], sides[:, 2:])
        centreness = np.sqrt(balance.prod(1))
        # Small blobs count nearly as much as large ones, though they have few cells.
        weight = (centreness + 0.1) / max(1, len(rows)) ** 0.7 * 30
        self.maps[rows, columns, channels.SIDES] = sides
        self.maps[rows, columns, channels.CENTRE] = centreness
        self.maps[rows, columns, BOX_WEIGHT] = weight
        self.maps[rows, columns, SHAPE_WEIGHT] = weight * (blob.kind == "shape")
        self.maps[rows, columns, channels.SHAPES] = np.eye(len(channels.SHAPE_NAMES))[
            channels.SHAPE_NAMES.index(blob.shape)
        ]

    def text(self, text: TrueText) -> None:
        for quad in text.quads:
            self._cover(channels.TEXT_LINE, _shrunk(quad))
        block = cv2.convexHull(np.vstack([_shrunk(quad) for quad in text.quads]).astype(np.float32)).reshape(-1, 2)
        self._cover(channels.TEXT_BLOCK, block)
        rows, columns = self._cells_in(block)
        self.maps[rows, columns, channels.ROLES] = np.eye(len(channels.ROLE_NAMES))[role_index(text.role)]
        self.maps[rows, columns, ROLE_WEIGHT] = 6 / max(1, len(rows)) ** 0.6

    def arrow(self, arrow: TrueArrow) -> None:
        points = geometry.resampled(arrow.path, 1.5)
        tangents = geometry.unit(np.gradient(points, axis=0))
        rows, columns, closeness, index = self._near(points)
        self._raise_to(rows, columns, channels.SHAFT, closeness)
        self.maps[rows, columns, channels.LEADER] = arrow.leader
        self.maps[rows, columns, channels.DASHED] = arrow.dashed
        self.maps[rows, columns, channels.FLOW] = tangents[index] * (int(arrow.heads[1]) - int(arrow.heads[0]))
        is_close = closeness > 0.15
        self._orient(rows[is_close], columns[is_close], tangents, index[is_close])
        cv2.polylines(
            self._covers[channels.ARROW_INK], [_fixed(arrow.path)], False, 255, max(2, round(arrow.width)), shift=2
        )
        for path, has_head in zip((arrow.path[::-1], arrow.path), arrow.heads, strict=True):
            sigma = _PEAK_SIGMA + min(0.7, arrow.width / 25)
            self._peak(channels.HEAD if has_head else channels.TAIL, path[-1], sigma, geometry.end_direction(path, 8))
            if has_head:
                self._cover(channels.ARROW_INK, head_outline(path, "filled", *arrow.head_size))
        if len(points) > 14:
            straightness = (geometry.unit(points[6:-6] - points[:-12]) * geometry.unit(points[12:] - points[6:-6])).sum(
                1
            )
            while straightness.min() < 0.75:
                sharpest = int(straightness.argmin())
                self._peak(channels.BEND, points[sharpest + 6], 1.2)
                straightness[max(0, sharpest - 7) : sharpest + 8] = 1


def paint_targets(truth: GroundTruth, height: int, width: int) -> Array:
    """Maps of shape (height / 4, width / 4, channels and weights)."""
    painter = _Painter(height, width)
    for blob in sorted(truth.blobs, key=lambda blob: -geometry.area(blob.box)):
        if painter.is_visible(blob.box):
            painter.blob(blob)
    for text in truth.texts:
        if painter.is_visible(text.box):
            painter.text(text)
    for arrow in truth.arrows:
        if painter.is_visible(geometry.bounds(arrow.path)):
            painter.arrow(arrow)
    return painter.finish()
