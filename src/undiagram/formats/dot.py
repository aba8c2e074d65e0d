"""Graphviz's DOT language."""

import re
from collections.abc import Iterator

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import LinkEnd
from undiagram.diagram.view import Group, Node
from undiagram.errors import one_line
from undiagram.formats.common import FRAGILE_SPACE, warnings_as_comments
from undiagram.formats.scene.lettering import ink_on
from undiagram.formats.structure.links import Link, direction_of, links_of
from undiagram.formats.structure.nesting import INDENT, nested_lines
from undiagram.formats.structure.paint import fills_of, line_colours_of

_SHAPES = {
    **{shape: shape for shape in ("ellipse", "diamond", "parallelogram", "hexagon", "cylinder")},
    "document": "note",
    "text": "plaintext",
}
_ARROWS = {
    "none": "none", "arrow": "normal", "triangle": "empty", "diamond": "odiamond", "filled-diamond": "diamond",
    "one": "tee", "many": "crow", "other": "odot",
}  # fmt: skip
# The signature of a PDF counts anywhere near a file's start.
_AS_ENTITY = re.compile(rf"{FRAGILE_SPACE}|%(?=PDF-)|&(?=#|\w+;)")


def _escaped(text: str) -> str:
    """Graphviz expands backslash escapes and HTML entities in labels."""
    escaped = one_line(text).replace("\\", "\\\\").replace('"', '\\"')
    return _AS_ENTITY.sub(lambda match: f"&#{ord(match[0])};", escaped)


def _quoted(text: str) -> str:
    return f'"{_escaped(text)}"'


def _field(text: str) -> str:
    return re.sub(r"[{}|<>]", r"\\\g<0>", _escaped(text))


def _arrow(end: LinkEnd) -> str:
    return _ARROWS[end.marker] + ("odot" if end.is_optional else "tee") * (end.marker in ("one", "many"))


def _light_text(ground: str | None) -> list[str]:
    return ["fontcolor=white"] if ground and ink_on(ground) != "#000000" else []


class _Graph:
    def __init__(self, graph: ParseGraph) -> None:
        self.direction, self._fills, self._colours = direction_of(graph), fills_of(graph), line_colours_of(graph)
        self.linked_groups = {group.id for group in graph.groups} & {node.id for node in graph.nodes}
        self._around = {node.id: node.group for node in graph.nodes}
        self._ported = {
            id_ for e in graph.edges for id_, row in zip((e.source, e.target), e.rows, strict=True) if row
        } - self.linked_groups
        self._ports = {
            (n.id, row): f"r{at}" for n in graph.nodes if n.id in self._ported for at, row in enumerate(n.rows)
        }

    def _record(self, node: Node) -> str:
        """A row that a line may end on is a field of its own."""
        rows = [f"{_field(row)}\\l" for row in node.rows]
        body = "|".join(f"<r{at}> {row}" for at, row in enumerate(rows)) if node.id in self._ported else "".join(rows)
        fields = f"{_field(node.label)}|{body}"
        return f'"{fields}"' if self.direction in ("LR", "RL") else f'"{{{fields}}}"'

    def node(self, node: Node) -> list[str]:
        label, shape = _quoted(node.label), _SHAPES.get(node.shape, "box")
        if node.rows:
            label, shape = self._record(node), "record"
        fill = self._fills.get(node.id)
        styles = ",".join(["rounded"] * (node.shape == "rounded") + ["filled"] * bool(fill))
        attributes = [f"label={label}", f"shape={shape}"]
        attributes += [f'style="{styles}"' if "," in styles else f"style={styles}"] * bool(styles)
        attributes += [f'fillcolor="{fill}"'] * bool(fill) + _light_text(fill or self._fills.get(node.group or ""))
        return [f"{node.id} [{', '.join(attributes)}];"]

    def cluster(self, group: Group, inside: list[str]) -> list[str]:
        settings = [f"label={_quoted(group.label)}"]
        if fill := self._fills.get(group.id):  # a cluster inside this one inherits the font's colour
            settings += ["style=filled", f'fillcolor="{fill}"', *(_light_text(fill) or ["fontcolor=black"])]
        # An edge cannot end on a cluster, only on a hidden node inside it. An empty cluster is not drawn.
        settings.append(f"{group.id} [shape=point, style=invis]")
        return [f"subgraph cluster_{group.id} {{ {'; '.join(settings)};", *inside, "}"]

    def _ends(self, link: Link) -> Iterator[str]:
        if not link.is_plain:
            yield f"dir=both, arrowtail={_arrow(link.ends[0])}, arrowhead={_arrow(link.ends[1])}"
        elif not link.edge.directed:
            yield "dir=none"
        for side, id_, end in zip(("tail", "head"), (link.edge.source, link.edge.target), link.ends, strict=True):
            if end.multiplicity:
                yield f"{side}label={_quoted(end.multiplicity)}"
            if port := self._ports.get((id_, end.row)):
                yield f"{side}port={port}"
            if id_ in self.linked_groups:
                yield f"l{side}=cluster_{id_}"

    def edge(self, link: Link) -> str:
        edge, around = link.edge, self._around[link.edge.source]
        on_dark = _light_text(self._fills.get(around or "") if around == self._around[edge.target] else None)
        colour = self._colours.get(link.arrow.id, "white" * bool(on_dark))
        attributes = [f"label={_quoted(edge.label)}", *on_dark] * bool(edge.label) + list(self._ends(link))
        attributes += ["style=dashed"] * edge.dashed + [f'color="{colour}"'] * bool(colour)
        return f"{edge.source} -> {edge.target}" + (f" [{', '.join(attributes)}];" if attributes else ";")


def render(graph: ParseGraph) -> str:
    dot = _Graph(graph)
    lines = [
        *(f"// {comment}" for comment in warnings_as_comments(graph)),
        f"rankdir={dot.direction};" + " compound=true;" * bool(dot.linked_groups),
        *([f"label={_quoted(graph.title)}; labelloc=t;"] if graph.title else []),
        *nested_lines(graph, dot.node, dot.cluster),
        *map(dot.edge, links_of(graph)),
    ]
    return "\n".join(["digraph {", *(INDENT + line for line in lines), "}"]) + "\n"
