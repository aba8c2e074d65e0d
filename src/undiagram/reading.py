"""A file to its diagrams."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from undiagram.diagram.origin import Origin
from undiagram.formats.text import shows_a_diagram
from undiagram.result import Diagram
from undiagram.selection import DEFAULT_SELECTOR, SelectorName
from undiagram.sources.figure import Figure
from undiagram.sources.files import figures_in
from undiagram.sources.pages import Pages
from undiagram.weight_folders import Weights


@dataclass(frozen=True)
class Found:
    diagram: Diagram
    tag: str  # follows the file's stem in the names of results: "" for a picture, ".p3.1" for page 3's first diagram


def _diagram(figure: Figure, selector: SelectorName, weights: Weights) -> Diagram:
    from undiagram.pipeline import loaded_parser  # slow to import, so bad input is refused first

    assert figure.picture
    diagram = loaded_parser(weights).parse(figure.picture, selector)
    return diagram._found_at(Origin(page=figure.page, box=figure.box))


def diagrams_in(
    source: Path | bytes,
    name: str,
    *,
    pages: Pages | None = None,
    pixels: bool = False,
    selector: SelectorName = DEFAULT_SELECTOR,
    weights: Weights,
) -> Iterator[Found]:
    """A picture gives one result whatever it shows, and a document may give none. ``name`` is for errors."""
    counts = Counter[int | None]()
    for figure in figures_in(source, name, pages, pixels):
        diagram = _diagram(figure, selector, weights)
        if figure.stands_for_file:
            yield Found(diagram, "")
        elif shows_a_diagram(diagram):
            counts[figure.page] += 1
            yield Found(diagram, f".p{figure.page or 1}.{counts[figure.page]}")


def read_one(
    source: Path | bytes,
    name: str,
    *,
    pixels: bool = False,
    selector: SelectorName = DEFAULT_SELECTOR,
    weights: Weights,
) -> Diagram:
    """Refuses a document. Of a TIFF it reads the first page."""
    return next(diagrams_in(source, name, pixels=pixels, selector=selector, weights=weights)).diagram
