"""What follows from the chosen candidates, whichever selector chose them."""

from collections import defaultdict
from dataclasses import replace

from undiagram.diagram.relationships import ABOUT_THE_PICTURE
from undiagram.diagram.relationships import RelationshipKind as Kind
from undiagram.linking.constituents import Found, FoundArrow, FoundHead
from undiagram.relations.candidates import Candidate
from undiagram.relations.heads import headed_end
from undiagram.relations.proposal import Proposal
from undiagram.selection.duplicates import Duplicates

_LEAST_UNUSED_SCORE = 0.5  # for a constituent that no relationship needs
_POSSIBLE, _LIKELY_HEADING, _CONFIDENT = 0.25, 0.45, 0.85
_NAMING = (Kind.LABEL, Kind.REGION_LABEL, Kind.POINTER)


def _with_links_between_owners(candidates: list[Candidate]) -> list[Candidate]:
    """Move links from names to what they name, and drop those that then repeat a better one."""
    owners: dict[Found | None, Found] = {
        c.origin: c.destination for c in candidates if c.kind is Kind.LABEL and c.destination
    }
    kept, seen = [], set[object]()
    for candidate in candidates:
        if candidate.kind is Kind.LINK and (arrow := candidate.connector):
            origin = owners.get(candidate.origin, candidate.origin)
            destination = owners.get(candidate.destination, candidate.destination)
            keys = {(end, frozenset((origin, destination))) for end in arrow.ends}
            if keys & seen:
                continue
            seen |= keys
            candidate = replace(candidate, origin=origin, destination=destination)
        kept.append(candidate)
    return kept


def _with_weak_labels(taken: list[Candidate], candidates: list[Candidate]) -> list[Candidate]:
    """What an arrow links is nearly always named, so it may take a text that seemed to stand alone."""
    linked = {frozenset((c.origin, c.destination)) for c in taken if c.kind is Kind.LINK}
    unnamed = {end for pair in linked for end in pair}
    unnamed -= {c.destination for c in taken if c.kind is Kind.LABEL}
    in_use = {
        c.origin
        for c in taken
        if c.kind in _NAMING or (c.kind in (Kind.TITLE, Kind.DESCRIPTOR) and c.score > _CONFIDENT)
    }
    names: dict[Found, Candidate] = {}
    for label in (c for c in candidates if c.kind is Kind.LABEL):
        is_free = label.origin not in in_use and label.origin not in names
        if is_free and label.destination in unnamed and {label.origin, label.destination} not in linked:
            unnamed.remove(label.destination)
            names[label.origin] = label
    return [c for c in taken if c.kind is Kind.LINK or c.origin not in names] + list(names.values())


def _with_weak_title(taken: list[Candidate], candidates: list[Candidate]) -> list[Candidate]:
    """A heading's chances may be spread over the kinds of heading, so that none is chosen and it would be a node."""
    if any(c.kind is Kind.TITLE for c in taken):
        return taken
    used, chances = {thing for c in taken for thing in c.members}, defaultdict[Found, float](float)
    for c in candidates:
        if c.kind in ABOUT_THE_PICTURE:
            chances[c.origin] += c.score
    titles = (c for c in candidates if c.kind is Kind.TITLE and c.score > _POSSIBLE and c.origin not in used)
    return taken + [c for c in titles if chances[c.origin] > _LIKELY_HEADING][:1]


def _with_heads(taken: list[Candidate], candidates: list[Candidate]) -> list[Candidate]:
    """An arrow in use has the heads that give it its direction."""
    in_use, headed = {c.connector for c in taken}, set(map(headed_end, taken))
    best = {headed_end(c): c for c in reversed(candidates) if c.kind is Kind.HEAD and c.origin in in_use}
    return taken + [head for end, head in best.items() if end not in headed]


def finish(proposal: Proposal, duplicates: Duplicates, chosen: list[Candidate]) -> tuple[list[Found], list[Candidate]]:
    """The constituents and relationships of the final graph."""
    chosen = _with_weak_title(_with_weak_labels(chosen, proposal.candidates), proposal.candidates)
    chosen = _with_heads(_with_links_between_owners(chosen), proposal.candidates)
    used = {thing for candidate in chosen for thing in candidate.members if thing}
    covered = {duplicates.representative[thing] for thing in used}

    def stands_alone(thing: Found) -> bool:
        # Without its heads an arrow would say something else, and a head is nothing without an arrow.
        is_part = isinstance(thing, FoundHead) or (isinstance(thing, FoundArrow) and thing.head_count > 0)
        is_new = duplicates.representative[thing] is thing and thing not in covered
        return is_new and not is_part and thing.score >= _LEAST_UNUSED_SCORE

    return [thing for thing in proposal.constituents if thing in used or stands_alone(thing)], chosen
