"""What the picture shows and the graph does not: lines, their ends, and other ink."""

from collections import defaultdict
from collections.abc import Iterator

import cv2
import numpy as np

from undiagram import geometry
from undiagram.checking.outline import Outline
from undiagram.checking.survey import Survey, widened
from undiagram.checking.suspects import Suspect
from undiagram.drawing import channels
from undiagram.drawing.channels import STRIDE
from undiagram.geometry import Array
from undiagram.runtime.features import Features

_LEAST_SHAFT, _LEAST_PEAK, _LEAST_CONTRAST = 0.2, 0.12, 30
_FEWEST_LINE_CELLS, _FEWEST_INK_CELLS = 2, 4
_SEEN = ("shape", "picture", "outline", "container", "shaft", "arrow_ink", "text_line", "leader", "dashed")


def _contrast(survey: Survey) -> Array:
    """Between the lightest and the darkest pixel at each cell."""
    grey, kernel = cv2.cvtColor(survey.maps.pixels, cv2.COLOR_RGB2GRAY), np.ones((STRIDE + 1, STRIDE + 1), np.uint8)
    return cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, kernel)[STRIDE // 2 :: STRIDE, STRIDE // 2 :: STRIDE]


def _touch_features(outline: Outline, touched: list[str]) -> Features:
    return {
        "nodes_touched": min(len(touched), 4),
        "touches_linked_pair": len(touched) == 2 and outline.are_linked(*touched),
        "touches_unlinked_node": any(not outline.degrees[id_] and id_ in outline.named for id_ in touched),
    }


def _patches(
    survey: Survey, left: Array, layers: dict[str, Array], is_line: bool
) -> Iterator[tuple[Suspect, Features]]:
    """The connected parts of ``left``, each with the mean and the highest value of every layer."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(left.astype(np.uint8))
    cells = np.flatnonzero(left)
    if not len(cells := cells[np.argsort(labels.flat[cells], kind="stable")]):
        return
    rows, columns = np.divmod(cells, left.shape[1])
    counts = stats[1:, cv2.CC_STAT_AREA].astype(int)
    starts, values = np.cumsum(counts) - counts, np.array([layer[rows, columns] for layer in layers.values()], float)
    means, highest = np.add.reduceat(values, starts, 1) / counts, np.maximum.reduceat(values, starts, 1)
    touched: dict[int, list[str]] = defaultdict(list)
    for key in np.unique(labels.flat[cells].astype(np.int64) << 16 | survey.beside[rows, columns]).tolist():
        touched[key >> 16] += [survey.ids[key & 0xFFFF]] * bool(key & 0xFFFF)
    for number in np.flatnonzero(counts >= (_FEWEST_LINE_CELLS if is_line else _FEWEST_INK_CELLS)).tolist():
        x, y, width, height, count = stats[number + 1].tolist()
        box = survey.on_canvas(geometry.grown((x * STRIDE, y * STRIDE, (x + width) * STRIDE, (y + height) * STRIDE), 2))
        ends = touched[number + 1]
        yield Suspect("ink" if not is_line else "loose line" if len(ends) == 1 else "line", box), {
            "is_line": is_line,
            "cells": count,
            "long_side": max(width, height),
            "short_side": min(width, height),
            **_touch_features(survey.outline, ends),
            **{f"{name}_mean": value for name, value in zip(layers, means[:, number].tolist(), strict=True)},
            **{f"{name}_max": value for name, value in zip(layers, highest[:, number].tolist(), strict=True)},
        }  # fmt: skip


def _layers(survey: Survey) -> dict[str, Array]:
    maps = survey.maps
    return {
        **dict(zip(_SEEN, (maps.values[number] for number in channels.numbers(*_SEEN)), strict=True)),
        "head": maps.widened(channels.HEAD),
        "tail": maps.widened(channels.TAIL),
        "in_blob": survey.blobs > 0,
        "in_text": survey.texts > 0,
        "on_border": survey.borders,
        "beside_line": widened(survey.lines, 1),
        "beside_head": widened(survey.heads, 1),
        "beside_tail": widened(survey.tails, 1),
        "beside_node": survey.beside > 0,
    }


def leftover_patches(survey: Survey) -> Iterator[tuple[Suspect, Features]]:
    """Lines that the detector saw, and then ink that it made nothing of."""
    layers, contrast = _layers(survey), _contrast(survey)
    layers["contrast"] = contrast / np.float32(255)
    lines = (survey.maps.values[channels.SHAFT] > _LEAST_SHAFT) & (survey.lines == 0)
    known = lines | (survey.blobs > 0) | (survey.texts > 0) | (survey.lines | survey.heads | survey.borders > 0)
    yield from _patches(survey, lines, layers, is_line=True)
    yield from _patches(survey, (contrast > _LEAST_CONTRAST) & (widened(known.astype(np.uint8), 1) == 0), layers, False)


def leftover_ends(survey: Survey) -> Iterator[tuple[Suspect, Features]]:
    """Heads and tails that the detector saw where no link has one."""
    maps, layers = survey.maps, _layers(survey)
    for reason, channel, known in (("head", channels.HEAD, survey.heads), ("tail", channels.TAIL, survey.tails)):
        points, heights = maps.peaks(maps.values[channel], _LEAST_PEAK)
        is_left = known[maps.cells(points)] == 0
        for point, height in zip(points[is_left], heights[is_left].tolist(), strict=True):
            cell = maps.cells(point)
            outward = maps.values[channels.OUTWARD][:, cell[0], cell[1]]
            behind = maps.cells(point - geometry.unit(outward) * np.array([[8], [16]]))
            yield Suspect(reason, survey.on_canvas(geometry.grown(geometry.spot(point), 12))), {
                "is_head": reason == "head",
                "height": height,
                "sureness_of_direction": geometry.lengths(outward),
                "shaft_behind": maps.widened(channels.SHAFT)[behind].mean(),
                "line_behind": survey.lines[behind].mean(),
                **_touch_features(survey.outline, [survey.ids[number] for number in [survey.beside[cell]] if number]),
                **{name: layer[cell] for name, layer in layers.items()},
            }  # fmt: skip
