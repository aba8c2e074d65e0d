"""Mermaid: flowcharts, mind maps, and sequence, class, ER and state diagrams."""

import re
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element

from undiagram.diagram.kind import Kind
from undiagram.diagram.relationships import Marker
from undiagram.training.generator.randomness import RandomGenerator
from undiagram.training.rendered import grammar, words
from undiagram.training.rendered.parts import Dropped, Part, Role, Tagged, classes
from undiagram.training.rendered.renderers.mermaid_sources import mermaid_source
from undiagram.training.rendered.renderers.renderer import Renderer
from undiagram.training.rendered.tools import Tools

_KINDS: dict[str, Kind] = {
    "flowchart": "flow", "mindmap": "tree", "sequence": "sequence", "class": "class", "er": "er", "state": "state",
}  # fmt: skip
_NODES = {"node", "rough-node", "icon-shape", "image-shape"}
# Words in the ids of its markers. The first that is found counts.
_MARKERS: dict[str, Marker] = {
    "extension": "triangle", "composition": "filled-diamond", "aggregation": "diamond", "more": "many",
    "onlyone": "one", "orone": "one", "point": "arrow", "barb": "arrow", "dependency": "arrow", "arrowhead": "arrow",
    "filled-head": "arrow", "sequencenumber": "none", "url": "other", "": "none",
}  # fmt: skip


def _link(source: str, target: str, path: Element) -> Part:
    start, end = (
        next(marker for word, marker in _MARKERS.items() if word in path.get(f"marker-{side}", "").lower())
        for side in ("start", "end")
    )
    return Part("link", ends=(source, target), markers=(start, end))


def _uncounted(name: str) -> str:
    return re.sub(r"-\d+$", "", name)


def _tag_graph(tagged: Tagged, drawn: dict[str, Any]) -> None:
    """Some ids end in a count, which goes on from one parse to the next."""
    exact = {name: node for node in drawn["nodes"] for name in (node["id"], node["domId"])}
    loose = {_uncounted(node["domId"]): node for node in drawn["nodes"]}
    keys = {node["id"]: re.sub(r"^entity-(.*)-\d+$", r"\1", node["id"]) for node in drawn["nodes"]}
    for group in tagged.of_class(*_NODES, "cluster", "statediagram-cluster"):
        name = group.get("id", "").removeprefix("drawn-")
        if node := exact.get(name) or loose.get(_uncounted(name)):
            role: Role = (
                "container" if _NODES.isdisjoint(classes(group)) else "note" if node["shape"] == "note" else "node"
            )
            tagged.tag(Part(role, f"n{node['id']}" if tagged.kind == "tree" else keys[node["id"]]), group)
    keys = {key: f"n{key}" for key in keys} if tagged.kind == "tree" else keys
    paths = {path.get("data-id"): path for path in tagged.svg.iter() if path.get("data-et") == "edge"}
    labels = {label.get("data-id"): label for label in tagged.of_class("label")}
    for edge in drawn["edges"]:
        if (path := paths.get(edge["id"])) is None:
            raise Dropped("a link is not drawn")
        if "edge-thickness-invisible" not in classes(path):
            link = _link(keys.get(edge["start"], ""), keys.get(edge["end"], ""), path)
            tagged.tag(link, path, *([labels[edge["id"]]] if edge["id"] in labels else []))


def _tag_sequence(tagged: Tagged) -> None:
    texts: list[Element] = []
    roles: dict[str, Role] = {
        "participant": "node",
        "life-line": "lifeline",
        "note": "note",
        "control-structure": "container",
    }
    for element in tagged.svg.iter():
        if role := roles.get(element.get("data-et", "")):
            tagged.tag(Part(role, element.get("data-id", "")), element)
        elif element.get("data-et") == "message":
            tagged.tag(_link(element.get("data-from", ""), element.get("data-to", ""), element), element, *texts)
            texts.clear()
        elif "messageText" in classes(element):
            texts.append(element)
    for group in tagged.svg:
        if any("actor-bottom" in classes(element) for element in (group, *group)):
            tagged.tag(Part("node"), group)


def _draw(rng: RandomGenerator, source: str, tools: Tools) -> Tagged:
    theme = rng.weighted({"default": 5, "neutral": 2, "forest": 1, "dark": 1, "base": 1, "redux": 1, "redux-color": 1})
    look, font = rng.weighted({"classic": 6, "neo": 2, "handDrawn": 2}), words.Look.of(rng).font
    settings = {"theme": theme, "look": look, "handDrawnSeed": rng.randint(1, 9999), "fontFamily": font}
    layout = {} if source.startswith("mindmap") else {"layout": rng.choice(("dagre", "elk"))}
    curve = {"flowchart": {"curve": rng.choice(("basis", "basis", "linear", "rounded"))}}
    drawn = tools.in_browser("mermaid", source=source, settings=settings | layout | curve)
    kind = next((kind for name, kind in _KINDS.items() if drawn["type"].startswith(name)), None)
    if not kind:
        raise Dropped("its kind of diagram is not read")
    tagged = Tagged(drawn["svg"], kind)
    tagged.svg.set("style", f"background-color: {'#1e1e1e' if theme == 'dark' else '#ffffff'}")
    if kind == "sequence":
        _tag_sequence(tagged)
    else:
        _tag_graph(tagged, drawn)
    for title in (element for element in tagged.svg.iter() if element.get("class", "").endswith("TitleText")):
        tagged.tag(Part("title"), title)
    return tagged


MERMAID = Renderer(("mermaid",), (partial(grammar.of_any_kind, flows=0.5), mermaid_source), _draw, "mermaid")
