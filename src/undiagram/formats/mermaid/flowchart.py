"""A Mermaid flowchart, in which a group or a lane is a subgraph."""

from collections.abc import Iterator

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.view import Edge, Group, Node
from undiagram.formats.mermaid.escaping import label, quoted
from undiagram.formats.scene.lettering import ink_on
from undiagram.formats.structure.links import direction_of, links_of
from undiagram.formats.structure.nesting import nested_lines
from undiagram.formats.structure.paint import by_colour, fills_of, line_colours_of

_BRACKETS = {
    "rounded": ("(", ")"),
    "ellipse": ("([", "])"),
    "circle": ("((", "))"),
    "diamond": ("{", "}"),
    "parallelogram": ("[/", "/]"),
    "hexagon": ("{{", "}}"),
    "cylinder": ("[(", ")]"),
    "document": ("[", "]@{ shape: doc }"),
}
# (directed, dashed)
_LINES = {(True, False): "-->", (True, True): "-.->", (False, False): "---", (False, True): "-.-"}
_LONGEST_IN_CIRCLE = 12  # characters; Mermaid grows a circle around its name


def _node(node: Node) -> list[str]:
    width, height = node.box[2] - node.box[0], node.box[3] - node.box[1]
    is_circle = node.shape == "ellipse" and width < 1.15 * height and len(node.label) <= _LONGEST_IN_CIRCLE
    opening, closing = _BRACKETS.get("circle" if is_circle else node.shape, ("[", "]"))
    words = "<br>".join(map(label, (node.label, *node.rows))) or " "
    return [f'{node.id}{opening}"{words}"{closing}']


def _subgraph(group: Group, inside: list[str]) -> list[str]:
    return [f"subgraph {group.id}[{quoted(group.label)}]", *inside, "end"]


def _edge(edge: Edge) -> str:
    words = f"|{quoted(edge.label)}|" if edge.label else ""
    return f"{edge.source} {_LINES[edge.directed, edge.dashed]}{words} {edge.target}"


def fill_style(fill: str) -> str:
    """It names the text's colour too, as a dark theme's is light."""
    return f"fill:{fill},color:{ink_on(fill)}"


def _styles(graph: ParseGraph) -> Iterator[str]:
    for number, (fill, ids) in enumerate(by_colour(fills_of(graph).items()).items(), 1):
        yield f"classDef fill{number} {fill_style(fill)}"
        yield f"class {ids} fill{number}"
    colours = line_colours_of(graph)
    for colour, numbers in by_colour(enumerate(colours.get(link.arrow.id) for link in links_of(graph))).items():
        yield f"linkStyle {numbers} stroke:{colour}"


def lines(graph: ParseGraph) -> list[str]:
    header = f"flowchart {direction_of(graph).replace('TB', 'TD')}"
    return [header, *nested_lines(graph, _node, _subgraph), *map(_edge, graph.edges), *_styles(graph)]
