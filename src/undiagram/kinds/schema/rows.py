"""Sorts the text in a table into its name, its rows, and what is neither."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from undiagram import geometry
from undiagram.drawing.parts import FoundText, TextLine
from undiagram.drawing.stated import stated_text
from undiagram.kinds.evidence import Evidence
from undiagram.kinds.schema.icons import without_icons
from undiagram.kinds.schema.misreadings import corrected
from undiagram.kinds.schema.tables import Table
from undiagram.kinds.schema.underscores import with_underscores

_STEREOTYPE = re.compile(r"\s*(?:[«<‹《≪]+[^«<‹》»›>]*[»>›》≫]+|\{.*\}|\[.*\])\s*")
_WHOLE_STEREOTYPE = re.compile(r"[«<‹《≪(\[{].*|.*[»›》≫]|[^<]*>+")
_AFTER_A_NAME = re.compile(r"\s+(«.*»|<<.*>>|\[.*\]|\{.*\})$")
_REST_OF_AN_ICON = re.compile(r"^(\(?.?\)|[回图日曰口田目]) ?(?=[A-Za-z_▲△])")  # such as the circle round a C
_PICTOGRAMS = "\u2190-\u21ff\u2295-\u22a1\u2300-\u23ff\u2460-\u27bf©®·•\U0001f300-\U0001faff"
_ICONS = re.compile(f"^[{_PICTOGRAMS} ]+|[{_PICTOGRAMS} ]+$")
# What modelling tools write above a compartment.
_HEADINGS = re.compile(
    r"(\W|[日曰口]) ?(?P<words>.*)|(Navigation |Scalar )?Properties|Attributes|Operations|Fields|Methods|Columns"
    r"|(Indexes|Triggers)( .)?|Column Name.*"
)
_MOST_NAME_LINES = 3
_FEWEST_WORDS_OF_A_NOTE = 5


@dataclass(frozen=True)
class Contents:
    name: FoundText | None
    rows: list[FoundText]
    others: list[FoundText]  # stereotypes, headings and the text of a note


def _middle(line: TextLine) -> float:
    return (line.box[1] + line.box[3]) / 2


def _side_by_side(lines: list[TextLine]) -> list[list[TextLine]]:
    rows: list[list[TextLine]] = []
    for line in sorted(lines, key=_middle):
        widest = max(rows[-1], key=lambda each: each.size[0]) if rows else None
        if widest and abs(_middle(line) - _middle(widest)) < 0.5 * max(line.size[1], widest.size[1]):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.box[0]) for row in rows]


def _joined(row: list[TextLine], is_exact: bool) -> TextLine:
    """A file may set one word in several runs."""
    words = row[0].text
    for before, line in zip(row, row[1:], strict=False):
        is_run_on = is_exact and abs(line.box[0] - before.box[2]) < 0.12 * line.size[1]
        words += " " * (not is_run_on) + line.text
    quad = geometry.corners(geometry.union(line.box for line in row))
    words = " ".join(_ICONS.sub("", words if is_exact else _REST_OF_AN_ICON.sub("", words)).split())
    return TextLine(quad, words if is_exact else corrected(words), min(line.score for line in row))


def _is_a_heading(text: str) -> bool:
    match = _HEADINGS.fullmatch(text)
    return bool(match and (match["words"] is None or _is_a_heading(match["words"])))


def _is_a_word(line: TextLine) -> bool:
    return any(map(str.isalnum, line.text))


def _name_among(head: list[list[TextLine]], is_exact: bool) -> Iterator[tuple[TextLine, bool]]:
    """Each line above the first divider, and whether it is part of the name."""
    rows = [row for row in head if any(len(line.text) > 1 for line in row)] or head
    for row in rows:
        # A lone letter beside a name is the sign of its sort, or a type parameter.
        is_apart = len(row) > 1 and len(row[0].text) == 1 and row[1].box[0] - row[0].box[2] > 0.45 * row[1].size[1]
        words = row[is_apart:] if is_exact else [line for line in row if len(line.text) > 1]
        line = _joined(words or row, is_exact)
        if row is not rows[-1] and _WHOLE_STEREOTYPE.fullmatch(line.text) or _STEREOTYPE.fullmatch(line.text):
            yield line, False
            continue
        name = _AFTER_A_NAME.sub("", line.text)
        name = name[before.end() :] if (before := _STEREOTYPE.match(name)) else name
        yield replace(line, text=name), True
        if any(map(str.isalpha, rest := line.text.replace(name, "", 1).strip())):
            yield replace(line, text=rest), False


def _head_count(rows: list[list[TextLine]], table: Table) -> int:
    """How many rows hold the name and its stereotypes."""
    counts = [sum(_middle(row[-1]) < divider for row in rows) for divider in table.dividers]
    above = next(filter(None, counts), len(rows))
    stereotypes = next((n for n, row in enumerate(rows) if not _WHOLE_STEREOTYPE.fullmatch(row[-1].text)), 0)
    is_centred = all(
        abs(row[0].box[0] + row[-1].box[2] - table.box[0] - table.box[2]) < 3 * row[0].size[1] for row in rows[:above]
    )
    has_members = any(re.search(r"[():]|^[-+#~]", line.text) for row in rows[stereotypes + 1 : above] for line in row)
    is_one_name = above - stereotypes <= _MOST_NAME_LINES and not has_members
    return above if is_one_name and (is_centred or any(counts)) else stereotypes + 1


def _is_a_type_parameter(line: TextLine, table: Table) -> bool:
    """It stands in a small box on the top right corner."""
    (left, top, right, _), height = table.box, line.size[1]
    return line.box[1] < top + 0.1 * height and right - line.box[2] < 0.7 * height and line.box[0] > left + 3 * height


def contents_of(table: Table, evidence: Evidence) -> Contents:
    parameters = [line for line in table.lines if _is_a_type_parameter(line, table)] if table.dividers else []
    parameters = parameters if len(parameters) < len(table.lines) else []
    rows, is_exact = _side_by_side([line for line in table.lines if line not in parameters]), not evidence.pixels
    if pixels := evidence.pixels:
        rows = [without_icons(pixels, row, table.box, evidence.line_height) for row in rows]
        rows = [[with_underscores(pixels, line, table.box) for line in row] for row in rows]
    count = _head_count(rows, table)
    head, body = list(_name_among(rows[:count], is_exact)), [_joined(row, is_exact) for row in rows[count:]]
    name = [line for line, is_name in head if is_name and _is_a_word(line)]
    members = [line for line in body if _is_a_word(line) and not _is_a_heading(line.text)]
    prose = [word for line in (*name, *members) for word in line.text.split() if word.rstrip(".,").isalpha()]
    if not table.dividers and (table.is_folded or len(prose) >= max(_FEWEST_WORDS_OF_A_NOTE, 2.5 * len(rows))):
        return Contents(None, [], [stated_text([_joined(row, is_exact) for row in rows])])
    others = [line for line in (*(line for line, _ in head), *body) if line.text and line not in (*name, *members)]
    return Contents(
        stated_text(name) if name else None,
        [replace(stated_text([line]), is_row=True) for line in members],
        [stated_text([line]) for line in (*parameters, *others)],
    )
