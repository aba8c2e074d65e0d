"""A page's cells as a sheet of outlines, labels and lines."""

from collections import defaultdict
from dataclasses import replace
from xml.etree.ElementTree import Element

from undiagram import geometry
from undiagram.box_index import BoxIndex
from undiagram.diagram.fields import Box
from undiagram.diagram.notes import KEY, LABEL_KEY, note_in
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.diagram.view import holds
from undiagram.sources.drawio import composites, schemas, sequences
from undiagram.sources.drawio.cells import Cell, colour, shown_cells
from undiagram.sources.drawio.labels import label_of_shape, label_on_line
from undiagram.sources.drawio.packing import model_of
from undiagram.sources.drawio.routes import routes
from undiagram.sources.drawio.shapes import is_drawn, outline, shape_of
from undiagram.sources.editors.meaning import interpret
from undiagram.sources.editors.noted import noted_kind, noted_label, was_blank
from undiagram.sources.editors.sheet import End, Label, Line, Outline, Sheet, check_limit, corners, heads_of
from undiagram.sources.markers import heads_for

_MOST_OVERLAPS = 200_000
_POINTED = ("classic", "block", "open", "async", "doubleBlock")
_NO_HEAD = ("none", "ER", "dash", "baseDash", "cross")


def heads(line: Cell) -> tuple[bool, bool]:
    if line.style.get("shape") == "link":
        return False, False
    marks = line.style.get("startArrow") or "none", line.style.get("endArrow", "classic") or "none"
    return heads_of(marks, _POINTED, _NO_HEAD)


def _label(cell: Cell, box: Box) -> Label:
    return noted_label(cell.lines, box, note_in(cell.style.get(LABEL_KEY)))


class _Page:
    def __init__(self, cells: list[Cell], background: str) -> None:
        self.sheet = Sheet(background=background)
        self._paths = routes([cell for cell in cells if cell.is_line])
        self._bound = {end for line in self._paths for end in line.ends}
        self._shapes = [cell for cell in cells if cell.is_shape]
        self._index = BoxIndex([cell.box for cell in self._shapes])
        self._overlaps = 0
        self._is_a_sequence = any(map(composites.has_dashes, self._shapes))
        self._outlines = {
            cell: self._outline(cell)
            for cell in self._shapes
            if is_drawn(cell) or (cell in self._bound and not cell.lines)
        }
        self._labels = {cell: _label(cell, label_of_shape(cell)) for cell in self._shapes if cell.lines}
        for cell in self._shapes:
            if not cell.lines and not is_drawn(cell) and was_blank(note_in(cell.style.get(LABEL_KEY))):
                self._outlines.pop(cell, None)
                self._labels[cell] = _label(cell, cell.box)
        self._unseen: dict[Cell, Outline] = {}
        self._axes: list[Outline] = []
        self._rows = defaultdict[Outline, list[Label]](list)
        self._row_at: dict[Cell | None, str] = {}
        for cell in self._shapes:
            if cell in self._outlines:
                self._take_in_parts(cell, self._outlines[cell])
        self._give_labels()
        with_rows = [cell for cell, outline in self._outlines.items() if outline in self._rows]
        self.sheet.kind = noted_kind(each.note for each in self._outlines.values()) or (
            "sequence" if self._is_a_sequence else schemas.kind_of(with_rows, list(self._paths), self._has_rows)
        )
        self._add_lines()
        junctions = self._junctions()
        self.sheet.outlines = list(self._outlines.values())
        self.sheet.labels = [*self._labels.values(), *(row for rows in self._rows.values() for row in rows)]
        interpret(self.sheet, [*self._unseen.values(), *self._axes], junctions)
        if self._is_a_sequence and (participants := {axis.whole for axis in self._axes if axis.whole}):
            sequences.arrange(self.sheet, participants, self._drawn_as("umlFrame"), self._drawn_as("line"))

    def _drawn_as(self, shape: str) -> list[Outline]:
        return [outline for cell, outline in self._outlines.items() if cell.style.get("shape") == shape]

    def _outline(self, cell: Cell) -> Outline:
        note, shape = note_in(cell.style.get(KEY)), shape_of(cell)
        return Outline(
            polygon=corners(composites.heading(cell)) if composites.is_lifeline(cell) else outline(cell),
            shape=note.shape if note and note.shape and "polyCoords" in cell.style and shape == "other" else shape,
            color=colour(cell.style.get("fillColor"), self.sheet.background),
            is_container=self._is_a_sequence and cell.style.get("shape") == "umlFrame",
            is_drawn=is_drawn(cell),
            id=cell.id,
            note=note,
        )

    def _near(self, box: Box) -> list[Cell]:
        self._overlaps += len(near := self._index.near(box, 0))
        check_limit(self._overlaps, _MOST_OVERLAPS, "overlaps of tables and lifelines with other shapes")
        return [self._shapes[index] for index in near]

    def _absorb(self, part: Cell, whole: Outline) -> None:
        self._outlines.pop(part, None)
        self._unseen[part] = Outline(polygon=outline(part), whole=whole)

    def _take_in_parts(self, cell: Cell, own: Outline) -> None:
        if cell.setting("part") and cell.parent and not cell.children:
            own.whole = self._outlines.get(cell.parent)
        elif composites.is_lifeline(cell):
            self._axes.append(Outline(polygon=corners(composites.axis(cell)), whole=own))
            for bar in composites.bars_on(cell, self._near(cell.box)):
                self._absorb(bar, own)
        elif rows := composites.rows_of(cell):
            parts = {part for row in rows for part in row}
            others = (other for other in self._near(cell.box) if other not in parts and other in self._bound)
            has_lanes = any(holds(cell.box, other.box) for other in others)
            if not has_lanes and (cell.lines or parts.isdisjoint(self._bound)):
                self._move_stereotype(cell, cell.lines)
                for row in rows:
                    self._take_in_row(row, own, has_heading=bool(cell.lines))
        elif cell.name_lines:
            middle = cell.box[1] + cell.size[1] * cell.name_lines / len(cell.lines)
            self._labels[cell] = Label(text=" ".join(cell.lines[: cell.name_lines]), box=(*cell.box[:3], middle))
            self._move_stereotype(cell, cell.lines[: cell.name_lines])
            self._add_rows(cell.lines[cell.name_lines :], (cell.box[0], middle, *cell.box[2:]), own)

    def _move_stereotype(self, cell: Cell, lines: list[str]) -> None:
        """A stereotype above the name becomes the first row."""
        if len(lines) > 1 and (stereotype := schemas.STEREOTYPE.fullmatch(lines[0])):
            self._labels[cell].text = " ".join(lines[1:])
            self._add_rows([f"«{stereotype[1]}»"], (*cell.box[:3], cell.box[1] + 1), self._outlines[cell])

    def _add_rows(self, lines: list[str], box: Box, entity: Outline) -> None:
        for number, line in enumerate(lines):
            top, bottom = (box[1] + (box[3] - box[1]) * edge / len(lines) for edge in (number, number + 1))
            place = box[0], top, box[2], bottom
            self._rows[entity].append(Label(text=line, box=place, relations=[(Kind.LABEL, entity)], is_row=True))

    def _has_rows(self, cell: Cell | None) -> bool:
        outline = cell and (self._unseen[cell].whole if cell in self._unseen else self._outlines.get(cell))
        return outline in self._rows

    def _take_in_row(self, row: list[Cell], entity: Outline, has_heading: bool) -> None:
        labels = [self._labels.pop(part) for part in row if part in self._labels]
        if labels:  # within its own row, so that rows are read in order however long they are
            x0, _, x1, _ = geometry.union(label.box for label in labels)
            box = x0, row[0].box[1], x1, row[0].box[3]
            text = " ".join(label.text for label in labels)
            lines = row[0].lines if len(row) == 1 else [text]  # one cell may hold a whole compartment
            if has_heading:
                self._add_rows(lines, box, entity)
                self._row_at |= dict.fromkeys(row, text if len(lines) == 1 else "")
            else:
                self._labels[row[0]] = Label(text=text, box=box, relations=[(Kind.LABEL, entity)])
        for part in row:
            self._absorb(part, entity)

    def _tied_to(self, text: Cell) -> Outline | None:
        """The one shape that it is grouped with, or that it is the caption of."""
        parent = text.parent
        if not parent or not parent.is_shape or len(parent.children) > 2:
            return None
        tied = [parent] * (len(parent.children) == 1) if is_drawn(parent) else parent.children
        return next((self._outlines[cell] for cell in tied if cell in self._outlines), None)

    def _give_labels(self) -> None:
        for cell, label in self._labels.items():
            owner = cell.parent if cell.setting("part") and cell not in self._outlines else cell
            if owner in self._outlines:
                label.relations = [(Kind.LABEL, self._outlines[owner])]
            elif not label.relations:
                label.frame, label.tied_to = Outline(polygon=outline(cell)), self._tied_to(cell)

    def _add_lines(self) -> None:
        lines = {
            cell: Line(
                path=path,
                heads=heads(cell),
                width=cell.setting("strokeWidth", 1),
                color=colour(cell.style.get("strokeColor"), "#000000"),
                dashed=bool(cell.setting("dashed")),
                id=cell.id,
                note=note_in(cell.style.get(KEY)),
            )
            for cell, path in self._paths.items()
        }
        ends: dict[Cell | None, End] = {}
        for parts in (self._labels, self._outlines, self._unseen, lines):
            ends.update(parts.items())
        for cell, line in lines.items():
            line.ends = ends.get(cell.ends[0]), ends.get(cell.ends[1])
            stated = self._mark(cell, line) if self.sheet.kind in ("class", "er") else []
            for text in (each for each in (cell, *cell.children) if each.lines and each not in stated):
                self._labels[text] = _label(text, label_on_line(text, line.path))
                self._labels[text].relations = [(Kind.DESCRIPTOR, line)]
        self.sheet.lines = list(lines.values())
        if self._axes:  # messages are read from the top down
            self.sheet.lines.sort(key=lambda line: line.path[-1 if line.heads == (True, False) else 0][1])

    def _mark(self, cell: Cell, line: Line) -> list[Cell | None]:
        """Returns the texts on the line that are its multiplicities."""
        numbers = schemas.multiplicities(cell)
        start, stop = (
            replace(mark, row=self._row_at.get(end, ""), multiplicity=" ".join(number.lines) if number else "")
            for mark, end, number in zip(schemas.marks(cell), cell.ends, numbers, strict=True)
        )
        line.marks, line.heads = (start, stop), heads_for((start, stop))
        return numbers

    def _junctions(self) -> set[Outline]:
        waypoints = [cell for cell in self._outlines if cell.style.get("shape") == "waypoint" and not cell.lines]
        return {self._outlines.pop(cell) for cell in waypoints}


def sheet_of(packed: Element) -> Sheet:
    model = model_of(packed)
    return _Page(shown_cells(model, packed.get("name", "")), colour(model.get("background"), "#ffffff")).sheet
