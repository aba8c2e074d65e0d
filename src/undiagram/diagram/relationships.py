"""The ten ways in which constituents relate (Kembhavi et al., 2016, Table 1)."""

from enum import StrEnum
from typing import Literal

from pydantic.dataclasses import dataclass

from undiagram.diagram.fields import STRICT, Confidence, Id, Words

Marker = Literal["none", "arrow", "triangle", "diamond", "filled-diamond", "one", "many", "other"]


class RelationshipKind(StrEnum):
    """R1 to R10, in order."""

    LABEL = "label"  # a text names a blob
    REGION_LABEL = "region_label"  # a text names the region of a blob that it lies on
    POINTER = "pointer"  # a text names the part of a blob that a line leads to
    LINK = "link"  # an arrow joins two things
    HEAD = "head"  # an arrow has a head
    DESCRIPTOR = "descriptor"  # a text describes an arrow
    TITLE = "title"
    SECTION_TITLE = "section_title"
    CAPTION = "caption"
    MISC = "misc"


ABOUT_THE_PICTURE = (
    RelationshipKind.TITLE,
    RelationshipKind.SECTION_TITLE,
    RelationshipKind.CAPTION,
    RelationshipKind.MISC,
)


@dataclass(frozen=True, kw_only=True, config=STRICT)
class LinkEnd:
    """What is drawn at one end of a link. ``row`` is the text of the row that it ends on."""

    marker: Marker = "none"
    is_optional: bool = False  # a crow's foot or a bar has a ring
    multiplicity: Words = ""
    row: Words = ""


@dataclass(frozen=True, kw_only=True, config=STRICT)
class Relationship:
    """Without a ``destination`` it concerns the whole picture. ``connector`` is the arrow of a link or pointer.

    A link has ``ends``, for its origin and its destination, where they show more than its direction.
    """

    kind: RelationshipKind
    origin: Id
    destination: Id | None = None
    connector: Id | None = None
    directed: bool = False
    confidence: Confidence = 1.0
    ends: tuple[LinkEnd, LinkEnd] | None = None
