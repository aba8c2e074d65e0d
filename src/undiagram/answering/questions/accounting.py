"""Finds the words of a question that a learned interpretation leaves unexplained.

A word is explained if it is part of a name that the operation uses, or if the interpreter was taught it for that
operation. Words that change what is asked, such as "not" and "cost", need more than that.
"""

import json
import re
import tomllib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from rapidfuzz.distance import Indel

from undiagram.answering.knowledge import Knowledge, Unanswerable
from undiagram.answering.lexicon import is_generic_name
from undiagram.answering.questions.interpreter import Interpretation
from undiagram.answering.questions.stems import stem, stems
from undiagram.words import MATCH_THRESHOLD, TOKEN, same_word, similarity

OPERATION_WORDS = Path(__file__).with_name("operation_words.json")
_TAKES_SEVERAL = ("eaters", "food", "role_of", "effect", "effect_is", "affected", "identify")
_SMALL_WORDS = "who does do did the a an will should can why when how is it are was were has been"
_NEAR_SPELLING = 0.85


@cache
def _tables() -> dict[str, Any]:
    taught = [{"operations": name, "words": words} for name, words in json.loads(OPERATION_WORDS.read_bytes()).items()]
    return {"taught": taught} | tomllib.loads(Path(__file__).with_name("operations.toml").read_text("utf-8"))


@cache
def _words(table: str, operation: str | None = None) -> frozenset[str]:
    """The table's words for one operation, or for any."""
    entries = [(entry.get("operations", "").split(), entry["words"]) for entry in _tables()[table]]
    return frozenset(
        stems(" ".join(words for names, words in entries if not (operation and names) or operation in names))
    )


def _allowed(interpretation: Interpretation, question: str) -> frozenset[str]:
    operation = interpretation.operation
    words = (_words("taught", operation) | _words("also", operation)) - _words("reserved") | _words(
        "reserved", operation
    )
    words |= _words("reserved", "negated") if interpretation.negated else frozenset()
    phrases = (found[0] for pattern in _tables()["phrases"] for found in re.finditer(rf"\b{pattern}", question, re.I))
    return words | {interpretation.number, *stems(" ".join(phrases))}


def _is_a_slip(word: str, allowed: frozenset[str]) -> bool:
    """Whether it is a long word of the wording, with a letter left out or two letters swapped."""
    if len(word) < 5 or word in _words("taught") | _words("reserved"):
        return False
    return any(
        Indel.distance(word, known) <= 1 + (sorted(word) == sorted(known))
        for known in allowed
        if len(known) >= len(word)
    )


def _arguments(knowledge: Knowledge, interpretation: Interpretation) -> dict[str, list[str]]:
    """The names that the operation uses, for each slot in its description."""
    template, used = _tables()["descriptions"].get(interpretation.operation, ""), {}
    for slot in (slot for slot in ("a", "b", "label") if f"{{{slot}}}" in template):
        pieces, found = getattr(interpretation, slot), []
        for mention in [(each,) for each in pieces] if interpretation.operation in _TAKES_SEVERAL else [pieces]:
            with suppress(Unanswerable):
                found += [knowledge.label(id_) for id_ in knowledge.resolve(mention, linked=False)]
        is_literal = slot == "label" or (not found and interpretation.operation == "is_shown")
        used[slot] = list(dict.fromkeys(pieces if is_literal else found))
    return used


def unexplained(knowledge: Knowledge, question: str, interpretation: Interpretation) -> list[str]:
    names = [name for found in _arguments(knowledge, interpretation).values() for name in found]
    tokens = [token for token in TOKEN.findall(question) if stem(token)]
    named = {word for name in names for word in stems(name)}
    for piece in (*interpretation.a, *interpretation.b):
        if interpretation.operation in _TAKES_SEVERAL and is_generic_name(piece):
            named.update(stems(piece)[-1:])  # a role, as in "if the producers died"
        spelled = knowledge.names.spelled_out(piece)
        if any(similarity(spelled, name) >= (_NEAR_SPELLING if spelled == piece else 0.5) for name in names):
            named.update(stems(piece))
    left, allowed = (
        set(range(len(tokens))),
        _allowed(interpretation, question) | set(stems(knowledge.graph.title or "")),
    )
    others: set[int] = set()
    for m in knowledge.names.mentions(tokens):
        if any(similarity(m.name.words, name) >= MATCH_THRESHOLD for name in names):
            left -= set(range(m.start, m.end))
        elif not m.name.is_on_arrow and m.start and tokens[m.start].istitle() and len(tokens[m.start]) > 1:
            others.update(range(m.start, m.end))  # a name, even if it is also a word such as "End"
    entries = (entry for entry in _tables()["unread"] if interpretation.operation in entry["operations"].split())
    unread = (found[0] for entry in entries for found in re.finditer(entry["pattern"], question, re.IGNORECASE))
    return [words for words in unread if not named.issuperset(stems(words)[:1])] + [
        token
        for n, token in enumerate(tokens)
        if n in left
        and (stem(token) not in allowed or n in others)
        and not any(same_word(stem(token), word) for word in named)
        and (n in others or not _is_a_slip(stem(token), allowed))
    ]


def is_ambiguous(knowledge: Knowledge, interpretation: Interpretation) -> bool:
    """Whether one mention fits several names, as "claim" fits "Pay claim" and "Decline claim"."""
    several = (len(names) > 1 for slot, names in _arguments(knowledge, interpretation).items() if slot != "label")
    return interpretation.operation not in _TAKES_SEVERAL and any(several)


def says_what_to_do(knowledge: Knowledge, question: str, interpretation: Interpretation) -> bool:
    """Names and small words alone, as in "Who does Publish?", ask for no operation."""
    names = {word for found in _arguments(knowledge, interpretation).values() for n in found for word in stems(n)}
    content = set(stems(question)) - names - set(stems(_SMALL_WORDS))
    return bool(content)


def described(knowledge: Knowledge, interpretation: Interpretation) -> str:
    """The question as it was understood."""
    used = _arguments(knowledge, interpretation)
    slots = {slot: " and ".join(names or getattr(interpretation, slot)) or "anything" for slot, names in used.items()}
    moves = {"up": "increase", "down": "decrease", "same": "stay the same"}
    text: str = _tables()["descriptions"][interpretation.operation].format(
        **slots, role=interpretation.role, side=interpretation.side or "centre", number=interpretation.number or 1,
        steps=f"{interpretation.number} steps" if interpretation.number else "directly",
        change=moves[interpretation.change or "down"], outcome=moves.get(interpretation.outcome, "change"),
    )  # fmt: skip
    text = f"the opposite of ({text})" if interpretation.negated else text
    return f"the number of ({text})" if interpretation.counts and "number of" not in text else text
