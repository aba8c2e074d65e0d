"""Reads what a question says has failed or is to be avoided, and what is lost or kept without it."""

import re

from undiagram.answering.exact.phrases import NAMES, PhraseReader
from undiagram.answering.exact.routes import reached
from undiagram.answering.exact.sets import Selection, difference, union
from undiagram.answering.exact.terms import taken_out

# The ways to say that something has failed, or is to be avoided.
_FAILED = (
    rf"if ({NAMES}) (?:to )?(?:fail|break|not work)",
    rf"(?:if|by|after|from) fail (?:to )?({NAMES})",
    rf"(?:not |if |by )?without (?:through |to )?({NAMES})",
    rf"if (?:none|not through|not link) ({NAMES})",
    rf"(?:to|by|after|from) ({NAMES}) fail",
    rf"^({NAMES}) fail(?= what| count)",
    rf"(?<=break )fail ({NAMES})",
    rf"(?<=break )({NAMES}) fail",
    rf"fail ({NAMES})(?= break)",
    rf"({NAMES}) fail(?= break)",
    rf"(?<=fail )to ({NAMES})",
    rf"(?:(?<=reach #\d )|(?<=to #\d ))not (?:through|link) ({NAMES})",
)
_JOINING = {"if", "to", "by", "after", "from", "do"}


def failed_in(text: str) -> tuple[str, str]:
    """The names of what has failed, and the other terms."""
    for failed, rest in (taken_out(pattern, text) for pattern in _FAILED):
        if failed:
            return failed, rest
    if re.match("what|count", text) and len(re.findall(NAMES, text)) == 1:  # no other name could be meant
        for failed, rest in (taken_out(pattern, text) for pattern in (rf"({NAMES}) fail", rf"fail ({NAMES})")):
            if failed and "break" in rest:
                return failed, rest
    return "", text


def _outcome(text: str) -> str:
    """ "break" or "work" where the terms say no more than that, in any order."""
    terms = [term for term in text.split() if term not in _JOINING]
    sorts = {"break" if term == "fail" else term for term in terms} - {"not"}
    if sorts not in ({"break"}, {"work"}) or terms.count("not") > 1:
        return text
    return "break" if ("break" in sorts) != ("not" in terms) else "work"


def effects(reader: PhraseReader, text: str) -> Selection | None:
    """What breaks, or goes on working, without something. Lesser effects on populations are not read here."""
    selector = reader.selector
    text = text if selector.is_food_web else _outcome(text)
    lost, kept = ("starve|not survive|fail", "survive") if selector.is_food_web else (
        "(?:break|fail|not work)(?: (?:break|fail|to))?", "work|survive|not break|not fail",
    )  # fmt: skip
    if reader.without and re.fullmatch(f"{lost}|{kept}", text):
        found = selector.lost_without(reader.without)
        if reader.depth in (1, "indirect"):
            near = selector.along(reader.without, "dependency", False, "indirect" if reader.depth == 1 else 1)
            found = difference(found, near)
        return found if re.fullmatch(lost, text) else selector.complement(found)
    if reader.without and re.fullmatch("unreachable|not reach|reach", text):
        starts = selector.starts()
        left = reached(reader, starts, reader.without)
        return left if text == "reach" else difference(reached(reader, starts, None), union(left, reader.without))
    return None
