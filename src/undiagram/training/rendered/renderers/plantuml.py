"""PlantUML. Its activity diagrams and mind maps name no parts in their SVG, and so are not read."""

from functools import partial

from undiagram.diagram.kind import Kind
from undiagram.sources.markup import local_name
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.rendered import grammar
from undiagram.training.rendered.parts import Dropped, Part, Role, Tagged, classes
from undiagram.training.rendered.renderers.plantuml_sources import plantuml_source
from undiagram.training.rendered.renderers.renderer import Renderer
from undiagram.training.rendered.tools import Tools

_KINDS: dict[str, Kind] = {"DESCRIPTION": "flow", "CLASS": "class", "STATE": "state", "SEQUENCE": "sequence"}
_ROLES: dict[str, Role] = {
    "cluster": "container", "entity": "node", "start_entity": "node", "end_entity": "node", "participant": "node",
    "participant-lifeline": "lifeline", "title": "title",
}  # fmt: skip


def _tag_frames_and_notes(tagged: Tagged) -> None:
    """A sequence has no groups for these. A note starts with two paths, and a frame with its tab and its border."""
    elements, frames, part = list(tagged.svg.iterfind("*/*")), list[tuple[float, float, Part]](), None
    tags = [local_name(element.tag) for element in elements]
    for number, (element, tag) in enumerate(zip(elements, tags, strict=True)):
        following = tags[number + 1 : number + 3]
        if tag == "path" and following == ["path", "text"]:
            part = Part("note")
        elif tag == "path" and following == ["rect", "text"]:
            top, height = (float(elements[number + 1].get(name, 0)) for name in ("y", "height"))
            frames.append((top, top + height, part := Part("container")))
        elif tag == "line":  # between the branches of the innermost frame
            part = next(
                (frame for top, bottom, frame in frames[::-1] if top < float(element.get("y1", 0)) < bottom), None
            )
        elif tag == "g" or (tag != "text" and tags[number - 1] == "text"):
            part = None
        if part:
            tagged.tag(part, element)


def tag_plantuml(svg: bytes) -> Tagged:
    tagged = Tagged(svg, None)
    if not (kind := _KINDS.get(tagged.svg.get("data-diagram-type", ""))):
        raise Dropped("its kind of diagram is not read")
    tagged.kind, keys = kind, dict[str, str]()
    for group in tagged.of_class(*_ROLES):
        uid, name = group.get("data-entity-uid") or group.get("id", ""), group.get("data-qualified-name", "")
        last = name.rpartition(".")[2]  # without its containers' names, if that tells it from the others
        key = keys.setdefault(uid, last if last and last not in keys.values() else uid)
        role = "note" if last.startswith("GMN") else _ROLES[classes(group)[0]]
        tagged.tag(Part(role, "" if "participant-tail" in classes(group) else key), group)
    for group in tagged.of_class("link", "message"):
        source, target = (keys.get(group.get(f"data-entity-{number}", ""), "?") for number in (1, 2))
        link = Part("link", ends=(source, target), has_crows_feet=group.get("data-link-type") == "crowfoot")
        tagged.kind = "er" if tagged.tag(link, group).has_crows_feet else tagged.kind
    if kind == "sequence":
        _tag_frames_and_notes(tagged)
    return tagged


def _draw(rng: RandomGenerator, source: str, tools: Tools) -> Tagged:
    sandbox = {"PLANTUML_SECURITY_PROFILE": "SANDBOX"}  # a source may include files and URLs
    return tag_plantuml(tools.run("plantuml", "-tsvg", "-pipe", "-nometadata", source=source, environment=sandbox))


PLANTUML = Renderer(("plantuml", "dot"), (partial(grammar.of_any_kind, flows=0.4), plantuml_source), _draw, "plantuml")
