"""Corrects what OCR gets wrong in code, which it never learned to spell."""

import re
import unicodedata

_CORRECTIONS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        # Most fonts draw I and l alike.
        (r"(?<=[a-z])(?<![aiou])(?<![Ww]or)(?<![ihw]e)ld(?=s?(?![a-z]))", "Id"),
        (r"(?<![aeiou])ln(?=fo|dex|put|st|t|it|voice)", "In"),
        (r"ltem", "Item"),
        # Two brackets touch, and so do two underscores.
        (r"^([^(]*\w)(?:\)|\(0|0\)|\((?=:|$))(?![^(]*\))", r"\1()"),
        (r"^([^[]*\w)\]", r"\1[]"),
        (r"^([-+#~]? ?)_*([a-z]+)_+ ?\(", r"\1__\2__("),
        (r"^([-+#~]? ?__[a-z]+)_(?= ?:)", r"\1__"),
    )
]


def corrected(text: str) -> str:
    if (narrow := unicodedata.normalize("NFKC", text)).isascii():  # such as a full-width colon among Latin letters
        text = narrow
    for pattern, replacement in _CORRECTIONS:
        text = pattern.sub(replacement, text)
    return text
