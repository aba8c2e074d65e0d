"""States, classes, entities, sequences and processes."""

import numpy as np

from undiagram import geometry
from undiagram.diagram.kind import Kind
from undiagram.kinds.classifier.summary import TELLING, Words
from undiagram.training.kinds.invented import rows
from undiagram.training.kinds.invented.boxes import place_boxes, places_of
from undiagram.training.kinds.invented.page import Page
from undiagram.training.rendered import grammar, words


def _marker(edge: grammar.Edge) -> str:
    return TELLING.get(edge.markers[0], "")


def states(page: Page) -> Kind:
    rng, graph = page.rng, grammar.states(page.rng)
    for node in graph.nodes:
        node.shape = "rounded"
    states = place_boxes(page, graph)
    for state, side in [(states[0], 0)] + [(states[-1], 1)] * rng.chance(0.7):
        box = page.summary.things[state].box
        place = geometry.around(geometry.centre(box)[0], box[3] + 3 if side else box[1] - 3, 1.2, 1.2)
        source, target = (page.shape(place, "ellipse", "dot"), state)[:: -1 if side else 1]
        page.join(source, target)
    return "state"


def schema(page: Page, kind: Kind) -> Kind:
    rng, graph = page.rng, grammar.schema(page.rng, kind)
    write, is_compact = (rows.class_writer if kind == "class" else rows.entity_writer)(rng), rng.chance(0.4)
    contents = [[some for some in write() if some or not is_compact] for _ in graph.nodes]
    if kind == "class" and all(len(each) == 1 for each in contents):
        contents = [[*each, [], []] for each in contents]
    width = max(len(row) for each in contents for some in each for row in some) * page.letter + rng.uniform(4, 12)
    height = max(sum(map(len, each)) for each in contents) * page.pitch + rng.uniform(3, 8)
    has_cells = kind == "er" and rng.chance(0.15)
    is_ruled, numbers, is_labelled = kind == "er" and rng.chance(0.4), rng.chance(0.3), rng.chance(0.4)
    is_marked = rng.chance(0.9 if kind == "class" else 0.6)
    places = places_of(rng, graph, width, height)
    tables = {
        n: page.table(c, *at, is_ruled or has_cells, has_cells)
        for n, c, at in zip(graph.nodes, contents, places, strict=True)
    }
    for edge in graph.edges:
        label = rng.choice(("1", "0..*", "*", "0..1")) if numbers else edge.label * is_labelled
        ends = rng.sample([tables[edge.source], tables[edge.target]], 2)
        page.join(
            ends[0],
            ends[1],
            rng.chance(0.75 if kind == "class" else 0.35),
            label,
            edge.dashed,
            _marker(edge) * is_marked,
        )
    return kind


def sequence(page: Page) -> Kind:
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


def bare_classes(page: Page) -> Kind:
    """With no rows, they show only in their names, stereotypes, markers and multiplicities."""
    rng, graph, things = page.rng, grammar.schema(page.rng, "class"), {}
    stereotyped, numbered, form = rng.choice((0, 0.3, 0.7)), rng.choice((0, 0.5)), rng.choice(("rectangle", "rounded"))
    places, padding = places_of(rng, graph, rng.uniform(11, 17), rng.uniform(5, 9)), rng.uniform(0.5, 1.5)
    for node, at in zip(graph.nodes, places, strict=True):
        stereotype = f"«{rng.choice(('interface', words.noun(rng).lower()))}»\n" * rng.chance(stereotyped)
        things[node] = page.node(stereotype + node.label + words.noun(rng) * rng.chance(0.5), *at, form, padding)
    for number, edge in enumerate(graph.edges):
        marker = _marker(edge) or ("" if number else rng.choice(("triangle", "diamond")))
        ends = [things[edge.source], things[edge.target]][:: -1 if marker == "triangle" else 1]
        label = rng.choice(("1", "*", "0..*", "0..1")) * (marker != "triangle" and rng.chance(numbered))
        page.join(ends[0], ends[1], rng.choice((0, 1, 2)) if marker == "diamond" else 1, label, edge.dashed, marker)
    return "class"


def process(page: Page) -> Kind:
    """From a start event to an end event, through tasks and gateways that may lie in lanes. Lanes need no events."""
    rng, lanes, count = page.rng, page.rng.choice((0, 0, 1, 2, 3)), page.rng.randint(2, 9)
    step, height, side, named = rng.uniform(9, 13), rng.uniform(9, 14), rng.uniform(2.2, 3.4), rng.choice((0, 0.8))
    has_events = lanes < 2 or rng.chance(0.6)

    def end(x: float, y: float, name: str) -> int:
        if has_events:
            return page.symbol("ellipse", x, y, side, name * rng.chance(named))
        return page.node(name, x, y, "rounded", 1.2 * side)

    steps, lane = [end(0, 0, words.name(rng))], 0
    for x in (step * column for column in range(1, count - 1)):
        lane = rng.randrange(lanes) if lanes and rng.chance(0.4) else lane
        if len(steps) > 1 and rng.chance(0.25):
            steps.append(page.symbol("diamond", x, lane * height, 1.35 * side, words.name(rng) * rng.chance(named)))
            page.join(steps[-1], rng.choice(steps[1:-1]), label=words.link_label(rng) * rng.chance(named))
        else:
            steps.append(page.node(words.name(rng), x, lane * height, "rounded", 1.2 * side))
        page.join(steps[-2], steps[-1])
    page.join(steps[-1], end(step * (count - 1), lane * height, "End" if has_events else words.name(rng)))
    for y in (height * number for number in range(lanes)):
        page.shape((-7, y - height / 2, step * count, y + height / 2), "container")
        page.summary.words.append(Words(geometry.around(-6, y, 1, rng.uniform(3, 7)), words.noun(rng), "label"))
    return "process"
