"""The phrases that stand for the grammar's terms: those for any diagram, and those for a topic such as lanes."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from undiagram.answering.questions.stems import stems

Topics = tuple[str, ...]  # tables of topics.toml; a later one overrules an earlier
LONGEST_PHRASE = 6


@cache
def _table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))


@cache
def _phrases(topics: Topics) -> dict[tuple[str, ...], str]:
    if not topics:
        return {stems(words): term for term, phrases in _table("terms.toml").items() for words in phrases.split(",")}
    last = _table("topics.toml")[topics[-1]]
    return _phrases(topics[:-1]) | {stems(words): term for term, each in last.items() for words in each.split(",")}


@cache
def known_words(topics: Topics = ()) -> frozenset[str]:
    return frozenset(word for words in _phrases(topics) for word in words)


@cache
def lone_words() -> frozenset[str]:
    """Those that are a term by themselves, in any diagram."""
    return frozenset(words[0] for words in _phrases(()) if len(words) == 1)


def leading_term(words: Sequence[str], topics: Topics) -> tuple[str, int]:
    """The term for the longest phrase that the stems begin with, and its length. Empty if there is none."""
    for length in range(min(len(words), LONGEST_PHRASE), 0, -1):
        if term := _phrases(topics).get(tuple(words[:length])):
            return term, length
    return (words[0] if words[0].isdecimal() and words[0].isascii() and len(words[0]) < 3 else ""), 1
