"""An arrow that comes from nowhere, or leads nowhere, is an input or an output. The text beside it is then a node."""

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.drawing import channels
from undiagram.drawing.maps import Maps
from undiagram.drawing.parts import FoundBlob, FoundText, Object, outline_distances
from undiagram.kinds.draft import Draft
from undiagram.linking.constituents import End, FoundArrow
from undiagram.relations.candidates import Candidate

_FAINT, _CLEAR = 0.2, 0.6
_TOUCH, _FREE = 7, 18  # pixels
_SCORE = 0.6


class _Surroundings:
    def __init__(self, draft: Draft, maps: Maps) -> None:
        self.lines = [link.connector for link in draft.links if link.connector]
        self._things: list[Object] = [*draft.blobs, *draft.texts]
        self._near_things = BoxIndex([thing.box for thing in self._things])
        self._near_lines, self._maps = BoxIndex([line.box for line in self.lines]), maps

    def _gaps(self, end: End) -> dict[Object, float]:
        near = (self._things[number] for number in self._near_things.near(geometry.spot(end.point), _FREE))
        return {thing: abs(outline_distances(thing, end.point[None])[0]) for thing in near}

    def is_free(self, end: End, name: FoundText) -> bool:
        lines = (self.lines[number] for number in self._near_lines.near(geometry.spot(end.point), _TOUCH))
        return bool(
            self._maps.widened(channels.OUTLINE)[self._maps.cells(end.point)] < _FAINT
            and all(geometry.lengths(line.path - end.point).min() > _TOUCH for line in lines)
            and all(thing is name or gap > _FREE for thing, gap in self._gaps(end).items())
        )

    def touched(self, end: End) -> FoundBlob | None:
        blobs = (thing for thing, gap in self._gaps(end).items() if isinstance(thing, FoundBlob) and gap < _TOUCH)
        return min(blobs, key=lambda blob: geometry.area(blob.box), default=None)


def link_signals(draft: Draft, maps: Maps, candidates: list[Candidate]) -> None:
    around, links = _Surroundings(draft, maps), list[Candidate]()
    taken = {*draft.linked, *around.lines}
    taken |= {text for text, role in draft.roles.items() if role.kind is Kind.LABEL or role.destination in taken}
    for name, arrow in ((c.origin, c.destination) for c in candidates if c.kind is Kind.DESCRIPTOR):
        assert isinstance(name, FoundText) and isinstance(arrow, FoundArrow)
        if taken & {name, arrow} or arrow.score < _CLEAR or arrow.head_count != 1:
            continue
        for free, other in (arrow.ends, arrow.ends[::-1]):
            # The text on a decision's arrow is its condition, wherever that leads.
            if around.is_free(free, name) and (node := around.touched(other)) and node.shape != "diamond":
                origin, destination = (node, name) if free.is_head else (name, node)
                links.append(Candidate(Kind.LINK, origin, destination, _SCORE, arrow))
                taken |= {name, arrow}
    draft.add(end for link in links for end in link.members if isinstance(end, FoundText))
    draft.free({end for link in links for end in link.members})
    draft.add_links(links)
