"""Text that Mermaid shows as it is. Each pattern names only what Mermaid would take for something else."""

import html
import re

from undiagram.errors import one_line
from undiagram.formats.common import FRAGILE_SPACE

# Tags, maths, directives, its own placeholders for entities, and statements that it finds anywhere in a line.
_ANYWHERE = (
    rf"{FRAGILE_SPACE}|<(?=[\w/!?<])|\$(?=\$)|(?<=\$)\$|%(?=%|PDF-)|(?<=%)%|¶(?=ß)|ﬂ(?=°)"
    r"|(?i:(?<=direction)\s(?=\s*(?:TB|TD|BT|RL|LR)))"
)
_MARKDOWN = r"[\\`]|^[-+*](?= |$)|^#(?=#* )|^>|^-(?=[- ]*$)|(?<=^\d)[.)](?= )|(?<=^\d\d)[.)](?= )|\](?=[(:])"
_IN_LABELS = rf'{_ANYWHERE}|{_MARKDOWN}|"|#(?=\w+;)|:(?=fa-|//)'
_EMPHASIS = {"*": r"\*", "~": "~", "_": r"(?<![^\W_])_|_(?![^\W_])"}  # each takes two


def _entities(text: str, pattern: str) -> str:
    if re.search("style|classDef", text):  # after these words and a colon, an entity loses its semicolon
        pattern += "|:"
    if html.unescape(text) != text or re.search(r"&#?\w+;", text):
        pattern += "|&"
    return re.sub(pattern, lambda match: f"#{ord(match[0])};", one_line(text))


def _emphasis(text: str) -> str:
    return "".join(f"|{mark}" for mark in _EMPHASIS.values() if len(re.findall(mark, text)) > 1)


def label(text: str, also: str = "") -> str:
    """``also`` is a pattern for what else is special where it stands."""
    return _entities(text, _IN_LABELS + _emphasis(text) + f"|{also}" * bool(also))


def quoted(text: str, also: str = "") -> str:
    return f'"{label(text, also) or " "}"'


def after_colon(text: str) -> str:
    """The label of a relation or a transition."""
    return label(text, "[:;]")


def in_sequence(text: str) -> str:
    """A sequence diagram has neither quotes nor Markdown."""
    return _entities(text, rf"{_ANYWHERE}|[#;]|(?<=wrap):")


def in_class(text: str, also: str = "") -> str:
    """Inside a class, entities are decoded before Markdown is read, so that takes backslashes."""
    text = re.sub(rf"{_MARKDOWN}{_emphasis(text)}", lambda match: "\\" + match[0], one_line(text))
    text = re.sub(
        r"(?<=\$)(?=\$)|(?<=:)(?=fa-)", "\u2060", text
    )  # no escape stops maths or an icon; a word joiner does
    return _entities(text, rf'{_ANYWHERE}|"|#(?=\w+;)|(?<=\\)[~`]' + f"|{also}" * bool(also))
