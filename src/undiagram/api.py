"""The two ways to get a diagram."""

import os
from pathlib import Path

from undiagram.errors import InputError
from undiagram.formats import dpg
from undiagram.result import Diagram
from undiagram.sources.images import ImageSource, read_picture


def parse(source: ImageSource) -> Diagram:
    """Read the diagram in a picture: ``undiagram.parse("web.png").edges``.

    ``source`` is a path, a file's bytes, a Pillow image, or a grey, RGB or RGBA array.
    The models load on the first call. Raises ``InputError`` for a picture that cannot be read.
    """
    picture = read_picture(source)
    from undiagram.pipeline import shipped_parser  # slow to import, and not needed by load

    return shipped_parser().parse(picture)


def load(path: str | os.PathLike[str]) -> Diagram:
    """Open a saved diagram: ``undiagram.load("web.dpg.json")``. Raises ``InputError`` for any other file."""
    try:
        return dpg.read(Path(path).read_bytes(), Diagram)
    except OSError as error:
        raise InputError(f"{os.fspath(path)}: {str(error.strerror).lower()}") from error
    except ValueError as error:
        raise InputError(f"{os.fspath(path)}: {error}") from error
