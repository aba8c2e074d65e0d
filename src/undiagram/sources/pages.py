"""A choice of a document's pages."""

import re
from dataclasses import dataclass

_DASH = re.compile(r"\s*(?:[-\u2010-\u2015\u2212]|\.\.)\s*")
_RANGE = re.compile(r"(\d{1,9})|(\d{1,9})-(\d{0,9})|-(\d{1,9})")


@dataclass(frozen=True)
class Pages:
    """Equal choices are equal values, however they were typed."""

    ranges: tuple[tuple[int, int | None], ...]  # first and last, from 1, in order and apart; None is the end

    def __contains__(self, page: int) -> bool:
        return any(first <= page <= (last or page) for first, last in self.ranges)

    def __str__(self) -> str:
        return ",".join(str(first) if first == last else f"{first}-{last or ''}" for first, last in self.ranges)


def _range(text: str) -> tuple[int, int | None]:
    if not (match := _RANGE.fullmatch(text)):
        raise ValueError(f"expected pages such as 1,3-5,9- and not {text!r}")
    first, end = int(match[1] or match[2] or 1), match[1] or match[3] or match[4]
    last = int(end) if end else None
    if 0 in (first, last):
        raise ValueError("pages are counted from 1")
    if last and last < first:
        raise ValueError(f"the pages {text} run backwards")
    return first, last


def read_page_ranges(text: str) -> Pages:
    """Reads ``1,3-5,9-``. Raises a ValueError of one line."""
    parts = re.findall(r"[^\s,;]+", _DASH.sub("-", text)) or [text]
    ranges: list[tuple[int, int | None]] = []
    for first, last in sorted(map(_range, parts), key=lambda each: each[0]):
        if ranges and first <= (ranges[-1][1] or first) + 1:
            first, reached = ranges.pop()
            last = last and reached and max(last, reached)
        ranges.append((first, last))
    return Pages(tuple(ranges))


def chosen(pages: Pages | None, count: int) -> list[int]:
    """The numbers to read of a document's ``count`` pages."""
    numbers = [number for number in range(1, count + 1) if pages is None or number in pages]
    if pages and not numbers:
        raise ValueError(f"it has {count} page{'s' * (count != 1)}, so no page {pages}")
    return numbers
