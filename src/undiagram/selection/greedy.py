"""Takes candidates from the best down, skipping those that contradict what is already taken."""

from dataclasses import replace

from undiagram.detection import geometry
from undiagram.detection.found import Found, FoundArrow, FoundBlob, FoundText, Object
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.relations.candidates import Candidate

# A doubtful name is worth more than none, whereas a doubtful title takes a text out of the graph.
_LEAST_SCORES = {Kind.LABEL: 0.15, Kind.REGION_LABEL: 0.3, Kind.POINTER: 0.3, Kind.LINK: 0.35, Kind.DESCRIPTOR: 0.25}
_LEAST_SCORE = 0.5
_SURE = 0.85
_NAMING = (Kind.LABEL, Kind.REGION_LABEL, Kind.POINTER)


def _is_caption(label: Candidate) -> bool:
    """A shape may hold many texts, but a blob has only one name of any other kind."""
    blob = label.destination
    return not (
        isinstance(blob, FoundBlob) and blob.kind == "shape" and geometry.share_inside(label.origin.box, blob.box) > 0.5
    )


class _Choice:
    def __init__(self) -> None:
        self.taken: list[Candidate] = []
        self._roles: dict[Found | None, Kind] = {}
        self._linked: set[Found | None] = set()
        self._captioned: set[Found | None] = set()
        self._connectors: set[FoundArrow | None] = set()
        self._has_title = False

    def allows(self, candidate: Candidate) -> bool:
        kind, origin, destination = candidate.kind, candidate.origin, candidate.destination
        if candidate.connector and candidate.connector in self._connectors:
            return False
        if kind is Kind.LINK:
            return all(self._roles.get(end, Kind.LABEL) in _NAMING for end in (origin, destination))
        if kind is Kind.POINTER:
            is_text_to_blob = isinstance(origin, FoundText) and isinstance(destination, FoundBlob)
            return is_text_to_blob and self._roles.get(origin, kind) is kind
        if origin in self._roles:
            return False
        if kind is Kind.LABEL:
            return not (_is_caption(candidate) and destination in self._captioned)
        return kind in _NAMING or origin not in self._linked

    def take(self, candidate: Candidate) -> None:
        if candidate.kind is Kind.TITLE:
            candidate = replace(candidate, kind=Kind.SECTION_TITLE) if self._has_title else candidate
            self._has_title = True
        self.taken.append(candidate)
        self._connectors.add(candidate.connector)
        if candidate.kind is Kind.LINK:
            self._linked |= {candidate.origin, candidate.destination}
        else:
            self._roles[candidate.origin] = candidate.kind
        if candidate.kind is Kind.LABEL and _is_caption(candidate):
            self._captioned.add(candidate.destination)


def _between_owners(taken: list[Candidate]) -> list[Candidate]:
    """Move links from names to what they name, and drop those that then repeat a better one."""
    owners: dict[Found | None, Object] = {
        c.origin: c.destination for c in taken if c.kind is Kind.LABEL and isinstance(c.destination, FoundBlob)
    }
    kept, seen = [], set[object]()
    for candidate in taken:
        if candidate.kind is Kind.LINK and (arrow := candidate.connector):
            origin, destination = (
                owners.get(candidate.origin, candidate.origin),
                owners.get(candidate.destination, candidate.destination),
            )
            marks = {(end, frozenset((origin, destination))) for end in arrow.ends}
            if marks & seen:
                continue
            seen |= marks
            candidate = replace(candidate, origin=origin, destination=destination)
        kept.append(candidate)
    return kept


def _with_doubtful_names(taken: list[Candidate], candidates: list[Candidate]) -> list[Candidate]:
    """What an arrow links is nearly always named, so it may take a text that seemed to stand alone."""
    linked = {frozenset((c.origin, c.destination)) for c in taken if c.kind is Kind.LINK}
    unnamed = {end for pair in linked for end in pair}
    unnamed -= {c.destination for c in taken if c.kind is Kind.LABEL}
    spoken_for = {
        c.origin for c in taken if c.kind in _NAMING or (c.kind in (Kind.TITLE, Kind.DESCRIPTOR) and c.score > _SURE)
    }
    names: dict[Object, Candidate] = {}
    for label in sorted((c for c in candidates if c.kind is Kind.LABEL), key=lambda c: -c.score):
        is_free = label.origin not in spoken_for and label.origin not in names
        if is_free and label.destination in unnamed and {label.origin, label.destination} not in linked:
            unnamed.remove(label.destination)
            names[label.origin] = label
    return [c for c in taken if c.kind is Kind.LINK or c.origin not in names] + list(names.values())


def select_greedily(candidates: list[Candidate]) -> list[Candidate]:
    choice = _Choice()
    for candidate in sorted(candidates, key=lambda candidate: -candidate.score):
        if candidate.score >= _LEAST_SCORES.get(candidate.kind, _LEAST_SCORE) and choice.allows(candidate):
            choice.take(candidate)
    return _between_owners(_with_doubtful_names(choice.taken, candidates))
