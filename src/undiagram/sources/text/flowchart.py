"""A Mermaid flowchart. The patterns follow the tokens of Mermaid's own grammar, and accept a little more."""

import re
from itertools import product
from typing import NamedTuple

from undiagram.sources.stated.graph import (
    MOST_GROUPS,
    MOST_LINKS,
    MOST_NODES,
    Direction,
    StatedGraph,
    StatedLink,
    StatedNode,
    check_limit,
)
from undiagram.sources.text.flowchart_looks import BRACKETS, NAMED_SHAPES, STRING, Styles
from undiagram.sources.text.mermaid_text import plain, settings, shown, without_emphasis
from undiagram.sources.text.syntax import MermaidScanner, syntax_error

_DIRECTIONS: dict[str, Direction] = {"BT": "BT", "^": "BT", "LR": "LR", ">": "LR", "RL": "RL", "<": "RL"}
_NAME = r'(?!")(?:[^\s\[\](){}<>|;:@=~^.-]|:(?!::)|-(?![->.])|\.(?!->))++'
_LINK_ENDS = {"-": r"[xo<]?--+[-xo>]", "=": r"[xo<]?==+[=xo>]", ".": r"[xo<]?-?(?<!\.)\.++-[xo>]?"}

_OPENING = re.compile(r"\s*+[\w-]++[ \t]*+(TB|TD|BT|BR|LR|RL|[<>^]|v\b)?")
_BLANK = re.compile(r"(?:[\s;]|%%.*)*+")
_STATEMENT_END = re.compile(r"[^\S\n]*+(?:[;\n]|%%.*|\Z)")
_IGNORED = re.compile(
    r'acc(?:Title|Descr)\s*+:.*|accDescr\s*+\{[^}]*+\}|click[ \t]++(?:"[^"]*+"|\([^()\n]*+\)|[^;\n"])*+'
)
_STYLING = re.compile(
    r"(style|classDef|class|linkStyle)[ \t]++((?:[^\s,;]|,[ \t]*+)++)((?:#\w++;(?=[ \t]*+[\w-]++:(?!:))|[^;\n])*+)"
)
_DIRECTION = re.compile(r"direction[ \t]++(TB|TD|BT|LR|RL).*")
_SUBGRAPH = re.compile(rf"subgraph\b({STRING}(?:#\w++;|[^\[;\n])*+)(?:\[({STRING}[^\[\]]*+)\])?")
_END = re.compile(r"end(?![\w-])")
_ID = re.compile(_NAME)
_CLASS = re.compile(f":::({_NAME})")
_SETTINGS = re.compile(r'[ \t]*+@\{((?:"[^"]*+"|[^}"])*+)\}')
_AND = re.compile(r"[^\S\n]*+&[^\S\n]*+")
_LINK_ID = re.compile(r'[^\S\n]*+([^\s"\[\](){}|@;]++)@(?!\{)')
_LINK = re.compile(rf"\s*+({'|'.join(_LINK_ENDS.values())}|~{{3,}}+)\s*+")
_LINK_START = re.compile(rf"\s*+([xo<]?)(?:--|==|-\.)(?<=(.))({STRING})")
_LINK_LABEL = re.compile(rf"\|({STRING}[^|]*+)\|\s*+")


class _Line(NamedTuple):
    token: str  # such as "-.->"
    heads: tuple[bool, bool]
    label: str


class _Reader(MermaidScanner):
    def __init__(self, text: str) -> None:
        # Quotes around an attribute of an HTML tag do not end a label.
        super().__init__(re.sub(r"<\w[^<>]*+>", lambda tag: re.sub(r'="([^"]*+)"', r"='\1'", tag[0]), text))
        self._nodes: dict[str, StatedNode] = {}
        self._links: list[tuple[str, str, _Line]] = []
        self._link_ids: set[str] = set()
        self._groups: dict[str, StatedNode] = {}
        self._open: list[tuple[str, StatedNode, list[str]]] = []  # a subgraph's id, itself, and the ids in it
        self._owners: dict[str, str] = {}  # of the subgraphs that mention an id, the first to end
        self._ended = 0
        self._styles = Styles()

    def read(self) -> StatedGraph:
        direction = _DIRECTIONS.get(self._need(_OPENING)[1], "TB")
        while self._need(_BLANK).end() < len(self._text):
            self._statement()
        if self._open:
            raise ValueError("a subgraph has no end")
        return self._graph(direction)

    def _statement(self) -> None:
        if styling := self._take(_STYLING):
            keyword, names = styling[1], styling[2].replace(" ", "").split(",")
            self._styles.add(keyword, names, styling[3].strip())
            if keyword == "style" and names[0] not in self._link_ids:
                self._node(names[0])
        elif direction := self._take(_DIRECTION):
            if self._open:
                self._open[-1][1].direction = _DIRECTIONS.get(direction[1], "TB")
        elif subgraph := self._take(_SUBGRAPH):
            check_limit(self._ended + len(self._open) + 1, MOST_GROUPS, "groups")
            id_ = subgraph[1].strip().strip('"')
            group = StatedNode(label=shown(subgraph[2] or subgraph[1]), is_group=True)
            self._open.append((id_ if subgraph[2] or " " not in id_ else "", group, []))
        elif self._open and self._take(_END):
            self._end_subgraph()
        elif _END.match(self._text, self._at):
            raise syntax_error("Mermaid", self._text, self._at)
        elif not self._take(_IGNORED):
            sources = self._vertices()
            while link := self._link():
                targets = self._vertices()
                check_limit(len(self._links) + len(sources) * len(targets), MOST_LINKS, "links")
                self._links += product(sources, targets, [link])
                sources = targets
            self._need(_STATEMENT_END)

    def _end_subgraph(self) -> None:
        id_, group, members = self._open.pop()
        id_, self._ended = id_ or f"subGraph{self._ended}", self._ended + 1
        self._groups.setdefault(id_, group)
        for member in members:
            if member != id_:
                self._owners.setdefault(member, id_)
        if self._open:
            self._open[-1][2].append(id_)

    def _node(self, id_: str) -> StatedNode:
        if id_ not in self._nodes:
            check_limit(len(self._nodes) + 1, MOST_NODES + MOST_GROUPS, "nodes and groups")
            self._nodes[id_] = StatedNode(label=plain(id_))
        return self._nodes[id_]

    def _vertices(self) -> list[str]:
        ids = [self._vertex()]
        while self._take(_AND):
            ids.append(self._vertex())
        if self._open:
            self._open[-1][2].extend(ids)
        return ids

    def _vertex(self) -> str:
        id_ = self._need(_ID)[0]
        node = StatedNode() if id_ in self._link_ids else self._node(id_)
        for pattern, shape in BRACKETS:
            if label := self._take(pattern):
                node.label, node.shape = shown(label[1]), shape
                break
        if name := self._take(_CLASS):
            self._styles.add("class", [id_], name[1])
        if written := self._take(_SETTINGS):
            stated = settings(written[1] if "\n" in written[1] else f"{{{written[1]}}}", f"the @{{...}} of {id_[:40]}")
            if "shape" in stated:
                node.shape = NAMED_SHAPES.get(stated["shape"], "other")
            if label_text := stated.get("label"):
                node.label = plain(without_emphasis(label_text))
            elif node.label == id_ and stated.keys() & {"icon", "img"}:
                node.label = ""
        return id_

    def _link(self) -> _Line | None:
        if id_ := self._take(_LINK_ID):
            self._link_ids.add(id_[1])
        if whole := self._take(_LINK):
            token, piped = whole[1], self._take(_LINK_LABEL)
            start, label = token[0], piped[1] if piped else ""
        elif opening := self._take(_LINK_START):
            if not (closing := re.compile(f"({_LINK_ENDS[opening[2]]})\\s*+").search(self._text, self._at)):
                raise syntax_error("Mermaid", self._text, opening.start(2))
            token, start, label = (
                closing[1],
                opening[1] or closing[1][0],
                self._text[opening.start(3) : closing.start()],
            )
            self._at = closing.end()
        else:
            return None
        return _Line(token, (start + token[-1] in ("<>", "xx", "oo"), token[-1] in ">xo"), shown(label))

    def _graph(self, direction: Direction) -> StatedGraph:
        nodes = self._nodes | self._groups
        for id_, owner in reversed(self._owners.items()):
            if id_ in nodes and nodes[id_] not in nodes[owner].ancestry():  # two subgraphs may mention each other
                nodes[id_].parent = nodes[owner]
        for id_, node in nodes.items():
            node.color = self._styles.fill(id_, node.is_group)
        links = [
            StatedLink(
                source=nodes[source],
                target=nodes[target],
                label=line.label,
                heads=line.heads,
                dashed="." in line.token or self._styles.is_dashed(number),
                width=3 if "=" in line.token else 1,
                color=self._styles.stroke(number),
            )
            for number, (source, target, line) in enumerate(self._links)
            if "~" not in line.token and source in nodes and target in nodes
        ]
        return StatedGraph(nodes=list(nodes.values()), links=links, direction=direction)


def read_flowchart(statements: str) -> StatedGraph:
    return _Reader(statements).read()
