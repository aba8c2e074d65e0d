"""Turns a detection and the chosen candidates into constituents and relationships of the picture."""

import math
from collections.abc import Iterator
from typing import cast

import cv2
import numpy as np

from undiagram.detection import geometry
from undiagram.detection.found import Detection, End, Found, FoundArrow, FoundBlob, FoundText
from undiagram.detection.frame import Frame, paper_colour
from undiagram.detection.geometry import Array, Box
from undiagram.diagram.constituents import Arrow, ArrowHead, Blob, Canvas, Constituent, Shape, Text
from undiagram.diagram.relationships import Relationship, RelationshipKind
from undiagram.relations.candidates import Candidate
from undiagram.selection import colours
from undiagram.sources.images import Picture

_LEAST_UNUSED_SCORE = 0.5  # for a constituent that no relationship needs
_ROW_HEIGHT = 24


def _reading_position(thing: Found) -> tuple[float, float]:
    x, y = thing.path[0] if isinstance(thing, FoundArrow) else geometry.centre(thing.box)
    return y // _ROW_HEIGHT, x


class Assembly:
    def __init__(self, picture: Picture, frame: Frame, detection: Detection, chosen: list[Candidate]) -> None:
        self._picture, self._frame, self._paper = picture, frame, paper_colour(picture.pixels)
        self._enlargement = np.array(picture.size) / picture.pixels.shape[1::-1]
        used = {
            thing for candidate in chosen for thing in (candidate.origin, candidate.destination, candidate.connector)
        }
        self._ids: dict[Found, str] = {}
        for letter, found in (("B", detection.blobs), ("T", detection.texts), ("A", detection.arrows)):
            kept = sorted(
                (thing for thing in found if thing in used or thing.score >= _LEAST_UNUSED_SCORE), key=_reading_position
            )
            self._ids |= {thing: f"{letter}{number}" for number, thing in enumerate(kept)}
        arrows = [thing for thing in self._ids if isinstance(thing, FoundArrow)]
        tips = {end: arrow for arrow in arrows for end in arrow.ends if end.is_head}
        heads = {end: self._head(f"H{number}", end, arrow) for number, (end, arrow) in enumerate(tips.items())}

        self.canvas = Canvas(width=picture.size[0], height=picture.size[1], color=colours.as_hex(self._paper))
        self.constituents = (*map(self._constituent, self._ids), *heads.values())
        relationships = [relationship for candidate in chosen for relationship in self._relationships(candidate)]
        relationships += [
            Relationship(
                kind=RelationshipKind.HEAD,
                origin=self._ids[arrow],
                destination=heads[end].id,
                confidence=round(arrow.score, 3),
            )
            for arrow in arrows
            for end in arrow.ends
            if end.is_head
        ]
        kinds, order = (
            list(RelationshipKind),
            {constituent.id: number for number, constituent in enumerate(self.constituents)},
        )
        relationships.sort(key=lambda r: (kinds.index(r.kind), order[r.origin], order.get(r.destination or "", 0)))
        self.relationships = tuple(relationships)

    def _points(self, points: Array) -> tuple[tuple[float, float], ...]:
        moved = np.clip(self._frame.to_picture(points) * self._enlargement, 0, self._picture.size)
        return tuple((round(x, 1), round(y, 1)) for x, y in moved.tolist())

    def _box(self, box: Box) -> Box:
        low, high = self._points(np.reshape(box, (2, 2)))
        return (*low, *high)

    def _constituent(self, thing: Found) -> Constituent:
        id_, confidence = self._ids[thing], round(thing.score, 3)
        if isinstance(thing, FoundText):
            return Text(id=id_, box=self._box(thing.box), text=thing.text, confidence=confidence)
        return (
            self._blob(id_, thing, confidence) if isinstance(thing, FoundBlob) else self._arrow(id_, thing, confidence)
        )

    def _blob(self, id_: str, blob: FoundBlob, confidence: float) -> Blob:
        is_picture = blob.kind == "picture"
        return Blob(
            id=id_,
            box=self._box(blob.box),
            polygon=self._points(blob.outline),
            shape="picture" if is_picture else cast(Shape, blob.shape),
            is_container=blob.kind == "container",
            color=colours.fill_colour(
                self._picture.pixels, self._frame.to_picture(blob.outline), self._paper if is_picture else None
            ),
            confidence=confidence,
        )

    def _arrow(self, id_: str, arrow: FoundArrow, confidence: float) -> Arrow:
        corners = cv2.approxPolyDP(arrow.path.astype(np.float32), 2.5, False).reshape(-1, 2)
        scale = self._frame.scale[0]
        return Arrow(
            id=id_,
            path=self._points(corners if len(corners) > 1 else arrow.path),
            width=max(0.1, round(float(arrow.width / scale * self._enlargement[0]), 1)),
            color=colours.line_colour(
                self._picture.pixels, self._frame.to_picture(arrow.path), (arrow.width / 2 + 5) / scale
            ),
            dashed=arrow.dashed > 0.5,
            confidence=confidence,
        )

    def _head(self, id_: str, end: End, arrow: FoundArrow) -> ArrowHead:
        size = 7 + 1.5 * arrow.width  # the detector marks only the tip
        x, y = end.point - end.outward * size / 2
        angle = round(math.degrees(math.atan2(end.outward[1], end.outward[0]))) % 360
        return ArrowHead(
            id=id_, box=self._box(geometry.around(x, y, size, size)), angle=angle, confidence=round(end.score, 3)
        )

    def _relationships(self, candidate: Candidate) -> Iterator[Relationship]:
        """An arrow with two heads is two links."""
        origin, arrow = self._ids[candidate.origin], candidate.connector
        destination = self._ids[candidate.destination] if candidate.destination else None
        pairs = [(origin, destination)]
        if candidate.kind is RelationshipKind.LINK and arrow and arrow.head_count == 2 and destination:
            pairs.append((destination, origin))
        for start, stop in pairs:
            yield Relationship(
                kind=candidate.kind,
                origin=start,
                destination=stop,
                connector=self._ids[arrow] if arrow else None,
                directed=bool(arrow and arrow.head_count),
                confidence=round(candidate.score, 3),
            )
