"""Reads questions about a course of steps: when one is taken, whether it must be, and where branches meet."""

import re
from collections.abc import Iterator

from undiagram.answering.exact import results
from undiagram.answering.exact.phrases import PhraseReader
from undiagram.answering.exact.results import Reading
from undiagram.answering.exact.selections import Selector
from undiagram.answering.exact.sets import Selection, difference, intersection, union
from undiagram.answering.knowledge import Knowledge
from undiagram.answering.operations.findings import joined
from undiagram.answering.questions.stems import stems
from undiagram.diagram.view import Edge

_MUST = "(?:must|depend)(?: must| depend)?"


def _deciding_arrows(knowledge: Knowledge, step: str) -> list[Edge]:
    """The nearest branches that lead to it. Empty if it can be reached without taking one."""
    found, seen = [], {step}
    for here in (waiting := [step]):
        if not knowledge.flow.pred[here]:
            return []
        for before in knowledge.flow.pred[here]:
            edges = knowledge.edges(before, here)
            if len(knowledge.flow[before]) > 1 or knowledge.graph.kind == "state":
                found += edges
            elif before not in seen:
                seen.add(before)
                waiting.append(before)
    decided = {(edge.source, edge.target) for edge in found}
    is_a_choice = not any(
        all((source, target) in decided for target in knowledge.flow[source]) and len(knowledge.flow[source]) > 1
        for source, _ in decided
    )
    return found if is_a_choice and all(edge.label for edge in found) else []


def _conditions(knowledge: Knowledge, step: Selection) -> Iterator[Reading]:
    if edges := [edge for id_ in step.members for edge in _deciding_arrows(knowledge, id_)]:
        texts = [
            f"{edge.label}, in {knowledge.name(edge.source)}" if knowledge.graph.kind == "state" else
            f"{knowledge.label(edge.source)} is {edge.label}" if knowledge.label(edge.source) else edge.label
            for edge in edges
        ]  # fmt: skip
        evidence = joined([step.about, *((*knowledge.each([edge.source]), edge) for edge in edges)])
        yield results.in_words(
            f"the branch that leads to {step.operand}", texts, results.support_of(knowledge, evidence)
        )


def _events(reader: PhraseReader, source: str, target: str | None) -> Reading:
    knowledge, starts = reader.selector.knowledge, reader.named(source)
    ends = reader.named(target) if target else None
    edges = [e for e in knowledge.graph.edges if e.source in starts.members and (not ends or e.target in ends.members)]
    understood = f"the labels on the arrows from {starts.operand}" + (f" to {ends.operand}" if ends else "")
    support = results.support_of(knowledge, (*starts.about, *edges))
    return results.in_words(understood, list(dict.fromkeys(edge.label for edge in edges if edge.label)), support)


def open_readings(reader: PhraseReader, text: str) -> Iterator[Reading]:
    selector = reader.selector
    if selector.knowledge.graph.kind == "state":  # "What takes it from A to B?"
        text = re.sub(r"^what (?=(?:link )?from #\d+ to #)", "what event ", text)
    if m := re.fullmatch(r"condition (?:to |lead to |link to |link )?(?:reach )?(#\d+)(?: reach| link)?", text):
        yield from _conditions(selector.knowledge, reader.named(m[1]))
    elif m := re.fullmatch(r"what event (?:event )?(?:link )?(?:from )?(#\d+)(?: link)?(?: to (#\d+))?", text):
        found = _events(reader, m[1], m[2])
        yield from [found] if found.finding.text != "Nothing" else []
    elif m := re.fullmatch(r"from what (?:thing )?@(\d+)", text):
        words = set(reader.names[int(m[1])].split())
        edges = [edge for edge in selector.knowledge.graph.edges if words <= set(stems(edge.label))]
        sources = {edge.source: (*selector.knowledge.each([edge.source]), edge) for edge in edges}
        yield results.members(selector.knowledge, Selection(sources, "where the arrows with that label begin"), False)
    elif m := re.fullmatch(r"what (?:do )?(?:path )?(?:from )?(#\d+) and (#\d+) merge(?: loop)?", text):
        first, second = (selector.along(reader.named(each), "arrow", True, "deep") for each in m.groups())
        common = intersection(first, second)
        later = selector.along(common, "arrow", True, 1)
        if (meeting := difference(common, later)).members or not common.members:
            yield results.members(selector.knowledge, meeting, counts=False)


def ends_without(selector: Selector, starts: Selection, avoided: Selection) -> Selection:
    """The last steps that can be reached from the starts without passing it."""
    ends = selector.with_links("arrow", True, "none")
    return intersection(
        union(difference(starts, avoided), selector.along(starts, "arrow", True, "deep", avoided)), ends
    )


def closed_readings(reader: PhraseReader, text: str) -> Iterator[Reading]:
    """Whether a step is always taken, can be left out, or can be taken as well as another."""
    selector = reader.selector
    must = re.fullmatch(rf"{_MUST}(?: through| reach| to)? (#\d+)(?: reach)?|(#\d+) {_MUST}(?: reach)?", text)
    may = re.fullmatch(r"(?:(?:any )?path )?(?:to )?without (#\d+)|(#\d+) (?:optional|without)", text)
    if m := re.fullmatch(r"after (#\d+) (#\d+)(?: loop)?", text):
        later = selector.along(reader.named(m[1]), "arrow", True, reader.depth or "deep")
        yield results.holds_for(selector.knowledge, reader.named(m[2]), later)
    elif reader.is_common and re.fullmatch(r"(?:reach )?#\d+ and #\d+", text):
        first, second = reader.each_named(text)
        around = union(selector.along(first, "arrow", True, "deep"), selector.along(first, "arrow", False, "deep"))
        yield results.holds_for(selector.knowledge, second, around)
    elif (found := must or may) and selector.with_links("arrow", True, "none").members:
        step = reader.named(found[1] or found[2])
        detours = ends_without(selector, selector.starts(), step)
        understood = f"whether {'every' if must else 'some'} path from start to end {'passes' if must else 'avoids'}"
        evidence = joined([step.about, *list(detours.members.values())[:1]])
        reason = "" if detours.members else "No path avoids it."
        holds = bool(detours.members) != bool(must)
        yield results.verdict(selector.knowledge, holds, f"{understood} {step.operand}", evidence, reason)
