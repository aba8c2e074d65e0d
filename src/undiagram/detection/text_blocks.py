"""Joins lines of text into blocks."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.drawing import channels
from undiagram.drawing.maps import Maps
from undiagram.drawing.parts import FoundBlob, FoundText, TextLine
from undiagram.geometry import Array
from undiagram.runtime.features import BOX_SIDES, SIZE, FeatureMatrix, Features, named
from undiagram.runtime.scorer import Scorer
from undiagram.words import joined_lines

_BESIDE = np.arange(0, 16, 4)[:, None, None]  # pixels


def _gaps(first: TextLine, second: TextLine) -> tuple[float, float] | None:
    """The gaps along and down from a line to one that could come next."""
    axes = max(first, second, key=lambda line: line.size[0]).axes
    a, b = geometry.bounds(first.quad @ axes), geometry.bounds(second.quad @ axes)
    height = max(first.size[1], second.size[1])
    drop, along, down = (b[1] + b[3] - a[1] - a[3]) / 2, max(a[0] - b[2], b[0] - a[2]), b[1] - a[3]
    follows = b[0] > a[0] if abs(drop) < 0.4 * height else drop > 0
    is_parallel = first.axes[:, 0] @ second.axes[:, 0] > 0.85
    return (along, down) if follows and is_parallel and along < 1.2 * height and down < 1.5 * height else None


def _ends_beside(maps: Maps, line: TextLine) -> Array:
    """How clearly a drawn line ends just before a line of text, and just after it."""
    middles = (line.quad[[0, 1]] + line.quad[[3, 2]]) / 2
    cells = maps.cells(middles + _BESIDE * np.outer((-1, 1), line.axes[:, 0]))
    ends: Array = np.maximum(maps.values[channels.TAIL][cells], maps.values[channels.HEAD][cells]).max(0)
    return ends


def _pair_features(maps: Maps, first: TextLine, second: TextLine, gaps: tuple[float, float]) -> Features:
    narrow, wide = sorted((first, second), key=lambda line: line.size[0])
    axes = wide.axes
    a, b, span = (np.array(geometry.bounds(line.quad @ axes)) for line in (first, second, wide))
    start = narrow.quad.mean(0) @ axes
    stop = np.array([np.clip(start[0], span[0] + 3, span[2] - 3), (span[1] + span[3]) / 2])
    between = maps.at(np.linspace(start, stop, 14) @ axes.T)
    roles = [maps.mean_in(line.box, channels.TEXT_LINE)[channels.ROLES] for line in (first, second)]
    inks = [maps.darkest[maps.window(line.box)].mean((0, 1)) for line in (first, second)]
    height, ends = (first.size[1] + second.size[1]) / 2, [_ends_beside(maps, line) for line in (first, second)]
    return {
        **named("gap_{}", ("along", "down"), gaps),
        **named("shift_{}", BOX_SIDES, b - a),
        "shift_of_middle": (b[0] + b[2] - a[0] - a[2]) / 2,
        "drop_in_line_heights": (b[1] + b[3] - a[1] - a[3]) / 2 / height,
        **named("first_{}", SIZE, first.size),
        **named("second_{}", SIZE, second.size),
        "log_height_ratio": np.log(first.size[1] / second.size[1]),
        "text_block_between_min": between[channels.TEXT_BLOCK].min(),
        "text_block_between_mean": between[channels.TEXT_BLOCK].mean(),
        "outline_between_max": between[channels.OUTLINE].max(),
        "shaft_between_max": between[channels.SHAFT].max(),
        "shape_between_mean": between[channels.SHAPE].mean(),
        "shape_between_range": np.ptp(between[channels.SHAPE]),
        **named("first_role_{}", channels.ROLE_NAMES, roles[0]),
        **named("second_role_{}", channels.ROLE_NAMES, roles[1]),
        "role_difference": np.abs(roles[0] - roles[1]).sum(),
        # Names in a column may be as close as the lines of one name, but each has its own leader.
        "end_beside_both": np.minimum(*ends).max(),
        "end_beside_either": np.max(ends),
        "ink_difference": np.abs(inks[0] - inks[1]).max(),
    }


def _is_parted(pair: Features) -> bool:
    """By a line with room beside it, as the labels of two branches are. One label may straddle its own line."""
    is_far = pair["gap_down"] > 0.6 * pair["first_height"]
    return bool(is_far and pair["shaft_between_max"] > 0.6 and not pair["in_same_shape"])


def _block(maps: Maps, lines: list[TextLine]) -> FoundText:
    axes = max(lines, key=lambda line: line.size[0]).axes
    middles = {line: line.quad.mean(0) @ axes for line in lines}
    rows: list[list[TextLine]] = []
    for line in sorted(lines, key=lambda line: middles[line][1]):
        if rows and middles[line][1] - middles[rows[-1][0]][1] < 0.5 * line.size[1]:
            rows[-1].append(line)
        else:
            rows.append([line])
    lines = [line for row in rows for line in sorted(row, key=lambda line: middles[line][0])]
    box = geometry.union(line.box for line in lines)
    roles = maps.mean_in(box, channels.TEXT_LINE)[channels.ROLES]
    return FoundText(lines, joined_lines([line.text for line in lines]), box, min(line.score for line in lines), roles)


def _connected(lines: list[TextLine], joins: list[tuple[TextLine, TextLine]]) -> list[list[TextLine]]:
    numbers = {line: number for number, line in enumerate(lines)}
    ends = np.array([(numbers[first], numbers[second]) for first, second in joins], int).reshape(-1, 2).T
    count, groups = csgraph.connected_components(sparse.csr_array((np.ones(len(joins)), ends), (len(lines),) * 2))
    blocks: list[list[TextLine]] = [[] for _ in range(count)]
    for line, group in zip(lines, groups, strict=True):
        blocks[group].append(line)
    return blocks


def _columns(lines: list[TextLine]) -> list[list[TextLine]]:
    """Captions that stand close side by side have a gap between them in every row, which a paragraph has not."""
    ordered = sorted(lines, key=lambda line: line.box[0])
    for count in range(2, len(lines) - 1):
        sides = ordered[:count], ordered[count:]
        left, right = (geometry.union(line.box for line in side) for side in sides)
        height = lines[0].size[1]
        are_columns = all(
            geometry.size(box)[0] > 2.5 * height and geometry.size(box)[1] > 1.6 * height for box in (left, right)
        )
        if are_columns and left[2] < right[0] + 0.2 * height:
            return [sides[0], *_columns(sides[1])]
    return [lines]


def find_blocks(maps: Maps, lines: list[TextLine], blobs: list[FoundBlob], scorer: Scorer) -> list[FoundText]:
    shapes = [blob.box for blob in blobs if blob.kind == "shape"]
    around, nearby = BoxIndex(shapes), BoxIndex([line.box for line in lines])
    holders = {
        line: {i for i in around.near(line.box, 0) if geometry.share_inside(line.box, shapes[i]) > 0.6}
        for line in lines
    }
    pairs, rows = [], []
    for first in lines:
        for second in (lines[index] for index in nearby.near(first.box, 2 * first.size[1])):
            if second is not first and (gaps := _gaps(first, second)):
                pairs.append((first, second))
                sharing = {
                    "in_same_shape": bool(holders[first] & holders[second]),
                    "in_different_shapes": holders[first] != holders[second],
                }
                rows.append(_pair_features(maps, first, second, gaps) | sharing)
    scores = scorer("join", FeatureMatrix.from_rows(rows), pairs)[:, 0] if pairs else np.zeros(0)
    joins = [pair for pair, row, score in zip(pairs, rows, scores, strict=True) if score > 0.5 and not _is_parted(row)]
    # In a shape, columns are a table's, and their rows belong together.
    groups = (([group] if holders[group[0]] else _columns(group)) for group in _connected(lines, joins))
    return [_block(maps, members) for columns in groups for members in columns]
