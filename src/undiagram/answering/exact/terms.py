"""A question as the grammar's terms: "Which services call Auth?" is ``what link #0``."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from undiagram.answering.exact.phrases import RELATION
from undiagram.answering.exact.spans import Span, name_spans
from undiagram.answering.exact.vocabulary import LONGEST_PHRASE, Topics, known_words, leading_term
from undiagram.answering.knowledge import Knowledge
from undiagram.answering.questions.stems import stem, stems
from undiagram.words import TOKEN

_MOST_TOKENS, _MOST_AMBIGUOUS, _MOST_TERMS = 120, 4, 16
_VERBS = ("link", "lead", "eat")
_OPENS_A_CLAUSE = re.compile(r"that|which|who|whatever|those|.+['’]s?|['’]s?", re.IGNORECASE)
_OPENS_A_PHRASE = re.compile(r"what|the|of|(any|some|every)thing", re.IGNORECASE)
_SAID_TWICE = re.compile(r"\b(?:(link|after) \1|link (downstream|upstream)|(link) (?:to )?link)\b")


@dataclass(frozen=True)
class Terms:
    text: str  # separated by spaces; #0 is the first of ``names``, @0 the same on an arrow, and $0 in a row
    names: tuple[str, ...]
    may_nest: bool = False  # "after the step after" is two relations, and "the next step after" is one


def taken_out(pattern: str, text: str) -> tuple[str, str]:
    """The pattern's first group, and the terms without the match."""
    found = re.search(rf"(?<!\S){pattern}(?!\S)", text)
    return (found[1], " ".join(f"{text[: found.start()]} {text[found.end() :]}".split())) if found else ("", text)


def _is_in_a_phrase(span: Span, words: Sequence[str], topics: Topics) -> bool:
    """As a node called "End" is in "in the end"."""
    for start in range(max(0, span.end - LONGEST_PHRASE), span.start + 1):
        term, length = leading_term(words[start:], topics)
        if term != "filler" and start + length >= span.end and length > span.end - span.start:
            return True
    return False


def _what_passes(knowledge: Knowledge) -> set[str]:
    """The noun that several steps end with, as in "Pay claim" and "Decline claim". Alone, it means "it"."""
    labels = {stems(node.label) for node in knowledge.graph.nodes}
    return {word for word, uses in Counter(label[-1] for label in labels if len(label) > 1).items() if uses > 1}


def _terms(
    tokens: Sequence[str], words: Sequence[str], spans: Sequence[Span], topics: Topics, pronouns: set[str]
) -> Terms | None:
    starts, terms, names, place = {span.start: span for span in spans}, list[str](), list[str](), 0
    relations = list[int]()
    while place < len(words):
        if span := starts.get(place):
            terms.append(f"{span.sign}{len(names)}")
            names.append(span.name)
            place = span.end
            continue
        term, length = leading_term(words[place : min((s for s in starts if s > place), default=len(words))], topics)
        if length > 1 and tokens[place + length - 1].lower() == "first" and term in ("filler", "what"):
            term, length = leading_term(words[place : place + length - 1], topics)  # its stem is that of "one"
        term = term or "filler" * (words[place] in pronouns)
        relations += [place] * any(re.fullmatch(RELATION, each) for each in term.split())
        # "What is it called?" is no question about calls.
        is_lone_participle = (
            term in _VERBS and tokens[place].endswith(("ed", "sent", "eaten")) and not {"by", "from"} & set(words)
        )
        if not term or is_lone_participle:
            return None
        if term != "filler" and (term != "do" or terms[-1:] in (["what"], ["count"], ["animal"])):
            terms.append(term)
        place += length
    may_nest = len(relations) > 1 and (
        re.match(rf"(what|count) do {RELATION} ", " ".join(terms)) is not None
        or any(map(_OPENS_A_PHRASE.fullmatch, tokens[relations[0] : relations[-1]]))
        or any(map(_OPENS_A_CLAUSE.fullmatch, tokens[1 : relations[-1]]))
    )
    text = " ".join(terms) if may_nest else _SAID_TWICE.sub(r"\1\2\3", " ".join(terms))
    return Terms(text, tuple(names), may_nest) if len(terms) <= _MOST_TERMS else None


def term_sequences(knowledge: Knowledge, question: str, topics: Topics) -> Iterator[Terms]:
    """Each way to account for every word. A name such as "Call" is tried as a name first, and then as a word."""
    tokens = [token for token in TOKEN.findall(question) if stem(token)]
    if len(tokens) > _MOST_TOKENS:
        return
    words, known = [stem(token) for token in tokens], known_words(topics)
    pronouns = _what_passes(knowledge) if "steps" in topics else set()
    for spans in name_spans(knowledge, tokens, words, known):
        ambiguous = [span for span in spans if known.issuperset(words[span.start : span.end])][:_MOST_AMBIGUOUS]
        orders = [(True,) if _is_in_a_phrase(span, words, topics) else (False, True) for span in ambiguous]
        for are_words in product(*orders):
            dropped = {span for span, is_word in zip(ambiguous, are_words, strict=True) if is_word}
            if terms := _terms(tokens, words, [span for span in spans if span not in dropped], topics, pronouns):
                yield terms
