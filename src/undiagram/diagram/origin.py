"""Where a diagram came from."""

from typing import Annotated

from pydantic import Field
from pydantic.dataclasses import dataclass

from undiagram.diagram.fields import STRICT, Box


@dataclass(frozen=True, kw_only=True, config=STRICT)
class Origin:
    """``page`` counts from 1. ``box`` is in points (1/72 inch) from the top left corner of the page as it is shown.

    ``exact`` is true where the diagram was read from its draw.io source, and not from pixels.
    """

    page: Annotated[int, Field(gt=0)] | None = None
    box: Box | None = None
    exact: bool = False
