"""The lines of class and entity-relationship diagrams, and whether a page is one."""

import re
from collections.abc import Callable

from undiagram.diagram.kind import Kind
from undiagram.diagram.relationships import LinkEnd, Marker
from undiagram.sources.drawio.cells import Cell
from undiagram.sources.markup import number

STEREOTYPE = re.compile(r"(?:<<|«)([^<>«»]+)(?:>>|»)")
_MULTIPLICITY = re.compile(r"[(\[]?(?:\d+|[*nNmM])(?: ?(?:\.{2,3}|…|,) ?(?:\d+|[*nNmM]))?[)\]]?")
_METHOD = re.compile(r"^[+#~-]|\w\(\)")
# Each name's marker when it is hollow, and when it is filled.
_MARKERS: dict[str, tuple[Marker, Marker]] = {
    "none": ("none", "none"),
    "block": ("triangle", "arrow"),
    "diamond": ("diamond", "filled-diamond"),
    **dict.fromkeys(("classic", "open", "async", "openAsync"), ("arrow", "arrow")),
}


def _mark(line: Cell, side: str, default: str) -> LinkEnd:
    name = (line.style.get(f"{side}Arrow", default) or "none").removesuffix("Thin")
    if name.startswith("ER"):
        return LinkEnd(marker="many" if name.lower().endswith("many") else "one", is_optional="zero" in name)
    return LinkEnd(marker=_MARKERS.get(name, ("other", "other"))[bool(line.setting(f"{side}Fill", 1))])


def marks(line: Cell) -> tuple[LinkEnd, LinkEnd]:
    return _mark(line, "start", "none"), _mark(line, "end", "classic")


def multiplicities(line: Cell) -> list[Cell | None]:
    """The texts near its start and its end that state one. A text's x runs from -1 to 1 along the line."""
    found: list[Cell | None] = [None, None]
    for text in (line, *line.children):
        if abs(along := number(text.geometry.get("x"))) > 0.3 and _MULTIPLICITY.fullmatch(" ".join(text.lines)):
            found[along > 0] = text
    return found


def _is_a_class(box: Cell) -> bool:
    return any(
        part.style.get("shape") == "line" or any(map(_METHOD.search, part.lines)) for part in (box, *box.children)
    )


def kind_of(boxes: list[Cell], lines: list[Cell], has_rows: Callable[[Cell | None], bool]) -> Kind:
    """``boxes`` have rows. Most lines must join two of them, or have a crow's foot or the like."""
    markers = [{end.marker for end in marks(line)} for line in lines]
    feet = [bool(each & {"one", "many"}) for each in markers]
    uml = [bool(each & {"triangle", "diamond", "filled-diamond"}) for each in markers]
    fitting = sum(
        has_foot or (is_uml and bool(boxes)) or all(map(has_rows, line.ends))
        for line, has_foot, is_uml in zip(lines, feet, uml, strict=True)
    )
    classes = sum(map(_is_a_class, boxes))
    is_a_schema = 2 * fitting > len(lines) if lines else bool(classes)
    if not is_a_schema:
        return "flow"
    if any(feet) or any(uml):
        return "er" if sum(feet) >= sum(uml) else "class"
    if 2 * classes >= len(boxes):
        return "class"
    tables = sum(box.style.get("shape") == "table" or any(row.children for row in box.children) for box in boxes)
    return "er" if 2 * tables >= len(boxes) else "flow"
