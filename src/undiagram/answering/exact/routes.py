"""Reads the parts of a question that speak of getting from one node to another."""

import re
from collections.abc import Iterator

from undiagram.answering.exact import results
from undiagram.answering.exact.phrases import PhraseReader
from undiagram.answering.exact.results import Reading
from undiagram.answering.exact.sets import Selection
from undiagram.answering.exact.terms import taken_out

_A, _B = r"(?P<a>#\d+)", r"(?P<b>#\d+)"
# From a to b, in the orders that people say it. Without a, it is from the start.
_ROUTES = (
    rf"(?:any )?(?:path )?(?:reach |link |lead )?(?:to )?from {_A} (?:to|reach(?: to)?) {_B}",
    rf"(?:(?:any )?path(?:(?: to)? reach)?|reach|link(?= to))(?: to)? {_B}(?: from {_A})?",
    rf"(?:any path )?(?:to )?{_A} (?:to )?(?:reach|path|lead)(?: to)? {_B}",
    rf"{_B} reach(?: (?:from|by) {_A})?",
    rf"(?:any )?path to {_A} to reach {_B}",
)


def route_in(reader: PhraseReader, text: str) -> tuple[Selection, Selection] | None:
    """Where the route starts and where it ends."""
    for ends in filter(None, (re.fullmatch(pattern, text) for pattern in _ROUTES)):
        return reader.named(ends["a"]) if ends["a"] else reader.selector.starts(), reader.named(ends["b"])
    return _detour_in(reader, text.split()) if reader.without else None


def _detour_in(reader: PhraseReader, terms: list[str]) -> tuple[Selection, Selection] | None:
    """With something to avoid, even "call" asks for a route. It starts at the first name, unless another is marked."""
    names = [term for term in terms if term[0] == "#"]
    others = set(terms) - set(names) - {"any", "to", "from", "by", "between"}
    if len(names) != 2 or not others or not others <= {"path", "reach", "link", "lead"}:
        return None
    is_reversed = terms[terms.index(names[1]) - 1] in ("from", "by")
    return reader.named(names[is_reversed]), reader.named(names[not is_reversed])


def reached(reader: PhraseReader, starts: Selection, without: Selection | None) -> Selection:
    return reader.selector.along(starts, "arrow", True, reader.depth or "deep", without)


def through(reader: PhraseReader, text: str) -> Iterator[Reading]:
    """Whether a route can, or must, pass a node."""
    must, text = taken_out("(must|only)", text)
    text = taken_out("(must)", text)[1]  # as in "must it always"
    needed = re.fullmatch(r"(#\d+) (depend )?(?:to|before) (?:reach )?(#\d+(?: from #\d+)?)", text)
    if needed and (must or needed[2]):  # "Is Review needed to reach Publish?"
        must, text = "must", f"reach {needed[3]} through {needed[1]}"
    via, text = taken_out(r"through (#\d+)", text)
    if not via or not (route := route_in(reader, text.removeprefix("to ")) or route_in(reader, f"from {text}")):
        return
    (starts, ends), stop = route, reader.named(via)
    to_stop, onward, detours = (
        [found.members[id_] for id_ in goal.members if id_ in found.members]
        for found, goal in (
            (reached(reader, starts, None), stop),
            (reached(reader, stop, None), ends),
            (reached(reader, starts, stop), ends),
        )
    )
    holds = bool(to_stop and onward) and not (must and detours)
    evidence = to_stop[0] + onward[0] if holds else detours[0] if detours else starts.about + stop.about + ends.about
    paths = f"{'every' if must else 'some'} path from {starts.operand} to {ends.operand}"
    yield results.verdict(reader.selector.knowledge, holds, f"whether {paths} passes {stop.operand}", evidence)
