"""What lies in what, from back to front."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import median_low

import shapely

from undiagram.diagram.constituents import Blob, Text
from undiagram.diagram.fields import Box
from undiagram.diagram.notes import Note
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.diagram.view import in_reading_order, innermost
from undiagram.formats.scene.connectors import Connector, connectors
from undiagram.formats.scene.lettering import Lettering, fitting_size, ink_on, lettered


@dataclass(frozen=True, kw_only=True)
class Figure:
    """A blob and all that moves with it."""

    blob: Blob
    border: str
    png: str | None  # in base64
    names: list[Lettering]
    contents: list["Item"]
    note: Note


Item = Figure | Lettering | Connector


class Scene:
    def __init__(self, graph: ParseGraph, jpeg: bytes | None) -> None:
        self._paper = graph.canvas.color
        self._kind = graph.kind if graph.kind in ("tree", "class", "er", "state", "process") else None
        texts = [c for c in graph.constituents if isinstance(c, Text)]
        self.usual_size = median_low([fitting_size(text) for text in texts] or [12])
        self._blobs = sorted(
            (c for c in graph.constituents if isinstance(c, Blob)), key=lambda blob: shapely.box(*blob.box).area
        )
        self._outlines = shapely.STRtree([shapely.Polygon(blob.polygon) for blob in self._blobs])
        self._filled = {node.group for node in graph.nodes} | {group.parent for group in graph.groups}
        self._cutouts = None
        if jpeg and any(blob.shape == "picture" for blob in self._blobs):
            from undiagram.formats.scene.cutouts import Cutouts  # slow to import

            self._cutouts = Cutouts(graph, jpeg)
        self._names: dict[str, list[Lettering]] = defaultdict(list)
        self._contents: dict[str | None, list[Item]] = defaultdict(list)
        self._parents: dict[str, str | None] = {}
        boxes = [blob.box for blob in reversed(self._blobs)]
        for blob, holder, behind in zip(
            reversed(self._blobs), self._holders(boxes), innermost(self._blobs, boxes), strict=True
        ):
            self._add(self._figure(blob, behind.color if behind else self._paper), blob.id, holder)
        self._add_texts_and_lines(graph)
        self.items = self._contents[None]

    def _add(self, item: Item, id_: str, parent: str | None) -> None:
        self._parents[id_] = parent
        self._contents[parent].append(item)

    def _holders(self, boxes: list[Box]) -> list[str | None]:
        """The innermost container around each box, or a plain box, as around its icon."""
        holders = [blob for blob in self._blobs if blob.is_container or blob.shape in ("rectangle", "rounded")]
        return [blob.id if blob else None for blob in innermost(holders, boxes)]

    def _lineage(self, id_: str | None) -> list[str | None]:
        return [None] if id_ is None else [id_, *self._lineage(self._parents[id_])]

    def _ground(self, text: Text) -> str:
        centre = shapely.box(*text.box).centroid
        near = sorted(self._outlines.query(centre))
        blob = next((self._blobs[at] for at in near if self._outlines.geometries[at].contains(centre)), None)
        if blob and blob.shape == "picture" and self._cutouts:
            return self._cutouts.colour_in(text.box)
        return blob.color if blob else self._paper

    def _figure(self, blob: Blob, behind: str) -> Figure:
        is_filled = blob.id in self._filled
        return Figure(
            blob=blob,
            border=ink_on(behind),
            png=self._cutouts.png(blob) if self._cutouts and blob.shape == "picture" else None,
            names=self._names[blob.id],
            contents=self._contents[blob.id],
            note=Note(
                box=blob.box,
                role=("container" if is_filled else "empty container") if blob.is_container else "shape",
                shape=blob.shape,
                kind=self._kind,
            ),
        )

    def _letterings(self, graph: ParseGraph) -> dict[str, Lettering]:
        relations = defaultdict(list)
        for r in graph.relationships:
            if not r.connector:
                relations[r.origin].append((r.kind, r.destination))
        texts = [c for c in graph.constituents if isinstance(c, Text)]
        return {text.id: lettered(text, self.usual_size, self._ground(text), relations[text.id]) for text in texts}

    def _add_texts_and_lines(self, graph: ParseGraph) -> None:
        owners, regions, described = (
            {r.origin: r.destination for r in graph.relationships if r.kind is kind and r.destination}
            for kind in (Kind.LABEL, Kind.REGION_LABEL, Kind.DESCRIPTOR)
        )
        lines, letterings = connectors(graph, owners), self._letterings(graph)
        held = {end.id for line in lines for end in line.ends or ()}
        texts = sorted((c for c in graph.constituents if isinstance(c, Text)), key=lambda text: text.is_row)
        about = defaultdict[str | None, list[Text]](list)
        for text, holder in zip(texts, self._holders([text.box for text in texts]), strict=True):
            if text.id in owners:
                self._names[owners[text.id]].append(letterings[text.id])
            elif text.id in described and text.id not in held:
                for arrow in {to for kind, to in letterings[text.id].note.relations if kind is Kind.DESCRIPTOR}:
                    about[arrow].append(text)
            else:
                self._add(letterings[text.id], text.id, regions.get(text.id) or holder)
        around_loose = iter(self._holders([line.note.box for line in lines if not line.ends]))
        for line in lines:
            line.all_labels.extend(letterings[text.id] for text in in_reading_order(about[line.arrow.id]))
            line.labels.extend(label for label in line.all_labels if described[label.id] == line.id)
            if line.ends:  # in whatever holds both ends, so that its bends move with them
                first, second = (self._lineage(self._parents[end.id]) for end in line.ends)
                self._add(line, line.id, next(parent for parent in first if parent in second))
            else:
                self._add(line, line.id, next(around_loose))
