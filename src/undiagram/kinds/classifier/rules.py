"""Features of the straight lines: lifelines with messages between them, the dividers of tables, grids and lanes."""

import numpy as np

from undiagram.geometry import Array
from undiagram.kinds.classifier.shapes import holding, plain_shapes
from undiagram.kinds.classifier.summary import Summary
from undiagram.kinds.classifier.wording import share
from undiagram.runtime.features import Features


def _columns(upright: Array, is_dashed: Array) -> Array:
    """Vertical lines at one place, as rows of x, top, bottom, the length of ink, and that of dashes."""
    order = np.argsort(xs := (upright[:, 0] + upright[:, 2]) / 2)
    starts = np.flatnonzero(np.diff(xs[order], prepend=-np.inf) > 0.55)
    if not len(starts):
        return np.zeros((0, 5))
    tops, bottoms = upright[order, 1], upright[order, 3]
    ink, dashes = (np.add.reduceat((bottoms - tops) * weight, starts) for weight in (1, is_dashed[order]))
    middles = np.add.reduceat(xs[order] * (bottoms - tops), starts) / np.maximum(ink, 1e-6)
    return np.stack([middles, np.minimum.reduceat(tops, starts), np.maximum.reduceat(bottoms, starts), ink, dashes], 1)


def _lifelines(level: Array, columns: Array, texts: Array, page: Array) -> Features:
    xs, tops, _, ink, dashes = columns[columns[:, 3] > max(0.42 * (page[3] - page[1]), 4)].T
    middles = (texts[:, 0] + texts[:, 2]) / 2
    is_at_the_top = texts[:, 1] < page[1] + max(7, 0.25 * (page[3] - page[1]))
    is_named = ((np.abs(xs[:, None] - middles) < 0.8) & (texts[:, 1] < tops[:, None] + 6) & is_at_the_top).any(1)
    start, stop = (np.abs(level[:, side, None] - xs[is_named]).min(1, initial=9) < 1.3 for side in (0, 2))
    messages = level[start & stop & (level[:, 2] - level[:, 0] > 3)]
    is_written_on = holding(messages + (0, -2, 0, 0.2), texts).any(1)
    is_near_one = np.abs(level[:, ::2, None] - xs).min(-1, initial=9).max(1) < 1.3
    return {
        "tall_line_count": min(len(xs), 12),
        "tall_dashed_line_count": min((dashes > 0.4 * ink).sum(), 4),
        "named_tall_line_count": min(is_named.sum(), 6),
        "named_tall_line_share": share(is_named),
        "message_count": min(len(messages), 12),
        "message_span_count": min(len(np.unique(np.round(messages[:, ::2] / 4), axis=0)), 4),
        "written_message_count": min(is_written_on.sum(), 8),
        "text_on_messages_share": share(holding(messages + (0, -2.5, 0, 0.2), texts).any(0)),
        "between_tall_lines_share": share(is_near_one),
    }


def _tables(level: Array, shapes: Array, texts: Array, width: float) -> Features:
    spans = np.abs(level[:, ::2] - shapes[:, None, ::2]).max(-1) < 0.8
    dividers = (spans & (shapes[:, 1, None] + 0.8 < level[:, 1]) & (level[:, 1] < shapes[:, 3, None] - 0.25)).sum(1)
    # Without the shapes, which may be missed: three lines of one length, with a name between the first two.
    short = level[(level[:, 2] - level[:, 0] > 2.5) & (level[:, 2] - level[:, 0] < 0.8 * width)]
    steps = np.where(np.abs(short[:, ::2] - short[:, None, ::2]).max(-1) < 0.6, short[:, 1] - short[:, 1, None], 0)
    below = np.sort(np.column_stack([np.where(steps > 0.25, steps, 99), np.full((len(short), 2), 99)]), axis=1)
    is_first = ~((steps < -0.25) & (steps > -1.2)).any(1) & (below[:, 0] > 1) & (below[:, 0] < 3.6) & (below[:, 1] < 40)
    heads, bodies = short[is_first], short[is_first]
    heads[:, 3] += below[is_first, 0]
    bodies[:, 1], bodies[:, 3] = heads[:, 3], bodies[:, 3] + below[is_first, 1]
    is_named, rows = holding(heads, texts).any(1), holding(bodies, texts)
    return {
        "divided_share": share(dividers > 0),
        "divided_twice_share": share(dividers == 2),
        "headed_with_rows_count": min((is_named & (rows.sum(1) > 1)).sum(), 5),
        "table_width_count": min(len(np.unique(np.round(heads[is_named][:, ::2] / 3), axis=0)), 5),
        "text_in_rows_share": share(rows[is_named].any(0)),
        "empty_compartment_count": min((is_named & (bodies[:, 3] - bodies[:, 1] < 1.2)).sum(), 4),
    }


def rule_features(summary: Summary) -> Features:
    rules, texts = summary.boxes(summary.rules), summary.boxes(summary.words)
    is_level = rules[:, 2] - rules[:, 0] > rules[:, 3] - rules[:, 1]
    everything = np.vstack([rules, texts, np.zeros((int(not len(rules) and not len(texts)), 4))])
    page = np.concatenate([everything[:, :2].min(0), everything[:, 2:].max(0)])
    level, width = rules[is_level], page[2] - page[0]
    columns = _columns(rules[~is_level], np.array([rule.is_dashed for rule in summary.rules], bool)[~is_level])
    return {
        "wide_line_count": min((level[:, 2] - level[:, 0] > 0.65 * width).sum(), 12),
        **_lifelines(level, columns, texts, page),
        **_tables(level, plain_shapes(summary), texts, width),
    }
