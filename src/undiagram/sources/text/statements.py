"""What the readers of Mermaid's sequence, class, ER and state diagrams share."""

import re
from abc import ABC, abstractmethod
from typing import ClassVar, cast

from undiagram.diagram.kind import Kind
from undiagram.sources.stated.graph import (
    MOST_DEPTH,
    MOST_GROUPS,
    MOST_LINKS,
    MOST_NODES,
    MOST_ROWS,
    Direction,
    StatedGraph,
    StatedLink,
    StatedNode,
    check_limit,
)
from undiagram.sources.text.flowchart_looks import Styles
from undiagram.sources.text.mermaid_text import plain
from undiagram.sources.text.syntax import MermaidScanner

GAP = r"[^\S\n]*+"
END = rf"(?={GAP}(?:[;\n}}]|%%|\Z))"  # of a statement
STYLE = r"(?::::(?P<style>[\w,-]++))?"

_OPENING = re.compile(r"\s*+[\w-]++")
_DESCRIPTION = re.compile(r"acc(?:Title|Descr)\s*+:.*|accDescr\s*+\{[^}]*+\}", re.I)
_DIRECTION = re.compile(r"direction[ \t]++(TB|TD|BT|LR|RL)\b.*")
_STYLING = re.compile(r"(style|classDef|class)[ \t]++((?:[^\s,;]|,[ \t]*+)++)[ \t]++(\w[^\n;]*+)", re.I)


class Reader(MermaidScanner, ABC):
    kind: ClassVar[Kind]
    blank: ClassVar[re.Pattern[str]] = re.compile(r"(?:[\s;]|%%.*)*+")

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._graph = StatedGraph(kind=self.kind)
        self._nodes: dict[str, StatedNode] = {}
        self._open: list[StatedNode] = []  # the groups around the next statement
        self._styles = Styles()
        self._rows = 0

    @classmethod
    def read(cls, text: str) -> StatedGraph:
        return cls(text)._read()

    @abstractmethod
    def _statement(self) -> None: ...

    def _finish(self) -> None:
        if self._open:
            raise ValueError("the Mermaid source is cut short")
        for id_, node in self._nodes.items():
            node.color = self._styles.fill(id_, node.is_group) if node.label else node.color

    def _read(self) -> StatedGraph:
        self._need(_OPENING)
        while self._need(self.blank).end() < len(self._text):
            if direction := self._take(_DIRECTION):
                (self._open[-1] if self._open else self._graph).direction = cast(
                    Direction, direction[1].replace("TD", "TB")
                )
            elif not self._take(_DESCRIPTION):
                self._statement()
        self._finish()
        return self._graph

    def _styling(self) -> bool:
        if styling := self._take(_STYLING):
            self._styles.add(
                styling[1].lower().replace("def", "Def"), styling[2].replace(" ", "").split(","), styling[3].strip()
            )
        return bool(styling)

    def _added(self, node: StatedNode) -> StatedNode:
        self._graph.nodes.append(node)
        check_limit(len(self._graph.nodes), MOST_NODES + MOST_GROUPS, "nodes and groups")
        return node

    def _node(self, id_: str, style: str | None = None) -> StatedNode:
        if id_ not in self._nodes:
            self._nodes[id_] = self._added(StatedNode(label=plain(id_)))
        if style:
            self._styles.add("class", [id_], style)
        return self._nodes[id_]

    def _placed(self, node: StatedNode) -> StatedNode:
        """In the innermost open group, unless that lies in it."""
        if self._open and node not in self._open[-1].ancestry():
            node.parent = self._open[-1]
        return node

    def _enter(self, group: StatedNode) -> None:
        self._placed(group).is_group = True
        self._open.append(group)
        check_limit(len(self._open), MOST_DEPTH, "levels of nesting")

    def _add_row(self, node: StatedNode, row: str) -> None:
        self._rows += 1
        check_limit(self._rows, MOST_ROWS, "rows")
        node.rows += [row] * bool(row)

    def _add_link(self, link: StatedLink) -> StatedLink:
        self._graph.links.append(link)
        check_limit(len(self._graph.links), MOST_LINKS, "links")
        return link

    def _add_note(self, text: str, about: StatedNode | None) -> None:
        if text:
            note = self._placed(self._added(StatedNode(label=text, shape="text", is_note=True)))
            if about:
                self._add_link(StatedLink(source=about, target=note))
