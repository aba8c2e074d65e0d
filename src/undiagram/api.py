"""The two ways to get a diagram."""

import os
from pathlib import Path
from typing import Literal

from undiagram.errors import reading
from undiagram.formats import dpg
from undiagram.result import Diagram
from undiagram.selection import DEFAULT_SELECTOR, SELECTOR_NAMES, SelectorName
from undiagram.sources.images import ImageSource, read_picture
from undiagram.weight_folders import Weights


def parse(
    source: ImageSource, *, selector: SelectorName = DEFAULT_SELECTOR, weights: str | os.PathLike[str] | None = None
) -> Diagram:
    """Read the diagram in a picture: ``undiagram.parse("web.png").edges``.

    ``source`` is a path, a file's bytes, a Pillow image, or a grey, RGB or RGBA array.
    ``selector`` chooses among the candidate relationships, and ``weights`` is a folder from ``undiagram train``.
    The models load on the first call. Raises ``InputError`` for a picture or a folder that cannot be read.
    """
    if selector not in SELECTOR_NAMES:
        raise ValueError(f"unknown selector {selector!r}; choose from {', '.join(SELECTOR_NAMES)}")
    checked = Weights.checked(None if weights is None else Path(weights))
    picture = read_picture(source)
    from undiagram.pipeline import loaded_parser  # slow to import, and not needed by load

    return loaded_parser(checked).parse(picture, selector)


def load(path: str | os.PathLike[str], *, format: Literal["dpg", "ai2d"] = "dpg") -> Diagram:
    """Open a saved diagram: ``undiagram.load("web.dpg.json")``. Raises ``InputError`` for a file of another format.

    An AI2D annotation, opened with ``format="ai2d"``, is exported to that format again unchanged.
    """
    if format not in ("dpg", "ai2d"):
        raise ValueError(f"cannot load the format {format!r}; choose from dpg, ai2d")
    with reading(path):
        content = Path(path).read_bytes()
        if format == "dpg":
            return dpg.read(content, Diagram)
        from undiagram.formats import ai2d_annotation, ai2d_reading  # slow to import

        annotation = ai2d_annotation.read(content)
        return ai2d_reading.to_graph(annotation, Diagram)._read_from(
            ai2d_annotation.render(annotation), annotation.letters()
        )
