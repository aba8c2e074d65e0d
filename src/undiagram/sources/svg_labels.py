"""Mermaid and draw.io set an SVG's labels in HTML, which resvg does not draw. This sets them as plain text."""

import re
import textwrap
from xml.etree.ElementTree import Element, SubElement, tostring

from undiagram.sources.markup import SVG, lines_of_html, number

_LETTER_WIDTH = 0.5  # of the font's size
_FOREIGN = f"{SVG}foreignObject"
_ROOM = re.compile(r"align-items: (?:unsafe )?([a-z-]+);[^\"]{0,60} width: (\d+)px")
_SHARES_ABOVE = {"flex-start": 0, "flex-end": 1}


def _wrapped(lines: list[str], width: float, size: float) -> list[str]:
    letters = max(1, round(width / size / _LETTER_WIDTH))
    return [row for line in lines for row in textwrap.wrap(line, letters, break_long_words=False)]


def _fill_box(foreign: Element, html: str) -> None:
    width, height = number(foreign.get("width")), number(foreign.get("height"))
    if not (rows := lines_of_html(html)) or min(width, height) < 1:
        return
    size = min(16, height / len(rows) / 1.5)
    if height > (len(rows) + 0.5) * 1.5 * size:
        rows = _wrapped(rows, width, size)
    size = min(size, height / len(rows) / 1.2, width / max(map(len, rows)) / _LETTER_WIDTH)
    place = f"{foreign.get('transform', '')} translate({number(foreign.get('x'))} {number(foreign.get('y'))})"
    foreign.clear()
    foreign.tag, foreign.attrib = f"{SVG}g", {"transform": place}
    for index, row in enumerate(rows):
        y = (index + 0.5) * height / len(rows) + 0.35 * size
        style = f"font-size:{size}px;text-anchor:middle;stroke:none"
        SubElement(foreign, f"{SVG}text", x=str(width / 2), y=str(y), style=style).text = row


def _complete(fallback: Element, html: str) -> None:
    """draw.io's own plain text is one line, cut short with dots."""
    if not (room := _ROOM.search(html)):
        return
    size, rows = max(1, number(fallback.get("font-size"), 12)), lines_of_html(html)
    rows = rows if room[2] == "1" else _wrapped(rows, number(room[2]), size)  # 1 stands for no wrapping
    top = number(fallback.get("y")) - _SHARES_ABOVE.get(room[1], 0.5) * (len(rows) - 1) * 1.2 * size
    fallback.text = None
    for index, row in enumerate(rows):
        SubElement(fallback, f"{SVG}tspan", x=fallback.get("x", "0"), y=str(top + index * 1.2 * size)).text = row


def replace_html(svg: Element) -> None:
    for parent in svg.iter():
        is_switch = parent.tag == f"{SVG}switch"
        if is_switch and parent.find(f"{SVG}g[@requiredFeatures]") is not None and parent.find(f"{SVG}a") is not None:
            parent.clear()  # draw.io's notice that its labels cannot be shown
        for foreign in parent.findall(_FOREIGN)[: 1 if is_switch else None]:
            html = tostring(foreign, encoding="unicode")
            foreign[:] = []
            if not is_switch:
                _fill_box(foreign, html)
            elif (fallback := parent.find(f"{SVG}text")) is not None:
                _complete(fallback, html)
                parent.remove(foreign)
