"""A figure to its diagram, from the most exact form of it that serves."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from undiagram.diagram.kind import Kind
from undiagram.diagram.origin import Method, Origin
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.kinds.classifier.sources import kind_of_source
from undiagram.kinds.revision import as_kind
from undiagram.picture import LazyPreview, Picture, preview
from undiagram.result import Diagram
from undiagram.runtime.forks import delaying_forks
from undiagram.selection import SelectorName
from undiagram.sources.figure import Figure
from undiagram.weight_folders import Weights

_SHARE_STILL_THERE = 0.85


@dataclass(frozen=True)
class _Attempt:
    graph: ParseGraph
    method: Method
    is_exact: bool = False
    is_final: bool = True  # if not, the pixels may tell more


def _parse(picture: Picture, selector: SelectorName, weights: Weights, kind: Kind | None) -> ParseGraph:
    from undiagram.pipeline import loaded_parser  # slow to import, so bad input is refused first

    return loaded_parser(weights).parse(picture, selector, kind)


@delaying_forks()
def from_pixels(picture: Picture, selector: SelectorName, weights: Weights, kind: Kind | None) -> Diagram:
    return Diagram._of(_parse(picture, selector, weights, kind), preview=preview(picture.pixels, picture.size))


def _with_kind(stated: ParseGraph, weights: Weights, kind: Kind | None) -> ParseGraph:
    return as_kind(stated, kind or kind_of_source(stated, weights))


def _from_source(figure: Figure, weights: Weights, kind: Kind | None) -> _Attempt | None:
    if not figure.graph:
        return None
    if not (figure.drawing or figure.picture or figure.draw):
        return _Attempt(_with_kind(figure.graph(), weights, kind), "source", is_exact=True)
    with suppress(ValueError):  # a picture is still good where its source is damaged
        if (graph := figure.graph()).constituents:
            return _Attempt(
                _with_kind(graph, weights, kind), "source", is_exact=True, is_final=not figure.may_be_retouched
            )
    return None


def _from_geometry(
    figure: Figure, draw: Callable[[], Picture] | None, weights: Weights, kind: Kind | None
) -> _Attempt | None:
    if not figure.drawing:
        return None
    from undiagram.vector_pipeline import parse_drawing, with_text  # slow to import

    try:
        result = parse_drawing(with_text(figure.drawing, figure.lacks_text, draw, weights.device), kind, weights)
    except ValueError:
        if draw:
            return None
        raise
    return _Attempt(result.graph, "geometry", result.is_exact, result.explains_the_page)


def _has_the_words_of(source: ParseGraph, seen: ParseGraph) -> bool:
    """An editor keeps the embedded source, whatever was painted over. Only words that OCR knows well can tell."""
    written, read = (" ".join(c.text for c in each.constituents if c.type == "text") for each in (source, seen))
    words, letters = re.findall(r"[a-z]{3,}", written.lower()), read.lower().replace(" ", "")
    return sum(word in letters for word in words) >= _SHARE_STILL_THERE * len(words)


def _size(graph: ParseGraph) -> tuple[int, bool]:
    return len(graph.edges) + sum(bool(node.part_of) for node in graph.nodes), bool(graph.nodes)


def _best(
    figure: Figure, draw: Callable[[], Picture] | None, selector: SelectorName, weights: Weights, kind: Kind | None
) -> _Attempt:
    first = _from_source(figure, weights, kind) or _from_geometry(figure, draw, weights, kind)
    if first and (first.is_final or not draw):
        return first
    assert draw
    try:
        seen = _Attempt(_parse(draw(), selector, weights, kind), "pixels")
    except ValueError:
        if first and first.graph.edges:
            return first
        raise
    if first and first.method == "source":
        return first if _has_the_words_of(first.graph, seen.graph) else seen
    return first if first and _size(first.graph) >= _size(seen.graph) else seen


@delaying_forks()
def diagram_of(figure: Figure, selector: SelectorName, weights: Weights, kind: Kind | None = None) -> Diagram:
    """Raises a ValueError of one line for a damaged figure."""
    if figure.damage:
        raise ValueError(figure.damage)
    picture = figure.picture

    def drawn() -> Picture:
        nonlocal picture
        if not picture:
            assert figure.draw
            picture = figure.draw()
        return picture

    best = _best(figure, drawn if picture or figure.draw else None, selector, weights, kind)
    origin = Origin(
        page=figure.page,
        box=figure.box,
        exact=best.is_exact,
        method=best.method,
        caption=figure.caption,
        embedded_source=figure.embedded_source,
    )
    is_plain_picture = best.method == "pixels" and not (
        figure.draw or figure.page or figure.caption or figure.embedded_source
    )
    shown = preview(picture.pixels, picture.size) if picture else LazyPreview(figure.draw) if figure.draw else None
    return Diagram._of(best.graph, None if is_plain_picture else origin, shown)
