"""Operations on the arrows at one or two entities: next, previous, branches, labels and paths."""

from collections.abc import Iterator
from itertools import islice, pairwise, product

import networkx

from undiagram.answering.knowledge import Knowledge, Unanswerable, box_centre
from undiagram.answering.operations import findings
from undiagram.answering.operations.findings import DOUBTFUL, Finding, Support, joined, strongest
from undiagram.answering.questions.interpreter import Interpretation
from undiagram.answering.reasoner.choices import Choice
from undiagram.diagram.view import Edge
from undiagram.words import MATCH_THRESHOLD, listed, similarity, yes_or_no_label

_EXTRA_STEPS = 4


def direction(knowledge: Knowledge, source: str, target: str) -> float:
    """The confidence that the flow goes from source to target. Lines with no head mostly run clockwise."""
    if knowledge.is_directed(source, target):
        return 1.0
    (x0, y0), (x1, y1) = (box_centre(knowledge.entities[id_].box) for id_ in (source, target))
    x, y = knowledge.graph.canvas.width / 2, knowledge.graph.canvas.height / 2
    return DOUBTFUL if (x0 - x) * (y1 - y) > (y0 - y) * (x1 - x) else DOUBTFUL - 0.1


def _steps_from(knowledge: Knowledge, starts: list[str], steps: int, forward: bool) -> dict[str, Support]:
    """The nodes that many arrows away. Nearby nodes, and those across a reversed arrow, get weak support."""
    flow = knowledge.flow if forward else knowledge.flow.reverse(copy=False)
    members: dict[str, Support] = {}
    front = {start: (1.0, [start]) for start in starts}
    for step in range(1, steps + _EXTRA_STEPS):
        reached: dict[str, tuple[float, list[str]]] = {}
        for here, (confidence, path) in front.items():
            for there in flow[here]:
                ends = (here, there) if forward else (there, here)
                onward = min(confidence, direction(knowledge, *ends)), [*path, there]
                reached[there] = max(reached.get(there, onward), onward, key=lambda route: route[0])
        for there, (confidence, path) in reached.items():
            is_past_nameless = step > steps and not any(map(knowledge.label, path[steps:-1]))
            nearness = 1 if step == steps else 0.65 if is_past_nameless else 0.3 / abs(step - steps)
            if confidence * nearness > members.get(there, Support()).strength and (
                step == steps or there not in starts
            ):
                members[there] = Support(confidence * nearness, knowledge.evidence(*(path if forward else path[::-1])))
        front = reached
    for start in starts:
        for other in flow.pred[start]:
            members.setdefault(other, Support(0.1, knowledge.evidence(start, other)))
    return members


def _edges_labelled(knowledge: Knowledge, mention: str, edges: list[Edge]) -> list[Edge]:
    """ "Yes" matches an arrow labelled "True" if none is labelled "Yes"."""
    mention = knowledge.names.spelled_out(mention)
    meaning = yes_or_no_label(mention) or "other"
    scores = [max(similarity(mention, e.label), MATCH_THRESHOLD * (yes_or_no_label(e.label) == meaning)) for e in edges]
    return [edge for edge, score in zip(edges, scores, strict=True) if score >= max(MATCH_THRESHOLD, *scores)]


def _ends_of(knowledge: Knowledge, edges: list[Edge], forward: bool, strength: float = 1.0) -> dict[str, Support]:
    return {
        edge.target if forward else edge.source: Support(strength, (*knowledge.each((edge.source, edge.target)), edge))
        for edge in edges
    }


def _adjacent(knowledge: Knowledge, interpretation: Interpretation, forward: bool) -> Finding:
    steps, word = int(interpretation.number or 1), "after" if forward else "before"
    try:
        starts = knowledge.resolve(interpretation.a)
    except Unanswerable:
        if not (edges := _edges_labelled(knowledge, " ".join(interpretation.a), list(knowledge.graph.edges))):
            raise
        return findings.entities(
            knowledge, interpretation, _ends_of(knowledge, edges, forward), f"{word.title()} {edges[0].label}"
        )
    members = _steps_from(knowledge, starts, steps, forward)
    heading = f"{'Directly' if steps == 1 else f'{steps} steps'} {word} {knowledge.name(starts[0])}"
    edges = knowledge.flow.out_edges(starts) if forward else knowledge.flow.in_edges(starts)
    arrows = {(*ends, edge.label): edge for ends in edges for edge in knowledge.edges(*ends)}
    if interpretation.counts and steps == 1 and all(edge.directed for edge in arrows.values()):
        found = findings.entities(knowledge, interpretation, members, heading, knowledge.each(starts))
        return findings.count(len(arrows), found.reason, found.support)
    for name in (name for name in knowledge.names.all if name.is_on_arrow):
        if on := [edge for edge in arrows.values() if name.words in edge.label]:
            members.setdefault(name.entity, Support(0.45, tuple(on)))
    return findings.entities(knowledge, interpretation, members, heading, knowledge.each(starts))


def next_(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
    return _adjacent(knowledge, interpretation, forward=True)


def previous(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
    return _adjacent(knowledge, interpretation, forward=False)


def neighbours(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
    starts = knowledge.resolve(interpretation.a)
    members = {
        other: Support(1, knowledge.evidence(start, other))
        for start in starts
        for other in networkx.all_neighbors(knowledge.flow, start)
    }
    return findings.entities(knowledge, interpretation, members, f"Joined to {knowledge.name(starts[0])}")


def _reached(knowledge: Knowledge, interpretation: Interpretation, forward: bool) -> Finding:
    starts = knowledge.resolve(interpretation.a)
    members = {
        there: Support(1, knowledge.evidence(*((here, there) if forward else (there, here))))
        for start in starts
        for here, there in networkx.bfs_edges(knowledge.flow, start, reverse=not forward)
    }
    heading = f"{'Reached from' if forward else 'Leading to'} {knowledge.name(starts[0])}"
    return findings.entities(knowledge, interpretation, members, heading, knowledge.each(starts))


def downstream(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
    return _reached(knowledge, interpretation, forward=True)


def upstream(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
    return _reached(knowledge, interpretation, forward=False)


def branch(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
    if not (mention := " ".join(interpretation.label)):
        return next_(knowledge, interpretation)
    starts = knowledge.resolve(interpretation.a) if interpretation.a else list(knowledge.flow)
    edges = [edge for ends in knowledge.flow.out_edges(starts) for edge in knowledge.edges(*ends)]
    taken, strength = _edges_labelled(knowledge, mention, edges), 1.0
    if not taken and interpretation.a:
        # Of two outgoing arrows, take the one that is not labelled with the opposite answer.
        opposite = {"yes": "no", "no": "yes"}.get(yes_or_no_label(mention), "")
        ruled_out = _edges_labelled(knowledge, opposite, edges)
        taken = [edge for edge in edges if edge not in ruled_out and (ruled_out or not edge.label)]
        strength = 0.8 if ruled_out and len(taken) == 1 else 0.55
    where = f" from {knowledge.name(starts[0])}" if interpretation.a else ""
    if not taken:
        raise Unanswerable(f"No arrow{where} is labelled “{mention}”.")
    members = _ends_of(knowledge, edges, True, 0.1) | _ends_of(knowledge, taken, True, strength)
    return findings.entities(knowledge, interpretation, members, f"Along the arrow “{mention}”{where}")


def _pairs(knowledge: Knowledge, interpretation: Interpretation) -> Iterator[tuple[str, str]]:
    """Several nodes may share a name."""
    return islice(product(knowledge.resolve(interpretation.a), knowledge.resolve(interpretation.b)), 100)


def arrow_label(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
    sources, targets = (
        set(knowledge.resolve(ends) if ends else knowledge.flow) for ends in (interpretation.a, interpretation.b)
    )
    if not interpretation.a and not interpretation.b:
        raise Unanswerable("The question names no arrow that was recognised.")
    pairs = [(a, b) for a, b in knowledge.flow.edges if a in sources and b in targets]
    pairs = pairs or [
        (a, b)
        for a, b in knowledge.flow.edges
        if b in sources and a in targets and interpretation.a and interpretation.b
    ]
    labels = list(dict.fromkeys(edge.label for pair in pairs for edge in knowledge.edges(*pair) if edge.label))
    if not labels:
        if interpretation.a and interpretation.b and not pairs:
            return between(knowledge, interpretation)  # a process may be drawn as a node
        raise Unanswerable("No label was found on that arrow.")
    description = listed([f"from {knowledge.name(a)} to {knowledge.name(b)}" for a, b in pairs])
    support = Support(1, joined(knowledge.evidence(*pair) for pair in pairs))
    return findings.text_answer(listed(labels), f"On the arrow {description}: {listed(labels)}.", support, labels)


def shortest_path(knowledge: Knowledge, pairs: list[tuple[str, str]]) -> list[str]:
    """Empty where there is none. From a node to itself, it is a loop."""
    flow = knowledge.flow
    legs = [([a], near, b) if a == b else ([], a, b) for a, b in pairs for near in (flow[a] if a == b else (a,))]
    paths = [head + networkx.shortest_path(flow, a, b) for head, a, b in legs if networkx.has_path(flow, a, b)]
    return min(paths, key=len, default=[])


def _path_support(knowledge: Knowledge, path: list[str]) -> Support:
    return Support(min((direction(knowledge, *ends) for ends in pairwise(path)), default=1), knowledge.evidence(*path))


def path_text(knowledge: Knowledge, path: list[str]) -> str:
    return " → ".join(map(knowledge.name, path))


def _route(knowledge: Knowledge, interpretation: Interpretation) -> list[str]:
    pairs = list(_pairs(knowledge, interpretation))
    if not (route := shortest_path(knowledge, pairs)):
        raise Unanswerable("No arrows lead from {} to {}.".format(*map(knowledge.name, pairs[0])))
    return route


def between(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
    """ "Between" does not always say which end is first, so the other way round counts if it is shorter."""
    pairs = list(_pairs(knowledge, interpretation))
    members: dict[str, Support] = {}
    for strength, ends in ((1.0, pairs), (0.9, [pair[::-1] for pair in pairs])):
        for a, b in ends:
            for inner in (inner for inner in knowledge.flow[a] if b in knowledge.flow[inner] and inner not in (a, b)):
                members[inner] = Support(strength, knowledge.evidence(a, inner, b))
        if members:
            break
    routes = [shortest_path(knowledge, pairs), shortest_path(knowledge, [pair[::-1] for pair in pairs])]
    if not members and (route := min(filter(None, routes), key=len, default=[])):
        members = dict.fromkeys(route[1:-1], Support(0.8, knowledge.evidence(*route)))
        for name in (name for name in knowledge.names.all if name.is_on_arrow and len(route) == 2):
            if any(name.words in edge.label for edge in knowledge.edges(*route)):
                members[name.entity] = Support(0.8, knowledge.evidence(*route))
    a, b = pairs[0]
    for near in (*knowledge.flow.succ[a], *knowledge.flow.pred[b]):
        members.setdefault(near, Support(0.3 * (near not in (a, b)), knowledge.each([near])))
    if strongest(members.values()).strength < 0.3:
        raise Unanswerable(f"Nothing was found between {knowledge.name(a)} and {knowledge.name(b)}.")
    heading = f"Between {knowledge.name(a)} and {knowledge.name(b)}"
    return findings.entities(knowledge, interpretation, members, heading, knowledge.each((a, b)))


def claimed_sequence(knowledge: Knowledge, choice: Choice) -> Support:
    """Whether arrows join the entities that a choice lists, in its order."""
    steps = []
    for before, after in pairwise(choice.listed):
        links = (
            Support(before[a] * after[b] * (direction(knowledge, a, b) if a != b else 0.9), knowledge.evidence(a, b))
            for a, b in product(before, after)
            if knowledge.flow.has_edge(a, b) or a == b
        )
        steps.append(strongest(links))
    return findings.all_of(steps)


def path(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
    route = _route(knowledge, interpretation)

    def score_choice(choice: Choice) -> Support:
        return findings.scaled(claimed_sequence(knowledge, choice), 1 if route[-1] in choice.listed[-1] else 0.6)

    description = path_text(knowledge, route)
    return Finding(description, f"The shortest way: {description}.", _path_support(knowledge, route), score_choice)


def distance(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
    route = _route(knowledge, interpretation)
    return findings.count(
        len(route) - 1, f"The shortest way: {path_text(knowledge, route)}.", _path_support(knowledge, route)
    )


def _yes_or_no_for(knowledge: Knowledge, pairs: list[tuple[str, str]], route: list[str], missing: str) -> Finding:
    if route:
        support = _path_support(knowledge, route)
        return findings.yes_or_no(True, f"{path_text(knowledge, route)}.", support.evidence, support.strength)
    reason = f"{missing} from {knowledge.name(pairs[0][0])} to {knowledge.name(pairs[0][1])}."
    return findings.yes_or_no(False, reason, knowledge.evidence(*pairs[0]))


def linked(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
    pairs = list(_pairs(knowledge, interpretation))
    route = next((list(pair) for pair in pairs if knowledge.flow.has_edge(*pair)), [])
    return _yes_or_no_for(knowledge, pairs, route, "No arrow leads")


def joined_either_way(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
    pairs = list(_pairs(knowledge, interpretation))
    route = next((list(ends) for pair in pairs for ends in (pair, pair[::-1]) if knowledge.flow.has_edge(*ends)), [])
    if route:
        return findings.yes_or_no(
            True, f"{' and '.join(map(knowledge.name, route))} are joined.", knowledge.evidence(*route)
        )
    return _yes_or_no_for(knowledge, pairs, route, "No line runs")


def reaches(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
    pairs = list(_pairs(knowledge, interpretation))
    return _yes_or_no_for(knowledge, pairs, shortest_path(knowledge, pairs), "No arrows lead")
