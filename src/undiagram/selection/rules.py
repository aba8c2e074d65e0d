"""What no parse graph may say at once, whichever selector builds it.

A chosen candidate leaves marks, and a candidate is barred by some marks.
"""

from collections.abc import Hashable

from undiagram.detection import geometry
from undiagram.detection.found import End, FoundArrow, FoundBlob, FoundHead
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.relations.candidates import Candidate
from undiagram.relations.heads import end_under


def is_caption(candidate: Candidate) -> bool:
    """A shape may hold many texts, but a blob has only one name of any other kind."""
    blob = candidate.destination
    is_inside = (
        isinstance(blob, FoundBlob)
        and blob.kind == "shape"
        and geometry.share_inside(candidate.origin.box, blob.box) > 0.5
    )
    return candidate.kind is Kind.LABEL and not is_inside


def headed_end(candidate: Candidate) -> tuple[FoundArrow, End] | None:
    """The end that a candidate of R5 puts a head on."""
    arrow, head = candidate.origin, candidate.destination
    return (arrow, end_under(arrow, head)) if isinstance(arrow, FoundArrow) and isinstance(head, FoundHead) else None


def marks_and_bars(candidate: Candidate) -> tuple[list[Hashable], list[Hashable]]:
    origin, arrow, destination = candidate.members
    marks: list[Hashable]
    if place := headed_end(candidate):
        return [place], [place]
    if candidate.kind is Kind.LINK:
        ends = (origin, destination)
        return [arrow, *((end, "linked") for end in ends)], [arrow, *((end, "remark") for end in ends)]
    if candidate.kind is Kind.POINTER:  # one text may have several leader lines
        return [arrow, (origin, "points")], [arrow, (origin, "names"), (origin, "remark")]
    roles: list[Hashable] = [(origin, "names"), (origin, "points"), (origin, "remark")]
    if candidate.kind in (Kind.LABEL, Kind.REGION_LABEL):
        marks = [(destination, "captioned")] if is_caption(candidate) else []
        return [*marks, (origin, "names")], marks + roles
    marks = ["titled"] if candidate.kind is Kind.TITLE else []
    return [*marks, (origin, "remark")], [*marks, *roles, (origin, "linked")]
