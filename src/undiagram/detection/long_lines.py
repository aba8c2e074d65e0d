"""From close by, the middle of a long connector looks like an outline or a page's frame. Its whole stroke tells."""

import cv2
import numpy as np

from undiagram import geometry
from undiagram.drawing import channels
from undiagram.drawing.channels import STRIDE
from undiagram.drawing.maps import Maps, cell_centres
from undiagram.geometry import Array

_FAINT, _POSSIBLE, _CLEAR = 0.1, 0.25, 0.85
_LEAST_CONTRAST = 50
_ARM, _WIDEST_TIP = 8, 6  # cells: along the contour to each side of a tip, and between those two places
_RAY, _FAN = np.arange(1, 9)[:, None] * STRIDE, np.radians(np.arange(-120, 121, 15))  # from a tip
_LOOP_WIDTH, _SMALLEST_LOOP = 9, 8  # cells: across a loop's line, and along its inner edge
_AROUND = np.ones((3, 3), np.uint8)


def _unexplained_ink(maps: Maps) -> Array:
    """The cells with a thin dark line that the detector takes for nothing at all."""
    grey = cv2.cvtColor(maps.pixels, cv2.COLOR_RGB2GRAY)
    contrast = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((7, 7), np.uint8))
    strongest = cv2.dilate(contrast, np.ones((STRIDE, STRIDE), np.uint8), anchor=(0, 0))[::STRIDE, ::STRIDE]
    known = maps.values[channels.AREAS].max(0)
    unexplained: Array = (strongest > _LEAST_CONTRAST) & (cv2.dilate(known, _AROUND) < 2 * _FAINT)
    return unexplained


def _contours(mask: Array, are_holes: bool) -> list[Array]:
    contours, family = cv2.findContours(mask.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    return [contour for number, contour in enumerate(contours) if (family[0, number, 3] >= 0) == are_holes]


def _on_loops(is_line: Array) -> Array:
    loops = [hole for hole in _contours(is_line, are_holes=True) if len(hole) > _SMALLEST_LOOP]
    return cv2.polylines(np.zeros(is_line.shape, np.uint8), loops, True, 1, _LOOP_WIDTH) > 0


def _tips(contour: Array) -> list[tuple[Array, Array]]:
    """The points where the contour of a thin stroke turns back, each with the direction that leaves the stroke."""
    before, after = np.roll(contour, _ARM, 0), np.roll(contour, -_ARM, 0)
    is_tip = geometry.lengths(before - after) < _WIDEST_TIP
    order = np.roll(np.arange(len(contour)), -int(is_tip.argmin()))
    runs = np.flatnonzero(np.diff(is_tip[order], append=False, prepend=False)).reshape(-1, 2)
    middles = order[runs.sum(1) // 2]
    return [(cell_centres(*contour[n, ::-1]), geometry.unit(2 * contour[n] - before[n] - after[n])) for n in middles]


def _goes_on(maps: Maps, tip: Array, outward: Array) -> bool:
    """As a shaft, straight or round a corner. One that passes by leaves the tip on two sides."""
    directions = np.outer(np.cos(_FAN), outward) + np.outer(np.sin(_FAN), geometry.perpendicular(outward))
    rays = maps.cells(tip + _RAY * directions[:, None])
    is_shaft = np.median(maps.widened(channels.SHAFT)[rays][:, 2:], axis=1) > _POSSIBLE
    is_alone = np.count_nonzero(np.diff(is_shaft, prepend=False, append=False)) == 2 and not is_shaft.all()
    has_end = maps.widened(channels.TAIL)[rays].max() > _POSSIBLE  # as where a line becomes a name's underline
    return bool((is_alone or is_shaft[len(_FAN) // 2]) and not has_end)


def _is_a_connector(maps: Maps, contour: Array, on_loops: Array) -> bool:
    """It goes on at one tip, and at the other too unless that meets a closed outline."""
    if len(tips := _tips(contour[:, 0].astype(float))) != 2:
        return False
    goes_on = np.array([_goes_on(maps, *tip) for tip in tips])
    meets_loop = on_loops[maps.cells(np.array([point + _RAY[1] * outward for point, outward in tips]))]
    return bool(goes_on.any() and (goes_on | meets_loop).all())


def with_long_lines(maps: Maps) -> Maps:
    """Makes shafts of such strokes, in the array that ``maps`` holds."""
    shaft, outline, container = (maps.values[each] for each in (channels.SHAFT, channels.OUTLINE, channels.CONTAINER))
    others = np.maximum(np.maximum(outline, container), _unexplained_ink(maps) * np.float32(2 * _FAINT))
    on_loops = _on_loops(is_line := others > _FAINT)
    is_open = is_line & ~on_loops
    pieces = (piece for piece in _contours(is_open, are_holes=False) if len(piece) > 4 * _ARM)
    if not (lines := [piece for piece in pieces if _is_a_connector(maps, piece, on_loops)]):
        return maps
    cells = np.nonzero(cv2.drawContours(np.zeros(shaft.shape, np.uint8), lines, -1, 1, cv2.FILLED) & is_open)
    strokes = shaft + others
    shaft[cells] = np.maximum(shaft[cells], _CLEAR * strokes[cells] / cv2.dilate(strokes, _AROUND)[cells])
    outline[cells] = container[cells]  # with an icon on its border, a container is such a stroke too
    return Maps(maps.pixels, maps.values)
