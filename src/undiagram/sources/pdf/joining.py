"""Restores the lines and shapes that programs paint in pieces, or as filled areas."""

from collections.abc import Callable
from dataclasses import replace
from itertools import groupby

import cv2
import numpy as np

from undiagram import geometry
from undiagram.sources.painting import contains
from undiagram.sources.pdf.paths import Painted

_LONGEST_DASH = 12  # widths of the line, or points where it is thinner than one
_FEWEST_PIECES = 3
_SHADE_STEP = 8  # of 255
_THICKEST_RULE, _THICKEST_DASH = 1.6, 4  # points


def _as_rule(part: Painted) -> Painted | None:
    """TeX, Word and browsers draw a line as a filled rectangle."""
    if len(part.points) != 4:
        return None
    corners, sides = part.points, geometry.lengths(np.roll(part.points, -1, axis=0) - part.points)
    if sides[0] > sides[1]:
        corners, sides = np.roll(corners, -1, axis=0), np.roll(sides, -1)
    if max(sides[0], sides[2]) > min(_THICKEST_RULE, sides[1] / 4) or abs(sides[0] - sides[2]) > 0.1:
        return None
    ends = corners.reshape(2, 2, 2).mean(1)
    return Painted(points=ends, is_closed=False, stroke=part.fill, width=float(sides[0]), layer=part.layer)


def _as_dashed_line(dashes: list[Painted]) -> Painted | None:
    """Browsers fill each dash. Unlike letters, dashes are of one size, and evenly spaced."""
    if len(dashes) <= _FEWEST_PIECES:
        return None
    rectangles = [cv2.minAreaRect(dash.points.astype(np.float32)) for dash in dashes]
    centres, sides = np.array([each[0] for each in rectangles]), np.sort([each[1] for each in rectangles])
    steps = geometry.lengths(np.diff(centres, axis=0))
    (width, length), step = np.median(sides, axis=0), np.median(steps)
    are_alike = (np.abs(sides - (width, length)) < 0.2 * width + (0, 0.05 * length)).all(1).mean() >= 0.7
    if not are_alike or width > _THICKEST_DASH or not 0.9 * length < step < 5 * length or steps.max() > 1.6 * step:
        return None
    is_closed = len(dashes) > 7 and bool(geometry.lengths(centres[0] - centres[-1]) < 1.6 * step)
    if not is_closed:
        centres[[0, -1]] += geometry.unit(centres[[0, -1]] - centres[[1, -2]]) * sides[[0, -1], 1:] / 2
    color, layer, has_gaps = dashes[0].fill, dashes[0].layer, bool(step > 1.1 * length)
    return Painted(points=centres, is_closed=is_closed, stroke=color, width=float(width), dashed=has_gaps, layer=layer)


def _as_lines(path: list[Painted]) -> list[Painted]:
    """Only where the whole path is lines: some of the letters in a path are thin rectangles too."""
    if any(part.stroke or not part.fill for part in path):
        return path
    if line := _as_dashed_line(path):
        return [line]
    rules = [rule for part in path if (rule := _as_rule(part))]
    return rules if len(rules) == len(path) else path


def _is_border_of(part: Painted, area: Painted) -> bool:
    if not (area.fill and part.stroke) or area.stroke or part.fill or len(area.points) != len(part.points):
        return False
    return bool(np.abs(area.points - part.points).max() < 0.1)


def _is_next_dash(part: Painted, last: Painted) -> bool:
    if part.is_closed or last.is_closed or part.fill or last.fill or part.stroke != last.stroke:
        return False
    steps = np.diff([*last.points[-2:], *part.points[:2]], axis=0)  # its end, the gap, and the start of this one
    if geometry.lengths(steps).max() > (longest := _LONGEST_DASH * max(1, part.width)):
        return False
    before, gap, after = geometry.unit(steps)
    is_short = max(geometry.length(last.points), geometry.length(part.points)) < longest
    return is_short and min(before @ gap, gap @ after) > 0.9


def _is_next_band(part: Painted, last: Painted) -> bool:
    if not (part.fill and last.fill) or part.stroke or last.stroke or geometry.box_gap(part.box, last.box) > 0.1:
        return False
    step = max(abs(own - other) for own, other in zip(part.fill[:3], last.fill[:3], strict=True))
    return step <= _SHADE_STEP and part.layer != last.layer


def _as_gradient(bands: list[Painted]) -> list[Painted]:
    """LibreOffice paints a gradient as bands of slightly different colours, clipped to the shape."""
    if len({band.fill for band in bands}) < _FEWEST_PIECES:
        return bands
    middle, points = bands[len(bands) // 2], np.vstack([band.points for band in bands])
    if middle.clip is not None and contains(geometry.grown(geometry.bounds(points), 1), geometry.bounds(middle.clip)):
        return [replace(middle, points=middle.clip)]
    return [replace(middle, points=cv2.convexHull(points.astype(np.float32)).reshape(-1, 2).astype(float))]


def _as_dashes(row: list[Painted]) -> list[Painted]:
    if len(row) < _FEWEST_PIECES:
        return row
    return [replace(row[0], points=np.vstack([dash.points for dash in row]), dashed=True)]


def _with_border(row: list[Painted]) -> list[Painted]:
    return [replace(row[1], fill=row[0].fill, layer=row[0].layer)] if len(row) > 1 else row


def _rows(parts: list[Painted], follows: Callable[[Painted, Painted], bool]) -> list[list[Painted]]:
    rows: list[list[Painted]] = []
    for part in parts:
        if rows and follows(part, rows[-1][-1]):
            rows[-1].append(part)
        else:
            rows.append([part])
    return rows


def joined(parts: list[Painted]) -> list[Painted]:
    """A shape may be filled and then stroked, and a dashed line may be stroked dash by dash."""
    parts = [part for row in _rows(parts, _is_next_band) for part in _as_gradient(row)]
    parts = [part for _, path in groupby(parts, lambda part: part.layer) for part in _as_lines(list(path))]
    parts = [part for row in _rows(parts, _is_border_of) for part in _with_border(row)]
    return [part for row in _rows(parts, _is_next_dash) for part in _as_dashes(row)]
