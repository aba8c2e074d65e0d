"""The public functions."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal

from undiagram.diagram.kind import KINDS, Kind
from undiagram.documents import diagrams_in, read_one
from undiagram.errors import input_errors
from undiagram.figures import from_pixels
from undiagram.inputs import Input, loaded
from undiagram.result import Diagram
from undiagram.runtime.tesseract import checked_language
from undiagram.search.comparison import Comparison, compare_graphs
from undiagram.search.plain_graphs import PlainGraph
from undiagram.selection import DEFAULT_SELECTOR, SELECTOR_NAMES, SelectorName
from undiagram.sources.images import ImageSource, read_picture
from undiagram.sources.pages import read_page_ranges
from undiagram.weight_folders import DEVICES, Device, Weights

FileSource = str | os.PathLike[str] | bytes

_LOG = logging.getLogger("undiagram")


def _checked(
    selector: SelectorName,
    weights: str | os.PathLike[str] | None,
    device: Device,
    kind: Kind | None = None,
    language: str | None = None,
) -> Weights:
    if kind is not None and kind not in KINDS:
        raise ValueError(f"unknown kind {kind!r}; choose from {', '.join(KINDS)}")
    if selector not in SELECTOR_NAMES:
        raise ValueError(f"unknown selector {selector!r}; choose from {', '.join(SELECTOR_NAMES)}")
    if device not in DEVICES:
        raise ValueError(f"unknown device {device!r}; choose from {', '.join(DEVICES)}")
    language = None if language is None else checked_language(language)
    return replace(Weights.checked(None if weights is None else Path(weights)), device=device, language=language)


def _named(source: FileSource, name_of_bytes: str) -> tuple[Path | bytes, str]:
    if isinstance(source, str | os.PathLike):
        return Path(source), os.fspath(source)
    if not isinstance(source, bytes | bytearray | memoryview):
        raise TypeError(f"expected a path or bytes, not {type(source).__name__}")
    return bytes(source), name_of_bytes


def parse(
    source: ImageSource,
    *,
    kind: Kind | None = None,
    language: str | None = None,
    pixels: bool = False,
    selector: SelectorName = DEFAULT_SELECTOR,
    weights: str | os.PathLike[str] | None = None,
    device: Device = "cpu",
) -> Diagram:
    """Read the diagram in a picture: ``undiagram.parse("web.png").edges``.

    ``source`` is the path or the bytes of an image, an SVG, or a draw.io, Excalidraw, BPMN, Mermaid or DOT file of one
    diagram; a Pillow image; or a grey, RGB or RGBA array. What a file states is used, unless ``pixels`` is true.
    ``kind``, such as ``"flow"`` or ``"sequence"``, overrules the kind of diagram that it is taken for.
    ``language``, such as ``"rus"``, has Tesseract read a script that the built-in recogniser lacks.
    ``selector`` chooses among the candidate relationships, and ``weights`` is a folder from ``undiagram train``.
    ``device="cuda"`` needs onnxruntime-gpu. The models load on the first call.
    Raises ``InputError`` for a picture or a folder that cannot be read.
    """
    checked = _checked(selector, weights, device, kind, language)
    if isinstance(source, str | os.PathLike | bytes | bytearray | memoryview):
        return read_one(*_named(source, "image"), pixels=pixels, selector=selector, weights=checked, kind=kind)
    return from_pixels(read_picture(source), selector, checked, kind)


def parse_document(
    source: FileSource,
    *,
    pages: str | int | Iterable[int] | None = None,
    kind: Kind | None = None,
    language: str | None = None,
    pixels: bool = False,
    selector: SelectorName = DEFAULT_SELECTOR,
    weights: str | os.PathLike[str] | None = None,
    device: Device = "cpu",
) -> Iterator[Diagram]:
    """Each diagram in a file, as it is found: ``[d.origin.page for d in undiagram.parse_document("paper.pdf")]``.

    ``source`` is the path or the bytes of a PDF, PPTX, DOCX, TIFF or draw.io file, or of anything that ``parse`` reads.
    ``pages`` count from 1: ``3``, ``[1, 3]`` or ``"1,3-5,9-"``. The rest is as for ``parse``.
    The file is opened as the diagrams are asked for. The ``InputError`` for a damaged page comes after the last one.
    """
    checked = _checked(selector, weights, device, kind, language)
    typed = pages if isinstance(pages, str | int | None) else ",".join(map(str, pages))
    ranges = None if typed is None else read_page_ranges(str(typed))
    found = diagrams_in(
        *_named(source, "document"), pages=ranges, pixels=pixels, selector=selector, weights=checked, kind=kind
    )
    return (each.diagram for each in found)


def load(path: str | os.PathLike[str], *, format: Literal["dpg", "ai2d"] = "dpg") -> Diagram:
    """Open a saved diagram: ``undiagram.load("web.dpg.json")``. Raises ``InputError`` for a file of another format.

    An AI2D annotation, opened with ``format="ai2d"``, is exported to that format again unchanged.
    """
    if format not in ("dpg", "ai2d"):
        raise ValueError(f"cannot load the format {format!r}; choose from dpg, ai2d")
    with input_errors(path):
        return loaded(Path(path).read_bytes(), format)


def _plain_graph(source: ImageSource | Diagram, weights: str | os.PathLike[str] | None) -> PlainGraph:
    if not isinstance(source, str | os.PathLike | bytes | bytearray | memoryview):
        return PlainGraph.model_validate(source if isinstance(source, Diagram) else parse(source, weights=weights))
    given = Input.at(source) if isinstance(source, str | os.PathLike) else Input(bytes(source), "image")
    return given.plain_graph(_checked(DEFAULT_SELECTOR, weights, "cpu"), partial(_LOG.warning, "undiagram: %s"))


def compare(
    first: ImageSource | Diagram,
    second: ImageSource | Diagram,
    *,
    weights: str | os.PathLike[str] | None = None,
    by_meaning: bool = False,
) -> Comparison:
    """Whether the second diagram says what the first does: ``undiagram.compare("spec.json", "drawn.png").link_f1``.

    Each is a ``Diagram``, anything that ``parse`` or ``parse_document`` takes, or the path of a saved graph.
    A path names one of several diagrams by its page, or its page and its number there: ``"paper.pdf#3.2"``.
    ``by_meaning`` also pairs names that are worded differently, with a model that is downloaded on first use.
    Raises ``InputError`` for one that cannot be read. Damage to a document's other pages is logged as a warning.
    """
    return compare_graphs(_plain_graph(first, weights), _plain_graph(second, weights), by_meaning=by_meaning)
