"""A parse graph in the annotation format of the AI2D data set."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import shapely

from undiagram.diagram.constituents import Arrow, ArrowHead, Blob, Constituent, Text
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import RelationshipKind
from undiagram.formats.common import as_json

CATEGORIES = {
    RelationshipKind.LABEL: "intraObjectLabel",
    RelationshipKind.REGION_LABEL: "intraObjectRegionLabel",
    RelationshipKind.POINTER: "intraObjectLinkage",
    RelationshipKind.LINK: "interObjectLinkage",
    RelationshipKind.HEAD: "arrowHeadTail",
    RelationshipKind.DESCRIPTOR: "arrowDescriptor",
    RelationshipKind.TITLE: "imageTitle",
    RelationshipKind.SECTION_TITLE: "sectionTitle",
    RelationshipKind.CAPTION: "imageCaption",
    RelationshipKind.MISC: "misc",
}
ARROW_MARGIN = 1  # pixels between a line and the polygon around it
_SECTIONS = {"head": "arrowHeads", "arrow": "arrows", "blob": "blobs", "text": "text"}
_IMAGE = "I0"


def _whole(points: Iterable[tuple[float, ...]]) -> list[list[int]]:
    return [[round(value) for value in point] for point in points]


def _letters(number: int) -> str:
    """A, B, ... Z, AA: what AI2D paints over a text in its lettered questions."""
    return (_letters(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)


def _record(constituent: Constituent, number: int) -> dict[str, Any]:
    match constituent:
        case Blob(polygon=polygon):
            return {"polygon": _whole(polygon)}
        case Arrow(path=path, width=width):
            band = shapely.LineString(path).buffer(width / 2 + ARROW_MARGIN, cap_style="square", join_style="mitre")
            return {"polygon": _whole(band.exterior.coords[:-1])}
        case ArrowHead(box=box, angle=angle):
            return {"rectangle": _whole((box[:2], box[2:])), "orientation": angle}
        case Text(box=box, text=text):
            return {"rectangle": _whole((box[:2], box[2:])), "replacementText": _letters(number), "value": text}


def render(graph: ParseGraph) -> str:
    sections = (*_SECTIONS.values(), "containers", "meaningfulSpaces", "relationships")
    document: dict[str, Any] = {"imageConsts": {_IMAGE: {"id": _IMAGE}}, **{section: {} for section in sections}}
    for constituent in graph.constituents:
        section = document[_SECTIONS[constituent.type]]
        section[constituent.id] = {"id": constituent.id, **_record(constituent, len(section))}
    uses: Counter[str] = Counter()
    for relationship in graph.relationships:
        destination = relationship.destination or _IMAGE
        id_ = "+".join(filter(None, (relationship.origin, relationship.connector, destination)))
        uses[id_] += 1
        id_ += f"+{uses[id_]}" * (uses[id_] > 1)
        document["relationships"][id_] = {
            "id": id_,
            "category": CATEGORIES[relationship.kind],
            "origin": relationship.origin,
            "destination": destination,
            "hasDirectionality": relationship.directed,
            **({"connector": relationship.connector} if relationship.connector else {}),
        }
    return as_json(dict(sorted(document.items())))
