"""Features of the shapes, and of the text in them."""

import numpy as np

from undiagram.geometry import Array
from undiagram.kinds.classifier.summary import Summary
from undiagram.kinds.classifier.wording import share
from undiagram.runtime.features import Features, prefixed

_FORMS = ("rounded", "ellipse", "diamond", "picture", "text")


def holding(outer: Array, inner: Array) -> Array:
    """For each outer box, which of the inner ones have their middle in it."""
    middles = (inner[:, :2] + inner[:, 2:]) / 2
    holds: Array = ((outer[:, None, :2] < middles) & (middles < outer[:, None, 2:])).all(-1)
    return holds


def plain_shapes(summary: Summary) -> Array:
    return summary.boxes([t for t in summary.things if not t.symbol and t.form not in ("picture", "container", "text")])


def _middle(values: Array) -> float:
    return float(np.median(values)) if len(values) else 0.0


def _levels(starts: Array, stops: Array) -> Features:
    """A tree widens from one node, which shows even where its lines were missed."""
    middles = np.sort(starts + stops) / 2
    counts = np.diff(np.flatnonzero(np.diff(middles, prepend=-np.inf, append=np.inf) > 1.2)) if len(middles) else [0]
    return {"first_level": min(counts[0], 4), "widest_level_share": max(counts) / max(len(middles), 1)}


def shape_features(summary: Summary) -> Features:
    things, texts, shapes = summary.things, summary.boxes(summary.words), plain_shapes(summary)
    nodes = [thing for thing in things if thing.form != "container"]
    holds = holding(shapes, texts)
    named, holds = shapes[holds.any(1)], holds[holds.any(1)]
    (widths, heights), counts = (named[:, 2:] - named[:, :2]).T, holds.sum(1)
    gaps = np.maximum(named[:, None, :2] - named[:, 2:], named[:, :2] - named[:, None, 2:]).max(-1)
    is_apart = (gaps < 0.3).sum(1) == 1
    off_centre = np.abs((texts[:, 0] + texts[:, 2]) - (named[:, 0] + named[:, 2])[:, None]) / 2
    everything = np.vstack([texts, summary.boxes(things), np.zeros((int(not things and not len(texts)), 4))])
    page = max((everything[:, 2:].max(0) - everything[:, :2].min(0)).prod(), 1)
    pictures = summary.boxes([thing for thing in things if thing.form == "picture" and not thing.symbol])
    boxes = summary.boxes(nodes)
    return {
        "node_count": len(nodes),
        "container_count": min(len(things) - len(nodes), 6),
        **{f"{form}_node_share": share([t.form == form and not t.symbol for t in nodes]) for form in _FORMS},
        **{f"{s}_symbol_count": min(sum(t.symbol == s for t in nodes), 4) for s in ("ellipse", "diamond", "dot")},
        "symbol_share": share([bool(thing.symbol) for thing in nodes]),
        "dot_size": _middle(np.diff(summary.boxes([t for t in nodes if t.symbol == "dot"])[:, ::2])),
        "circle_size": _middle(np.diff(summary.boxes([t for t in nodes if t.symbol == "ellipse"])[:, ::2])),
        "named_shape_count": len(named),
        "named_shapes_apart": is_apart.sum(),
        "touching_share": share(~is_apart),
        "unnamed_shape_share": 1 - len(named) / len(shapes) if len(shapes) else 0,
        "text_in_shapes_share": share(holds.any(0)),
        "lines_in_a_shape": _middle(counts),
        "many_lines_share": share(counts > 3),
        "off_centre_share": share((holds & (off_centre > 0.8)).any(1)),
        "shape_height": _middle(heights),
        "shape_height_for_each_line": _middle(heights / counts),
        "shape_aspect": _middle(widths / np.maximum(heights, 0.1)),
        "shape_size_spread": float(np.log(widths * heights + 0.1).std()) if len(named) else 0,
        "shape_cover": min(1, (widths * heights).sum() / page),
        "largest_picture_share": (pictures[:, 2:] - pictures[:, :2]).prod(1).max(initial=0) / page,
        **prefixed("across", _levels(boxes[:, 0], boxes[:, 2])),
        **prefixed("down", _levels(boxes[:, 1], boxes[:, 3])),
    }
