"""Tries each wording of a question in each vocabulary, until the grammar reads it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from undiagram.answering import lexicon
from undiagram.answering.exact import results, steps
from undiagram.answering.exact.conditions import along_arrows, arrows_for, branch_for, clauses_of
from undiagram.answering.exact.grammar import is_about_a_lane, readings
from undiagram.answering.exact.phrases import RELATION
from undiagram.answering.exact.relations import is_a_hierarchy
from undiagram.answering.exact.results import Reading
from undiagram.answering.exact.selections import Selector
from undiagram.answering.exact.sequences import sequence_readings
from undiagram.answering.exact.sets import union
from undiagram.answering.exact.terms import term_sequences
from undiagram.answering.exact.vocabulary import Topics
from undiagram.answering.exact.wordings import wordings
from undiagram.answering.knowledge import Knowledge, Unanswerable
from undiagram.answering.questions.forms import Form

_OF_ORDER = re.compile(r"@|^what if|\b(?:after|before|later|earlier|last|loop)\b|(?<!\S)\d")
_NOT_OF_LINKS = re.compile(
    r"\$|\b(?:perform|inside|hold|lane|group|task|handover|row|attribute|method)\b"
    r"|^(#0 )?(who|by) #\d+$|^who (after|before)|^what do #0 (1|last)$"
)
_LIMITS = r"\b(?:only|not|none|loop|except|than|morethan|lessthan|but|without|fail|if)\b"
_OF_ARROWS = re.compile("predecessor|successor|upstream|downstream")
_EITHER_ORDER = re.compile(r"\b(?:before|after)(?: or (?:before|after))+\b", re.IGNORECASE)
_OF_PEOPLE = re.compile(
    r"\b(?:whom?|people|employees|any\w+)\b.*\b(?:under|below|above|report|manag|superv)", re.IGNORECASE
)
_NOT_OF_FOOD = ("class", "er", "sequence")


def _topics(knowledge: Knowledge, question: str, is_food_web: bool) -> Iterator[Topics]:
    """The words of this kind of diagram come first. Some overrule common words, which are then tried alone."""
    kind, common = knowledge.graph.kind, ("food" if is_food_web else "other",)
    has_steps = Selector(knowledge, is_food_web).is_flowchart and not is_food_web
    has_levels = not (is_food_web or (has_steps and kind != "tree")) and is_a_hierarchy(knowledge)
    applies = {
        "steps": has_steps,
        "state": kind == "state",
        "hierarchy": has_levels,
        "tree": kind == "tree" or (has_levels and bool(_OF_PEOPLE.search(question))),
        "groups": kind != "sequence" and any(group.label for group in knowledge.graph.groups),
        "rows": bool(knowledge.rows) and kind != "state",
        "schema": kind in ("class", "er"),
        "class": kind == "class",
        "er": kind == "er",
    }
    own = [topic for topic, is_so in applies.items() if is_so]
    ways = (own, [topic for topic in own if topic != "groups"], own[:has_steps])
    yield from dict.fromkeys((*common, *topics) for topics in ways)


def _on_a_branch(selector: Selector, question: str) -> Iterator[Reading]:
    """ "Is it published if it is valid?" has no answer where that takes a further decision."""
    knowledge = selector.knowledge
    for main, condition in clauses_of(question):
        if not (taken := arrows_for(knowledge, condition)):
            continue
        for terms in term_sequences(knowledge, main, ("other", "steps")):
            if m := re.fullmatch(r"(?:must )?(?:link to |reach )?#(0)(?: reach| must)?", terms.text):
                step, branch = selector.named(terms.names[int(m[1])]), along_arrows(knowledge, taken)
                decision = selector.of([taken[0].source], "the decision again")
                onward = union(branch, selector.along(branch, "arrow", True, "deep", decision))
                is_open = steps.ends_without(selector, branch, union(step, decision)).members
                if not (onward.members.keys() & step.members and is_open) or re.match(r"\W*(can|could)", main, re.I):
                    yield results.holds_for(knowledge, step, onward)


def _in_any_terms(knowledge: Knowledge, question: str, form: Form, is_food_web: bool) -> Iterator[Reading]:
    for topics in _topics(knowledge, question, is_food_web):
        for terms in term_sequences(knowledge, question, topics):
            if knowledge.graph.kind == "sequence" and _OF_ORDER.search(terms.text):
                continue  # the arrows alone do not tell the order of messages
            if knowledge.graph.kind == "class" and "class" not in topics and _OF_ARROWS.search(terms.text):
                continue  # a class's arrow points at its parent
            needs_links = "schema" not in topics and not _NOT_OF_LINKS.search(terms.text)
            selector = Selector(knowledge, is_food_web, needs_links and not is_about_a_lane(knowledge, terms))
            with suppress(Unanswerable):  # a name without arrows, which the interpreter's operations explain
                for reading in readings(selector, terms, form) if knowledge.flow or not needs_links else ():
                    reason = f"{reading.finding.reason} {selector.assumption}".strip()
                    yield replace(reading, finding=replace(reading.finding, reason=reason))


def _all_readings(knowledge: Knowledge, question: str, form: Form) -> Iterator[Reading]:
    is_food_web = knowledge.graph.kind not in _NOT_OF_FOOD and lexicon.is_food_web(
        map(knowledge.label, knowledge.flow), question
    )
    for wording in wordings(knowledge, question):
        with suppress(Unanswerable):
            if knowledge.graph.kind == "sequence":
                yield from sequence_readings(knowledge, wording, form)
            elif form == "yes or no":
                yield from _on_a_branch(Selector(knowledge, is_food_web), wording)
            elif form in ("open", "unclear") and (branch := branch_for(knowledge, wording)):
                yield results.members(knowledge, branch, counts=False)
        yield from _in_any_terms(knowledge, wording, form, is_food_web)


def is_compound(knowledge: Knowledge, question: str) -> bool:
    """Whether it limits a relation or makes it depend on something, which no learned operation on arrows does."""
    terms = next(term_sequences(knowledge, question, ("other",)), None)
    return bool(terms and re.search(_LIMITS, terms.text) and re.search(rf"(?<!\S){RELATION}(?!\S)", terms.text))


def _which_order(knowledge: Knowledge, question: str) -> Reading | None:
    """ "Before or after?" is two questions, of which one must be true."""
    both = {
        word: exact_reading(knowledge, _EITHER_ORDER.sub(word, question), "yes or no") for word in ("before", "after")
    }
    true = [(word, reading) for word, reading in both.items() if reading and reading.finding.text == "Yes"]
    if len(true) != 1:
        return None
    return results.in_words(true[0][1].understood, [true[0][0].capitalize()], true[0][1].finding.support)


def exact_reading(knowledge: Knowledge, question: str, form: Form) -> Reading | None:
    if _EITHER_ORDER.search(question):
        return _which_order(knowledge, question)
    has_structure = knowledge.flow or knowledge.rows or knowledge.graph.groups
    return next(_all_readings(knowledge, question, form), None) if has_structure else None
