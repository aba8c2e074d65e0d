"""Words without their endings, so that "published" finds the step "Publish"."""

import re
from functools import lru_cache

from undiagram.words import TOKEN, normalised

_IRREGULAR = {
    form: verb
    for verb, *forms in map(str.split, (
        "go goes going went", "take took taken", "get got gotten", "come came", "send sent", "lead led", "run ran",
        "use used using", "die dies died dying", "break broke broken", "lose lost", "write wrote written", "feed fed",
        "pay paid", "make made", "give gave given", "hold held", "build built", "buy bought", "sell sold", "keep kept",
        "begin began begun", "choose chose chosen", "draw drew drawn", "meet met", "find found",
    ))
    for form in forms
}  # fmt: skip


@lru_cache(maxsize=1 << 14)
def stem(token: str) -> str:
    """Empty for punctuation."""
    word = _IRREGULAR.get(token.casefold()) or normalised(token)
    if (bare := re.sub(r"(?<=[a-z]{3})(ing|ed)$", "", word)) != word:
        is_short = re.fullmatch(r"[^aeiou][aeiou][^aeiouwxy]", bare)  # "named", "taking"
        bare = re.sub(r"(?<=[a-z]{3}[eo]l)l$", "", bare)  # "cancelled"
        word = f"{bare}e" if is_short else re.sub(r"(?<=..)([^lsf])\1$", r"\1", re.sub("i$", "y", bare))
    return word.removesuffix("e") if len(word) > 4 else word


def stems(text: str) -> tuple[str, ...]:
    return tuple(word for token in TOKEN.findall(text) if (word := stem(token)))
