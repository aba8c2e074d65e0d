"""The Diagram Parse Graph: constituents and the relationships between them."""

from collections import Counter
from dataclasses import field
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from pydantic.dataclasses import dataclass

from undiagram.diagram.constituents import Arrow, ArrowHead, Blob, Canvas, Constituent, Text
from undiagram.diagram.fields import STRICT
from undiagram.diagram.kind import Kind
from undiagram.diagram.origin import Origin
from undiagram.diagram.projection import straightened
from undiagram.diagram.relationships import ABOUT_THE_PICTURE, Relationship, RelationshipKind
from undiagram.diagram.view import Edge, Group, Node, PlainView
from undiagram.diagram.warning import ParseWarning

if TYPE_CHECKING:
    import networkx

FORMAT_VERSION = 2

_NOTHING = type(None)
# kind: the types of its origin, destination and connector
_SIGNATURES: dict[RelationshipKind, tuple[type | tuple[type, ...], ...]] = {
    RelationshipKind.LABEL: (Text, Blob, _NOTHING),
    RelationshipKind.REGION_LABEL: (Text, Blob, _NOTHING),
    RelationshipKind.POINTER: (Text, Blob, Arrow),
    RelationshipKind.LINK: ((Blob, Text), (Blob, Text), Arrow),
    RelationshipKind.HEAD: (Arrow, ArrowHead, _NOTHING),
    RelationshipKind.DESCRIPTOR: (Text, Arrow, _NOTHING),
    **dict.fromkeys(ABOUT_THE_PICTURE, (Text, _NOTHING, _NOTHING)),
}


def fits_signature(kind: RelationshipKind, origin: object, destination: object, connector: object) -> bool:
    return all(map(isinstance, (origin, destination, connector), _SIGNATURES[kind]))


@dataclass(frozen=True, kw_only=True, config=STRICT)
class ParseGraph:
    """A diagram's constituents and the relationships between them."""

    format_version: Literal[1, 2] = field(default=2, compare=False)
    canvas: Canvas
    constituents: tuple[Constituent, ...] = ()
    relationships: tuple[Relationship, ...] = ()
    origin: Origin | None = None
    kind: Kind = "flow"
    warnings: tuple[ParseWarning, ...] = ()

    def __post_init__(self) -> None:
        for id_, count in Counter(constituent.id for constituent in self.constituents).items():
            if count > 1:
                raise ValueError(f"{count} constituents have the id {id_}")
        by_id: dict[str | None, object] = {
            None: None,
            **{constituent.id: constituent for constituent in self.constituents},
        }
        for relationship in self.relationships:
            for part, expected in zip(
                ("origin", "destination", "connector"), _SIGNATURES[relationship.kind], strict=True
            ):
                if (id_ := getattr(relationship, part)) not in by_id:
                    raise ValueError(f"a {relationship.kind} refers to {id_}, which is no constituent")
                if not isinstance(by_id[id_], expected):
                    raise ValueError(f"the {part} of a {relationship.kind} cannot be {id_ or 'missing'}")

    @cached_property
    def _view(self) -> PlainView:
        if not self.canvas.straightening:
            return PlainView(self.constituents, self.relationships)
        # The order of texts, and what lies in what, are those of the upright view.
        view = PlainView(straightened(self).constituents, self.relationships)
        view.move_to(self.constituents)
        return view

    @property
    def nodes(self) -> tuple[Node, ...]:
        return self._view.nodes

    @property
    def edges(self) -> tuple[Edge, ...]:
        return self._view.edges

    @property
    def groups(self) -> tuple[Group, ...]:
        return self._view.groups

    @property
    def title(self) -> str:
        """Empty where the diagram has none."""
        return self._view.title

    def to_networkx(self) -> "networkx.MultiDiGraph":
        """The plain view, keyed by node id. A line without heads is one edge with ``directed=False``."""
        import networkx

        graph = networkx.MultiDiGraph(title=self.title, kind=self.kind)
        for node in self.nodes:
            graph.add_node(node.id, **{name: value for name, value in vars(node).items() if name != "id"})
        for edge in self.edges:
            graph.add_edge(
                edge.source,
                edge.target,
                **{name: value for name, value in vars(edge).items() if name not in ("source", "target")},
            )
        return graph
