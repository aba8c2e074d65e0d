"""A file to its diagrams."""

import re
from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from undiagram.diagram.kind import Kind
from undiagram.errors import InputError
from undiagram.figures import diagram_of
from undiagram.result import Diagram
from undiagram.selection import DEFAULT_SELECTOR, SelectorName
from undiagram.sources.figure import Figure
from undiagram.sources.files import figures_in
from undiagram.sources.pages import Pages
from undiagram.weight_folders import Weights

_WORD = re.compile(r"[^\W\d]{3}|[\u2e80-\ud7ff]")  # three letters, or one of an East Asian script
_MOST_DAMAGE_TOLD = 5


class DamageError(InputError):
    """Some of a file could not be read. The rest has been."""

    pages: set[int | None]  # None is for damage that may have cost any page


@dataclass(frozen=True)
class Found:
    diagram: Diagram
    tag: str  # follows the file's stem in the names of results: "" for a picture, ".p3.1" for page 3's first diagram
    page: int | None = None
    number: int = 1  # on that page
    text_before: str = ""  # its place in a DOCX file, as in Figure
    repeats_before: int = 0
    damage_before: str = ""  # the message about earlier pages, for a caller that stops here

    @property
    def label(self) -> str:
        return f"{self.page or 1}.{self.number}"

    @property
    def caption(self) -> str:
        return self.diagram.origin.caption if self.diagram.origin else ""


def is_worth_keeping(diagram: Diagram) -> bool:
    """Most of a document's pictures are charts, photos and screenshots, so it takes links or labelled parts."""
    if diagram.origin and diagram.origin.exact:
        return bool(diagram.nodes)
    named = {node.id for node in diagram.nodes if node.label}
    links = [edge for edge in diagram.edges if edge.source != edge.target and {edge.source, edge.target} & named]
    parts = [node for node in diagram.nodes if node.part_of and _WORD.search(node.label)]  # not an axis's numbers
    return bool(links) or len(parts) > 2


def _readable(figures: Iterator[Figure], name: str) -> Iterator[Figure]:
    """A file that breaks off keeps the pages before."""
    has_begun = False
    try:
        for figure in figures:
            has_begun = True
            yield figure
    except InputError as error:
        if not has_begun:
            raise
        yield Figure(damage=str(error).removeprefix(f"{name}: "))


def _told(name: str, damage: dict[str, None]) -> str:
    more = len(damage) - _MOST_DAMAGE_TOLD
    causes = "; ".join(islice(damage, _MOST_DAMAGE_TOLD)) + f"; and {more} more" * (more > 0)
    return f"{name}: {causes}" if damage else ""


def diagrams_in(
    source: Path | bytes,
    name: str,
    *,
    pages: Pages | None = None,
    pixels: bool = False,
    selector: SelectorName = DEFAULT_SELECTOR,
    weights: Weights,
    kind: Kind | None = None,
) -> Generator[Found, None, None]:
    """A picture gives one result whatever it shows, and a document may give none. ``name`` is for errors.

    A damaged page costs only itself: the ``DamageError`` that names it comes after the last diagram.
    """
    counts, damage, damaged_pages = Counter[int | None](), dict[str, None](), set[int | None]()
    for figure in _readable(figures_in(source, name, pages, pixels), name):
        try:
            diagram = diagram_of(figure, selector, weights, kind)
        except InputError:  # about the weights or the device, and not this figure
            raise
        except ValueError as error:
            is_named = not figure.page or figure.damage
            damage[str(error) if is_named else f"page {figure.page}: {error}"] = None
            damaged_pages.add(figure.page)
            continue
        if figure.stands_for_file or is_worth_keeping(diagram):
            counts[figure.page] += 1
            tag = "" if figure.stands_for_file else f".p{figure.page or 1}.{counts[figure.page]}"
            place = figure.page, counts[figure.page], figure.text_before, figure.repeats_before
            yield Found(diagram, tag, *place, _told(name, damage))
    if damage:
        failure = DamageError(_told(name, damage))
        failure.pages = damaged_pages
        raise failure


def read_one(
    source: Path | bytes,
    name: str,
    *,
    pixels: bool = False,
    selector: SelectorName = DEFAULT_SELECTOR,
    weights: Weights,
    kind: Kind | None = None,
) -> Diagram:
    """Refuses a document. Of a TIFF it reads the first page."""
    (figure,) = figures_in(source, name, pixels=pixels, wants_one=True)
    try:
        return diagram_of(figure, selector, weights, kind)
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{name}: {error}") from error
