"""Finds captions, and gives each figure its own. Lengths are in ems of the caption."""

import re
from dataclasses import dataclass
from itertools import islice

import numpy as np

from undiagram import geometry
from undiagram.geometry import Array, Box
from undiagram.sources.pdf.text import Run
from undiagram.words import FIGURE, joined_lines

_START = re.compile(rf"(?i:{FIGURE})\.? ?(?:[A-Z][.-]?)?\d+(?:[.–-]\d+)*[a-z]?(?!\d|[.–-]\d)(?P<rest>.*)")
_MOST_RUNS = 200
_FARTHEST = 10  # from its figure
_PROSE = 22


@dataclass(frozen=True)
class Caption:
    lines: list[list[Run]]
    axes: Array  # what turns the page so that the caption is upright
    em: float

    @property
    def runs(self) -> list[Run]:
        return [run for line in self.lines for run in line]

    @property
    def text(self) -> str:
        return joined_lines([" ".join(run.known_text for run in line) for line in self.lines])

    def upright(self, *outlines: Array) -> Box:
        return geometry.bounds(np.vstack(outlines) @ self.axes / self.em)


def _starts_caption(run: Run) -> bool:
    """Not so "Figure 3 shows" or "Figure 3, and", with which a line of prose may start."""
    if not (start := _START.match(run.text)):
        return False
    first = start["rest"].lstrip()[:1]
    return not first.islower() and first not in (",", ")", ";")


def _caption(runs: list[Run], start: int) -> Caption:
    """Programs write a caption's runs in reading order."""
    first = runs[start]
    along = geometry.unit(first.quad[1] - first.quad[0])
    lines = [[first]]
    caption = Caption(lines, np.stack([along, geometry.perpendicular(along)], 1), geometry.quad_size(first.quad)[1])
    for run in islice(runs, start + 1, start + _MOST_RUNS):
        left, top, right, bottom = caption.upright(run.quad)
        x0, _, x1, y1 = caption.upright(*(each.quad for each in lines[-1]))
        if _starts_caption(run) or bottom - top > 1.3:
            break
        if abs(bottom - y1) < 0.6 and x0 < left < x1 + 3:
            lines[-1].append(run)
            continue
        is_below = 0.6 < bottom - y1 < 1.75 and left < x1 and right > x0 and bottom - top > 0.75
        is_label_alone = len(caption.runs) == 1 and x1 - x0 < 7
        has_ended = right - left > x1 - x0 + 8 and not is_label_alone  # the line above left room for a word
        if not is_below or has_ended:
            break
        lines.append([run])
    return caption


def captions_in(runs: list[Run], most: int) -> list[Caption]:
    return list(islice((_caption(runs, index) for index, run in enumerate(runs) if _starts_caption(run)), most))


def _distance(caption: Caption, figure: Box, figures: list[Box], runs: list[Run]) -> float:
    """Infinite where prose lies between them. The parts of a figure that are stacked above a caption all reach it."""
    x0, y0, x1, y1 = caption.upright(geometry.corners(figure))
    left, top, right, bottom = caption.upright(*(run.quad for run in caption.runs))
    aside = max(0, left - x1, x0 - right)
    if top + bottom < y0 + y1:
        between, distance = (x0, bottom, x1, y0), 1.5 * max(0, y0 - bottom) + 0.5
    else:
        between, distance = (x0, y1, x1, top), max(0, top - y1)
        for other in (caption.upright(geometry.corners(each)) for each in figures if each != figure):
            if y1 <= other[1] and other[3] <= top + 1 and other[0] < right and other[2] > left:
                distance = max(1, distance - geometry.size(other)[1] - 1)
    if (distance := distance + aside / 3) > _FARTHEST:
        return np.inf
    others = (run for run in runs if len(run.text) > _PROSE and not run.text.startswith("("))  # "(a) ..." is a part's
    lines = (caption.upright(run.quad) for run in others if geometry.quad_size(run.quad)[1] > 0.9 * caption.em)
    is_cut_off = any(geometry.size(line)[0] > _PROSE and geometry.shared_area(line, between) > 3 for line in lines)
    return np.inf if is_cut_off else distance


def caption_of(figure: Box, figures: list[Box], captions: list[Caption], runs: list[Run]) -> str:
    """``runs`` are those of the page that belong to no figure or caption."""
    distances = [_distance(caption, figure, figures, runs) for caption in captions]
    return captions[int(np.argmin(distances))].text if min(distances, default=np.inf) < np.inf else ""
