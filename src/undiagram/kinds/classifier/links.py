"""Features of the graph that the links form."""

from collections import Counter

import numpy as np

from undiagram.kinds.classifier.summary import TELLING, Summary
from undiagram.kinds.classifier.wording import share
from undiagram.kinds.tree.roots import neighbours_in
from undiagram.linking.joining.nearby import components
from undiagram.runtime.features import Features

_SURE = 0.6


def _branching(summary: Summary) -> Features:
    pairs = {(min(link[:2]), max(link[:2])): None for link in summary.links if link.source != link.target}
    neighbours = neighbours_in(pairs)
    degrees, parts = np.array([len(others) for others in neighbours.values()]), components(neighbours, pairs)
    arrows = dict.fromkeys(link[:2] for link in summary.links if link.heads == 1)
    parents, children = Counter(target for _, target in arrows), Counter(source for source, _ in arrows)
    symbols = [(number, thing.symbol) for number, thing in enumerate(summary.things) if thing.symbol]
    nodes = [number for number, thing in enumerate(summary.things) if thing.form != "container"]
    return {
        "linked_share": share([node in neighbours for node in nodes]),
        "largest_part_share": max(map(len, parts), default=0) / max(len(neighbours), 1),
        "cycle_count": min(len(pairs) - len(neighbours) + len(parts), 4),
        "cycles_for_each_link": (len(pairs) - len(neighbours) + len(parts)) / max(len(pairs), 1),
        "leaf_share": share(degrees == 1),
        "leaf_count": min((degrees == 1).sum(), 8),
        "passing_share": share(degrees == 2),
        "highest_degree": min(degrees.max(initial=0), 8),
        "merge_share": share([parents[node] > 1 for node in neighbours]),
        "origin_count": min(sum(node not in parents for node in children), 4),
        "starts": min(sum(s == "ellipse" and n in children and n not in parents for n, s in symbols), 2),
        "ends": min(sum(s == "ellipse" and n in parents and n not in children for n, s in symbols), 2),
        "dot_starts": min(sum(s == "dot" and n in children and n not in parents for n, s in symbols), 2),
        "operators": min(sum(s == "ellipse" and n in children and parents[n] > 1 for n, s in symbols), 2),
        "gateways": min(sum(s == "diamond" and len(neighbours.get(n, ())) > 1 for n, s in symbols), 3),
    }


def link_features(summary: Summary) -> Features:
    links, things, boxes = summary.links, summary.things, summary.boxes(summary.things)
    source, target = boxes[[link.source for link in links]], boxes[[link.target for link in links]]
    is_arrow, confidence = np.array([link.heads == 1 for link in links], bool), np.array([k.confidence for k in links])
    forms = [{things[link.source].form, things[link.target].form} for link in links]
    joins_shapes = np.array([pair.isdisjoint(("text", "container")) for pair in forms], bool)
    gaps = np.maximum(target[:, :2] - source[:, 2:], source[:, :2] - target[:, 2:])
    return {
        "link_count": len(links),
        "sure_link_count": (confidence > _SURE).sum(),
        "sure_arrows_between_shapes": ((confidence > _SURE) & is_arrow & joins_shapes).sum(),
        "link_confidence": confidence.sum() / max(len(links), 1),
        "links_for_each_line_of_text": min(len(links) / max(len(summary.words), 1), 2),
        "headless_share": share([not link.heads for link in links]),
        "two_headed_share": share([link.heads == 2 for link in links]),
        "dashed_share": share([link.is_dashed for link in links]),
        "labelled_share": share([link.is_labelled for link in links]),
        "between_shapes_share": share(joins_shapes),
        "rightward_share": share((target[:, 0] > source[:, 2])[is_arrow]),
        "downward_share": share((target[:, 1] > source[:, 3])[is_arrow]),
        "upward_share": share((target[:, 3] < source[:, 1])[is_arrow]),
        "along_one_axis_share": max(share(gaps[:, 0] > 0), share(gaps[:, 1] > 0)),
        **{f"{m}_marker_count": min(sum(k.marker == m for k in links), 3) for m in dict.fromkeys(TELLING.values())},
        "marked_share": min(1, sum(bool(link.marker) for link in links) / min(max(len(links), 1), 12)),
        **_branching(summary),
    }
