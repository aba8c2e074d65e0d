"""How likely a word, or the start of one, is in English. Any other word is possible too."""

import gzip
import math
from bisect import bisect_left
from functools import cache, lru_cache

import numpy as np

from undiagram.weight_folders import SHIPPED

WORD_LIST = SHIPPED / "english_words.txt.gz"
_EVENNESS = 0.9  # a power of the counts: labels use "the" and "of" less than books do
_UNLISTED, _LETTER = 0.02, 1 / 25  # the chances of a word that is not in the list, and of each of its letters


@cache
def _table() -> tuple[list[str], list[float]]:
    """The words in order, and the sum of the chances of those before each."""
    fields = gzip.decompress(WORD_LIST.read_bytes()).decode().split()
    weights = 10 ** (_EVENNESS / 10 * np.array(fields[1::2], float))
    return fields[::2], np.append(0, weights.cumsum() / weights.sum()).tolist()


@lru_cache(maxsize=50_000)
def log_chance(letters: str, is_whole: bool) -> float:
    """Of a word that is these small letters, or that begins with them."""
    words, sums = _table()
    first, after = bisect_left(words, letters), bisect_left(words, letters + (" " if is_whole else "~"))
    unlisted = math.log(_UNLISTED) + (len(letters) + is_whole) * math.log(_LETTER)
    return math.log(sums[after] - sums[first] + math.exp(unlisted)) if after > first else unlisted


def is_listed(word: str) -> bool:
    words = _table()[0]
    return words[min(bisect_left(words, word), len(words) - 1)] == word
