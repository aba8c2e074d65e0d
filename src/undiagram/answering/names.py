"""Matches the names in a question to the entities of a diagram."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from undiagram.words import MATCH_THRESHOLD, normalised, ocr_folded, phrase, similarity

_LETTER = re.compile(r"\W*(?:(?:letter|label|stage|step|part|point|phase|number|at)\s+)*\W*(\w{1,2})[^\w+#]*", re.I)
_LONGEST_MENTION = 48  # tokens
_ARTICLES = ("a", "an", "the")
_MARGIN = 0.05


@dataclass(frozen=True)
class Name:
    words: str
    entity: str  # the id of the node, group or text that it names
    letter: str = ""  # stands for it in a key
    is_on_arrow: bool = False
    is_title: bool = False
    is_row: bool = False


@dataclass(frozen=True)
class Mention:
    start: int  # tokens
    end: int
    name: Name


class Names:
    def __init__(self, names: Sequence[Name]) -> None:
        self.all = [name for name in names if phrase(name.words).key]
        self.by_letter = {name.letter.casefold(): name for name in reversed(names) if name.letter}
        self._by_key: dict[str, list[Name]] = {}
        for name in self.all:
            self._by_key.setdefault(phrase(name.words).key, []).append(name)
        self.words = {word for name in self.all for word in phrase(name.words).words}
        self._mentions: dict[tuple[str, ...], list[Mention]] = {}

    def lettered(self, text: str) -> Name | None:
        """The name whose letter the text is."""
        letter = _LETTER.fullmatch(text)
        is_a_name = len(phrase(text).key) > 2 and phrase(text).key in self._by_key  # a node may be called "Stage B"
        return self.by_letter.get(letter[1].casefold()) if letter and not is_a_name else None

    def spelled_out(self, text: str) -> str:
        name = self.lettered(text)
        return name.words if name else text

    def closest(self, text: str, among: Sequence[Name] | None = None) -> dict[Name, float]:
        """The names that fit best, with their similarity, which may be below ``MATCH_THRESHOLD``."""
        if (name := self.lettered(text)) and (among is None or name in among):
            return {name: 1.0}
        if exact := [name for name in self._by_key.get(phrase(text).key, ()) if among is None or name in among]:
            return dict.fromkeys(exact, 1.0)
        scores = {name: similarity(text, name.words) for name in (self.all if among is None else among)}
        best = max(scores.values(), default=0)
        if best < MATCH_THRESHOLD and (letter := _LETTER.fullmatch(text)) and letter[1] != text:
            return self.closest(letter[1], among)
        return {name: score for name, score in scores.items() if score > max(0.25, best - _MARGIN * (best < 1) - 1e-9)}

    def mentions(self, tokens: Sequence[str]) -> list[Mention]:
        """The runs of tokens that spell a whole name, with up to one edit per five letters. None overlap."""
        if (key := tuple(tokens)) not in self._mentions:
            self._mentions[key] = self._best_mentions(tokens)
        return self._mentions[key]

    def _best_mentions(self, tokens: Sequence[str]) -> list[Mention]:
        taken: set[int] = set()
        found = []
        for _, mention in sorted(self._possible_mentions(tokens), key=lambda scored: -scored[0]):
            if taken.isdisjoint(span := range(mention.start, mention.end)):
                taken.update(span)
                found.append(mention)
        return found

    def _possible_mentions(self, tokens: Sequence[str]) -> Iterator[tuple[float, Mention]]:
        # A question that repeats the title is only saying which diagram it means.
        names = [name for name in self.all if not name.is_title]
        words, keys = [normalised(token) for token in tokens], [ocr_folded(phrase(name.words).key) for name in names]
        longest = 1.3 * max(map(len, keys), default=0)
        runs = {}
        for start in (start for start, word in enumerate(words) if word):
            run = ""
            for end, word in enumerate(words[start : start + _LONGEST_MENTION], start + 1):
                if len(run := run + word) > longest:
                    break
                if word:
                    runs[start, end] = ocr_folded(run)
        if not runs:
            return
        lengths = np.array([len(key) for key in keys])
        edits = process.cdist(list(runs.values()), keys, scorer=OSA.distance, dtype=np.int16)
        gains = np.where(edits <= lengths // 5, lengths - 2.5 * edits, 0)
        for (start, end), gain, best in zip(runs, gains.max(axis=1), gains.argmax(axis=1), strict=True):
            # "Can a" is no slip for "Canvas".
            if gain > 0 and (words[end - 1] not in _ARTICLES or runs[start, end] == keys[best]):
                yield float(gain), Mention(start, end, names[best])
