"""Reads a picture of a diagram and returns its graph.

The names in ``__all__`` are public. Every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from undiagram.answering.answer import Answer
    from undiagram.api import compare, load, parse, parse_document
    from undiagram.diagram.constituents import Arrow, ArrowHead, Blob, Canvas, Text
    from undiagram.diagram.origin import Origin
    from undiagram.diagram.relationships import LinkEnd, Relationship, RelationshipKind
    from undiagram.diagram.view import Edge, Group, Node
    from undiagram.diagram.warning import ParseWarning
    from undiagram.errors import InputError
    from undiagram.result import Diagram
    from undiagram.search.comparison import Comparison, Link
    from undiagram.search.index import Hit, Index

__all__ = [
    "Answer", "Arrow", "ArrowHead", "Blob", "Canvas", "Comparison", "Diagram", "Edge", "Group", "Hit", "Index",
    "InputError", "Link", "LinkEnd", "Node", "Origin", "ParseWarning", "Relationship", "RelationshipKind", "Text",
    "compare", "load", "parse", "parse_document",
]  # fmt: skip

_HOMES = (
    "errors", "diagram.relationships", "diagram.constituents", "diagram.origin", "diagram.view", "diagram.warning",
    "result", "api", "search.index", "search.comparison",
)  # fmt: skip


def __getattr__(name: str) -> object:
    """Import on first use, so that the command starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'undiagram' has no attribute {name!r}")
    modules = (import_module(f"undiagram.{home}") for home in _HOMES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))


def __dir__() -> list[str]:
    return __all__
