"""Reads a whole question by exact rules. A rule applies only if it uses every term."""

import re
from collections.abc import Iterator
from dataclasses import replace

from undiagram.answering.exact import results, schemas, steps
from undiagram.answering.exact.phrases import NAMES, RELATION, PhraseReader
from undiagram.answering.exact.results import Reading
from undiagram.answering.exact.routes import reached, route_in, through
from undiagram.answering.exact.selections import Depth, Selector
from undiagram.answering.exact.sets import Selection, difference, union
from undiagram.answering.exact.terms import Terms, taken_out
from undiagram.answering.exact.wordings import plain_terms
from undiagram.answering.knowledge import Knowledge
from undiagram.answering.operations.findings import joined
from undiagram.answering.questions.forms import Form

_DEPTHS: dict[str, Depth] = {"direct": 1, "deep": "deep", "indirect": "indirect"}
_N = r"(#\d+)"
# The ways to say that something has failed, or is to be avoided.
_FAILED = (
    rf"if ({NAMES}) (?:to )?(?:fail|break|not work)",
    rf"(?:if|by|after) fail (?:to )?({NAMES})",
    rf"(?:not |if |by )?without (?:through |to )?({NAMES})",
    rf"if (?:none|not through|not link) ({NAMES})",
    rf"(?:to|by|after) ({NAMES}) fail",
    rf"(?<=break )fail ({NAMES})",
    rf"(?<=break )({NAMES}) fail",
    rf"fail ({NAMES})(?= break)",
    rf"({NAMES}) fail(?= break)",
    rf"(?<=fail )to ({NAMES})",
    rf"(?:(?<=reach #\d )|(?<=to #\d ))not (?:through|link) ({NAMES})",
)


def _effects(reader: PhraseReader, text: str) -> Selection | None:
    """What breaks, or goes on working, without something. Lesser effects on populations are not read here."""
    selector = reader.selector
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


def _described(reader: PhraseReader, text: str) -> Selection | None:
    return _effects(reader, text.removeprefix("do ")) or reader.read(text.replace("unreachable", "not reach"))


def _open(reader: PhraseReader, text: str) -> Iterator[Reading]:
    knowledge = reader.selector.knowledge
    if text.startswith("how ") and not reader.depth and (route := route_in(reader, text.removeprefix("how "))):
        yield from results.paths(knowledge, *route, reader.without, counts=False)
    if not (m := re.fullmatch(r"(?:to )?(?:what )?(what|count)(?: (.+))?", text)):
        return
    counts, rest = m[1] == "count", m[2] or ""
    if rest in ("", "to") and reader.without and not (reader.selector.is_food_web or reader.selector.is_flowchart):
        rest = "break"  # "What happens if it fails?"
    if counts and re.fullmatch(r"(after|before) #\d+", rest):
        reader = replace(reader, depth=reader.depth or "deep")
    if re.fullmatch("(levels|longest)( to)?", rest) and not (reader.without or reader.depth):
        has_levels = reader.selector.is_food_web or knowledge.graph.kind == "tree"
        if (rest == "longest") != counts and (has_levels or not counts):
            yield from results.chain(knowledge, reader.selector.longest_chain(), counts)
    elif rest.startswith("path") and (counts or reader.without):
        if "from" in rest and not reader.depth and (route := route_in(reader, rest)):
            yield from results.paths(knowledge, *route, reader.without, counts)
    elif found := _described(reader, rest):
        yield results.members(knowledge, found, counts)


def _closed(reader: PhraseReader, text: str) -> Iterator[Reading]:
    knowledge, reader = reader.selector.knowledge, replace(reader, food_depth="deep")
    text = re.sub(rf"^break ({NAMES})$", r"\1 break", text)  # "Would losing Auth affect Gateway?"
    if text == "acyclic":
        loops = reader.selector.in_loops()
        evidence = joined(loops.members.values()) or loops.about
        yield results.verdict(knowledge, not loops.members, "whether there is no loop", evidence)
    elif m := re.fullmatch(rf"{_N} (1|last)", text):  # "first" is 1
        if (ends := reader.selector.with_links("arrow", m[2] == "last", "none")).members and not reader.without:
            yield results.holds_for(knowledge, reader.named(m[1]), ends)
    elif re.search("must|through", text) or re.fullmatch(r"#\d+ depend to reach .+", text):
        yield from () if reader.without else through(reader, text)
    elif route := route_in(reader, f"reach {text}" if reader.without and re.fullmatch(r"#\d+", text) else text):
        yield results.holds_for(knowledge, route[1], reached(reader, route[0], reader.without))
    elif m := re.fullmatch(rf"any (.+)|({NAMES}(?: .+)?) any(?: (.+))?", text):
        if found := _described(reader, m[1] or " ".join(filter(None, m.groups()))):
            yield results.exists(knowledge, found)
    elif reader.is_common and (found := reader.read(text)):
        yield results.exists(knowledge, found)
    elif m := re.fullmatch(rf"({NAMES}) (only )?(.+)", text):
        if re.fullmatch(r"(after|before) #\d+", m[3]) and not reader.depth:
            if reader.named(m[1]).members.keys() & reader.selector.in_loops().members:
                return  # on a loop, each comes both before and after the other
            reader = replace(reader, depth="deep")
        if found := _described(reader, m[3]):
            yield results.holds_for(knowledge, reader.named(m[1]), found, is_any=" or " in m[1], is_only=bool(m[2]))


def is_about_a_lane(knowledge: Knowledge, terms: Terms) -> bool:
    """ "Does the manager approve the order?" is two names, of which the first is a group's."""
    groups = {group.label for group in knowledge.graph.groups}
    return terms.text == "#0 #1" and terms.names[0] in groups and terms.names[1] not in groups


def _with_has(knowledge: Knowledge, text: str) -> str:
    """A table has what it is joined to, and a class what it refers to."""
    verb = "joined" if knowledge.graph.kind == "er" else "refer"
    return re.sub(r"\bhas(?= #)|(?<=#\d )has$", verb, text) if knowledge.graph.kind in ("class", "er") else text


def readings(selector: Selector, terms: Terms, form: Form) -> Iterator[Reading]:
    """Takes out what may stand anywhere in a question, and reads the rest."""
    depth, text = taken_out(f"({'|'.join(_DEPTHS)})", terms.text)
    if depth and len(re.findall(rf"(?<!\S){RELATION}(?!\S)", text)) > 1 + ("but" in text):
        return  # it is not clear which relation the depth is for
    is_common = bool(re.search("both|common", text))
    if text not in ("count animal", "count thing", "what thing"):
        text = " ".join(term for term in text.split() if term not in ("both", "common", "animal", "thing"))
    text = plain_terms("#0 perform #1" if is_about_a_lane(selector.knowledge, terms) else text)
    reader = PhraseReader(selector, terms.names, _DEPTHS.get(depth), None, is_common)
    if is_common and " and " not in text:
        return
    if selector.knowledge.graph.kind in ("class", "er") or selector.knowledge.rows:
        yield from (schemas.closed_readings if form == "yes or no" else schemas.open_readings)(reader, text)
    if selector.is_flowchart:
        yield from (steps.closed_readings if form == "yes or no" else steps.open_readings)(reader, text)
    text = _with_has(selector.knowledge, text)
    for failed, rest in (taken_out(pattern, text) for pattern in _FAILED):
        if failed:
            reader, text = replace(reader, without=reader.named(failed)), rest
            break
    subject = re.fullmatch(rf"what to {_N}", text)  # "What happens to Auth if Database fails?"
    if subject and reader.without and not selector.is_food_web:
        yield results.fate(selector.knowledge, reader.named(subject[1]), selector.lost_without(reader.without))
    yield from _closed(reader, text) if form == "yes or no" else _open(reader, text)
