"""bpmn-js, which draws the processes that people have laid out."""

from typing import Any

from undiagram.diagram.relationships import Marker
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.rendered import words
from undiagram.training.rendered.parts import Part, Role, Tagged
from undiagram.training.rendered.renderers.renderer import Renderer
from undiagram.training.rendered.tools import Tools

_ROLES: dict[str, Role] = {"Participant": "pool", "Lane": "lane", "Group": "container", "TextAnnotation": "note"}
_MARKERS: dict[str, tuple[Marker, Marker]] = {"MessageFlow": ("other", "triangle")}


def tag_bpmn(svg: str, elements: list[dict[str, Any]]) -> Tagged:
    tagged = Tagged(svg, "process")
    groups, parts = {group.get("data-element-id"): group for group in tagged.of_class("djs-element")}, {}
    holders = {element["parent"] for element in elements if not element["labelOf"]}
    for element in sorted(elements, key=lambda element: bool(element["labelOf"])):
        key, kind = element["id"], element["type"].removeprefix("bpmn:")
        if element["ends"]:
            parts[key] = Part("link", ends=tuple(element["ends"]), markers=_MARKERS.get(kind))
        else:
            parts[key] = parts.get(element["labelOf"]) or Part(
                _ROLES.get(kind, "container" if key in holders else "node"), key
            )
        if key in groups:
            tagged.tag(parts[key], groups[key])
    x, y, width, height = map(float, tagged.svg.get("viewBox", "").split())  # it leaves no margin
    tagged.svg.set("viewBox", f"{x - 15} {y - 15} {width + 30} {height + 30}")
    tagged.svg.attrib |= {"width": str(width + 30), "height": str(height + 30)}
    return tagged


def _draw(rng: RandomGenerator, source: str, tools: Tools) -> Tagged:
    look = words.Look.of(rng)
    settings: dict[str, object] = {"textRenderer": {"defaultStyle": {"fontFamily": look.font}}}
    if look.lettering == "#000000" and rng.chance(0.3):
        settings["bpmnRenderer"] = {"defaultStrokeColor": look.ink}
    return tag_bpmn(**tools.in_browser("bpmn", source=source, settings=settings))


BPMN = Renderer(("bpmn-js",), None, _draw, "bpmn")
