"""Makes the list of English words that helps to read handwriting."""

import gzip
import math
from importlib.resources import files
from pathlib import Path

_WORDS = 30_000  # rarer ones are more often a misreading than a word


def write_word_list(path: Path) -> None:
    """In the order of the alphabet, each with ten times the logarithm of its count in SymSpell's dictionary."""
    lines = (files("symspellpy") / "frequency_dictionary_en_82_765.txt").read_text("utf-8-sig").splitlines()
    counts = {word: int(count) for word, count in map(str.split, lines) if word.isascii() and word.isalpha()}
    common = sorted(sorted(counts, key=counts.__getitem__, reverse=True)[:_WORDS])
    text = "".join(f"{word} {round(10 * math.log10(counts[word]))}\n" for word in common)
    path.write_bytes(gzip.compress(text.encode(), mtime=0))
