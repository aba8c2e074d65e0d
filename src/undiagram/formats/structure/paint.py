"""The colours that are worth writing on a white page."""

from collections import Counter
from collections.abc import Iterable
from itertools import product

from undiagram.diagram.constituents import Blob
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.formats.scene.lettering import ink_on
from undiagram.formats.structure.links import links_of

_WHITE = "#ffffff"
_UNSEEN = 8  # levels of 255 between two colours
_GREY = 48  # levels between a line's channels; a thin black line measures as some grey
_CELL = 4


def _levels(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


def _alike(first: str, second: str) -> bool:
    return all(abs(a - b) <= _UNSEEN for a, b in zip(_levels(first), _levels(second), strict=True))


def _merged(colours: dict[str, str]) -> dict[str, str]:
    """One colour measures a little differently each time. The commonest value stands for those near it."""
    cells: dict[tuple[int, ...], str] = {}
    chosen = {}
    for colour, _ in Counter(colours.values()).most_common():
        cell = tuple(level // _CELL for level in _levels(colour))
        if cell not in cells:
            for near in product(*((each - 1, each, each + 1) for each in cell)):
                cells.setdefault(near, colour)
        chosen[colour] = cells[cell]
    return {key: chosen[colour] for key, colour in colours.items()}


def fills_of(graph: ParseGraph) -> dict[str, str]:
    """By the id of a node or group. The page's own colour is no fill, except on a filled group."""
    colours = {c.id: c.color for c in graph.constituents if isinstance(c, Blob) and c.shape != "picture"}
    fills: dict[str, str] = {}
    for id_, around in [*((g.id, g.parent) for g in graph.groups), *((n.id, n.group) for n in graph.nodes)]:
        colour = colours.get(id_)
        if colour and (around in fills or not (_alike(colour, _WHITE) or _alike(colour, graph.canvas.color))):
            fills[id_] = colour
    return _merged(fills)


def light_fills_of(graph: ParseGraph) -> dict[str, str]:
    """For a format whose text stays black."""
    fills = fills_of(graph)
    return {id_: fill for id_, fill in fills.items() if ink_on(fill) != _WHITE}


def line_colours_of(graph: ParseGraph) -> dict[str, str]:
    """By the id of an arrow. Black, white and greys are left to the format."""
    arrows = (link.arrow for link in links_of(graph))
    return _merged({a.id: a.color for a in arrows if max(_levels(a.color)) - min(_levels(a.color)) > _GREY})


def by_colour(coloured: Iterable[tuple[object, str | None]]) -> dict[str, str]:
    """For each colour, what has it, with commas between."""
    having: dict[str, list[str]] = {}
    for each, colour in coloured:
        if colour:
            having.setdefault(colour, []).append(str(each))
    return {colour: ",".join(all_) for colour, all_ in having.items()}
