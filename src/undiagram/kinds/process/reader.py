"""A process's evidence to its parse graph."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.drawing.parts import FoundBlob, FoundText, Stroke
from undiagram.drawing.stated import stated_blob
from undiagram.drawing.straight import StraightLines
from undiagram.kinds.captions import caption, rejoin
from undiagram.kinds.draft import Draft
from undiagram.kinds.evidence import Evidence
from undiagram.kinds.process import specks
from undiagram.kinds.process.boundary_events import add_boundary_events
from undiagram.kinds.process.hidden_tasks import add_hidden_tasks
from undiagram.kinds.process.lanes import Lane, find_lanes
from undiagram.kinds.symbols import Symbol, settle_symbols
from undiagram.relations.candidates import Candidate

_LONGEST_NAME = 80  # characters
_NEAR = 1.0  # ems from the end of a flow to its shape


def _free_lines(draft: Draft) -> StraightLines:
    """Without the flows, which are as long and as straight as a lane's rules."""
    em, lines = draft.em, draft.evidence.straight_lines
    paths = (geometry.resampled(link.connector.path, em / 2) for link in draft.links if link.connector)
    index = BoxIndex([geometry.spot(point) for path in paths for point in path])

    def is_free(line: Stroke) -> bool:
        return len(index.near(line.box, 0.3 * em)) * em / 2 < 0.7 * line.length

    return StraightLines(list(filter(is_free, lines.horizontal)), list(filter(is_free, lines.vertical)))


def lanes_in(draft: Draft) -> list[Lane]:
    linked, roles = draft.linked, draft.roles
    nodes = [blob for blob in draft.blobs if blob in linked and blob.kind != "container"]
    # A flow may end on an empty pool, which is then a long shape with a name at one end.
    tasks = {blob: None for blob in nodes if max(geometry.size(blob.box)) < 5 * min(geometry.size(blob.box))}
    names = [
        text
        for text in draft.texts
        if text not in linked
        and len(text.text) < _LONGEST_NAME
        and not (text in roles and roles[text].destination in tasks)
    ]
    return find_lanes(_free_lines(draft), names, [blob.box for blob in tasks], draft.em)


def _parts_of(lane: Lane, blobs: list[FoundBlob], index: BoxIndex, linked: set[object]) -> Iterator[FoundBlob]:
    """What was found of it: the whole, its head or its body."""
    for blob in (blobs[number] for number in index.near(lane.box, 0)):
        is_head = blob not in linked and geometry.share_inside(lane.names[0].box, blob.box) > 0.7
        is_smaller = geometry.area(blob.box) < 0.75 * geometry.area(lane.box)
        if geometry.iou(blob.box, lane.box) > 0.75 or (is_head and is_smaller):
            yield blob


def _add_lanes(draft: Draft) -> None:
    """An empty pool is a node, as it is in a BPMN file."""
    blobs, linked = draft.blobs, draft.linked
    index, best = BoxIndex([blob.box for blob in blobs]), dict[FoundBlob, FoundBlob]()
    added = {}
    for lane in lanes_in(draft):
        blob = stated_blob(geometry.corners(lane.box), "shape" if lane.is_empty else "container", shape="rectangle")
        added[blob] = lane
        for part in _parts_of(lane, blobs, index, linked):
            best[part] = max(blob, best.get(part, blob), key=lambda each: geometry.iou(each.box, part.box))
    for part, blob in best.items():
        blob.fill = blob.fill or part.fill
    stale = [text for text, role in draft.roles.items() if role.destination in best]
    draft.set_roles([Candidate(Kind.MISC, text, None, text.score) for text in stale])
    draft.add(added)
    draft.swap(best)
    draft.set_roles(
        [Candidate(Kind.LABEL, name, blob, name.score) for blob, lane in added.items() for name in lane.names]
    )


def _join_shapes(draft: Draft) -> None:
    """Flows join shapes. A bare line to a text only ties a note to its shape."""
    shapes = [blob for blob in draft.blobs if blob.kind != "container"]
    index, changes = BoxIndex([blob.box for blob in shapes]), dict[Candidate, Candidate | None]()
    for link in draft.links:
        ends, arrow = [link.origin, link.destination], link.connector
        if not arrow or not any(isinstance(end, FoundText) for end in ends):
            continue
        for side, end in enumerate(arrow.ends):
            spot = geometry.spot(end.point)
            near = [shapes[number] for number in index.near(spot, _NEAR * draft.em) if shapes[number] not in ends]
            if isinstance(ends[side], FoundText) and near:
                ends[side] = min(near, key=lambda blob: geometry.box_gap(blob.box, spot))
        origin, destination = ends
        is_a_note = not arrow.head_count and any(isinstance(end, FoundText) for end in ends)
        changes[link] = None if is_a_note or not origin else replace(link, origin=origin, destination=destination)
    draft.relink(changes)


def _drop_stubs(draft: Draft) -> None:
    """A flow's label can be taken for the start of a second flow along the same line."""
    paths = defaultdict(list)
    for link in draft.links:
        if isinstance(link.origin, FoundBlob) and link.connector:
            paths[link.destination].append(geometry.resampled(link.connector.path, draft.em / 2))
    draft.relink({
        link: None
        for link in draft.links
        if isinstance(link.origin, FoundText)
        and any(geometry.box_distances(path, link.origin.box).min() < draft.em for path in paths[link.destination])
    })  # fmt: skip


def read(evidence: Evidence) -> ParseGraph:
    draft = Draft(evidence)
    symbols = settle_symbols(draft)
    if maps := evidence.drawing.maps:
        symbols |= dict.fromkeys(add_boundary_events(draft, maps.pixels), Symbol("ellipse"))
        add_hidden_tasks(draft, maps.pixels, symbols)
    _join_shapes(draft)
    _drop_stubs(draft)
    _add_lanes(draft)
    if evidence.pixels:
        specks.drop_icons(draft)
        specks.drop_dashes(draft, evidence.pixels)
    caption(draft, symbols)
    rejoin(draft, symbols)
    return draft.graph()
