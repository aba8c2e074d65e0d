"""In a tree, a line without a head runs from the parent to the child."""

import random

import numpy as np
import pytest
from stated_drawings import arrow, drawing, line, node

from undiagram.vector_pipeline import parse_drawing

TURNS = {"down": (1, 0, 0, 1), "right": (0, 1, 1, 0), "up": (1, 0, 0, -1), "left": (0, 1, -1, 0)}


def links(graph):
    names = {each.id: each.label for each in graph.nodes}
    return sorted((names[edge.source], names[edge.target], edge.directed) for edge in graph.edges)


def joined(start, stop, draw=line):
    """From border to border of two nodes."""
    step = np.subtract(stop, start)
    inset = step / max(abs(step[0]) / 30, abs(step[1]) / 15)
    return draw(*(start + inset), *(stop - inset))


@pytest.mark.parametrize("turn", TURNS)
def test_a_tree_may_grow_any_way(turn):
    rng, places, pairs = random.Random(turn), {"n0": (0, 0)}, []
    for parent in (queue := ["n0"]):
        x, y = places[parent]
        for side in (-1, 1) if y < 450 and (y < 300 or rng.random() < 0.6) else ():
            places[child := f"n{len(places)}"] = x + side * 200 / 2 ** (y / 150), y + 150
            queue.append(child)
            pairs.append((parent, child))
    places = {name: place @ np.reshape(TURNS[turn], (2, 2)) + 500 for name, place in places.items()}
    lines = [joined(*rng.sample([places[a], places[b]], 2)) for a, b in pairs]
    page = drawing([node(name, *place) for name, place in places.items()], lines, size=(1000, 1000))
    graph = parse_drawing(page, "tree").graph
    assert links(graph) == sorted((parent, child, False) for parent, child in pairs)
    boxes, paths = {n.id: n.box for n in graph.nodes}, {c.id: c.path for c in graph.constituents if c.type == "arrow"}
    for link in (r for r in graph.relationships if r.connector):
        assert np.abs(paths[link.connector][0] - np.reshape(boxes[link.origin], (2, 2)).mean(0)).max() < 35


def test_a_mind_map_grows_from_its_middle():
    places = {"Hub": (300, 250), "W": (170, 250), "E": (430, 250), "N": (300, 120), "NW": (50, 170), "SE": (550, 330)}
    pairs = [("Hub", "W"), ("Hub", "E"), ("Hub", "N"), ("W", "NW"), ("E", "SE")]
    page = drawing([node(n, *at) for n, at in places.items()], [joined(places[b], places[a]) for a, b in pairs])
    assert links(parse_drawing(page, "tree").graph) == sorted((*pair, False) for pair in pairs)


def test_an_arrow_keeps_its_direction():
    places = {"Top": (200, 50), "Left": (100, 200), "Right": (300, 200), "Leaf": (300, 350)}
    lines = [joined(places["Top"], places["Left"], arrow), joined(places["Right"], places["Top"])]
    page = drawing([node(n, *at) for n, at in places.items()], lines, joined(places["Leaf"], places["Right"]))
    expected = [("Right", "Leaf", False), ("Top", "Left", True), ("Top", "Right", False)]
    assert links(parse_drawing(page, "tree").graph) == expected
