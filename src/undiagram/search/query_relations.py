"""The relations that a query asks for by name, as in "Dog inherits from Animal"."""

import re
from collections.abc import Iterator
from itertools import permutations

from undiagram.search.query_words import SIGNS, split
from undiagram.search.space import Axis, Vector, link_axes, pair_axes, words_of

_IS = r"(?:(?:is|are) )?(?:an? |the )?"
# Each relation's wordings, with its first node before them, and with it after them.
_WORDINGS = {
    "inherits": (
        rf"(?:inherit|derive)s? from|extends?|implements?|{_IS}(?:subclass|subtype)(?:es|s)? of|{_IS}derived from",
        rf"{_IS}(?:superclass|supertype|base class|parent class) of|{_IS}(?:extended|implemented|inherited) by",
    ),
    "part": (f"{_IS}part of", f"{_IS}(?:composed|made up|made) of|consists? of|aggregates"),
    "many": ("ha(?:s|ve) (?:many|several|multiple)", ""),
    "under": (f"reports? to|reporting to|{_IS}managed by", f"manages|supervises|{_IS}(?:manager|boss) of"),
}
_PATTERNS = [
    (name, is_turned, re.compile(rf"(?<=\S) (?:that |which |who )?(?:{wording}) (?=\S)", re.IGNORECASE))
    for name, wordings in _WORDINGS.items()
    for is_turned, wording in enumerate(wordings)
    if wording
]
_NAME_WEIGHT, _LINK_WEIGHT, _AGAINST_THE_REVERSE = 0.3, 0.15, -0.25
_HELD_WEIGHT, _MOST_HELD_WORDS = 0.15, 8


def _name(text: str) -> list[str]:
    """Empty where it speaks of arrows, as in "an arrow extends from A to B"."""
    words = split(text)
    if any(word.is_a("edge", "from", "to", "boundary", "negation", *SIGNS) for word in words):
        return []
    return words_of(" ".join(word.text for word in words if not word.is_a("small")) or text)


def _spread(axes: Iterator[Axis], weight: float) -> Vector:
    listed = list(axes)
    return {axis: weight / len(listed) ** 0.5 for axis in listed}


def relation(query: str) -> Vector:
    """Empty unless the whole query is one. A plain link between the two counts for a little."""
    for name, is_turned, pattern in _PATTERNS:
        sides = pattern.split(" ".join(query.split()).rstrip(".?"))
        if len(sides) == 2 and all(names := list(map(_name, sides))):
            first, second = names[::-1] if is_turned else names
            return (
                {("word", word): _NAME_WEIGHT for word in (*first, *second)}
                | _spread(link_axes(second, first), _LINK_WEIGHT)
                | _spread(link_axes(first, second), _LINK_WEIGHT)
                | _spread(pair_axes(name, second, first), _AGAINST_THE_REVERSE)
                | _spread(pair_axes(name, first, second), 1)
            )
    return {}


def held_together(query: Vector) -> Vector:
    """A bonus where one of its words names a lane or a table, and another a task or a row in that."""
    words = [axis[1] for axis in query if axis[0] == "word"][:_MOST_HELD_WORDS]
    return {("holds", a, b): _HELD_WEIGHT * min(query["word", a], query["word", b]) for a, b in permutations(words, 2)}
