"""Seeded graphs for any renderer to draw, with most weight on what is hard to read."""

import itertools
import string
from collections.abc import Callable
from dataclasses import dataclass, field

from undiagram.diagram.kind import Kind
from undiagram.diagram.relationships import Marker
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.rendered import words

_SHAPES = {
    "rectangle": 6,
    "rounded": 5,
    "ellipse": 2,
    "diamond": 1,
    "cylinder": 1,
    "hexagon": 0.5,
    "parallelogram": 0.5,
}
_CLASS_MARKERS: tuple[Marker, ...] = ("triangle", "triangle", "diamond", "filled-diamond", "arrow", "none")


@dataclass(eq=False)
class Node:
    key: str
    label: str
    shape: str = "rectangle"
    cell: tuple[float, int] = (0, 0)  # column and row, for the renderers that place nothing themselves
    parent: "Node | None" = None
    rows: list[tuple[str, str]] = field(default_factory=list)  # names and types


@dataclass(eq=False)
class Edge:
    source: Node
    target: Node
    label: str = ""
    markers: tuple[Marker, Marker] = ("none", "arrow")
    dashed: bool = False


@dataclass
class Graph:
    kind: Kind
    direction: str  # TB, LR, BT or RL
    nodes: list[Node] = field(default_factory=list)
    containers: list[Node] = field(default_factory=list)  # the outer before the inner
    edges: list[Edge] = field(default_factory=list)

    def add(self, column: float, row: int, parent: Node | None = None) -> Node:
        self.nodes.append(Node(f"n{len(self.nodes)}", "", cell=(column, row), parent=parent))
        return self.nodes[-1]

    def join(self, source: Node, target: Node) -> None:
        if not any({edge.source, edge.target} == {source, target} for edge in self.edges):
            self.edges.append(Edge(source, target))

    def nested(
        self, leaf: Callable[[Node], str], opening: Callable[[Node], str], closing: str, parent: Node | None = None
    ) -> list[str]:
        """The lines that declare the nodes, each within its containers."""
        lines = [leaf(node) for node in self.nodes if node.parent is parent]
        for container in (each for each in self.containers if each.parent is parent):
            lines += [opening(container), *self.nested(leaf, opening, closing, container), closing]
        return lines


def tree(rng: RandomGenerator, graph: Graph, size: int) -> None:
    graph.kind, children = "tree", dict[Node, list[Node]]()
    for parent in (queue := [graph.add(0, 0)]):
        if len(queue) < size and (parent is queue[-1] or rng.chance(0.75)):
            children[parent] = [graph.add(0, parent.cell[1] + 1) for _ in range(rng.choice((1, 2, 2, 3, 3, 4, 6)))]
            queue += children[parent]
    columns = itertools.count()

    def place(node: Node) -> float:
        below = [place(child) for child in children.get(node, [])] or [next(columns)]
        node.cell = (below[0] + below[-1]) / 2, node.cell[1]
        return node.cell[0]

    place(queue[0])
    graph.edges = [Edge(parent, child) for parent, some in children.items() for child in some]


def bus(rng: RandomGenerator, graph: Graph, size: int) -> None:
    """One node feeds a row, which merges into the next single node."""
    width, row = rng.randint(3, max(4, min(9, size // 2))), 0
    hub = graph.add(rng.randrange(width), 0)
    while len(graph.nodes) < size:
        spokes = [graph.add(column, row + 1) for column in range(width) if column < 2 or rng.chance(0.8)]
        following = graph.add(rng.randrange(width), row := row + 2)
        graph.edges += [Edge(hub, spoke) for spoke in spokes]
        graph.edges += [Edge(spoke, following) for spoke in spokes if spoke is spokes[0] or rng.chance(0.8)]
        hub = following


def chain(rng: RandomGenerator, graph: Graph, size: int) -> None:
    """It wraps like a line of text, and some links go a long way back."""
    width = rng.randint(3, max(4, round(size**0.5) + 2))
    nodes = [graph.add(number % width, number // width) for number in range(size)]
    graph.edges = [Edge(*pair) for pair in itertools.pairwise(nodes)]
    for _ in range(rng.randint(0, 1 + size // 6)):
        graph.join(*rng.sample(nodes, 2))


def _join_neighbours(rng: RandomGenerator, graph: Graph) -> None:
    nodes = sorted(graph.nodes, key=lambda node: node.cell[::-1])
    for number, node in enumerate(nodes[1:], 1):
        near = sorted(nodes[:number], key=lambda n: abs(n.cell[0] - node.cell[0]) + 0.7 * abs(n.cell[1] - node.cell[1]))
        for source in near[:1] + [other for other in near[1:4] if rng.chance(0.15)]:
            graph.join(source, node)
    for _ in range(rng.randint(0, 1 + len(nodes) // 6)):
        graph.join(*rng.sample(nodes, 2))


def web(rng: RandomGenerator, graph: Graph, size: int) -> None:
    width = rng.randint(2, round(size**0.5) + 2)
    for number in sorted(rng.sample(range(round(size * 1.3)), size)):
        graph.add(number % width, number // width)
    _join_neighbours(rng, graph)


def nested(rng: RandomGenerator, graph: Graph, size: int) -> None:
    def fill(columns: range, rows: range, parent: Node | None, depth: int) -> None:
        cells = list(itertools.product(columns, rows))
        if depth < 3 and rng.chance(0.7 if len(cells) > 1 else 0.25):
            graph.containers.append(parent := Node(f"g{len(graph.containers)}", words.noun(rng), parent=parent))
            depth += 1
        if len(cells) <= rng.choice((1, 2, 4)):
            for column, row in cells:
                graph.add(column, row, parent)
        elif len(columns) >= len(rows):
            cut = rng.randrange(1, len(columns))
            fill(columns[:cut], rows, parent, depth)
            fill(columns[cut:], rows, parent, depth)
        else:
            cut = rng.randrange(1, len(rows))
            fill(columns, rows[:cut], parent, depth)
            fill(columns, rows[cut:], parent, depth)

    width = rng.randint(2, round(size**0.5) + 1)
    fill(range(width), range(max(2, min(size, 30) // width)), None, 0)
    _join_neighbours(rng, graph)


Family = Callable[[RandomGenerator, Graph, int], None]
_FAMILIES: dict[Family, float] = {tree: 3, bus: 2, chain: 2, web: 2, nested: 3}


def _named(rng: RandomGenerator, family: Family, size: int) -> Graph:
    family(rng, graph := Graph("flow", rng.weighted({"TB": 6, "LR": 5, "BT": 0.5, "RL": 0.5})), size)
    letters = [*(string.ascii_uppercase + string.digits)] if rng.chance(0.12) else []
    rng.shuffle(letters)
    usual, variety, taken = rng.weighted(_SHAPES), rng.choice((0, 0.2, 0.6)), {""}
    for node in graph.nodes:
        while node.label in taken:
            node.label = letters.pop() if letters else words.name(rng)
        taken.add(node.label)
        node.shape = rng.weighted(_SHAPES) if rng.chance(variety) else "rectangle" if usual == "diamond" else usual
    return graph


def flow(rng: RandomGenerator, family: Family | None = None) -> Graph:
    size = rng.randint(40, 90) if rng.chance(0.08) else rng.randint(5, 18)
    graph = _named(rng, family or rng.weighted(_FAMILIES), size)
    is_tree = graph.kind == "tree"
    is_bare, labelled = rng.chance(0.6 if is_tree else 0.12), 0 if is_tree else rng.choice((0, 0.2, 0.6))
    variety = 0 if is_tree else rng.choice((0, 0, 0.25))
    for edge in graph.edges:
        edge.label, edge.dashed = words.link_label(rng) if rng.chance(labelled) else "", rng.chance(variety)
        if is_bare or rng.chance(variety / 2):
            edge.markers = "none", "none"
        elif rng.chance(variety / 2):
            edge.markers = "arrow", "arrow"
    return graph


def schema(rng: RandomGenerator, kind: Kind) -> Graph:
    """Classes or entities."""
    graph = _named(rng, rng.choice((web, web, tree)), rng.randint(3, 10))
    graph.kind = kind
    for node in graph.nodes:
        node.label, node.shape = node.label.title().replace(" ", "").replace("\n", ""), "rectangle"
        node.rows = list(dict(words.member(rng) for _ in range(rng.randint(kind == "er", 5))).items())
    for edge in graph.edges:
        edge.label = words.link_label(rng) if rng.chance(0.4) else ""
        if kind == "er":
            edge.markers = rng.choice(("one", "one", "many")), rng.choice(("one", "many", "many"))
        else:
            edge.markers = rng.choice(_CLASS_MARKERS), "none"
            edge.dashed = edge.markers[0] in ("arrow", "triangle") and rng.chance(0.3)
    return graph


def states(rng: RandomGenerator) -> Graph:
    graph = _named(rng, rng.choice((web, chain, nested)), rng.randint(4, 9))
    graph.kind = "state"
    if rng.chance(0.3):
        graph.edges.append(Edge(node := rng.choice(graph.nodes), node))
    for edge in graph.edges:
        edge.label = words.link_label(rng) if rng.chance(0.7) else ""
    return graph


def sequence(rng: RandomGenerator) -> Graph:
    graph = Graph("sequence", "TB")
    graph.nodes = [Node(f"n{number}", words.phrase(rng, 2)) for number in range(rng.randint(2, 7))]
    for _ in range(rng.randint(3, 16)):
        source, target = [rng.choice(graph.nodes)] * 2 if rng.chance(0.12) else rng.sample(graph.nodes, 2)
        graph.edges.append(Edge(source, target, words.phrase(rng).lower(), dashed=rng.chance(0.3)))
    return graph


def with_frames(rng: RandomGenerator, graph: Graph, message: Callable[[Edge], str]) -> list[str]:
    """A sequence's messages with loops, notes and activations, which Mermaid and PlantUML write alike."""
    lines, edges = list[str](), list(graph.edges)
    while edges:
        count = rng.randint(1, 3)
        some, edges = edges[:count], edges[count:]
        block, key = [message(edge) for edge in some], some[0].target.key
        if len(block) > 1 and rng.chance(0.4):
            block = [block[0], f"activate {key}", *block[1:], f"deactivate {key}"]
        elif len(block) > 1 and rng.chance(0.3):
            block = [f"alt {words.link_label(rng)}", block[0], f"else {words.link_label(rng)}", *block[1:], "end"]
        elif rng.chance(0.2):
            block = [f"{rng.choice(('loop', 'opt'))} {words.link_label(rng)}", *block, "end"]
        lines += block + [f"note {rng.choice(('over', 'right of'))} {key}: {words.phrase(rng)}"] * rng.chance(0.15)
    return lines


def of_any_kind(rng: RandomGenerator, flows: float) -> Graph:
    """``flows`` is the share of flowcharts and trees."""
    if rng.chance(flows):
        return flow(rng)
    kind = rng.choice(("sequence", "class", "er", "state"))
    return (
        sequence(rng)
        if kind == "sequence"
        else states(rng)
        if kind == "state"
        else schema(rng, "er" if kind == "er" else "class")
    )
