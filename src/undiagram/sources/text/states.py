"""A Mermaid stateDiagram."""

import re

from undiagram.sources.stated.graph import StatedLink, StatedNode
from undiagram.sources.text.mermaid_text import plain, without_emphasis
from undiagram.sources.text.statements import GAP, STYLE, Reader

_ID = r"\[\*\]|(?:[^\s:;{}%-]|-(?!-))++"
_BLACK = "#000000"

_IGNORED = re.compile(r'(?:hide empty description|scale[ \t]++\d|click[ \t]++\S++[ \t]++(?:"|href)).*', re.I)
_DECLARATION = re.compile(
    rf'state[ \t]++(?:"(?P<label>[^"]*+)"{GAP}as[ \t]++)?(?P<id>(?:(?!<<|\[\[)[^\s:{{])++){STYLE}{GAP}'
    r"(?:(?:<<|\[\[)(?P<sort>fork|join|choice)(?:>>|\]\])|:(?P<text>[^\n{]*+))?(?P<opens>\s*+\{)?",
    re.I,
)
_CLOSING, _DIVIDER = re.compile(r"\}"), re.compile(r"--(?!>)")
_NOTE = re.compile(rf"note[ \t]++(?:left|right) of[ \t]++({_ID})(?:{GAP}:(.*)|((?s:.)*?)\n{GAP}end note\b)", re.I)
_FLOATING_NOTE = re.compile(r'note[ \t]++"([^"]*+)".*', re.I)
_STATE = re.compile(rf"(?P<id>{_ID}){STYLE}")
_ARROW = re.compile(rf"{GAP}-->{GAP}")
_TEXT = re.compile(rf"{GAP}:(.*)")
_STATEMENT_END = re.compile(rf"(?={GAP}(?:[\w;\n}}#]|%%|\Z))")


def _words(text: str) -> str:
    return plain(without_emphasis(text))


class StateReader(Reader):
    kind = "state"
    blank = re.compile(r"(?:[\s;]|(?:#|%%).*)*+")

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._terminals: dict[tuple[StatedNode | None, bool], StatedNode] = {}  # by group, and whether it is the start
        self._described: set[StatedNode] = set()
        self._regions: set[StatedNode] = set()  # the parts of a state that run side by side

    def _statement(self) -> None:
        if declared := self._take(_DECLARATION):
            self._declare(declared)
        elif self._open and self._take(_CLOSING):
            del self._open[-1 - (self._open[-1] in self._regions) :]
        elif self._open and self._take(_DIVIDER):
            self._divide()
        elif note := self._take(_NOTE):
            self._add_note(_words(note[2] or note[3] or ""), self._state(note[1], None))
        elif note := self._take(_FLOATING_NOTE):
            self._add_note(_words(note[1]), None)
        elif not (self._take(_IGNORED) or self._styling()):
            source = self._next_state(is_start=True)
            target = self._next_state(is_start=False) if self._take(_ARROW) else None
            text = _words(written[1]) if (written := self._take(_TEXT)) else ""
            if target:
                self._add_link(StatedLink(source=source, target=target, label=text))
            else:
                self._describe(source, text)
            self._need(_STATEMENT_END)

    def _next_state(self, is_start: bool) -> StatedNode:
        written = self._need(_STATE)
        return self._state(written["id"], written["style"], is_start)

    def _state(self, id_: str, style: str | None, is_start: bool = True) -> StatedNode:
        if id_ == "[*]":
            if (key := (self._open[-1] if self._open else None, is_start)) not in self._terminals:
                self._terminals[key] = self._placed(self._added(StatedNode(shape="ellipse", color=_BLACK)))
            return self._terminals[key]
        if id_ not in self._nodes:
            self._node(id_).shape = "rounded"
        return self._placed(self._node(id_, style))

    def _describe(self, state: StatedNode, text: str) -> None:
        """The first description takes the place of the id, and later ones stand below it."""
        if text and state in self._described:
            self._add_row(state, text)
        elif text:
            state.label = text
            self._described.add(state)

    def _declare(self, declared: re.Match[str]) -> None:
        state = self._state(declared["id"], declared["style"])
        for text in filter(None, (declared["label"], declared["text"])):
            self._describe(state, _words(text))
        if sort := (declared["sort"] or "").lower():
            state.label, state.shape, state.color = "", "diamond" if sort == "choice" else "rectangle", _BLACK
        if declared["opens"]:
            self._enter(state)

    def _new_region(self) -> StatedNode:
        self._enter(region := self._added(StatedNode()))
        self._regions.add(region)
        return region

    def _divide(self) -> None:
        if (state := self._open[-1]) not in self._regions:
            inside, first = [node for node in self._graph.nodes if node.parent is state], self._new_region()
            for node in inside:
                node.parent = first
        self._open.pop()
        self._new_region()
