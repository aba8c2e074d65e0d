"""Tokenising, normalising and comparing names."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from inflection import singularize
from rapidfuzz.distance import OSA, LCSseq

# Chinese and Japanese have no spaces, so each of their characters is a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
SIGNED_LETTER = r"[A-Za-z](?:\+\+|[+⁺#♯](?![A-Za-z\d]))"  # C++ and C# are words of their own, and not C
TOKEN = re.compile(
    rf"[{_UNSPACED}]|{SIGNED_LETTER}|[^\W_{_UNSPACED}]+(?:['’][^\W_{_UNSPACED}]+)*|_{{2,}}|[-=]+>|[^\s\"'`‘’“”«»_]"
)
# What a caption begins with. Match it without regard to case.
FIGURE = (
    r"(?:fig(?:ur[ea]?|uur)?|abb(?:ildung)?|diagram|exhibit|illustration|scheme|rysunek|рис(?:унок)?|[図图圖]|그림)"
)
NUMBERS = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty",
]  # fmt: skip
_ANSWERS = {"yes": "yes", "y": "yes", "true": "yes", "t": "yes", "no": "no", "n": "no", "false": "no", "f": "no"}
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_SPELLINGS = {
    **{word: str(number) for number, word in enumerate(NUMBERS)},
    **{word: str(number) for number, word in enumerate(_ORDINALS, 1)},
    **{"≤": "<=", "≥": ">=", "≠": "=", "×": "*", "−": "-", "&": "and"},
}
_OPERATORS = frozenset("<>=+-*/%")
_LOOKALIKES = str.maketrans("01l|5", "oiiis")
_STOP_WORDS = frozenset(
    "a an the of and or in on at to for from with by is are be it its this that as stage phase step".split()
)
_F_PLURAL = re.compile(r"(?:^li|kni|wi|wol|cal|hal|el|lea|loa|hoo|thie|scar|dwar)ves$")
MATCH_THRESHOLD = 0.6  # the least similarity at which a phrase matches a name


@lru_cache(maxsize=1 << 16)
def normalised(token: str) -> str:
    """A token without case, accent, plural or possessive. Empty for punctuation."""
    word = "".join(c for c in unicodedata.normalize("NFKD", token.casefold()) if not "\u0300" <= c <= "\u036f")
    word = re.sub(r"['’]s$|['’]|(?<=\d)(st|nd|rd|th)$", "", word)
    word = _SPELLINGS.get(word, word).replace("♯", "#")
    if not (any(map(str.isalnum, word)) or _OPERATORS.issuperset(word)):
        return ""
    if word.endswith("ves") and not _F_PLURAL.search(word):
        return word[:-1]  # as in "approves" and "valves", which the library would end in f
    return singularize(word) if len(word) > 3 and word.isalpha() else word


def ocr_folded(key: str) -> str:
    """Maps characters that OCR confuses, such as 0 and o, to one character."""
    return key.translate(_LOOKALIKES).replace("rn", "m")


@dataclass(frozen=True)
class Phrase:
    key: str  # all of it, without spaces
    words: tuple[str, ...]  # without stop words
    symbols: str  # the numbers, lone letters and comparisons, which tell "step 1" from "step 2"


@lru_cache(maxsize=1 << 14)
def phrase(text: str) -> Phrase:
    tokens = [
        word
        for token in TOKEN.findall(re.sub(r"(?<=[^\W\d]{2})-\s*(?=[^\W\d]{2})", " ", text))
        if (word := normalised(token))
    ]
    while len(tokens) > 1 and tokens[0] in ("a", "an", "the") and tokens[1].isalpha() and len(tokens[1]) > 1:
        del tokens[0]
    words = [word for word in tokens if word not in _STOP_WORDS and word not in _OPERATORS]
    symbols = [word for word in tokens if word.isdigit() or (len(word) == 1 and word.isascii() and word != "-")]
    symbols += [word.upper() for word in tokens if re.fullmatch(SIGNED_LETTER, word)]  # so that c is no part of it
    return Phrase("".join(tokens), tuple(words or tokens), "".join(symbols))


def _spelling_similarity(first: str, second: str) -> float:
    first, second = ocr_folded(first), ocr_folded(second)
    edits = OSA.distance(first, second, score_cutoff=(longer := max(len(first), len(second))) // 4)
    return 1 - edits / longer if edits <= (longer // 4 if longer > 4 else 0) else 0


def same_word(first: str, second: str) -> bool:
    if first.isdigit() or second.isdigit() or min(len(first), len(second)) < 3:
        return first == second
    shorter, longer = sorted((first, second), key=len)
    is_inflected = len(shorter) > 3 and longer.startswith(shorter) and len(longer) - len(shorter) < 3
    is_abbreviated = not set(shorter) & set("aeiouy") and LCSseq.similarity(shorter, longer) == len(shorter)
    return is_inflected or (first[0] == second[0] and (is_abbreviated or _spelling_similarity(first, second) > 0))


def word_overlap(words: tuple[str, ...], by: tuple[str, ...]) -> float:
    """The fraction of ``words`` that also occur in ``by``."""
    return sum(any(same_word(word, other) for other in by) for word in words) / max(1, len(words))


def similarity(asked: str, name: str) -> float:
    """From 0 to 1. Misspellings cost least, then missing words, then extra words."""
    first, second = phrase(asked), phrase(name)
    if not first.key or not second.key:
        return 0.0
    if first.key == second.key:
        return 1.0
    if ocr_folded(first.key) == ocr_folded(second.key) and len(first.key) > 1:
        return 0.97
    spelling = 0.96 * _spelling_similarity(first.key, second.key)
    asked_overlap, name_overlap = word_overlap(first.words, second.words), word_overlap(second.words, first.words)
    if first.symbols and second.symbols and first.symbols not in second.symbols and second.symbols not in first.symbols:
        return 0.55 * max(spelling, asked_overlap * name_overlap)
    same_head = 0.04 * same_word(first.words[-1], second.words[-1])
    if asked_overlap == 1:
        return max(spelling, 0.62 + 0.24 * name_overlap + same_head)
    if name_overlap == 1 and asked_overlap > 0.3:
        return max(spelling, 0.52 + 0.24 * asked_overlap + same_head)
    return max(spelling, (0.25 * (asked_overlap + name_overlap) + 2 * same_head) * (asked_overlap > 0))


def number_in(text: str) -> int | None:
    """The number in a text that has exactly one."""
    numbers = [word for token in TOKEN.findall(text) if (word := normalised(token)).isdecimal() and len(word) < 10]
    return int(numbers[0]) if len(numbers) == 1 else None


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def joined_lines(pieces: list[str]) -> str:
    """Wrapped text on one line. No space follows a hyphen, or stands between CJK characters."""
    text = ""
    for piece in filter(None, pieces):
        is_wide = bool(text) and all(
            unicodedata.east_asian_width(c) in "WF" and not "가" <= c <= "힣" for c in (text[-1], piece[0])
        )
        is_hyphenated = len(text) > 1 and text[-1] == "-" and text[-2].isalpha()
        text += piece if not text or is_wide or is_hyphenated else f" {piece}"
    return text


def yes_or_no_label(label: str) -> str:
    """ "yes" or "no" for a label such as "True" or "N", and otherwise empty."""
    return _ANSWERS.get(phrase(label).key, "")
