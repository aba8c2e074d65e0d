"""Selects nodes by their place in the flow: between two others, first or last, on one level, or leading back."""

from dataclasses import replace

import networkx

from undiagram.answering.exact.selections import Selector
from undiagram.answering.exact.sets import Selection, difference, intersection, union

_TERMINALS = ("start", "begin", "end", "stop", "finish")


def _levels(selector: Selector) -> dict[str, int]:
    """Each node's distance from the start."""
    layers = networkx.bfs_layers(selector.knowledge.flow, list(selector.starts().members))
    return {id_: level for level, layer in enumerate(layers) for id_ in layer}


def between(selector: Selector, first: Selection, second: Selection) -> Selection:
    """From the first to the second, or else the other way."""
    both = union(first, second, "and")
    onward, back = (
        intersection(selector.along(a, "arrow", True, "deep", b), selector.along(b, "arrow", False, "deep", a))
        for a, b in ((first, second), (second, first))
    )
    is_onward = selector.along(first, "arrow", True, "deep").members.keys() & second.members
    return replace(difference(onward if is_onward else back, both), description=f"what lies between {both.operand}")


def ends(selector: Selector, is_last: bool) -> Selection:
    """Where the arrows begin or end. The step beside a node called Start or End counts too."""
    found = selector.with_links("arrow", is_last, "none")
    marks = [id_ for id_ in found.members if selector.knowledge.label(id_).casefold() in _TERMINALS]
    beside = selector.along(selector.of(marks, "the end" if is_last else "the start"), "arrow", not is_last, 1)
    return union(found, beside) if marks else found


def outermost(selector: Selector, among: Selection, is_last: bool) -> Selection:
    levels = _levels(selector)
    wanted = (max if is_last else min)((levels[id_] for id_ in among.members if id_ in levels), default=-1)
    members = {id_: each for id_, each in among.members.items() if levels.get(id_) == wanted}
    said = "farthest from" if is_last else "nearest to"
    return replace(among, members=members, description=f"what is {said} the start, of {among.operand}")


def level_with(selector: Selector, named: Selection) -> Selection:
    depth = len(selector.along(named, "reports", True, "deep").members)
    level = selector.along(selector.with_links("reports", True, "none"), "reports", False, depth)
    return replace(difference(level, named), description=f"what is on the same level as {named.operand}")


def leading_back(selector: Selector, targets: Selection | None) -> Selection:
    """The steps with an arrow that closes a loop, to one of the targets or to any step."""
    knowledge, levels = selector.knowledge, _levels(selector)
    loops = {id_: n for n, part in enumerate(networkx.strongly_connected_components(knowledge.flow)) for id_ in part}
    members = {
        a: knowledge.evidence(a, b)
        for a, b in knowledge.flow.edges
        if loops[a] == loops[b] and (b in targets.members if targets else levels.get(b, 0) <= levels.get(a, -1))
    }
    return Selection(members, "what leads back" + (f" to {targets.operand}" if targets else ""))
