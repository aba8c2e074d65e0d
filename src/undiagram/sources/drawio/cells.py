"""The shapes and lines of a page that are shown, in the page's own coordinates."""

import math
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from PIL import ImageColor

from undiagram.diagram.fields import Box, Point
from undiagram.sources.editors.sheet import MOST_CHARACTERS, MOST_ELEMENTS, check_limit
from undiagram.sources.markup import lines_of_html, number

_MOST_ANCESTORS = 50  # that are asked for the value of a placeholder
_PLACEHOLDER = re.compile(r"%([^%\s]+)%")


def colour(text: str | None, default: str) -> str:
    """Of ``light-dark(a, b)``, the light one."""
    if match := re.match(r"(?:light-dark\()?(rgba?\([^)]*\)|#?\w+)", text or ""):
        with suppress(ValueError):
            return "#" + bytes(ImageColor.getrgb(match[1])[:3]).hex()
    return default


def _point(element: Element) -> Point:
    return number(element.get("x")), number(element.get("y"))


@dataclass(eq=False)
class Cell:
    id: str
    element: Element
    style: dict[str, str]
    lines: list[str]  # of its label
    parent: "Cell | None" = None
    box: Box = (0, 0, 0, 0)  # before any rotation; a line or a layer has its parent's top left corner
    children: list["Cell"] = field(default_factory=list)
    name_lines: int = 0  # how many of them stand above a rule that divides the whole shape, as in a class
    ends: tuple["Cell | None", "Cell | None"] = (None, None)

    @property
    def is_line(self) -> bool:
        return self.element.get("edge") == "1"

    @property
    def is_on_line(self) -> bool:
        return bool(self.parent and self.parent.is_line)

    @property
    def is_shape(self) -> bool:
        return self.element.get("vertex") == "1" and not self.is_line and not self.is_on_line

    @property
    def named_styles(self) -> set[str]:
        return {setting for setting in self.element.get("style", "").split(";") if "=" not in setting}

    @property
    def geometry(self) -> Element:
        return next(self.element.iterfind("mxGeometry"), Element("mxGeometry"))

    @property
    def size(self) -> Point:
        return self.box[2] - self.box[0], self.box[3] - self.box[1]

    @property
    def centre(self) -> Point:
        return (self.box[0] + self.box[2]) / 2, (self.box[1] + self.box[3]) / 2

    def setting(self, name: str, default: float = 0) -> float:
        return number(self.style.get(name), default)

    def point(self, role: str) -> Point | None:
        return next(map(_point, self.geometry.iterfind(f"mxPoint[@as='{role}']")), None)

    def bends(self) -> list[Point]:
        return list(map(_point, self.geometry.iterfind("Array/mxPoint")))

    def at(self, x: float, y: float) -> Point:
        """Where a share of its width and height lies, once the shape is flipped and turned."""
        quarters = {"south": 1, "west": 2, "north": 3}.get(self.style.get("direction", ""), 0)
        x, y = (0.5 - x if self.setting("flipH") else x - 0.5), (0.5 - y if self.setting("flipV") else y - 0.5)
        share = complex(x, y) * 1j**quarters
        angle = math.radians(self.setting("rotation"))
        turned = complex(share.real * self.size[0], share.imag * self.size[1]) * complex(
            math.cos(angle), math.sin(angle)
        )
        return self.centre[0] + turned.real, self.centre[1] + turned.imag


def _style(text: str) -> dict[str, str]:
    """A bare word names a style of draw.io's own, which mostly sets the shape of that name."""
    settings = [setting.partition("=") for setting in text.split(";") if setting]
    shape = [("shape", name) for name, equals, _ in settings if not equals]
    return dict(shape + [(name, value) for name, _, value in settings])


def _filled_in(holder: Element, holders: dict[str | None, Element], page_name: str) -> str:
    """A placeholder stands for the cell's own data of that name, or else for that of the nearest cell around it."""
    text = f"%{name}%" if (name := holder.get("placeholder")) else holder.get("label", "")
    missing, values = set(_PLACEHOLDER.findall(text)), {"page": page_name} if page_name else {}
    for _ in range(_MOST_ANCESTORS):
        if holder.tag != "mxCell":
            found = holder.attrib.keys() & missing
            values |= {name: holder.attrib[name] for name in found}
            missing -= found
        if (parent := holders.get(next(holder.iter("mxCell")).get("parent"))) is None:
            break
        holder = parent
    room = MOST_CHARACTERS // (text.count("%") or 1)
    return _PLACEHOLDER.sub(lambda match: values.get(match[1], match[0])[:room], text)


def _label(text: str, style: dict[str, str]) -> list[str]:
    if style.get("noLabel") == "1":
        return []
    if style.get("html") == "1":
        return lines_of_html(text.replace("\n", "<br>"))
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def _box(cell: Cell, around: Box) -> Box:
    if not cell.is_shape:
        return (*around[:2], *around[:2])
    x, y = _point(cell.geometry)
    if cell.geometry.get("relative") == "1":
        offset = cell.point("offset") or (0, 0)
        x, y = x * (around[2] - around[0]) + offset[0], y * (around[3] - around[1]) + offset[1]
    width, height = (max(0, number(cell.geometry.get(side))) for side in ("width", "height"))
    return around[0] + x, around[1] + y, around[0] + x + width, around[1] + y + height


def _by_id(model: Element, page_name: str) -> dict[str | None, Cell]:
    """A cell with a link or with data of its own is wrapped in an element that holds its id and its label."""
    check_limit(len(found := model.findall("root/*")), MOST_ELEMENTS, "shapes and lines")
    holders: dict[str | None, Element] = {
        holder.get("id", f" {position}"): holder for position, holder in enumerate(found) if list(holder.iter("mxCell"))
    }
    cells: dict[str | None, Cell] = {}
    characters = 0
    for id_, holder in holders.items():
        element = next(holder.iter("mxCell"))
        text = element.get("value", "") if holder is element else holder.get("label", "")
        if holder.get("placeholders") == "1":
            text = _filled_in(holder, holders, page_name)
        style = _style(element.get("style", ""))
        cell = cells[id_] = Cell(str(id_), element, style, _label(text, style))
        if style.get("overflow") == "fill" and style.get("html") == "1" and "<hr" in text:
            cell.name_lines = len(_label(text.partition("<hr")[0], style))
        check_limit(characters := characters + sum(map(len, cell.lines)), MOST_CHARACTERS, "characters of text")
    return cells


def shown_cells(model: Element, page_name: str) -> list[Cell]:
    """Parents come before their children. A line into a collapsed container ends on that container."""
    cells = _by_id(model, page_name)
    children = defaultdict[Cell | None, list[Cell]](list)
    for cell in cells.values():
        cell.parent = cells.get(cell.element.get("parent"))
        children[cell.parent].append(cell)
    shown_as: dict[Cell | None, Cell | None] = {None: None}
    waiting, shown = children[None][::-1], []
    while waiting:  # never reaches cells that are their own ancestors
        if (cell := waiting.pop()).element.get("visible") == "0":
            continue
        above = shown_as[cell.parent]
        shown_as[cell] = above if above and above.element.get("collapsed") == "1" else cell
        waiting += children[cell][::-1]
        if shown_as[cell] is cell:
            cell.box = _box(cell, above.box if above else (0, 0, 0, 0))
            shown.append(cell)
    kept = []
    for cell in shown:
        source, target = (cells.get(cell.element.get(side)) for side in ("source", "target"))
        cell.ends = shown_as.get(source), shown_as.get(target)
        is_folded_away = source is not target and cell.ends[0] is cell.ends[1]
        if source in shown_as and target in shown_as and not is_folded_away:
            kept.append(cell)
            if cell.parent:
                cell.parent.children.append(cell)
    return kept
