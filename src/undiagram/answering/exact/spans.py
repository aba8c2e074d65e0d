"""Where a question names a node, a label or a row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from undiagram.answering.exact.vocabulary import lone_words
from undiagram.answering.knowledge import Knowledge
from undiagram.answering.names import Name
from undiagram.answering.questions.stems import stems
from undiagram.words import MATCH_THRESHOLD, phrase, similarity

_LONGEST_RUN = 10
_ARTICLES = frozenset(("the", "a", "an"))
_GRAMMAR = _ARTICLES | set(stems("is are was were be been being has have had get gets of my our your their its"))
_NOUN_ENDING = re.compile(r"(?<=\w{4})(?:al|ment|ation|ion|anc)$|(?<=pay)ment$")


@dataclass(frozen=True)
class Span:
    start: int  # tokens
    end: int
    name: str
    sign: str  # "#" for a node or group, "@" for a label on an arrow, "$" for a row


def _sign(name: Name) -> str:
    return "@" if name.is_on_arrow else "$" if name.is_row else "#"


def _whole_names(knowledge: Knowledge, tokens: Sequence[str]) -> list[Span]:
    return [
        Span(m.start, m.end, " ".join(stems(m.name.words)) if m.name.is_on_arrow else m.name.words, _sign(m.name))
        for m in knowledge.names.mentions(tokens)
        if similarity(" ".join(tokens[m.start : m.end]), m.name.words) >= MATCH_THRESHOLD
    ]


def _likeliest(knowledge: Knowledge, holders: list[Name], word_before: Sequence[str]) -> list[Name]:
    """A row gives way to a node. In a sequence, so does a note, and what something comes after is a message."""
    holders = [name for name in holders if not name.is_row] or holders
    if knowledge.graph.kind == "sequence":
        holders = [name for name in holders if name.is_on_arrow or name.entity in knowledge.flow] or holders
        is_a_message = bool({"after", "before"} & set(word_before))
        holders = [name for name in holders if name.is_on_arrow == is_a_message] or holders
    return holders


def _shortened(
    knowledge: Knowledge, words: Sequence[str], taken: Sequence[Span], skipped: frozenset[str]
) -> Iterator[Span]:
    """Runs of words that belong to one name only, as "payments" does to "Payment Service".

    Where more than articles are skipped, a run may take in a shorter name.
    """
    names = {name: set(stems(name.words)) - _ARTICLES for name in knowledge.names.all if not name.is_title}
    written, spans = set[str]().union(*names.values()), list(taken)
    # "The first" is seldom short for a name with a 1 in it, and a sequence may number all its messages.
    common = lone_words() | {"1", *(filter(str.isdecimal, words) if knowledge.graph.kind == "sequence" else ())}
    for length in range(min(len(words), _LONGEST_RUN), 0, -1):
        for start, end in ((start, start + length) for start in range(len(words) - length + 1)):
            run = set(words[start:end]) - skipped
            is_a_word = run <= common and not (skipped is _GRAMMAR and run in names.values())
            if not run <= written or {words[start], words[end - 1]} & skipped or is_a_word:
                continue
            met = [span for span in spans if span.start < end and start < span.end]
            are_inside = all(span in taken and start <= span.start and span.end <= end for span in met)
            if met and not (skipped is _GRAMMAR and are_inside and met[0].end - met[0].start < length):
                continue
            holders = [name for name, held in names.items() if run <= held]
            holders = [name for name in holders if run == names[name] - skipped] or holders
            holders = _likeliest(knowledge, holders, words[max(0, start - 2) : start])
            if holders and all(name.is_on_arrow for name in holders):
                spans.append(Span(start, end, " ".join(word for word in words[start:end] if word in run), "@"))
            elif len({phrase(name.words).key for name in holders}) == 1:
                spans.append(Span(start, end, holders[0].words, _sign(holders[0])))
    added = spans[len(taken) :]
    yield from (span for span in taken if not any(new.start <= span.start < new.end for new in added))
    yield from added


def _as_verbs(knowledge: Knowledge, words: Sequence[str], known: frozenset[str]) -> list[str]:
    """ "Approval" for a step called "Approve order"."""
    written = {word for name in knowledge.names.all for word in stems(name.words)}
    bare = (word if word in known or word in written else _NOUN_ENDING.sub("", word) for word in words)
    return [
        next((v for v in (verb, f"{verb}at") if v in written), word) for word, verb in zip(words, bare, strict=True)
    ]


def name_spans(
    knowledge: Knowledge, tokens: Sequence[str], words: Sequence[str], known: frozenset[str]
) -> Iterator[list[Span]]:
    """With names as they are written, and then as a sentence turns them: "once the order has been approved"."""
    whole = _whole_names(knowledge, tokens)
    yield (plain := list(_shortened(knowledge, words, whole, _ARTICLES)))
    if set(turned := list(_shortened(knowledge, _as_verbs(knowledge, words, known), whole, _GRAMMAR))) != set(plain):
        yield turned
