"""A chart, a table, a photo, a screenshot or prose: it has words, and its lines mean no links."""

from dataclasses import replace

from undiagram.diagram.constituents import Blob, Text
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import ABOUT_THE_PICTURE, Relationship, RelationshipKind


def without_links(graph: ParseGraph) -> ParseGraph:
    """Every text stays. One that named an arrow or a part becomes other text."""
    things = tuple(c for c in graph.constituents if isinstance(c, Blob | Text))
    kept = [r for r in graph.relationships if r.kind in (RelationshipKind.LABEL, *ABOUT_THE_PICTURE)]
    freed = {r.origin for r in graph.relationships if r.kind is not RelationshipKind.LINK} - {r.origin for r in kept}
    others = [c.id for c in things if isinstance(c, Text) and c.id in freed]
    kept += [Relationship(kind=RelationshipKind.MISC, origin=id_) for id_ in others]
    return replace(graph, constituents=things, relationships=tuple(kept))
