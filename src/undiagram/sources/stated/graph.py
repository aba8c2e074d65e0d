"""Nodes, nested groups and links, with no positions."""

from dataclasses import dataclass, field
from typing import Literal

from undiagram.diagram.constituents import Shape
from undiagram.diagram.kind import Kind
from undiagram.diagram.relationships import LinkEnd

MOST_NODES, MOST_LINKS, MOST_GROUPS, MOST_DEPTH, MOST_CHARACTERS = 5_000, 10_000, 500, 50, 1_000_000
MOST_CROSSINGS = MOST_ROWS = 20_000

Direction = Literal["TB", "BT", "LR", "RL"]
NodeShape = Shape | Literal["text"]


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise ValueError(f"the diagram has more than the limit of {limit:,} {what}")


@dataclass(eq=False, kw_only=True)
class StatedNode:
    label: str = ""
    shape: NodeShape = "rectangle"
    color: str = "#ffffff"
    parent: "StatedNode | None" = None
    is_group: bool = False
    direction: Direction | None = None  # of a group's contents; ignored where a link crosses its border
    rows: list[str] = field(default_factory=list)
    is_note: bool = False  # a text that is no node; its links only keep it near what it is about

    def ancestry(self) -> "list[StatedNode]":
        """The groups around it from the outside in, then itself."""
        nodes = [self]
        while parent := nodes[-1].parent:
            check_limit(len(nodes), MOST_DEPTH, "levels of nesting")
            nodes.append(parent)
        return nodes[::-1]


@dataclass(eq=False, kw_only=True)
class StatedLink:
    source: StatedNode
    target: StatedNode
    label: str = ""
    heads: tuple[bool, bool] = (False, True)  # at the source, at the target
    dashed: bool = False
    width: float = 1
    color: str = "#000000"
    ends: tuple[LinkEnd, LinkEnd] | None = None


@dataclass(eq=False, kw_only=True)
class StatedRemark:
    """A note in a sequence."""

    text: str
    about: list[StatedNode]
    side: Literal[-1, 0, 1] = 0  # left of them, over them, or right of them


@dataclass(eq=False, kw_only=True)
class StatedFrame:
    """A loop or a branch in a sequence. An alternative's later branches are its last steps."""

    label: str
    steps: "list[Step]" = field(default_factory=list)


Step = StatedLink | StatedRemark | StatedFrame


@dataclass(kw_only=True)
class StatedGraph:
    nodes: list[StatedNode] = field(default_factory=list)  # groups too
    links: list[StatedLink] = field(default_factory=list)
    title: str = ""
    direction: Direction = "TB"
    kind: Kind = "flow"
    steps: list[Step] = field(default_factory=list)  # of a sequence, which hold all its links

    def check_limits(self) -> None:
        groups = sum(node.is_group for node in self.nodes)
        check_limit(groups, MOST_GROUPS, "groups")
        check_limit(len(self.nodes) - groups, MOST_NODES, "nodes")
        check_limit(len(self.links), MOST_LINKS, "links")
        around = {node: set(node.ancestry()[:-1]) for node in self.nodes}
        crossings = sum(len(around[link.source] ^ around[link.target]) for link in self.links)
        check_limit(crossings, MOST_CROSSINGS, "places where a link enters or leaves a group")
        check_limit(len(rows := [row for node in self.nodes for row in node.rows]), MOST_ROWS, "rows")
        characters = sum(len(node.label) for node in self.nodes) + sum(len(link.label) for link in self.links)
        check_limit(characters + sum(map(len, rows)), MOST_CHARACTERS, "characters in labels")
