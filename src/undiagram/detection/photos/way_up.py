"""Which way is up, from how well the text reads."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from undiagram.detection.ocr import aspect, typical_words_first
from undiagram.drawing.parts import TextLine
from undiagram.geometry import Array

Reader = Callable[[Array], TextLine]  # reads a quad from its first corner to its second

_LONG = 1.7  # a shorter quad may hold a letter or two, any way round
_SURE, _LEGIBLE, _LEAD = 0.97, 0.8, 0.06
_MOST_READ, _ENOUGH_LETTERS = 10, 8
_LEAST_SHARE = 0.75
_LIKE_ARROWHEADS = "AVYvy47"


def _is_plainly_upright(quads: list[Array], read: Reader) -> bool:
    """Mostly settled by one line. It must not be short, since the recogniser can read "End" upside down."""
    letters = 0
    for quad in typical_words_first(quads)[:3]:
        if (line := read(quad)).score < _SURE:
            return False
        if (letters := letters + len(line.text)) >= _ENOUGH_LETTERS:
            break
    return True


def _vote(quad: Array, read: Reader) -> int | None:
    turns = (0, 2) if aspect(quad) > _LONG else (1, 3) if aspect(quad) < 1 / _LONG else (0, 1, 2, 3)
    lines = {turn: read(np.roll(quad, -turn, axis=0)) for turn in turns}
    *_, second, best = sorted(lines, key=lambda turn: lines[turn].score)
    text = lines[best].text
    is_text = len(text) > 1 or (text.isascii() and text.isalnum() and text not in _LIKE_ARROWHEADS)
    return best if is_text and lines[best].score > max(_LEGIBLE, lines[second].score + _LEAD) else None


def quarter_turns(quads: list[Array], read: Reader) -> int:
    """How often to turn the picture anticlockwise. Most of its text must agree, so sideways labels do not turn it."""
    wide, tall = ([quad for quad in quads if aspect(quad) ** sign > _LONG] for sign in (1, -1))
    if len(wide) >= len(tall) and _is_plainly_upright(quads, read):
        return 0
    voters = wide + tall if len(wide + tall) > 3 else quads
    sample = sorted(voters, key=aspect, reverse=True)[:: -(-len(voters) // _MOST_READ) or 1]
    votes = Counter[int]()
    for quad in sample:
        if (vote := _vote(quad, read)) is not None:
            votes[vote] += 1
        if votes[0] > (1 - _LEAST_SHARE) * len(sample):
            return 0
    turn, count = (votes.most_common(1) or [(0, 0)])[0]
    return turn if count >= max(2, _LEAST_SHARE * votes.total(), 0.3 * len(sample)) else 0
