"""Where a graph differs from the truth: the targets of the models that decide when to warn."""

from collections import defaultdict
from difflib import SequenceMatcher

import numpy as np

from undiagram import geometry
from undiagram.checking.suspects import Suspect
from undiagram.diagram.constituents import Arrow
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import RelationshipKind
from undiagram.diagram.view import Node

_Key = tuple[str, str, bool]


def _likeness(found: Node, true: Node) -> float:
    """The same box, or the same name in about the same place."""
    if not (overlap := geometry.iou(found.box, true.box)):
        return 0
    has_its_name = overlap > 0.02 and bool(true.label) and SequenceMatcher(None, found.label, true.label).ratio() >= 0.8
    return overlap + has_its_name if overlap >= 0.5 or has_its_name else 0


def _matches(found: ParseGraph, true: ParseGraph) -> dict[str, str]:
    matches: dict[str, str] = {}
    pairs = ((likeness, a.id, b.id) for a in found.nodes for b in true.nodes if (likeness := _likeness(a, b)))
    for _, ours, theirs in sorted(pairs, reverse=True):
        if ours not in matches and theirs not in matches.values():
            matches[ours] = theirs
    return matches


def _links(graph: ParseGraph, names: dict[str, str]) -> dict[_Key, list[str]]:
    """The arrows of each link, the most confident first."""
    arrows = (str(r.connector) for r in dict.fromkeys(graph.relationships) if r.kind is RelationshipKind.LINK)
    links = defaultdict(list)
    for edge, arrow in sorted(zip(graph.edges, arrows, strict=True), key=lambda pair: -pair[0].confidence):
        ends = [names.get(end, f"unmatched {end}") for end in (edge.source, edge.target)]
        source, target = ends if edge.directed else sorted(ends)
        links[source, target, edge.directed].append(arrow)
    return dict(links)


class Faults:
    """Both graphs have the same coordinates."""

    def __init__(self, found: ParseGraph, true: ParseGraph) -> None:
        self._names = _matches(found, true)
        ours, theirs = _links(found, self._names), _links(true, {node.id: node.id for node in true.nodes})
        self._wrong = {arrow for key, arrows in ours.items() for arrow in arrows[len(theirs.get(key, ())) :]}
        missed = {key: arrows for key, arrows in theirs.items() if len(arrows) > len(ours.get(key, ()))}
        self._missed_pairs = {frozenset(key[:2]) for key in missed}
        self._missed_ends = {end for key in missed for end in key[:2]}
        # A line that reaches nothing is no link, but the reader should hear of it.
        told = {r.connector for r in true.relationships} - {arrow for arrows in missed.values() for arrow in arrows}
        paths = [np.array(c.path) for c in true.constituents if isinstance(c, Arrow) and c.id not in told]
        self._points = np.vstack([np.zeros((0, 2)), *(geometry.resampled(path, 4) for path in paths)])
        self._pointers = {
            r.connector: (r.origin, str(r.destination))
            for r in found.relationships
            if r.kind is RelationshipKind.POINTER
        }

    def _is_missed(self, ends: tuple[str, ...]) -> bool:
        return frozenset(self._names.get(end) for end in ends) in self._missed_pairs

    def are_at(self, suspect: Suspect) -> bool:
        match suspect.reason:
            case "link":
                return suspect.ids[0] in self._wrong
            case "pointer":
                return self._is_missed(self._pointers[suspect.ids[0]])
            case "rejected":
                return self._is_missed(suspect.ids)
            case "node" | "unlinked":
                name = self._names.get(suspect.ids[0])
                return name in self._missed_ends if name else suspect.reason == "node"
        return bool((geometry.box_distances(self._points, suspect.box) <= 0).any())
