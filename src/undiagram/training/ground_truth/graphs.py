"""Converts between a truth and a parse graph, so that generated and annotated diagrams serve alike."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import cast

import numpy as np
import shapely

from undiagram import geometry
from undiagram.detection.frame import Frame
from undiagram.diagram.constituents import Arrow, ArrowHead, Blob, Canvas, Constituent, Shape, Text
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import ABOUT_THE_PICTURE, Relationship
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.evaluation.text_lines import line_quads
from undiagram.geometry import Array
from undiagram.picture import Picture
from undiagram.training.generator.arrows import head_outline
from undiagram.training.ground_truth.parts import KINDS_OF_ROLES, GroundTruth, Thing, TrueArrow, TrueBlob, TrueText

_ROLES = {kind: role for role, kind in KINDS_OF_ROLES.items()}
_LABEL_ROLES = {"shape": "inside", "container": "heading", "picture": "caption"}


def _pairs(points: Array) -> tuple[tuple[float, float], ...]:
    return tuple(map(tuple, points.tolist()))


def _joins(arrow: TrueArrow, ids: dict[object, str]) -> Iterator[Relationship]:
    if not (arrow.source and arrow.target):
        return
    start, stop = (thing.blob or thing.text for thing in (arrow.source, arrow.target))
    if arrow.leader:  # it runs from a text, also where that is in a box
        start, stop = arrow.source.text, arrow.target.blob
    if start not in ids or stop not in ids:
        return
    source, target = ids[start], ids[stop]
    pairs = [(source, target)] * (arrow.leader or arrow.heads != (True, False))
    pairs += [(target, source)] * (arrow.heads[0] and not arrow.leader)
    kind = Kind.POINTER if arrow.leader else Kind.LINK
    for origin, destination in pairs:
        yield Relationship(
            kind=kind, origin=origin, destination=destination, connector=ids[arrow], directed=any(arrow.heads)
        )


def as_graph(truth: GroundTruth, width: int, height: int) -> ParseGraph:
    ids: dict[object, str] = {}
    for letter, things in (("B", truth.blobs), ("T", truth.texts), ("A", truth.arrows)):
        ids |= {thing: f"{letter}{number}" for number, thing in enumerate(things)}
    constituents: list[Constituent] = [
        Blob(
            id=ids[blob], box=blob.box, polygon=_pairs(blob.outline), is_container=blob.kind == "container",
            shape=cast(Shape, "picture" if blob.kind == "picture" else blob.shape),
        )
        for blob in truth.blobs
    ]  # fmt: skip
    constituents += [Text(id=ids[text], box=text.box, text=" ".join(text.lines)) for text in truth.texts]
    relationships = [
        Relationship(kind=text.kind, origin=ids[text], destination=ids.get(text.owner))
        for text in truth.texts
        if text.kind in ABOUT_THE_PICTURE or (text.kind not in (None, Kind.POINTER) and text.owner in ids)
    ]
    heads: list[ArrowHead] = []
    for arrow in truth.arrows:
        path = arrow.path[:: -1 if arrow.heads == (True, False) else 1]
        constituents.append(Arrow(id=ids[arrow], path=_pairs(path), width=arrow.width, dashed=arrow.dashed))
        relationships += _joins(arrow, ids)
        for half, has_head in zip((arrow.path[::-1], arrow.path), arrow.heads, strict=True):
            if has_head:
                angle = geometry.bearing(geometry.end_direction(half, 8))
                box = geometry.bounds(head_outline(half, "filled", *arrow.head_size))
                heads.append(ArrowHead(id=f"H{len(heads)}", box=box, angle=angle))
                relationships.append(Relationship(kind=Kind.HEAD, origin=ids[arrow], destination=heads[-1].id))
    canvas = Canvas(width=width, height=height)
    return ParseGraph(canvas=canvas, constituents=(*constituents, *heads), relationships=tuple(relationships))


class _TruthReader:
    def __init__(self, graph: ParseGraph, picture: Picture, frame: Frame) -> None:
        self._frame, self._reduction = frame, picture.reduction
        self._blobs = {c.id: self._blob(c) for c in graph.constituents if isinstance(c, Blob)}
        self._texts = {c.id: self._text(c) for c in graph.constituents if isinstance(c, Text)}
        self._owners = {r.origin: r.destination for r in graph.relationships if r.kind is Kind.LABEL}
        head_boxes = {
            c.id: self._moved(geometry.corners(c.box)) for c in graph.constituents if isinstance(c, ArrowHead)
        }
        joins = {r.connector: r for r in reversed(graph.relationships)}
        heads = defaultdict(list)
        for r in graph.relationships:
            if r.destination in head_boxes:
                heads[r.origin].append(head_boxes[r.destination])
        arrows = {
            c.id: self._arrow(c, joins.get(c.id), heads[c.id]) for c in graph.constituents if isinstance(c, Arrow)
        }
        for r in graph.relationships:
            if r.kind in _ROLES and (text := self._texts.get(r.origin)):
                text.owner = owner = self._blobs.get(r.destination or "") or arrows.get(r.destination or "")
                is_label = r.kind is Kind.LABEL and isinstance(owner, TrueBlob)
                text.role = _LABEL_ROLES[cast(TrueBlob, owner).kind] if is_label else _ROLES[r.kind]
        self.truth = GroundTruth(
            blobs=[*self._blobs.values()], texts=[*self._texts.values()], arrows=[*arrows.values()]
        )

    def _moved(self, points: Array) -> Array:
        return self._frame.from_picture(points * self._reduction)

    def _blob(self, blob: Blob) -> TrueBlob:
        outline = self._moved(np.array(blob.polygon))
        if blob.shape == "picture":
            return TrueBlob("picture", "other", outline)
        return TrueBlob("container" if blob.is_container else "shape", blob.shape, outline)

    def _text(self, text: Text) -> TrueText:
        return TrueText([text.text], self._moved(line_quads(text)), "node")

    def _thing(self, id_: str | None) -> Thing:
        blob = self._blobs.get(self._owners.get(id_ or "") or id_ or "")
        box = (blob or self._texts[id_ or ""]).box
        return Thing(blob, self._texts.get(id_ or ""), shapely.box(*box), box)

    def _arrow(self, arrow: Arrow, join: Relationship | None, heads: list[Array]) -> TrueArrow:
        path = self._moved(np.array(arrow.path))
        source, target = (self._thing(join.origin), self._thing(join.destination)) if join else (None, None)
        is_leader = join is not None and join.kind is Kind.POINTER
        if source and target and (is_leader or len(heads) != 1):
            to_source, to_target = (
                np.maximum(geometry.box_distances(path[[0, -1]], t.box), 0) for t in (source, target)
            )
            path = path[:: 1 if to_source[0] + to_target[1] <= to_source[1] + to_target[0] else -1]
        at_finish = [math.dist(head.mean(0), path[-1]) <= math.dist(head.mean(0), path[0]) for head in heads]
        width = arrow.width * float(self._frame.scale[0] * self._reduction[0])
        head_side = float(np.ptp(heads[0], axis=0).min()) if heads else width
        ends = False in at_finish, True in at_finish
        return TrueArrow(path, ends, source, target, width, (head_side, head_side), arrow.dashed, is_leader)


def as_truth(graph: ParseGraph, picture: Picture, frame: Frame) -> GroundTruth:
    """The truth in the coordinates of the frame."""
    return _TruthReader(graph, picture, frame).truth
