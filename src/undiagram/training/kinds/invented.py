"""Summaries of diagrams that are never drawn. They vary in more ways than the renderers do, and cost little."""

import math
from collections.abc import Callable

import numpy as np

from undiagram import geometry
from undiagram.diagram.kind import Kind
from undiagram.kinds.tree import is_a_tree
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.kinds import rows
from undiagram.training.kinds.page import Page
from undiagram.training.kinds.truths import Example
from undiagram.training.rendered import grammar, words


def _places(rng: RandomGenerator, graph: grammar.Graph, width: float, height: float) -> list[tuple[float, float]]:
    cells = np.array([node.cell for node in graph.nodes], float)
    if graph.kind == "tree" and rng.chance(0.15):  # a mind map with two sides
        half, sides = cells[:, 0].max() / 2, {graph.nodes[0]: 0}
        for edge in graph.edges:
            sides[edge.target] = sides[edge.source] or (1 if edge.target.cell[0] > half else -1)
        side = np.array([sides[node] for node in graph.nodes])
        cells = np.stack([cells[:, 1] * side, cells[:, 0] - side * half / 2], 1)
    elif graph.kind == "tree" and rng.chance(0.15):  # a round one
        angles = cells[:, 0] * 2 * math.pi / (cells[:, 0].max() + 1)
        cells = np.stack([np.cos(angles), np.sin(angles) * width / height], 1) * cells[:, 1:] * 1.3
    elif graph.direction in ("LR", "RL"):
        cells = cells[:, ::-1]
    return [(x, y) for x, y in (cells * (width, height) * (-1 if graph.direction in ("BT", "RL") else 1)).tolist()]


def _boxes(page: Page, graph: grammar.Graph) -> list[int]:
    rng = page.rng
    padding, form = (
        rng.uniform(0.3, 2.5),
        rng.weighted({"": 8, "text": 1, "picture": 1, "dot": 0.4, "circle": 0.3}) if graph.kind != "state" else "",
    )
    places = _places(rng, graph, 9 + padding + rng.scale(1, 7), 2.5 + padding + rng.scale(0.6, 5))
    things = {n: page.node(n.label, *at, form or n.shape, padding) for n, at in zip(graph.nodes, places, strict=True)}
    for edge in graph.edges:
        page.join(things[edge.source], things[edge.target], edge.markers.count("arrow"), edge.label, edge.dashed)
    return list(things.values())


def _network(page: Page) -> Kind:
    graph = grammar.flow(page.rng, page.rng.choice((None, grammar.tree)))
    _boxes(page, graph)
    is_tree = graph.kind == "tree" or is_a_tree([(e.source, e.target, "arrow" in e.markers) for e in graph.edges])
    return "tree" if is_tree and len(graph.nodes) > 5 else "flow"


def _fan(page: Page) -> Kind:
    """A root and its children."""
    rng, graph = page.rng, grammar.Graph("tree", page.rng.choice(("TB", "LR", "LR")))
    root, head = graph.add(((count := rng.randint(5, 10)) - 1) / 2, 0), rng.chance(0.25)
    graph.edges = [
        grammar.Edge(root, graph.add(column, 1), markers=("none", "arrow" if head else "none"))
        for column in range(count)
    ]
    for node in graph.nodes:
        node.label = words.name(rng)
    _boxes(page, graph)
    return "tree"


def _few(page: Page) -> Kind:
    """Two or three boxes are a diagram too."""
    rng, graph = page.rng, grammar.flow(page.rng, page.rng.choice((grammar.chain, grammar.tree, grammar.web)))
    graph.kind, graph.nodes = "flow", graph.nodes[: rng.randint(2, 4)]
    graph.edges = [edge for edge in graph.edges if edge.source in graph.nodes and edge.target in graph.nodes]
    _boxes(page, graph)
    return "flow"


def _flowchart(page: Page) -> Kind:
    """Steps and decisions from Start to End. A branch may rejoin, loop back or stop."""
    rng, step, padding = page.rng, page.rng.uniform(4.5, 8), page.rng.uniform(0.6, 2)
    is_across, has_words, answers = rng.chance(0.2), rng.chance(0.7), rng.choice((("Yes", "No"), ("true", "false")))
    codes = ("{} = {} + 1", "Print {}", "Read {}, {}", "{}({})", "{} = 0") if rng.chance(0.3) else ()

    def node(name: str, column: int, row: int, form: str) -> int:
        if codes and form == "rectangle":
            name = rng.choice(codes).format(*(rng.choice(("i", "n", "sum", words.member(rng)[0])) for _ in range(2)))
        return page.node(name, *((row * 13, column * step) if is_across else (column * 13, row * step)), form, padding)

    spine, label, branch = [node("Start" if has_words else words.name(rng), 0, 0, "ellipse")], "", None
    for row in range(1, count := rng.randint(3, 10)):
        is_last, asks = row == count - 1, row < count - 1 and rng.chance(0.35)
        name = "End" if is_last and has_words else words.name(rng) + "?" * (asks and rng.chance(0.6))
        spine.append(node(name, 0, row, "diamond" if asks else "rounded" if is_last else "rectangle"))
        page.join(*spine[-2:], label=label)
        if branch is not None and rng.chance(0.7):
            page.join(branch, rng.choice((spine[-1], rng.choice(spine))))
        label, branch = (answers[0], node(words.name(rng), rng.sign(), row, "rectangle")) if asks else ("", None)
        if branch is not None:
            page.join(spine[-1], branch, label=answers[1])
    return "flow"


def _states(page: Page) -> Kind:
    rng, graph = page.rng, grammar.states(page.rng)
    for node in graph.nodes:
        node.shape = "rounded"
    states = _boxes(page, graph)
    for state, side in [(states[0], 0)] + [(states[-1], 1)] * rng.chance(0.7):
        box = page.summary.things[state].box
        place = geometry.around(geometry.centre(box)[0], box[3] + 3 if side else box[1] - 3, 1.2, 1.2)
        page.join(*(page.shape(place, "ellipse", "dot"), state)[:: -1 if side else 1])
    return "state"


def _schema(page: Page, kind: Kind) -> Kind:
    rng, graph = page.rng, grammar.schema(page.rng, kind)
    write, is_compact = (rows.class_writer if kind == "class" else rows.entity_writer)(rng), rng.chance(0.4)
    contents = [[some for some in write() if some or not is_compact] for _ in graph.nodes]
    if kind == "class" and all(len(each) == 1 for each in contents):  # bare names are told by their markers alone
        contents = [[*each, [], []] for each in contents]
    width = max(len(row) for each in contents for some in each for row in some) * page.letter + rng.uniform(4, 12)
    height = max(sum(map(len, each)) for each in contents) * page.pitch + rng.uniform(3, 8)
    is_ruled, numbers, is_labelled = kind == "er" and rng.chance(0.4), rng.chance(0.3), rng.chance(0.4)
    places = _places(rng, graph, width, height)
    tables = {n: page.table(c, *at, is_ruled) for n, c, at in zip(graph.nodes, contents, places, strict=True)}
    for edge in graph.edges:
        label = rng.choice(("1", "0..*", "*", "0..1")) if numbers else edge.label * is_labelled
        ends = rng.sample([tables[edge.source], tables[edge.target]], 2)
        page.join(*ends, rng.chance(0.75 if kind == "class" else 0.35), label, edge.dashed)
    return kind


def _sequence(page: Page) -> Kind:
    rng, graph = page.rng, grammar.sequence(page.rng)
    xs = dict(zip(graph.nodes, np.cumsum([rng.uniform(9, 20) for _ in graph.nodes]).tolist(), strict=True))
    form, pitch, has_bars = rng.choice(("rectangle", "rectangle", "text")), rng.uniform(2, 4), rng.chance(0.4)
    style, y = rng.choice(("{1}", "{1}", "{0}. {1}", "{0}: {2}()", "{2}({3})")), 2.0
    edges = graph.edges[: rng.choice((2, 4, 20, 20))]
    for number, edge in enumerate(edges, 1):
        start, stop, y = xs[edge.source], xs[edge.target], y + pitch * rng.choice((1, 1, 1, 2))
        text = style.format(number, edge.label, words.member(rng)[0], words.member(rng)[0])
        page.write(
            text, start + 0.5 if start == stop else (start + stop) / 2, y - 0.8, "descriptor", 0.5 * (start != stop)
        )
        page.rule(start, y, stop + 3 * (start == stop), y, edge.dashed)
        if has_bars and rng.chance(0.5):
            page.shape((stop - 0.4, y, stop + 0.4, y + pitch))
    is_dashed, has_feet = rng.chance(0.6), rng.chance(0.5)
    for node, x in xs.items():
        page.rule(x, 1.2, x, y + pitch, is_dashed)
        for level in (0, y + pitch + 1.2)[: 1 + has_feet]:
            page.node(node.label, x, level, form, 1)
    return "sequence"


_INVENTORS: dict[Callable[[Page], Kind], float] = {
    _network: 4, _few: 1, _fan: 0.7, _flowchart: 2, _states: 1, _sequence: 2,
    lambda page: _schema(page, "class"): 3, lambda page: _schema(page, "er"): 2.5,
}  # fmt: skip


def invented(rng: RandomGenerator) -> Example:
    kind = rng.weighted(_INVENTORS)(page := Page(rng))
    if rng.chance(0.25):
        x0, y0, x1, _ = geometry.union(thing.box for thing in page.summary.things)
        page.write(words.phrase(rng, 5), (x0 + x1) / 2, y0 - 3, "title")
    return page.summary, kind
