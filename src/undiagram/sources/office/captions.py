"""Tells a figure's caption by its first words."""

import re

from undiagram.words import FIGURE

# "Figure 3 shows ..." is prose, so what follows the number must not start with a small letter.
_START = re.compile(rf"(?i:{FIGURE})\.?\s?(?:[A-Z][.-]?)?\d++(?:[.-]\d+)*+[a-z]?+(?!\s*[a-zà-ÿа-я,]|\s*[にはをの])")


def is_caption(text: str) -> bool:
    return bool(_START.match(text))
