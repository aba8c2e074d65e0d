"""Operations on the whole graph: its ends, its order and its size."""

import math
from collections.abc import Callable
from dataclasses import replace

import networkx

from undiagram.answering.knowledge import Knowledge, Unanswerable
from undiagram.answering.lexicon import stage_of
from undiagram.answering.operations import findings
from undiagram.answering.operations.arrows import claimed_sequence, direction
from undiagram.answering.operations.findings import DOUBTFUL, Finding, Support, joined
from undiagram.answering.questions.interpreter import Interpretation
from undiagram.answering.reasoner.choices import Choice
from undiagram.diagram.relationships import RelationshipKind
from undiagram.words import number_in, phrase

_START_WORDS, _END_WORDS = {"start", "begin"}, {"end", "stop", "finish"}


def _one_way(knowledge: Knowledge) -> networkx.DiGraph:
    """Each line without a head in its likelier direction, and no loop from a node to itself."""
    if not knowledge.flow:
        raise Unanswerable("No arrows were found in the diagram.")
    flow = networkx.DiGraph()
    flow.add_nodes_from(knowledge.flow)
    flow.add_edges_from((a, b) for a, b in knowledge.flow.edges if a != b and direction(knowledge, a, b) >= DOUBTFUL)
    return flow


def _confidence(knowledge: Knowledge) -> float:
    return 1.0 if any(map(knowledge.leads, knowledge.graph.edges)) else DOUBTFUL


def _around(knowledge: Knowledge, id_: str) -> Support:
    edges = [
        edge for other in networkx.all_neighbors(knowledge.flow, id_) for edge in knowledge.evidence(id_, other)[2:]
    ]
    return Support(_confidence(knowledge), (knowledge.entities[id_], *edges))


def _start(knowledge: Knowledge, flow: networkx.DiGraph) -> tuple[str, float]:
    """The first node and its confidence. A cycle has no source, so its labels decide."""

    def rank(id_: str) -> tuple[float, float]:
        label = knowledge.label(id_)
        is_source = not flow.pred[id_]
        hints = (
            phrase(label).key in _START_WORDS,
            is_source and bool(label),
            stage_of(label) == 0,
            number_in(label) == 1,
            is_source,
        )
        best_hint = next((place for place, hint in enumerate(hints) if hint), math.inf)
        return best_hint, knowledge.entities[id_].box[1]

    start = min(max(networkx.weakly_connected_components(flow), key=len), key=lambda id_: (rank(id_), id_))
    return start, _confidence(knowledge) if rank(start)[0] < math.inf else DOUBTFUL


def starts_of(knowledge: Knowledge) -> list[str]:
    """The nodes that no arrow enters, or else the likeliest start of the cycle."""
    flow = _one_way(knowledge)
    if sources := [id_ for id_ in flow if not flow.pred[id_]]:
        return sources
    start, confidence = _start(knowledge, flow)
    steps = [id_ for id_ in networkx.ancestors(flow, start) | {start} if len(flow[id_]) == 1]  # a decision is no start

    def rank(id_: str) -> tuple[bool, float, str]:
        is_a_branch = any(len(flow[before]) > 1 for before in flow.pred[id_])
        return is_a_branch, sum(knowledge.entities[id_].box[:2]), id_

    return [min(steps, key=rank) if confidence <= DOUBTFUL and steps else start]


def _ordered(knowledge: Knowledge) -> tuple[dict[str, int], Support]:
    """How many arrows each node lies from the start."""
    flow = _one_way(knowledge)
    start, confidence = _start(knowledge, flow)
    evidence = joined(
        [knowledge.each([start]), *(knowledge.evidence(*ends) for ends in networkx.bfs_edges(flow, start))]
    )
    return networkx.single_source_shortest_path_length(flow, start), Support(confidence, evidence)


def _extremes(knowledge: Knowledge, interpretation: Interpretation, is_first: bool) -> Finding:
    flow = _one_way(knowledge)
    beyond, words = (flow.pred, _START_WORDS) if is_first else (flow.succ, _END_WORDS)
    members = {
        id_: findings.scaled(_around(knowledge, id_), 1.0 if phrase(knowledge.label(id_)).key in words else 0.9)
        for id_ in flow
        if not beyond[id_]
    }
    depths, support = _ordered(knowledge)
    deepest = max(depths.values())
    for id_, depth in depths.items():
        nearness = 1 - depth / (deepest + 1) if is_first else (depth + 1) / (deepest + 1)
        is_extreme = nearness == 1 and not any(not beyond[other] for other in depths) and not interpretation.counts
        members.setdefault(
            id_, Support(support.strength * (0.9 if is_extreme else 0.3 * nearness), knowledge.each([id_]))
        )
    heading = "Where the arrows begin" if is_first else "Where the arrows end"
    return findings.entities(
        knowledge, interpretation, members, heading, () if not interpretation.counts else support.evidence
    )


def first(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
    return _extremes(knowledge, interpretation, is_first=True)


def last(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
    return _extremes(knowledge, interpretation, is_first=False)


def nth(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
    (depths, support), place = _ordered(knowledge), int(interpretation.number or 1)
    if place - 1 not in depths.values():
        raise Unanswerable(f"The diagram has no step {place}.")
    members = {id_: findings.scaled(support, 1 / (1 + 3 * abs(depth + 1 - place))) for id_, depth in depths.items()}
    return findings.entities(
        knowledge, interpretation, members, f"Step {place}, counted from {knowledge.name(next(iter(depths)))}"
    )


def _depth(knowledge: Knowledge, depths: dict[str, int], mention: tuple[str, ...]) -> tuple[int, str]:
    found = [(depths[id_], id_) for id_ in knowledge.resolve(mention) if id_ in depths]
    if not found:
        raise Unanswerable(f"No arrows lead from the start to “{' '.join(mention)}”.")
    return min(found)


def place_in_order(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
    depths, support = _ordered(knowledge)
    depth, id_ = _depth(knowledge, depths, interpretation.a)
    reason = f"{knowledge.name(id_)} is step {depth + 1}, counted from {knowledge.name(next(iter(depths)))}."
    return findings.count(depth + 1, reason, support)


def _one_of_two(knowledge: Knowledge, interpretation: Interpretation, place: int) -> Finding:
    depths, support = _ordered(knowledge)
    ranked = sorted(_depth(knowledge, depths, mention) for mention in (interpretation.a, interpretation.b))
    if ranked[0][0] == ranked[1][0]:
        raise Unanswerable("The diagram puts neither before the other.")
    return findings.entities(
        knowledge, interpretation, {ranked[place][1]: support}, ("The earlier", "The later")[place]
    )


def earlier(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
    return _one_of_two(knowledge, interpretation, 0)


def later(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
    return _one_of_two(knowledge, interpretation, 1)


def order(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
    depths, support = _ordered(knowledge)
    start = next(iter(depths))
    is_a_chain = len(set(depths.values())) == len(depths)
    text = (" → " if is_a_chain else ", ").join(map(knowledge.name, depths))

    def score_choice(choice: Choice) -> Support:
        return findings.scaled(claimed_sequence(knowledge, choice), 1 if start in choice.listed[0] else 0.9)

    return Finding(text, f"Following the arrows from {knowledge.name(start)}: {text}.", support, score_choice)


def count_items(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
    """What arrows join, and named shapes. Loose texts count only where there are no arrows."""
    named = [node for node in knowledge.graph.nodes if node.label]
    shapes = [node.id for node in named if node.shape not in ("text", "picture")]
    ids = list(dict.fromkeys([*knowledge.flow, *shapes])) if knowledge.flow else [node.id for node in named]
    if not ids:
        raise Unanswerable("No items were found in the diagram.")
    parts = [len(part) for part in networkx.weakly_connected_components(knowledge.flow)]
    others = [*parts, len(knowledge.flow), len(named), sum(bool(knowledge.label(id_)) for id_ in ids)]
    support = Support(1 if knowledge.flow else DOUBTFUL, knowledge.each(ids))
    return findings.count(len(ids), f"Items in the diagram: {len(ids)}.", support, others)


def count_arrows(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
    """An arrow with two heads is two edges, but one arrow."""
    links = [r for r in knowledge.graph.relationships if r.kind is RelationshipKind.LINK]
    arrows = len({(link.connector, frozenset((link.origin, link.destination))) for link in links})
    support = Support(1, knowledge.graph.edges)
    return findings.count(arrows, f"Arrows in the diagram: {arrows}.", support, [len(links), len(knowledge.flow.edges)])


def decisions_of(knowledge: Knowledge) -> list[str]:
    flow = _one_way(knowledge)
    forks = [id_ for id_ in flow if len(flow[id_]) > 1]
    diamonds = [id_ for id_, node in knowledge.nodes.items() if node.shape == "diamond" and id_ in flow]
    labelled = [id_ for id_ in forks if any(edge.label for to in flow[id_] for edge in knowledge.edges(id_, to))]
    return [*diamonds, *labelled] or forks


def decisions(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
    members = {id_: _around(knowledge, id_) for id_ in decisions_of(knowledge)}
    searched = () if members else knowledge.each(_one_way(knowledge))
    return findings.entities(knowledge, interpretation, members, "Decisions", searched)


def has_loop(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
    flow = _one_way(knowledge)
    flow.add_edges_from(networkx.selfloop_edges(knowledge.flow))
    if networkx.is_directed_acyclic_graph(flow):
        return findings.yes_or_no(
            False, "No arrows lead back to where they began.", knowledge.graph.edges, _confidence(knowledge)
        )
    loop = [source for source, _ in networkx.find_cycle(flow)]
    description = " → ".join(map(knowledge.name, [*loop, loop[0]]))
    return findings.yes_or_no(True, f"{description}.", knowledge.evidence(*loop, loop[0]), _confidence(knowledge))


def _by_degree(sides: tuple[str, ...], what: str) -> Callable[[Knowledge, Interpretation], Finding]:
    def operation(knowledge: Knowledge, interpretation: Interpretation) -> Finding:
        flow = _one_way(knowledge)
        degrees = {id_: len({other for side in sides for other in getattr(flow, side)[id_]}) for id_ in flow}
        best = (min if interpretation.negated else max)(degrees.values())
        members = {
            id_: findings.scaled(
                _around(knowledge, id_), 1 if degree == best else 0.65 * 0.7 ** (abs(degree - best) - 1)
            )
            for id_, degree in degrees.items()
        }
        heading = f"{'Fewest' if interpretation.negated else 'Most'} {what} ({best})"
        return findings.entities(knowledge, replace(interpretation, negated=""), members, heading)

    return operation


most_out = _by_degree(("succ",), "arrows out")
most_in = _by_degree(("pred",), "arrows in")
most_linked = _by_degree(("succ", "pred"), "neighbours")
