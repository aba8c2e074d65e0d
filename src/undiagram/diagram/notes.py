"""What an editable export records about an element, where the drawing alone would leave it open."""

import zlib
from contextlib import suppress
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from undiagram.diagram.constituents import Shape
from undiagram.diagram.fields import Box
from undiagram.diagram.kind import Kind
from undiagram.diagram.relationships import RelationshipKind

KEY, LABEL_KEY = "undiagram", "undiagramLabel"  # a draw.io cell is both a shape and its label


def checksum(text: str) -> int:
    return zlib.crc32("".join(text.split()).encode(errors="replace"))


class Note(BaseModel):
    """It holds no text of the diagram. ``box`` and ``checksum`` tell a reader whether the element was edited since."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    box: Box
    role: Literal["", "shape", "container", "empty container", "part", "pointer", "loose", "row", "multiplicity"] = ""
    of: str = ""  # the shape that a part draws or holds a line to; the line of a multiplicity or of shared labels
    shape: Shape | None = None
    kind: Kind | None = None  # of the diagram, on each shape
    relations: tuple[tuple[RelationshipKind, str | None], ...] = ()  # of a text, each with its destination
    checksum: int = 0
    tight: tuple[int, ...] = ()  # the lines of a text that follow the one before without a space

    def record(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


def note_in(record: object) -> Note | None:
    """From JSON, as text or decoded. A damaged note is no note."""
    if record:
        with suppress(ValidationError):
            note = Note.model_validate_json(record) if isinstance(record, str) else Note.model_validate(record)
            return note if max(map(abs, note.box)) < 1e7 else None
    return None
