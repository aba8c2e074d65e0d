"""A text's size, lines and colour, none of which a parse holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from unicodedata import east_asian_width

from undiagram.diagram.constituents import Text
from undiagram.diagram.fields import Box, Point
from undiagram.diagram.notes import Note, checksum
from undiagram.diagram.relationships import RelationshipKind
from undiagram.errors import one_line

LINE_HEIGHT = 1.15
_SMALLEST, _LARGEST = 6, 400
# Roughly Helvetica's, in font sizes.
_WIDTHS = dict.fromkeys("ijl'|", 0.23) | dict.fromkeys("ftrI .,:;!/()[]-", 0.3) | dict.fromkeys("mwMW%@", 0.85)
_CJK = "\u3040-\u30ff\u3400-\u9fff"  # written without spaces, so a line may end anywhere
_WORD = re.compile(f" *(?:[{_CJK}]|[^ {_CJK}]+)")


@dataclass(frozen=True, kw_only=True)
class Lettering:
    id: str
    text: str
    lines: list[str]
    size: int
    centre: Point
    ground: str  # the colour behind it
    note: Note

    @property
    def box(self) -> Box:
        x, y = self.centre
        across = 1.05 * self.size * max(map(_width, self.lines)) / 2  # Excalidraw clips what is wider than guessed
        down = self.size * LINE_HEIGHT * len(self.lines) / 2
        return x - across, y - down, x + across, y + down


def ink_on(ground: str) -> str:
    """Black or white, with a WCAG contrast of at least 3.5."""
    red, green, blue = (((level / 255 + 0.055) / 1.055) ** 2.4 for level in bytes.fromhex(ground[1:]))
    return "#000000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.25 else "#ffffff"


def _width(line: str) -> float:
    return sum(_WIDTHS.get(c, 1 if east_asian_width(c) in "WF" else 0.69 if c.isupper() else 0.55) for c in line)


def _wrapped(text: str, room: float) -> list[str]:
    lines = [""]
    for word in _WORD.findall(text):
        if lines[-1] and _width(lines[-1] + word) > room:
            lines.append(word.lstrip(" "))
        else:
            lines[-1] += word
    return lines if lines[0] else [" "]  # Excalidraw deletes an empty text


def _balanced(text: str, room: float) -> list[str]:
    """Lines of like length, which suit round shapes better than full ones."""
    fewest = _wrapped(text, room)
    narrower = (_wrapped(text, room * tenths / 10) for tenths in range(5, 10))
    return next((lines for lines in narrower if len(lines) == len(fewest)), fewest)


def fitting_size(text: Text) -> int:
    """The largest font in which the text, wrapped, stays in its box."""
    width, height = text.box[2] - text.box[0], text.box[3] - text.box[1]
    for size in range(min(int(height / LINE_HEIGHT), _LARGEST), _SMALLEST, -1):
        lines = _wrapped(one_line(text.text), width / size)
        if size * LINE_HEIGHT * len(lines) <= height and size * max(map(_width, lines)) <= width:
            return size
    return _SMALLEST


def size_when_set(text: str, size: int, room: float) -> tuple[float, float]:
    """Of a box for which ``size`` is the fitting one. It is wider than ``room`` only for a long word."""
    lines = _balanced(one_line(text), room / size)
    return size * max(map(_width, lines)) + 0.5, size * LINE_HEIGHT * len(lines) + 0.5


def _tight(text: str, lines: list[str]) -> tuple[int, ...]:
    """The lines that begin where the text has no space."""
    found, start = [], 0
    for number, line in enumerate(lines):
        start = max(start, text.find(line.strip(), start))
        found += [number] * bool(start and number and not text[start - 1].isspace())
        start += len(line.strip())
    return tuple(found)


def lettered(
    text: Text, usual_size: int, ground: str, relations: Sequence[tuple[RelationshipKind, str | None]] = ()
) -> Lettering:
    x0, y0, x1, y1 = text.box
    words, size = one_line(text.text), fitting_size(text)
    lines = _balanced(words, (x1 - x0) / size)
    return Lettering(
        id=text.id,
        text=words or " ",
        lines=lines,
        size=usual_size if 0.88 <= size / usual_size <= 1.3 else size,  # boxes vary more than fonts do
        centre=((x0 + x1) / 2, (y0 + y1) / 2),
        ground=ground,
        note=Note(
            box=text.box,
            role="row" if text.is_row else "",
            relations=tuple(relations),
            checksum=checksum(words),
            tight=_tight(words, lines),
        ),
    )
