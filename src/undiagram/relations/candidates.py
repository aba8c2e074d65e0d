"""What a selector chooses from, and the scoring that all kinds of candidate share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from undiagram.diagram.relationships import LinkEnd, RelationshipKind
from undiagram.linking.constituents import Found, FoundArrow
from undiagram.linking.pair_features import LEAST_SCORE
from undiagram.runtime.features import FeatureMatrix
from undiagram.runtime.scorer import Scorer


@dataclass(frozen=True)
class Candidate:
    kind: RelationshipKind
    origin: Found
    destination: Found | None  # None is the whole picture
    score: float
    connector: FoundArrow | None = None
    ends: tuple[LinkEnd, LinkEnd] | None = None

    @property
    def members(self) -> tuple[Found, FoundArrow | None, Found | None]:
        return self.origin, self.connector, self.destination


def scored(scorer: Scorer, kind: RelationshipKind, features: FeatureMatrix, subjects: Sequence[Any]) -> list[Candidate]:
    """Score some ``(origin, destination)`` or ``(origin, destination, connector)`` with their kind's model."""
    if not subjects:
        return []
    return [
        Candidate(kind, origin, destination, min(score, 1.0), *connector)
        for (origin, destination, *connector), (score,) in zip(
            subjects, scorer(kind, features, subjects).tolist(), strict=True
        )
        if score > LEAST_SCORE
    ]
