"""What requests and replies hold, and the limits on it."""

import base64
import io
import json
from typing import Any

from PIL import Image
from pydantic import BaseModel, Field

from undiagram.diagram.constituents import Arrow, Blob, Canvas
from undiagram.diagram.fields import STRICT
from undiagram.errors import InputError, input_errors
from undiagram.formats import SUFFIXES, dpg
from undiagram.picture import PREVIEW_SIDE
from undiagram.result import Diagram

MOST_PARTS = 10_000
MOST_CHARACTERS = 200_000
FARTHEST = 1_000_000  # pixels


class Refusal(BaseModel):
    detail: str = Field(description="The cause, in one line.")
    choices: list[str] = Field([], description="If the file has several diagrams, the first few values for `diagram`.")


class _AboutDiagram(BaseModel):
    model_config = STRICT
    diagram: dict[str, Any] = Field(description="A parse graph in the dpg format.")

    def checked_diagram(self) -> Diagram:
        lists = (self.diagram.get(name) for name in ("constituents", "relationships"))
        with input_errors("diagram"):
            if sum(len(parts) for parts in lists if isinstance(parts, list)) > MOST_PARTS:
                raise ValueError(f"it has more than the limit of {MOST_PARTS:,} constituents and relationships")
            diagram = dpg.from_document(self.diagram, Diagram)
            if sum(len(c.text) for c in diagram.constituents if c.type == "text") > MOST_CHARACTERS:
                raise ValueError(f"it has more than the limit of {MOST_CHARACTERS:,} characters of text")
            if _reach(diagram) > FARTHEST:
                raise ValueError(f"a size or a coordinate is past the limit of {FARTHEST:,} pixels")
        return diagram


class Parsed(_AboutDiagram):
    picture: str | None = Field(None, description="A small upright copy of the picture: a JPEG in base64.")
    damage: str | None = Field(default=None, description="Present if other pages of the file could not be read.")

    @staticmethod
    def of(diagram: Diagram) -> "Parsed":
        picture = base64.b64encode(jpeg).decode() if (jpeg := diagram._jpeg) else None
        return Parsed(diagram=json.loads(diagram.export("dpg")), picture=picture)


class Export(Parsed):
    format: str = Field(description=", ".join(SUFFIXES))

    def checked_jpeg(self, canvas: Canvas) -> bytes | None:
        if self.picture is None:
            return None
        try:
            jpeg = base64.b64decode(self.picture, validate=True)
            image = Image.open(io.BytesIO(jpeg), formats=["JPEG"])
            if fits := _is_reduced_copy(image.size, canvas):
                image.load()
        except Exception as error:  # Pillow's decoders raise many kinds for damaged files
            raise InputError("picture: not a JPEG in base64, or it is damaged") from error
        if not fits:
            raise InputError(f"picture: it must have the canvas's proportions, and at most {PREVIEW_SIDE:,} px a side")
        return jpeg


class Question(_AboutDiagram):
    question: str
    choices: list[str] | None = None


def _reach(diagram: Diagram) -> float:
    numbers: list[float] = [diagram.canvas.width, diagram.canvas.height]
    for c in diagram.constituents:
        points = c.path if isinstance(c, Arrow) else c.polygon if isinstance(c, Blob) else ()
        numbers += [value for point in points for value in point]
        numbers += [c.width] if isinstance(c, Arrow) else c.box
    return max(map(abs, numbers))


def _is_reduced_copy(size: tuple[int, int], canvas: Canvas) -> bool:
    skew = abs(size[0] * canvas.height - size[1] * canvas.width)
    is_small = max(size) <= PREVIEW_SIDE and size[0] <= canvas.width
    return is_small and skew <= 2 * max(canvas.width, canvas.height)  # reducing rounds each side up, at most twice
