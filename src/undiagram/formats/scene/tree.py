"""What lies in what, from back to front."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import median_low

import shapely

from undiagram.diagram.constituents import Blob, Text
from undiagram.diagram.fields import Box
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.diagram.view import holds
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


Item = Figure | Lettering | Connector


class Scene:
    def __init__(self, graph: ParseGraph, jpeg: bytes | None) -> None:
        self._paper = graph.canvas.color
        self._blobs = sorted(
            (c for c in graph.constituents if isinstance(c, Blob)), key=lambda blob: shapely.box(*blob.box).area
        )
        self._outlines = {blob.id: shapely.Polygon(blob.polygon) for blob in self._blobs}
        self._cutouts = None
        if jpeg and any(blob.shape == "picture" for blob in self._blobs):
            from undiagram.formats.scene.cutouts import Cutouts  # slow to import

            self._cutouts = Cutouts(graph, jpeg)
        self._names: dict[str, list[Lettering]] = defaultdict(list)
        self._contents: dict[str | None, list[Item]] = defaultdict(list)
        self._parents: dict[str, str | None] = {}
        for blob in reversed(self._blobs):
            self._add(self._figure(blob), blob.id, self._holder(blob.box))
        self._add_texts_and_lines(graph)
        self.items = self._contents[None]

    def _add(self, item: Item, id_: str, parent: str | None) -> None:
        self._parents[id_] = parent
        self._contents[parent].append(item)

    def _holder(self, box: Box) -> str | None:
        """The innermost container around a box, or a plain box, as around its icon."""
        holders = (blob for blob in self._blobs if blob.is_container or blob.shape in ("rectangle", "rounded"))
        return next((blob.id for blob in holders if holds(blob.box, box)), None)

    def _lineage(self, id_: str | None) -> list[str | None]:
        return [None] if id_ is None else [id_, *self._lineage(self._parents[id_])]

    def _ground(self, text: Text) -> str:
        centre = shapely.box(*text.box).centroid
        blob = next((blob for blob in self._blobs if self._outlines[blob.id].contains(centre)), None)
        if blob and blob.shape == "picture" and self._cutouts:
            return self._cutouts.colour_in(text.box)
        return blob.color if blob else self._paper

    def _figure(self, blob: Blob) -> Figure:
        behind = next((other.color for other in self._blobs if holds(other.box, blob.box)), self._paper)
        return Figure(
            blob=blob,
            border=ink_on(behind),
            png=self._cutouts.png(blob) if self._cutouts and blob.shape == "picture" else None,
            names=self._names[blob.id],
            contents=self._contents[blob.id],
        )

    def _add_texts_and_lines(self, graph: ParseGraph) -> None:
        owners, regions, described = (
            {r.origin: r.destination for r in graph.relationships if r.kind is kind and r.destination}
            for kind in (Kind.LABEL, Kind.REGION_LABEL, Kind.DESCRIPTOR)
        )
        lines = {line.id: line for line in connectors(graph, owners)}
        held = {end.id for line in lines.values() for end in line.ends or ()}
        texts = [c for c in graph.constituents if isinstance(c, Text)]
        usual_size = median_low([fitting_size(text) for text in texts] or [1])
        for text in texts:
            lettering = lettered(text, usual_size, self._ground(text))
            if text.id in owners:
                self._names[owners[text.id]].append(lettering)
            elif text.id in described and text.id not in held:
                lines[described[text.id]].labels.append(lettering)
            else:
                self._add(lettering, text.id, regions.get(text.id) or self._holder(text.box))
        for line in lines.values():
            if line.ends:  # in whatever holds both ends, so that its bends move with them
                first, second = (self._lineage(self._parents[end.id]) for end in line.ends)
                self._add(line, line.id, next(parent for parent in first if parent in second))
            else:
                self._add(line, line.id, self._holder(shapely.LineString(line.path).bounds))
