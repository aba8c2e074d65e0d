"""Turns the constituents and the chosen candidates into a parse graph."""

from collections.abc import Iterator
from typing import cast

import cv2
import numpy as np

from undiagram import geometry
from undiagram.diagram.constituents import Arrow, ArrowHead, Blob, Canvas, Constituent, Shape, Text
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import Relationship, RelationshipKind
from undiagram.diagram.warning import ParseWarning
from undiagram.drawing.parts import FoundBlob, FoundText
from undiagram.geometry import Array, Box
from undiagram.linking.constituents import Found, FoundArrow, FoundHead
from undiagram.relations.candidates import Candidate

_ROW_HEIGHT = 24
_LETTERS = {FoundBlob: "B", FoundText: "T", FoundArrow: "A", FoundHead: "H"}


def _position(thing: Found) -> tuple[float, float]:
    x, y = thing.path[0] if isinstance(thing, FoundArrow) else geometry.centre(thing.box)
    return y // _ROW_HEIGHT, x


class GraphBuilder:
    """For parts that have the canvas's coordinates and state their colours."""

    _path_tolerance = 0.5

    def __init__(self, canvas: Canvas, found: list[Found], chosen: list[Candidate]) -> None:
        self._canvas = canvas
        self._ids: dict[Found, str] = {}
        for found_type, letter in _LETTERS.items():
            things = sorted((thing for thing in found if isinstance(thing, found_type)), key=_position)
            self._ids |= {thing: f"{letter}{number}" for number, thing in enumerate(things)}
        kinds, order = list(RelationshipKind), {id_: number for number, id_ in enumerate(self._ids.values())}
        relationships = [relationship for candidate in chosen for relationship in self._relationships(candidate)]
        relationships.sort(key=lambda r: (kinds.index(r.kind), order[r.origin], order.get(r.destination or "", 0)))
        constituents = tuple(map(self._constituent, self._ids))
        self.diagram = ParseGraph(canvas=canvas, constituents=constituents, relationships=tuple(relationships))

    def warning(self, code: str, message: str, box: Box) -> ParseWarning:
        """``box`` has the coordinates of the parts."""
        return ParseWarning(code=code, message=message, box=self._box(box))

    def _on_canvas(self, points: Array) -> Array:
        return points

    def id_of(self, thing: Found) -> str:
        return self._ids[thing]

    def _width(self, arrow: FoundArrow) -> float:
        return arrow.width

    def _fill(self, blob: FoundBlob) -> str:
        return blob.fill or self._canvas.color

    def _line_colour(self, arrow: FoundArrow) -> str:
        return arrow.color or "#000000"

    def _points(self, points: Array) -> tuple[tuple[float, float], ...]:
        moved = np.clip(self._on_canvas(points), 0, (self._canvas.width, self._canvas.height))
        return tuple((round(x, 1), round(y, 1)) for x, y in moved.tolist())

    def _box(self, box: Box) -> Box:
        low, high = self._points(np.reshape(box, (2, 2)))
        return (*low, *high)

    def _constituent(self, thing: Found) -> Constituent:
        id_, confidence = self._ids[thing], round(thing.score, 3)
        if isinstance(thing, FoundText):
            return Text(id=id_, box=self._box(thing.box), text=thing.text, confidence=confidence, is_row=thing.is_row)
        if isinstance(thing, FoundHead):
            angle = geometry.bearing(thing.direction)
            return ArrowHead(id=id_, box=self._box(thing.box), angle=angle, confidence=confidence)
        if isinstance(thing, FoundBlob):
            return self._blob(id_, thing, confidence)
        return self._arrow(id_, thing, confidence)

    def _blob(self, id_: str, blob: FoundBlob, confidence: float) -> Blob:
        return Blob(
            id=id_,
            box=self._box(blob.box),
            polygon=self._points(blob.outline),
            shape="picture" if blob.kind == "picture" else cast(Shape, blob.shape),
            is_container=blob.kind == "container",
            color=self._fill(blob),
            confidence=confidence,
        )

    def _arrow(self, id_: str, arrow: FoundArrow, confidence: float) -> Arrow:
        corners = cv2.approxPolyDP(arrow.path.astype(np.float32), self._path_tolerance, False).reshape(-1, 2)
        return Arrow(
            id=id_,
            path=self._points(corners.astype(float) if len(corners) > 1 else arrow.path),
            width=max(0.1, round(float(self._width(arrow)), 1)),
            color=self._line_colour(arrow),
            dashed=arrow.dashed > 0.5,
            confidence=confidence,
        )

    def _relationships(self, candidate: Candidate) -> Iterator[Relationship]:
        """An arrow with two heads is two links, unless the candidate says what its ends are."""
        origin, arrow = self._ids[candidate.origin], candidate.connector
        destination = self._ids[candidate.destination] if candidate.destination else None
        pairs, chance = [(origin, destination)], candidate.score
        if candidate.kind is RelationshipKind.LINK and candidate.destination:
            chance *= candidate.origin.score * candidate.destination.score  # a link is wrong if either end is
            if arrow and arrow.head_count == 2 and destination and not candidate.ends:
                pairs.append((destination, origin))
        for start, stop in pairs:
            yield Relationship(
                kind=candidate.kind,
                origin=start,
                destination=stop,
                connector=self._ids[arrow] if arrow else None,
                directed=bool(arrow and arrow.head_count),
                confidence=round(chance, 3),
                ends=candidate.ends,
            )
