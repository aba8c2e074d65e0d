"""Turns selections into findings: names, a number, a path, or yes or no."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import networkx

from undiagram.answering.answer import Evidence
from undiagram.answering.exact.sets import Selection
from undiagram.answering.knowledge import Knowledge
from undiagram.answering.operations import findings
from undiagram.answering.operations.arrows import claimed_sequence, path_text
from undiagram.answering.operations.findings import DOUBTFUL, Finding, Support, joined
from undiagram.answering.questions.interpreter import Interpretation
from undiagram.diagram.view import Edge
from undiagram.words import listed

_MOST_PATHS = 100


@dataclass(frozen=True)
class Reading:
    understood: str  # the question as it was understood
    finding: Finding


def support_of(knowledge: Knowledge, evidence: Evidence, strength: float | None = None) -> Support:
    """Unless its strength is known, a line without a head may have been followed the wrong way."""
    is_doubtful = any(isinstance(each, Edge) and not knowledge.leads(each) for each in evidence)
    return Support(strength or (DOUBTFUL if is_doubtful else 1), evidence)


def _found(knowledge: Knowledge, selection: Selection) -> str:
    return f"Found: {listed([knowledge.name(id_) for id_ in selection.members]) or 'nothing'}."


def members(knowledge: Knowledge, selection: Selection, counts: bool) -> Reading:
    strength = support_of(knowledge, joined(selection.members.values()), selection.strength).strength
    supports = {id_: Support(strength, evidence) for id_, evidence in selection.members.items()}
    asked = Interpretation("", 1, counts="yes" * counts)
    finding = findings.entities(knowledge, asked, supports, "Found", selection.about or knowledge.graph.nodes)
    if supports:
        finding = replace(finding, support=Support(finding.support.strength, joined(selection.members.values())))
    return Reading("the number of " * counts + (selection.operand if counts else selection.description), finding)


def in_words(understood: str, texts: list[str], support: Support) -> Reading:
    """An answer that is not a node, such as a label or a type."""
    text = listed(texts) or "Nothing"
    return Reading(understood, findings.text_answer(text, f"Found: {text}.", support, texts))


def verdict(
    knowledge: Knowledge,
    holds: bool,
    understood: str,
    evidence: Evidence,
    reason: str = "",
    strength: float | None = None,
) -> Reading:
    edges = (each for each in evidence if isinstance(each, Edge))
    reason = reason or f"Arrows: {listed([path_text(knowledge, [e.source, e.target]) for e in edges]) or 'none'}."
    return Reading(
        understood, findings.yes_or_no(holds, reason, evidence, support_of(knowledge, evidence, strength).strength)
    )


def holds_for(
    knowledge: Knowledge, subjects: Selection, selection: Selection, is_any: bool = False, is_only: bool = False
) -> Reading:
    """Whether the subjects are in the selection. Of several nodes with one name, one is enough."""
    inside = [id_ for id_ in subjects.members if id_ in selection.members]
    names = set(map(knowledge.label, inside))
    holds = bool(inside) if is_any else names == set(map(knowledge.label, subjects.members))
    holds = holds and not (is_only and len(selection.members) > len(inside))
    shown = [selection.members[id_] for id_ in inside] if holds else [selection.about, *selection.members.values()]
    understood = f"whether {subjects.operand} is {'all of' if is_only else 'among'} {selection.operand}"
    evidence = joined([*shown, subjects.about])
    return verdict(knowledge, holds, understood, evidence, _found(knowledge, selection), selection.strength)


def exists(knowledge: Knowledge, selection: Selection) -> Reading:
    evidence, understood = (
        joined([selection.about, *selection.members.values()]),
        f"whether there is any of {selection.operand}",
    )
    return verdict(
        knowledge, bool(selection.members), understood, evidence, _found(knowledge, selection), selection.strength
    )


def amounts_to(knowledge: Knowledge, counted: Reading, is_more: bool, number: int) -> Reading:
    """Whether a count is that number, or above it."""
    finding, found = counted.finding, int(counted.finding.text.split()[0])
    understood = f"whether {counted.understood} is {'above ' * is_more}{number}"
    holds = found > number if is_more else found == number
    return verdict(knowledge, holds, understood, finding.support.evidence, finding.reason)


def fate(knowledge: Knowledge, subject: Selection, lost: Selection) -> Reading:
    reading = holds_for(knowledge, subject, lost)
    text = f"{subject.description} would {'' if reading.finding.text == 'Yes' else 'not '}be affected"
    return replace(reading, finding=findings.text_answer(text, reading.finding.reason, reading.finding.support))


def _sequence(knowledge: Knowledge, path: list[str]) -> Finding:
    text, support = path_text(knowledge, path), support_of(knowledge, knowledge.evidence(*path))
    return Finding(text, f"{text}.", support, lambda choice: claimed_sequence(knowledge, choice))


def chain(knowledge: Knowledge, path: list[str], counts: bool) -> Iterator[Reading]:
    if path:
        found = _sequence(knowledge, path)
        understood = "the number of levels in " * counts + "the longest chain"
        yield Reading(understood, findings.count(len(path), found.reason, found.support) if counts else found)


def paths(
    knowledge: Knowledge, starts: Selection, ends: Selection, without: Selection | None, counts: bool
) -> Iterator[Reading]:
    """All the paths that pass no node twice, or the shortest."""
    flow = networkx.restricted_view(knowledge.flow, without.members if without else (), ())
    pairs = [(a, b) for a in starts.members for b in ends.members if a != b]
    if len(pairs) != 1:
        return
    is_open = all(id_ in flow for id_ in pairs[0]) and networkx.has_path(flow, *pairs[0])
    found = (
        list(islice(networkx.shortest_simple_paths(flow, *pairs[0]), _MOST_PATHS if counts else 1)) if is_open else []
    )
    route = f"from {starts.operand} to {ends.operand}" + (f" without {without.operand}" if without else "")
    support = support_of(knowledge, joined([knowledge.each(pairs[0]), *(knowledge.evidence(*path) for path in found)]))
    if not counts:
        none = findings.text_answer("There is none", "No arrows lead that way.", support)
        yield Reading(f"the shortest path {route}", _sequence(knowledge, found[0]) if found else none)
    elif len(found) == _MOST_PATHS:
        many = findings.text_answer(f"{_MOST_PATHS} or more", "Counting stops there.", support)
        yield Reading(f"the number of paths {route}", many)
    else:
        reason = f"Paths: {'; '.join(path_text(knowledge, path) for path in found) or 'none'}."
        yield Reading(f"the number of paths {route}", findings.count(len(found), reason, support))
