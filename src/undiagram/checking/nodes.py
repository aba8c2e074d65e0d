"""Nodes that may lack a link, or be no single node."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from undiagram import geometry
from undiagram.checking.outline import Outline
from undiagram.checking.survey import Survey
from undiagram.checking.suspects import Suspect
from undiagram.diagram.constituents import Blob
from undiagram.drawing import channels
from undiagram.runtime.features import Features

_RING = 10  # pixels around a node, in which its lines end
_FEWEST_LINKED = 3
_CONNECTED = 0.75  # the share of the named boxes that have a link


def left_out(outline: Outline) -> list[Suspect]:
    """The named boxes without a link, where nearly all others have one. Those in a group are often just listed."""
    boxes = [n for n in outline.graph.nodes if n.label and n.shape not in ("text", "picture") and not n.group]
    alone = [Suspect("unlinked", node.box, (node.id,)) for node in boxes if not outline.degrees[node.id]]
    return alone if len(boxes) - len(alone) >= max(_FEWEST_LINKED, _CONNECTED * len(boxes)) else []


def nameless(outline: Outline) -> list[Suspect]:
    """The linked nodes without a name, where nearly all others have one. In some kinds, symbols need none."""
    linked = [node for node in outline.graph.nodes if outline.degrees[node.id]]
    groups = {group.id for group in outline.graph.groups}
    blank = [Suspect("nameless", node.box, (node.id,)) for node in linked if not node.label and node.id not in groups]
    is_usual = len(linked) - len(blank) >= max(_FEWEST_LINKED, _CONNECTED * len(linked))
    return blank if is_usual and outline.graph.kind in ("flow", "tree") else []


def thing_features(outline: Outline, id_: str) -> Features:
    thing = outline.things[id_]
    return {
        "confidence": thing.confidence if isinstance(thing, Blob) else 1,  # OCR is simulated in training
        "is_text": not isinstance(thing, Blob),
        "is_picture": isinstance(thing, Blob) and thing.shape == "picture",
        "is_container": isinstance(thing, Blob) and thing.is_container,
        "is_named": id_ in outline.named,
        "is_unlinked": not outline.degrees[id_],
    }


def doubtful_nodes(survey: Survey) -> Iterator[tuple[Suspect, Features]]:
    outline, maps = survey.outline, survey.maps
    labels, largest = Counter(outline.owners.values()), max(outline.reach.values(), default=1)
    left = {
        "shaft": maps.values[channels.SHAFT] * (survey.lines == 0),
        "head": maps.values[channels.HEAD] * (survey.heads == 0),
        "tail": maps.values[channels.TAIL] * (survey.tails == 0),
    }
    for node in outline.graph.nodes:
        if node.part_of:
            continue
        box = geometry.bounds(survey.outlines[node.id])
        around, inside = maps.window(geometry.grown(box, _RING)), maps.window(box)
        is_own = (survey.blobs[inside] == survey.numbers[node.id]).astype(np.float32)
        yield Suspect("node" if outline.degrees[node.id] else "unlinked", node.box, (node.id,)), {
            **thing_features(outline, node.id),
            "is_decision": node.shape == "diamond",
            "is_grouped": bool(node.group),
            "labels": labels[node.id],
            "short_side": min(geometry.size(box)) / 20,
            "long_side": max(geometry.size(box)) / 20,
            "incoming": min(outline.incoming[node.id], 3),
            "outgoing": min(outline.outgoing[node.id], 3),
            "share_of_largest_part": outline.reach.get(node.id, 0) / largest,
            "covered": (maps.covered[inside] * is_own).sum() / max(is_own.sum(), 1),
            **{f"{name}_left_around": cells[around].max() for name, cells in left.items()},
            "shaft_left_in_all": left["shaft"][around].sum(),
        }  # fmt: skip
