"""The relationships in a joined drawing. Its geometry is exact, so where a text stands tells what it is."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from undiagram import geometry
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.diagram.view import holds
from undiagram.drawing.parts import FoundBlob, FoundText, Object, Stroke
from undiagram.linking.constituents import Found, FoundArrow, FoundHead
from undiagram.linking.joining.joiner import Joined
from undiagram.linking.joining.nearby import Nearby
from undiagram.linking.joining.nets import Link
from undiagram.linking.joining.shapes import shape_of
from undiagram.relations.candidates import Candidate

# In ems.
_CAPTION_REACH, _DESCRIPTOR_REACH, _TITLE_BAND = 1.6, 1.6, 2.0
_FIGURE_CAPTION = re.compile(r"(fig(ure|\.)?|table) ?\d", re.IGNORECASE)
_STATED = {"title": Kind.TITLE, "other": Kind.MISC}


def _caption_cost(text: FoundText, blob: FoundBlob, em: float) -> float:
    """A caption stands centred below its icon most often, and beside it least."""
    across, down = np.abs(offset := geometry.centre(text.box) - geometry.centre(blob.box))
    is_beside = down < geometry.size(blob.box)[1] / 2
    astray = (down if is_beside else across) / em
    side = 0.5 if is_beside else 0.3 if offset[1] < 0 else 0
    return float(geometry.box_gap(text.box, blob.box) / em + 0.4 * astray + side)


def _heading_cost(text: FoundText, container: FoundBlob, em: float) -> float:
    """A container's name stands along its top, or else along another side, inside or just outside."""
    left, top, right, bottom = np.abs(np.subtract(text.box, container.box)) / em
    if geometry.share_inside(text.box, container.box) < 0.5:
        gap = geometry.box_gap(text.box, container.box) / em
        return float(gap + _TITLE_BAND / 2 + (text.box[1] > container.box[1]) / 2)
    is_turned = geometry.size(text.box)[1] > 1.5 * geometry.size(text.box)[0]
    return float(min(0.95 * _TITLE_BAND, top / 4, bottom / 4 + 0.5, min(left, right) / 4 + (not is_turned) * 1.2))


class _Roles:
    """Gives each text one role, the most certain first."""

    def __init__(self, joined: Joined) -> None:
        self._joined, self._page, self._em = joined, joined.page, joined.page.em
        self._linked = {end for link in joined.links for end in (link.source, link.target)}
        self.owners: dict[Object, FoundBlob] = {}
        self.described: dict[FoundText, list[Link]] = {}
        self._stated()
        self._captions_and_descriptors()

    def _stated(self) -> None:
        on_stroke = defaultdict(list)
        for link in self._joined.links:
            for stroke in link.strokes:
                on_stroke[stroke].append(link)
        for text in self._page.texts:
            holder, home = text.holder and self._page.current(text.holder), self._joined.homes.get(text)
            if isinstance(holder, Stroke) and on_stroke[holder]:
                self.described[text] = on_stroke[holder]
            elif home and (holder or home not in self._joined.containers):
                self.owners[text] = home

    def _options(self, texts: list[FoundText]) -> Iterator[tuple[float, FoundText, FoundBlob | Link]]:
        named, em, links = set(self.owners.values()), self._em, self._joined.links
        lines = {link.arrow: shapely.LineString(link.arrow.path) for link in links}
        blobs, arrows = self._page.blob_index(), Nearby(links, list(lines.values()))
        for text in texts:
            for blob in (b for b in blobs.within(text.polygon, _CAPTION_REACH * em) if b not in named):
                if blob in self._joined.containers:
                    is_deeper = (home := self._joined.homes.get(text)) is not blob and holds(blob.box, text.box)
                    cost = _heading_cost(text, blob, em) + 0.85 * _TITLE_BAND * (text in self._linked)
                    if cost < _TITLE_BAND and not (home and is_deeper):
                        yield cost - 0.4 * (blob in self._linked), text, blob
                elif (cost := _caption_cost(text, blob, em)) < _CAPTION_REACH + (blob in self._linked):
                    yield cost - 0.6 * (blob in self._linked), text, blob
            for link in arrows.within(text.polygon, _DESCRIPTOR_REACH * em) if text not in self._linked else ():
                line = lines[link.arrow]
                gap, from_middle = line.distance(text.polygon), line.distance(text.polygon.centroid)
                off_centre = abs(line.project(text.polygon.centroid, normalized=True) - 0.5)
                yield (0.7 * gap + 0.15 * from_middle) / em + 0.6 * off_centre, text, link

    def _captions_and_descriptors(self) -> None:
        free = [t for t in self._page.texts if t not in self.owners and t not in self.described and not t.role]
        joined = {frozenset((link.source, link.target)) for link in self._joined.links}
        taken: set[FoundBlob | FoundArrow] = {link.arrow for links in self.described.values() for link in links}
        options = sorted(self._options([t for t in free if not _FIGURE_CAPTION.match(t.text)]), key=lambda o: o[0])
        # A link takes a second text only once every text has had the chance of a link to itself.
        for may_share in (False, True):
            for cost, text, target in options:
                if text in self.owners or text in self.described:
                    continue
                if isinstance(target, FoundBlob):
                    if target not in taken and {text, target} not in joined:
                        self.owners[text] = target
                        taken.add(target)
                elif target.arrow not in taken or (may_share and cost < 1):
                    self.described[text] = [target]
                    taken.add(target.arrow)


def _is_leader(link: Link, source: Object, target: Object, named: set[FoundBlob], em: float) -> bool:
    """A bare line from a text into a picture."""
    if not (isinstance(source, FoundText) and isinstance(target, FoundBlob)):
        return False
    tip = link.arrow.path[0 if target is link.source else -1]
    is_deep = target.polygon.exterior.distance(shapely.Point(tip)) > 0.5 * em and shapely.intersects_xy(
        target.polygon, *tip
    )
    return source.role == "pointer" or bool(is_deep and not link.arrow.head_count and target not in named)


def _title(texts: list[FoundText], others: list[Object], em: float) -> FoundText | None:
    """A text above all else that is larger than the usual, or centred on the rest."""
    if not texts or not others:
        return None
    top, rest = min(texts, key=lambda text: text.box[1]), geometry.union(other.box for other in others)
    is_centred = abs(geometry.centre(top.box)[0] - geometry.centre(rest)[0]) < 2 * em
    return top if top.box[3] <= rest[1] and (top.line_height > 1.1 * em or is_centred) else None


def _heads(arrow: FoundArrow, em: float) -> Iterator[FoundHead]:
    size = max(0.6 * em, 1.5 * arrow.width)
    for end in (end for end in arrow.ends if end.is_head):
        x, y = end.point - end.outward * size / 2
        yield FoundHead(geometry.around(x, y, size, size), end.point, end.outward, arrow.score)


def _finished(blob: FoundBlob, is_container: bool) -> FoundBlob:
    if blob.kind != "outline":
        return blob
    outline = shapely.get_coordinates(shapely.simplify(blob.polygon, 0.005 * min(geometry.size(blob.box))))[:-1]
    shape = shape_of(blob) if blob.shape == "other" else blob.shape
    return replace(blob, outline=outline, kind="container" if is_container else "shape", shape=shape)


def relate(joined: Joined) -> tuple[list[Found], list[Candidate]]:
    """The constituents and the relationships. No two of them compete, so nothing is left to select."""
    page, roles = joined.page, _Roles(joined)
    owners, named = roles.owners, set(roles.owners.values())
    blobs: dict[Object, Object] = {blob: _finished(blob, blob in joined.containers) for blob in page.blobs}
    chosen = [
        Candidate(Kind.REGION_LABEL if text.role == "pointer" else Kind.LABEL, text, blobs[blob], 1.0)
        for text, blob in owners.items()
        if isinstance(text, FoundText)
    ]
    chosen += [Candidate(Kind.DESCRIPTOR, t, link.arrow, 1.0) for t, links in roles.described.items() for link in links]
    found: list[Found] = [*page.texts]
    for link in joined.links:
        source, target, kind = owners.get(link.source, link.source), owners.get(link.target, link.target), Kind.LINK
        for pair in ((source, target), (target, source)):
            if kind is Kind.LINK and _is_leader(link, *pair, named, page.em):
                (source, target), kind = pair, Kind.POINTER
        chosen.append(
            Candidate(kind, blobs.get(source, source), blobs.get(target, target), link.arrow.score, link.arrow)
        )
        found += [link.arrow, *(heads := list(_heads(link.arrow, page.em)))]
        chosen += [Candidate(Kind.HEAD, link.arrow, head, 1.0) for head in heads]
    used = {member for candidate in chosen for member in candidate.members}
    # An ornament inside a named shape is part of its look.
    index = Nearby(
        leaves := [b for b in page.blobs if b in named and b not in joined.containers], [b.polygon for b in leaves]
    )
    kept = [b for b in page.blobs if blobs[b] in used or b.kind == "shape" or not index.within(b.polygon.centroid)]
    free = [text for text in page.texts if text not in used]
    about_the_page = {text: _STATED[text.role] for text in free if text.role in _STATED}
    about_the_page |= {text: Kind.CAPTION for text in free if not text.role and _FIGURE_CAPTION.match(text.text)}
    body: list[Object] = [*(blob for blob in kept if blobs[blob] in used), *(t for t in page.texts if t in used)]
    if Kind.TITLE not in about_the_page.values() and (title := _title([t for t in free if not t.role], body, page.em)):
        about_the_page.setdefault(title, Kind.TITLE)
    chosen += [Candidate(kind, text, None, 1.0) for text, kind in about_the_page.items()]
    return [*found, *(blobs[blob] for blob in kept)], chosen
