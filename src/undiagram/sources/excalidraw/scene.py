"""A scene's elements as a sheet of outlines, labels and lines."""

from collections import defaultdict
from functools import partial

from undiagram import geometry
from undiagram.diagram.constituents import Shape
from undiagram.diagram.fields import Box
from undiagram.diagram.relationships import LinkEnd, Marker
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.sources.drawio.cells import colour
from undiagram.sources.editors.assembly import graph_of
from undiagram.sources.editors.loose import drawing_of
from undiagram.sources.editors.meaning import interpret
from undiagram.sources.editors.noted import noted_kind, noted_label, restore_multiplicities, was_blank
from undiagram.sources.editors.sheet import End, Label, Line, Outline, Sheet, bounds, corners, heads_of
from undiagram.sources.excalidraw.elements import Element, shown_elements
from undiagram.sources.figure import Figure
from undiagram.sources.markers import heads_for
from undiagram.sources.stated.sizes import outline as polygon_of

_FRAMES = ("frame", "magicframe")
_SHAPES: dict[str, Shape] = {
    **dict.fromkeys(("rectangle", *_FRAMES), "rectangle"),
    **dict.fromkeys(("image", "embeddable", "iframe"), "picture"),
    "ellipse": "ellipse",
    "diamond": "diamond",
}
_POINTED, _NO_HEAD = ("arrow", "triangle"), ("none", "bar", "crowfoot", "cardinality")
_MARKERS: dict[str, Marker] = {
    "none": "none", "arrow": "arrow", "triangle": "arrow", "triangle_outline": "triangle", "diamond": "filled-diamond",
    "diamond_outline": "diamond", "crowfoot_one": "one", "crowfoot_many": "many", "crowfoot_one_or_many": "many",
}  # fmt: skip
_LETTER_WIDTH, _LINE_HEIGHT, _FRAME_FONT = 0.55, 1.25, 14
_MOST_CAPTIONS = 2


def _lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def _guessed_box(x: float, y: float, lines: list[str], font: float) -> Box:
    return x, y, x + _LETTER_WIDTH * abs(font) * max(map(len, lines)), y + _LINE_HEIGHT * abs(font) * len(lines)


def _is_icon(members: list[Element], holders: set[str]) -> bool:
    """A library's icon is a group of strokes and bare shapes, perhaps with a caption."""
    drawn = [each for each in members if each.type != "text"]
    return (
        len(drawn) > (1 if any(each.is_linear for each in drawn) else 2)
        and len(members) - len(drawn) <= _MOST_CAPTIONS
        and not any(each.type in ("arrow", *_FRAMES) or each.id in holders or each.custom_data for each in members)
    )


class _Scene:
    def __init__(self, elements: list[Element], background: str) -> None:
        self.sheet = Sheet(background=colour(background, "#ffffff"))
        self.sheet.kind = noted_kind(each.note for each in elements) or "flow"
        self._parts: dict[str, End] = {}
        self._groups = defaultdict[str, list[Element]](list)
        for element in elements:
            for group in element.group_ids:
                self._groups[group].append(element)
        self._holders = {element.container_id for element in elements} - {""}
        self._ends = {each.element_id for element in elements for each in (element.start_binding, element.end_binding)}
        self._icons: dict[str, Outline | None] = {
            group: None for group, members in self._groups.items() if _is_icon(members, self._holders)
        }
        ours = [each for each in elements if (note := each.note) and note.role == "part"]
        lines = [(each, self._add(each)) for each in elements if each.type != "text"]
        self._add_our_parts(elements, ours)
        for element in elements:
            if element.type == "text":
                self._add_text(element)
        for element, line in lines:
            if isinstance(line, Line):
                line.ends = self._end(element.start_binding.element_id), self._end(element.end_binding.element_id)
        restore_multiplicities(self.sheet)

    def _end(self, id_: str) -> End:
        return None if isinstance(part := self._parts.get(id_), Line) or not id_ else part

    def _icon(self, element: Element) -> Outline | None:
        if (group := next((group for group in reversed(element.group_ids) if group in self._icons), None)) is None:
            return None
        if not (icon := self._icons[group]):
            drawn = (each for each in self._groups[group] if each.type != "text")
            box = bounds(point for each in drawn for point in each.turned(corners(each.box)))
            icon = self._icons[group] = Outline(polygon=corners(box), shape="picture")
            self.sheet.outlines.append(icon)
        return icon

    def _add(self, element: Element) -> End:
        note, part = element.note, self._icon(element)
        if part or (note and note.role == "part"):
            self._parts[element.id] = part
            return None
        if element.type in _SHAPES or element.is_closed:
            return self._parts.setdefault(element.id, self._add_outline(element))
        if not element.is_linear or (element.stroke_color == "transparent" and not note):
            return None
        marks = element.start_arrowhead or "none", element.end_arrowhead or "none"
        line = self._parts[element.id] = Line(
            path=element.path(),
            heads=heads_of(marks, _POINTED, _NO_HEAD) if element.type == "arrow" else (False, False),
            width=element.stroke_width,
            color=colour(element.stroke_color, "#000000"),
            dashed=element.stroke_style != "solid",
            id=element.id,
            note=note,
        )
        if self.sheet.kind in ("class", "er"):
            start, stop = (LinkEnd(marker=_MARKERS.get(mark, "other")) for mark in marks)
            line.marks, line.heads = (start, stop), heads_for((start, stop))
        self.sheet.lines.append(line)
        return line

    def _add_outline(self, element: Element) -> Outline | None:
        is_frame, shape, note = element.type in _FRAMES, _SHAPES.get(element.type, "other"), element.note
        is_drawn = is_frame or shape == "picture" or {element.stroke_color, element.background_color} != {"transparent"}
        if not (is_drawn or note or element.id in self._holders or element.id in self._ends):
            return None
        if shape == "rectangle" and not is_frame and (element.roundness or element.stroke_sharpness == "round"):
            shape = "rounded"
        outline = Outline(
            polygon=element.path()[:-1] if element.is_linear else element.turned(polygon_of(shape, element.box)),
            shape=note.shape if note and note.shape and not is_drawn else shape,
            color=colour(element.background_color, self.sheet.background),
            is_container=is_frame,
            is_drawn=is_drawn,
            id=element.id,
            note=note,
        )
        self.sheet.outlines.append(outline)
        if is_frame and (lines := _lines(element.name)):
            box = _guessed_box(outline.box[0], outline.box[1] - 1.5 * _FRAME_FONT, lines, _FRAME_FONT)
            self.sheet.labels.append(Label(text=" ".join(lines), box=box, relations=[(Kind.LABEL, outline)]))
        return outline

    def _add_our_parts(self, elements: list[Element], ours: list[Element]) -> None:
        """An export draws an odd shape over an unseen box, and holds a leader line with an unseen dot."""
        bodies = {  # a copy has new ids, but is still grouped
            each.group_ids[0]: part
            for each in reversed(elements)
            if each.group_ids and (part := self._parts.get(each.id)) and isinstance(part, Outline) and part.note
        }
        for element in ours:
            named = self._parts.get(note.of) if (note := element.note) else None
            if isinstance(whole := bodies.get(next(iter(element.group_ids), ""), named), Outline):
                self._parts[element.id] = whole
                if element.is_closed and not whole.is_drawn:
                    whole.polygon, whole.is_drawn = element.path()[:-1], True
                    whole.color = colour(element.background_color, self.sheet.background)

    def _grouped_with(self, text: Element) -> Outline | None:
        members = self._groups[text.group_ids[0]] if text.group_ids else []
        others = [self._parts.get(each.id) for each in members[:2] if each is not text and each.id not in self._holders]
        return others[0] if len(members) == 2 and others and isinstance(others[0], Outline) else None

    def _add_text(self, element: Element) -> None:
        is_blank = was_blank(element.note) and not element.container_id
        if not (lines := _lines(element.original_text or element.text) or [""] * is_blank):
            return
        holder = self._parts.get(element.container_id) if element.container_id else None
        tied_to = self._grouped_with(element)
        holder = holder or self._icon(element) or (None if element.note else tied_to)
        if not geometry.area(box := element.box):
            box = _guessed_box(element.x, element.y, lines, element.font_size)
        if isinstance(holder, Line):  # the editor draws it midway, whatever place the file gives
            (x0, y0), (x1, y1) = (holder.path[at // 2] for at in (len(holder.path), len(holder.path) - 1))
            box = geometry.around((x0 + x1) / 2, (y0 + y1) / 2, *geometry.size(box))
        frame = Outline(polygon=element.turned(corners(box)))
        label = noted_label([" ".join(lines)], frame.box, element.note)
        label.frame, label.tied_to, label.lines = frame, tied_to, _lines(element.text) or lines
        if isinstance(holder, Outline | Line):
            label.relations = [(Kind.DESCRIPTOR if isinstance(holder, Line) else Kind.LABEL, holder)]
        self._parts[element.id] = label
        self.sheet.labels.append(label)


def _is_all_stated(sheet: Sheet) -> bool:
    """Our own exports state what their loose texts and lines are."""
    return all(label.relations or label.note for label in sheet.labels) and all(
        all(line.ends) or (line.note and line.note.role == "loose" and not any(line.ends)) for line in sheet.lines
    )


def figure_of(content: bytes) -> Figure:
    sheet = _Scene(*shown_elements(content)).sheet
    if not _is_all_stated(sheet):
        return Figure(drawing=drawing_of(sheet), stands_for_file=True)
    interpret(sheet, [], set())
    return Figure(graph=partial(graph_of, sheet), stands_for_file=True)
