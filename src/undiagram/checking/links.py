"""The links that were chosen, and those that nearly were."""

from collections import Counter
from collections.abc import Iterator

import cv2
import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.checking.nodes import thing_features
from undiagram.checking.survey import Survey
from undiagram.checking.suspects import Suspect
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.drawing import channels
from undiagram.drawing.channels import STRIDE
from undiagram.geometry import Array
from undiagram.linking.constituents import Found
from undiagram.relations.proposal import Proposal
from undiagram.runtime.features import Features, prefixed

_LEAST_REJECTED = 0.05


def _doubt(score: float) -> float:
    """Spreads out the scores near 1."""
    return float(np.log10(1.01 - score))


def _depth(survey: Survey, point: Array, id_: str) -> float:
    """Negative outside the thing."""
    return cv2.pointPolygonTest(survey.outlines[id_].astype(np.float32), point.tolist(), True)


def _gaps(survey: Survey, points: Array, ends: tuple[str, str]) -> float:
    return abs(_depth(survey, points[0], ends[0])) + abs(_depth(survey, points[-1], ends[1]))


def _path_features(survey: Survey, points: Array, ends: tuple[str, str]) -> Features:
    maps = survey.maps
    cells = maps.cells(points)
    shaft, crossed = maps.widened(channels.SHAFT)[cells], survey.blobs[cells]
    open_shaft = np.where(survey.texts[cells] > 0, 1, shaft)[1:-1] if len(points) > 2 else shaft
    steps = geometry.unit(points[1:] - points[:-1])
    flow = (maps.values[channels.FLOW][:, cells[0][1:], cells[1][1:]].T * steps).sum(1)
    return {
        "length": len(points) / 10,
        "turning": (1 - (steps[1:] * steps[:-1]).sum(1)).sum(),
        "shaft_mean": shaft.mean(),
        "shaft_min": open_shaft.min(),
        "shaft_missing": (open_shaft < 0.3).sum(),
        "flow_mean": flow.mean(),
        "flow_against": (flow < -0.3).mean(),
        "leader_mean": maps.values[channels.LEADER][cells].mean(),
        "container_mean": maps.values[channels.CONTAINER][cells].mean(),
        "in_other_blobs": np.isin(crossed, [0, *(survey.numbers[end] for end in ends)], invert=True).sum(),
        "in_texts": (survey.texts[cells] > 0).mean(),
        "is_loop": ends[0] == ends[1],
    }


def _end_features(survey: Survey, points: Array, id_: str) -> Features:
    """Of the last point, which was taken to touch that thing."""
    maps, tip = survey.maps, points[-1]
    cells = maps.cells(tip + geometry.unit(tip - points[max(-3, -len(points))]) * np.array([[0], [10], [18]]))
    here, beyond = (cells[0][0], cells[1][0]), (cells[0][1:], cells[1][1:])
    depth = _depth(survey, tip, id_)
    return {
        "head": maps.widened(channels.HEAD)[here],
        "tail": maps.widened(channels.TAIL)[here],
        "gap": max(-depth - 3, 0) / STRIDE,
        "depth": max(depth - 3, 0) / STRIDE,
        "shaft_beyond": maps.values[channels.SHAFT][beyond].mean(),
        "other_blob_beyond": survey.blobs[beyond][0] not in (0, survey.numbers[id_]),
        "covered_beyond": maps.covered[beyond].max(),
        **thing_features(survey.outline, id_),
    }


def chosen_links(survey: Survey) -> Iterator[tuple[Suspect, Features]]:
    lines, maps = survey.outline.lines, survey.maps
    paths = [geometry.resampled(path, STRIDE) for path in survey.paths]
    ways = [set((rows // 2 * maps.columns + columns // 2).tolist()) for rows, columns in map(maps.cells, paths)]
    users = Counter(cell for way in ways for cell in way)
    pairs = Counter(frozenset((line.source, line.target)) for line in lines)
    for line, points, way, width in zip(lines, paths, ways, survey.widths, strict=True):
        ends = line.source, line.target
        if line.heads != 1 and _gaps(survey, points[::-1], ends) < _gaps(survey, points, ends):
            points = points[::-1]
        box = survey.on_canvas(geometry.grown(geometry.bounds(points), 6))
        yield Suspect("pointer" if line.is_pointer else "link", box, (line.arrow.id,)), {
            "is_pointer": line.is_pointer,
            "confidence": line.confidence,
            "doubt": _doubt(line.confidence),
            "arrow_doubt": _doubt(line.arrow.confidence),
            "is_headless": line.heads == 0,
            "is_two_headed": line.heads == 2,
            "is_dashed": line.arrow.dashed,
            "width": width,
            "shared": sum(users[cell] > 1 for cell in way) / len(way),
            "is_repeated": pairs[frozenset(ends)] > 1,
            **_path_features(survey, points, ends),
            **prefixed("source", _end_features(survey, points[::-1], line.source)),
            **prefixed("target", _end_features(survey, points, line.target)),
        }  # fmt: skip


def rejected_links(survey: Survey, proposal: Proposal) -> Iterator[tuple[Suspect, Features]]:
    """The best candidate for each pair of nodes that the graph does not link that way."""
    outline, ids = survey.outline, survey.ids[1:]
    boxes = [geometry.bounds(survey.outlines[id_]) for id_ in ids]
    index, seen = BoxIndex(boxes), set(outline.pairs)
    seen |= {(line.target, line.source) for line in outline.lines if not line.heads and not line.is_pointer}
    known: dict[Found, str | None] = {}

    def id_of(found: Found) -> str | None:
        if found not in known:
            overlaps = ((geometry.iou(boxes[number], found.box), number) for number in index.near(found.box, 0))
            overlap, best = max(overlaps, default=(0, 0))
            known[found] = outline.owner(ids[best]) if overlap > 0.3 else None
        return known[found]

    for candidate in proposal.candidates:
        arrow, score = candidate.connector, candidate.score
        if candidate.kind is not Kind.LINK or score < _LEAST_REJECTED or not arrow or not candidate.destination:
            continue
        source, target = id_of(candidate.origin), id_of(candidate.destination)
        if not source or not target or (source, target) in seen:
            continue
        seen.add((source, target))
        points = geometry.resampled(arrow.path, STRIDE)
        is_new, ends = survey.lines[survey.maps.cells(points)] == 0, survey.maps.cells(points[[0, -1]])
        yield Suspect("rejected", survey.on_canvas(geometry.grown(arrow.box, 6)), (source, target)), {
            "score": score,
            "arrow_score": arrow.score,
            "heads": arrow.head_count,
            "new_share": is_new.mean(),
            "new_cells": is_new.sum(),
            "starts_at_a_tail": survey.tails[ends][0],
            "stops_at_a_head": survey.heads[ends][1],
            "start_score": arrow.ends[0].score,
            "stop_score": arrow.ends[1].score,
            "reverse_is_chosen": (target, source) in outline.pairs,
            **_path_features(survey, points, (source, target)),
            **prefixed("source", thing_features(outline, source)),
            **prefixed("target", thing_features(outline, target)),
        }  # fmt: skip
