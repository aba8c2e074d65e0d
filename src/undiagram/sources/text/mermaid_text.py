"""Mermaid's labels and its settings in YAML."""

import html
import re
from itertools import pairwise

import yaml

from undiagram.sources.markup import lines_of_html
from undiagram.sources.stated.graph import check_limit

_MOST_CHARACTERS, _MOST_BRACKETS, _MOST_LINES = 10_000, 100, 1_000
_EMPHASIS = re.compile(r"(\*{1,3})(?=[^\s*])([^*]++)(?<!\s)\1|(?<!\w)(_{1,3})(?=[^\s_])([^_]++)(?<!\s)\3(?!\w)")
_UNSHOWN = re.compile(r"fa[bklrs]?:fa-[\w-]+|\\n|#(?:nb|en|em)sp;")  # icons, line breaks and padding
_BREAK = re.compile(r"</?br\s*+/?>|#(?:nb|en|em)sp;", re.I)
_ENTITY = re.compile(r"#(?:(\d{1,7})|(\w{1,32}));")
_WORD = re.compile(r"[\w?#[(]")
_QUOTED = re.compile(r'\s*+"([^"]*+)"')


def without_emphasis(markdown: str) -> str:
    for _ in range(2):  # bold within italic, or the reverse
        markdown = _EMPHASIS.sub(r"\2\4", markdown)
    return markdown


def _decoded(words: str) -> str:
    """Entities come last, so that what they stand for is never markup, nor white space to be dropped."""
    return _ENTITY.sub(lambda entity: html.unescape(f"&{'#' * bool(entity[1])}{entity[1] or entity[2]};"), words)


def checked(label: str) -> str:
    check_limit(len(label), _MOST_CHARACTERS, "characters in one label")
    return label


def plain(label: str) -> str:
    return _decoded(" ".join(lines_of_html(_UNSHOWN.sub(" ", checked(label)))))


def literal(label: str) -> str:
    """Where Mermaid takes no tag but a line break for markup."""
    return _decoded(" ".join(_BREAK.sub(" ", checked(label)).split()))


def shown(label: str) -> str:
    """The words of a label as it is written between brackets: bare, in quotes, or as a Markdown string."""
    if quoted := _QUOTED.match(label):
        inside = quoted[1]
        is_markdown = len(inside) > 1 and inside[0] == inside[-1] == "`"
        label = (without_emphasis(inside[1:-1]) if is_markdown else inside) + label[quoted.end() :]
    return plain(label)


def settings(text: str, where: str) -> dict[str, str]:
    """Those that are not nested."""
    check_limit(text.count("[") + text.count("{"), _MOST_BRACKETS, f"brackets in {where}")
    check_limit(text.count("\n"), _MOST_LINES, f"lines in {where}")
    try:
        found = yaml.load(text, yaml.BaseLoader)  # builds only strings, lists and dictionaries
    except (yaml.YAMLError, RecursionError, OverflowError) as error:
        raise ValueError(f"{where} is not valid YAML") from error
    return {key: value for key, value in found.items() if isinstance(value, str)} if isinstance(found, dict) else {}


def with_type_arguments(text: str) -> str:
    """``List~int~`` is ``List<int>``. A tilde opens the arguments where it stands between two words."""
    pieces, depth = text.split("~"), 0
    for place, (before, after) in enumerate(pairwise(pieces[:]), 1):
        opens = bool(_WORD.match(before[-1:]) and _WORD.match(after)) and len(pieces) - place > depth + 1
        pieces[place] = ("<" if opens else ">" if depth else "~") + after
        depth += 1 if opens else -bool(depth)
    return "".join(pieces)
