"""Everything but the input that decides a result."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import undiagram
from undiagram.diagram.kind import Kind
from undiagram.documents import Found, diagrams_in
from undiagram.selection import SelectorName
from undiagram.sources.pages import Pages
from undiagram.weight_folders import FINDER, RECOGNISER, Weights, digest_of


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The fields are the keywords of ``diagrams_in``, and each has a ``str`` that is the same in every process."""

    weights: Weights
    selector: SelectorName
    pages: Pages | None
    pixels: bool
    kind: Kind | None = None

    def diagrams_in(self, source: Path | bytes, name: str) -> Iterator[Found]:
        return diagrams_in(source, name, **vars(self))

    def digest(self) -> str:
        """Changes with the options, the weights and the release, but not with where any of them lies."""
        facts = vars(self) | {
            "weights": self.weights.parser_digest(),
            "ocr": [digest_of(FINDER), digest_of(RECOGNISER)],
        }
        if not self.kind:
            del facts["kind"]
        if self.weights.language:
            facts["language"] = self.weights.language
        digest = hashlib.sha256(str({name: str(value) for name, value in facts.items()}).encode())
        # The code tells releases apart, and also two checkouts that bear one version number.
        for module in sorted(Path(undiagram.__file__).parent.rglob("[!.]*.py")):
            digest.update(module.read_bytes())
        return digest.hexdigest()
