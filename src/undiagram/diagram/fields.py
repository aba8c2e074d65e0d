"""The validated field types of the parse graph."""

from typing import Annotated

from pydantic import AfterValidator, ConfigDict, Field

STRICT = ConfigDict(extra="forbid", allow_inf_nan=False)


def _ordered(box: tuple[float, float, float, float]) -> tuple[float, float, float, float]:
    if box[0] > box[2] or box[1] > box[3]:
        raise ValueError("a box is [x0, y0, x1, y1] with x0 <= x1 and y0 <= y1")
    return box


# Exports use ids unquoted, so they are kept to letters and a number.
Id = Annotated[str, Field(pattern=r"^[A-Za-z]+[0-9]+$")]
Point = tuple[float, float]
Box = Annotated[tuple[float, float, float, float], AfterValidator(_ordered)]
Confidence = Annotated[float, Field(ge=0, le=1)]
Color = Annotated[str, Field(pattern=r"^#[0-9a-f]{6}$")]
# Any constraint makes pydantic refuse lone surrogates, which no file could hold.
Words = Annotated[str, Field(min_length=0)]
