"""A class or ER diagram's evidence to its parse graph."""

from dataclasses import replace

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.diagram.kind import Kind
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.relationships import ABOUT_THE_PICTURE, Marker, RelationshipKind
from undiagram.drawing.parts import FoundBlob, FoundText, TextLine
from undiagram.kinds.evidence import Evidence
from undiagram.kinds.schema import labels
from undiagram.kinds.schema.lines import WARNINGS, Doubt, Line
from undiagram.kinds.schema.rows import Contents, contents_of
from undiagram.kinds.schema.stated_lines import stated_lines
from undiagram.kinds.schema.tables import Table, find_tables
from undiagram.kinds.schema.traced_lines import traced_lines
from undiagram.linking.constituents import End, FoundHead
from undiagram.relations.candidates import Candidate

# The end with the highest is a line's destination.
_RANKS: dict[Marker, int] = {"triangle": 3, "diamond": 2, "filled-diamond": 2, "arrow": 1}


def _text_of(table: Table, contents: Contents) -> list[Candidate]:
    labelling = [text for text in (contents.name, *contents.rows) if text]
    return [
        *(Candidate(RelationshipKind.LABEL, text, table.blob, text.score) for text in labelling),
        *(Candidate(RelationshipKind.MISC, text, None, text.score) for text in contents.others),
    ]


def _turned(line: Line) -> Line:
    """It runs to its destination, where it has a head if that marker points."""
    ranks = [_RANKS.get(end.shows.marker, 0) for end in line.ends]
    step = -1 if ranks[0] > ranks[1] else 1
    start, stop = line.ends[::step]
    ends = End(start.tip, start.outward, False, 1.0), End(stop.tip, stop.outward, max(ranks) > 0, 1.0)
    return Line(replace(line.arrow, path=line.arrow.path[::step], ends=ends), (start, stop))


def _link_of(line: Line, em: float) -> list[Candidate]:
    (start, stop), arrow = line.ends, line.arrow
    link = Candidate(
        RelationshipKind.LINK, start.table.blob, stop.table.blob, arrow.score, arrow, (start.shows, stop.shows)
    )
    if not arrow.head_count:
        return [link]
    x, y = stop.tip - stop.outward * 0.35 * em
    head = FoundHead(geometry.around(x, y, 0.7 * em, 0.7 * em), stop.tip, stop.outward, arrow.score)
    return [link, Candidate(RelationshipKind.HEAD, arrow, head, arrow.score)]


def _packages(evidence: Evidence, tables: list[Table]) -> list[FoundBlob]:
    """The containers that are drawn round tables."""
    index, packages = BoxIndex([table.box for table in tables]), []
    for blob in (blob for blob in evidence.found if isinstance(blob, FoundBlob) and blob.kind == "container"):
        near = [tables[number].box for number in index.near(blob.box, 0)]
        is_around = any(geometry.share_inside(box, blob.box) > 0.9 for box in near)
        if is_around and all(geometry.share_inside(blob.box, box) < 0.7 for box in near):
            packages.append(blob)
    return packages


def _other_text(
    evidence: Evidence, texts: list[FoundText], packages: list[FoundBlob], lines: list[Line]
) -> list[Candidate]:
    """The names of packages and the title stay what they were taken for."""
    known = {
        candidate.origin: candidate
        for candidate in evidence.chosen
        if candidate.kind in ABOUT_THE_PICTURE
        or (candidate.kind is RelationshipKind.LABEL and candidate.destination in packages)
    }
    settled = {text for text in texts if text in known and known[text].kind is not RelationshipKind.MISC}
    described = labels.labels_of(lines, [text for text in texts if text not in settled], evidence.line_height)
    return [
        *(
            Candidate(RelationshipKind.DESCRIPTOR, label, line.arrow, label.score)
            for parts in described.values()
            for line, label in parts.items()
        ),
        *(known.get(t, Candidate(RelationshipKind.MISC, t, None, t.score)) for t in texts if t not in described),
    ]


def _without_multiplicities(
    texts: list[FoundText], lines: list[Line], anew: list[TextLine], em: float
) -> list[FoundText]:
    """They go to the ends of the lines. Those that were read anew take the place of the first reading."""
    index, words = BoxIndex([line.box for line in anew]), [line for text in texts for line in text.lines]
    replaced = {w for w in words if w.size[0] < 4 * em and index.near(geometry.spot(w.quad.mean(0)), 0.2 * em)}
    taken = labels.take_multiplicities(lines, [*anew, *(w for w in words if w not in replaced)], em)
    return labels.without(texts, taken | replaced)


def _free_texts(evidence: Evidence, tables: list[Table]) -> list[FoundText]:
    """A vector file's blocks of text have lines of their own, so they are told by their place."""
    index, texts = BoxIndex([table.box for table in tables]), [t for t in evidence.found if isinstance(t, FoundText)]
    held = {
        line
        for text in texts
        for line in text.lines
        if any(geometry.share_inside(line.box, tables[number].box) > 0.6 for number in index.near(line.box, 0))
    }
    return labels.without(texts, held)


def read(evidence: Evidence, kind: Kind) -> ParseGraph:
    """``kind`` is ``class`` or ``er``. A drawing without tables keeps its boxes and arrows."""
    em, contents = evidence.line_height, {table: contents_of(table, evidence) for table in find_tables(evidence)}
    if not (tables := list(contents)):
        built = evidence.build(evidence.found, evidence.chosen)
        warning = built.warning(*WARNINGS["no-tables"], (0, 0, *evidence.drawing.size))
        return replace(built.diagram, kind=kind, warnings=(warning,))
    texts = _free_texts(evidence, tables)
    if evidence.pixels:
        words = [line.box for text in texts for line in text.lines if labels.is_writing(line.text)]
        between = traced_lines(evidence.pixels, tables, words, kind)
    else:
        between = stated_lines(evidence.drawing, tables, em)
    rows = {table: held.rows for table, held in contents.items() if held.name or held.rows}  # all but the notes
    lines = [_turned(line) for line in between.lines if all(end.table in rows for end in line.ends)]
    ends = [end for line in lines for end in line.ends]
    if kind == "er":
        labels.take_rows(ends, rows, em)
    unsure = (geometry.grown(geometry.spot(end.tip), 1.5 * em) for end in ends if not end.is_sure)
    doubts = [*between.doubts, *(Doubt("doubtful-marker", box) for box in unsure)]
    texts = _without_multiplicities(texts, lines, between.multiplicities, em)
    packages = _packages(evidence, tables)
    chosen = [
        *(candidate for table in tables for candidate in _text_of(table, contents[table])),
        *(candidate for line in lines for candidate in _link_of(line, em)),
        *_other_text(evidence, texts, packages, lines),
    ]
    found = dict.fromkeys([*packages, *(member for candidate in chosen for member in candidate.members if member)])
    built = evidence.build(list(found), chosen)
    warnings = (built.warning(*WARNINGS[doubt.reason], doubt.box) for doubt in doubts)
    return replace(built.diagram, kind=kind, warnings=tuple(warnings))
