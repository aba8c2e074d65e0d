"""Phrases that describe things by what their kind of diagram shows: rows, lanes, states and places in a tree."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from undiagram.answering.exact import places
from undiagram.answering.exact.relations import ROW_SORT, is_a_task
from undiagram.answering.exact.selections import AMOUNT, Selector
from undiagram.answering.exact.sets import Selection, difference, intersection, union
from undiagram.answering.operations.overview import decisions_of
from undiagram.words import phrase

_ROW = rf"(?:(?P<before>{ROW_SORT}) )?\$(?P<row>\d+)(?: (?P<after>{ROW_SORT}))?"


def rows_named(selector: Selector, name: str, sort: str = "row") -> Selection:
    key, rows = phrase(name).key, selector.knowledge.rows
    found = selector.of((id_ for id_, row in rows.items() if phrase(row.name).key == key and sort in row.sorts), name)
    return replace(found, is_named=True)


@dataclass(frozen=True)
class _Phrases:
    selector: Selector
    names: tuple[str, ...]
    read: Callable[[str], Selection | None]
    named: Callable[[str], Selection]

    def _only(self, ids: list[str], description: str, rest: str | None) -> Iterator[Selection]:
        """Those things, or those of them that the rest describes."""
        things = self.selector.of(ids, description)
        yield from [things] if not rest else (intersection(each, things) for each in [self.read(rest)] if each)

    def rows(self, text: str) -> Iterator[Selection]:
        selector, rows = self.selector, self.selector.knowledge.rows
        verb = "(?:has|contain|hold|to|inherits_or_has)"
        if m := re.fullmatch(rf"{verb} {_ROW}", text) or re.fullmatch(rf"{_ROW} (?:has|belong|inside)(?: to)?", text):
            found = rows_named(selector, self.names[int(m["row"])], m["before"] or m["after"] or "row")
            owners = selector.along(found, "row", False, 1)
            heirs = selector.along(owners, "inherits", False, "deep")
            yield union(heirs, owners) if text.startswith("inherits_or_has") and heirs.members else owners
        if m := re.fullmatch(rf"override {_ROW}", text):
            owners = selector.along(rows_named(selector, self.names[int(m["row"])]), "row", False, 1)
            yield intersection(owners, selector.along(owners, "inherits", False, "deep"))
        if m := re.fullmatch(
            rf"(private|public|protected) ({ROW_SORT} .+)|({ROW_SORT} .+) (private|public|protected)", text
        ):
            word = m[1] or m[4]
            if any(row.visibility for row in rows.values()):
                yield from self._only([id_ for id_ in rows if word in rows[id_].sorts], f"what is {word}", m[2] or m[3])
        if m := re.fullmatch(rf"({ROW_SORT}) (#\d+) inherit(?: (#\d+))?", text):
            above = selector.along(self.named(m[2]), "inherits", True, "deep")
            yield selector.along(intersection(above, self.named(m[3])) if m[3] else above, m[1], True, 1)
        if m := re.fullmatch(r"(interface|abstract|enum)(?: (.+))?", text):
            marks = (id_ for id_, row in rows.items() if "stereotype" in row.sorts)
            owners_ = [selector.knowledge.row_owners[id_] for id_ in marks if rows[id_].name.lower().startswith(m[1])]
            # Not every program marks an interface, or an abstract class.
            yield from (
                self._only(owners_, f"what is marked {m[1]}", m[2])
                if owners_
                else filter(None, [self.read(m[2] or "")])
            )

    def lanes(self, text: str) -> Iterator[Selection]:
        knowledge = self.selector.knowledge
        if text == "lane":
            yield self.selector.lanes()
        elif text == "group":
            yield self.selector.of((group.id for group in knowledge.graph.groups if group.label), "the groups")
        elif m := re.fullmatch(r"task(?: ((?!#\d+$).+))?", text):
            groups = {group.id for group in knowledge.graph.groups if not group.parent}
            tasks = [node.id for node in knowledge.graph.nodes if is_a_task(node) and node.id not in groups]
            yield from self._only(tasks, "the tasks", m[1])
        elif text in ("perform initial", "perform 1", "lane perform initial"):
            sources = [id_ for id_ in knowledge.flow if not knowledge.flow.pred[id_]]
            if (lanes := self.selector.along(self.selector.of(sources, "the start"), "performs", False, 1)).members:
                yield lanes
        elif m := re.fullmatch(r"(#\d+) handover(?: to)?|perform after (#\d+)", text):
            lane, along = self.named(m[1] or m[2]), self.selector.along
            if m[2] and not lane.members.keys() & self.selector.lanes().members:
                return
            yield difference(along(along(along(lane, "holds", True, 1), "arrow", True, 1), "performs", False, 1), lane)
        elif m := re.fullmatch(rf"lane (?:perform |hold )?({AMOUNT}) task", text):
            yield self.selector.with_links("performs", True, m[1])
        elif m := re.fullmatch(r"(lane|group) (?:(#\d+) inside(?: to)?|(?:hold|perform) (.+))", text):
            yield from filter(None, [self.read(f"{m[1]} {m[2] or m[3]}") or self.read(f"perform {m[3]}")])

    def tree(self, text: str) -> Iterator[Selection]:
        selector = self.selector
        if text in ("root", "leaf"):
            yield selector.with_links("reports", text == "root", "none")
        elif m := re.fullmatch(r"sibling (#\d+)|(#\d+) sibling", text):
            named = self.named(m[1] or m[2])
            upward = "inherits" if selector.knowledge.graph.kind == "class" else "reports"
            yield difference(selector.along(selector.along(named, upward, True, 1), upward, False, 1), named)
        elif m := re.fullmatch(r"samelevel (#\d+)", text):
            yield places.level_with(selector, self.named(m[1]))

    def steps(self, text: str) -> Iterator[Selection]:
        selector = self.selector
        if m := re.fullmatch(r"(1|last) (decision|task #\d+)", text):
            yield from (places.outermost(selector, each, m[1] == "last") for each in [self.read(m[2])] if each)
        elif m := re.fullmatch(r"decision(?: (.+))?", text):
            found = self._only(decisions_of(selector.knowledge), "the decisions", m[1])
            yield from (each for each in found if each.members)
        elif m := re.fullmatch(r"return(?: (#\d+))?", text):
            found_ = places.leading_back(selector, self.named(m[1]) if m[1] else None)
            yield from [found_] if found_.members else ()

    def states(self, text: str) -> Iterator[Selection]:
        knowledge, is_initial = self.selector.knowledge, text == "initial"
        if text == "last" and self.selector.is_flowchart:
            yield from (ends for ends in [self.selector.with_links("arrow", True, "none")] if ends.members)
        elif text in ("initial", "final"):
            dots = [id_ for id_ in knowledge.terminals() if is_initial != bool(knowledge.flow.pred[id_])]
            outermost = [id_ for id_ in dots if not knowledge.nodes[id_].group]
            if outermost or dots:
                terminals = replace(self.selector.of(outermost or dots, knowledge.label(dots[0])), is_named=True)
                yield self.selector.along(terminals, "arrow", is_initial, 1)

    def things(self, text: str) -> Iterator[Selection]:
        knowledge = self.selector.knowledge
        if text == "thing" and self.selector.is_food_web:
            yield union(self.selector.organisms(are_plants=True), self.selector.organisms(are_plants=False), "and")
        elif text == "thing":
            groups = [group.id for group in knowledge.graph.groups if group.label and knowledge.graph.kind == "state"]
            nodes = (
                node.id
                for node in knowledge.graph.nodes
                if node.label and (node.shape != "text" or node.id in knowledge.flow)
            )
            yield self.selector.of(dict.fromkeys([*nodes, *groups]), "everything named")


def kind_readings(
    selector: Selector,
    names: tuple[str, ...],
    read: Callable[[str], Selection | None],
    named: Callable[[str], Selection],
    text: str,
) -> Iterator[Selection]:
    phrases = _Phrases(selector, names, read, named)
    for readings in (phrases.rows, phrases.lanes, phrases.tree, phrases.steps, phrases.states, phrases.things):
        yield from readings(text)
