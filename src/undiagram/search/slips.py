"""The words of an index that a word of a query may stand for, after a slip in typing or in OCR.

An index holds only the hashes of its words, so every spelling that is one edit away is looked up.
"""

import string
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, product

from undiagram.search.space import Axis, Vector
from undiagram.words import ocr_folded

Counts = Callable[[Sequence[Axis]], list[int]]  # how many diagrams have each axis

_WEIGHT = 0.6  # of a match with a slip, where an exact one has 1
_SHORTEST, _LONGEST = 5, 30  # letters; a word that no diagram has may be one shorter
_MOST_WORDS, _MOST_SPELLINGS = 12, 6
_OF_WORDS = ("word", "link", "leaves", "enters", "inherits", "part", "many", "under")


def _one_edit_away(word: str) -> Iterator[str]:
    letters = {*string.ascii_lowercase, *word}
    for start, end in ((word[:place], word[place:]) for place in range(len(word) + 1)):
        yield from (start + end[1:], start + end[1:2] + end[:1] + end[2:])
        yield from (start + letter + rest for letter in letters for rest in (end, end[1:]))


def _other_spellings(words: list[str], counts: Counts) -> Iterator[tuple[str, list[str]]]:
    for word, count in zip(words[:_MOST_WORDS], counts([("word", word) for word in words]), strict=False):
        guesses = {first + second for first, second in pairwise(words) if word in (first, second)}  # a lost space
        if word.isalpha() and _SHORTEST - (not count) <= len(word) <= _LONGEST:
            guesses.update(_one_edit_away(word.replace("m", "rn")) if "m" in word else (), _one_edit_away(word))
        spellings = sorted(set(map(ocr_folded, guesses)).difference(words))
        found = sorted(zip(counts([("word", each) for each in spellings]), spellings, strict=True), reverse=True)
        yield word, [spelling for holders, spelling in found[:_MOST_SPELLINGS] if holders]


def alternatives(query: Vector, counts: Counts) -> dict[Axis, Vector]:
    """For each axis that others can meet: itself, then those others from the commonest, and how well each does."""
    others = dict(_other_spellings([axis[1] for axis in query if axis[0] == "word"], counts))
    found = {}
    for axis in (axis for axis in query if axis[0] in _OF_WORDS and any(map(others.get, axis[1:]))):
        spellings = product(*([word, *others.get(word, ())] for word in axis[1:]))
        found[axis] = {(axis[0], *words): _WEIGHT for words in spellings} | {axis: 1.0}
    return found
