"""The files that a client may name, and the diagrams in them."""

import math
import os
import stat
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from undiagram.api import load
from undiagram.choice import Choice, Report, chosen_diagram, split_choice
from undiagram.diagram.kind import Kind
from undiagram.documents import Found, diagrams_in
from undiagram.errors import input_errors
from undiagram.formats import SUFFIXES
from undiagram.formats.text import shows_a_diagram
from undiagram.inputs import Input
from undiagram.result import Diagram
from undiagram.search.index import Hit, Index, checked
from undiagram.search.store import NAME_IN_A_FOLDER
from undiagram.sources.pages import Pages
from undiagram.weight_folders import Weights

MOST_BYTES = 200_000_000


@dataclass(frozen=True)
class Folder:
    root: Path  # with its symbolic links resolved
    weights: Weights

    def _real_path(self, name: str) -> Path:
        return Path(os.path.realpath(self.root / name))

    def _has(self, name: str) -> bool:
        with input_errors(name):
            return (path := self._real_path(name)).is_relative_to(self.root) and os.path.lexists(path)

    def _file(self, name: str, most_bytes: float = MOST_BYTES) -> Path:
        with input_errors(name):
            path = self._real_path(name)
            if not path.is_relative_to(self.root):
                raise ValueError(f"only files below {self.root} are read; the server's --folder sets that")
            status = path.stat()
            if not stat.S_ISREG(status.st_mode):  # a pipe would hold the server up for ever
                raise ValueError("not a file")
            if status.st_size > most_bytes:
                raise ValueError(f"the file is larger than the limit of {MOST_BYTES // 1_000_000} MB")
        return path

    def input(self, text: str) -> Input:
        name, choice = split_choice(text, self._has)
        return Input(self._file(name), name, choice)

    def diagrams(self, given: Input, pages: Pages | None, kind: Kind | None = None) -> Generator[Found, None, None]:
        if isinstance(given.source, Path) and given.name.lower().endswith(SUFFIXES["dpg"]):
            yield Found(load(given.source), "")
            return
        for found in diagrams_in(given.source, given.name, pages=pages, weights=self.weights, kind=kind):
            if found.tag or shows_a_diagram(found.diagram):  # a document's pictures are sifted already
                yield found

    def diagram(self, text: str, page: int | None, number: int | None, report: Report) -> Diagram:
        given = self.input(text)
        choice = Choice(page or given.choice.page, number or given.choice.number)
        with closing(self.diagrams(given, choice.pages)) as diagrams:
            return chosen_diagram(diagrams, given.name, choice, report)

    def search(self, name: str, query: str, limit: int) -> list[Hit]:
        """An index may also hold diagrams from elsewhere, which are not the client's to see."""
        checked(query)
        is_a_folder = self._has(name) and self._real_path(name).is_dir()
        index = Index(self._file(str(Path(name, NAME_IN_A_FOLDER)) if is_a_folder else name, math.inf))
        index._keep_only(lambda path: Path(path).is_relative_to(self.root))
        # JSON cannot hold a name that is not Unicode.
        return [replace(hit, path=hit.path.encode(errors="replace").decode()) for hit in index.search(query, limit)]
