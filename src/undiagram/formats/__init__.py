"""A parse graph to text, one module per format."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from undiagram.runtime.forks import delaying_forks

if TYPE_CHECKING:
    from undiagram.diagram.parse_graph import ParseGraph

SUFFIXES = {
    "mermaid": ".mmd",
    "dot": ".dot",
    "graphml": ".graphml",
    "graph": ".graph.json",
    "dpg": ".dpg.json",
    "ai2d": ".ai2d.json",
    "text": ".txt",
    "svg": ".svg",
    "drawio": ".drawio",
    "excalidraw": ".excalidraw",
    "plantuml": ".puml",
    "bpmn": ".bpmn",
}
FOR_EDITORS = ("drawio", "excalidraw", "bpmn")
_WITH_PICTURE = ("svg", "drawio", "excalidraw")
_IN_THE_PICTURES_PIXELS = ("graphml", "graph", "dpg", "ai2d", "svg")  # the others show a turned photo upright


@delaying_forks()
def render(format: str, graph: "ParseGraph", jpeg: bytes | None = None, tidy: bool = False) -> str:
    """``jpeg`` is the picture, for the formats that show it. ``tidy`` changes only the formats of editors."""
    if format not in SUFFIXES:
        raise ValueError(f"unknown format {format!r}; choose from {', '.join(SUFFIXES)}")
    if graph.canvas.straightening and format not in _IN_THE_PICTURES_PIXELS:
        from undiagram.diagram.projection import straightened  # slow to import, as is the next
        from undiagram.formats.upright import straightened_preview

        before, graph = graph.canvas, straightened(graph)
        jpeg = straightened_preview(jpeg, before, graph.canvas) if jpeg and format in _WITH_PICTURE else None
    if tidy and format in FOR_EDITORS:
        from undiagram.formats.tidy.tidying import tidied, tidied_preview  # slow to import

        drawn, graph = graph, tidied(graph)
        jpeg = tidied_preview(jpeg, drawn, graph) if jpeg and graph is not drawn else jpeg
    module = import_module(f"undiagram.formats.{format}")
    text: str = module.render(graph, jpeg) if format in _WITH_PICTURE else module.render(graph)
    return text


def notices(format: str, text: str) -> list[str]:
    """What to tell whoever asked for an export: the limits of its own tool that it is past."""
    if format != "mermaid":
        return []
    from undiagram.formats.mermaid import notices_in  # slow to import

    return notices_in(text)


def format_of(path: Path) -> str:
    for format, suffix in SUFFIXES.items():
        if path.name.lower().endswith(suffix):
            return format
    raise ValueError(f"{path}: the name must end in one of {', '.join(SUFFIXES.values())}")
