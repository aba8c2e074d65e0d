"""A diagram as a block of Markdown."""

import re

from undiagram.diagram.parse_graph import ParseGraph
from undiagram.formats import render


def fenced(graph: ParseGraph) -> str:
    """Mermaid, or sentences where there are no links, as Mermaid cannot tell what a leader line points at."""
    format = "mermaid" if graph.edges else "text"
    content = render(format, graph)
    fence = "`" + max(["``", *re.findall("`+", content)], key=len)
    return f"{fence}{format}\n{content}{fence}"
