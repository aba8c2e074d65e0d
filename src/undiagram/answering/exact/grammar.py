"""Reads a whole question by exact rules. A rule applies only if it uses every term."""

import re
from collections.abc import Iterator
from dataclasses import replace

from undiagram.answering.exact import places, results, schemas, steps
from undiagram.answering.exact.comparisons import compared
from undiagram.answering.exact.outages import effects, failed_in
from undiagram.answering.exact.phrases import NAMES, RELATION, PhraseReader
from undiagram.answering.exact.results import Reading
from undiagram.answering.exact.routes import reached, route_in, through
from undiagram.answering.exact.selections import Depth, Selector
from undiagram.answering.exact.sets import Selection, intersection
from undiagram.answering.exact.term_rewrites import plain_terms
from undiagram.answering.exact.terms import Terms, taken_out
from undiagram.answering.knowledge import Knowledge
from undiagram.answering.operations.findings import joined
from undiagram.answering.questions.forms import Form

_DEPTHS: dict[str, Depth] = {"direct": 1, "deep": "deep", "indirect": "indirect"}
_N = r"(#\d+)"


def _described(reader: PhraseReader, text: str) -> Selection | None:
    return effects(reader, text.removeprefix("do ")) or reader.read(text.replace("unreachable", "not reach"))


def _open(reader: PhraseReader, text: str, sort: str) -> Iterator[Reading]:
    knowledge = reader.selector.knowledge
    if text.startswith("how ") and not reader.depth and (route := route_in(reader, text.removeprefix("how "))):
        yield from results.paths(knowledge, *route, reader.without, counts=False)
    if not (m := re.fullmatch(r"(?:to )?(?:what )?(what|count)(?: (.+))?", text)):
        return
    counts, rest = m[1] == "count", m[2] or ""
    if rest in ("", "to") and reader.without and not (reader.selector.is_food_web or reader.selector.is_flowchart):
        rest = "break"  # "What happens if it fails?"
    if counts and re.fullmatch(r"(decision )?(after|before) #\d+", rest):
        reader = replace(reader, depth=reader.depth or "deep")
    if re.fullmatch("(levels|longest)( to)?", rest) and not (reader.without or reader.depth):
        has_levels = reader.selector.is_food_web or knowledge.graph.kind == "tree"
        if (rest == "longest") != counts and (has_levels or not counts):
            yield from results.chain(knowledge, reader.selector.longest_chain(), counts)
    elif rest.startswith("path") and (counts or reader.without):
        if "from" in rest and not reader.depth and (route := route_in(reader, rest)):
            yield from results.paths(knowledge, *route, reader.without, counts)
    elif m := re.fullmatch(rf"between {_N} and {_N}", rest):
        if counts and not reader.without:
            yield results.members(knowledge, places.between(reader.selector, *reader.each_named(rest)), counts)
    elif found := _described(reader, rest):
        found = intersection(found, reader.selector.organisms(sort == "plant")) if sort else found
        yield results.members(knowledge, found, counts)


def _closed(reader: PhraseReader, text: str) -> Iterator[Reading]:
    knowledge, reader = reader.selector.knowledge, replace(reader, food_depth="deep")
    text = re.sub(rf"^break ({NAMES})$", r"\1 break", text)  # "Would losing Auth affect Gateway?"
    is_plain = not (reader.without or reader.depth or reader.is_common)
    if text == "acyclic":
        loops = reader.selector.in_loops()
        evidence = joined(loops.members.values()) or loops.about
        yield results.verdict(knowledge, not loops.members, "whether there is no loop", evidence)
    elif m := re.fullmatch(rf"{_N} (1|last)", text):  # "first" is 1
        if (ends := places.ends(reader.selector, m[2] == "last")).members and not reader.without:
            yield results.holds_for(knowledge, reader.named(m[1]), ends)
    elif re.fullmatch(rf"{_N} between {_N} and {_N}", text) and is_plain:
        middle, start, stop = reader.each_named(text)
        yield results.holds_for(knowledge, middle, places.between(reader.selector, start, stop))
    elif (m := re.fullmatch(r"(morethan|only) (\d) (path .+)", text)) and (route := route_in(reader, m[3])):
        for found_ in results.paths(knowledge, *route, reader.without, counts=True):
            yield results.amounts_to(knowledge, found_, m[1] == "morethan", int(m[2]))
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
    sort = re.match(r"(?:what|count) (plant|animal)(?= )", text) if selector.is_food_web else None
    text = text.replace(" plant", "", 1) if sort and sort[1] == "plant" else text
    if text not in ("count animal", "count thing", "what thing"):
        text = " ".join(term for term in text.split() if term not in ("both", "common", "animal", "thing"))
    text = plain_terms("#0 perform #1" if is_about_a_lane(selector.knowledge, terms) else text)
    reader = PhraseReader(
        selector, terms.names, _DEPTHS.get(depth), None, is_common, terms.may_nest, form != "yes or no"
    )
    if is_common and " and " not in text:
        return
    if selector.knowledge.graph.kind in ("class", "er") or selector.knowledge.rows:
        yield from (schemas.closed_readings if form == "yes or no" else schemas.open_readings)(reader, text)
    if selector.is_flowchart:
        yield from (steps.closed_readings if form == "yes or no" else steps.open_readings)(reader, text)
    text = _with_has(selector.knowledge, text)
    yield from compared(reader, text)
    failed, text = failed_in(text)
    reader = replace(reader, without=reader.named(failed)) if failed else reader
    subject = re.fullmatch(rf"what to {_N}", text)  # "What happens to Auth if Database fails?"
    if subject and reader.without and not selector.is_food_web:
        yield results.fate(selector.knowledge, reader.named(subject[1]), selector.lost_without(reader.without))
    yield from _closed(reader, text) if form == "yes or no" else _open(reader, text, sort[1] if sort else "")
