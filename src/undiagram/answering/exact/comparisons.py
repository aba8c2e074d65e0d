"""Reads questions on which of two things has more of something: "Does Auth have more callers than Orders?"."""

import re
from collections.abc import Iterator

from undiagram.answering.exact import results
from undiagram.answering.exact.phrases import NOUN, VERB, PhraseReader
from undiagram.answering.exact.results import Reading
from undiagram.answering.operations.findings import joined

_MORE = rf"(?:(?P<verb>{VERB})(?: to)?(?P<by> by)? )?(?P<way>more|fewer)(?: (?P<noun>{NOUN}))?"


def compared(reader: PhraseReader, text: str) -> Iterator[Reading]:
    m = re.fullmatch(rf"#\d+ {_MORE} than #\d+", text) or re.fullmatch(rf"what {_MORE} #\d+ or #\d+", text)
    # "Which eats more?" asks for an amount, which no arrow shows.
    if not m or bool(m["verb"]) == bool(m["noun"]) or "@" in text or (m["verb"] and "than" not in text):
        return
    knowledge, subjects = reader.selector.knowledge, reader.each_named(text)
    found = [reader.degree(each, m["verb"] or m["noun"], bool(m["by"])) for each in subjects]
    first, second = (len(each.members) * (1 if m["way"] == "more" else -1) for each in found)
    evidence = joined(part for each in found for part in (each.about, *each.members.values()))
    understood = f"whether there are {m['way']} of {found[0].operand} than of {found[1].operand}"
    if "than" in text:
        reason = f"There are {abs(first)} and {abs(second)}."
        yield results.verdict(knowledge, first > second, understood, evidence, reason)
    else:
        name = "Neither" if first == second else subjects[first < second].description
        yield results.in_words(understood, [name], results.support_of(knowledge, evidence))
