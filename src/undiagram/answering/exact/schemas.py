"""Reads questions about a line between two classes or entities, and about one row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from undiagram.answering.answer import Evidence
from undiagram.answering.exact import results
from undiagram.answering.exact.kind_phrases import rows_named
from undiagram.answering.exact.phrases import PhraseReader
from undiagram.answering.exact.relations import ROW_SORT, ROW_SORTS
from undiagram.answering.exact.results import Reading
from undiagram.answering.exact.terms import taken_out
from undiagram.answering.operations.findings import Support, joined
from undiagram.answering.questions.stems import stems
from undiagram.diagram.relationships import LinkEnd
from undiagram.formats.structure.links import links_of, multiplicity

_A, _B = r"(?P<a>#\d+)", r"(?P<b>#\d+)"
_HAS = r"(?:has|contain|belong|refer|joined|(?P<label>@\d+))(?: to| by)?"
_AMOUNTS = {"1": "Exactly one", "0..1": "Zero or one", "1..*": "One or more", "0..*": "Zero or more", "*": "Any number"}
_VERBS = {
    "triangle": "inherits from", "filled-diamond": "is part of", "diamond": "is part of", "arrow": "refers to",
}  # fmt: skip


@dataclass(frozen=True)
class _Line:
    """From a to b."""

    names: tuple[str, str]
    ends: tuple[LinkEnd, LinkEnd]
    label: str
    dashed: bool
    evidence: Evidence

    def most_is_one(self, side: int) -> bool:
        return re.split(r"\.+|…|,", multiplicity(self.ends[side]))[-1].strip(" ])") == "1"

    @property
    def least_is_zero(self) -> bool:
        return multiplicity(self.ends[1]).strip("[(").startswith(("0", "*"))

    @property
    def cardinality(self) -> str:
        sides = ("one" if self.most_is_one(side) else "many" for side in (0, 1))
        return " to ".join(sides) if all(map(multiplicity, self.ends)) else ""

    def sentence(self) -> str:
        for marker, verb in _VERBS.items():
            for side in (side for side in (1, 0) if self.ends[side].marker == marker):
                verb = {"triangle": "implements", "arrow": "depends on"}.get(marker, verb) if self.dashed else verb
                how = {"filled-diamond": " (composition)", "diamond": " (aggregation)"}.get(marker, "")
                return f"{self.names[1 - side]} {verb} {self.names[side]}{how}"
        return (self.cardinality or "an association") + f" ({self.label})" * bool(self.label)


def _lines(reader: PhraseReader, found: re.Match[str]) -> list[_Line]:
    knowledge, label = reader.selector.knowledge, found.groupdict().get("label")
    first, second = (reader.named(found[end]).members for end in "ab")
    words, lines = set(reader.names[int(label[1:])].split() if label else ()), []
    for link in (link for link in links_of(knowledge.graph) if words <= set(stems(link.edge.label))):
        edge = link.edge
        for a, b, ends in ((edge.source, edge.target, link.ends), (edge.target, edge.source, link.ends[::-1])):
            if a in first and b in second:
                evidence = (*knowledge.each((a, b)), edge)
                lines.append(_Line((knowledge.name(a), knowledge.name(b)), ends, edge.label, edge.dashed, evidence))
                break
    return lines


def _counted(reader: PhraseReader, found: re.Match[str] | None) -> Iterator[tuple[_Line, str]]:
    """The one line that says how many of b there are for each a."""
    lines = [line for line in _lines(reader, found) if multiplicity(line.ends[1])] if found else []
    if len(lines) == 1:
        yield lines[0], f"how many {lines[0].names[1]} there are for each {lines[0].names[0]}"


def _types(reader: PhraseReader, text: str) -> Iterator[Reading]:
    knowledge = reader.selector.knowledge
    asked, text = taken_out("(type|visibility|parameters)", text)
    (row, text), owner = taken_out(r"\$(\d+)", text), re.search(r"#\d+", text)
    if asked and row and re.fullmatch(rf"what(?: (?:do|has|to|inside|#\d+|{ROW_SORT}))*", text):
        found = rows_named(reader.selector, reader.names[int(row)])
        owners = reader.named(owner[0]).members if owner else knowledge.nodes
        ids = [id_ for id_ in found.members if knowledge.row_owners[id_] in owners]
        said = (getattr(knowledge.rows[id_], asked) for id_ in ids)
        if types := list(dict.fromkeys(filter(None, said))):
            yield results.in_words(f"the {asked} of {found.description}", types, Support(1, knowledge.each(ids)))


def open_readings(reader: PhraseReader, text: str) -> Iterator[Reading]:
    yield from _types(reader, text)
    amount = re.fullmatch(rf"count {_B} {_A} {_HAS}", text) or re.fullmatch(rf"count {_B} (?:{_HAS}|to) {_A}", text)
    for line, understood in _counted(reader, amount):
        written = multiplicity(line.ends[1])
        yield results.in_words(understood, [_AMOUNTS.get(written, written)], Support(1, line.evidence))
    between = (
        rf"what (?P<word>cardinality|relationship)(?: relationship)?(?: between| from)? {_A}(?: and| to)? {_B}(?: has)?"
    )
    if m := re.fullmatch(between, text) or re.fullmatch(rf"how {_A} (?:and|joined to) {_B}(?: joined)?", text):
        lines = _lines(reader, m)
        texts = [line.cardinality if "cardinality" in text else line.sentence() for line in lines]
        if texts and all(texts):
            support = Support(1, joined(line.evidence for line in lines))
            yield results.in_words("the line from {} to {}".format(*lines[0].names), texts, support)


def closed_readings(reader: PhraseReader, text: str) -> Iterator[Reading]:
    knowledge = reader.selector.knowledge
    sides, rest = taken_out(r"cardinality ((?:one|many) (?:one|many))", text)
    pair = re.fullmatch(
        rf"(?:relationship )?(?:between |from )?{_A}(?: and| to)? {_B}(?: has)?(?: relationship)?", rest
    )
    for line in (line for line in (_lines(reader, pair) if sides and pair else [])[:1] if line.cardinality):
        understood = "whether {} to {} is {} to {}".format(*line.names, *sides.split())
        holds = line.cardinality == sides.replace(" ", " to ")
        yield results.verdict(knowledge, holds, understood, line.evidence, f"It is {line.cardinality}.", strength=1)
    must, rest = taken_out("(must)", re.sub(rf"({_HAS}) 2 ", r"\1 morethan 1 ", text))
    amount = re.fullmatch(
        rf"{_A} (?:{_HAS} )?(?P<amount>morethan 1|only 1|atmost 1|atleast 1|none|0|without) (?:any )?{_B}", rest
    )
    needed = re.fullmatch(rf"{_A} (?:{_HAS}|depend) {_B}", rest) if must or "depend" in rest else None
    for line, understood in _counted(reader, amount or needed):
        asked = amount["amount"] if amount else "atleast 1"
        if not amount and not must and knowledge.graph.kind == "class":
            return  # a dependency between classes
        holds = {
            "morethan 1": not line.most_is_one(1), "only 1": line.most_is_one(1), "atmost 1": line.most_is_one(1),
            "atleast 1": not line.least_is_zero,
        }.get(asked, line.least_is_zero)  # fmt: skip
        reason = f"The line says {multiplicity(line.ends[1])}."
        if not must or asked in ("atleast 1", "only 1"):
            yield results.verdict(knowledge, holds, understood, line.evidence, reason, strength=1)
    if m := re.fullmatch(
        rf"\$(\d+)(?: {ROW_SORT})? ({ROW_SORT}|private|public|protected)(?: (?:to |inside )?(#\d+))?", text
    ):
        rows = rows_named(reader.selector, reader.names[int(m[1])]).members
        owners = reader.named(m[3]).members if m[3] else knowledge.nodes
        ids = [id_ for id_ in rows if knowledge.row_owners[id_] in owners]
        if ids or m[3]:
            holds = any(m[2] in knowledge.rows[id_].sorts for id_ in ids)
            understood = f"whether {reader.names[int(m[1])]} is among the {ROW_SORTS.get(m[2], f'{m[2]} rows')}"
            reason = f"Found: {'; '.join(knowledge.texts[id_].text for id_ in ids) or 'no such row'}."
            yield results.verdict(knowledge, holds, understood, knowledge.each(ids or owners), reason)
