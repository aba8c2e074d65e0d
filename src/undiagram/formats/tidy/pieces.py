"""The things that move as one, and their new sizes."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.diagram.constituents import Blob, Text
from undiagram.diagram.fields import Box
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.formats.scene.lettering import size_when_set
from undiagram.geometry import Array

FONT = 14
_WIDEST_CAPTION, _PADDING = 130, 8
_ALIKE = 1.75  # the ratio of widths, and of heights, within which shapes get one size
_NEARLY_SQUARE = 1.4
_ROOM = {"ellipse": 0.75, "diamond": 0.58, "hexagon": 0.8, "parallelogram": 0.75}  # for text, as a share of a side


def text_size(text: Text, room: float = _WIDEST_CAPTION) -> Array:
    return np.array(size_when_set(text.text, FONT, room))


@dataclass(eq=False)
class Piece:
    """A shape with its texts and the icons on it, or a text at which lines end."""

    thing: Blob | Text
    size: Array
    middle: Array
    riders: list[Blob | Text] = field(default_factory=list)
    name: Text | None = None  # its only text within

    @property
    def box(self) -> Box:
        return geometry.around(*self.middle, *self.size)

    def moved(self, points: Array) -> Array:
        old = geometry.with_area(self.thing.box)
        moved: Array = self.middle + (points - geometry.centre(old)) * self.size / geometry.size(old)
        return moved

    def box_of(self, rider: Blob | Text) -> Box:
        if rider is self.name:
            return geometry.around(*self.middle, *text_size(rider, self.room_for_text(self.size)[0]))
        if isinstance(rider, Blob) or _is_within(rider, self.thing):
            return geometry.bounds(self.moved(geometry.corners(rider.box)))
        # A caption stays on its side.
        offset, size = geometry.centre(rider.box) - geometry.centre(self.thing.box), text_size(rider)
        axis = int((np.abs(offset) / (np.add(geometry.size(rider.box), geometry.size(self.thing.box)) + 1)).argmax())
        middle = self.middle + np.eye(2)[axis] * np.sign(offset) * ((self.size + size) / 2 + _PADDING / 2)
        captions = [each for each in self.riders if isinstance(each, Text) and not _is_within(each, self.thing)]
        return geometry.around(*(middle if len(captions) == 1 else self.moved(geometry.centre(rider.box))), *size)

    @property
    def bounds(self) -> Box:
        return geometry.union([self.box, *map(self.box_of, self.riders)])

    def room_for_text(self, size: Array) -> Array:
        room: Array = size * (_ROOM.get(self.thing.shape, 1) if isinstance(self.thing, Blob) else 1) - _PADDING
        return room


def _is_within(text: Text, thing: Blob | Text) -> bool:
    return geometry.share_inside(text.box, thing.box) > 0.5


def _piece(thing: Blob | Text) -> Piece:
    size = text_size(thing) if isinstance(thing, Text) else np.array(geometry.size(geometry.with_area(thing.box)))
    return Piece(thing, size, geometry.centre(thing.box))


def _holding_the_names(size: Array, pieces: list[Piece]) -> Array:
    for piece in pieces:
        while piece.name and (text_size(piece.name, (room := piece.room_for_text(size))[0]) > room).any():
            size = size * 1.1 + 1
    return size


def _even_out(pieces: list[Piece], shape: str) -> None:
    groups: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: float(piece.size.prod())):
        alike = (g for g in groups if np.abs(np.log(piece.size / g[len(g) // 2].size)).max() < np.log(_ALIKE))
        if group := next(alike, None):
            group.append(piece)
        else:
            groups.append([piece])
    for group in groups:
        size = np.median([piece.size for piece in group], axis=0)
        if shape in ("ellipse", "diamond") and size.max() < _NEARLY_SQUARE * size.min():
            size[:] = size.mean()
        size = np.ceil(_holding_the_names(size, group) / 10) * 10
        for piece in group:
            piece.size = size


def pieces_of(graph: ParseGraph) -> list[Piece]:
    blobs = [c for c in graph.constituents if isinstance(c, Blob) and not c.is_container]
    blobs.sort(key=lambda blob: -geometry.area(blob.box))
    nearby, homes = BoxIndex([blob.box for blob in blobs]), dict[str | None, Piece]()
    for number, blob in enumerate(blobs):
        larger = (blobs[other] for other in nearby.near(blob.box, 0) if other < number)
        under = next((other for other in larger if geometry.share_inside(blob.box, other.box) > 0.3), None)
        homes[blob.id] = homes[under.id] if under else _piece(blob)
        homes[blob.id].riders += [blob] if under else []
    owners = {r.origin: r.destination for r in graph.relationships if r.kind in (Kind.LABEL, Kind.REGION_LABEL)}
    linked = {end for r in graph.relationships if r.kind is Kind.LINK for end in (r.origin, r.destination)}
    pieces = list(dict.fromkeys(homes.values()))
    for text in (c for c in graph.constituents if isinstance(c, Text)):
        if home := homes.get(owners.get(text.id)):
            home.riders.append(text)
        elif text.id in linked and text.id not in owners:
            pieces.append(_piece(text))
    by_shape = defaultdict[str, list[Piece]](list)
    for piece in pieces:
        inner = [each for each in piece.riders if isinstance(each, Text) and _is_within(each, piece.thing)]
        # Rows and pictures need the room that they have.
        if isinstance(piece.thing, Blob) and piece.thing.shape != "picture" and len(inner) < 2:
            piece.name = next(iter(inner), None)
            by_shape["rectangle" if piece.thing.shape == "rounded" else piece.thing.shape].append(piece)
    for shape, alike in by_shape.items():
        _even_out(alike, shape)
    return pieces
