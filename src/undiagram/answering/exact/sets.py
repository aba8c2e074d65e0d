"""A set of nodes with the evidence for each, and how two combine."""

from collections.abc import Mapping
from dataclasses import dataclass

from undiagram.answering.answer import Evidence


@dataclass(frozen=True)
class Selection:
    members: Mapping[str, Evidence]  # each node, with the arrows that put it there
    description: str
    about: Evidence = ()  # the nodes that the question names
    is_named: bool = False
    strength: float | None = None  # None where it rests on the heads of its arrows

    @property
    def operand(self) -> str:
        return self.description if self.is_named else f"({self.description})"


def weaker(first: Selection, second: Selection) -> float | None:
    return None if first.strength is None or second.strength is None else min(first.strength, second.strength)


def union(first: Selection, second: Selection, word: str = "or") -> Selection:
    description, is_named = f"{first.operand} {word} {second.operand}", first.is_named and second.is_named
    members = {**first.members, **second.members}
    return Selection(members, description, first.about + second.about, is_named, weaker(first, second))


def intersection(first: Selection, second: Selection) -> Selection:
    members = {id_: each + second.members[id_] for id_, each in first.members.items() if id_ in second.members}
    description = f"common to {first.operand} and {second.operand}"
    return Selection(members, description, first.about + second.about, strength=weaker(first, second))


def difference(first: Selection, second: Selection) -> Selection:
    members = {id_: each for id_, each in first.members.items() if id_ not in second.members}
    description = f"{first.description}, except {second.operand}"
    return Selection(members, description, first.about + second.about, strength=weaker(first, second))
