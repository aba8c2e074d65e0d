"""The vector space that diagrams and sentences share.

A vector is sparse, and its axes have names: ("word", "fox"), ("node", "red"), ("link", "rabbit", "fox"). A link is
the tensor product of the words at its two ends, so it differs from its reverse, whatever the names are.
"""

import hashlib
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from undiagram.words import TOKEN, normalised, ocr_folded, phrase

VERSION = 3  # raise it whenever a diagram's vector changes; an index then recomputes its vectors
Axis = tuple[str, ...]
Vector = dict[Axis, float]

# One long axis that no sentence has gives diagrams nearly the same length. Otherwise a small diagram that holds
# half of a query would have a higher cosine than a large one that holds all of it.
BIAS = 40.0
_BIAS_AXIS = ("ballast",)  # stored indexes hold the hash of this name
_WORDS_OF_AN_END = 6
_WIDTH, _COPIES = 1024, 4


class Feature(NamedTuple):
    axis: Axis
    value: float
    part: str  # the text, link or appearance that gives it


def words_of(text: str) -> list[str]:
    """Normalised: no case, plurals, stop words or characters that OCR confuses. A lone letter is a name."""
    content_words = phrase(text).words
    words = (normalised(token) for token in TOKEN.findall(text) if token == "A")
    return list(dict.fromkeys(word if word.isdigit() else ocr_folded(word) for word in (*content_words, *words)))


def pair_axes(name: str, first: Sequence[str], second: Sequence[str]) -> Iterator[Axis]:
    return ((name, a, b) for a in first[:_WORDS_OF_AN_END] for b in second[:_WORDS_OF_AN_END])


def link_axes(source: Sequence[str], target: Sequence[str]) -> Iterator[Axis]:
    return pair_axes("link", source, target)


def with_bias(vector: Vector) -> Vector:
    return vector | {_BIAS_AXIS: BIAS}


def length(vector: Vector) -> float:
    return math.hypot(*vector.values())


def keys_of(axes: Iterable[Axis]) -> NDArray[np.uint64]:
    digests = (hashlib.blake2b("\0".join(axis).encode(errors="replace"), digest_size=8).digest() for axis in axes)
    return np.frombuffer(b"".join(digests), "<u8")


def hashed(vector: Vector) -> tuple[NDArray[np.uint64], NDArray[np.float32]]:
    """A 64-bit key and a value for each axis."""
    return keys_of(vector), np.array(list(vector.values()), "<f4")


def dense(vector: Vector) -> NDArray[np.float32]:
    """A fixed width, for the probes. Each axis goes to a few places with random signs, which keeps dot products."""
    ordinary = {axis: value for axis, value in vector.items() if axis != _BIAS_AXIS}
    keys, values = hashed(ordinary)
    draws = keys.view("<u2").reshape(-1, _COPIES).astype(int)
    projected = np.zeros(_WIDTH, np.float32)
    np.add.at(projected, 1 + draws // 2 % (_WIDTH - 1), (draws % 2 * 2 - 1) * values[:, None] / math.sqrt(_COPIES))
    projected[0] = vector.get(_BIAS_AXIS, 0)  # it would dominate any axis that shared its slot
    return projected
