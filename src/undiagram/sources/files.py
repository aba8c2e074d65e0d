"""Any accepted file to its figures. The content tells its kind."""

import io
from collections.abc import Iterator
from pathlib import Path

from undiagram.errors import reading
from undiagram.sources.figure import Figure
from undiagram.sources.images import Frames
from undiagram.sources.pages import Pages, chosen


def figures_in(source: Path | bytes, name: str, pages: Pages | None, pixels: bool) -> Iterator[Figure]:
    with reading(name), source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as opened:
        frames = Frames(opened if opened.seekable() else io.BytesIO(opened.read()))
        if len(frames) == 1:
            yield Figure(picture=frames.picture(1), stands_for_file=True)
            return
        for page in chosen(pages, len(frames)):
            yield Figure(picture=frames.picture(page), page=page, stands_for_file=page == 1)
