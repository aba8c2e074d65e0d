"""Where to write a multiplicity, of which a parse holds only the words."""

import math
from collections.abc import Sequence

from undiagram.diagram.fields import Point
from undiagram.diagram.notes import Note
from undiagram.errors import one_line
from undiagram.formats.scene.lettering import LINE_HEIGHT, Lettering


def beside_end(line_id: str, path: Sequence[Point], side: int, words: str, size: int, ground: str) -> Lettering:
    """Near the start (0) or the end (1) of a line, clear of the line and of the box that it meets."""
    (x0, y0), *rest = path[:: -1 if side else 1]
    x1, y1 = next((point for point in rest if point != (x0, y0)), (x0 + 1, y0))
    dx, dy = (step / math.hypot(x1 - x0, y1 - y0) for step in (x1 - x0, y1 - y0))
    across, down = size * (0.3 * len(words) + 0.6), size * (LINE_HEIGHT / 2 + 0.5)
    x, y, words = x0 + (dx + dy) * across, y0 + (dy - dx) * down, one_line(words)
    note = Note(box=(x, y, x, y), role="multiplicity", of=line_id)
    return Lettering(
        id=f"{line_id}-number-{side}", text=words, lines=[words], size=size, centre=(x, y), ground=ground, note=note
    )
