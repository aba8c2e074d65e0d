"""Flowcharts, architectures and trees."""

import math

import numpy as np

from undiagram.diagram.kind import Kind
from undiagram.kinds.tree.roots import is_a_tree
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.kinds.invented.page import Page
from undiagram.training.rendered import grammar, words


def places_of(rng: RandomGenerator, graph: grammar.Graph, width: float, height: float) -> list[tuple[float, float]]:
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


def place_boxes(page: Page, graph: grammar.Graph) -> list[int]:
    rng = page.rng
    padding, form = (
        rng.uniform(0.3, 2.5),
        rng.weighted({"": 8, "text": 1, "picture": 1, "dot": 0.4, "circle": 0.3}) if graph.kind != "state" else "",
    )
    places = places_of(rng, graph, 9 + padding + rng.scale(1, 7), 2.5 + padding + rng.scale(0.6, 5))
    things = {n: page.node(n.label, *at, form or n.shape, padding) for n, at in zip(graph.nodes, places, strict=True)}
    for edge in graph.edges:
        page.join(things[edge.source], things[edge.target], edge.markers.count("arrow"), edge.label, edge.dashed)
    return list(things.values())


def network(page: Page) -> Kind:
    graph = grammar.flow(page.rng, page.rng.choice((None, grammar.tree)))
    for edge in graph.edges if graph.kind == "flow" and page.rng.chance(0.15) else ():
        edge.label = words.phrase(page.rng, 2)
    place_boxes(page, graph)
    is_tree = graph.kind == "tree" or is_a_tree([(e.source, e.target, "arrow" in e.markers) for e in graph.edges])
    return "tree" if is_tree and len(graph.nodes) > 5 else "flow"


def fan(page: Page) -> Kind:
    """A root and its children."""
    rng, graph = page.rng, grammar.Graph("tree", page.rng.choice(("TB", "LR", "LR")))
    root, head = graph.add(((count := rng.randint(5, 10)) - 1) / 2, 0), rng.chance(0.25)
    graph.edges = [
        grammar.Edge(root, graph.add(column, 1), markers=("none", "arrow" if head else "none"))
        for column in range(count)
    ]
    for node in graph.nodes:
        node.label = words.name(rng)
    place_boxes(page, graph)
    return "tree"


def few(page: Page) -> Kind:
    """Two or three boxes are a diagram too."""
    rng, graph = page.rng, grammar.flow(page.rng, page.rng.choice((grammar.chain, grammar.tree, grammar.web)))
    graph.kind, graph.nodes = "flow", graph.nodes[: rng.randint(2, 4)]
    graph.edges = [edge for edge in graph.edges if edge.source in graph.nodes and edge.target in graph.nodes]
    place_boxes(page, graph)
    return "flow"


def flowchart(page: Page) -> Kind:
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
        page.join(spine[-2], spine[-1], label=label)
        if branch is not None and rng.chance(0.7):
            page.join(branch, rng.choice((spine[-1], rng.choice(spine))))
        label, branch = (answers[0], node(words.name(rng), rng.sign(), row, "rectangle")) if asks else ("", None)
        if branch is not None:
            page.join(spine[-1], branch, label=answers[1])
    return "flow"


def architecture(page: Page) -> Kind:
    """Icons with captions, among boxes."""
    rng, graph = page.rng, grammar.flow(page.rng, page.rng.choice((grammar.web, grammar.chain)))
    nodes, icons, box = graph.nodes[: rng.randint(3, 14)], rng.uniform(0.2, 1), rng.choice(("rectangle", "rounded"))
    places = zip(nodes, places_of(rng, graph, rng.uniform(11, 18), rng.uniform(8, 12)), strict=False)
    things = {n: page.node(n.label, *at, "picture" if rng.chance(icons) else box, 2) for n, at in places}
    for edge in (edge for edge in graph.edges if edge.source in things and edge.target in things):
        page.join(things[edge.source], things[edge.target], rng.choice((1, 1, 1, 1, 2)), edge.label, edge.dashed)
    return "flow"


def blocks(page: Page) -> Kind:
    """A network's layers or a signal's path. A shortcut joins it at a small circle."""
    rng, (x, y), form = page.rng, page.rng.choice(((9, 0), (0, -4), (0, 4))), page.rng.choice(("rectangle", "rounded"))
    names, padding, side = [words.name(rng) for _ in range(5)], rng.uniform(0.5, 3), rng.uniform(1, 2.6)
    chain, start = [page.node(names[0], 0, 0, rng.choice((form, "text")), padding)], 0
    for step in range(1, count := rng.randint(5, 16)):
        if start + 1 < step < count - 1 and rng.chance(0.4):
            chain.append(page.symbol("ellipse", x * step, y * step, side))
            page.join(chain[start], chain[start := step])
        else:
            chain.append(page.node(rng.choice(names), x * step, y * step, form, padding))
        page.join(chain[-2], chain[-1])
    return "flow"


def mind_map(page: Page) -> Kind:
    """It grows to the right, and its leaves are phrases that stand on their lines."""
    rng, graph, longest = page.rng, grammar.Graph("tree", "LR"), page.rng.choice((2, 4, 9))
    grammar.tree(rng, graph, rng.randint(6, 24))
    pitch, step, boxed, things = rng.uniform(1.7, 3), rng.uniform(4, 9) + 2.5 * longest, rng.randint(1, 2), {}
    for node in graph.nodes:
        (row, level), text = node.cell, words.phrase(rng, 2 if node.cell[1] < boxed else longest)
        x, y, half = level * step, row * pitch, page.letter * len(text) / 2
        things[node] = page.node(text, x + half, y, "rounded" if level < boxed else "text", 0.4)
        page.rule(x - 1, y + 0.7, x + 2 * half * (level >= boxed), y + 0.7)
    for edge in graph.edges:
        page.join(things[edge.source], things[edge.target], 0)
    return "tree"
