"""What a parse could not account for."""

from pydantic.dataclasses import dataclass

from undiagram.diagram.fields import STRICT, Box, Words


@dataclass(frozen=True, kw_only=True, config=STRICT)
class ParseWarning:
    """``code`` is for programs, and ``message`` is a sentence for people. ``box`` is where to look."""

    code: Words
    message: Words
    box: Box
