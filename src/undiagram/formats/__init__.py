"""A parse graph to text, one module per format."""

import uuid
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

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
}
_WITH_PICTURE = ("svg", "drawio", "excalidraw")


def render(format: str, graph: "ParseGraph", jpeg: bytes | None = None) -> str:
    """``jpeg`` is the picture, for the formats that show it."""
    if format not in SUFFIXES:
        raise ValueError(f"unknown format {format!r}; choose from {', '.join(SUFFIXES)}")
    module = import_module(f"undiagram.formats.{format}")
    text: str = module.render(graph, jpeg) if format in _WITH_PICTURE else module.render(graph)
    return text


def format_of(path: Path) -> str:
    for format, suffix in SUFFIXES.items():
        if path.name.lower().endswith(suffix):
            return format
    raise ValueError(f"{path}: the name must end in one of {', '.join(SUFFIXES.values())}")


def write_file(path: Path, text: str | bytes) -> None:
    """Replace the file in one step, so that a failure never leaves half of it."""
    content = text.encode() if isinstance(text, str) else text
    path = path.resolve() if path.is_file() else path
    if path.exists() and not path.is_file():  # a pipe or a device
        path.write_bytes(content)
        return
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from None
