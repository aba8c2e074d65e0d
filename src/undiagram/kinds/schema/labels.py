"""Gives the text beside the lines to their ends, as multiplicities, or to the lines, as labels."""

import re
from dataclasses import replace
from functools import partial

import shapely

from undiagram import geometry
from undiagram.drawing.parts import FoundText, TextLine
from undiagram.drawing.stated import stated_text
from undiagram.kinds.schema.lines import Line, LineEnd
from undiagram.kinds.schema.tables import Table
from undiagram.linking.joining.nearby import Nearby

_BOUND = r"(\d{1,3}|[*nNmM∞]|many)"
_MULTIPLICITY = re.compile(rf"[\[({{]?{_BOUND}((\.\.|,|:|-){_BOUND})?[\])}}]?")
_LOOKALIKES = str.maketrans("Oo×x★✱∗", "00*****")
_BITS_OF_LINE = "|/\\'`‘’,"  # as OCR reads them beside a label
# In ems.
_END_REACH, _LINE_REACH = 2.6, 1.3
_ON_A_ROW, _BY_A_ROW = 0.3, 0.75


def as_multiplicity(text: str) -> str:
    """Empty if it is none."""
    text = re.sub(r"\.+|…", "..", text.replace(" ", "")).strip(_BITS_OF_LINE)
    if ".." in text:
        text = re.sub("[Il]", "1", text.translate(_LOOKALIKES))
    return text if _MULTIPLICITY.fullmatch(text) else ""


def is_writing(text: str) -> bool:
    """And not a marker that OCR took for a character or two."""
    return bool(as_multiplicity(text) or set(filter(str.isalnum, text)) - set("OoXxKkVvHIlT不个下大卡"))


def take_multiplicities(lines: list[Line], texts: list[TextLine], em: float) -> set[TextLine]:
    """Each end takes one at most. Returns those that were taken."""
    ends = [end for line in lines for end in line.ends]
    last_ems = {end: shapely.LineString([end.tip, end.tip - 1.5 * em * end.outward]) for end in ends}
    index, options = Nearby(ends, list(last_ems.values())), list[tuple[float, TextLine, LineEnd]]()
    for text in (text for text in texts if as_multiplicity(text.text)):
        place = shapely.box(*text.box)
        options += [(last_ems[end].distance(place.centroid), text, end) for end in index.within(place, _END_REACH * em)]
    taken = set()
    for _, text, end in sorted(options, key=lambda option: option[0]):
        if text not in taken and not end.shows.multiplicity:
            end.shows = replace(end.shows, multiplicity=as_multiplicity(text.text))
            taken.add(text)
    return taken


def _tidied(label: list[TextLine]) -> FoundText:
    return stated_text([replace(line, text=line.text.strip(_BITS_OF_LINE + " -—")) for line in label])


def _is_a_marker(words: TextLine, line: Line, em: float) -> bool:
    """That OCR took for a few characters."""
    marked = [end for end in line.ends if end.shows.marker != "none"]
    places = (shapely.LineString([end.tip, end.tip - 1.2 * em * end.outward]) for end in marked)
    middle = shapely.Point(words.quad.mean(0))
    return words.score < 1 and len(words.text) <= 3 and any(place.distance(middle) < 0.4 * em for place in places)


def labels_of(lines: list[Line], texts: list[FoundText], em: float) -> dict[FoundText, dict[Line, FoundText]]:
    """A label lies on its line or just beside it. One block of text may hold the labels of neighbouring lines."""
    paths = {line: shapely.LineString(line.arrow.path) for line in lines}
    index, labels = Nearby(lines, list(paths.values())), {}

    def distance(line: Line, words: TextLine) -> float:
        place = shapely.box(*words.box)
        return float(paths[line].distance(place) + 0.15 * paths[line].distance(place.centroid))

    for text in (text for text in texts if any(map(str.isalpha, text.text)) and is_writing(text.text)):
        near = index.within(text.polygon, _LINE_REACH * em)
        written = [words for words in text.lines if not any(_is_a_marker(words, line, em) for line in near)]
        if near and written:
            owners = {words: min(near, key=partial(distance, words=words)) for words in written}
            labels[text] = {line: _tidied([w for w in owners if owners[w] is line]) for line in owners.values()}
    return labels


def without(texts: list[FoundText], taken: set[TextLine]) -> list[FoundText]:
    rests = ((text, [line for line in text.lines if line not in taken]) for text in texts)
    return [text if len(rest) == len(text.lines) else stated_text(rest) for text, rest in rests if rest]


def take_rows(ends: list[LineEnd], rows: dict[Table, list[FoundText]], em: float) -> None:
    """Any line to a side meets some row by chance. Rows are meant only where most of the lines aim at one."""
    met, aimed = {}, 0
    for end in ends:
        (x, y), (left, top, right, bottom) = end.tip, end.table.box
        offsets = {row: abs(geometry.centre(row.box)[1] - y) for row in rows[end.table]}
        if min(abs(x - left), abs(x - right)) < 0.5 * em and min(offsets.values(), default=em) < _BY_A_ROW * em:
            met[end] = min(offsets, key=offsets.__getitem__)
            is_central = abs((top + bottom) / 2 - y) < 0.1 * em
            aimed += offsets[met[end]] < _ON_A_ROW * em and not is_central
    if len(met) >= 0.5 * len(ends) and aimed >= max(0.5 * len(met), 0.4 * len(ends)):
        for end, row in met.items():
            end.shows = replace(end.shows, row=row.text)
