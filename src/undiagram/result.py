"""The parse graph as users hold it: able to export and save itself."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray
from pydantic.dataclasses import dataclass

from undiagram import formats
from undiagram.answering import DEFAULT_TIMEOUT, AnswererName
from undiagram.answering.answer import Answer
from undiagram.diagram.canvas import coverage
from undiagram.diagram.constituents import Text
from undiagram.diagram.fields import STRICT
from undiagram.diagram.origin import Origin
from undiagram.diagram.parse_graph import ParseGraph
from undiagram.diagram.view import Edge, Group, Node
from undiagram.files import write_file
from undiagram.picture import LazyPreview
from undiagram.weight_folders import Weights

if TYPE_CHECKING:
    from undiagram.answering.asking import Asker


class _Attachments:
    """What a diagram keeps beside its value, so that ``==``, ``asdict`` and ``replace`` see only the graph."""

    _preview: bytes | LazyPreview | None = None  # a small JPEG, for the exports that show the picture
    _annotation: str | None = None  # its AI2D file, which holds more than the graph, such as the outlines of arrows
    _letters: dict[str, str] | None = None  # the letter that stands for each text in AI2D's questions


@dataclass(frozen=True, kw_only=True, config=STRICT)
class Diagram(ParseGraph, _Attachments):
    """An immutable Diagram Parse Graph.

    ``nodes``, ``edges``, ``groups`` and ``title`` are the plain view of its ``constituents`` and ``relationships``.
    """

    def export(self, format: str = "mermaid", *, tidy: bool = False) -> str:
        """The diagram as mermaid, plantuml, bpmn, dot, graphml, graph, dpg, ai2d, text, svg, drawio or excalidraw.

        ``tidy`` aligns the boxes, evens their sizes and straightens the links, in drawio, excalidraw and bpmn.
        """
        if format == "ai2d" and self._annotation:
            return self._annotation
        return formats.render(format, self, self._jpeg, tidy)

    def save(self, path: str | os.PathLike[str], *, tidy: bool = False) -> None:
        """Write the format that the name's ending stands for. Only ``.dpg.json`` keeps all of it."""
        write_file(Path(path), self.export(formats.format_of(Path(path)), tidy=tidy))

    def ask(
        self,
        question: str,
        choices: Sequence[str] | None = None,
        *,
        answerer: AnswererName = "reasoner",
        model: str | None = None,
        endpoint: str | None = None,
        timeout: float = DEFAULT_TIMEOUT,
        weights: str | os.PathLike[str] | None = None,
    ) -> Answer:
        """Answer from the parse: ``diagram.ask("What eats rabbits?", choices=["fox", "grass"]).choice``.

        What the ``answerer`` does not settle goes to a vision-language model if one is named: ``model`` is run
        here, or at ``endpoint``, an OpenAI-compatible server that may take ``timeout`` seconds.
        Raises ``InputError`` for a question, a model or a server that cannot be used.
        """
        from undiagram.answering.asking import Asker  # slow to import

        checked = Weights.checked(None if weights is None else Path(weights))
        return self._put_to(Asker(answerer, checked, model, endpoint, timeout), question, choices)

    def highlight(self, evidence: Iterable[Node | Edge | Group | Text]) -> str:
        """The picture as SVG, with an answer's evidence marked: ``diagram.highlight(answer.evidence)``."""
        from undiagram.formats.evidence import render

        return render(self, self._jpeg, evidence)

    def canvas_mask(self) -> NDArray[np.bool_]:
        """An array of shape (height, width) that is true where no constituent covers the picture."""
        mask: NDArray[np.bool_] = coverage(self.canvas, self.constituents) == 0
        return mask

    def _repr_html_(self) -> str:
        from undiagram.formats.notebook import as_html

        return as_html(self.export("svg"), self.export("text"))

    def _put_to(self, asker: "Asker", question: str, choices: Sequence[str] | None) -> Answer:
        from undiagram.answering.knowledge import Knowledge

        return asker.ask(Knowledge(self, self._letters), self._jpeg, question, choices)

    @property
    def _jpeg(self) -> bytes | None:
        return self._preview.jpeg() if isinstance(self._preview, LazyPreview) else self._preview

    @classmethod
    def _of(
        cls,
        graph: ParseGraph,
        origin: Origin | None = None,
        preview: bytes | LazyPreview | None = None,
        annotation: str | None = None,
        letters: dict[str, str] | None = None,
    ) -> Self:
        diagram = cls(
            canvas=graph.canvas,
            constituents=graph.constituents,
            relationships=graph.relationships,
            origin=origin,
            kind=graph.kind,
            warnings=graph.warnings,
        )
        for name, value in (("_preview", preview), ("_annotation", annotation), ("_letters", letters)):
            object.__setattr__(diagram, name, value)  # as a frozen dataclass sets its own fields
        return diagram
