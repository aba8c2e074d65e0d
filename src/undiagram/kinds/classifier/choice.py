"""From the chance of each kind to the one to read the diagram as."""

from collections.abc import Mapping
from dataclasses import dataclass

from undiagram.diagram.kind import Kind

# A flowchart that is read as one of these loses its links, which costs more than the opposite mistake.
_CAUTION: dict[Kind, float] = {"none": 0.7, "sequence": 0.6, "class": 0.6, "er": 0.6, "state": 0.6}
_FAVOUR: dict[Kind, float] = {"tree": 1.5}  # one missed or false line hides a tree
SAME_LINKS: tuple[Kind, ...] = ("flow", "tree", "labelled")
_READ_ALIKE: tuple[tuple[Kind, ...], ...] = (SAME_LINKS, ("class", "er"))
_DOUBT = 0.25


@dataclass(frozen=True)
class Choice:
    kind: Kind
    rival: Kind | None = None  # a likely kind that would be read another way


def choose(chances: Mapping[Kind, float]) -> Choice:
    """Kinds that are read alike first stand together against the others. The chances need not add up to 1."""
    groups = {kind: next((group for group in _READ_ALIKE if kind in group), (kind,)) for kind in chances}
    together = {kind: sum(chances.get(each, 0) for each in group) for kind, group in groups.items()}
    kind = max(chances, key=lambda each: (together[each] * _CAUTION.get(each, 1), chances[each] * _FAVOUR.get(each, 1)))
    others = [each for each in chances if each != kind and not (each in SAME_LINKS and kind in SAME_LINKS)]
    apart = {each: chances[each] if each in groups[kind] else together[each] for each in others}
    rival = max(others, key=lambda each: (apart[each], chances[each]), default=None)
    return Choice(kind, rival if rival and apart[rival] > _DOUBT * sum(chances.values()) else None)
