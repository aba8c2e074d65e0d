"""The notes in our own exports. Each holds only until an edit makes the drawing show something else."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import shapely

from undiagram import geometry
from undiagram.diagram.fields import Box, Point
from undiagram.diagram.kind import Kind as DiagramKind
from undiagram.diagram.notes import Note, checksum
from undiagram.diagram.relationships import ABOUT_THE_PICTURE
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.sources.editors.sheet import Label, Line, Outline, Sheet

_STILL = 2  # editors round coordinates
_STILL_NEAR = 30  # how much farther a text may be moved from what it is about
_ABOUT: dict[Kind, type] = {Kind.LABEL: Outline, Kind.REGION_LABEL: Outline, Kind.DESCRIPTOR: Line}
_Part = Outline | Label | Line


def noted_label(lines: list[str], box: Box, note: Note | None) -> Label:
    """An unchanged text gets back the size that it was found with, and loses the line breaks that we put in."""
    is_row = bool(note and note.role == "row")
    if not note or note.checksum != checksum("".join(lines)):
        return Label(text=" ".join(lines), box=box, note=note, is_row=is_row)
    tight = {0, *note.tight}
    text = "".join(" " * (number not in tight) + line for number, line in enumerate(lines))
    x, y = geometry.centre(box).tolist()
    is_in_place = math.dist((x, y), geometry.centre(note.box)) <= _STILL
    box = note.box if is_in_place else geometry.around(x, y, *geometry.size(note.box))
    return Label(text=text, box=box, note=note, is_row=is_row)


def noted_kind(notes: Iterable[Note | None]) -> DiagramKind | None:
    return next((note.kind for note in notes if note and note.kind), None)


def was_blank(note: Note | None) -> bool:
    """A parse may hold a text that could not be read, and a line may end on it."""
    return bool(note and note.checksum == checksum(""))


def _shift(part: _Part, note: Note) -> Point:
    x, y = (sum(part.box[axis::2]) / 2 - sum(note.box[axis::2]) / 2 for axis in (0, 1))
    return x, y


def as_exported(first: _Part, second: _Part) -> bool:
    """Whether both are ours, and neither was moved without the other."""
    if not first.note or not second.note:
        return False
    return math.dist(_shift(first, first.note), _shift(second, second.note)) <= _STILL


def _is_still_near(label: Label, part: _Part) -> bool:
    if not label.note or not part.note:
        return False
    return geometry.box_gap(label.box, part.box) <= geometry.box_gap(label.note.box, part.note.box) + _STILL_NEAR


def restore_relations(sheet: Sheet) -> None:
    """Of the texts that the file does not itself give to a shape or a line, and what else those that it does are."""
    parts: list[Outline | Line] = [*sheet.outlines, *sheet.lines]
    by_id = {part.id: part for part in parts}
    for label in sheet.labels:
        is_held = bool(label.relations)
        still_holds = as_exported if is_held else _is_still_near
        for kind, id_ in label.note.relations if label.note else ():
            part = by_id.get(id_) if id_ else None
            if kind in ABOUT_THE_PICTURE and not is_held:
                label.relations.append((kind, None))
            elif part and isinstance(part, _ABOUT.get(kind, ())) and still_holds(label, part):
                label.relations.append((kind, part))


def _distance(label: Label, line: Line) -> float:
    return float(shapely.LineString(line.path).distance(shapely.box(*label.box)))


def restore_lines(sheet: Sheet) -> None:
    """Leader lines, and the lines of an arrow with several links, which share its labels."""
    names = {label.named: label for label in reversed(sheet.labels)}
    labels = defaultdict[str, list[tuple[Label, Line]]](list)
    for label in sheet.labels:
        for _, about in label.relations:
            if isinstance(about, Line):
                labels[about.id].append((label, about))
    for line in sheet.lines:
        if not line.note:
            continue
        source, target = line.ends
        text = names.get(source) if isinstance(source, Outline) else source
        if line.note.role == "pointer" and isinstance(text, Label) and isinstance(target, Outline):
            line.is_pointer, line.ends = True, (text, target)
        if line.note.of and line.id not in labels:
            for label, trunk in labels.get(line.note.of, ())[:10]:
                if as_exported(line, trunk) or _distance(label, line) <= _distance(label, trunk) + _STILL:
                    label.relations.append((Kind.DESCRIPTOR, line))


def restore_multiplicities(sheet: Sheet) -> None:
    """Texts that an editor cannot tie to a line's end. Beside a crow's foot, one may stand for its ring."""
    lines, others = {line.id: line for line in sheet.lines}, []
    for label in sheet.labels:
        line = lines.get(label.note.of) if label.note and label.note.role == "multiplicity" else None
        if not line or not line.marks:
            others.append(label)
            continue
        start, stop = (math.dist(geometry.centre(label.box), line.path[at]) for at in (0, -1))
        mark = line.marks[stop < start]
        is_a_ring = (mark.marker, label.text) in (("one", "0..1"), ("many", "0..*"))
        mark = replace(mark, is_optional=True) if is_a_ring else replace(mark, multiplicity=label.text)
        line.marks = (line.marks[0], mark) if stop < start else (mark, line.marks[1])
    sheet.labels = others
